package recorded_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/explain"
	"github.com/multicluster-gc/mcgc/test/recorded"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// fault is something that goes wrong with a recorded ClusterSet, and all that check then has to say.
type fault struct {
	name      string
	recording string
	// contexts is empty for all.
	contexts []string
	spoil    func(*recorded.World)
	// mirrorIsDown keeps the EndpointSlices from following the Endpoints.
	mirrorIsDown bool
	// causes has each problem. Their messages and remedies must match says, and must not match neverSays.
	causes          []string
	says, neverSays string
	// cells has those that the grid marks, and gaps what is not checked.
	cells, gaps []string
}

// The cells of the traffic between the two members.
var (
	toEast   = []string{"shop/pay west", "shop/web west"}
	toWest   = []string{"shop/web east"}
	bothWays = []string{"shop/pay west", "shop/web east", "shop/web west"}
	policy   = []string{"policy lockdown east", "policy lockdown west"}
	pay      = []string{"shop/pay east", "shop/pay west"}
	web      = []string{"shop/web east", "shop/web west"}
)

func (f fault) test(t *testing.T) {
	w := recorded.Load(t, f.recording)
	f.spoil(w)
	if !f.mirrorIsDown {
		w.East.Mirror()
		w.West.Mirror()
	}
	result := w.Check(f.contexts...)

	var said []string
	for _, problem := range result.Problems {
		said = append(append(append(said, problem.Message), problem.Changes.Lines()...), problem.Remedy)
		assert.NotEmpty(t, problem.Remedy)
		assert.Contains(t, check.Reasons(), problem.Reason, "its check must declare it")
	}
	text := strings.Join(said, "\n")
	require.ElementsMatch(t, f.causes, causes(result), text)
	assert.Regexp(t, "(?s)"+f.says, text)
	if f.neverSays != "" {
		assert.NotRegexp(t, f.neverSays, text)
	}
	assert.ElementsMatch(t, f.cells, markedCells(t, result), "the grid")

	var gaps []string
	for _, each := range result.Unchecked {
		gaps = append(gaps, each.What+" of "+each.Cluster)
	}
	assert.ElementsMatch(t, f.gaps, gaps, "what was not checked")
}

// markedCells also asserts that the grid knows which of its rows and columns have them.
func markedCells(t *testing.T, result *check.Result) (cells []string) {
	for _, set := range result.Sets {
		rows, columns := sets.New[int](), sets.New[int]()
		for row, service := range set.Grid.Services {
			for column, member := range set.Grid.Members {
				if set.Grid.Cell(row, column).Severity != "" {
					cells = append(cells, service+" "+member.ID)
					rows.Insert(row)
					columns.Insert(column)
				}
			}
		}
		assert.ElementsMatch(t, sets.List(rows), set.Grid.WrongServices)
		assert.ElementsMatch(t, sets.List(columns), set.Grid.WrongMembers)
	}
	return cells
}

func run(t *testing.T, faults []fault) {
	for _, f := range faults {
		if f.recording == "" {
			f.recording = recorded.ClusterIP
		}
		t.Run(f.name, f.test)
	}
}

func members(w *recorded.World) []*recorded.Cluster { return []*recorded.Cluster{w.East, w.West} }

func other(w *recorded.World, id string) *recorded.Cluster {
	return map[string]*recorded.Cluster{"east": w.West, "west": w.East}[id]
}

// importInfo changes a member's ClusterInfo import, and has the other member follow.
func importInfo(w *recorded.World, id, fields string) {
	w.Leader.Patch("ResourceImport", id+"-clusterinfo", "spec: {clusterinfo: {"+fields+"}}")
	other(w, id).Patch("ClusterInfoImport", id+"-clusterinfo", "spec: {"+fields+"}")
}

// advertise changes a member's ClusterInfo export, and has all else follow.
func advertise(w *recorded.World, id, fields string) {
	w.Leader.Patch("ResourceExport", id+"-clusterinfo", "spec: {clusterInfo: {"+fields+"}}")
	importInfo(w, id, fields)
}

