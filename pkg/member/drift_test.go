package member_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

const (
	drop, allow = `{"action":"Drop"}`, `{"action":"Allow"}`
	stretched   = "enableStretchedNetworkPolicy: true"
)

// A healthy member: it imports shop/web, a policy, a label and west's ClusterInfo, and exports shop/pay.
var (
	webLabel = fake.AppLabel("shop", "web")

	portsImport     = fake.Import("ServiceImport", "shop", "web").On(80, 443)
	addressesImport = fake.Import("Endpoints", "shop", "web").Serving(fake.At("10.1.0.1", "10.2.0.1")...)
	policyImport    = fake.Import(fake.ACNPKind, "", "deny").Ruling("ops", "["+drop+","+allow+"]")
	labelImport     = fake.LabelImport(webLabel).WithID(7)

	webService       = fake.Service("shop", "web").On(80, 443).WithIP("10.1.0.9")
	webServiceImport = fake.ServiceImport("shop", "web").On(80, 443).WithIP("10.1.0.9")
	webEndpoints     = fake.Endpoints("shop", "web").Serving(fake.At("10.1.0.1", "10.2.0.1")...)
	policy           = fake.ACNP("deny").Ruling("ops", "["+drop+","+allow+"]")
	identity         = fake.LabelIdentity(webLabel).WithID(7)
	westInfo         = fake.ClusterInfoImport("west").Via("west", "192.0.2.2")

	payService   = fake.New("Service", "shop", "pay").On(80).WithIP("10.1.0.5")
	paySlice     = fake.ReadySlice("shop", "pay", "172.16.0.1", "172.16.0.2")
	payPorts     = fake.Export("east", "Service", "shop", "pay").On(80)
	payAddresses = fake.Export("east", "Endpoints", "shop", "pay").Serving(fake.At("10.1.0.5")...)
	gateway      = fake.New("Gateway", fake.MemberNamespace, "node").Via("east", "192.0.2.1").Advertising("10.1.0.0/16")
	eastInfo     = fake.ClusterInfoExport("east").Via("east", "192.0.2.1").Advertising("10.1.0.0/16")
	labelExport  = fake.OwnLabelExport("east", webLabel)

	shop, tier, announce = fake.Namespace("shop"), fake.New("Tier", "", "ops"), fake.Heard("east", 0)

	healthy = objects{
		portsImport, addressesImport, policyImport, labelImport,
		webService, webServiceImport, webEndpoints, policy, identity, westInfo,
		fake.ClusterInfoResourceImport("west").Via("west", "192.0.2.2"),
		fake.ClusterInfoResourceImport("east").Via("east", "192.0.2.1"),
		fake.New("ServiceExport", "shop", "pay"), payService, paySlice, payPorts, payAddresses,
		gateway, eastInfo, labelExport,
		fake.New("Pod", "shop", "web").Labelled("app", "web"), shop, tier, announce, fake.Settings(stretched),
	}
)

// startHealthy starts a healthy member with some objects changed, and some gone.
func startHealthy(t *testing.T, changed objects, gone ...fake.Object) clusters {
	c := start(t, slices.Concat(healthy, changed)...)
	c.hub.BackImports()
	c.east.Remove(gone...)
	c.hub.Remove(gone...)
	return c
}

func (c clusters) driftEngine(repair bool) *stale.Engine {
	options := fake.MemberOptions(c.hub)
	options.Repair = repair
	return fake.Engine(member.New(c.east.Cluster, options))
}

func (c clusters) writes() []string { return append(c.east.Writes(), c.hub.Writes()...) }

func isMissing(rule string, o fake.Object, message string) fake.Finding {
	return o.Is(rule, report.Missing, "Missing", message)
}

func isOutdated(rule string, o fake.Object, message string) fake.Finding {
	return o.Is(rule, report.Outdated, "Outdated", message)
}

func lacks(what string) string {
	return "the leader has a ResourceImport for " + what + ", but it is not here"
}

type driftCase struct {
	changed, gone objects
	want          findings
}

