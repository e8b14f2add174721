package leader_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

const (
	eastIP, westIP, strayIP = "10.1.0.1", "10.2.0.1", "10.9.9.9"
	allow, drop             = `[{"action":"Allow"}]`, `[{"action":"Drop"}]`
)

func portsExport(id string, ports ...int) fake.Object {
	return fake.Export(id, "Service", "shop", "web").On(ports...)
}

func addressExport(id string, ips ...string) fake.Object {
	return fake.Export(id, "Endpoints", "shop", "web").Serving(fake.At(ips...)...)
}

func portsImport(ports ...int) fake.Object {
	return fake.Import("ServiceImport", "shop", "web").Named("shop-web-service").On(ports...)
}

func addressImport(ips ...string) fake.Object {
	return fake.Import("Endpoints", "shop", "web").Serving(fake.At(ips...)...)
}

func policyExport(ingress string) fake.Object {
	return fake.Export("", fake.ACNPKind, "", "deny").Named("deny").Ruling("ops", ingress).Merged()
}

func policyImport(ingress string) fake.Object {
	return fake.Import(fake.ACNPKind, "", "deny").Ruling("ops", ingress)
}

func gatewayImport(ip string) fake.Object {
	const name = "east-clusterinfo"
	return fake.Import("ClusterInfo", fake.LeaderNamespace, name).Named(name).Via("east", ip)
}

// healthy is a leader on which east and west export one Service, with a Gateway, a label and a policy.
func healthy() objects {
	const label = "ns:a=b&pod:c=d"
	return objects{
		fake.Heard("east", 0), fake.Heard("west", 0),
		portsExport("east", 80, 443), portsExport("west", 80, 443), portsImport(80, 443),
		addressExport("east", eastIP), addressExport("west", westIP), addressImport(eastIP, westIP),
		fake.ClusterInfoExport("east").Via("east", "192.0.2.1"), gatewayImport("192.0.2.1"),
		fake.ClusterInfoExport("west"), fake.LabelExport("east", label), fake.LabelImport(label).WithID(1),
		policyExport(drop), policyImport(drop),
	}
}

func repairing() leader.Options {
	options := fake.LeaderOptions()
	options.Repair = true
	return options
}

// driftCase is a change to the healthy leader, and the one import that is wrong after it, if any.
type driftCase struct {
	put, remove objects
	// wrong is that import as a repair must leave it, unless there is an obstacle.
	wrong            fake.Object
	reason, obstacle string
	says             string
}

func (c driftCase) run(t *testing.T) {
	options := fake.LeaderOptions()
	hub, looking := start(t, options, healthy()...)
	hub.Remove(c.remove...)
	hub.Put(c.put...)
	before := fake.Versions(hub)

	looked := looking.Sweep(t.Context()).Report
	assert.Empty(t, hub.Writes())
	found := slices.DeleteFunc(looked.Findings, func(f report.Finding) bool { return f.Drift == "" })
	repaired := fake.Engine(leader.New(hub.Cluster, repairing())).Sweep(t.Context()).Report
	assert.Empty(t, repaired.Errors)
	if c.reason == "" {
		assert.Empty(t, found)
		assert.Empty(t, hub.Writes())
		return
	}

	require.Len(t, found, 1)
	drift := report.Outdated
	if c.reason == report.ReasonMissing {
		drift = report.Missing
	}
	assert.Equal(t, fake.IDs(c.wrong), fake.Listed(&report.Report{Findings: found}, drift))
	assert.Equal(t, drift, found[0].Drift)
	assert.Equal(t, c.reason, found[0].Reason)
	assert.Equal(t, c.obstacle, found[0].Obstacle)
	assert.Contains(t, strings.Join(append(found[0].Changes.Lines(), found[0].Message), "; "), c.says)
	if c.obstacle != "" {
		assert.Empty(t, looked.Repair)
		assert.Empty(t, hub.Writes())
		assert.Equal(t, fake.IDs(c.wrong), fake.Listed(repaired, drift))
		return
	}

	assert.Equal(t, "mcgc --repair", looked.Repair)
	assert.Equal(t, fake.IDs(c.wrong), fake.Listed(repaired, report.Repaired))
	assert.Equal(t, fake.IDs(c.wrong), fake.Changed(before, fake.Versions(hub)), "nothing else is written")
	if ports := c.wrong.Spec.ServiceImport.Spec; ports != nil {
		ports.Type = "ClusterSetIP"
	}
	assert.Equal(t, c.wrong.Spec, hub.Current(c.wrong).Spec)
	assert.Empty(t, fake.Listed(looking.Sweep(t.Context()).Report, drift))
}

func runDriftCases(t *testing.T, cases map[string]driftCase) {
	for name, c := range cases {
		fake.Run(t, name, c.run)
	}
}