// loseGateway is what Antrea does when a member has no Node that can be its Gateway.
func loseGateway(w *recorded.World, id string) {
	w.Cluster(id).Remove("Gateway")
	w.Leader.Remove("ResourceExport", id+"-clusterinfo")
	w.Leader.Remove("ResourceImport", id+"-clusterinfo")
	other(w, id).Remove("ClusterInfoImport")
}

func unannotate(m *recorded.Cluster) { m.Patch("Node", "node", "metadata: {annotations: null}") }

// importPolicy changes the policy's import, and has the members follow.
func importPolicy(w *recorded.World, fields string) {
	patch := "spec: {clusternetworkpolicy: {" + fields + "}}"
	w.Leader.Patch("ResourceImport", "lockdown-antreaclusternetworkpolicy", patch)
	for _, m := range members(w) {
		m.Patch("ClusterNetworkPolicy", "antrea-mc-lockdown", "spec: {"+fields+"}")
	}
}

func exportPolicy(w *recorded.World, fields string) {
	w.Leader.Patch("ResourceExport", "lockdown", "spec: {clusterNetworkPolicy: {"+fields+"}}")
	importPolicy(w, fields)
}

// unstretch takes the rule with the scope ClusterSet out of the policy.
func unstretch(w *recorded.World) { exportPolicy(w, "ingress: null") }

func editAgent(m *recorded.Cluster, old, replacement string) {
	m.Edit("antrea-config", "antrea-agent.conf", old, replacement)
}

func editController(m *recorded.Cluster, old, replacement string) {
	m.Edit("antrea-mc-controller-config", "controller_manager_config.yaml", old, replacement)
}

const (
	enableGateway = "enableGateway: true"
	stretchedOn   = "enableStretchedNetworkPolicy: true"
	wireGuardOn   = enableGateway + "\n  trafficEncryptionMode: wireGuard"
)

func TestTheLeadersImports(t *testing.T) {
	run(t, []fault{{
		name: "an address that no export has",
		spoil: func(w *recorded.World) {
			sandbox.Serving(w.Leader.Find("ResourceImport", "shop-pay-endpoints"), "10.97.9.9")
			for _, m := range members(w) {
				sandbox.Serving(m.Find("Endpoints", "antrea-mc-pay"), "10.97.9.9")
			}
		},
		causes: []string{"problem Outdated leader"}, says: "10.97.9.9.*repair --context=leader", cells: pay,
	}, {
		name: "a member that lacks the policy does not hide that",
		spoil: func(w *recorded.World) {
			importPolicy(w, "priority: 99")
			w.West.Remove("ClusterNetworkPolicy")
		},
		causes: []string{"problem Outdated leader", "problem Missing west"}, cells: policy,
	}, {
		name: "nor does a member whose CRD refuses the policy",
		spoil: func(w *recorded.World) {
			importPolicy(w, "priority: 99")
			w.West.PolicySchema = rulesAre(onlyAllow)
			w.West.Remove("ClusterNetworkPolicy")
		},
		causes: []string{"problem Outdated leader", "problem PolicyRefused west"}, cells: policy,
	}, {
		name:   "another policy than its export",
		spoil:  func(w *recorded.World) { importPolicy(w, "priority: 99") },
		causes: []string{"problem Outdated leader"}, says: "priority: 99, should be 1", cells: policy,
	}, {
		name:   "another Gateway than its export",
		spoil:  func(w *recorded.World) { importInfo(w, "east", "gatewayInfos: [{gatewayIP: 192.0.2.99}]") },
		causes: []string{"problem Outdated leader"}, says: "192.0.2.99", cells: toEast,
	}, {
		name:   "an import is absent",
		spoil:  func(w *recorded.World) { w.Leader.Remove("ResourceImport", "shop-pay-endpoints") },
		causes: []string{"problem ImportPending leader"}, says: "mcgc repair --context=leader$", cells: pay,
	}, {
		name: "the leader is empty",
		spoil: func(w *recorded.World) {
			w.Leader.Remove("ResourceExport")
			w.Leader.Remove("ResourceImport")
		},
		causes: []string{"problem EmptyLeader leader"}, says: "recover-policies.*east --repair.*west --repair",
		cells: slices.Concat(pay, web, policy),
	}})
}

