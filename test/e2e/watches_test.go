package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// lagging is a way in which a controller's cache can be wrong about a source.
type lagging struct {
	cluster  *Cluster
	resource string
	setUp    func(*testing.T) *world
	// appear makes a live dependent, whose source the cache must not hear of.
	appear func(*world)
	// bait is garbage that appears with it. Once that is gone, both were judged.
	bait func() Object
}

func laggards() map[string]lagging {
	return map[string]lagging{
		"import": {member, "resourceimports", newMember, func(w *world) {
			w.live(PolicyImport("new"))
			w.live(Policy("new"))
		}, func() Object { return Policy("old") }},
		"Pod": {member, "pods", newMember, func(w *world) {
			w.live(Pod("a", "new"))
			w.live(LabelExport("east", Label("a", "")))
		}, func() Object { return LabelExport("east", Label("b", "")) }},
		"export": {leader, "resourceexports", newWorld, func(w *world) {
			w.live(ClusterInfoExport("new"))
			w.live(InfoImport("new"))
		}, func() Object { return InfoImport("old") }},
	}
}

func (l lagging) tempt(w *world) {
	l.appear(w)
	w.garbage(l.bait())
	w.awaitClean()
}

func TestFaultWatchEventsAreDelayed(t *testing.T) {
	for name, l := range laggards() {
		t.Run(name, func(t *testing.T) {
			w := l.setUp(t)
			released := make(chan struct{})
			w.intercept(func(call *Call) {
				if call.Is("watch", l.resource) {
					call.Delay(released)
				}
			})
			p := w.controller(l.cluster)
			p.awaitGoodSweep()
			l.tempt(w)

			close(released)
			w.garbage(l.bait())
			w.awaitClean()
			p.stop()
		})
	}
}

func TestFaultStaleViewAfterAReconnect(t *testing.T) {
	for name, l := range laggards() {
		t.Run(name, func(t *testing.T) {
			w := l.setUp(t)
			var old atomic.Pointer[httptest.ResponseRecorder]
			replay := func(call *Call) {
				call.Answer(http.StatusOK, old.Load().Header().Get("Content-Type"), old.Load().Body.Bytes())
			}
			w.intercept(func(call *Call) {
				if call.Is("list", l.resource) {
					old.Store(call.Absorb())
					replay(call)
				}
			})
			// To a member, an old list also looks like a rollback, whose hold would hide what is tested here.
			p := w.controller(l.cluster, map[*Cluster][]string{member: {"--settle=0"}}[l.cluster]...)
			p.awaitGoodSweep()
			l.appear(w)

			// The server has forgotten where the watch was, and the next list is old.
			var relisted, rewatched atomic.Bool
			w.intercept(func(call *Call) {
				switch {
				case call.Is("watch", l.resource) && !relisted.Load():
					call.Fail(http.StatusGone)
				case call.Is("list", l.resource) && call.Request.URL.Query().Get("limit") != "1":
					alreadyRelisted := relisted.Swap(true)
					if !alreadyRelisted {
						replay(call)
					}
				case call.Is("watch", l.resource):
					call.Delay(nil)
					rewatched.Store(true)
				}
			})
			for _, proxy := range w.proxies {
				proxy.DropWatches()
			}
			w.await("the stale view to be served", rewatched.Load)
			w.garbage(l.bait())
			w.awaitClean()
			p.stop()
		})
	}
}

func TestFaultWatchBreaksInMidSweep(t *testing.T) {
	w := newMember(t)
	policies := several(5, Policy)
	w.live(InfoImport("west"))
	w.garbage(policies...)
	var once sync.Once
	w.intercept(func(call *Call) {
		if call.Verb == "delete" {
			once.Do(func() {
				w.proxies[leader].DropWatches()
				beingDeleted := func(policy Object) bool { return addresses(call, policy) }
				for _, policy := range slices.DeleteFunc(policies, beingDeleted) {
					w.live(PolicyImport(policy.GetName()[len("antrea-mc-"):]))
					w.expect(true, policy)
				}
				time.Sleep(watchLag)
			})
		}
	})
	assert.Contains(t, w.once(1, member, "--concurrency=1").Errors[0].Message, "a watch that guards the deletes broke")
	assert.Len(t, w.requests(changes), 1)
	w.checkClean()
}

func TestFaultSourceGoesWhileTheWatchIsDown(t *testing.T) {
	w := newMember(t)
	source, policy := PolicyImport("revoked"), Policy("revoked")
	w.live(append(importedWeb(), source, policy)...)
	p := w.controller(member)
	p.awaitGoodSweep()

	w.refuse("watch", "resourceimports", http.StatusInternalServerError)
	w.proxies[leader].DropWatches()
	p.awaitMetric(0, "mcgc_leader_reachable")
	w.remove(source)
	w.checkLive()

	w.expect(false, policy)
	w.intercept(nil)
	w.awaitClean()
}

func TestFaultWatchExpiresLate(t *testing.T) {
	w := newMember(t)
	w.live(importedWeb()...)
	var relisted atomic.Bool
	var lists atomic.Int32
	w.intercept(func(call *Call) {
		if call.Is("list", "clusternetworkpolicies") {
			relisted.Store(lists.Add(1) > 1)
		}
		if call.Is("watch", "clusternetworkpolicies") && !relisted.Load() {
			call.Rewrite = func(reply *http.Response) {
				late, send := io.Pipe()
				time.AfterFunc(1500*time.Millisecond, func() {
					const expired = `{"type":"ERROR","object":{"kind":"Status","code":410,"reason":"Expired"}}`
					_, err := io.WriteString(send, expired)
					send.CloseWithError(err)
				})
				reply.Body = late
			}
		}
	})
	w.controller(member).awaitGoodSweep()
	w.garbage(Policy("old"))
	w.awaitClean()
}

func TestFaultAPIServerRestarts(t *testing.T) {
	w := mixedMember(t)
	w.live(NewAnnounce("east"), NewAnnounce("west"))
	first := make(chan struct{})
	w.before("delete", "clusternetworkpolicies", func() { close(first) })
	controllers := []*process{w.controller(member, "--qps=2"), w.controller(leader, "--skip-rules=resource-import")}
	<-first
	w.ok(leader.WhileDown(func() {
		for _, p := range controllers {
			p.awaitMetric(0, "mcgc_leader_reachable")
		}
	}))
	w.garbage(Announce("north", 48*time.Hour))
	w.awaitClean()

	if *full {
		w.ok(member.WhileDown(func() { controllers[0].awaitLog("cannot reach the member cluster") }))
		w.garbage(Policy("later"))
		w.awaitClean()
	}
	for _, p := range controllers {
		p.stop()
	}
}

func TestFaultLeaseChangesHandsInMidSweep(t *testing.T) {
	ends := map[string]func(*process){"stopped": (*process).stop}
	if *full {
		ends["killed"] = (*process).kill // the Lease then takes 15 s to expire
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			w := mixedMember(t)
			first := w.controller(member, "--leader-elect", "--qps=0.001", "--concurrency=1")
			first.awaitLog(`"Deleted"`)
			second := w.controller(member, "--leader-elect")
			w.await("the second replica", func() bool { return Fetch(second.probeURL+"/readyz") == "ok" })
			assert.Len(t, w.requests(changes), 1, "a replica on standby deletes nothing")

			end(first)
			w.awaitClean()
			second.stop()
			assert.Len(t, w.requests(changes), len(w.garbageNames()), "nothing is deleted twice")
		})
	}
}