func TestDriftOfAddresses(t *testing.T) {
	whole := addressImport(eastIP, westIP)
	stray := addressImport(eastIP, westIP, strayIP)
	lastSign := metav1.NewTime(fake.Ago(time.Minute))
	eastDrained := objects{fake.Heard("east", time.Minute), addressExport("east", eastIP).Drained(lastSign)}
	notReady := whole.Serving(eastDrained[1].Spec.Endpoints.Subsets[0], fake.At(westIP)[0])
	onPort := func(o fake.Object, ip string, port int) fake.Object {
		return o.Serving(fake.Subset{Ready: []fake.Address{{IP: ip}}, Ports: []fake.Port{{Port: port}}})
	}
	westInConflict := portsExport("west", 8080).Conflicted()
	westPay := fake.Export("west", "Endpoints", "shop", "pay").Serving(fake.At(strayIP)...)
	westLeaving := addressExport("west", westIP).Terminating(0)

	runDriftCases(t, map[string]driftCase{
		"healthy":           {},
		"order and repeats": {put: objects{addressImport(westIP, eastIP, westIP)}},
		"two members have one address": {
			put: objects{addressExport("west", eastIP), addressImport(eastIP, eastIP)},
		},
		"deleted": {remove: objects{whole}, wrong: whole, reason: "Missing", says: "the endpoints of shop/web"},
		"emptied": {put: objects{addressImport()}, wrong: whole, reason: "ImportPending"},
		"lacks an address": {
			put: objects{addressImport(eastIP)}, wrong: whole, reason: "ImportPending",
			says: `address 10.2.0.1: absent, should be "ready on 80"`,
		},
		"has an address that no export has": {
			put: objects{stray.EditedBy("kubectl")}, wrong: whole, reason: "Outdated",
			says: `"ready on 80", should be absent; ` +
				`it is not what is exported for the endpoints of shop/web; its latest field manager is kubectl`,
		},
		"lacks one and has another": {put: objects{addressImport(eastIP, strayIP)}, wrong: whole, reason: "Outdated"},
		"another port": {
			put: objects{onPort(whole, eastIP, 81)}, wrong: whole, reason: "Outdated",
			says: `"ready on 81", should be "ready on 80"`,
		},

		"a drain is merged":        {put: append(objects{notReady}, eastDrained...)},
		"a drain is not merged":    {put: eastDrained, wrong: notReady, reason: "Outdated"},
		"an undrain is not merged": {put: objects{notReady}, wrong: whole, reason: "ImportPending"},

		"in conflict, and there":     {put: objects{westInConflict}},
		"in conflict, and not there": {put: objects{westInConflict, addressImport(eastIP)}},
		"in conflict, and there on its old port": {
			put: objects{westInConflict, onPort(addressExport("west"), westIP, 8080)},
		},
		"in conflict, beside a stray address": {
			put: objects{westInConflict, stray}, wrong: whole, reason: "Outdated", obstacle: "ExportConflict",
			says: "it cannot be repaired while export west-shop-web-service is in conflict",
		},
		"in conflict, and the other member is lacking": {
			put:   objects{westInConflict, addressImport(westIP)},
			wrong: whole, reason: "ImportPending", obstacle: "ExportConflict",
		},
		"all in conflict, and deleted": {
			put: objects{westInConflict, portsExport("east", 81).Conflicted()}, remove: objects{whole},
		},
		"the ports disagree, and Antrea has yet to say so": {
			put:   objects{portsExport("west", 8080), stray},
			wrong: whole, reason: "Outdated", obstacle: "ExportConflict",
		},
		"no export of the Service, and not there": {
			remove: objects{portsExport("west")}, put: objects{addressImport(eastIP)},
		},
		"no export of the Service, beside a stray address": {
			remove: objects{portsExport("west")}, put: objects{stray},
			wrong: whole, reason: "Outdated", obstacle: "ExportConflict",
		},

		"terminating, and there":     {put: objects{westLeaving}},
		"terminating, and not there": {put: objects{westLeaving, addressImport(eastIP)}},
		"terminating, beside a stray address": {
			put: objects{westLeaving, stray}, wrong: whole, reason: "Outdated", obstacle: "ExportTerminating",
		},
		"all terminating, and deleted": {
			put: objects{westLeaving, addressExport("east", eastIP).Terminating(0)}, remove: objects{whole},
		},
		"the import is terminating": {put: objects{stray.Terminating(0)}},

		"labelled as another Service, and not there": {
			put: objects{addressExport("west", westIP).Labelled("sourceName", "pay"), addressImport(eastIP)},
		},
		"another Service's export has these labels": {
			put: objects{westPay.Labelled("sourceName", "web"), stray},
		},
		"a member has two exports, and one is there": {put: objects{addressExport("west", strayIP).Named("copy")}},
		"a member has two exports, and the import is deleted": {
			put: objects{addressExport("west", strayIP).Named("copy")}, remove: objects{whole},
			wrong: whole, reason: "Missing", obstacle: "ExportUnclear",
		},
	})
}

