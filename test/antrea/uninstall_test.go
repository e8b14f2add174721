package antrea

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestUninstall(t *testing.T) {
	set := start(t)
	steps := set.Runbook("Uninstall Antrea Multi-cluster")
	own := []sandbox.Object{sandbox.PlainService(shop, "web"), sandbox.ServiceExport(shop, "web")}

	// East's controller runs when its ClusterSet goes, and west's does not.
	set.East.Remove(set.East.ClusterSet())
	set.Leader.AwaitAbsent(sandbox.NewAnnounce("east"))
	set.West.AwaitTraffic("web", "west")
	set.East.AwaitAbsent(sandbox.Gateway("node"))
	set.East.Shell(0, steps[0])
	assert.Empty(t, set.East.Inventory())

	set.West.StopAntrea()
	set.West.Remove(set.West.ClusterSet())
	assert.NotEmpty(t, set.West.Inventory())
	assert.Equal(t, []string{"NoClusterSet"}, set.West.Status().HoldNames())
	set.West.Shell(0, steps[0])
	assert.Empty(t, set.West.Inventory())
	for _, object := range own {
		assert.NotNil(t, set.West.Find(object))
	}

	set.Leader.StartMcgc().Terminate()
	assert.Contains(t, set.Leader.Shell(0, set.Runbook("Remove mcgc")[0]), "mcgc-leader")
	assert.Contains(t, set.Leader.Shell(0, set.Runbook("Remove mcgc")[1]), "mcgc-leader.antrea-multicluster")
	assert.False(t, sandbox.Terminating(set.Leader.Find(sandbox.Namespace("mcgc-system"))))

	set.Leader.Shell(0, steps[1])
	set.Leader.AwaitAntrea(false)
	set.Await("west to be silent", func() bool { return set.Leader.Status().Members[0].State == "silent" })
	set.Leader.Shell(0, steps[2])
	exportsLeft := sandbox.Names(set.Leader.Objects(sandbox.Exports))
	assert.Equal(t, []string{"ResourceExport antrea-multicluster/lockdown"}, exportsLeft)
	set.Leader.Shell(0, steps[3])
	assert.Empty(t, set.Leader.Inventory())
}
