package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// importingMember has an announce, and its leader the exports and imports of a/web.
func importingMember(t *testing.T) *world {
	w := newMember(t)
	w.add(NewAnnounce("east"))
	w.frozen(append(exportsOf("west", "a", "web"), PortImport("a", "web", 80), webImport())...)
	return w
}

func TestImportedServiceIsSetBack(t *testing.T) {
	// Want is the value of the field after the repair.
	for name, c := range map[string]struct {
		spec, field, want string
		replaced, left    bool
	}{
		"ExternalName":   {spec: "type: ExternalName, externalName: example.com", field: "type", want: `"ClusterIP"`},
		"a selector":     {spec: "selector: {app: other}", field: "selector", want: "null"},
		"headless":       {spec: "clusterIP: None", field: "type", want: `"ClusterIP"`, replaced: true},
		"local traffic":  {spec: "internalTrafficPolicy: Local", field: "internalTrafficPolicy", want: `"Cluster"`},
		"not ready ones": {spec: "publishNotReadyAddresses: true", field: "publishNotReadyAddresses", want: "null"},
		"a local NodePort": {
			spec:  "type: NodePort, externalTrafficPolicy: Local",
			field: "externalTrafficPolicy",
			want:  `"Cluster"`,
		},
		"a local load balancer": {
			spec:  "type: LoadBalancer, externalTrafficPolicy: Local",
			field: "type",
			want:  `"LoadBalancer"`,
		},
		"a NodePort": {
			spec:  "type: NodePort",
			field: "type",
			want:  `"NodePort"`,
			left:  true,
		},
		"session affinity": {
			spec:  "sessionAffinity: ClientIP",
			field: "sessionAffinity",
			want:  `"ClientIP"`,
			left:  true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := importingMember(t)
			service := With(Service("a", "web"), "spec: {"+c.spec+"}")
			w.add(service, Endpoints("a", "web"), ServiceImport("a", "web"))
			w.once(0, member, "--repair")

			now := w.current(service)
			assert.Equal(t, c.want, JSON(now, "spec."+c.field))
			assert.Equal(t, c.replaced, now.GetUID() != service.GetUID())
			assert.Equal(t, c.left, now.GetResourceVersion() == service.GetResourceVersion())
			assert.Regexp(t, `^\["\d`, JSON(now, "spec.clusterIPs"))
			assert.Equal(t, JSON(now, "spec.clusterIPs"), JSON(w.current(ServiceImport("a", "web")), "spec.ips"))
			assert.Contains(t, JSON(w.current(Endpoints("a", "web")), "subsets"), "192.0.2.1")
			assert.Empty(t, w.once(0, member, "--repair").Findings)
		})
	}
}

func TestSlicesOfARemovedSelectorAreOnlyReported(t *testing.T) {
	w := importingMember(t)
	const managedBy = "endpointslice.kubernetes.io/managed-by"
	slice := Labelled(ReadySlice("a", "antrea-mc-web"), managedBy, "endpointslice-controller.k8s.io")
	w.add(With(Service("a", "web"), "spec: {selector: {app: other}}"), slice)
	warnings := w.once(0, member, "--repair").Warnings
	require.Len(t, warnings, 1)
	assert.Equal(t, "LeftoverSlices", warnings[0].Reason)
	assert.Equal(t, slice, w.current(slice))

	w.kubectl(member, strings.Fields(warnings[0].Remedy[0])[1:]...)
	assert.Empty(t, w.once(0, member).Warnings)
}

func TestLabelIdentityStaysIfItMayNotBeMadeAnew(t *testing.T) {
	w, _, _ := driftedMember(t)
	identity := w.current(LabelIdentity(Label("a", "app=web")))
	w.forget(identity)
	w.freeze(identity)
	arguments := append(w.install(member, "member/job"), "--grace=0s", "--repair", "-o=json")
	w.refuse("create", "labelidentities", http.StatusForbidden)
	finding := w.run(1, member, arguments...).report().On(identity)
	assert.Equal(t, "failed", finding.Outcome)
	assert.Regexp(t, "create.*labelidentities", finding.Message)
}

func TestRefusedRepairsStillCountAsDrift(t *testing.T) {
	w, missing, outdated := driftedMember(t)
	p := w.controller(member, append(w.install(member, "member"), "--repair")...)
	const patches = 2 // of the Endpoints and the policy, which the default rights do not allow
	p.awaitMetric(float64(len(missing)+len(outdated)-patches), "mcgc_repairs_total")
	p.awaitMetric(patches, "mcgc_drifted_objects")
}

func TestRepairWithoutAnAnnounceFails(t *testing.T) {
	w := importingMember(t)
	w.ok(leader.Purge(ctx, NewAnnounce("east")))
	assert.Contains(t, fmt.Sprint(w.once(1, member, "--repair").Errors), "the leader has no announce of this member")
	assert.Empty(t, w.requests(changes))
}