func addTwin(w *recorded.World, fields string) {
	twin := w.Leader.Find("ResourceExport", "lockdown").DeepCopy()
	twin.SetName("twin")
	twin.SetUID("twin")
	w.Leader.Add(sandbox.With(twin, "spec: {clusterNetworkPolicy: {"+fields+"}}"))
}

const (
	keepsUnknown = `"x-kubernetes-preserve-unknown-fields": true`
	onlyAllow    = `{` + keepsUnknown + `, "properties": {"action": {"enum": ["Allow"]}}}`
)

// rulesAre returns the schema of a policy whose ingress rules have that schema.
func rulesAre(rule string) string {
	return `{` + keepsUnknown + `, "properties": {"ingress": {"items": ` + rule + `}}}`
}

func TestPolicies(t *testing.T) {
	run(t, []fault{{
		name:   "two exports differ",
		spoil:  func(w *recorded.World) { addTwin(w, "priority: 7") },
		causes: []string{"problem PolicyConflict leader"},
		says:   "that of lockdown is in force.*patch .* twin",
		cells:  policy,
	}, {
		name:   "two exports are equal",
		spoil:  func(w *recorded.World) { addTwin(w, "") },
		causes: []string{"warning PolicyConflict leader"}, cells: policy,
	}, {
		name: "equal exports do not hide a member that lacks the policy",
		spoil: func(w *recorded.World) {
			addTwin(w, "")
			w.West.Remove("ClusterNetworkPolicy")
		},
		causes: []string{"warning PolicyConflict leader", "problem Missing west"}, cells: policy,
	}, {
		name: "an export has no spec",
		spoil: func(w *recorded.World) {
			w.Leader.Patch("ResourceExport", "lockdown", "spec: {clusterNetworkPolicy: null}")
		},
		causes: []string{"problem PolicyRefused leader"}, neverSays: "--repair", cells: policy,
	}, {
		name: "a member's CRD refuses a value",
		spoil: func(w *recorded.World) {
			w.West.PolicySchema = rulesAre(onlyAllow)
			w.West.Remove("ClusterNetworkPolicy")
		},
		causes: []string{"problem PolicyRefused west"}, says: `ingress\[0\].action is "Drop"`, neverSays: "--repair",
		cells: []string{"policy lockdown west"},
	}, {
		name: "a member's CRD drops a field",
		spoil: func(w *recorded.World) {
			w.West.PolicySchema = rulesAre(`{"properties": {"action": {}, "from": {}}}`)
			w.West.Patch("ClusterNetworkPolicy", "antrea-mc-lockdown",
				"spec: {ingress: [{action: Drop, from: [{scope: ClusterSet, "+
					"podSelector: {matchLabels: {app: pay}}}]}]}")
		},
		causes:    []string{"problem PolicyRefused west"},
		says:      `drops spec.ingress\[0\].ports from`,
		neverSays: "--repair",
		cells:     []string{"policy lockdown west"},
	}})
}

