package e2e

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// keepBeating plays a live member until the test ends.
func (w *world) keepBeating(id string) {
	beating, stop := context.WithCancel(ctx)
	var heart wait.Group
	heart.Start(func() {
		wait.UntilWithContext(beating, func(context.Context) {
			if err := leader.Touch(ctx, NewAnnounce(id), time.Now()); apierrors.IsNotFound(err) {
				_ = leader.Add(ctx, NewAnnounce(id), Antrea) // the next beat tries again
			}
		}, 100*time.Millisecond)
	})
	w.t.Cleanup(func() {
		stop()
		heart.Wait()
	})
}

func services(n int, objects func(namespace, name string) []Object) (all []Object) {
	for _, named := range several(n, Namespace) {
		all = append(all, objects("a", named.GetName())...)
	}
	return all
}

func TestLeaderMadeAnew(t *testing.T) {
	w := newMember(t)
	w.setClock(member, time.Hour) // what it has imported is that old
	imports := services(8, importsOf)
	w.live(append(services(8, localsOf), imports[:10]...)...)
	w.garbage(Policy("revoked"))

	assert.Equal(t, []string{"LeaderRebuilt"}, w.once(3, member).HoldNames())
	p := w.controller(member)
	p.awaitMetric(10, "mcgc_objects", `outcome="held"`)
	p.awaitMetric(1, "mcgc_hold", "LeaderRebuilt")
	w.live(imports[10:]...)
	p.awaitMetric(1, "mcgc_objects", `outcome="held"`)
	p.stop()
	w.checkUntouched()
	assert.Equal(t, []string{"LeaderRebuilt", "LeaderRebuilt"}, w.eventReasons(member), "one for each run")

	w.controller(member, "--settle=5s")
	w.awaitClean()
}

func TestLeaderRebuiltHold(t *testing.T) {
	w := newMember(t)
	w.setClock(member, time.Hour)
	w.live(importedWeb()...)
	w.garbage(Policy("old"))
	w.passHold("LeaderRebuilt", member)
}

func TestPoliciesWaitForTheirImports(t *testing.T) {
	w := newMember(t)
	policies := several(3, Policy)
	w.live(append(several(3, func(name string) Object { return PolicyExport("", name) }), policies...)...)
	swept := w.once(0, member, "--force")
	for _, policy := range policies {
		assert.Equal(t, "waiting ImportPending", swept.Verdict(policy))
	}
}

func TestImportsCountTogetherTowardsMassDeletion(t *testing.T) {
	w := newMember(t)
	w.live(InfoImport("west"), ClusterInfoImport("west"))
	w.garbage(services(8, localsOf)...)
	w.passHold("MassDeletion", member)
}

func TestLeaderWithImportsAndNoExportYet(t *testing.T) {
	w := newWorld(t)
	w.live(PolicyExport("", "lockdown"), PolicyImport("lockdown"))
	w.garbage(services(4, importsOf)...)
	w.passHold("EmptyLeader", leader)
}

func TestForgottenClusterSet(t *testing.T) {
	w := newMember(t)
	secret := In("a", TokenSecret(w.withToken(leader, eastToken)))
	w.live(secret, ClusterSet("a", "east", w.proxies[leader].Config.Host, secret.GetName()), In("a", IDClaim("east")))
	w.garbage(Policy("old"))

	refusal := w.once(1, member, "--force").Errors[0].Message
	assert.Contains(t, refusal, "namespaces a and kube-system each have a member's ClusterSet")
	assert.Contains(t, refusal, "-n")
	w.checkUntouched()
	w.once(0, member, "-n=a")
	w.checkClean()
}

