package member_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// proofs notes the kinds that were listed as proof.
type proofs struct {
	mirror.Direct
	kinds []string
}

func (p *proofs) Confirm(ctx context.Context, view mirror.View, sources []*kube.Collection) mirror.View {
	for _, source := range sources {
		p.kinds = append(p.kinds, source.Kind)
	}
	return p.Direct.Confirm(ctx, view, sources)
}

// What blocks a Service may go while the sweep confirms something else. The
// Service is then due, so it needs its proof too.
func TestBlockedServiceIsConfirmedWithTheRest(t *testing.T) {
	fake.Run(t, "beside a stale export", func(t *testing.T) {
		blocked, export := fake.Service("a", "b"), fake.ClusterInfoExport("east")
		east := fake.NewServer(t, "member", fake.ClusterSet("east"), blocked, fake.Endpoints("a", "b"))
		hub := fake.NewServer(t, "leader", fake.Import("Endpoints", "a", "b"), export)
		engine, reader := fake.Engine(member.New(east.Cluster, fake.MemberOptions(hub))), &proofs{}
		engine.Reader = reader

		fake.Expect(t, engine.Sweep(t.Context()).Report, []fake.Finding{
			gone("cluster-info-export", export, "this cluster has no Gateway in namespace kube-system"),
			blocked.Is("service", report.Waiting, "Blocked",
				"the leader has no ResourceImport for Service a/b; it goes once Endpoints a/antrea-mc-b is gone"),
		}, east, hub)
		assert.Contains(t, reader.kinds, "ResourceImport")
	})
}
