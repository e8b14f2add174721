package property_test

import (
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

const day = 24 * time.Hour

// These names are chosen so that different combinations collide when they are joined by dashes.
var (
	clusterIDs = []string{"east", "east-1", "east-a", "east-1-a", "west"}
	namespaces = []string{"a", "a-b", "b"}
	names      = []string{"c", "b-c", "c-d", "antrea-mc-c"}
)

var everyHold = []string{"MassDeletion", "FleetSilent", "EmptyLeader", "LeaderRebuilt", "PolicyWithoutExport"}

func pick[T any](t *rapid.T, what string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, what)
}

func maybe(t *rapid.T, what string) bool { return rapid.Bool().Draw(t, what) }

func rarely(t *rapid.T, what string) bool { return rapid.IntRange(0, 7).Draw(t, what) == 5 }

// world is a generated ClusterSet. An object that is in neither garbage nor orphaned must stay.
type world struct {
	t       *rapid.T
	servers []*fake.Server
	taken   sets.Set[string]
	garbage sets.Set[string]
	// orphaned are the objects that depend on an export which the first run deletes.
	orphaned sets.Set[string]
}

func newWorld(t *rapid.T, servers ...*fake.Server) *world {
	return &world{
		t:        t,
		servers:  servers,
		taken:    sets.New[string](),
		garbage:  sets.New[string](),
		orphaned: sets.New[string](),
	}
}

// add reports false if an ambiguous name is taken, as a real create would.
func (w *world) add(server *fake.Server, o fake.Object, garbage bool) bool {
	if w.taken.Has(o.ID()) {
		return false
	}
	w.taken.Insert(o.ID())
	server.Put(o)
	if garbage {
		w.garbage.Insert(o.ID())
	}
	return true
}

// dependent adds an object that may be marked keep, or be slow to go. It reports
// whether the object outlasts a sweep.
func (w *world) dependent(server *fake.Server, o fake.Object, sourceGone bool) (stays bool) {
	states := []string{"plain", "plain", "plain", "plain", "plain", "plain", "finalized", "terminating"}
	if o.Kind != "Service" { // its mark covers other objects too
		states = append(states, "labelled", "annotated")
	}
	switch pick(w.t, o.ID(), states...) {
	case "labelled":
		o = o.Kept()
		sourceGone = false
	case "annotated":
		o = o.Annotated("mcgc/keep", "true")
		sourceGone = false
	case "finalized":
		o = o.Finalized("example.com/slow")
	case "terminating":
		o = o.Terminating(0)
		sourceGone = false
	}
	w.add(server, o, sourceGone)
	return !sourceGone || len(o.Finalizers) > 0
}

// run returns a one-shot run's report, and what the servers lost by it.
func (w *world) run(engine *stale.Engine) (*report.Report, []string) {
	deleted := func() sets.Set[string] {
		all := sets.New[string]()
		for _, server := range w.servers {
			all.Insert(server.Deleted()...)
		}
		return all
	}
	before := deleted()
	sweep := engine.Once(w.t.Context())
	require.Empty(w.t, sweep.Errors)
	require.Empty(w.t, fake.Listed(sweep, report.Failed))
	return sweep, sets.List(deleted().Difference(before))
}

// check asserts the properties that both roles share.
func (w *world) check(role func(maxDeletePercent int) stale.Role) {
	t := w.t
	percent := pick(t, "--max-delete-percent", 50, 100, 10)
	grace := pick(t, "--grace", stale.None, 30*time.Second)
	engine := func(force ...string) *stale.Engine {
		engine := fake.Engine(role(percent))
		engine.MaxDeletePercent = percent
		engine.Grace = grace
		engine.Force = force
		return engine
	}

	dry := engine()
	dry.DryRun = true
	dry.Grace = stale.None
	dryRunReport, _ := w.run(dry)
	for _, server := range w.servers {
		require.Empty(t, server.Writes(), "a dry run changes nothing")
	}

	first, deleted := w.run(engine())
	require.Subset(t, sets.List(w.garbage), deleted, "nothing live, kept or foreign goes")
	require.ElementsMatch(t, deleted, fake.Listed(dryRunReport, report.WouldDelete),
		"a dry run lists what the real run deletes")
	require.ElementsMatch(t, deleted, fake.Listed(first, report.Deleted), "the report is true")
	if len(first.Holds) == 0 {
		require.ElementsMatch(t, sets.List(w.garbage), deleted, "all garbage goes when no hold stands")
	}

	_, second := w.run(engine())
	require.Subset(t, sets.List(w.orphaned), second, "a second run deletes only what the first has orphaned")

	deleted = append(deleted, second...)
	for range 2 {
		_, forced := w.run(engine(everyHold...))
		deleted = append(deleted, forced...)
	}
	require.ElementsMatch(t, sets.List(w.garbage.Union(w.orphaned)), deleted,
		"force takes the rest of the garbage, and nothing else")
}
