package check_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// BenchmarkBadDay is a whole check and its output, on a leader whose members all export the same Services.
// Ten times the members may take at most twelve times the work. hack/scaling.sh counts that.
func BenchmarkBadDay(b *testing.B) {
	for _, state := range []struct {
		name, reason string
		spoil        func(f fleet)
	}{
		{"large-policy", checks.NoGateway, fleet.exportLargePolicy},
		{"port-change", checks.ExportConflict, fleet.changePort},
		{"silent", checks.MemberSilent, func(f fleet) { f.silence(f.ids[:len(f.ids)*4/10]) }},
		{"drained", checks.Drained, fleet.drainATenth},
		{"one-cidr", checks.CIDROverlap, fleet.shareOneCIDR},
		{"no-imports", checks.ImportPending, func(f fleet) { f.hub.Remove(f.hub.Objects("ResourceImport")...) }},
	} {
		for _, members := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s=%d", state.name, members), func(b *testing.B) {
				f := newFleet(b, members)
				state.spoil(f)

				b.ReportAllocs()
				var result *check.Result
				for b.Loop() {
					result = f.check(b.Context())
					require.NoError(b, render.Write(io.Discard, render.Table, result, render.Check))
					require.NoError(b, render.Write(io.Discard, "json", result, render.Check))
				}
				hasReason := func(p check.Problem) bool { return p.Reason == state.reason }
				require.True(b, slices.ContainsFunc(result.Problems, hasReason), "%.1000s", fmt.Sprint(causes(result)))
			})
		}
	}
}

const fleetServices = 5

// fleet has only the leader's context.
type fleet struct {
	*world
	ids []string
}

func newFleet(b *testing.B, members int) fleet {
	f := fleet{world: newWorld(b)}
	for m := range members {
		f.ids = append(f.ids, fmt.Sprint("m", m))
		f.hub.Put(fake.Heard(f.ids[m], 0).Created(time.Hour))
	}
	for s := range fleetServices {
		name := fmt.Sprint("app", s)
		var merged []fake.Subset
		for m, id := range f.ids {
			own := fake.At(fmt.Sprintf("10.%d.%d.%d", m/250, m%250, 1+s))
			merged = append(merged, own...)
			f.hub.Put(fake.Export(id, "Service", "shop", name).On(80))
			f.hub.Put(fake.Export(id, "Endpoints", "shop", name).Serving(own...))
		}
		f.hub.Put(fake.Import("ServiceImport", "shop", name).On(80))
		f.hub.Put(fake.Import("Endpoints", "shop", name).Serving(merged...))
	}
	return f
}

func (f fleet) exportLargePolicy() {
	blocks := strings.Repeat(`{"ipBlock":{"cidr":"192.0.2.0/24"}},`, 40_000)
	rules := `[{"action":"Drop","from":[` + blocks + `{"scope":"ClusterSet"}]}]`
	imported := fake.Import(fake.ACNPKind, "", "large").Ruling("ops", rules)
	f.hub.Put(imported, fake.ExportBehind(imported))
}

func (f fleet) changePort() {
	for _, id := range f.ids {
		f.hub.Put(fake.Export(id, "Service", "shop", "app0").On(81).Conflicted())
	}
}

func (f fleet) silence(ids []string) {
	for _, id := range ids {
		f.hub.Put(fake.Heard(id, 2*time.Minute))
	}
}

func (f fleet) drainATenth() {
	drained := f.ids[:len(f.ids)/10]
	f.silence(drained)
	for _, id := range drained {
		for s := range fleetServices {
			export := f.hub.Current(fake.Export(id, "Endpoints", "shop", fmt.Sprint("app", s)))
			f.hub.Put(export.Drained(metav1.NewTime(fake.Ago(2 * time.Minute))))
		}
	}
}

func (f fleet) shareOneCIDR() {
	for _, id := range f.ids {
		for _, info := range []fake.Object{fake.ClusterInfoExport(id), fake.ClusterInfoResourceImport(id)} {
			f.hub.Put(info.Via(id, "192.0.2.1").Advertising("10.0.0.0/8"))
		}
	}
}
