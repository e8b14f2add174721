package antrea

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestHealthyClusterSetIsLeftAlone(t *testing.T) {
	set := startReal(t)
	var controllers []*clusterset.Controller
	for _, site := range set.Sites() {
		controllers = append(controllers, site.StartMcgc("--grace=10s"))
	}
	before := set.West.Inventory()

	for _, name := range []string{"one", "two", "three"} {
		set.East.Export(name)
		policy := set.Policy(name)
		set.West.AwaitTraffic(name, "east")
		set.West.AwaitPresent(sandbox.Policy(name))
		set.East.Unexport(name)
		set.Leader.Remove(policy)
		set.West.AwaitAbsent(sandbox.Service(shop, name), sandbox.Policy(name))
	}
	set.Linger()

	assert.Subset(t, set.West.Inventory(), before)
	for i, site := range set.Sites() {
		status := site.Status()
		assert.Empty(t, remarks(status), site.Name)
		assert.Greater(t, status.Summary["live"], 5, site.Name)
		const alarms = `"(Deleted|Failed|Holding|Warning|Note|Sweep is incomplete|Member is .*)"|forbidden`
		assert.NotRegexp(t, alarms, controllers[i].Log.String())
	}
}

func TestRestartsAndBackups(t *testing.T) {
	set := start(t)
	restart := set.Runbook("Restart Antrea's controller")

	policy := sandbox.Policy("lockdown")
	set.West.Remove(policy, sandbox.Service(shop, "pay"))
	set.Leader.Remove(sandbox.Import("Endpoints", shop, "web"))
	set.Linger()
	assert.Nil(t, set.West.Find(policy), "Antrea does not make an imported object again by itself")
	assert.Empty(t, set.East.Traffic("web"), "nor an import")
	set.West.Shell(0, restart[0])
	set.Leader.Shell(0, restart[1])
	awaitWhole(set)

	// While its controller is stopped, west keeps what has lost its import.
	old := set.Policy("old")
	set.West.AwaitPresent(sandbox.Policy("old"))
	set.West.StopAntrea()
	set.Leader.Remove(old, sandbox.PolicyImport("lockdown"))
	set.Leader.AwaitAbsent(old)
	set.West.Shell(0, "mcgc --role=member --once --settle=0 --backup-dir=./backup")
	assert.Nil(t, set.West.Find(sandbox.Policy("old")))
	assert.Equal(t, "waiting ImportPending", set.West.Status().Verdict(policy))
	set.Leader.Shell(0, restart[1])
	set.Leader.AwaitPresent(sandbox.PolicyImport("lockdown"))

	set.West.Shell(0, "kubectl create -f ./backup\n"+
		"kubectl label clusternetworkpolicies.crd.antrea.io antrea-mc-old mcgc/keep=true")
	set.West.Shell(0, "mcgc --role=member --once --settle=0")
	assert.Equal(t, "protected Keep", set.West.Status().Verdict(sandbox.Policy("old")))
	awaitWhole(set)
}
