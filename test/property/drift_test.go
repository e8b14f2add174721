package property_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

// mishap is something that happens to one object. The mishaps of a world touch different objects,
// so any order has the same result.
type mishap struct {
	server *fake.Server
	object fake.Object
	lost   bool
}

func (m mishap) happen() {
	if m.lost {
		m.server.Remove(m.object)
	} else {
		m.server.Put(m.object)
	}
}

// driftWorld is a healthy member, the mishaps that are to befall it, and what must come of them.
type driftWorld struct {
	t         *rapid.T
	east, hub *fake.Server
	mishaps   []mishap
	// right has each object as it must end up, and drifted names those that are not so after the mishaps.
	right   []mishap
	drifted sets.Set[string]
}

// pair adds a source and what is made of it, each in two versions. Either may change, and the latter may be lost.
func (w *driftWorld) pair(sources, objects *fake.Server, source, object func(version int) fake.Object) {
	sources.Put(source(1))
	objects.Put(object(1))
	version, id := 1, object(1).ID()
	switch pick(w.t, id, "fine", "fine", "lost", "edited", "left behind", "followed") {
	case "lost":
		w.mishaps, _ = append(w.mishaps, mishap{objects, object(1), true}), w.drifted.Insert(id)
	case "edited":
		w.mishaps, _ = append(w.mishaps, mishap{objects, object(2), false}), w.drifted.Insert(id)
	case "left behind":
		version, w.mishaps, _ = 2, append(w.mishaps, mishap{sources, source(2), false}), w.drifted.Insert(id)
	case "followed":
		version, w.mishaps = 2, append(w.mishaps, mishap{sources, source(2), false}, mishap{objects, object(2), false})
	}
	w.right = append(w.right, mishap{server: objects, object: object(version)})
}

func newDriftWorld(t *testing.T, rt *rapid.T) *driftWorld {
	w := &driftWorld{
		t:       rt,
		hub:     fake.NewServer(t, "leader"),
		drifted: sets.New[string](),
		east: fake.NewServer(t, "member",
			fake.ClusterSet("east"),
			fake.Namespace("a"),
			fake.New("Tier", "", "ops"),
			fake.Settings("enableStretchedNetworkPolicy: true"),
		),
	}
	w.hub.Beat(rt, "east")
	for i, name := range names[:3] {
		ip := func(version int) string { return fmt.Sprintf("10.0.%d.%d", i, version) }
		rules := func(version int) string { return fmt.Sprintf(`[{"logLabel":"v%d"}]`, version) }
		label := fake.AppLabel("a", name)
		w.pair(w.hub, w.east,
			func(v int) fake.Object { return fake.Import("Endpoints", "a", name).Serving(fake.At(ip(v))...) },
			func(v int) fake.Object { return fake.Endpoints("a", name).Serving(fake.At(ip(v))...) })
		w.pair(w.hub, w.east,
			func(v int) fake.Object { return fake.Import(fake.ACNPKind, "", name).Ruling("ops", rules(v)) },
			func(v int) fake.Object { return fake.ACNP(name).Ruling("ops", rules(v)) })
		w.pair(w.hub, w.east,
			func(v int) fake.Object { return fake.LabelImport(label).WithID(10*i + v) },
			func(v int) fake.Object {
				identity := fake.LabelIdentity(label).WithID(10*i + v)
				identity.Spec.Label = label
				return identity
			})
		w.east.Put(fake.New("ServiceExport", "a", name), fake.ReadySlice("a", name, "172.16.0.1"))
		w.hub.Put(fake.Export("east", "Service", "a", name).On(80))
		w.pair(w.east, w.hub, func(v int) fake.Object { return fake.New("Service", "a", name).On(80).WithIP(ip(v)) },
			func(v int) fake.Object { return fake.Export("east", "Endpoints", "a", name).Serving(fake.At(ip(v))...) })
	}
	w.hub.BackImports()
	return w
}

func (w *driftWorld) engine(repair bool) *stale.Engine {
	options := fake.MemberOptions(w.hub)
	options.Repair = repair
	engine := fake.Engine(member.New(w.east.Cluster, options))
	engine.Grace = 30 * time.Second
	return engine
}

func (w *driftWorld) checkRight() {
	for _, want := range w.right {
		current := want.server.Current(want.object)
		require.Equal(w.t, want.object.Spec, current.Spec, want.object.ID())
		require.Equal(w.t, want.object.Subsets, current.Subsets, want.object.ID())
	}
}

