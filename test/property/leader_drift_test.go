package property_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

// mergeWorld is a leader whose imports have had mishaps.
type mergeWorld struct {
	t   *rapid.T
	hub *fake.Server
	// right has the imports that a repair must write, as they must end up. Nothing else may be written.
	right []fake.Object
}

// addImport adds an import that is right, lost, edited or kept. It is repaired only if that is allowed.
func (w *mergeWorld) addImport(right, edited fake.Object, mayRepair bool) {
	switch pick(w.t, right.ID(), "fine", "lost", "edited", "kept") {
	case "fine":
		w.hub.Put(right)
		return
	case "kept":
		w.hub.Put(edited.Kept())
		return
	case "edited":
		w.hub.Put(edited)
	}
	if mayRepair {
		w.right = append(w.right, right)
	}
}

func (w *mergeWorld) addService(number int, name string) {
	var addresses []string
	mayRepair := true
	for i, id := range []string{"east", "north", "west"}[:pick(w.t, "exporters", 1, 2, 3)] {
		address := fmt.Sprintf("10.%d.0.%d", i, number)
		ports := fake.Export(id, "Service", "a", name).On(80)
		serving := fake.Export(id, "Endpoints", "a", name).Serving(fake.At(address)...)
		if i > 0 && rarely(w.t, "trouble") {
			mayRepair = false
			switch pick(w.t, "which", "conflict", "other ports", "ports leave", "addresses leave", "labels") {
			case "conflict":
				ports = ports.On(81).Conflicted()
			case "other ports":
				ports = ports.On(81)
			case "ports leave":
				ports = ports.Terminating(0)
			case "addresses leave":
				serving = serving.Terminating(0)
			case "labels":
				serving = serving.Labelled("sourceName", "other")
			}
		}
		w.hub.Put(ports, serving)
		addresses = append(addresses, address)
	}

	ports := fake.Import("ServiceImport", "a", name).Named("a-" + name + "-service")
	right := ports.On(80)
	right.Spec.ServiceImport.Spec.Type = "ClusterSetIP"
	w.addImport(right, ports.On(82), mayRepair)
	serving := fake.Import("Endpoints", "a", name)
	wrong := pick(w.t, "addresses", addresses[1:], append(slices.Clone(addresses), "10.9.9.9"))
	w.addImport(serving.Serving(fake.At(addresses...)...), serving.Serving(fake.At(wrong...)...), mayRepair)
}

func (w *mergeWorld) addPolicy(name string) {
	export := fake.Export("", fake.ACNPKind, "", name).Ruling("ops", `[{"action":"Drop"}]`).Merged()
	imported := fake.Import(fake.ACNPKind, "", name)
	w.hub.Put(export)
	second := pick(w.t, "second export", "none", "none", "terminating", "live")
	switch second {
	case "terminating":
		w.hub.Put(export.Named(name+"-old").Ruling("ops", `[{"action":"Allow"}]`).Terminating(0))
	case "live":
		w.hub.Put(export.Named(name + "-copy"))
	}
	right, edited := imported.Ruling("ops", `[{"action":"Drop"}]`), imported.Ruling("ops", `[{"action":"Allow"}]`)
	w.addImport(right, edited, second != "live")
}

func leaderEngine(hub *fake.Server, options leader.Options) *stale.Engine {
	options.MaxDeletePercent = 100
	engine := fake.Engine(leader.New(hub.Cluster, options))
	engine.MaxDeletePercent = 100
	return engine
}

