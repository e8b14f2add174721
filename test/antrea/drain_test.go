package antrea

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// East's controller stops while its mcgc goes on repairing, which must not fight the drain.
func TestDrain(t *testing.T) {
	set := start(t)
	leader := set.Leader.StartMcgc("--drain-after=30s", "--stale-after=1h")
	east, west := set.East.StartRepair("--grace=10s"), set.West.StartRepair("--grace=10s")
	web := sandbox.Export("east", "Endpoints", shop, "web")
	spec, before := sandbox.JSON(set.Leader.Find(web), "spec"), set.West.Find(sandbox.Service(shop, "web"))
	step := func(what string, do func(), members ...string) {
		do()
		began := time.Now()
		for !serves(set.West, "web", members...) && time.Since(began) < time.Minute {
			time.Sleep(100 * time.Millisecond)
		}
		set.West.AwaitTraffic("web", members...)
		t.Logf("%s: the traffic goes to %v after %.1f s", what, members, time.Since(began).Seconds())
	}

	step("east dies", set.East.StopAntrea, "west")
	assert.Equal(t, []string{"east"}, set.West.Traffic("pay"), "nobody else can serve it")
	leader.AwaitMetric(1, "mcgc_drained_exports", `member="east"`)
	assert.Regexp(t, `east +silent, drained of 1 Service`, set.Leader.Shell(0, "mcgc status --role=leader"))
	step("the cover leaves", func() { set.West.Unexport("web") }, "east")
	step("the cover is back", func() { set.West.Create(sandbox.ServiceExport(shop, "web")) }, "west")

	leader.Stop()
	step("the runbook's undrain", func() { set.Leader.Shell(0, set.Runbook("Undrain everything")[0]) }, "east", "west")
	assert.Equal(t, spec, sandbox.JSON(set.Leader.Find(web), "spec"))
	step("a new controller watches", func() {
		leader = set.Leader.StartMcgc("--drain-after=30s", "--stale-after=1h")
	}, "west")
	assert.NotRegexp(t, `rule="service-export"`, east.Log.String())
	east.Stop()

	step("east is heard", func() {
		silent := set.Leader.Find(sandbox.NewAnnounce("east")).GetResourceVersion()
		set.East.StartAntrea()
		for set.Leader.Find(sandbox.NewAnnounce("east")).GetResourceVersion() == silent && !t.Failed() {
			time.Sleep(100 * time.Millisecond)
		}
	}, "east", "west")
	assert.Equal(t, spec, sandbox.JSON(set.Leader.Find(web), "spec"))
	assert.Empty(t, set.Leader.Find(web).GetAnnotations())
	assert.Equal(t, before.GetUID(), set.West.Find(before).GetUID(), "the Service keeps its ClusterIP")
	assert.NotRegexp(t, `"(Repaired|Deleted)"`, west.Log.String())
	assertDeletedNothing(t, leader)
}

func TestDrainOnABadDay(t *testing.T) {
	set := start(t)
	leader := set.Leader.StartMcgc("--drain-after=30s", "--stale-after=1h")
	set.East.CutOff() // a restart may have Antrea write its exports anew, which would end the drain
	set.West.AwaitTraffic("web", "west")

	set.Run("Antrea's leader controller is down for a while", func(t *testing.T) {
		set.Leader.StopAntrea()
		set.Await("the cover to be silent", func() bool { return set.Leader.Status().Members[1].SilentSeconds > 40 })
		set.Leader.StartAntrea()
		set.West.AwaitHeartbeat()
		set.West.AwaitHeartbeat()
		assert.Equal(t, []string{"west"}, set.West.Traffic("web"))
		assert.NotContains(t, leader.Log.String(), `rule="undrain"`)
	})

	set.Run("the cover loses its Gateway", func(*testing.T) {
		set.West.Shell(0, "kubectl annotate node node multicluster.antrea.io/gateway-")
		set.West.AwaitTraffic("web", "east", "west")
		set.West.Shell(0, "kubectl annotate node node multicluster.antrea.io/gateway=true")
		set.West.AwaitTraffic("web", "west")
	})

	set.Run("the member returns while no leader role runs", func(t *testing.T) {
		leader.Stop()
		set.East.Reconnect()
		diagnosis := set.AwaitCauses(everyone, "problem DrainStuck east")
		assert.Equal(t, "east-shop-web-endpoints", explain(set, "service shop/web").FirstBroken().Name)
		mend(set, everyone, diagnosis)
		awaitWhole(set)
	})
}