// runDrift checks what is reported, that a repair writes to just that, and that all is right after it.
func runDrift(t *testing.T, cases map[string]driftCase) {
	for name, c := range cases {
		fake.Run(t, name, func(t *testing.T) {
			set := startHealthy(t, c.changed, c.gone...)
			fake.Expect(t, set.driftEngine(false).Once(t.Context()), c.want, set.east, set.hub)
			assert.Empty(t, set.writes(), "looking breaks nothing")

			var drifted []string
			var lasting findings
			for _, finding := range c.want {
				if finding.Outcome == report.Missing || finding.Outcome == report.Outdated {
					drifted = append(drifted, finding.ID)
				} else {
					lasting = append(lasting, finding)
				}
			}
			before := set.versions()
			repaired := set.driftEngine(true).Once(t.Context())
			assert.Empty(t, repaired.Errors)
			assert.ElementsMatch(t, drifted, fake.Listed(repaired, report.Repaired))
			assert.ElementsMatch(t, drifted, fake.Changed(before, set.versions()))
			assert.ElementsMatch(t, lasting, fake.Findings(set.driftEngine(false).Once(t.Context())))
		})
	}
}

func (c clusters) versions() map[string]string { return fake.Versions(c.east, c.hub) }

func TestImportDrift(t *testing.T) {
	const otherPorts = "its ports are not those of its ResourceImport"
	const otherSpec = "its spec is not that of its ResourceImport"
	const otherAddresses = "its addresses or ports are not those of its ResourceImport"
	const otherIP = "its address is not the ClusterIP of Service antrea-mc-web"
	edited := identity
	edited.Generation = 2
	usersService := fake.New("Service", "shop", "antrea-mc-web")
	usersPolicy := fake.New("ClusterNetworkPolicy", "", "antrea-mc-deny")
	meshImport := fake.New("ServiceImport", "shop", "web").On(1)

	runDrift(t, map[string]driftCase{
		"healthy": {},
		"ports and addresses in another order, with repeats": {changed: objects{
			webService.On(443, 80), webEndpoints.Serving(fake.At("10.2.0.1", "10.1.0.1", "10.2.0.1")...),
		}},
		"addresses grouped otherwise": {
			changed: objects{webEndpoints.Serving(fake.Subset{
				Ready: []fake.Address{{IP: "10.1.0.1"}, {IP: "10.2.0.1"}},
				Ports: []fake.Port{{Port: 80}},
			})},
		},
		"a rule that a webhook has named": {
			changed: objects{
				policy.Ruling("ops", `[{"action":"Drop","name":"ingress-1","enableLogging":false},`+allow+"]"),
			},
		},
		"a namespace that is not here": {
			gone: objects{shop, webService, webServiceImport, webEndpoints, labelExport},
		},
		"a namespace that is terminating": {
			changed: objects{shop.Terminating(0)},
			gone:    objects{webService, webServiceImport, webEndpoints},
		},
		"no Tier, and no policy":        {gone: objects{tier, policy}},
		"an import that is terminating": {changed: objects{policyImport.Terminating(0)}, gone: objects{policy}},
		"two imports that disagree": {
			changed: objects{policyImport.Named("another").Ruling("ops", "[]")},
			gone:    objects{policy},
		},
		"labels, with stretched policy off": {
			changed: objects{fake.Settings("")},
			gone:    objects{identity, labelExport},
		},

		"a Service is deleted": {gone: objects{webService, webEndpoints}, want: findings{
			isMissing("service", webService, lacks("Service shop/web")),
			isMissing("endpoints", webEndpoints, lacks("the endpoints of shop/web")),
			isOutdated("service-import", webServiceImport, otherIP),
		}},
		"a Service and its ServiceImport are deleted": {gone: objects{webService, webServiceImport}, want: findings{
			isMissing("service", webService, lacks("Service shop/web")),
			isMissing("service-import", webServiceImport, lacks("Service shop/web")),
		}},
		"the import has other ports": {changed: objects{portsImport.On(8080)}, want: findings{
			isOutdated("service", webService, otherPorts), isOutdated("service-import", webServiceImport, otherPorts),
		}},
		"a ServiceImport has an old address": {
			changed: objects{webServiceImport.WithIP("10.1.0.8")},
			want:    findings{isOutdated("service-import", webServiceImport, otherIP)},
		},
		"Endpoints are edited": {
			changed: objects{webEndpoints.Serving(fake.At("10.1.0.1")...).EditedBy("kubectl-edit")},
			want: findings{
				isOutdated("endpoints", webEndpoints, otherAddresses+" (its latest field manager is kubectl-edit)"),
			},
		},
		"a drain has not arrived": {
			changed: objects{addressesImport.Drained(fake.Heard("west", 0).CreationTimestamp)},
			want:    findings{isOutdated("endpoints", webEndpoints, otherAddresses)},
		},
		"a policy is deleted": {
			gone: objects{policy},
			want: findings{isMissing("acnp", policy, lacks("policy deny"))},
		},
		"rules are swapped": {
			changed: objects{policy.Ruling("ops", "["+allow+","+drop+"]")},
			want:    findings{isOutdated("acnp", policy, otherSpec)},
		},
		"the import has no rules": {
			changed: objects{policyImport.Ruling("ops", "")},
			want:    findings{isOutdated("acnp", policy, otherSpec)},
		},
		"the Tier is gone": {
			gone: objects{tier},
			want: findings{
				isOutdated("acnp", policy, `its ResourceImport names the Tier "ops", which is not here`),
			},
		},
		"ClusterInfo is deleted": {
			gone: objects{westInfo},
			want: findings{isMissing("cluster-info", westInfo, lacks("ClusterInfo west-clusterinfo"))},
		},
		"a Gateway has moved": {
			changed: objects{westInfo.Via("west", "192.0.2.9")},
			want:    findings{isOutdated("cluster-info", westInfo, otherSpec)},
		},
		"a label is deleted": {
			gone: objects{identity},
			want: findings{isMissing("label-identity", identity, lacks("LabelIdentity "+webLabel))},
		},
		"a label has an old ID": {
			changed: objects{identity.WithID(3)},
			want: findings{
				isOutdated("label-identity", identity, "it has the ID 3, but its ResourceImport has 7"),
			},
		},
		"a label was changed in place": {changed: objects{edited}, want: findings{
			isOutdated("label-identity", identity, "it was changed in place, which Antrea's policy engine ignores"),
		}},

		"a kept policy": {
			changed: objects{policy.Ruling("ops", "[]").Kept()},
			want: findings{
				policy.Is("acnp", report.Protected, "Keep", otherSpec+", but it is marked mcgc/keep"),
			},
		},
		"a user's Service has the name": {
			changed: objects{usersService},
			gone:    objects{webEndpoints, webServiceImport},
			want: findings{
				usersService.Is("service", report.Foreign, "NameTaken",
					"it is not Antrea's, and keeps Service shop/web from being imported; give it another name"),
			},
		},
		"a user's policy has the name": {changed: objects{usersPolicy}, want: findings{
			usersPolicy.Is("acnp", report.Foreign, "NameTaken",
				"it is not Antrea's, and keeps policy deny from being imported; give it another name"),
		}},
		"another tool's ServiceImport has the name": {
			changed: objects{meshImport},
			gone:    objects{webService},
			want: findings{
				meshImport.Is("service-import", report.Foreign, "NotAntreas",
					"nothing shows that Antrea made it; if it did, pass --service-imports=all"),
				webService.Is("service", report.Foreign, "NameTaken",
					lacks("Service shop/web")+", and nothing shows that Antrea made ServiceImport shop/web; "+
						"if it did, pass --service-imports=all"),
			},
		},
	})
}

