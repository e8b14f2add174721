package property_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// BenchmarkSweep measures a dry run on a view that is read already. Ten times
// the objects may take at most twelve times the work and memory. hack/scaling.sh counts the work.
func BenchmarkSweep(b *testing.B) {
	for _, bench := range []struct {
		name  string
		build func(*testing.B, int) (role stale.Role, garbage int)
	}{{"member/pods", largeMember}, {"leader/exports", largeLeader}, {"leader/merged", mergedLeader}} {
		for _, size := range []int{2_000, 20_000} {
			b.Run(fmt.Sprintf("%s=%d", bench.name, size), func(b *testing.B) {
				role, garbage := bench.build(b, size)
				engine := fake.Engine(role)
				engine.DryRun, engine.Reader = true, &frozen{views: map[*kube.Collection]mirror.View{}}
				sweep := engine.Sweep(b.Context()).Report

				b.ReportAllocs()
				for b.Loop() {
					sweep = engine.Sweep(b.Context()).Report
				}
				require.Empty(b, sweep.Errors)
				require.Equal(b, garbage, sweep.Summary[report.WouldDelete])
			})
		}
	}
}

// frozen reads once, like the cache of a cluster in which nothing changes.
type frozen struct {
	mirror.Direct
	// views tells a role's reads apart by the collection that they end with.
	views map[*kube.Collection]mirror.View
}

func (f *frozen) Read(ctx context.Context, collections []*kube.Collection) mirror.View {
	last := collections[len(collections)-1]
	if _, read := f.views[last]; !read {
		f.views[last] = f.Direct.Read(ctx, collections)
	}
	return f.views[last]
}

// largeMember has, for every 100 Pods, a namespace, 50 label identities and 5
// Services, each imported and exported. A fifth of them have lost their source.
func largeMember(b *testing.B, pods int) (role stale.Role, garbage int) {
	east, hub := fake.NewServer(b, "member", fake.ClusterSet("east")), fake.NewServer(b, "leader")
	for i := range pods / 2 {
		namespace, name, live := fmt.Sprint("ns", i/50), fmt.Sprint("app", i), i/10%5 != 0
		label, app := fake.AppLabel(namespace, name), "renamed"
		east.Put(fake.Namespace(namespace), fake.LabelIdentity(label))
		hub.Put(fake.LabelExport("east", label))
		if live {
			app = name
			hub.Put(fake.LabelImport(label))
		} else {
			garbage++ // its LabelIdentity waits for that export to go
		}
		east.Put(
			fake.New("Pod", namespace, name+"-0").Labelled("app", app),
			fake.New("Pod", namespace, name+"-1").Labelled("app", app),
		)
		if i%10 != 0 {
			continue
		}

		east.Put(fake.Service(namespace, name), fake.Endpoints(namespace, name), fake.ServiceImport(namespace, name))
		hub.Put(fake.Export("east", "Service", namespace, name), fake.Export("east", "Endpoints", namespace, name))
		if live {
			east.Put(fake.New("ServiceExport", namespace, name))
			hub.Put(fake.Import("ServiceImport", namespace, name), fake.Import("Endpoints", namespace, name))
		} else {
			garbage += 2
		}
	}
	return member.New(east.Cluster, fake.MemberOptions(hub)), garbage
}

// largeLeader has members of 100 exports each, with their imports. Of every ten
// members, one is dead and one is protected. There is an orphaned import for each.
func largeLeader(b *testing.B, exports int) (role stale.Role, garbage int) {
	hub := fake.NewServer(b, "leader")
	for m := range exports / 100 {
		id, silence := fmt.Sprint("m", m), time.Duration(0)
		if m%10 == 0 {
			silence = 2 * day
			garbage += 1 + 100
		}
		hub.Put(fake.Heard(id, silence), fake.Import("ServiceImport", id, "orphan"))
		garbage++
		for i := range 50 {
			name := fmt.Sprint("app", i)
			export, label := fake.Export(id, "Service", id, name), fake.AppLabel(id, name)
			if m%10 == 1 && i == 0 {
				export = export.Kept()
			}
			hub.Put(
				export,
				fake.Import("ServiceImport", id, name),
				fake.LabelExport(id, label),
				fake.LabelImport(label),
			)
		}
	}
	options := fake.LeaderOptions()
	options.StaleAfter = day
	return leader.New(hub.Cluster, options), garbage
}

// mergedLeader is healthy. It has 200 members, and each Service is exported by ten of them.
func mergedLeader(b *testing.B, exports int) (role stale.Role, garbage int) {
	const members, exporters = 200, 10
	hub := fake.NewServer(b, "leader")
	for s := range exports / exporters / 2 {
		name := fmt.Sprint("app", s)
		var addresses []string
		for i := range exporters {
			member := (s*exporters + i) % members
			id, address := fmt.Sprint("m", member), fmt.Sprintf("10.%d.%d.%d", member, s/250, s%250)
			hub.Put(fake.Heard(id, 0), fake.Export(id, "Service", "a", name).On(80))
			hub.Put(fake.Export(id, "Endpoints", "a", name).Serving(fake.At(address)...))
			addresses = append(addresses, address)
		}
		hub.Put(fake.Import("ServiceImport", "a", name).On(80))
		hub.Put(fake.Import("Endpoints", "a", name).Serving(fake.At(addresses...)...))
	}
	return leader.New(hub.Cluster, fake.LeaderOptions()), 0
}
