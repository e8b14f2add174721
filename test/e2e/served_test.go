package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/wait"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestOnlyALeaderControllerDrainsByDefault(t *testing.T) {
	for flags, want := range map[string]string{
		"":                  "30s",
		"--stale-after=31s": "30s",
		"--stale-after=30s": "0s",
		"--drain-after=0":   "0s",
		"--drain-after=2m":  "2m0s",
		"--undrain":         "0s",
	} {
		t.Run(flags, func(t *testing.T) {
			w := newWorld(t)
			p := w.controller(leader, strings.Fields(flags)...)
			w.await("the settings", func() bool { return w.current(leaderSettings) != nil })
			p.stop()
			assert.Equal(t, want, Field(w.current(leaderSettings), "data", "drain-after"))
		})
	}
}

func TestDrainLeavesAnAddressThatBothMembersExport(t *testing.T) {
	w := servedByBoth(t)
	const shared = `{"spec":{"endpoints":{"subsets":[{"addresses":[{"ip":"192.0.2.1"}],"ports":[{"port":80}]}]}}}`
	w.ok(leader.Merge(ctx, westWeb(), shared))

	shown := w.run(0, leader, "drain", "west", "--yes").stdout.String()
	assert.Regexp(t, `stays +ResourceExport +west-a-web-endpoints .*east serves a/web at the same address`, shown)
	assert.Equal(t, []string{"order for west"}, w.drainState())
}

func TestDrainSaysWhatLetsNewPodsGetTraffic(t *testing.T) {
	w := servedByBoth(t)
	shown := w.run(0, leader, "drain", "west", "--dry-run").stdout.String()
	assert.Regexp(t, "NoAdmissionPolicy: each new Pod of a/web .* does not serve MutatingAdmissionPolicy", shown)

	for _, id := range []string{"east", "west"} {
		w.frozen(With(ClusterInfoExport(id), "spec: {clusterInfo: {serviceCIDR: "+AddressOf(id)+"/32}}"))
	}
	shown = w.run(0, leader, "drain", "west", "--dry-run").stdout.String()
	assert.Contains(t, shown, "would-drain")
	assert.NotContains(t, shown, "Pod", "a ClusterIP outlasts its Pods")
}

func TestUndrainOfAMemberWithoutAGatewayAsks(t *testing.T) {
	w, _ := westInMaintenance(t)
	w.keepBeating("west")
	w.frozen(ClusterInfoExport("east"))

	assert.Contains(t, w.run(2, leader, "undrain", "west").stderr.String(), "west has no Gateway, so undrain asks first")
	asked := w.onTerminal(1, "n\n", leader, "undrain", "west")
	assert.Contains(t, asked, "its share of the requests fails for a/web")
	assert.Equal(t, westIsDrained, w.drainState())

	assert.Contains(t, w.run(0, leader, "undrain", "west", "--yes").stdout.String(), "west has no Gateway")
	assert.Empty(t, w.drainState())
}

func TestDrainEndsWhilePodsAreReplaced(t *testing.T) {
	const services = 30
	w := newWorld(t)
	w.add(NewAnnounce("east"), NewAnnounce("west"))
	w.keepBeating("east")
	exportOf := func(i int) Object { return Export("west", "Endpoints", "a", fmt.Sprint("n", i%services)) }
	for i := range services {
		name := fmt.Sprint("n", i)
		w.frozen(exportsOf("east", "a", name)...)
		w.frozen(Export("west", "Service", "a", name), Serving(Import("Endpoints", "a", name), AddressOf("east")))
		w.live(exportOf(i))
	}
	pods := 0
	replacePod := func(context.Context) {
		pods++
		const rewritten = `{"metadata":{"annotations":null},` +
			`"spec":{"endpoints":{"subsets":[{"addresses":[{"ip":"10.2.%d.%d"}],"ports":[{"port":80}]}]}}}`
		w.ok(leader.Merge(ctx, exportOf(pods), fmt.Sprintf(rewritten, pods/256%256, pods%256)))
	}
	replacing, stop := context.WithCancel(ctx)
	var rollout sync.WaitGroup
	rollout.Go(func() { wait.NonSlidingUntilWithContext(replacing, replacePod, 20*time.Millisecond) })

	shown := w.run(0, leader, "drain", "west", "--yes").stdout.String()
	stop()
	rollout.Wait()
	assert.Contains(t, shown, "west is drained of 30 Services")
	assert.NotContains(t, shown, "keeps the traffic")
}

func TestVanishedOrderOfASilentMemberIsAWarning(t *testing.T) {
	w, _ := westInMaintenance(t)
	w.remove(NewAnnounce("west"))
	w.live(Announce("west", time.Hour))
	p := w.controller(leader, skipImports)
	p.awaitGoodSweep()

	w.ok(leader.Delete(ctx, w.orders()[0]))
	p.awaitLog("has vanished")
	p.stop()
	assert.Equal(t, []string{"MemberDrained", "OrderVanished"}, w.eventReasons(leader))
	assert.Equal(t, []string{"west-a-web-endpoints"}, w.drainState())
	assert.NotContains(t, p.stderr.String(), `"Undrained"`)
}

func TestNextControllerKnowsWhomTheLastOneHeard(t *testing.T) {
	w := newWorld(t)
	w.live(Announce("east", 0), ClusterInfoExport("east"), InfoImport("east"))
	flags := append(w.install(leader, "leader"), "--stale-after=30m")
	status := func() string { return Field(w.current(leaderSettings), "metadata", "annotations", "mcgc/status") }
	first := w.controller(leader, flags...)
	first.awaitGoodSweep()
	w.await("its timers", func() bool { return w.current(leaderSettings) != nil && strings.Contains(status(), "timers") })
	first.stop()
	assert.NotRegexp(t, `(?m)^E\d`, first.stderr.String(), "a clean stop is no error")

	w.setClock(leader, time.Hour)
	for range 2 {
		next := w.controller(leader, flags...)
		next.awaitLog("get a full --stale-after")
		w.await("the restart to be published", func() bool { return strings.Contains(status(), "restarts") })
		next.stop()
	}
	w.checkLive()

	w.ok(leader.Delete(ctx, leaderSettings.DeepCopy()))
	w.forget(NewAnnounce("east"), ClusterInfoExport("east"), InfoImport("east"))
	w.controller(leader, flags...).awaitLog("Member is parked")
}
