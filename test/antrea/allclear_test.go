package antrea

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// These tests bring about faults that leave each object in step with its neighbour, and paste the remedies.

const stretched = "enableStretchedNetworkPolicy: true"

func TestCheckPolicyExports(t *testing.T) {
	set := startReal(t)
	set.AwaitCauses(everyone)
	twin := func(change string) sandbox.Object {
		export := sandbox.PolicyExport("", "twin")
		spec := sandbox.JSON(set.Leader.Find(sandbox.PolicyExport("", "lockdown")), "spec")
		return sandbox.With(sandbox.With(export, "spec: "+spec), "spec: {clusterNetworkPolicy: {"+change+"}}")
	}

	for change, cause := range map[string]string{
		"":            "warning PolicyConflict leader",
		"priority: 7": "problem PolicyConflict leader",
	} {
		set.Run("a policy has two exports: "+cause, func(t *testing.T) {
			before := set.West.Find(sandbox.Policy("lockdown"))
			set.Linger() // so that the first export is the older by whole seconds
			set.Leader.Create(twin(change))
			mend(set, everyone, set.AwaitCauses(everyone, cause))
			assert.Nil(t, set.Leader.Find(sandbox.PolicyExport("", "twin")))
			assert.Equal(t, before.GetResourceVersion(), set.West.Find(sandbox.Policy("lockdown")).GetResourceVersion())
			set.Shell(0, "grep -q 'name: twin' twin.yaml")
		})
	}

	set.Run("neither of two exports is in force", func(t *testing.T) {
		set.Leader.Create(twin("priority: 7"))
		set.Leader.Shell(0, `kubectl -n antrea-multicluster patch resourceexport lockdown --type=merge `+
			`-p '{"spec":{"clusterNetworkPolicy":{"priority":3}}}'`)
		mend(set, everyone, set.AwaitCauses(everyone, "problem PolicyConflict leader"))
		assert.Equal(t, "3", sandbox.JSON(set.West.Find(sandbox.Policy("lockdown")), "spec.priority"))
	})

	for name, c := range map[string]struct{ rule, says string }{
		"refused": {"ingress: [{action: Deny}]", `spec.ingress[0].action is "Deny"`},
		"dropped": {"ingress: [{action: Drop, from: [{fqdn: example.com}]}]", "drops spec.ingress[0].from[0].fqdn"},
	} {
		set.Run("a policy is "+name, func(t *testing.T) {
			export := set.Policy(name, c.rule)
			problem := set.AwaitCauses(everyone, "problem PolicyRefused east", "problem PolicyRefused west").Problems[0]
			assert.Contains(t, problem.Message, c.says)
			assert.NotContains(t, problem.Remedy, "mcgc repair")
			set.Leader.Remove(export)
			set.AwaitCauses(everyone)
		})
	}
}

