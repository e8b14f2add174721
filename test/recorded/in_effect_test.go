package recorded_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multicluster-gc/mcgc/test/recorded"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// This file has the faults that leave Antrea's own objects right, and still keep traffic or policy from working.

var (
	policyOnWest = []string{"policy lockdown west"}
	payOnWest    = []string{"shop/pay west"}
)

func TestPoliciesInForce(t *testing.T) {
	status := func(fields string) func(*recorded.World) {
		return func(w *recorded.World) {
			w.West.Patch("ClusterNetworkPolicy", "antrea-mc-lockdown", "status: "+fields)
		}
	}
	notRealized := []string{"problem PolicyNotRealized west"}
	missing := []string{"problem ReferenceMissing west"}
	run(t, []fault{{
		name:   "it has failed",
		spoil:  status("{phase: Failed, currentNodesRealized: 0, desiredNodesRealized: 3}"),
		causes: notRealized, says: "has failed, and is in force on 0 of 3 Nodes", neverSays: "repair",
		cells: policyOnWest,
	}, {
		name:   "it cannot be realized",
		spoil:  status(`{conditions: [{type: Realizable, status: "False", message: no such group}]}`),
		causes: notRealized, says: "no such group", cells: policyOnWest,
	}, {
		name:   "it stands still on its way",
		spoil:  status("{phase: Realizing, currentNodesRealized: 1, desiredNodesRealized: 3}"),
		causes: notRealized, says: "still Realizing, and is in force on 1 of 3", cells: policyOnWest,
	}, {
		name:  "it has no status",
		spoil: status("null"),
	}, {
		name:   "only east has its ClusterGroup",
		spoil:  func(w *recorded.World) { w.West.Remove("ClusterGroup", "all") },
		causes: missing, says: "west has no ClusterGroup all.*--context=east get .* all.*--context=west create",
		cells: policyOnWest,
	}, {
		name:   "a group's child is missing",
		spoil:  func(w *recorded.World) { w.West.Remove("ClusterGroup", "web") },
		causes: missing, says: "west has no ClusterGroup web", cells: policyOnWest,
	}, {
		name: "groups name each other",
		spoil: func(w *recorded.World) {
			w.West.Patch("ClusterGroup", "web", "spec: {serviceReference: null, childGroups: [all]}")
		},
	}, {
		name: "a rule names a Service that only east has",
		spoil: func(w *recorded.World) {
			exportPolicy(w, "egress: [{action: Drop, toServices: [{namespace: shop, name: pay}]}]")
		},
		causes: missing, says: "west has no Service shop/pay", cells: policyOnWest,
	}, {
		name: "it names a Service of a namespace that only east has",
		spoil: func(w *recorded.World) {
			exportPolicy(w, "egress: [{action: Drop, toServices: [{namespace: lab, name: db}]}]")
			w.East.Add(sandbox.Namespace("lab"), sandbox.PlainService("lab", "db"))
		},
		causes: []string{"warning ReferenceMissing west"}, cells: policyOnWest,
	}, {
		name: "it applies to a ServiceAccount that only east has",
		spoil: func(w *recorded.World) {
			exportPolicy(w, "appliedTo: [{serviceAccount: {namespace: shop, name: cashier}}]")
			w.East.Add(sandbox.New("v1", "ServiceAccount", "shop", "cashier", ""))
		},
		causes: missing, says: "west has no ServiceAccount shop/cashier", cells: policyOnWest,
	}})
}

