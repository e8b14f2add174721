package antrea

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func historyOf(t *testing.T, site *clusterset.Site) (history sandbox.History) {
	require.NoError(t, json.Unmarshal([]byte(site.Shell(0, "mcgc history -o json")), &history))
	return history
}

func TestUndoADelete(t *testing.T) {
	set := start(t)
	west := set.West.StartMcgc("--settle=0")

	set.Run("a policy is exported again while its delete is on the way", func(t *testing.T) {
		const spec = "spec: {priority: 1, tier: securityops, appliedTo: [{namespaceSelector: {}}]}"
		policy := sandbox.With(sandbox.Policy("again"), spec)
		beforeDeleteOf(t, set.West, policy, func() {
			set.Policy("again")
			set.Leader.AwaitPresent(sandbox.PolicyImport("again"))
			time.Sleep(2 * time.Second) // Antrea finds the policy as it should be, and so never makes it
		})
		set.West.Create(policy)
		west.AwaitLog("SourceReturned")
		set.Await("the policy to be in force again", func() bool {
			now := set.West.Find(policy)
			return now != nil && now.GetUID() != policy.GetUID()
		})
	})

	set.Run("mcgc has deleted a policy and a Service", func(t *testing.T) {
		policy, service := set.West.Find(sandbox.Policy("lockdown")), set.West.Find(sandbox.Service(shop, "pay"))
		set.West.StopAntrea() // so that it is mcgc which deletes
		set.Leader.Remove(sandbox.PolicyExport("", "lockdown"))
		set.East.Unexport("pay")
		set.West.AwaitAbsent(policy, service, sandbox.Endpoints(shop, "pay"), sandbox.ServiceImport(shop, "pay"))

		steps := set.Runbook("Undo a delete")
		assert.Regexp(t, "deleted +Service shop/antrea-mc-pay +the leader has no", set.West.Shell(0, steps[0]))
		assert.Regexp(t, `mcgc on west deleted ClusterNetworkPolicy antrea-mc-lockdown \w+ ago`,
			set.West.Shell(1, "mcgc explain policy lockdown --recheck=0 2>&1"))

		history := historyOf(t, set.West.Site)
		ids := history.On(policy).ID + " " + history.On(service).ID
		set.West.Shell(0, strings.Replace(steps[1], "b7k2xq4m-1", ids, 1))
		assert.Equal(t, sandbox.JSON(policy, "spec"), sandbox.JSON(set.West.Find(policy), "spec"))
		assert.Equal(t, sandbox.JSON(service, "spec"), sandbox.JSON(set.West.Find(service), "spec"))
		set.West.AwaitTraffic("pay", "east")
		west.AwaitMetric(4, "mcgc_objects", `outcome="protected"`)
	})
}

// beforeDeleteOf delays the first delete of the policy until do has returned.
func beforeDeleteOf(t *testing.T, member *clusterset.Member, policy sandbox.Object, do func()) {
	var once sync.Once
	isInForce := make(chan struct{}, 100)
	delay := func(_ context.Context, request admission.Request) admission.Response {
		if *request.DryRun {
			isInForce <- struct{}{}
		} else if request.Name == policy.GetName() {
			once.Do(do)
		}
		return admission.Allowed("")
	}
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(delay)})
	t.Cleanup(server.Close)
	ca := sandbox.CertificateOf(server)
	webhook := sandbox.LeaderWebhook("Validating", "delays", server.URL, ca, "clusternetworkpolicies")
	toPolicies := strings.NewReplacer(
		sandbox.Group+`"]`, `crd.antrea.io"]`,
		"v1alpha1", "v1beta1",
		`"CREATE","UPDATE",`, "",
	)
	sandbox.With(webhook, "webhooks: "+toPolicies.Replace(sandbox.JSON(webhook, "webhooks")))
	member.Create(webhook)
	t.Cleanup(func() { member.Remove(webhook) })
	require.Eventually(t, func() bool {
		return member.Delete(t.Context(), sandbox.Policy("lockdown"), client.DryRunAll) == nil && len(isInForce) > 0
	}, time.Minute, 200*time.Millisecond)
}