func TestExportDrift(t *testing.T) {
	const lacking = "Service shop/pay is to be exported, but the leader lacks this export"
	const otherAddresses = "its addresses or ports are not those of Service shop/pay"
	both := func(outcome func(string, fake.Object, string) fake.Finding, message string) findings {
		return findings{outcome("service-export", payPorts, message), outcome("service-export", payAddresses, message)}
	}
	external, podIPs := payService, fake.Settings(stretched+"\nendpointIPType: PodIP")
	external.Spec.Type = "ExternalName"
	byPods := payAddresses.Serving(fake.At("172.16.0.1", "172.16.0.1", "172.16.0.2")...)
	headless := payService.WithIP("None")
	lastSign := announce.CreationTimestamp
	bare := fake.New("Pod", "shop", "bare")
	oldSpelling := fake.OwnLabelExport("east", "ns:kubernetes.io/metadata.name=shop&pod:<none>")
	namesakes := fake.Export("east-shop", "Service", "", "pay")
	namesakes.Spec.Namespace = "x"
	const taken = "Service shop/pay cannot be exported, " +
		"since east-shop-pay-service is the export of Service x/pay from east-shop; " +
		"rename one of the Services"

	runDrift(t, map[string]driftCase{
		"the Pods' addresses, though the settings say ClusterIP": {changed: objects{byPods}},
		"the ClusterIP, though the settings say PodIP":           {changed: objects{podIPs}},
		"a Gateway without a Service CIDR":                       {changed: objects{gateway.Advertising("")}},
		"drained":                                                {changed: objects{payAddresses.Drained(lastSign)}},
		"headless, and not exported": {
			changed: objects{headless},
			gone:    objects{payPorts, payAddresses},
		},
		"not ready, and not exported":  {gone: objects{paySlice, payPorts, payAddresses}},
		"a label in an older spelling": {changed: objects{bare, oldSpelling}},
		"exports under names of their own": {
			changed: objects{payPorts.Named("another")},
			gone:    objects{payPorts},
		},

		"exports are lost": {gone: objects{payPorts, payAddresses}, want: both(isMissing, lacking)},
		"headless under PodIP": {
			changed: objects{headless, podIPs},
			gone:    objects{payPorts, payAddresses},
			want:    both(isMissing, lacking),
		},
		"another ClusterIP": {
			changed: objects{payService.WithIP("10.1.0.6")},
			want:    findings{isOutdated("service-export", payAddresses, otherAddresses)},
		},
		"other Pods": {
			changed: objects{podIPs, byPods, fake.ReadySlice("shop", "pay", "172.16.0.3")},
			want:    findings{isOutdated("service-export", payAddresses, otherAddresses)},
		},
		"not ready, but no drain": {
			changed: objects{payAddresses.Serving(payAddresses.Drained(lastSign).Spec.Endpoints.Subsets...)},
			want:    findings{isOutdated("service-export", payAddresses, otherAddresses)},
		},
		"other ports": {
			changed: objects{payPorts.On(81)},
			want: findings{
				isOutdated("service-export", payPorts, "its ports are not those of Service shop/pay"),
			},
		},
		"it has become ExternalName": {
			changed: objects{external},
			want:    both(isOutdated, "Service shop/pay is of type ExternalName, so it is not to be exported"),
		},
		"it has no ready endpoint": {
			gone: objects{paySlice},
			want: both(isOutdated, "Service shop/pay has no ready endpoint, so it is not to be exported"),
		},
		"it is gone": {
			gone: objects{payService},
			want: both(isOutdated, "Service shop/pay is missing, or is itself imported, so it is not to be exported"),
		},
		"it has become headless": {changed: objects{headless}, want: findings{
			isOutdated("service-export", payAddresses,
				"Service shop/pay has no IPv4 ClusterIP, so it is not to be exported"),
		}},
		"ClusterInfo is lost": {
			gone: objects{eastInfo},
			want: findings{
				isMissing("cluster-info-export", eastInfo,
					"this cluster has Gateway kube-system/node, but the leader lacks this export"),
			},
		},
		"the Gateway has moved": {changed: objects{gateway.Via("east", "192.0.2.9")}, want: findings{
			isOutdated("cluster-info-export", eastInfo,
				"its addresses or key are not those of Gateway kube-system/node"),
		}},
		"a label is lost": {
			gone: objects{labelExport},
			want: findings{
				isMissing("label-export", labelExport,
					"Pods have the labels "+webLabel+", but the leader lacks this export"),
			},
		},
		"another export has the name": {changed: objects{namesakes}, gone: objects{payAddresses}, want: findings{
			payPorts.Is("service-export", report.Foreign, "NameTaken", taken),
			payAddresses.Is("service-export", report.Foreign, "NameTaken", taken),
		}},
	})
}