func TestRepair(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			w := newDriftWorld(t, rt)
			for _, m := range w.mishaps {
				m.happen()
			}
			drifted, before := sets.List(w.drifted), fake.Versions(w.east, w.hub)
			looked, dry := w.engine(false).Once(rt.Context()), w.engine(true)
			found := append(fake.Listed(looked, report.Missing), fake.Listed(looked, report.Outdated)...)
			require.ElementsMatch(rt, drifted, found)
			dry.DryRun = true
			foretold := fake.Listed(dry.Once(rt.Context()), report.WouldRepair)
			require.ElementsMatch(rt, drifted, foretold, "a dry run foretells the real one")
			require.Empty(rt, append(w.east.Writes(), w.hub.Writes()...))

			require.ElementsMatch(rt, drifted, fake.Listed(w.engine(true).Once(rt.Context()), report.Repaired))
			changed := fake.Changed(before, fake.Versions(w.east, w.hub))
			wantChanged := drifted
			if len(drifted) > 0 { // only then do the runs wait out grace, during which the member heartbeats
				wantChanged = append(wantChanged, fake.Announce("east").ID())
			}
			require.ElementsMatch(rt, wantChanged, changed, "nothing else is written")
			w.checkRight()

			writes := len(w.east.Writes()) + len(w.hub.Writes())
			require.Empty(rt, w.engine(true).Once(rt.Context()).Findings)
			require.Equal(rt, writes, len(w.east.Writes())+len(w.hub.Writes()), "a second sweep writes nothing")
		})
	})
}

func TestRepairEndsAlikeInAnyOrder(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			w := newDriftWorld(t, rt)
			controller := running.Start(rt, w.engine(true))
			for _, m := range rapid.Permutation(w.mishaps).Draw(rt, "order") {
				time.Sleep(pick(rt, "pause", 0, time.Second, 30*time.Second+100*time.Millisecond))
				m.happen()
			}
			// The latest look may be the one that tells of a repair.
			for _, finding := range controller.After(35 * time.Second).Findings {
				require.Equal(rt, report.Repaired, finding.Outcome, finding.Message)
			}
			w.checkRight()
		})
	})
}

// TestDrainNeverTakesTheLast has members that share one Service fall silent, return and unexport, in any order.
func TestDrainNeverTakesTheLast(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			merged := fake.Import("Endpoints", "b", "c").Serving(fake.At("10.0.0.0", "10.0.0.1", "10.0.0.2")...)
			ids := clusterIDs[:3]
			hub := fake.NewServer(t, "leader", merged)
			export := func(i int) fake.Object {
				return fake.Export(ids[i], "Endpoints", "b", "c").Serving(fake.At(fmt.Sprint("10.0.0.", i))...)
			}
			silence, exporting := map[int]func(){}, sets.New(0, 1, 2)
			for i, id := range ids {
				hub.Put(export(i), fake.Export(id, "Service", "b", "c"))
				silence[i] = hub.Beat(rt, id)
			}
			options := leader.Options{DrainAfter: 30 * time.Second, MaxDeletePercent: 100}
			engine := fake.Engine(leader.New(hub.Cluster, options))
			engine.SkipRules = []string{"resource-import"}
			controller := running.Start(rt, engine)
			drained := func() []int {
				return slices.DeleteFunc(sets.List(exporting), func(i int) bool {
					return len(hub.Current(export(i)).Spec.Endpoints.Subsets[0].Ready) > 0
				})
			}

			for range rapid.IntRange(1, 6).Draw(rt, "events") {
				i := pick(rt, "member", 0, 1, 2)
				event := pick(rt, "event", "turns", "turns", "turns", "unexports")
				switch {
				case event == "unexports":
					hub.Remove(export(i))
					exporting.Delete(i)
				case silence[i] == nil:
					silence[i] = hub.Beat(rt, ids[i])
				default:
					silence[i]()
					delete(silence, i)
				}
				for range pick(rt, "steps of 2 s", 1, 7, 16, 25) {
					controller.After(2 * time.Second)
					require.True(rt, len(exporting) == 0 || len(drained()) < len(exporting), "no address is ready")
					isHeard := func(i int) bool { return silence[i] != nil }
					require.False(rt, slices.ContainsFunc(drained(), isHeard), "a member that is heard is drained")
				}
			}

			controller.After(70 * time.Second)
			if len(silence) == 0 { // it may be the leader's fault, so drains stay for five minutes
				controller.After(5 * time.Minute)
			}
			heard := exporting.Intersection(sets.KeySet(silence))
			var want []int
			if len(heard) > 0 {
				want = sets.List(exporting.Difference(heard))
			}
			require.ElementsMatch(rt, want, drained(), "the end depends on who is silent, and not on the order")
			writes := len(hub.Writes())
			controller.After(time.Minute)
			require.Len(rt, hub.Writes(), writes)
		})
	})
}
