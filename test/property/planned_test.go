package property_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	state "github.com/multicluster-gc/mcgc/internal/state/store"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/internal/command/repair"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

// However orders come and go, each Service keeps an address, each member in maintenance
// is drained of all that a member in service has too, and then nothing is written any more.
func TestOrdersInAnySequence(t *testing.T) {
	ids := []string{"a", "b", "c"}
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			hub := fake.NewServer(t, "leader")
			exports := map[string][]fake.Object{}
			for i, service := range []string{"web", "pay"} {
				var addresses []string
				for j, id := range ids {
					if j == i || maybe(rt, id+" serves "+service) {
						address := fmt.Sprintf("10.%d.0.%d", j, i)
						addresses = append(addresses, address)
						export := fake.Export(id, "Endpoints", "shop", service).Serving(fake.At(address)...)
						exports[service] = append(exports[service], export)
						hub.Put(export, fake.Export(id, "Service", "shop", service))
					}
				}
				hub.Put(fake.Import("Endpoints", "shop", service).Serving(fake.At(addresses...)...))
			}
			for _, id := range ids {
				hub.Beat(rt, id)
			}
			engine := fake.Engine(leader.New(hub.Cluster, fake.LeaderOptions()))
			engine.SkipRules = []string{"resource-import"} // no Antrea runs here, so the imports do not follow
			controller := running.Start(rt, engine)
			namespace := &state.Store{Cluster: hub.Cluster, Namespace: leader.DefaultStateNamespace}
			store := orders.NewStore(namespace, fake.LeaderNamespace)
			isDrained := func(export fake.Object) bool { return hub.Current(export).Annotations["mcgc/drained"] != "" }
			getsTraffic := func(export fake.Object) bool { return !isDrained(export) }

			ordered := sets.New[string]()
			for range 6 {
				id := pick(rt, "member", ids...)
				switch pick(rt, "event", "drain", "drain", "undrain", "rewrite") {
				case "drain":
					require.NoError(rt, store.Give(rt.Context(), orders.Drain, id))
					ordered.Insert(id)
				case "undrain":
					command := &leader.Maintenance{
						Role:    leader.New(hub.Cluster, leader.Options{}),
						Members: []string{id},
						Undrain: true,
					}
					require.Empty(rt, fake.Engine(command).Once(rt.Context()).Errors)
					ordered.Delete(id)
				case "rewrite":
					hub.Put(pick(rt, "export", exports["web"]...))
				}
				for range pick(rt, "tenths of a second", 0, 3, 9, 25) {
					controller.After(100 * time.Millisecond)
					for service, each := range exports {
						require.True(rt, slices.ContainsFunc(each, getsTraffic), "%s has no address", service)
					}
				}
			}

			controller.After(3 * time.Second)
			for _, each := range exports {
				isOrdered := func(e fake.Object) bool { return ordered.Has(e.Spec.ClusterID) }
				inService := slices.DeleteFunc(slices.Clone(each), isOrdered)
				serving := slices.DeleteFunc(slices.Clone(each), isDrained)
				if len(inService) > 0 {
					require.Equal(rt, fake.IDs(inService...), fake.IDs(serving...))
				} else {
					require.Len(rt, serving, 1)
				}
			}
			writes := len(hub.Writes())
			controller.After(time.Minute)
			require.Len(rt, hub.Writes(), writes)
		})
	})
}

// Whatever happens between the question and the answer, a repair writes only to what it has shown.
// If nothing happens, it writes to all of that.
func TestRepairWritesOnlyWhatItHasShown(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			w := newDriftWorld(t, rt)
			var later []mishap
			for _, m := range w.mishaps {
				if rarely(rt, m.object.ID()+" comes later") {
					later = append(later, m)
				} else {
					m.happen()
				}
			}
			look := func() *repair.Plan {
				engine := w.engine(true)
				engine.Grace = stale.None
				cluster := &repair.Cluster{
					Role:    engine.Role,
					Options: engine.Options,
					Place:   published.Place{Cluster: w.east.Cluster, StateNamespace: "mcgc-system"},
				}
				set := repair.Set{Clusters: []*repair.Cluster{cluster}}
				return repair.Look(rt.Context(), []repair.Set{set}, func(string) {})
			}
			plan := look()
			shown := fake.Listed(plan.Preview()[0].Report, report.WouldRepair)
			require.Empty(rt, append(w.east.Writes(), w.hub.Writes()...))

			for _, m := range later {
				m.happen()
			}
			began := time.Now()
			plan.Apply(rt.Context(), 30*time.Second)
			require.Less(rt, time.Since(began), time.Minute, "it waits one grace period")
			repaired := fake.Listed(plan.Done()[0].Report, report.Repaired)
			require.Subset(rt, shown, repaired)
			if len(later) == 0 {
				require.ElementsMatch(rt, shown, repaired)
			}
			look().Apply(rt.Context(), 0)
			w.checkRight()
		})
	})
}
