package antrea

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// importFields has the field that Antrea fills in, for an import of each kind.
var importFields = map[string]string{
	"shop-web-service":                    "spec.serviceImport.spec",
	"shop-pay-endpoints":                  "spec.endpoints",
	"east-clusterinfo":                    "spec.clusterinfo",
	"lockdown-antreaclusternetworkpolicy": "spec.clusternetworkpolicy",
}

func resourceImport(name string) sandbox.Object {
	return sandbox.New(sandbox.Group+"/v1alpha1", "ResourceImport", sandbox.LeaderNamespace, name, "")
}

// importedFields has what each of those imports says it is, and its content.
func importedFields(set *clusterset.Set) map[string]string {
	content := map[string]string{}
	for name, field := range importFields {
		imported := set.Leader.Find(resourceImport(name))
		for _, path := range []string{"spec.kind", "spec.namespace", "spec.name", field} {
			content[name+" "+path] = sandbox.JSON(imported, path)
		}
	}
	return content
}

func editImport(set *clusterset.Set, name, spec string) {
	patch := `'{"spec":` + spec + "}'"
	set.Leader.Shell(0, "kubectl -n antrea-multicluster patch resourceimport "+name+" --type=merge -p "+patch)
}

// exportVersions changes with the spec of any export, and with its being made anew.
func exportVersions(set *clusterset.Set) map[string]int64 {
	versions := map[string]int64{}
	for _, export := range set.Leader.Objects(sandbox.Exports) {
		versions[string(export.GetUID())] = export.GetGeneration()
	}
	return versions
}

func repairsIn(controller *clusterset.Controller) int {
	return strings.Count(controller.Log.String(), `"Repaired"`)
}

