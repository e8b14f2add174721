package antrea

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/clusterset"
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

func awaitCounter(set *clusterset.Set, member *clusterset.Member, policy string) {
	awaitInMemory(set, member, `"`+policy+`":`)
}

func awaitInMemory(set *clusterset.Set, member *clusterset.Member, text string) {
	memory := sandbox.New("v1", "ConfigMap", "mcgc-system", "mcgc-member-memory.kube-system", "")
	set.Await("the member's memory to have "+text, func() bool {
		stored := member.Find(memory)
		return stored != nil && strings.Contains(sandbox.Field(stored, "data", "memory.json"), text)
	})
}

// East's mcgc runs throughout, and west's is stopped across the restore. The revision is bumped, so neither sees a
// resourceVersion go back.
func TestLeaderIsRestoredToBeforeAPolicy(t *testing.T) {
	set := start(t)
	east, west := set.East.StartMcgc("--settle=20s"), set.West.StartMcgc("--settle=20s")
	awaitCounter(set, set.East, "lockdown")
	awaitCounter(set, set.West, "lockdown")
	restore, err := set.Leader.Snapshot()
	require.NoError(t, err)
	set.Policy("later", "ingress: [{action: Drop}]")
	set.East.Export("new")
	set.West.AwaitTraffic("new", "east")
	awaitCounter(set, set.East, "later")
	awaitCounter(set, set.West, "later")

	west.Stop()
	set.West.StopAntrea() // so that what west loses, it loses to mcgc
	set.East.CutOff()
	revision := set.Leader.Revision()
	require.NoError(t, restore())
	set.Leader.BumpRevisionPast(revision)
	set.East.Reconnect()

	set.Run("a one-shot run holds the last copy", func(t *testing.T) {
		assert.Regexp(t, "LeaderRebuilt.*policy later", set.West.Shell(3, "mcgc --role=member --once --settle=1s"))
		assert.Regexp(t, "(?m)^  name: later", set.West.Shell(0, "mcgc recover-policies"))
	})

	set.Run("a running controller has it, whatever Antrea deletes, and exports its Service again", func(t *testing.T) {
		east.AwaitMetric(1, "mcgc_hold", "LeaderRebuilt")
		awaitInMemory(set, set.East, `"lost":["later"]`) // the hold shows a moment before it is stored
		assert.Regexp(t, "(?m)^  name: later", set.East.Shell(0, "mcgc recover-policies"))
		set.Leader.RestartAntrea()
		set.Leader.AwaitPresent(sandbox.Import("Endpoints", shop, "new"))
		assert.NotRegexp(t, `"Deleted".*antrea-mc-later`, east.Log.String())
	})

	set.Run("the hold outlasts --settle, and lifts with the export", func(t *testing.T) {
		west := set.West.StartMcgc("--settle=1s")
		west.AwaitMetric(1, "mcgc_objects", `rule="acnp"`, `outcome="held"`)
		time.Sleep(5 * time.Second)
		assert.NotNil(t, set.West.Find(sandbox.Policy("later")))

		runbook := set.Runbook("The leader was restored or rebuilt")
		set.East.Shell(0, runbook[0])
		set.Leader.Shell(0, runbook[1])
		set.Await("the hold to lift", func() bool { return west.Metric("mcgc_hold", "LeaderRebuilt") <= 0 })
		set.Leader.AwaitPresent(sandbox.PolicyImport("later"))
		assert.Contains(t, sandbox.JSON(set.Leader.Find(sandbox.PolicyImport("later")), "spec"), "Drop")
		assert.NotRegexp(t, `"Deleted".*antrea-mc-later`, west.Log.String())
	})
}