func TestLeaderRepair(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			hub := fake.NewServer(t, "leader", fake.Heard("east", 0), fake.Heard("north", 0), fake.Heard("west", 0))
			w := &mergeWorld{t: rt, hub: hub}
			for i, name := range names[:3] {
				w.addService(i, name)
				w.addPolicy(name)
				hub.Put(fake.LabelExport("east", fake.AppLabel("a", name)))
			}
			drifted, before := fake.IDs(w.right...), fake.Versions(hub)
			repairing := leader.Options{Repair: true}

			looked := leaderEngine(hub, leader.Options{}).Once(rt.Context())
			hasObstacle := func(f report.Finding) bool { return f.Obstacle != "" }
			looked.Findings = slices.DeleteFunc(looked.Findings, hasObstacle)
			reported := append(fake.Listed(looked, report.Missing), fake.Listed(looked, report.Outdated)...)
			require.ElementsMatch(rt, drifted, reported)
			dry := leaderEngine(hub, repairing)
			dry.DryRun = true
			require.Equal(rt, drifted, fake.Listed(dry.Once(rt.Context()), report.WouldRepair), "a dry run foretells")
			require.Empty(rt, hub.Writes())

			require.Equal(rt, drifted, fake.Listed(leaderEngine(hub, repairing).Once(rt.Context()), report.Repaired))
			require.Equal(rt, drifted, fake.Changed(before, fake.Versions(hub)), "nothing else is written")
			for _, want := range w.right {
				require.Equal(rt, want.Spec, hub.Current(want).Spec)
			}
			leaderEngine(hub, repairing).Once(rt.Context())
			require.Len(rt, hub.Writes(), len(drifted), "a second sweep writes nothing")
		})
	})
}

// readiness says of each address in the exports or imports whether it is ready.
func readiness(objects ...fake.Object) map[string]bool {
	ready := map[string]bool{}
	for _, o := range objects {
		for _, subset := range o.Spec.Endpoints.Subsets {
			for _, address := range subset.Ready {
				ready[address.IP] = true
			}
			for _, address := range subset.NotReady {
				ready[address.IP] = false
			}
		}
	}
	return ready
}

// No Antrea runs here, so each drain, undrain, eviction and put-back reaches the import by a repair alone.
func TestLeaderRepairFollowsDrainsAndEvictions(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			imported := fake.Import("Endpoints", "b", "c")
			ids := []string{"east", "north", "west"}
			hub := fake.NewServer(t, "leader", imported.Serving(fake.At("10.0.0.0", "10.0.0.1", "10.0.0.2")...))
			silence := map[int]func(){}
			for i, id := range ids {
				serving := fake.Export(id, "Endpoints", "b", "c").Serving(fake.At(fmt.Sprint("10.0.0.", i))...)
				hub.Put(serving, fake.Export(id, "Service", "b", "c").On(80))
				silence[i] = hub.Beat(rt, id)
			}
			engine := leaderEngine(hub, leader.Options{
				Repair:     true,
				DrainAfter: 30 * time.Second,
				StaleAfter: 90 * time.Second,
				ParkFor:    day,
			})
			engine.Grace = 5 * time.Second
			controller := running.Start(rt, engine)

			// West stays, and so covers for the others. Two edits are too few to be Contested.
			edits := 0
			for range rapid.IntRange(1, 4).Draw(rt, "events") {
				i := pick(rt, "member", 0, 1)
				event := pick(rt, "event", "turns", "turns", "edited", "lost")
				switch {
				case event == "edited" && edits < 2:
					hub.Put(imported.Serving(fake.At("10.0.0.0", "10.0.0.2", "10.9.9.9")...))
					edits++
				case event == "lost" && edits < 2:
					hub.Remove(imported)
					edits++
				case silence[i] == nil:
					silence[i] = hub.Beat(rt, ids[i])
				default:
					silence[i]()
					delete(silence, i)
				}
				controller.After(pick(rt, "pause", time.Second, 45*time.Second, 110*time.Second))
			}

			require.Empty(rt, controller.After(2*time.Minute).Holds)
			want := map[string]bool{}
			for i := range maps.Keys(silence) {
				want[fmt.Sprint("10.0.0.", i)] = true
			}
			require.Equal(rt, want, readiness(hub.Objects("ResourceExport")...))
			require.Equal(rt, want, readiness(hub.Current(imported)), "only those who are heard get traffic")
			writes := len(hub.Writes())
			controller.After(30 * time.Second)
			require.Len(rt, hub.Writes(), writes, "it comes to rest")
		})
	})
}
