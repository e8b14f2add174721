package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

const dropRule = "{priority: 1, tier: ops, appliedTo: [{podSelector: {}}], ingress: [{action: Drop}]}"

func webEndpoints() Object { return Serving(Endpoints("a", "web"), "192.0.2.66") }
func webImport() Object    { return Serving(Import("Endpoints", "a", "web"), "192.0.2.1") }

// driftedMember needs one repair of each sort. It returns what is missing, and what is outdated.
func driftedMember(t *testing.T) (w *world, missing, outdated []Object) {
	w = newMember(t)
	label := Label("a", "app=web")
	external := With(PlainService("a", "db"), "spec: {type: ExternalName, externalName: db.example.com}")
	w.ok(member.Add(ctx, Settings("enableStretchedNetworkPolicy: true")))
	w.add(NewAnnounce("east"), webImport())
	w.frozen(
		Tier("ops"),
		PortImport("a", "web", 80),
		With(PolicyImport("deny"), "spec: {clusternetworkpolicy: "+dropRule+"}"),
		LabelImport(label),

		PlainService("a", "pay"),
		ReadySlice("a", "pay"),
		ServiceExport("a", "pay"),
		Export("east", "Service", "a", "pay"),

		external,
		ServiceExport("a", "db"),

		PortImport("b", "taken", 80),
		PlainService("b", "antrea-mc-taken"),
		Serving(Import("Endpoints", "b", "taken"), "192.0.2.1"),

		Serving(Import("Endpoints", "b", "fine"), "192.0.2.1"),
		Serving(Endpoints("b", "fine"), "192.0.2.1"),
	)
	w.frozen(append(exportsOf("west", "a", "web"), PolicyExport("", "deny"), LabelExport("west", label))...)

	changed := []Object{
		webEndpoints(),
		With(Policy("deny"), "spec: {priority: 2, tier: ops, egress: [{action: Allow}]}"),
	}
	going := []Object{With(LabelIdentity(label), "spec: {id: 2}"), Export("east", "Service", "a", "db")}
	w.live(changed[0])
	w.ok(member.Add(ctx, changed[1])) // as a user, since Antrea's own version of a policy may be held
	w.expect(true, changed[1])
	w.garbage(going...)
	missing = []Object{Service("a", "web"), ServiceImport("a", "web"), Export("east", "Endpoints", "a", "pay")}
	return w, missing, append(changed, going...)
}

// content has all that a repair or an undrain may write, without what differs from run to run.
func (w *world) content() []string {
	clusterIP := func(name string) string {
		return `"` + Field(w.orEmpty(PlainService("a", name)), "spec", "clusterIP") + `"`
	}
	placeholders := strings.NewReplacer(clusterIP("antrea-mc-web"), "WEB", clusterIP("pay"), "PAY")
	fields := []string{
		JSON(w.current(Service("a", "web")), "spec.ports"),
		JSON(w.current(ServiceImport("a", "web")), "spec.ips"),
		JSON(w.current(webEndpoints()), "subsets"),
		JSON(w.current(Policy("deny")), "spec"),
		JSON(w.current(LabelIdentity(Label("a", "app=web"))), "spec.id"),
		JSON(w.current(Export("east", "Endpoints", "a", "pay")), "spec.endpoints.subsets"),
	}
	return strings.Split(placeholders.Replace(strings.Join(fields, "\n")), "\n")
}

func (w *world) orEmpty(object Object) Object {
	if current := w.current(object); current != nil {
		return current
	}
	return object
}

func (w *world) checkRepaired() {
	w.t.Helper()
	const port = `"ports":[{"port":80,"protocol":"TCP"}]`
	assert.Equal(w.t, []string{
		`[{"port":80,"protocol":"TCP","targetPort":80}]`,
		"[WEB]",
		`[{"addresses":[{"ip":"192.0.2.1"}],` + port + `}]`,
		`{"appliedTo":[{"podSelector":{}}],"ingress":[{"action":"Drop"}],"priority":1,"tier":"ops"}`,
		"1",
		`[{"addresses":[{"ip":PAY}],` + port + `}]`,
	}, w.content())
	w.checkClean()
}

func TestDriftIsReportedAndThenRepaired(t *testing.T) {
	w, missing, outdated := driftedMember(t)
	drifted, taken := Names(append(missing, outdated...)), PlainService("b", "antrea-mc-taken")

	looked := w.once(0, member)
	assert.Equal(t, Names(missing), looked.With("missing"))
	assert.Equal(t, Names(outdated), looked.With("outdated"))
	assert.Equal(t, "foreign NameTaken", looked.Verdict(taken))
	assert.Equal(t, "mcgc repair", looked.Repair)
	status := w.run(0, member, "status", "--role=member", "--recheck=0").stdout.String()
	assert.Regexp(t, `outdated +endpoints +Endpoints +a/antrea-mc-web`, status)
	w.once(0, member, "--dry-run", "--exit-code")
	assert.Equal(t, drifted, w.once(4, member, "--repair", "--dry-run", "--exit-code").With("would-repair"))
	assert.Empty(t, w.requests(changes))

	w.ok(member.Merge(ctx, webEndpoints(), `{"metadata":{"labels":{"team":"a"}}}`))
	backup := t.TempDir()
	assert.Equal(t, drifted, w.once(0, member, "--repair", "--grace=300ms", "--backup-dir="+backup).With("repaired"))
	w.checkRepaired()
	labels := w.current(webEndpoints()).GetLabels()
	assert.Equal(t, map[string]string{"team": "a"}, labels, "only what is compared is touched")
	assert.Nil(t, w.current(Endpoints("b", "taken")))
	saved, _ := filepath.Glob(filepath.Join(backup, "*.yaml"))
	require.Len(t, saved, 3, "the export is in a folder of its own")
	text, err := os.ReadFile(saved[1])
	assert.Contains(t, string(text), "192.0.2.66", err)
	assert.Equal(t, []string{"DriftFound", "Repaired"}, w.eventReasons(member))

	w.forgetRequests()
	assert.Equal(t, Names([]Object{taken}), w.once(0, member, "--repair").With("foreign"))
	assert.Empty(t, w.requests(changes))
}

