package controller

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// running is a Loop that has started.
type running struct {
	*Loop
	t    *testing.T
	stop func()

	mu  sync.Mutex
	log strings.Builder
}

func run(t *testing.T, cluster *kube.Cluster, engine *stale.Engine) *running {
	r := &running{t: t}
	engine.Log = funcr.New(func(_, line string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.log.WriteString(line + "\n")
	}, funcr.Options{})
	r.Loop = NewLoop(engine, Options{Log: engine.Log, Events: events.NewRecorder(cluster, "antrea", engine.Log)})

	ctx, cancel := context.WithCancel(t.Context())
	var loop sync.WaitGroup
	loop.Go(func() { assert.NoError(t, r.Start(ctx)) })
	r.stop = func() {
		cancel()
		loop.Wait()
	}
	t.Cleanup(r.stop)
	return r
}

func (r *running) lines(message string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(r.log.String(), `"msg"="`+message+`"`)
}

func (r *running) metric(name string) (sum float64) {
	registry := prometheus.NewRegistry()
	require.NoError(r.t, registry.Register(r.metrics))
	families, err := registry.Gather()
	require.NoError(r.t, err)
	for _, family := range families {
		for _, series := range family.GetMetric() {
			if family.GetName() == name {
				sum += series.GetCounter().GetValue() + series.GetGauge().GetValue()
			}
		}
	}
	return sum
}

func eventsOf(server *fake.Server, reason string) int {
	hasOtherReason := func(event fake.Object) bool { return event.Reason != reason }
	return len(slices.DeleteFunc(server.Objects("Event"), hasOtherReason))
}

func parking(hub *fake.Server) *stale.Engine {
	options := fake.LeaderOptions()
	options.ParkFor, options.MaxDeletePercent = time.Hour, 100
	return fake.Engine(leader.New(hub.Cluster, options))
}

func silentMember(id string, exports int) []fake.Object {
	objects := []fake.Object{fake.Heard(id, time.Hour)}
	for i := range exports {
		objects = append(objects, fake.Export(id, "Service", "a", fmt.Sprint(i)))
	}
	return objects
}

func exportsOf(hub *fake.Server, id string) int {
	isOfOtherMember := func(export fake.Object) bool { return export.Spec.ClusterID != id }
	return len(slices.DeleteFunc(hub.Objects("ResourceExport"), isOfOtherMember))
}

func TestPutBackDoesNotWaitForASlowEviction(t *testing.T) {
	for returning, exports := range map[string]int{"west": 20, "east": 200} {
		fake.Run(t, returning+" returns", func(t *testing.T) {
			hub := fake.NewServer(t, "leader", silentMember("west", 20)...)
			parking(hub).Sweep(t.Context())
			hub.Put(silentMember("east", 200)...)
			engine := parking(hub)
			engine.QPS = 4
			r := run(t, hub.Cluster, engine)
			time.Sleep(10 * time.Second)
			assert.InDelta(t, 40, r.metric("mcgc_deletions_total"), 2)
			assert.Equal(t, 220.0, r.metric("mcgc_parked_exports"))

			hub.Remove(fake.Announce(returning))
			hub.Beat(t, returning)
			time.Sleep(2 * time.Second)
			assert.Equal(t, exports, exportsOf(hub, returning))
			assert.Equal(t, float64(220-exports), r.metric("mcgc_parked_exports"))
			assert.Equal(t, 1, eventsOf(hub, "ExportsRestored"))

			time.Sleep(time.Minute)
			assert.Len(t, hub.Objects("ResourceExport"), exports)
			assert.Equal(t, exports, exportsOf(hub, returning))
			assert.Equal(t, 1, eventsOf(hub, "MemberEvicted"))
		})
	}
}

func TestUnansweredDeleteDelaysNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung := fake.ACNP("hung")
		others := []fake.Object{fake.Service("a", "b"), fake.Endpoints("a", "b"), fake.ACNP("later")}
		east := fake.NewServer(t, "member", hung, others[0], others[1])
		hub := fake.NewServer(t, "leader", fake.ClusterInfoResourceImport("west"))
		isForHung := func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, hung.Name) }
		cluster := fake.Connect(t, "member", fake.Hanging(east, isForHung))
		r := run(t, cluster, fake.Engine(member.New(cluster, fake.MemberOptions(hub))))
		time.Sleep(time.Second)
		east.Put(others[2])
		time.Sleep(time.Second)
		assert.Equal(t, fake.IDs(others...), east.Deleted())
		assert.Equal(t, 3.0, r.metric("mcgc_deletions_total"))

		time.Sleep(30 * time.Second)
		assert.Equal(t, 1, r.lines("Failed"))
	})
}

func TestFleetThatReturnsCostsFewRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const members, each = 200, 2
		hub := fake.NewServer(t, "leader")
		for i := range members {
			hub.Put(silentMember(fmt.Sprint("m", i), each)...)
		}
		parking(hub).Sweep(t.Context())
		run(t, hub.Cluster, parking(hub))
		time.Sleep(time.Second)
		requests := func() int {
			return len(hub.Requests("get", "list", "probe", "watch", "create", "patch", "delete"))
		}
		before := requests()

		for i := range members {
			hub.Put(fake.Heard(fmt.Sprint("m", i), 0))
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(5 * time.Second)
		assert.Len(t, hub.Objects("ResourceExport"), members*each)
		assert.Empty(t, hub.Objects("ConfigMap"))
		assert.LessOrEqual(t, requests()-before-members*each, 3*members)
	})
}

func TestFailedPlanKeepsTheCaches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		east := fake.NewServer(t, "member", fake.ClusterSet("east"))
		hub := fake.NewServer(t, "leader", fake.Heard("east", 0))
		r := run(t, east.Cluster, fake.Engine(member.New(east.Cluster, fake.MemberOptions(hub))))
		time.Sleep(time.Second)
		lists := len(east.Requests("list")) + len(hub.Requests("list"))

		second := fake.ClusterSet("east").Named("second")
		east.Put(second)
		time.Sleep(10 * time.Second)
		assert.Equal(t, 1.0, r.metric("mcgc_sweep_errors"))
		east.Remove(second)
		time.Sleep(time.Second)
		assert.Equal(t, lists, len(east.Requests("list"))+len(hub.Requests("list")))
		assert.Equal(t, 1, r.lines("Sweep is incomplete"))
		assert.Equal(t, 1, r.lines("Sweeps are complete again"))
	})
}

func TestShutdownTellsOfTheWritesInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := fake.NewServer(t, "leader", silentMember("east", 20)...)
		engine := parking(hub)
		engine.QPS = 1
		r := run(t, hub.Cluster, engine)
		time.Sleep(2500 * time.Millisecond)
		r.stop()
		time.Sleep(time.Minute)
		assert.Len(t, hub.Deleted(), 3)
		assert.Equal(t, 3, r.lines("Deleted"))
		assert.Equal(t, 1, eventsOf(hub, "MemberEvicted"))
	})
}

func TestEachTurnOfAMembersStoryHasOneLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := fake.NewServer(t, "leader", fake.Heard("east", 0), fake.ClusterInfoExport("east"))
		r := run(t, hub.Cluster, parking(hub))
		story := func() [3]int {
			return [3]int{r.lines("Member is silent"), r.lines("Member is parked"), r.lines("Member is heard again")}
		}
		beatFor := func(span time.Duration) {
			defer hub.Beat(t, "east")()
			time.Sleep(span)
		}
		beatFor(time.Minute)
		assert.Equal(t, [3]int{}, story())
		time.Sleep(2 * time.Minute)
		assert.Equal(t, [3]int{1, 0, 0}, story())
		beatFor(time.Minute)
		assert.Equal(t, [3]int{1, 0, 1}, story())
		time.Sleep(20 * time.Minute)
		assert.Equal(t, [3]int{2, 1, 1}, story())
		beatFor(time.Minute)
		assert.Equal(t, [3]int{2, 1, 2}, story())
	})
}

