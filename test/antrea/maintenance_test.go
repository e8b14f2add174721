package antrea

import (
	"context"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func isDrainedByOrder(set *clusterset.Set, id, service string) bool {
	export := set.Leader.Find(sandbox.Export(id, "Endpoints", shop, service))
	return export != nil && export.GetAnnotations()["mcgc/drained-by-order"] == "mcgc-system"
}

func TestUpgradeOfAMember(t *testing.T) {
	set := startReal(t)
	steps := set.Runbook("Take a member out for an upgrade")
	flags := []string{"--drain-after=30s", "--stale-after=40s"}
	set.West.Export("solo")
	set.East.AwaitTraffic("solo", "west")
	assert.Contains(t, set.Shell(0, steps[0]+"mcgc undrain west --context=leader"), "NoController")
	leader := set.Leader.StartMcgc(flags...)
	west := set.West.StartRepair()
	before := sandbox.JSON(set.Leader.Find(sandbox.Export("west", "Endpoints", shop, "web")), "spec")

	set.Run("the drain names what stays, and may be repeated", func(t *testing.T) {
		shown := set.Shell(0, steps[0])
		assert.Contains(t, shown, "west is drained of 1 Service, as the leader's imports show.\n"+
			"west keeps the traffic of shop/solo.")
		assert.NotContains(t, shown, "NoController")
		imported := set.Leader.Find(sandbox.Import("Endpoints", shop, "web"))
		assert.Contains(t, sandbox.JSON(imported, "spec"), "notReadyAddresses")
		assert.Contains(t, set.Shell(0, steps[0]), "west is already drained of 1 Service")
		set.East.AwaitTraffic("web", "east")
		set.AwaitCauses(everyone, "warning Maintenance west")
		set.AwaitCauses("east", "warning Maintenance west")
		leader.AwaitMetric(1, "mcgc_member_maintenance", `member="west"`)
		west.AwaitMetric(1, "mcgc_member_maintenance")
	})

	set.Run("it outlasts heartbeats, a new export and a new controller", func(t *testing.T) {
		set.West.AwaitHeartbeat()
		leader.Terminate()
		set.West.Export("pay")
		set.East.AwaitTraffic("pay", "east", "west")
		diagnosis := set.AwaitCauses(everyone, "warning Maintenance west")
		assert.Contains(t, diagnosis.Problems[0].Message, "still does for 1 more")
	})
	leader = set.Leader.StartMcgc(append(flags, "--keep-members=west")...)
	set.East.AwaitTraffic("pay", "east")
	leader.Terminate()
	leader = set.Leader.StartMcgc(flags...)

	set.Run("it outlasts a silence beyond --stale-after, and a dead context", func(t *testing.T) {
		west.Stop()
		set.West.StopAntrea()
		set.Await("a long silence", func() bool { return set.Leader.Status().Members[1].SilentSeconds > 50 })
		assert.Equal(t, []string{"warning Maintenance west"}, set.Diagnose("check --contexts="+everyone).Causes())
		assert.NoError(t, set.West.WhileDown(func() {
			assert.Equal(t, []string{"warning Maintenance west"}, set.Diagnose("check --contexts="+everyone).Causes())
		}))
		assert.Equal(t, []string{"east"}, set.East.Traffic("web"))
		assert.Equal(t, []string{"west"}, set.East.Traffic("solo"))
		assertDeletedNothing(t, leader)
	})

	set.Run("the undrain ends it", func(t *testing.T) {
		set.West.StartAntrea()
		set.West.AwaitHeartbeat()
		set.AwaitCauses(everyone, "warning Maintenance west")
		assert.Contains(t, set.Shell(0, steps[1]), "west has its traffic back")
		assert.Equal(t, before, sandbox.JSON(set.Leader.Find(sandbox.Export("west", "Endpoints", shop, "web")), "spec"))
		assert.Contains(t, set.Shell(0, "mcgc undrain west --context=leader"), "west is not drained")
		set.East.AwaitTraffic("web", "east", "west")
		set.AwaitCauses(everyone)
		assert.NotRegexp(t, `"Repaired"`, west.Log.String())
	})
}

func TestMaintenanceWhilePodsRoll(t *testing.T) {
	if !suite.Real() {
		t.Skip("it needs -real")
	}
	t.Parallel()
	byPodIP := suite
	byPodIP.Settings = "endpointIPType: PodIP"
	set := byPodIP.Start(t)
	roll := func(member *clusterset.Member, address string) {
		patch := `{"endpoints": [{"addresses": ["` + address + `"], "conditions": {"ready": true}}]}`
		assert.NoError(t, member.Merge(t.Context(), sandbox.ReadySlice(shop, "web"), patch))
	}
	set.East.Export("web")
	set.West.Export("web")
	roll(set.East, "10.1.0.1")
	roll(set.West, "10.2.0.1")
	set.East.AwaitTraffic("web", "10.1.0.1", "10.2.0.1")
	set.Leader.StartMcgc()
	set.Shell(0, "mcgc drain west --context=leader")

	for _, address := range []string{"10.2.0.2", "10.2.0.3", "10.2.0.4"} {
		roll(set.West, address)
		began := time.Now()
		drained := regexp.MustCompile(`"notReadyAddresses":\[\{"ip":"` + address)
		for !drained.MatchString(sandbox.JSON(set.East.Find(sandbox.Endpoints(shop, "web")), "subsets")) {
			if !assert.Less(t, time.Since(began), time.Minute) {
				return
			}
			time.Sleep(20 * time.Millisecond)
		}
		t.Logf("%s is drained on east %.2f s after its Pod turned ready", address, time.Since(began).Seconds())
		assert.Equal(t, []string{"10.1.0.1"}, set.East.Traffic("web"))
	}
	set.Shell(0, "mcgc undrain west --context=leader")
	set.East.AwaitTraffic("web", "10.1.0.1", "10.2.0.4")
}

func TestEveryMemberIsDrainedByMistake(t *testing.T) {
	set := startReal(t)
	leader := set.Leader.StartMcgc("--drain-after=30s")
	watching, stop := context.WithCancel(t.Context())
	var watcher sync.WaitGroup
	watcher.Go(func() {
		wait.UntilWithContext(watching, func(context.Context) {
			for _, service := range []string{"web", "pay"} {
				imported := set.Leader.Find(sandbox.Import("Endpoints", shop, service))
				assert.Contains(t, sandbox.JSON(imported, "spec"), `"addresses"`)
			}
		}, 20*time.Millisecond)
	})

	for _, commands := range []string{
		"mcgc drain east west",
		"mcgc drain west & other=$!; mcgc drain east; wait $other",
		"mcgc drain west; mcgc drain east",
	} {
		set.Leader.Shell(0, commands)
		set.AwaitCauses(everyone, "warning Maintenance east", "warning Maintenance west")
		assert.NotEqual(t, isDrainedByOrder(set, "east", "web"), isDrainedByOrder(set, "west", "web"), commands)
		set.West.AwaitHeartbeat()
		assert.NotRegexp(t, `"Undrained".*NotCovered`, leader.Log.String())
		set.Leader.Shell(0, "mcgc undrain --all")
		awaitWhole(set)
	}
	stop()
	watcher.Wait()

	set.Leader.Shell(0, "mcgc drain west; mcgc drain east; mcgc undrain west")
	set.East.AwaitTraffic("web", "west")
	set.Leader.Shell(0, "mcgc evict east --force")
	assert.NotContains(t, set.Leader.Shell(0, "kubectl -n mcgc-system get configmaps"), "mcgc-drain")
}
