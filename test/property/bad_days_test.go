package property_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// BenchmarkBadDay is the leader role's work where all members export the same Services, and something is amiss.
// Ten times the members may take at most twelve times the work. hack/scaling.sh counts that.
func BenchmarkBadDay(b *testing.B) {
	for _, state := range []struct {
		name string
		run  func(*testing.B, int)
	}{
		{"drain-a-tenth", drainATenth},
		{"drain-all", drainAll},
		{"undrain-a-tenth", undrainATenth},
		{"maintenance", keepMaintenance},
		{"mass-eviction", evictMany},
		{"mass-return", evictAndReturnMany},
	} {
		for _, members := range []int{50, 500} {
			b.Run(fmt.Sprintf("%s=%d", state.name, members), func(b *testing.B) { state.run(b, members) })
		}
	}
}

const (
	fleetServices  = 5
	podsPerService = 5
)

// fleet is a leader whose members all export the same Services.
type fleet struct {
	*fake.Server
	ids []string
}

// newFleet has the first members drained by order, as the imports show.
func newFleet(b *testing.B, members, drained int) fleet {
	f := fleet{Server: fake.NewServer(b, "leader", fake.Namespace(leader.DefaultStateNamespace))}
	for m := range members {
		f.ids = append(f.ids, fmt.Sprint("m", m))
	}
	for s := range fleetServices {
		name := fmt.Sprint("app", s)
		var merged []fake.Subset
		for m, id := range f.ids {
			var pods []fake.Subset
			for pod := range podsPerService {
				pods = append(pods, fake.At(fmt.Sprintf("10.%d.%d.%d", m/250, m%250, s*podsPerService+pod))...)
			}
			export := fake.Export(id, "Endpoints", "a", name).Serving(pods...)
			if m < drained {
				export = export.Drained(metav1.NewTime(fake.Ago(time.Hour)))
				export = export.Annotated("mcgc/drained-by-order", leader.DefaultStateNamespace)
			}
			f.Put(export, fake.Export(id, "Service", "a", name).On(80))
			merged = append(merged, export.Spec.Endpoints.Subsets...)
		}
		f.Put(fake.Import("ServiceImport", "a", name).On(80), fake.Import("Endpoints", "a", name).Serving(merged...))
	}

	state := &store.Store{Cluster: f.Cluster, Namespace: leader.DefaultStateNamespace}
	for _, id := range f.ids[:drained] {
		require.NoError(b, orders.NewStore(state, fake.LeaderNamespace).Give(b.Context(), orders.Drain, id))
	}
	f.hear(f.ids, 0)
	return f
}

func (f fleet) hear(ids []string, silence time.Duration) {
	for _, id := range ids {
		f.Put(fake.Heard(id, silence+fake.Epoch.Sub(f.Time())))
	}
}

func (f fleet) role() *leader.Role {
	options := fake.LeaderOptions()
	options.ParkFor = day
	return leader.New(f.Cluster, options)
}

// dryRun does not count the reading, which would hide the cost of the judging.
func dryRun(b *testing.B, role stale.Role, outcome report.Outcome, want int) {
	engine := fake.Engine(role)
	engine.DryRun = true
	engine.Reader = &frozen{views: map[*kube.Collection]mirror.View{}}
	sweep := engine.Sweep(b.Context()).Report
	for b.Loop() {
		sweep = engine.Sweep(b.Context()).Report
	}
	require.Empty(b, sweep.Errors)
	require.Equal(b, want, sweep.Summary[outcome], "%v", sweep.Summary)
}

func drainATenth(b *testing.B, members int) {
	f := newFleet(b, members, 0)
	drain := &leader.Maintenance{Role: f.role(), Members: f.ids[:members/10]}
	dryRun(b, drain, report.WouldDrain, members/10*fleetServices)
}

// One member must stay, to serve for all the others.
func drainAll(b *testing.B, members int) {
	f := newFleet(b, members, 0)
	dryRun(b, &leader.Maintenance{Role: f.role(), Members: f.ids}, report.WouldDrain, (members-1)*fleetServices)
}

func undrainATenth(b *testing.B, members int) {
	f := newFleet(b, members, members/10)
	dryRun(b, &leader.Maintenance{Role: f.role(), All: true, Undrain: true}, report.Waiting, members/10*fleetServices)
}

// Antrea has rewritten one export of a member in maintenance.
func keepMaintenance(b *testing.B, members int) {
	f := newFleet(b, members, members/10)
	f.Put(fake.Export(f.ids[0], "Endpoints", "a", "app0").Serving(fake.At("10.200.0.1")...))
	dryRun(b, f.role(), report.WouldDrain, 1)
}

const exportsPerMember = 2 * fleetServices

// evictFortyPercent returns the members that it has parked.
func evictFortyPercent(b *testing.B, members int) (fleet, []string) {
	f := newFleet(b, members, 0)
	silent := f.ids[:members*4/10]
	f.hear(silent, day)
	sweep := fake.Engine(f.role()).Sweep(b.Context()).Report
	require.Equal(b, len(silent)*(1+exportsPerMember), sweep.Summary[report.Deleted], "%v", sweep.Summary)
	return f, silent
}

func evictMany(b *testing.B, members int) {
	for b.Loop() {
		evictFortyPercent(b, members)
	}
}

func evictAndReturnMany(b *testing.B, members int) {
	for b.Loop() {
		f, parked := evictFortyPercent(b, members)
		f.hear(f.ids, 0)
		sweep := fake.Engine(f.role()).Sweep(b.Context()).Report
		require.Equal(b, len(parked)*exportsPerMember, sweep.Summary[report.Restored], "%v", sweep.Summary)
	}
}