func TestGateways(t *testing.T) {
	notReady := func(w *recorded.World) {
		unstretch(w)
		w.West.Patch("Node", "node", `status: {conditions: [{type: Ready, status: "False"}]}`)
		loseGateway(w, "west")
	}
	noGateways := func(w *recorded.World) {
		for _, id := range []string{"east", "west"} {
			loseGateway(w, id)
			unannotate(w.Cluster(id))
		}
	}
	podRoutes := []string{"the network's routes to Pods of east", "the network's routes to Pods of west"}
	run(t, []fault{{
		name: "the only Gateway Node is not Ready", spoil: notReady,
		causes: []string{"problem NoGateway west"}, says: `Node node \(not Ready\)`, cells: bothWays,
	}, {
		name: "the same, from the leader", contexts: []string{"leader"},
		spoil: func(w *recorded.World) {
			notReady(w)
			w.Leader.Patch("MemberClusterAnnounce", "member-announce-from-west",
				`metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}`)
		},
		causes: []string{"problem NoGateway west"}, cells: bothWays, gaps: []string{"all of east", "all of west"},
	}, {
		name: "the same, under PodIP", recording: recorded.PodIP, spoil: notReady,
		causes: []string{"problem NoGateway west"}, cells: bothWays, gaps: podRoutes,
	}, {
		name: "under PodIP none is needed", recording: recorded.PodIP, gaps: podRoutes,
		spoil: func(w *recorded.World) {
			unstretch(w)
			noGateways(w)
		},
	}, {
		name: "but an ingress rule with the scope ClusterSet needs them", recording: recorded.PodIP, spoil: noGateways,
		causes: []string{"problem NoGateway east", "problem NoGateway west"}, says: "policy lockdown needs",
		cells: slices.Concat(bothWays, policy), gaps: podRoutes,
	}, {
		name: "a member that only imports has none",
		spoil: func(w *recorded.World) {
			unstretch(w)
			withdrawWest(w)
			loseGateway(w, "west")
			unannotate(w.West)
		},
		causes: []string{"warning NoGateway west"}, cells: toEast,
	}, {
		name: "two members have one gatewayIP",
		spoil: func(w *recorded.World) {
			sandbox.Annotated(w.West.Find("Node", "node"), "multicluster.antrea.io/gateway-ip", "192.0.2.10")
			w.West.Patch("Gateway", "node", "gatewayIP: 192.0.2.10")
			advertise(w, "west", "gatewayInfos: [{gatewayIP: 192.0.2.10}]")
		},
		causes: []string{"problem CIDROverlap west"}, says: "192.0.2.10, is also that of east", cells: bothWays,
	}, {
		name: "podCIDRs is set, but is not in the export", recording: recorded.PodIP,
		spoil:  func(w *recorded.World) { advertise(w, "west", "podCIDRs: null") },
		causes: []string{"problem RestartNeeded west"}, says: "podCIDRs.*delete pod", cells: toWest,
		gaps: podRoutes[1:],
	}})
}

// withdrawWest has east alone export web.
func withdrawWest(w *recorded.World) {
	w.West.Remove("ServiceExport")
	w.Leader.Remove("ResourceExport", "west-shop-web-service", "west-shop-web-endpoints")
	address := sandbox.Field(w.East.Find("Service", "web"), "spec", "clusterIP")
	sandbox.Serving(w.Leader.Find("ResourceImport", "shop-web-endpoints"), address)
	for _, m := range members(w) {
		sandbox.Serving(m.Find("Endpoints", "antrea-mc-web"), address)
	}
}