func TestRepairThatAWebhookChanges(t *testing.T) {
	w := importingMember(t)
	w.add(webEndpoints())
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(
		func(_ context.Context, request admission.Request) admission.Response {
			changed := strings.ReplaceAll(string(request.Object.Raw), "192.0.2.1", "192.0.2.77")
			return admission.PatchResponseFromRaw(request.Object.Raw, []byte(changed))
		})})
	defer server.Close()
	webhook := LeaderWebhook("Mutating", "rewrites", server.URL, CertificateOf(server), "endpoints")
	toCoreGroup := strings.NewReplacer(`["`+Group+`"]`, `[""]`, "v1alpha1", "v1")
	With(webhook, "webhooks: "+toCoreGroup.Replace(JSON(webhook, "webhooks")))
	w.ok(member.Add(ctx, webhook))
	defer func() { w.ok(member.Purge(ctx, webhook)) }()
	w.await("the webhook to be called", func() bool {
		probe := Endpoints("b", "probe")
		return member.Add(ctx, probe, client.DryRunAll) == nil && strings.Contains(JSON(probe, "subsets"), "192.0.2.77")
	})

	swept := w.once(1, member, "--repair")
	assert.Equal(t, "failed NotStored", swept.Verdict(webEndpoints()))
	assert.Contains(t, swept.On(webEndpoints()).Message, `ip: "192.0.2.77", should be "192.0.2.1"`)

	// Neither the check after a repair, nor one beside a controller that has tried, offers the same again.
	w.keepBeating("east")
	w.useContexts(nil)
	w.forget(westWeb())
	w.ok(leader.Merge(ctx, westWeb(), `{"spec": `+JSON(Serving(westWeb(), "192.0.2.1"), "spec")+`}`))
	remedy := w.diagnose(1, repairAll).Problem("Outdated").Remedy
	condition := regexp.MustCompile(`matchConditions of that one: (.*)`).FindStringSubmatch(remedy)
	require.NotNil(t, condition, remedy)
	controller := w.controller(member, "--repair")
	w.await("check to know of the webhook", func() bool {
		p := w.prepare(member, "check", "--all-contexts", "--recheck=0").start()
		p.wait()
		return strings.Contains(p.stdout.String(), condition[1])
	})
	controller.stop()

	const exempt = `[{"op": "add", "path": "/webhooks/0/matchConditions", "value": [{"name": "a", "expression": %q}]}]`
	patch := fmt.Sprintf(exempt, condition[1])
	w.kubectl(member, "patch", "mutatingwebhookconfiguration", "rewrites", "--type=json", "-p", patch)
	w.await("the repair to hold", func() bool {
		w.prepare(member, strings.Fields(repairAll+" --recheck=0")...).start().wait()
		return strings.Contains(JSON(w.current(webEndpoints()), "subsets"), `"192.0.2.1"`)
	})
}

func TestRepairThatAQuotaBlocks(t *testing.T) {
	w := importingMember(t)
	quota := New("v1", "ResourceQuota", "a", "frugal", "spec: {hard: {services: 0}}")
	w.ok(member.Add(ctx, quota))
	defer func() { w.ok(member.Purge(ctx, quota)) }()
	status := []byte(`{"status":{"hard":{"services":"0"},"used":{"services":"0"}}}`) // no controller fills it in here
	w.ok(member.Status().Patch(ctx, quota, client.RawPatch(types.MergePatchType, status)))
	w.await("the quota to apply", func() bool {
		return member.Add(ctx, PlainService("a", "probe"), client.DryRunAll) != nil
	})

	message := w.once(1, member, "--repair").On(Service("a", "web")).Message
	assert.Regexp(t, "exceeded quota: frugal.*ResourceQuota", message)
	assert.NotRegexp(t, "RBAC|manifests", message)
}

func TestLogHasTheSpecOfADeletedPolicy(t *testing.T) {
	w := importingMember(t)
	w.garbage(With(Policy("old"), "spec: "+dropRule))
	assert.Regexp(t, `"Deleted".*ingress.*Drop.*antrea-mc-old`, w.run(0, member, onceFlags(member)...).stderr.String())
	w.checkClean()
}

func TestRecoverPoliciesNeedsOnlyTheMember(t *testing.T) {
	w := newWorld(t)
	w.frozen(With(Policy("deny"), "spec: "+dropRule))
	p := w.run(0, member, "recover-policies")
	assert.Contains(t, p.stderr.String(), "only to a leader that has no policy exports")
	assert.Empty(t, w.requests(changes))

	exports, err := Decode([]byte(p.stdout.String()))
	require.NoError(t, err)
	require.Len(t, exports, 1)
	w.add(exports[0])
	applied := JSON(w.current(Policy("deny")), "spec")
	exported := JSON(w.current(PolicyExport("", "deny")), "spec.clusterNetworkPolicy")
	assert.Equal(t, applied, exported)
}

// Kubernetes 1.23 serves no OpenAPI v3 document, so there the CRD is read.
func TestEitherSourceOfTheSchemaWillDo(t *testing.T) {
	const openAPI, crd = "/openapi/", "/customresourcedefinitions/"
	for _, refused := range [][]string{{openAPI}, {crd}, {openAPI, crd}} {
		t.Run(fmt.Sprint(refused), func(t *testing.T) {
			w := importingMember(t)
			policyImport := With(PolicyImport("deny"), "spec: {clusternetworkpolicy: "+dropRule+"}")
			w.frozen(Tier("ops"), PolicyExport("", "deny"), policyImport)
			time.Sleep(7 * time.Second) // a copy counts as later only by over 5 s
			w.frozen(With(With(Policy("deny"), "spec: "+dropRule), "spec: {priority: 2}"))
			w.intercept(func(call *Call) {
				inPath := func(part string) bool { return strings.Contains(call.Request.URL.Path, part) }
				if slices.ContainsFunc(refused, inPath) {
					call.Fail(http.StatusNotFound)
				}
			})
			holds := w.once(3, member, "--repair").Holds
			require.Len(t, holds, 1)
			message := holds[0].Message
			assert.Equal(t, len(refused) == 2, strings.Contains(message, "unknown which fields"), message)
		})
	}
}