func TestLostAnnounceKeepsItsTime(t *testing.T) {
	w := newWorld(t)
	w.setClock(leader, 9*24*time.Hour) // so the exports are that old
	announce := Announce("east", -9*24*time.Hour)
	announce.SetFinalizers(nil)
	w.live(exportsOf("east", "a", "web")...)
	w.add(announce)
	p := w.controller(leader, "--grace=3s")
	p.awaitGoodSweep()
	nextSecond()
	w.ok(leader.Touch(ctx, announce, time.Now()))
	p.awaitMetric(3, "mcgc_objects", `rule="member"`, `outcome="live"`)

	w.remove(announce)
	p.awaitMetric(2, "mcgc_objects", `rule="member"`, `outcome="live"`)
	assert.Less(t, p.metric("mcgc_member_silence_seconds"), time.Hour.Seconds())
	assert.Empty(t, w.requests(changes))
}

func TestMemberBehindAProxyWithAFastClockIsLive(t *testing.T) {
	w, _ := beatingBehindAProxy(t)
	swept := w.once(0, leader, fiveMinutes, "--grace=1s")
	assert.Equal(t, "live", swept.Members[0].State)
	assert.Equal(t, w.garbageNames(), swept.With("deleted"))
}

func TestSilentWatchRaisesNothing(t *testing.T) {
	w := newWorld(t)
	var lists atomic.Int32
	w.intercept(func(call *Call) {
		if call.Verb == "watch" {
			call.Delay(nil)
		} else if call.Is("list", "memberclusterannounces") {
			lists.Add(1)
		}
	})
	w.live(NewAnnounce("east"), NewAnnounce("west"))
	w.keepBeating("east")
	w.keepBeating("west")
	p := w.controller(leader, "--stale-after=6s")
	w.await("the cache to have seemed silent three times", func() bool { return lists.Load() > 3 })
	p.stop()
	assert.Empty(t, w.eventReasons(leader))
	assert.NotRegexp(t, "Holding|silent", p.stderr.String())
}

// The bound on blindness takes minutes to see on real servers. pkg/member,
// pkg/leader and pkg/mirror test it on a clock of their own.
func TestFaultEveryWatchFallsSilent(t *testing.T) {
	if !*full {
		t.Skip("it waits for minutes; run it with -full")
	}
	w, exports := silentEast(t)
	require.NoError(t, member.Join(ctx, "east", w.withToken(leader, eastToken)))
	w.antrea()
	source, policy := PolicyImport("revoked"), Policy("revoked")
	w.live(source, policy)
	w.intercept(func(call *Call) {
		if call.Verb == "watch" {
			call.Delay(nil)
		}
	})
	w.keepBeating("west")
	controllers := []*process{
		w.controller(leader, fiveMinutes, "--skip-rules=resource-import"),
		w.controller(member, "--skip-rules=service-export,cluster-info-export,label-export"),
	}
	w.awaitEastGone()
	controllers[1].awaitGoodSweep()

	began := time.Now()
	w.expect(false, policy)
	w.remove(source)
	w.keepBeating("east")
	w.awaitClean()
	w.await("the exports to be back", func() bool { return len(w.eastsExports()) == len(exports) })
	w.awaitUnparked()
	t.Logf("current again after %s", time.Since(began))
	assert.False(t, slices.Contains(w.eventReasons(leader), "FleetSilent"))
}

func TestHeartbeatStoppedIsReported(t *testing.T) {
	w := newMember(t)
	announce := Announce("east", time.Hour)
	w.live(announce, Announce("east-1", 0))
	screen := w.run(0, member, "status", "--role=member", "--recheck=0", "--context=sandbox").stdout.String()
	assert.Contains(t, screen, "HeartbeatStopped: the leader can be reached, but has not heard this member for 60m")
	const restart = "\n  kubectl --context=sandbox -n kube-system delete pod -l component=antrea-mc-controller\n"
	assert.Contains(t, screen, restart)
	assert.Empty(t, w.requests(func(call *Call) bool {
		return call.Resource == "memberclusterannounces" &&
			call.Request.URL.Query().Get("fieldSelector") != "metadata.name="+announce.GetName()
	}), "it reads only its own announce")
}