func TestSettings(t *testing.T) {
	run(t, []fault{{
		name: "WireGuard is on one member only",
		spoil: func(w *recorded.World) {
			editAgent(w.West, enableGateway, wireGuardOn)
			w.West.Patch("Gateway", "node", "wireGuard: {publicKey: key}")
			advertise(w, "west", "wireGuard: {publicKey: key}")
		},
		causes: []string{"problem SettingsMismatch west"},
		says:   `"none" on east, and "wireguard" on west`,
		cells:  bothWays,
	}, {
		name: "WireGuard is on, and a Gateway has no key",
		spoil: func(w *recorded.World) {
			editAgent(w.East, enableGateway, wireGuardOn)
			editAgent(w.West, enableGateway, wireGuardOn)
			w.East.Patch("Gateway", "node", "wireGuard: {publicKey: key}")
			advertise(w, "east", "wireGuard: {publicKey: key}")
		},
		causes: []string{"problem FeatureOff west"}, says: "no public key", cells: bothWays,
	}, {
		name:   "tunnelType differs",
		spoil:  func(w *recorded.World) { editAgent(w.East, "geneve", "vxlan") },
		causes: []string{"problem SettingsMismatch east"}, says: `tunnelType.*"geneve" on west, and "vxlan" on east`,
		cells: bothWays,
	}, {
		name:  "the default tunnelType is spelled out on one",
		spoil: func(w *recorded.World) { editAgent(w.East, "tunnelType: geneve", "") },
	}, {
		name:   "endpointIPType differs",
		spoil:  func(w *recorded.World) { editController(w.West, "ClusterIP", "PodIP") },
		causes: []string{"problem SettingsMismatch west"},
		says:   `"ClusterIP" on east, and "PodIP" on west`,
		cells:  toWest,
	}, {
		name: "endpointIPType is changed on all, and not in effect",
		spoil: func(w *recorded.World) {
			editController(w.East, "ClusterIP", "PodIP")
			editController(w.West, "ClusterIP", "PodIP")
		},
		causes: []string{"problem RestartNeeded east", "problem RestartNeeded west"},
	}, {
		name:   "stretched policy is off on the leader alone",
		spoil:  func(w *recorded.World) { editController(w.Leader, stretchedOn, "") },
		causes: []string{"problem SettingsMismatch leader"},
		says:   "true on east, west, and false on the leader",
		cells:  policy,
	}, {
		name: "the feature gate is off",
		spoil: func(w *recorded.World) {
			unstretch(w)
			editAgent(w.West, "Multicluster: true", "Multicluster: false")
		},
		causes: []string{"problem FeatureOff west"}, says: "featureGates.Multicluster: true", cells: bothWays,
	}, {
		name:   "enableGateway is off, which a policy needs too",
		spoil:  func(w *recorded.World) { editAgent(w.West, enableGateway, "") },
		causes: []string{"problem FeatureOff west"}, says: "multicluster.enableGateway: true",
		cells: append(slices.Clone(bothWays), "policy lockdown west"),
	}, {
		name: "the agent looks in another namespace",
		spoil: func(w *recorded.World) {
			unstretch(w)
			editAgent(w.West, enableGateway, enableGateway+"\n  namespace: other")
		},
		causes: []string{"problem FeatureOff west"}, says: "multicluster.namespace: kube-system", cells: bothWays,
	}, {
		name:   "a policy needs what antrea-controller has off",
		spoil:  func(w *recorded.World) { w.East.Edit("antrea-config", "antrea-controller.conf", stretchedOn, "") },
		causes: []string{"problem FeatureOff east"}, cells: []string{"policy lockdown east"},
	}, {
		name: "no policy needs it",
		spoil: func(w *recorded.World) {
			unstretch(w)
			w.East.Edit("antrea-config", "antrea-controller.conf", stretchedOn, "")
		},
	}})
}

func TestAddresses(t *testing.T) {
	setServiceCIDR := func(w *recorded.World, cidr string) {
		w.West.Patch("Gateway", "node", "serviceCIDR: "+cidr)
		advertise(w, "west", "serviceCIDR: "+cidr)
	}
	run(t, []fault{{
		name: "Pod CIDRs overlap", recording: recorded.PodIP,
		spoil: func(w *recorded.World) {
			editController(w.West, "172.17.0.0/16", "172.16.0.0/12")
			advertise(w, "west", "podCIDRs: [172.16.0.0/12]")
		},
		causes: []string{"problem CIDROverlap east"}, says: "Pod CIDR of east, 172.16.0.0/16, overlaps that of west",
		cells: bothWays,
	}, {
		name: "Pod CIDRs overlap, and are not routed",
		spoil: func(w *recorded.World) {
			for _, id := range []string{"east", "west"} {
				editController(w.Cluster(id), stretchedOn, stretchedOn+"\npodCIDRs: [172.16.0.0/16]")
				advertise(w, id, "podCIDRs: [172.16.0.0/16]")
			}
		},
	}, {
		name: "Service CIDRs overlap, and are not routed", recording: recorded.PodIP,
		spoil: func(w *recorded.World) { setServiceCIDR(w, "10.97.0.0/16") },
	}, {
		name: "the same, from the leader, with a key that WireGuard has left", recording: recorded.PodIP,
		contexts: []string{"leader"},
		spoil: func(w *recorded.World) {
			setServiceCIDR(w, "10.97.0.0/16")
			advertise(w, "west", "wireGuard: {publicKey: key}")
		},
		gaps: []string{"all of east", "all of west",
			"the network's routes to Pods of east", "the network's routes to Pods of west"},
	}, {
		name:   "a member exports addresses outside the Service CIDR that it advertises",
		spoil:  func(w *recorded.World) { setServiceCIDR(w, "10.200.0.0/16") },
		causes: []string{"problem Unroutable west"}, says: "10.200.0.0/16", cells: toWest,
	}, {
		name: "the same, from the leader", contexts: []string{"leader"},
		spoil:  func(w *recorded.World) { setServiceCIDR(w, "10.200.0.0/16") },
		causes: []string{"problem Unroutable west"}, cells: toWest, gaps: []string{"all of east", "all of west"},
	}})
}