func TestRepairComponentSufficesAndGivesUpAFight(t *testing.T) {
	w, _, _ := driftedMember(t)
	p := w.controller(member, w.install(member, "overlays/repair")...)
	p.awaitMetric(7, "mcgc_repairs_total")
	w.checkRepaired()

	undo := func() {
		w.ok(member.Patch(ctx, webEndpoints(), client.Merge, client.FieldOwner("argocd-controller")))
	}
	for repairs := range 2 {
		undo()
		p.awaitMetric(float64(8+repairs), "mcgc_repairs_total")
	}
	undo()
	p.awaitMetric(1, "mcgc_hold", "Contested")
	w.await("status to show the hold", func() bool { return strings.Contains(w.status(member), "Hold Contested") })
	assert.Regexp(t, `in the controller: .*\n  Endpoints a/antrea-mc-web\n`, w.status(member))
	p.stop()
	assert.Contains(t, JSON(w.current(webEndpoints()), "subsets"), "192.0.2.66")
	assert.Regexp(t, `"Contested".*antrea-mc-web.*argocd-controller`, p.stderr.String())
	assert.NotContains(t, p.stderr.String(), "forbidden")
}

var importMovesOn = move{
	name: "the import moves on",
	do:   func(w *world) { w.ok(leader.Patch(ctx, Serving(webImport(), "192.0.2.2"), client.Merge)) },
	check: func(w *world, listed []string) {
		if slices.Contains(listed, "resourceimports") {
			assert.Contains(w.t, JSON(w.current(webEndpoints()), "subsets"), `"192.0.2.2"`)
		}
	},
}

var namesTaken = move{name: "users take the names", do: func(w *world) {
	users := []Object{webEndpoints(), Service("a", "web"), Policy("deny")}
	w.forget(users...)
	for _, object := range users {
		w.ok(member.Purge(ctx, object))
		object.SetAnnotations(nil)
	}
	w.frozen(users...)
}}

var memberEvicted = move{
	name:         "the member is evicted",
	stopsRepairs: true,
	do: func(w *world) {
		w.ok(leader.Purge(ctx, NewAnnounce("east")))
		w.forget(LabelIdentity(Label("a", "app=web")), Export("east", "Service", "a", "db"))
		w.forgetRequests()
	},
	check: func(w *world, listed []string) {
		limit := 2 // the write that was under way, which may be a delete and a create
		if slices.Contains(listed, "memberclusterannounces") {
			limit = 0
		}
		assert.LessOrEqual(w.t, len(w.requests(changes)), limit)
	},
}

// exportRewritten is Antrea replacing the export whole, which ends the drain.
var exportRewritten = move{name: "Antrea rewrites the export", do: func(w *world) {
	export := Export("east", "Endpoints", "a", "pay")
	export.SetResourceVersion(w.current(export).GetResourceVersion())
	w.forget(export)
	w.ok(leader.Update(ctx, export))
	w.freeze(export)
}}

// drainedEast has east heard again since its drain, and north drained for good reason.
func drainedEast(t *testing.T) (*world, []Object) {
	w := newWorld(t)
	drained := func(id, name string, announce Object) Object {
		const notReady = "spec: {endpoints: {subsets: " +
			"[{notReadyAddresses: [{ip: 192.0.2.9}], ports: [{port: 80, protocol: TCP}]}]}}"
		export := With(Export(id, "Endpoints", "a", name), notReady)
		return Annotated(export, "mcgc/drained", announce.GetAnnotations()["touch-ts"])
	}
	north := Announce("north", time.Minute)
	w.live(NewAnnounce("east"), drained("east", "pay", Announce("east", time.Minute)), NewAnnounce("west"))
	w.frozen(append(exportsOf("west", "a", "web"), north, drained("north", "web", north))...)
	w.frozen(Serving(webImport(), AddressOf("west")))
	return w, nil
}

func TestLeaderManifestsSufficeToUndrain(t *testing.T) {
	w, _ := drainedEast(t)
	swept := w.run(0, leader, append(w.install(leader, "leader/job"), skipImports, "-o=json")...).report()
	pay := w.current(Export("east", "Endpoints", "a", "pay"))
	assert.Equal(t, []string{Name(pay)}, swept.With("undrained"))
	const ready = `[{"addresses":[{"ip":"192.0.2.9"}],"ports":[{"port":80,"protocol":"TCP"}]}]`
	assert.Equal(t, ready, JSON(pay, "spec.endpoints.subsets"))
	assert.Empty(t, pay.GetAnnotations())
	assert.Equal(t, []string{"MemberUndrained"}, w.eventReasons(leader))
}
