package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

const eastInfo = "{clusterID: east, serviceCIDR: 10.97.0.0/16, gatewayInfos: [{gatewayIP: 192.0.2.10}]}"

func portsImport(name string) Object {
	imported := PortImport("a", name, 80)
	imported.SetName("a-" + name + "-service")
	return imported
}

func westWeb() Object { return Export("west", "Endpoints", "a", "web") }

// driftedImports has an import of each kind that can be repaired. The first is missing, and the others are outdated.
func driftedImports() []Object {
	const otherKey = "spec: {clusterinfo: {clusterID: east, wireGuard: {publicKey: old}, podCIDRs: [10.1.0.0/16]}}"
	return []Object{
		portsImport("web"),
		Serving(Import("Endpoints", "a", "web"), "192.0.2.1", "192.0.2.66"),
		With(InfoImport("east"), otherKey),
		With(PolicyImport("deny"), "spec: {clusternetworkpolicy: {priority: 2, tier: ops, egress: [{action: Allow}]}}"),
	}
}

func driftedLeader(t *testing.T) (*world, []Object) {
	w := newWorld(t)
	const asHTTP = "spec: {service: {serviceSpec: {ports: [{port: 80, protocol: TCP, appProtocol: http}]}}}"
	w.frozen(
		NewAnnounce("east"), NewAnnounce("west"),
		With(Export("east", "Service", "a", "web"), asHTTP), Export("east", "Endpoints", "a", "web"),
		Export("west", "Service", "a", "web"),
		With(ClusterInfoExport("east"), "spec: {clusterInfo: "+eastInfo+"}"),
		With(PolicyExport("", "deny"), "spec: {clusterNetworkPolicy: "+dropRule+"}"),
		Export("east", "Service", "a", "fine"), portsImport("fine"),
		Export("east", "Endpoints", "a", "fine"), kept(Serving(Import("Endpoints", "a", "fine"), "192.0.2.66")),
		LabelExport("east", Label("a", "")),
	)
	w.live(append(driftedImports()[1:], westWeb())...)
	return w, nil
}

// importedContent has all that a repair on the leader may write.
func (w *world) importedContent() (content []string) {
	fields := []string{"spec.serviceImport.spec", "spec.endpoints", "spec.clusterinfo", "spec.clusternetworkpolicy"}
	for i, imported := range driftedImports() {
		content = append(content, JSON(w.current(imported), fields[i]))
	}
	return content
}

func (w *world) checkImportsRepaired() {
	w.t.Helper()
	const port = `"ports":[{"port":80,"protocol":"TCP"}]`
	assert.Equal(w.t, []string{
		`{` + port + `,"type":"ClusterSetIP"}`,
		`{"subsets":[{"addresses":[{"ip":"192.0.2.1"}],` + port + `},{"addresses":[{"ip":"192.0.2.2"}],` + port + `}]}`,
		`{"clusterID":"east","gatewayInfos":[{"gatewayIP":"192.0.2.10"}],"serviceCIDR":"10.97.0.0/16"}`,
		`{"appliedTo":[{"podSelector":{}}],"ingress":[{"action":"Drop"}],"priority":1,"tier":"ops"}`,
	}, w.importedContent())
	assert.Nil(w.t, w.current(LabelImport(Label("a", ""))), "only Antrea hands out a label's ID")
	w.checkClean()
}

func TestLeaderDriftIsReportedAndThenRepaired(t *testing.T) {
	w, _ := driftedLeader(t)
	drifted := driftedImports()

	looked := w.once(0, leader)
	assert.Equal(t, Names(drifted[:1]), looked.With("missing"))
	assert.Equal(t, Names(drifted[1:]), looked.With("outdated"))
	assert.Equal(t, "mcgc repair", looked.Repair)
	assert.Equal(t, Names(drifted), w.once(4, leader, "--repair", "--dry-run", "--exit-code").With("would-repair"))
	assert.Empty(t, w.requests(changes))

	refused := w.run(1, leader, append(w.install(leader, "leader/job"), "--repair", "--grace=0s", "-o=json")...)
	assert.Equal(t, Names(drifted[1:]), refused.report().With("failed"), "the right to overwrite is opt-in")
	w.ok(leader.Purge(ctx, drifted[0]))

	backup := t.TempDir()
	assert.Equal(t, Names(drifted), w.once(0, leader, "--repair", "--backup-dir="+backup).With("repaired"))
	w.checkImportsRepaired()
	saved, _ := filepath.Glob(filepath.Join(backup, "*.yaml"))
	require.Len(t, saved, 3)
	text, err := os.ReadFile(saved[0])
	assert.Contains(t, string(text), "192.0.2.66", err)

	w.forgetRequests()
	w.once(0, leader, "--repair")
	w.add(With(PolicyExport("", "restored"), "spec: {clusterNetworkPolicy: "+dropRule+"}"))
	time.Sleep(7 * time.Second) // a new export is left to Antrea for 5 s, and the server's times are whole seconds
	held := w.once(3, leader, "--repair")
	assert.Equal(t, []string{"UnmergedPolicy"}, held.HoldNames())
	assert.Empty(t, w.requests(changes))
	assert.Equal(t, "mcgc --role=leader --once --force=UnmergedPolicy --repair", held.Holds[0].Command)
	forced := w.once(0, leader, "--repair", "--force=UnmergedPolicy")
	assert.Equal(t, Names([]Object{PolicyImport("restored")}), forced.With("repaired"))
	w.checkImportsRepaired()
}

func TestLeaderRepairComponentSuffices(t *testing.T) {
	w, _ := driftedLeader(t)
	p := w.controller(leader, w.install(leader, "overlays/leader-repair")...)
	p.awaitMetric(4, "mcgc_repairs_total")
	p.stop()
	w.checkImportsRepaired()
	assert.NotContains(t, p.stderr.String(), "forbidden")
}

// isListed reports whether the run has read the exports since the move, and before its next write.
func isListed(listed []string) bool { return slices.Contains(listed, "resourceexports") }

var exportMovesOn = move{
	name: "an export moves on",
	do:   func(w *world) { w.ok(leader.Patch(ctx, Serving(westWeb(), "192.0.2.3"), client.Merge)) },
	check: func(w *world, listed []string) {
		if isListed(listed) {
			assert.Contains(w.t, JSON(w.current(driftedImports()[1]), "spec"), `"192.0.2.3"`)
		}
	},
}

// antreaMerges has Antrea write the import after a change. No repair that was judged before may overwrite that.
var antreaMerges = move{name: "Antrea merges a change", do: func(w *world) {
	merged := Serving(Import("Endpoints", "a", "web"), "192.0.2.1", "192.0.2.3")
	w.ok(leader.Patch(ctx, Serving(westWeb(), "192.0.2.3"), client.Merge, Antrea))
	w.ok(leader.Patch(ctx, merged, client.Merge, Antrea))
	w.freeze(merged)
}}

var portsDisagree = move{
	name:         "the exports come to disagree",
	stopsRepairs: true,
	do: func(w *world) {
		const ports = "spec: {service: {serviceSpec: {ports: [{port: 81, protocol: TCP}]}}}"
		w.frozen(With(Export("north", "Service", "a", "web"), ports))
	},
	check: func(w *world, listed []string) {
		if isListed(listed) {
			assert.Nil(w.t, w.current(portsImport("web")))
			assert.Contains(w.t, JSON(w.current(driftedImports()[1]), "spec"), `"192.0.2.66"`)
		}
	},
}