func TestCheckPortsAndNames(t *testing.T) {
	set := startReal(t)
	set.AwaitCauses(everyone)
	members := []*clusterset.Member{set.East, set.West}
	setPorts := func(member *clusterset.Member, ports string) {
		member.Shell(0, `kubectl -n shop patch service web --type=merge -p '{"spec":{"ports":[`+ports+`]}}'`)
	}
	const twoPorts = `{"name":"http","port":80},{"name":"tls","port":443}`

	set.Run("both members add a port", func(t *testing.T) {
		before := set.West.Find(sandbox.Service(shop, "web"))
		for _, member := range members {
			setPorts(member, twoPorts)
		}
		mend(set, everyone, set.AwaitCauses(everyone, "problem ExportConflict east", "problem ExportConflict west"))
		for _, member := range members {
			assert.Contains(t, sandbox.JSON(member.Find(sandbox.Service(shop, "web")), "spec.ports"), `"port":443`)
			subsets := sandbox.JSON(member.Find(sandbox.Endpoints(shop, "web")), "subsets")
			assert.Equal(t, 2, strings.Count(subsets, `"port":443`))
		}
		assert.Equal(t, before.GetUID(), set.West.Find(sandbox.Service(shop, "web")).GetUID())
	})

	set.Run("a conflict's mark outlasts it", func(*testing.T) {
		set.Linger() // v2.7 would clear the mark while it is still starting
		const failed = `{"status":{"conditions":[{"type":"Failure","status":"False","reason":"ConvergeFailure"}]}}`
		set.Leader.Shell(0, `kubectl -n antrea-multicluster patch resourceexport west-shop-web-service `+
			`--subresource=status --type=merge -p '`+failed+`'`)
		mend(set, everyone, set.AwaitCauses(everyone, "problem ExportConflict west"))
	})

	set.Run("an export has lost a label", func(*testing.T) {
		set.Linger()
		set.Leader.Shell(0, "kubectl -n antrea-multicluster label resourceexport west-shop-web-endpoints sourceName-")
		mend(set, everyone, set.AwaitCauses(everyone, "problem Outdated leader"))
	})

	set.Run("a Service's name is too long to import", func(t *testing.T) {
		set.East.Export(strings.Repeat("a", 54))
		diagnosis := set.AwaitCauses(everyone, "problem NotExportable east")
		assert.Contains(t, diagnosis.Problems[0].Message, "54 characters")
		mend(set, everyone, diagnosis)
	})

	set.Run("an import has an address that no export has", func(t *testing.T) {
		set.Leader.Shell(0, `kubectl -n antrea-multicluster patch resourceimport shop-pay-endpoints --type=json `+
			`-p '[{"op":"add","path":"/spec/endpoints/subsets/0/addresses/-","value":{"ip":"10.97.99.99"}}]'`)
		set.West.AwaitTraffic("pay", "10.97.99.99", "east")
		diagnosis := set.AwaitCauses(everyone, "problem Outdated leader")
		shown := set.Shell(4, "mcgc check --all-contexts")
		assert.Regexp(t, `shop/pay +east +Outdated +Outdated\nshop/web +east, west +ok +ok`, shown)
		assert.Regexp(t, `(?s)Asked for: port 80 to [0-9.]+:80\n.*In effect on west: .*10.97.99.99:80`,
			set.Shell(4, "mcgc explain svc shop/pay --all-contexts"))
		mend(set, everyone, diagnosis)
		awaitWhole(set)
	})
}

func TestCheckGatewaysAndSettings(t *testing.T) {
	set := startReal(t)
	set.AwaitCauses(everyone)
	setReady := func(status string) {
		set.West.Shell(0, `kubectl patch node node --subresource=status `+
			`-p '{"status":{"conditions":[{"type":"Ready","status":"`+status+`"}]}}'`)
	}

	set.Run("the only Gateway Node is not Ready", func(t *testing.T) {
		controllers := []*clusterset.Controller{set.Leader.StartMcgc(), set.West.StartMcgc()}
		setReady("False")
		set.West.AwaitAbsent(sandbox.Gateway("node"))
		diagnosis := set.AwaitCauses(everyone, "problem NoGateway west")
		assert.Contains(t, diagnosis.Problems[0].Message, "Node node (not Ready)")
		for _, controller := range controllers {
			controller.AwaitMetric(1, "mcgc_problems", `reason="NoGateway"`, `severity="problem"`)
			controller.AwaitLog(`"Problem"`)
		}
		set.West.Create(sandbox.Node("spare", "192.0.2.22", true))
		mend(set, everyone, diagnosis)
		setReady("True")
		for _, controller := range controllers {
			controller.Terminate()
		}
		diagnosis = set.AwaitCauses(everyone, "warning ControllerDown leader", "warning ControllerDown west")
		paste(set, diagnosis)
		for _, controller := range controllers {
			controller.Stop()
		}
		set.AwaitCauses(everyone)
	})

	set.Run("a Gateway has an address that its Node has not", func(*testing.T) {
		set.East.Shell(0, `kubectl -n kube-system patch gateways.multicluster.crd.antrea.io node --type=merge `+
			`-p '{"gatewayIP":"192.0.2.99"}'`)
		mend(set, everyone, set.AwaitCauses(everyone, "problem NoGateway east"))
	})

	set.Run("two members have one gatewayIP", func(*testing.T) {
		const annotate = "kubectl annotate --overwrite nodes --all multicluster.antrea.io/gateway-ip="
		set.West.Shell(0, annotate+"192.0.2.10")
		joined := func(id string) int64 {
			return set.Leader.Find(sandbox.NewAnnounce(id)).GetCreationTimestamp().Unix()
		}
		newcomer := "west"
		if joined("east") > joined("west") { // they start side by side
			newcomer = "east"
		}
		set.AwaitCauses(everyone, "problem CIDROverlap "+newcomer)
		set.West.Shell(0, annotate+"192.0.2.23") // as the remedy asks
		set.AwaitCauses(everyone)
	})

	set.Run("a new token is in the Secret", func(*testing.T) {
		set.Leader.Shell(0, "kubectl -n antrea-multicluster delete serviceaccount east && "+
			"kubectl -n antrea-multicluster delete rolebinding east")
		set.East.Shell(0, "kubectl -n kube-system delete secret leader-token")
		set.East.IssueToken("leader-token")
		mend(set, everyone, set.AwaitCauses(everyone, "problem RestartNeeded east"))
		set.East.AwaitHeartbeat()
	})
}

