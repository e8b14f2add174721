package antrea

import (
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gomodules.xyz/jsonpatch/v2"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

var churnFor = flag.Duration("churn", time.Minute, "how long TestChurnRaisesNoAlarm keeps a healthy ClusterSet changing")

// serviceShapes are the specs that the churn's Services take in turn.
var serviceShapes = []string{
	"spec: {}",
	"spec: {ports: [{name: https, port: 443, targetPort: tls, appProtocol: https}, {name: dns, port: 53, protocol: UDP}]}",
	"spec: {clusterIP: None}",
	"spec: {ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv6, IPv4]}",
	"spec: {type: NodePort}",
}

func TestChurnRaisesNoAlarm(t *testing.T) {
	if !suite.Real() {
		t.Skip("it needs -real")
	}
	t.Parallel()
	for name, settings := range map[string]string{"ClusterIP, stretched": "enableStretchedNetworkPolicy: true", "PodIP": "endpointIPType: PodIP"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			suite := suite
			suite.Settings, suite.Plane.DualStack = settings, true
			set := suite.Start(t)
			nameRules(t, set.West)
			controllers := []*clusterset.Controller{
				set.Leader.StartMcgc("--grace=30s", "--drain-after=30s"), set.East.StartRepair("--grace=30s"), set.West.StartRepair("--grace=30s"),
			}

			round := 0
			for began := time.Now(); time.Since(began) < *churnFor; round++ {
				churn(t, set, round)
				pause := time.After(5 * time.Second)
				if round > 0 && round%4 == 0 {
					for _, problem := range set.Diagnose("check --all-contexts").Problems {
						headless := strings.Contains(problem.Message, "has no IPv4 ClusterIP") && name != "PodIP" // that one is true
						assert.True(t, headless, "round %d: %+v", round, problem)
					}
				}
				<-pause
			}
			set.Linger()
			assert.Contains(t, sandbox.JSON(set.West.Find(sandbox.Policy(fmt.Sprint("app", round-1))), "spec.ingress"), "ingress-drop-0a1b2c3")
			awaitAllClear(set)
			assert.Greater(t, set.West.Status().Summary["live"], 20)
			alarms := 0
			for _, controller := range controllers {
				found := regexp.MustCompile(`.*"(Deleted|Repaired|Drained|Missing|Outdated|Failed|Holding|Note)".*`).FindAllString(controller.Log.String(), -1)
				assert.Empty(t, found)
				alarms += len(found)
			}
			t.Logf("%d rounds in %s: %d writes and alarms", round, *churnFor, alarms)
		})
	}
}

// churn adds a Service and a policy, rolls the Pods of the recent ones, and removes an older one.
// Each lives for longer than grace.
func churn(t *testing.T, set *clusterset.Set, round int) {
	const lifetime = 10
	name := func(round int) string { return fmt.Sprint("app", round) }
	set.Policy(name(round), "ingress: [{action: Drop, from: [{podSelector: {}}], ports: [{port: 22}]}, {name: web, action: Allow}]")
	for i, member := range []*clusterset.Member{set.East, set.West} {
		member.Create(sandbox.With(sandbox.PlainService(shop, name(round)), serviceShapes[round%len(serviceShapes)]),
			sandbox.ReadySlice(shop, name(round)), sandbox.ServiceExport(shop, name(round)),
			sandbox.Labelled(sandbox.Pod(shop, name(round)), "pod-template-hash", name(round)))
		for rolled := max(round-2, 0); rolled <= round; rolled++ {
			require.NoError(t, member.Merge(t.Context(), sandbox.ReadySlice(shop, name(rolled)), fmt.Sprintf(`{"endpoints":[
				{"addresses":["172.2%d.%d.1"],"conditions":{"ready":true}}, {"addresses":["172.2%[1]d.%[2]d.2"],"conditions":{"ready":true}},
				{"addresses":["172.2%[1]d.%[2]d.3"],"conditions":{"ready":false}}, {"addresses":["172.2%[1]d.%[2]d.4"]}]}`, i, round%250)))
		}
		if round >= lifetime {
			member.Discard(name(round - lifetime))
		}
	}
	if round >= lifetime {
		set.Leader.Remove(sandbox.PolicyExport("", name(round-lifetime)))
	}
}

// nameRules plays the webhook of Antrea's main controller, which names a policy's rules.
func nameRules(t *testing.T, member *clusterset.Member) {
	webhook := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		return admission.Patched("", jsonpatch.NewOperation("add", "/spec/ingress/0/name", "ingress-drop-0a1b2c3"))
	})})
	t.Cleanup(webhook.Close)
	member.Create(sandbox.New("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "", "acnp", fmt.Sprintf(`webhooks:
- name: acnp.antrea.io
  clientConfig: {url: %q, caBundle: %q}
  rules: [{apiGroups: [crd.antrea.io], apiVersions: [v1beta1], operations: [CREATE, UPDATE], resources: [clusternetworkpolicies]}]
  sideEffects: None
  admissionReviewVersions: [v1]`, webhook.URL, base64.StdEncoding.EncodeToString(sandbox.CertificateOf(webhook)))))
}
