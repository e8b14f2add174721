package antrea

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// In these tests, the cluster east leaves, and then plays the replacement of west.

const (
	// patientGrace is longer than it takes for a foreign export to count as a sign.
	patientGrace = 10 * time.Second
	patient      = "--grace=10s"

	forgetHolds = "kubectl -n mcgc-system delete configmap mcgc-member-memory.kube-system --ignore-not-found"
)

func joinAsWest(set *clusterset.Set) {
	set.East.Remove(set.East.ClusterSet())
	set.Leader.AwaitAbsent(sandbox.NewAnnounce("east"))
	set.East.RestartAntrea() // it would remember its old ID
	set.East.JoinAs("west")
	set.Leader.AwaitPresent(sandbox.Export("west", "Endpoints", shop, "pay"), sandbox.ClusterInfoExport("west"))
}

func assertHeldPastGrace(t *testing.T, controllers ...*clusterset.Controller) {
	t.Helper()
	for _, controller := range controllers {
		controller.AwaitMetric(1, "mcgc_hold", "DuplicateClusterID")
	}
	time.Sleep(patientGrace + 3*time.Second)
	for _, controller := range controllers {
		const harm = `"(Deleted|Repaired)" rule="(service|cluster-info)-export".*reason="(SourceGone|Outdated)"`
		assert.NotRegexp(t, harm, controller.Log.String())
	}
}

func TestTwoClustersWithOneID(t *testing.T) {
	set := start(t)
	old, replacement := set.West, set.East
	gateway := func() string { return sandbox.JSON(set.Leader.Find(sandbox.ClusterInfoExport("west")), "spec") }

	set.Run("the old cluster's Antrea is stopped, and its mcgc forgotten", func(t *testing.T) {
		forgotten := old.StartMcgc(patient)
		old.StopAntrea()
		time.Sleep(7 * time.Second) // an export counts as foreign only if mcgc was watching 5 s before
		joinAsWest(set)
		assertHeldPastGrace(t, forgotten)
		assert.Contains(t, gateway(), "192.0.2.10")

		for _, contexts := range []string{"leader,west", everyone} {
			diagnosis := set.Diagnose("check --recheck=1s --contexts=" + contexts)
			assert.Contains(t, diagnosis.Causes(), "problem DuplicateClusterID west")
			for line := range strings.Lines(diagnosis.Problem("DuplicateClusterID").Remedy) {
				assert.Regexp(t, "^#", line, "it is not known which of the two must leave")
			}
			for _, problem := range diagnosis.Problems {
				assert.NotRegexp(t, `(?m)^[^#]* repair`, problem.Remedy, problem.Reason)
			}
		}
	})

	set.Run("mcgc starts on the old cluster only afterwards, and repairs", func(t *testing.T) {
		old.Shell(0, forgetHolds)
		old.Export("pay")
		assert.Contains(t, old.Shell(3, repairOnce), "DuplicateClusterID")
		assertHeldPastGrace(t, old.StartRepair())
		assert.Contains(t, gateway(), "192.0.2.10")
		replacement.AwaitTraffic("web", "east")
	})

	set.Run("both run, each with mcgc", func(t *testing.T) {
		old.Shell(0, forgetHolds)
		old.StartAntrea()
		onOld, onReplacement := old.StartMcgc("--grace=30s"), replacement.StartMcgc("--grace=30s")
		time.Sleep(7 * time.Second)
		old.Export("of-old")
		replacement.Export("of-new")
		assertHeldPastGrace(t, onOld, onReplacement)
		time.Sleep(30*time.Second - patientGrace)
		assertHeldPastGrace(t, onOld, onReplacement)
		set.Leader.AwaitPresent(
			sandbox.Export("west", "Service", shop, "of-old"),
			sandbox.Export("west", "Service", shop, "of-new"),
		)
	})

	set.Run("the runbook ends it", func(t *testing.T) {
		old.Shell(0, set.Runbook("Replace a member")[1])
		old.AwaitAntrea(false)
		replacement.Shell(0, set.Runbook("If both have joined")[0])
		set.Leader.AwaitAbsent(sandbox.Export("west", "Service", shop, "of-old"))
		assert.Contains(t, gateway(), "192.0.2.10")
		replacement.AwaitTraffic("web", "east")
		replacement.AwaitTraffic("pay", "east")
		assert.Empty(t, replacement.Status().HoldNames())
	})
}

func TestReplaceAMember(t *testing.T) {
	set := start(t)
	steps := set.Runbook("Replace a member")
	set.Leader.StartMcgc()
	controller := set.East.StartMcgc(patient)
	set.West.Shell(0, "kubectl apply -k manifests/member")

	set.Run("under a new ID, which is east", func(*testing.T) {
		set.Leader.Shell(0, steps[0])
		set.East.AwaitTraffic("web", "east")
		set.West.Shell(0, steps[1])
		set.West.AwaitAntrea(false)
		time.Sleep(32 * time.Second) // as the runbook says
		set.Leader.Shell(0, steps[2])
		set.Leader.AwaitAbsent(sandbox.NewAnnounce("west"))
		set.AwaitCauses("leader,east", "warning LeftoverAccess west")
	})

	set.Run("under its ID", func(t *testing.T) {
		joinAsWest(set)
		set.East.AwaitTraffic("web", "east")
		set.Linger()
		assert.Empty(t, set.East.Status().HoldNames())
		assert.Equal(t, 1.0, controller.Metric("mcgc_leader_reachable"))
		assert.NotContains(t, controller.Log.String(), "DuplicateClusterID")
	})
}