func TestDriftOfPorts(t *testing.T) {
	headless := portsImport(80, 443)
	headless.Spec.ServiceImport.Spec.Type = "Headless"
	right := portsImport(80, 443)

	runDriftCases(t, map[string]driftCase{
		"deleted": {remove: objects{right}, wrong: right, reason: "Missing"},
		"emptied": {put: objects{portsImport()}, wrong: right, reason: "Outdated"},
		"another port": {
			put: objects{portsImport(81, 443)}, wrong: right, reason: "Outdated",
			says: "spec.serviceImport.spec.ports[0].port: 81, should be 80",
		},
		"another order": {put: objects{portsImport(443, 80)}, wrong: right, reason: "Outdated"},
		"another type":  {put: objects{headless}, wrong: right, reason: "Outdated", says: `"Headless"`},
		"it has the ports of the export that is marked as in conflict": {
			put: objects{portsExport("west", 8080).Conflicted(), portsImport(8080)},
		},
		"all members have changed their ports": {
			put: objects{portsExport("west", 8080).Conflicted(), portsExport("east", 8080).Conflicted()},
		},
		"it has the ports of neither": {
			put:   objects{portsExport("west", 8080).Conflicted(), portsImport(81)},
			wrong: right, reason: "Outdated", obstacle: "ExportConflict",
		},
		"it has the ports of a terminating export": {
			put: objects{portsExport("west", 8080).Terminating(0), portsImport(8080)},
		},
		"deleted while the exports disagree": {
			put: objects{portsExport("west", 443, 80)}, remove: objects{right},
			wrong: right, reason: "Missing", obstacle: "ExportConflict",
		},
	})
}

func TestDriftOfCopies(t *testing.T) {
	second := policyExport(allow).Named("second")
	withLabels := func(labels string) string { return `[{"from":[{"podSelector":{"matchLabels":` + labels + `}}]}]` }

	runDriftCases(t, map[string]driftCase{
		"a ClusterInfo is deleted": {
			remove: objects{gatewayImport("")}, wrong: gatewayImport("192.0.2.1"), reason: "Missing",
		},
		"another Gateway": {
			put: objects{gatewayImport("192.0.2.66")}, wrong: gatewayImport("192.0.2.1"), reason: "Outdated",
			says: `spec.clusterinfo.gatewayInfos[0].gatewayIP: "192.0.2.66", should be "192.0.2.1"`,
		},
		"a ClusterInfo is terminating": {
			put: objects{fake.ClusterInfoExport("east").Via("east", "192.0.2.2").Terminating(0)},
		},
		"a label has no import": {put: objects{fake.LabelExport("east", "ns:a=b&pod:")}},

		"a policy is deleted": {remove: objects{policyImport(drop)}, wrong: policyImport(drop), reason: "Missing"},
		"another policy": {
			put: objects{policyImport(allow)}, wrong: policyImport(drop), reason: "Outdated",
			says: `spec.clusternetworkpolicy.ingress[0].action: "Allow", should be "Drop"`,
		},
		"another rule name": {
			put: objects{policyImport(`[{"action":"Drop","name":"x"}]`)}, wrong: policyImport(drop), reason: "Outdated",
		},
		"Antrea has left out what is empty": {
			put: objects{policyExport(`[{"action":"Drop","logLabel":"","enableLogging":false,"ports":[]}]`)},
		},
		"an empty label is not nothing": {
			put:   objects{policyExport(withLabels(`{"a":"b","c":""}`)), policyImport(withLabels(`{"a":"b"}`))},
			wrong: policyImport(withLabels(`{"a":"b","c":""}`)), reason: "Outdated",
		},
		"the export has no spec":       {put: objects{fake.Export("", fake.ACNPKind, "", "deny").Named("deny")}},
		"two exports, with the first":  {put: objects{second}},
		"two exports, with the second": {put: objects{second, policyImport(allow)}},
		"two exports, with neither": {
			put:   objects{second, policyImport(`[{"action":"Pass"}]`)},
			wrong: policyImport(drop), reason: "Outdated", obstacle: "PolicyConflict",
		},
		"the first of two is stuck terminating": {
			put:   objects{second.Created(time.Minute), policyExport(drop).Terminating(0)},
			wrong: policyImport(allow), reason: "Outdated",
		},
		"the sole export is terminating": {put: objects{policyExport(allow).Terminating(0)}},
	})
}