func TestRefusedExportIsRetriedAfterTheAnnounceIsReleased(t *testing.T) {
	for name, c := range map[string]struct {
		announce fake.Object
		parkFor  time.Duration
	}{
		"silent":             {fake.Heard("east", time.Hour), time.Hour},
		"silent, not parked": {fake.Heard("east", time.Hour), 0},
		"left":               {fake.Heard("east", 0).Terminating(0), time.Hour},
	} {
		fake.Run(t, name, func(t *testing.T) {
			refused := fake.ClusterInfoExport("east").Created(time.Second)
			hub := fake.NewServer(t, "leader", c.announce, refused, fake.Export("east", "Service", "a", "b"))
			hub.Before = func(request fake.Request) *apierrors.StatusError {
				if request.Verb == "delete" && request.Name == refused.Name {
					return fake.Denied
				}
				return nil
			}
			options := fake.LeaderOptions()
			options.ParkFor = cmp.Or(c.parkFor, stale.None)
			r := run(t, hub.Cluster, fake.Engine(leader.New(hub.Cluster, options)))
			time.Sleep(10 * time.Second)
			assert.Empty(t, hub.Objects("MemberClusterAnnounce"))
			assert.Equal(t, fake.IDs(refused), fake.IDs(hub.Objects("ResourceExport")...))
			assert.Equal(t, 1, r.lines("Failed"))

			hub.Refuse("", "", nil)
			time.Sleep(10 * time.Second)
			assert.Empty(t, hub.Objects("ResourceExport"))
		})
	}
}

func TestExportWrittenInMidEvictionIsASignOfLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := silentMember("east", 20)
		world[0] = world[0].Finalized() // as if Antrea had released it
		hub := fake.NewServer(t, "leader", world...)
		engine := parking(hub)
		engine.QPS = 1
		run(t, hub.Cluster, engine)
		time.Sleep(5500 * time.Millisecond)
		fresh := fake.Export("east", "Service", "a", "new").Created(fake.Epoch.Sub(hub.Time()))
		hub.Put(fresh)

		time.Sleep(4 * time.Minute)
		assert.NotContains(t, hub.Deleted(), fresh.ID())
		time.Sleep(2 * time.Minute)
		assert.Zero(t, exportsOf(hub, "east"))
		hub.Beat(t, "east")
		time.Sleep(time.Second)
		assert.Equal(t, 21, exportsOf(hub, "east"))
	})
}

func TestPutBackThatCannotGoOnDoesNotSpin(t *testing.T) {
	for name, spoil := range map[string]func(*fake.Server){
		"no fresh proof": func(hub *fake.Server) { hub.Refuse("list", "ConfigMap", fake.WebhookDown) },
		"a silent watch": func(hub *fake.Server) { time.AfterFunc(time.Millisecond, hub.Mute) },
		"an unseen obstacle": func(hub *fake.Server) {
			hub.Put(fake.Export("east", "Service", "a", "0").Terminating(0))
			hub.Refuse("probe", "ResourceExport", fake.WebhookDown)
			time.Sleep(time.Minute)
			hub.Refuse("list", "ResourceExport", fake.WebhookDown)
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub := fake.NewServer(t, "leader", silentMember("east", 2)...)
			run(t, hub.Cluster, parking(hub))
			time.Sleep(300 * time.Millisecond)
			spoil(hub)
			before := len(hub.Requests("list", "watch", "create"))
			hub.Beat(t, "east")
			time.Sleep(time.Minute)
			const tries, requestsEach = 15, 12 // a put-back is tried at least every 5 s
			assert.Less(t, len(hub.Requests("list", "watch", "create"))-before, tries*requestsEach)
		})
	}
}

func TestFailureDoesNotWaitForTheRestOfItsFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refused := silentMember("north", 1)
		hub := fake.NewServer(t, "leader", append(silentMember("east", 200), refused...)...)
		hub.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "delete" && request.Name == refused[1].Name {
				return fake.Denied
			}
			return nil
		}
		engine := parking(hub)
		engine.QPS = 4
		r := run(t, hub.Cluster, engine)
		time.Sleep(10 * time.Second)
		assert.Equal(t, 1, r.lines("Failed"))
		hub.Refuse("", "", nil)
		time.Sleep(15 * time.Second)
		assert.Zero(t, exportsOf(hub, "north"))
		assert.NotZero(t, exportsOf(hub, "east"))
	})
}

func TestEventIsWrittenOnceTheServerTakesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		east := fake.NewServer(t, "member", fake.ACNP("deny"))
		east.Refuse("create", "Event", fake.WebhookDown)
		r := run(t, east.Cluster, fake.Engine(member.New(east.Cluster, fake.MemberOptions(nil))))
		time.Sleep(10 * time.Minute)
		assert.Equal(t, 1, r.lines("Cannot record an Event"))
		assert.Less(t, len(east.Requests("create")), 20)

		east.Refuse("", "", nil)
		time.Sleep(10 * time.Minute)
		assert.Equal(t, 1, eventsOf(east, "NoClusterSet"))
	})
}
