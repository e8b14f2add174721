package antrea

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// staleAfter is a silence that a live member never comes near, even on a busy machine.
const staleAfter = "--stale-after=50s"

func TestEvictionAndPutBack(t *testing.T) {
	set := startReal(t)
	leader, east, west := set.Leader.StartMcgc(staleAfter), set.East.StartMcgc(), set.West.StartMcgc("--grace=10s")
	exports := sandbox.Names(set.East.Exports())
	web, pay := set.West.Find(sandbox.Service(shop, "web")), set.West.Find(sandbox.Service(shop, "pay"))

	set.East.CutOff()
	set.West.AwaitTraffic("web", "west")
	set.West.AwaitAbsent(pay)
	set.Leader.AwaitAbsent(sandbox.NewAnnounce("east"))
	leader.AwaitMetric(float64(len(exports)), "mcgc_parked_exports", `member="east"`)
	east.AwaitMetric(0, "mcgc_leader_reachable")
	assert.Equal(t, []string{"east", "west"}, set.East.Traffic("web"), "a member that is cut off keeps what it has")

	east.Stop() // it would race Antrea for what the eviction has orphaned
	set.East.Reconnect()
	awaitWhole(set)
	leader.AwaitMetric(0, "mcgc_parked_members")
	assert.Equal(t, exports, sandbox.Names(set.East.Exports()))
	awaitAllClear(set)

	assert.Equal(t, web.GetUID(), set.West.Find(web).GetUID(),
		"a Service that another member exports too keeps its ClusterIP")
	assert.NotEqual(t, pay.GetUID(), set.West.Find(pay).GetUID(), "any other is made anew")
	for _, line := range []string{`"Member is silent"`, `"Member is parked"`, `"Member is heard again"`} {
		assert.Equal(t, 1, strings.Count(leader.Log.String(), line), line)
	}
	assertDeletedNothing(t, east, west)
}

func TestEvictAndExportAgain(t *testing.T) {
	set := start(t)
	exports := sandbox.Names(set.East.Exports())
	evict := set.Runbook("A member was destroyed without leaving")[0]
	assert.NotContains(t, set.Leader.Shell(1, evict), "dry run", "east is still heard")

	set.East.StopAntrea()
	set.Await("east to be silent", func() bool { return set.Leader.Status().Members[0].State == "silent" })

	// Antrea keeps the announce for as long as one export cannot be deleted.
	refused := sandbox.Export("east", "Service", shop, "pay")
	policy := sandbox.DeletionPolicy(refused)
	set.Leader.Create(policy...)
	set.Await("the policy to be in force", func() bool {
		return set.Leader.Delete(t.Context(), refused, client.DryRunAll) != nil
	})
	shown := set.Leader.Shell(1, evict)
	assert.Regexp(t, `stuck .*member-announce-from-east .*east-shop-pay-service stays: .*audit says no`, shown)
	set.Leader.Remove(policy...)
	set.Await("the policy to be gone", func() bool {
		return client.IgnoreNotFound(set.Leader.Delete(t.Context(), refused, client.DryRunAll)) == nil
	})
	set.Leader.Shell(0, "mcgc --role=leader --once")
	set.West.AwaitTraffic("web", "west")
	set.Leader.AwaitAbsent(sandbox.NewAnnounce("east"))

	set.East.StartAntrea()
	set.Leader.AwaitPresent(sandbox.NewAnnounce("east"))
	set.Linger()
	status := set.East.Status()
	require.Equal(t, []string{"shop/pay", "shop/web"}, status.MissingExports, "a restart alone exports nothing")

	set.East.Shell(0, strings.Join(status.ExportAgain, "\n"))
	awaitWhole(set)
	set.Await("all of east's exports", func() bool { return len(set.East.Exports()) == len(exports) })
	assert.Equal(t, exports, sandbox.Names(set.East.Exports()))
	awaitAllClear(set)
}

// While Antrea's leader controller is down, its webhook fails every heartbeat.
func TestLeaderWasDown(t *testing.T) {
	set := startReal(t)
	leader := set.Leader.StartMcgc(staleAfter)
	before := set.Leader.Inventory()

	set.Leader.StopAntrea()
	leader.AwaitMetric(1, "mcgc_hold", "FleetSilent")
	diagnosis := set.AwaitCauses(everyone, "problem FleetSilent leader")
	set.West.StopAntrea()
	set.Shell(0, diagnosis.Problems[0].Remedy)
	leader.AwaitMetric(0, "mcgc_hold", "FleetSilent")
	set.West.StartAntrea()
	leader.AwaitLog(`"Member is heard again" member="west"`)
	assert.Subset(t, set.Leader.Inventory(), before)
	assertDeletedNothing(t, leader)
	leader.Stop()

	set.East.CutOff()
	set.West.CutOff()
	var held *sandbox.Report
	set.Await("both to be due", func() bool {
		held = set.Leader.Status(staleAfter)
		return len(held.With("held")) > 0 &&
			held.On(sandbox.NewAnnounce("east")).Outcome == held.On(sandbox.NewAnnounce("west")).Outcome
	})
	set.Leader.Shell(0, held.Holds[0].Command)
	set.Leader.AwaitAbsent(sandbox.NewAnnounce("east"), sandbox.NewAnnounce("west"))
	assert.NotNil(t, set.Leader.Find(sandbox.PolicyImport("lockdown")))
}