func TestCheckSettingsOfTheController(t *testing.T) {
	set := startReal(t)
	set.AwaitCauses(everyone)
	exportAgain := strings.Join(set.Runbook("Export everything again"), "")

	set.Run("podCIDRs is not in the export", func(*testing.T) {
		set.East.Configure(stretched + "\npodCIDRs: [172.16.0.0/16]")
		mend(set, everyone, set.AwaitCauses(everyone, "problem RestartNeeded east"))
	})

	set.Run("a member advertises the wrong Service CIDR", func(*testing.T) {
		set.West.Configure(stretched + "\nserviceCIDR: 10.200.0.0/16")
		paste(set, set.AwaitCauses(everyone, "problem RestartNeeded west"))
		diagnosis := set.AwaitCauses(everyone, "problem Unroutable west")
		set.West.Configure(stretched + "\nserviceCIDR: " + set.West.ServiceCIDR)
		mend(set, everyone, diagnosis)
	})

	set.Run("endpointIPType differs", func(*testing.T) {
		set.West.Configure(stretched + "\nendpointIPType: PodIP")
		set.West.Shell(0, exportAgain)
		set.East.AwaitTraffic("web", "192.0.2.4", "east")
		diagnosis := set.AwaitCauses(everyone, "problem SettingsMismatch west")
		set.West.Configure(stretched)
		mend(set, everyone, diagnosis)
		awaitWhole(set)
	})

	set.Run("stretched policy is off on the leader alone", func(*testing.T) {
		set.Leader.Configure("")
		set.Leader.RestartAntrea()
		set.East.Export("new")
		diagnosis := set.AwaitCauses(everyone, "problem SettingsMismatch leader")
		set.Leader.Configure(stretched)
		paste(set, diagnosis)

		// The new Pod's label may take the ID of an old one, whose LabelIdentity Antrea then changes in place.
		isOfOtherKind := func(problem sandbox.Problem) bool { return problem.Kind != "LabelIdentity" }
		set.Await("nothing to be wrong", func() bool {
			left := set.Diagnose("check --recheck=1s --contexts=" + everyone)
			if !slices.ContainsFunc(left.Problems, isOfOtherKind) {
				paste(set, left)
			}
			return len(left.Causes()) == 0
		})
	})

	set.Run("stretched policy is off on a member that needs it", func(*testing.T) {
		set.West.Configure("")
		set.West.RestartAntrea()
		set.Policy("far", stretchedRule)
		diagnosis := awaitCause(set, "problem FeatureOff west")
		set.West.Configure(stretched)
		mend(set, everyone, diagnosis)
	})
}

func TestCheckAnEmptyLeader(t *testing.T) {
	set := startReal(t)
	set.AwaitCauses(everyone)
	before := set.West.Find(sandbox.Service(shop, "pay"))

	// The members must not see the deletes, as they would not if the leader were built anew.
	for _, member := range []*clusterset.Member{set.East, set.West} {
		member.StopAntrea()
	}
	set.Leader.Shell(0, "kubectl -n antrea-multicluster delete resourceexports --all && "+
		"kubectl -n antrea-multicluster delete resourceimports --all")
	beat := func() {
		for _, id := range []string{"east", "west"} {
			const touch = "kubectl -n antrea-multicluster --as=system:serviceaccount:antrea-multicluster:%s " +
				"annotate --overwrite memberclusterannounce member-announce-from-%[1]s touch-ts=$(date -u +%%FT%%TZ)"
			set.Leader.Shell(0, fmt.Sprintf(touch, id))
		}
	}
	beat()
	diagnosis := set.AwaitCauses(everyone, "problem EmptyLeader leader")
	paste(set, diagnosis)
	set.Leader.AwaitPresent(sandbox.PolicyImport("lockdown"), sandbox.Import("Endpoints", shop, "pay"))
	set.East.StartAntrea()
	set.West.StartAntrea()
	awaitWhole(set)
	assert.Equal(t, before.GetUID(), set.West.Find(sandbox.Service(shop, "pay")).GetUID())
	set.Await("no problem but labels that have new IDs", func() bool {
		diagnosis := set.Diagnose("check --recheck=1s --contexts=" + everyone)
		paste(set, diagnosis)
		return len(diagnosis.Causes()) == 0
	})
}
