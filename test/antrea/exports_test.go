package antrea

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// A member's controller, as the manifests install it, keeps its exports right. None of this may look like a restore,
// or like a second cluster with its ID.
func TestAMemberKeepsItsExports(t *testing.T) {
	set := start(t)
	exports := sandbox.Names(set.East.Exports())
	awaitAllExports := func() {
		set.Await("all of east's exports", func() bool { return len(set.East.Exports()) == len(exports) })
		assert.Equal(t, exports, sandbox.Names(set.East.Exports()))
	}
	const evictSilent = "mcgc --role=leader --once --stale-after=40s"
	evictEast := func() {
		set.East.CutOff()
		set.Await("east to be evicted", func() bool {
			set.Leader.Shell(0, evictSilent)
			return set.Leader.Find(sandbox.NewAnnounce("east")) == nil || len(set.East.Exports()) == 0
		})
		set.Leader.AwaitAbsent(sandbox.NewAnnounce("east"))
	}
	east := set.East.StartMcgc()

	set.Run("a Service becomes ExternalName, and changes back", func(*testing.T) {
		const patch = "kubectl -n shop patch service pay --type=merge -p "
		set.East.Shell(0, patch+`'{"spec":{"type":"ExternalName","externalName":"example.com"}}'`)
		set.Leader.AwaitAbsent(
			sandbox.Export("east", "Service", shop, "pay"),
			sandbox.Export("east", "Endpoints", shop, "pay"),
		)
		set.West.AwaitTraffic("pay")
		set.East.Shell(0, patch+`'{"spec":{"type":"ClusterIP","externalName":null}}'`)
		set.West.AwaitTraffic("pay", "east")
	})

	set.Run("a workstation evicts it on a leader without mcgc, and what is parked is lost", func(t *testing.T) {
		evictEast()
		const parked = "kubectl -n mcgc-system get configmaps -l mcgc/parked-from -o name"
		assert.Contains(t, set.Leader.Shell(0, parked), "mcgc-parked-")
		set.Leader.Shell(0, "kubectl -n mcgc-system delete configmaps --all")
		set.East.Reconnect()
		awaitAllExports()
		set.West.AwaitTraffic("pay", "east")
	})

	leader := set.Leader.StartMcgc()
	set.Run("Antrea evicts it while it is in maintenance", func(*testing.T) {
		set.Leader.Shell(0, "mcgc drain east")
		set.East.CutOff()
		set.Leader.Remove(sandbox.NewAnnounce("east"))
		set.Leader.AwaitAbsent(sandbox.NewAnnounce("east"))
		set.East.Reconnect()
		awaitAllExports()
		set.Await("its new export to be drained", func() bool { return isDrainedByOrder(set, "east", "web") })
		set.Leader.Shell(0, "mcgc undrain east")
		set.West.AwaitTraffic("web", "east", "west")
	})
	leader.Stop()

	set.Run("it is evicted and put back, and Antrea restarts", func(*testing.T) {
		set.Policy("second")
		evictEast()
		set.East.RestartAntrea()
		set.East.Reconnect()
		set.Leader.AwaitPresent(sandbox.NewAnnounce("east"))
		set.Leader.Shell(0, evictSilent)
		awaitAllExports()
	})

	standby := set.East.StartStandby()
	set.Policy("third")
	set.East.AwaitPresent(sandbox.Policy("third"))
	set.East.Shell(0, "mcgc --role=member --once")
	east.Terminate()
	standby.AwaitFirstSweep()
	set.Policy("fourth")
	set.East.AwaitPresent(sandbox.Policy("fourth"))
	standby.Stop()
	set.East.Shell(0, "kubectl -n mcgc-system delete configmaps --all")
	reinstalled := set.East.StartMcgc()
	set.Leader.Remove(sandbox.PolicyExport("", "second"))
	set.Linger()

	assert.Empty(t, set.East.Status().HoldNames())
	for _, log := range []*sandbox.Output{east.Log, standby.Log, reinstalled.Log} {
		assert.NotRegexp(t, "DuplicateClusterID|gone back", log.String())
	}
}
