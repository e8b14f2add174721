package survey

import (
	"context"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// shared is one copy of a leader's collections, for all its members to judge by. It is
// their stale.Reader. It does not keep the order of their reads, so it serves dry runs only.
type shared struct {
	mirror.Direct
	cluster *kube.Cluster
	// byToken is set if the leader is read with a member's rights.
	byToken   bool
	imports   mirror.Of[*antrea.Import]
	exports   mirror.Of[*antrea.RemoteExport]
	announces mirror.Of[*antrea.Announce]

	// view belongs to the present look. It may be used once read is closed.
	view mirror.View
	read chan struct{}
}

// copyOf returns nil for a collection that is not shared.
func (s *shared) copyOf(wanted *kube.Collection) *kube.Collection {
	for _, own := range []*kube.Collection{s.imports.Collection, s.exports.Collection, s.announces.Collection} {
		if wanted.Cluster == s.cluster && wanted.Kind == own.Kind && wanted.Namespace == own.Namespace {
			return own
		}
	}
	return nil
}

// Read lists the member's own collections while the leader's are being read.
func (s *shared) Read(ctx context.Context, collections []*kube.Collection) mirror.View {
	isShared := func(c *kube.Collection) bool { return s.copyOf(c) != nil }
	view := s.Direct.Read(ctx, slices.DeleteFunc(slices.Clone(collections), isShared))
	for _, wanted := range collections {
		if own := s.copyOf(wanted); own != nil {
			<-s.read
			view = view.With(s.view.Lend(own, wanted))
		}
	}
	return view
}

// leaderReader serves the shared copy to the leader role, which has its own record type for exports.
type leaderReader struct{ *shared }

func (r leaderReader) Read(ctx context.Context, collections []*kube.Collection) mirror.View {
	var view mirror.View
	for _, wanted := range collections {
		own := r.copyOf(wanted)
		switch {
		case own == r.exports.Collection:
			toExport := func(w *antrea.RemoteExport) *antrea.Export { return &w.Export }
			view = view.With(mirror.Convert(r.view, r.exports, wanted, toExport))
		case own == nil && r.byToken && !orders.AreIn(wanted): // what is parked, which no member may read
			view = view.With(mirror.Empty(wanted))
		default:
			view = view.With(r.shared.Read(ctx, []*kube.Collection{wanted}))
		}
	}
	return view
}