// silence has west go unheard for two minutes, with that first error in its ClusterSet.
func silence(w *recorded.World, firstError string) {
	w.Wait(2 * time.Minute)
	east := w.Leader.Find("MemberClusterAnnounce", "member-announce-from-east")
	east.SetManagedFields(nil)
	sandbox.With(east, fmt.Sprintf("metadata: {creationTimestamp: %q}", w.Now.Format(time.RFC3339)))
	sandbox.Annotated(east, "touch-ts", w.Now.Format(time.RFC3339))
	w.West.Patch("ClusterSet", "set",
		fmt.Sprintf("status: {clusterStatuses: [{conditions: [{reason: Disconnected, message: %q}]}]}", firstError))
}

func TestConnections(t *testing.T) {
	run(t, []fault{{
		name:   "a member's ClusterSet has another name",
		spoil:  func(w *recorded.World) { w.West.Find("ClusterSet", "set").SetName("other") },
		causes: []string{"problem ClusterSetMismatch west"}, says: "metadata.name other.*leader's has set",
	}, {
		name:   "a new token is in the Secret",
		spoil:  func(w *recorded.World) { silence(w, "Unauthorized") },
		causes: []string{"problem RestartNeeded west"}, says: "delete pod", neverSays: "patch secret", cells: toWest,
	}, {
		name:   "the first error of an outage is over",
		spoil:  func(w *recorded.World) { silence(w, "connection refused") },
		causes: []string{"problem HeartbeatStopped west"},
		says:   "hint: .*may be over: connection refused",
		cells:  toWest,
	}, {
		name:   "a webhook was down when the outage began",
		spoil:  func(w *recorded.World) { silence(w, "failed calling webhook") },
		causes: []string{"problem HeartbeatStopped west"}, neverSays: "--context=leader", cells: toWest,
	}, {
		name:   "the leader's address is not in its certificate",
		spoil:  func(w *recorded.World) { w.Point(w.West, strings.Replace(w.LeaderURL, "127.0.0.1", "localhost", 1)) },
		causes: []string{"problem LeaderUntrusted west"}, says: "localhost.*only for: example.com.*127.0.0.1",
	}, {
		name: "the leader's ClusterSet has a server and a Secret",
		spoil: func(w *recorded.World) {
			w.Leader.Patch("ClusterSet", "set",
				"spec: {leaders: [{clusterID: hub, secret: token, server: https://127.0.0.1:1}]}")
		},
	}, {
		name: "the same, with its ID in a ClusterClaim",
		spoil: func(w *recorded.World) {
			w.Leader.Patch("ClusterSet", "set",
				"spec: {clusterID: null, leaders: [{clusterID: hub, secret: token, server: https://127.0.0.1:1}]}")
			w.Leader.Add(sandbox.In(sandbox.LeaderNamespace, sandbox.IDClaim("hub")))
		},
	}, {
		name: "a Secret's name is a flag",
		spoil: func(w *recorded.World) {
			w.West.Patch("ClusterSet", "set",
				fmt.Sprintf("spec: {leaders: [{clusterID: hub, secret: --context=x, server: %q}]}", w.LeaderURL))
		},
		causes: []string{"problem TokenRefused west"}, neverSays: "kubectl",
	}, {
		name: "an ID begins another",
		spoil: func(w *recorded.World) {
			account := sandbox.New("v1", "ServiceAccount", sandbox.LeaderNamespace, "west-1", "")
			w.Leader.Add(sandbox.Annotated(account, "multicluster.antrea.io/cluster-id", "west-1"))
		},
		causes: []string{"warning AmbiguousID west", "warning LeftoverAccess west-1"},
	}, {
		name: "a member has only just joined",
		spoil: func(w *recorded.World) {
			withdrawWest(w)
			loseGateway(w, "west")
			w.West.Add(sandbox.ServiceExport("shop", "web"))
			w.West.Remove("Endpoints")
			w.West.Remove("ClusterNetworkPolicy")
			w.West.Patch("ClusterSet", "set",
				fmt.Sprintf("{status: null, metadata: {creationTimestamp: %q}}", w.Now.Format(time.RFC3339)))
		},
		gaps: []string{"all of west"},
	}})
}

