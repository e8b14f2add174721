package antrea

import (
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"net/http/httptest"
	"regexp"
	"slices"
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

var churnFor = flag.Duration("churn", time.Minute,
	"how long TestChurnRaisesNoAlarm keeps a healthy ClusterSet changing")

// serviceShapes are the specs that the churn's Services take in turn.
var serviceShapes = []string{
	"spec: {}",
	"spec: {ports: [{name: https, port: 443, targetPort: tls, appProtocol: https}, " +
		"{name: dns, port: 53, protocol: UDP}]}",
	"spec: {clusterIP: None}",
	"spec: {ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv6, IPv4]}",
	"spec: {type: NodePort}",
}

// setup is one way to configure a healthy ClusterSet.
type setup struct {
	name                   string
	settings, agent        string
	noGateways             bool
	noConfig, forbidConfig bool
}

const (
	podIP     = "endpointIPType: PodIP"
	wireGuard = "trafficEncryptionMode: wireGuard"
)

var setups = []setup{
	{name: "stretched", settings: stretched},
	{name: "WireGuard", settings: "endpointIPType: ClusterIP", agent: wireGuard, forbidConfig: true},
	{name: "PodIP", settings: podIP + "\n" + stretched},
	{name: "no Gateways", settings: podIP, noGateways: true, noConfig: true},
}

var alarmLine = regexp.MustCompile(`.*"(Deleted|Repaired|Drained|Missing|Outdated|Failed|Holding|Note|Problem)".*`)

func TestChurnRaisesNoAlarm(t *testing.T) {
	if !suite.Real() {
		t.Skip("it needs -real")
	}
	t.Parallel()
	for _, each := range setups {
		t.Run(each.name, each.churn)
	}
}

func (s setup) start(t *testing.T) (*clusterset.Set, []*clusterset.Controller) {
	suite := suite
	suite.Settings = s.settings
	suite.AgentSettings = s.agent
	suite.NoGateways = s.noGateways
	suite.NoConfig = s.noConfig
	suite.Plane.DualStack = true
	set := suite.Start(t)
	nameRules(t, set.West)

	controllers := []*clusterset.Controller{set.Leader.StartRepair("--grace=30s", "--drain-after=30s")}
	for _, member := range []*clusterset.Member{set.East, set.West} {
		if s.agent == wireGuard { // antrea-agent would write the key
			member.Shell(0, `kubectl -n kube-system patch gateways.multicluster.crd.antrea.io node --type=merge `+
				`-p '{"wireGuard":{"publicKey":"`+member.Name+`"}}'`)
		}
		controllers = append(controllers, member.StartRepair("--grace=30s"))
		if s.forbidConfig {
			member.Shell(0, "kubectl -n kube-system get roles -o yaml | "+
				"sed 's/- antrea-config$/- none/' | kubectl replace -f -")
			member.Shell(1, "kubectl -n kube-system auth can-i list configmaps/antrea-config "+
				"--as=system:serviceaccount:mcgc-system:mcgc-member")
		}
	}
	return set, controllers
}

// isFalse is false of the one true problem: under ClusterIP, a headless Service cannot be exported.
func (s setup) isFalse(alarm string) bool {
	return strings.Contains(s.settings, podIP) || !strings.Contains(alarm, "has no IPv4 ClusterIP")
}

func (s setup) churn(t *testing.T) {
	t.Parallel()
	set, controllers := s.start(t)
	var alarms []string
	round, checks := 0, 0
	for began := time.Now(); time.Since(began) < *churnFor; round++ {
		churn(t, set, round)
		pause := time.After(5 * time.Second)
		if round > 0 && round%4 == 0 {
			checks++
			for _, problem := range set.Diagnose("check --all-contexts").Problems {
				alarms = append(alarms, fmt.Sprintf("round %d: %+v", round, problem))
			}
		}
		<-pause
	}
	set.Linger()
	lastPolicy := set.West.Find(sandbox.Policy(fmt.Sprint("app", round-1)))
	assert.Contains(t, sandbox.JSON(lastPolicy, "spec.ingress"), "ingress-drop-0a1b2c3")
	awaitAllClear(set)
	assert.Greater(t, set.West.Status().Summary["live"], 20)

	for _, controller := range controllers {
		alarms = append(alarms, alarmLine.FindAllString(controller.Log.String(), -1)...)
	}
	alarms = slices.DeleteFunc(alarms, func(alarm string) bool { return !s.isFalse(alarm) })
	assert.Empty(t, alarms)
	t.Logf("%d rounds and %d checks in %s: %d writes and false alarms", round, checks, *churnFor, len(alarms))
}

// churn adds a Service and a policy, rolls the Pods of the recent ones, and removes an older one.
// Each lives for longer than grace.
func churn(t *testing.T, set *clusterset.Set, round int) {
	const lifetime = 10
	name := func(round int) string { return fmt.Sprint("app", round) }
	const rules = "ingress: [{action: Drop, from: [{podSelector: {}}], ports: [{port: 22}]}, " +
		"{name: web, action: Allow}]"
	set.Policy(name(round), rules)
	for i, member := range []*clusterset.Member{set.East, set.West} {
		member.Create(sandbox.With(sandbox.PlainService(shop, name(round)), serviceShapes[round%len(serviceShapes)]),
			sandbox.ReadySlice(shop, name(round)), sandbox.ServiceExport(shop, name(round)),
			sandbox.Labelled(sandbox.Pod(shop, name(round)), "pod-template-hash", name(round)))
		for rolled := max(round-2, 0); rolled <= round; rolled++ {
			patch := fmt.Sprintf(`{"endpoints":[
				{"addresses":["172.2%d.%d.1"],"conditions":{"ready":true}}, `+
				`{"addresses":["172.2%[1]d.%[2]d.2"],"conditions":{"ready":true}},
				{"addresses":["172.2%[1]d.%[2]d.3"],"conditions":{"ready":false}}, `+
				`{"addresses":["172.2%[1]d.%[2]d.4"]}]}`, i, round%250)
			require.NoError(t, member.Merge(t.Context(), sandbox.ReadySlice(shop, name(rolled)), patch))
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
	nameFirstRule := func(context.Context, admission.Request) admission.Response {
		return admission.Patched("", jsonpatch.NewOperation("add", "/spec/ingress/0/name", "ingress-drop-0a1b2c3"))
	}
	webhook := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(nameFirstRule)})
	t.Cleanup(webhook.Close)
	caBundle := base64.StdEncoding.EncodeToString(sandbox.CertificateOf(webhook))
	webhooks := fmt.Sprintf(`webhooks:
- name: acnp.antrea.io
  clientConfig: {url: %q, caBundle: %q}
  rules: [{apiGroups: [crd.antrea.io], apiVersions: [v1beta1], `+
		`operations: [CREATE, UPDATE], resources: [clusternetworkpolicies]}]
  sideEffects: None
  admissionReviewVersions: [v1]`, webhook.URL, caBundle)
	member.Create(sandbox.New("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "", "acnp", webhooks))
}