// servePayWith has east's pay served by so many Pods, and has Antrea carry that to both members.
func servePayWith(w *recorded.World, pods int) {
	var endpoints, addresses []string
	for i := range pods {
		ip := fmt.Sprintf("172.16.%d.%d", 1+i/250, 1+i%250)
		endpoints = append(endpoints, "{addresses: ["+ip+"], conditions: {ready: true}}")
		addresses = append(addresses, "{ip: "+ip+"}")
	}
	subsets := "subsets: [{addresses: [" + strings.Join(addresses, ",") + "], ports: [{port: 80, protocol: TCP}]}]"
	w.East.Patch("EndpointSlice", "pay", "endpoints: ["+strings.Join(endpoints, ",")+"]")
	w.Leader.Patch("ResourceExport", "east-shop-pay-endpoints", "spec: {endpoints: {"+subsets+"}}")
	w.Leader.Patch("ResourceImport", "shop-pay-endpoints", "spec: {endpoints: {"+subsets+"}}")
	for _, m := range members(w) {
		m.Patch("Endpoints", "antrea-mc-pay", subsets)
	}
}

func TestWhatTheProxiesSee(t *testing.T) {
	mark := func(key, value string) func(*recorded.World) {
		return func(w *recorded.World) { sandbox.Labelled(w.West.Find("Endpoints", "antrea-mc-pay"), key, value) }
	}
	onWest := []string{"problem NotMirrored west"}
	onBoth := []string{"problem NotMirrored east", "problem NotMirrored west"}
	run(t, []fault{{
		name:   "the Endpoints are not to be mirrored",
		spoil:  mark("endpointslice.kubernetes.io/skip-mirror", "true"),
		causes: onWest, says: "label endpoints antrea-mc-pay endpointslice.kubernetes.io/skip-mirror-", cells: payOnWest,
	}, {
		name:  "that label is false",
		spoil: mark("endpointslice.kubernetes.io/skip-mirror", "false"),
	}, {
		name:   "their slices are marked as headless",
		spoil:  mark("service.kubernetes.io/headless", ""),
		causes: onWest, says: "service.kubernetes.io/headless-", cells: payOnWest,
	}, {
		name: "a thousand addresses", recording: recorded.PodIP,
		spoil: func(w *recorded.World) { servePayWith(w, 1000) },
	}, {
		name: "one more", recording: recorded.PodIP,
		spoil:  func(w *recorded.World) { servePayWith(w, 1001) },
		causes: onBoth, says: "do not see 172.16.5.1:80.*only 1000 addresses", cells: pay,
	}, {
		name: "nothing mirrors a change", recording: recorded.PodIP, mirrorIsDown: true,
		spoil:  func(w *recorded.World) { servePayWith(w, 1) },
		causes: onBoth, says: "still see 172.16.0.2:80.*kube-controller-manager", cells: pay,
	}, {
		name:   "somebody has added a slice",
		spoil:  func(w *recorded.World) { w.West.Add(sandbox.ReadySlice("shop", "antrea-mc-pay")) },
		causes: onWest, says: "to 192.0.2.3:80.*delete endpointslice antrea-mc-pay", cells: payOnWest,
	}})
}