func TestWhatNoKnownCauseExplains(t *testing.T) {
	run(t, []fault{{
		// With two imports of one Service, no rule can tell which a member should follow.
		name: "a member follows a second import",
		spoil: func(w *recorded.World) {
			second := w.Leader.Find("ResourceImport", "shop-pay-endpoints").DeepCopy()
			second.SetName("second")
			second.SetUID("second")
			w.Leader.Add(second)
			sandbox.Serving(w.West.Find("Endpoints", "antrea-mc-pay"), "10.97.9.9")
		},
		causes: []string{"problem Unexplained west"},
		says:   `Asked for: port 80 to 10.97.\d+.\d+:80. In effect on west: port 80 to 10.97.9.9:80`,
		cells:  []string{"shop/pay west"},
	}, {
		name: "what is kept on purpose is no problem",
		spoil: func(w *recorded.World) {
			edited := sandbox.Serving(w.West.Find("Endpoints", "antrea-mc-pay"), "10.97.9.9")
			sandbox.Annotated(edited, "mcgc/keep", "true")
		},
	}})
}

func TestWhatCannotBeReadIsNotPassed(t *testing.T) {
	forbid := func(resource string) func(*recorded.World) {
		return func(w *recorded.World) { w.West.Forbidden = []string{resource} }
	}
	run(t, []fault{
		{name: "Nodes", spoil: forbid("nodes"), gaps: []string{"the Nodes of west"}},
		{name: "CRDs", spoil: forbid("customresourcedefinitions"), gaps: []string{"the policy CRD of west"}},
		{name: "Tiers", spoil: forbid("tiers"), gaps: []string{"some objects of west"}},
		{name: "Secrets", spoil: forbid("secrets"), gaps: []string{"the token of west"}},
		{name: "ConfigMaps", spoil: forbid("configmaps"), gaps: []string{
			"antrea-config of west", "antrea-mc-controller-config of west", "mcgc's controller of west",
		}},
		{name: "ClusterGroups", spoil: forbid("clustergroups"), gaps: []string{"what policies name of west"}},
		{
			name:  "a file that is past the limit",
			spoil: func(w *recorded.World) { editAgent(w.West, "noSNAT", strings.Repeat("# a\n", 70_000)+"noSNAT") },
			gaps:  []string{"antrea-agent.conf of west"},
		},
		{
			name: "antrea-config has a suffix",
			spoil: func(w *recorded.World) {
				config := w.West.Find("ConfigMap", "antrea-config")
				sandbox.Labelled(config, "app", "antrea").SetName("antrea-config-h7t2")
			},
		},
		{
			name:  "a rule is skipped",
			spoil: func(w *recorded.World) { w.West.SkipRules = []string{"label-identity"} },
			gaps:  []string{"skipped rules of west"},
		},
		{
			name: "one member's context", contexts: []string{"east"}, spoil: func(*recorded.World) {},
			gaps: []string{"some objects of leader", "all of west"},
		},
	})
}

