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

func firstAction(member *clusterset.Member) string {
	return member.Shell(0, "kubectl get clusternetworkpolicies.crd.antrea.io antrea-mc-guard "+
		"-o 'jsonpath={.spec.ingress[0].action}'")
}

// West's controller is stopped, so that what it loses, it loses to mcgc or to a remedy.
func TestPoliciesOutliveTheirLeader(t *testing.T) {
	set := start(t)
	runbook := set.Runbook("The leader was restored or rebuilt")
	policies := []sandbox.Object{sandbox.Policy("lockdown"), sandbox.Policy("guard"), sandbox.Policy("later")}

	set.Run("the leader is restored to before a rule and a policy", func(t *testing.T) {
		set.Policy("guard", "ingress: [{action: Allow}]", "egress: [{action: Drop}]")
		set.West.AwaitPresent(sandbox.Policy("guard"))
		restore, err := set.Leader.Snapshot()
		require.NoError(t, err)
		time.Sleep(8 * time.Second) // a copy counts as later only by over 5 s
		set.Leader.Shell(0, `kubectl -n antrea-multicluster patch resourceexport guard --type=merge \
  -p '{"spec":{"clusterNetworkPolicy":{"ingress":[{"action":"Drop"},{"action":"Allow"}],"egress":[]}}}'`)
		// This one is too large for the annotation that a client-side apply would give it.
		blocks := strings.Repeat("{ipBlock: {cidr: 198.51.100.128/25}},", 8000)
		set.Policy("later", "ingress: [{action: Drop, from: ["+blocks+"]}]")
		set.West.AwaitPresent(policies...)
		set.Await("the Drop rule", func() bool { return firstAction(set.West) == "Drop" })
		set.West.StopAntrea()
		require.NoError(t, restore())
		set.Leader.AwaitAntrea(true)

		held := set.West.Shell(3, "mcgc --role=member --once --repair --settle=0")
		assert.Regexp(t, "(?s)LeaderBehind.*guard, later.*mcgc recover-policies", held)
		assert.Equal(t, "Drop", firstAction(set.West))
		assert.NotNil(t, set.West.Find(sandbox.Policy("later")))

		set.West.Shell(0, runbook[0])
		assert.Equal(t, "2\n", set.Shell(0, "grep -c '^kind:' policies.yaml"), "lockdown needs no recovery")
		set.Leader.RestartAntrea()
		diagnosis := awaitCause(set, "problem LeaderBehind west")
		assert.Equal(t, "LeaderBehind", diagnosis.Problems[0].Reason)
		set.Shell(0, diagnosis.Problems[slices.IndexFunc(diagnosis.Problems, isOnWest)].Remedy)
		set.Leader.AwaitPresent(sandbox.PolicyImport("later"))
		set.Await("the hold to lift", func() bool { return len(remarksOnPolicies(set.West)) == 0 })

		set.West.StartAntrea()
		set.East.RestartAntrea() // its watches do not outlive a restore
		mendWhatIsLeft(set)
		assert.Equal(t, "Drop", firstAction(set.West))
		assert.Equal(t, "Drop", firstAction(set.East))
		assert.NotContains(t, sandbox.JSON(set.East.Find(sandbox.Policy("guard")), "spec.egress"), "Drop")
		assert.Empty(t, set.West.Shell(0, "mcgc recover-policies"))
	})

	set.Run("the leader is new and empty, and the remedies are pasted", func(t *testing.T) {
		set.West.StopAntrea()
		set.Leader.Remove(set.Leader.Objects(sandbox.Exports)...)
		set.Await("the leader to be empty", func() bool { return len(set.Leader.Objects(sandbox.Imports)) == 0 })
		set.Shell(0, "rm policies*.yaml")

		diagnosis := awaitCause(set, "problem HeartbeatStopped west")
		assert.Contains(t, diagnosis.Problem("HeartbeatStopped").Remedy, "the policies guard, later, lockdown")
		set.Shell(0, diagnosis.Problem("HeartbeatStopped").Remedy)
		set.West.AwaitAbsent(policies...)

		set.Shell(0, "cp policies-west-*.yaml policies.yaml")
		set.Leader.Shell(0, runbook[1])
		set.West.AwaitPresent(policies...)
		assert.Equal(t, "Drop", firstAction(set.West))
		mendWhatIsLeft(set)
		awaitWhole(set)
	})
}

// mendWhatIsLeft is for a leader that has lost exports. Which of them Antrea makes again depends on timing.
func mendWhatIsLeft(set *clusterset.Set) {
	set.East.AwaitHeartbeat()
	set.West.AwaitHeartbeat()
	set.Await("nothing to be wrong", func() bool {
		diagnosis := set.Diagnose("check --contexts=" + everyone)
		paste(set, diagnosis)
		return len(diagnosis.Causes()) == 0
	})
}

func isOnWest(problem sandbox.Problem) bool { return problem.Cluster == "west" }

func remarksOnPolicies(member *clusterset.Member) []sandbox.Finding {
	return slices.DeleteFunc(member.Status().Findings, func(f sandbox.Finding) bool { return f.Rule != "acnp" })
}
