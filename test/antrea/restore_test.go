package antrea

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// West's controller is stopped, so that what it loses, it loses to mcgc.
func TestLeaderIsRestoredFromASnapshot(t *testing.T) {
	set := start(t)
	restore, err := set.Leader.Snapshot()
	require.NoError(t, err)
	set.East.Export("new", "unwanted")
	set.West.AwaitTraffic("new", "east")
	set.West.AwaitTraffic("unwanted", "east")
	// These writes are there so that the restored leader stays behind for a while.
	set.Leader.Shell(0, "for i in 1 2 3 4 5 6 7 8 9; do "+
		"kubectl create configmap a$i; kubectl delete configmap a$i; done")
	set.West.StopAntrea()
	west := set.West.StartMcgc()

	require.NoError(t, restore())
	west.AwaitMetric(1, "mcgc_hold", "LeaderRebuilt")
	assert.Equal(t, []string{"east"}, set.West.Traffic("new"))

	set.East.Unexport("unwanted")
	set.Leader.AwaitAntrea(true)
	set.Leader.Shell(0, set.Runbook("Restart Antrea's controller")[1])
	set.East.Shell(0, set.Runbook("Export everything again")[0])
	set.Leader.AwaitPresent(sandbox.Import("Endpoints", shop, "new"))
	west.AwaitMetric(1, "mcgc_objects", `rule="service"`, `outcome="held"`)
	assert.NotRegexp(t, `"Deleted".*cluster="member"`, west.Log.String())

	set.West.Shell(0, "mcgc --role=member --once --force=LeaderRebuilt")
	assert.Nil(t, set.West.Find(sandbox.Service(shop, "unwanted")))
	assert.Equal(t, []string{"east"}, set.West.Traffic("new"))
}

func TestLeaderIsEmptied(t *testing.T) {
	set := startReal(t)
	many := []string{"a", "b", "c", "d", "e", "f"}
	set.East.Export(many...)
	for _, name := range many {
		set.West.AwaitTraffic(name, "east")
	}
	set.West.StopAntrea()
	west := set.West.StartMcgc("--grace=20s", "--settle=0", "--max-delete-percent=30")

	set.East.Unexport(many...)
	west.AwaitMetric(float64(3*len(many)), "mcgc_objects", `outcome="held"`)
	held := set.West.Status("--settle=0", "--max-delete-percent=30")
	require.Equal(t, []string{"MassDeletion"}, held.HoldNames())
	set.West.Shell(0, held.Holds[0].Command)
	assert.Nil(t, set.West.Find(sandbox.Service(shop, "a")))
	awaitWhole(set)

	before := set.West.Inventory()
	set.Leader.Remove(slices.Concat(set.East.Exports(), set.West.Exports())...)
	west.AwaitMetric(1, "mcgc_hold", "EmptyLeader")
	assert.Equal(t, before, set.West.Inventory())
	assert.NotRegexp(t, `"Deleted".*cluster="member"`, west.Log.String())
	west.Stop()
	set.West.Shell(0, set.West.Status("--settle=0").Holds[0].Command)
	assert.Empty(t, set.West.Traffic("web"))
	assert.NotNil(t, set.West.Find(sandbox.Policy("lockdown")))

	set.West.StartAntrea()
	set.East.Shell(0, set.Runbook("Export everything again")[0])
	set.West.Shell(0, set.Runbook("Export everything again")[0])
	set.Leader.AwaitPresent(
		sandbox.Export("east", "Endpoints", shop, "pay"),
		sandbox.Export("west", "Endpoints", shop, "web"),
	)
	awaitWhole(set)
	awaitAllClear(set)
}