func TestALinePassesOnlyIfAllThatItNeedsWasRead(t *testing.T) {
	var passed []string
	for _, item := range recorded.Load(t, recorded.ClusterIP).Check("leader").Sets[0].Checklist {
		if !item.Skipped {
			passed = append(passed, item.Title)
		}
	}
	assert.Equal(t, []string{
		"Members are heard",
		"Each policy has one export, with a spec",
		"The leader has merged every export",
		"No member is drained, parked, or gone with its access left",
	}, passed, "a new check belongs here only if the leader alone can answer it")
}

// publish has west's controller publish a status of that age, with further fields in JSON.
func publish(w *recorded.World, age time.Duration, fields string) {
	status := fmt.Sprintf(`{"time": %q%s}`, w.Now.Add(-age).Format(time.RFC3339), fields)
	configMap := sandbox.New("v1", "ConfigMap", "mcgc-system", "mcgc-member.kube-system", `data: {repair: "true"}`)
	w.West.Add(sandbox.Annotated(configMap, "mcgc/status", status))
}

func TestOwnControllers(t *testing.T) {
	const contested = `, "holds": [{"name": "Contested", "count": 1, "message": "its repair was undone",
		"objects": [{"kind": "Endpoints", "namespace": "shop", "name": "antrea-mc-pay"}]}]`
	drift := func(w *recorded.World) { sandbox.Serving(w.West.Find("Endpoints", "antrea-mc-pay"), "10.97.9.9") }
	run(t, []fault{{
		name:  "it works",
		spoil: func(w *recorded.World) { publish(w, time.Minute, "") },
	}, {
		name:   "it is dead",
		spoil:  func(w *recorded.World) { publish(w, time.Hour, "") },
		causes: []string{"warning ControllerDown west"}, says: "last report is 60m old",
	}, {
		name: "it is failing",
		spoil: func(w *recorded.World) {
			publish(w, 0, `, "errors": ["no right"], "failingSince": "2020-01-01T00:00:00Z"`)
		},
		causes: []string{"warning ControllerFailing west"}, says: "no right",
	}, {
		name: "it holds Contested",
		spoil: func(w *recorded.World) {
			drift(w)
			publish(w, 0, contested)
		},
		causes: []string{"problem Contested west"}, neverSays: "--repair", cells: []string{"shop/pay west"},
	}, {
		name: "it held Contested, and is dead",
		spoil: func(w *recorded.World) {
			drift(w)
			publish(w, time.Hour, contested)
		},
		causes: []string{"problem Outdated west", "warning ControllerDown west"}, cells: []string{"shop/pay west"},
	}})
}

func TestExplainPromisesNothingInTheNameOfADeadController(t *testing.T) {
	for age, next := range map[time.Duration]string{0: "the controller repairs it", time.Hour: "controller is down"} {
		w := recorded.Load(t, recorded.ClusterIP)
		w.West.Remove("Endpoints", "antrea-mc-pay")
		publish(w, age, "")
		explanation := w.Explain("shop", "pay")
		assert.Contains(t, firstBrokenLink(t, explanation).Next, next)
		assert.Equal(t, "port 80 to no Endpoints", explanation.Ends[1].InEffect)
	}
}

func TestExplainSaysThatAnExportedServiceCouldNotBeRead(t *testing.T) {
	w := recorded.Load(t, recorded.ClusterIP)
	w.East.Forbidden = []string{"services"}
	source := w.Explain("shop", "pay").Chain[0]
	assert.Equal(t, "ServiceExport", source.Kind)
	assert.Equal(t, explain.Unknown, source.State)
	assert.Contains(t, source.Detail, "its Service could not be read")
}