func TestLeaderRepair(t *testing.T) {
	set := startReal(t)
	// Antrea leaves these empty fields out of the import, which is no drift.
	set.Policy("sparse", `ingress: [{action: Drop, name: "", logLabel: "", from: [{podSelector: {}, group: ""}]}]`)
	set.West.AwaitPresent(sandbox.Policy("sparse"))
	awaitAllClear(set)
	antreas, exports := importedFields(set), exportVersions(set)
	const stray = `{"endpoints":{"subsets":[{"addresses":[{"ip":"192.0.2.66"}],"ports":[{"port":80}]}]}}`
	onWest := func(object sandbox.Object, field, want string) {
		set.Await(sandbox.Name(object)+" on west to have "+want, func() bool {
			return strings.Contains(sandbox.JSON(set.West.Find(object), field), want)
		})
	}
	checkAsAntreaMadeThem := func(t *testing.T) {
		awaitWhole(set)
		onWest(sandbox.Service(shop, "web"), "spec.ports", `"port":80`)
		onWest(sandbox.ClusterInfoImport("east"), "spec", "192.0.2.10")
		onWest(sandbox.Policy("lockdown"), "spec.priority", "1")
		awaitAllClear(set)
		assert.Equal(t, antreas, importedFields(set))
		assert.Equal(t, exports, exportVersions(set))
	}

	set.Run("imports are edited", func(t *testing.T) {
		editImport(set, "shop-web-service", `{"serviceImport":{"spec":{"ports":[{"port":99,"protocol":"TCP"}]}}}`)
		editImport(set, "shop-pay-endpoints", stray)
		editImport(set, "east-clusterinfo", `{"clusterinfo":{"gatewayInfos":[{"gatewayIP":"192.0.2.66"}]}}`)
		editImport(set, "lockdown-antreaclusternetworkpolicy", `{"clusternetworkpolicy":{"priority":9}}`)
		set.West.AwaitTraffic("pay", "192.0.2.66")
		onWest(sandbox.Service(shop, "web"), "spec.ports", `"port":99`)
		onWest(sandbox.ClusterInfoImport("east"), "spec", "192.0.2.66")
		onWest(sandbox.Policy("lockdown"), "spec.priority", "9")

		status := set.Leader.Status()
		assert.Len(t, status.With("outdated"), len(importFields))
		set.Leader.Shell(0, status.Repair+" --grace=2s")
		checkAsAntreaMadeThem(t)
	})

	flags := []string{"--drain-after=30s", "--stale-after=70s"}
	leader := set.Leader.StartRepair(flags...)
	set.Run("imports are deleted", func(t *testing.T) {
		for name := range importFields {
			set.Leader.Remove(resourceImport(name))
		}
		leader.AwaitMetric(float64(len(importFields)), "mcgc_repairs_total")
		for _, member := range []*clusterset.Member{set.East, set.West} {
			member.AwaitPresent(sandbox.ServiceImport(shop, "web"), sandbox.Policy("lockdown"))
			member.AwaitTraffic("pay", "east")
			// The API server has deleted the Endpoints along with their Service, and Antrea does not make them again.
			assert.Equal(t, []string{"Endpoints shop/antrea-mc-web"}, member.Status().With("missing"))
			member.Shell(0, "mcgc --role=member --once --repair --grace=2s")
		}
		checkAsAntreaMadeThem(t)
	})

	set.Run("Antrea adopts them", func(t *testing.T) {
		set.Leader.RestartAntrea()
		set.West.Export("pay")
		set.West.AwaitTraffic("pay", "east", "west")
		set.West.Discard("pay")
		set.West.AwaitTraffic("pay", "east")
		for name := range importFields {
			if name != "shop-pay-endpoints" {
				assert.EqualValues(t, 1, set.Leader.Find(resourceImport(name)).GetGeneration(), name)
			}
		}
		for _, export := range set.Leader.Objects(sandbox.Exports) {
			assert.NotContains(t, sandbox.JSON(export, "status"), "False", export.GetName())
		}
		assert.Equal(t, len(importFields), repairsIn(leader))
	})

	set.Run("a drain, an eviction and a return", func(t *testing.T) {
		set.East.CutOff()
		set.West.AwaitTraffic("web", "west")
		editImport(set, "shop-web-endpoints", strings.Replace(stray, `"}]`,
			`"},{"ip":"`+sandbox.Field(set.West.Find(sandbox.PlainService(shop, "web")), "spec", "clusterIP")+`"}]`, 1))
		leader.AwaitMetric(float64(len(importFields)+1), "mcgc_repairs_total")
		set.West.AwaitTraffic("web", "west")
		assert.Contains(t, sandbox.JSON(set.Leader.Find(resourceImport("shop-web-endpoints")), "spec"), "notReady")

		set.West.AwaitTraffic("pay")
		set.East.Reconnect()
		set.West.AwaitTraffic("web", "east", "west")
		set.West.AwaitTraffic("pay", "east")
		set.West.AwaitHeartbeat()
		assert.Equal(t, len(importFields)+1, repairsIn(leader), "Antrea has merged all else by itself")
		assert.NotRegexp(t, `"Contested"|forbidden`, leader.Log.String())
	})

	// This comes last, since Antrea never finishes with the deleted export.
	set.Run("one of a policy's two exports is deleted", func(t *testing.T) {
		if !set.BindsIDs() {
			t.Skip("an older Antrea may exit on it")
		}
		first := set.Leader.Find(sandbox.PolicyExport("", "lockdown"))
		second := sandbox.PolicyExport("", "lockdown")
		second.SetName("second")
		sandbox.With(second, "spec: {clusterNetworkPolicy: "+sandbox.JSON(first, "spec.clusterNetworkPolicy")+"}")
		set.Leader.Create(sandbox.With(second, "spec: {clusterNetworkPolicy: {priority: 5}}"))
		set.West.AwaitHeartbeat()
		assert.Equal(t, len(importFields)+1, repairsIn(leader), "neither of two exports is the right one")
		set.Leader.Remove(first)
		onWest(sandbox.Policy("lockdown"), "spec.priority", "5")
		set.West.AwaitHeartbeat()
		assert.Equal(t, len(importFields)+2, repairsIn(leader))
	})
}
