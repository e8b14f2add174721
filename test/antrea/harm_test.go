package antrea

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const repairOnce = "mcgc --role=member --once --repair"

func TestRepairDoesNoHarm(t *testing.T) {
	set := start(t)
	pay := sandbox.Export("east", "Endpoints", shop, "pay")

	set.Run("a policy's import has lost its export", func(t *testing.T) {
		const spec = "spec: {clusternetworkpolicy: {priority: 1, tier: securityops}}"
		orphan := sandbox.With(sandbox.PolicyImport("revoked"), spec)
		set.Leader.Create(orphan)
		set.West.AwaitPresent(sandbox.Policy("revoked"))
		set.West.Remove(sandbox.Policy("revoked"))
		assert.Contains(t, set.West.Shell(1, repairOnce), "no export for that ResourceImport")
		assert.Nil(t, set.West.Find(sandbox.Policy("revoked")))
		mend(set, everyone, awaitCause(set, "problem PolicyWithoutExport leader"))
		assert.NotNil(t, set.West.Find(sandbox.Policy("lockdown")))
	})

	set.Run("an imported Service is redirected", func(t *testing.T) {
		const redirectWeb = `kubectl -n shop patch service antrea-mc-web --type=merge ` +
			`-p '{"spec":{"type":"ExternalName","externalName":"example.com"}}'`
		const redirectPay = `kubectl -n shop patch service antrea-mc-pay --type=merge ` +
			`-p '{"spec":{"selector":{"app":"web"}}}'`
		set.West.Shell(0, redirectWeb+"\n"+redirectPay)
		mend(set, everyone, awaitCause(set, "problem Outdated west"))
		web := set.West.Find(sandbox.Service(shop, "web"))
		clusterIPs := sandbox.JSON(web, "spec.clusterIPs")
		assert.Equal(t, clusterIPs, sandbox.JSON(set.West.Find(sandbox.ServiceImport(shop, "web")), "spec.ips"))
		assert.Equal(t, "null", sandbox.JSON(set.West.Find(sandbox.Service(shop, "pay")), "spec.selector"))
		awaitWhole(set)
	})

	set.Run("the member's CRD drops a field of a policy", func(t *testing.T) {
		if !set.Real() {
			t.Skip("the stand-in's CRDs keep every field")
		}
		export := set.Policy("wide", "ingress: [{action: Drop, from: [{fqdn: example.com}]}]")
		set.West.AwaitPresent(sandbox.Policy("wide"))
		shown := set.West.Shell(1, repairOnce)
		assert.Regexp(t, `failed.*the server stored something else.*spec.ingress\[0\].from`, shown)
		assert.Empty(t, set.West.Shell(0, "mcgc recover-policies"), "the leader has the better copy")
		set.Leader.Remove(export)
		set.AwaitCauses(everyone)
	})

	changeSettings := func(line string) {
		set.East.Remove(sandbox.Settings(""))
		set.East.Create(sandbox.Settings(set.Settings + "\n" + line))
	}
	losePay := func() {
		set.Leader.Remove(pay)
		set.Leader.AwaitAbsent(pay)
	}

	set.Run("a setting is in the wrong case", func(*testing.T) {
		changeSettings("endpointIpType: PodIP")
		set.East.RestartAntrea()
		set.East.AwaitHeartbeat() // Antrea passes over a ServiceExport that it sees before it has connected
		set.East.Export("new")
		set.West.AwaitTraffic("new", "east")
		losePay()
		set.East.Shell(0, repairOnce)
		set.West.AwaitTraffic("pay", "east")
	})

	set.Run("the settings are changed, and Antrea is not restarted", func(t *testing.T) {
		changeSettings("endpointIPType: PodIP")
		losePay()
		assert.Contains(t, set.East.Shell(1, repairOnce), "Export everything again")
		assert.Nil(t, set.Leader.Find(pay))
		if !set.Real() {
			return // the stand-in exports no Pod addresses
		}
		awaitCause(set, "problem SettingsMismatch east")
		set.West.Configure(set.Settings + "\nendpointIPType: PodIP")
		mend(set, everyone, awaitCause(set, "problem RestartNeeded east"))
		set.West.AwaitTraffic("pay", "192.0.2.3")
	})
}

func TestMembersUnderPodIPMayShareAServiceCIDR(t *testing.T) {
	if !suite.Real() {
		t.Skip("it needs -real")
	}
	t.Parallel()
	byPods := suite
	byPods.Settings = "endpointIPType: PodIP"
	set := byPods.Start(t)
	set.East.Export("web")
	set.West.AwaitTraffic("web", "192.0.2.3")
	set.West.Shell(0, `kubectl -n kube-system patch gateways.multicluster.crd.antrea.io node --type=merge `+
		`-p '{"serviceCIDR":"10.97.0.0/16"}'`)
	set.Await("the overlap", func() bool {
		return sandbox.Field(set.East.Find(sandbox.ClusterInfoImport("west")), "spec", "serviceCIDR") == "10.97.0.0/16"
	})
	set.AwaitCauses(everyone)
	set.AwaitCauses("leader")
}
