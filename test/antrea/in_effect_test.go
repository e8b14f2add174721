package antrea

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// These tests leave Antrea's own objects right, keep traffic or policy from working, and paste the remedies.

func TestCheckWhatIsInEffect(t *testing.T) {
	set := start(t)
	set.AwaitCauses(everyone)
	if !set.West.HasMirror() {
		t.Skip(sandbox.ErrNoControllerManager)
	}

	set.Run("imported Endpoints are not mirrored", func(*testing.T) {
		set.West.Shell(0, "kubectl -n shop label endpoints antrea-mc-pay endpointslice.kubernetes.io/skip-mirror=true")
		mend(set, everyone, set.AwaitCauses(everyone, "problem NotMirrored west"))
		awaitWhole(set)
	})

	set.Run("somebody has added a slice", func(*testing.T) {
		set.West.Create(sandbox.ReadySlice(shop, "antrea-mc-pay"))
		mend(set, everyone, set.AwaitCauses(everyone, "problem NotMirrored west"))
		set.Shell(0, "grep -q 'kind: EndpointSlice' antrea-mc-pay.yaml")
		awaitWhole(set)
	})

	set.Run("a policy has failed", func(t *testing.T) {
		set.West.Realize("lockdown", "Failed", 0, 3)
		diagnosis := set.AwaitCauses(everyone, "problem PolicyNotRealized west")
		assert.Contains(t, set.Shell(0, diagnosis.Problems[0].Remedy), `"phase":"Failed"`)
		set.West.Realize("lockdown", "Realized", 3, 3)
		set.AwaitCauses(everyone)
	})

	set.Run("only east has a policy's ClusterGroup", func(t *testing.T) {
		set.East.ServeGroups()
		set.West.ServeGroups()
		group := sandbox.ClusterGroup("tills", "{podSelector: {matchLabels: {app: till}}}")
		set.East.Create(group)
		set.Policy("tills", "appliedTo: [{group: tills}]")
		diagnosis := set.AwaitCauses(everyone, "problem ReferenceMissing west")

		controller := set.West.StartMcgc()
		controller.AwaitMetric(1, "mcgc_problems", `reason="ReferenceMissing"`)
		controller.Stop()
		mend(set, everyone, diagnosis)
		assert.Equal(t, sandbox.JSON(group, "spec"), sandbox.JSON(set.West.Find(group), "spec"))
	})
}

func TestCheckServicesAndNodesThatAntreaCannotUse(t *testing.T) {
	if !suite.Real() {
		t.Skip("it needs -real")
	}
	t.Parallel()
	byPods := suite
	byPods.Settings = podIP
	byPods.Plane.DualStack = true
	set := byPods.Start(t)
	set.East.Export("web")
	set.West.AwaitTraffic("web", "192.0.2.3")

	for name, spec := range map[string]string{
		"only IPv6": "spec: {ipFamilies: [IPv6]}",
		"no ports":  "spec: {clusterIP: None, ports: null}",
	} {
		set.Run("a Service has "+name, func(t *testing.T) {
			service := sandbox.With(sandbox.PlainService(shop, strings.ToLower(strings.Fields(name)[1])), spec)
			slice := sandbox.With(sandbox.ReadySlice(shop, service.GetName()), "ports: null")
			if name == "only IPv6" {
				sandbox.With(slice, `{addressType: IPv6, endpoints: [{addresses: ["fd00::3"]}]}`)
			}
			set.East.Create(service, slice, sandbox.ServiceExport(shop, service.GetName()))
			set.Linger()
			diagnosis := set.AwaitCauses(everyone, "problem NotExportable east")
			assert.Contains(t, diagnosis.Problems[0].Message, name)
			mend(set, everyone, diagnosis)
		})
	}

	set.Run("a dual-stack Node has given its Gateway an IPv6 address", func(t *testing.T) {
		set.West.Shell(0, `kubectl patch node node --subresource=status --type=merge -p '{"status": {"addresses": [
			{"type": "InternalIP", "address": "192.0.2.20"}, {"type": "InternalIP", "address": "fd00::20"}]}}'`)
		diagnosis := set.AwaitCauses(everyone, "problem NoGateway west")
		assert.Contains(t, diagnosis.Problems[0].Message, "IPv6 address fd00::20")
		mend(set, everyone, diagnosis)
		assert.Equal(t, "192.0.2.20", sandbox.Field(set.West.Find(sandbox.Gateway("node")), "gatewayIP"))
	})
}