func TestSettingsWithWhichAProgramStartsAndATunnelWorks(t *testing.T) {
	invalid := []string{"problem SettingsInvalid west"}
	ipv6Gateway := func(w *recorded.World, id, address string) {
		node := w.Cluster(id).Find("Node", "node")
		ipv4 := sandbox.Field(w.Cluster(id).Find("Gateway", "node"), "gatewayIP")
		const addresses = "status: {addresses: [{type: InternalIP, address: %s}, {type: InternalIP, address: %q}]}"
		sandbox.With(node, fmt.Sprintf(addresses, ipv4, address))
		w.Cluster(id).Patch("Gateway", "node", fmt.Sprintf("{gatewayIP: %q, internalIP: %[1]q}", address))
		advertise(w, id, fmt.Sprintf("gatewayInfos: [{gatewayIP: %q}]", address))
	}
	run(t, []fault{{
		name:   "a Gateway beside WireGuard between Nodes",
		spoil:  func(w *recorded.World) { editAgent(w.West, "Mode: none", "Mode: wireGuard") },
		causes: invalid, says: "antrea-agent on west fails.*trafficEncryptionMode wireGuard", cells: bothWays,
	}, {
		name:   "a tab for an indent",
		spoil:  func(w *recorded.World) { editAgent(w.West, "  "+enableGateway, "\t"+enableGateway) },
		causes: invalid, says: `antrea-agent.conf does not parse: line \d`, cells: bothWays,
	}, {
		name:   "the leader's controller has no such endpointIPType",
		spoil:  func(w *recorded.World) { editController(w.Leader, "ClusterIP", "Cluster") },
		causes: []string{"problem SettingsInvalid leader"}, says: `endpointIPType "Cluster"`,
	}, {
		name: "one file is missing, and the other is wrong",
		spoil: func(w *recorded.World) {
			w.West.Patch("ConfigMap", "antrea-config", "data: {antrea-controller.conf: null}")
			editAgent(w.West, "tunnelPort: 6081", "tunnelPort: 6082")
		},
		causes: []string{"problem SettingsMismatch west"}, says: `tunnelPort.*"6081" on east, and "6082" on west`,
		cells: bothWays, gaps: []string{"antrea-controller.conf of west"},
	}, {
		name:  "tunnelPort 0 stands for the default",
		spoil: func(w *recorded.World) { editAgent(w.West, "tunnelPort: 6081", "tunnelPort: 0") },
	}, {
		name:   "AntreaProxy is off under ClusterIP",
		spoil:  func(w *recorded.World) { editAgent(w.West, "{enable: true}", "{enable: false}") },
		causes: []string{"problem FeatureOff west"}, says: "antreaProxy.enable: true", cells: bothWays,
	}, {
		name: "it is off under PodIP", recording: recorded.PodIP,
		spoil: func(w *recorded.World) { editAgent(w.West, "{enable: true}", "{enable: false}") },
	}, {
		name:   "a dual-stack Node gives its Gateway an IPv6 address",
		spoil:  func(w *recorded.World) { ipv6Gateway(w, "west", "fd00::20") },
		causes: []string{"problem NoGateway west"}, says: "IPv6.*gateway-ip=192.0.2.20", cells: bothWays,
	}, {
		name: "two do",
		spoil: func(w *recorded.World) {
			ipv6Gateway(w, "east", "fd00::10")
			ipv6Gateway(w, "west", "fd00::20")
		},
		causes: []string{"problem NoGateway east", "problem NoGateway west"}, cells: bothWays,
	}})
}

func TestServicesThatNoPodWouldHelp(t *testing.T) {
	export := func(spec string) func(*recorded.World) {
		return func(w *recorded.World) {
			w.West.Add(sandbox.With(sandbox.PlainService("shop", "odd"), spec), sandbox.ServiceExport("shop", "odd"))
		}
	}
	const onlyIPv6 = `spec: {ipFamilies: [IPv6], clusterIP: "fd00:96::1", clusterIPs: ["fd00:96::1"]}`
	faults := []fault{
		{name: "only IPv6", spoil: export(onlyIPv6), says: "only IPv6"},
		{name: "only IPv6, under PodIP", recording: recorded.PodIP, spoil: export(onlyIPv6), says: "only IPv6"},
		{
			name: "headless, with no ports", recording: recorded.PodIP,
			spoil: export("spec: {clusterIP: None, ports: null}"), says: "has no ports",
		},
	}
	for i := range faults {
		faults[i].causes = []string{"problem NotExportable west"}
		faults[i].cells = []string{"shop/odd west"}
		faults[i].neverSays = "Pods ready|delete pod"
	}
	run(t, faults)
}

func TestASilentMemberIsDrainedBeforeItIsEvicted(t *testing.T) {
	run(t, []fault{{
		name: "it gets traffic", contexts: []string{"leader", "east"},
		spoil:  func(w *recorded.World) { silence(w, "") },
		causes: []string{"problem MemberSilent west"}, says: "\nmcgc drain west\n# Only if .* mcgc evict west$",
		cells: toWest, gaps: []string{"all of west"},
	}})
}
