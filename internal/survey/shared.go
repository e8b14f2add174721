package survey

import (
	"context"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// shared is one copy of a leader's collections, for all its members to judge by. It is
// their stale.Reader. It does not keep the order of their reads, so it serves dry runs only.
type shared struct {
	mirror.Direct
	cluster *kube.Cluster
	// byToken is set if the leader is read with a member's rights.
	byToken   bool
	imports   mirror.Of[*antrea.Import]
	exports   mirror.Of[*antrea.Witness]
	announces mirror.Of[*antrea.Announce]

	// view is that of the present look once read is closed.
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
	view := s.Direct.Read(ctx, slices.DeleteFunc(slices.Clone(collections), func(c *kube.Collection) bool { return s.copyOf(c) != nil }))
	for _, wanted := range collections {
		if own := s.copyOf(wanted); own != nil {
			<-s.read
			view = view.With(s.view.Lend(own, wanted))
		}
	}
	return view
}

// leaderReader is shared for the leader role, which has its own records of exports.
type leaderReader struct{ *shared }

func (r leaderReader) Read(ctx context.Context, collections []*kube.Collection) mirror.View {
	var view mirror.View
	for _, wanted := range collections {
		switch own := r.copyOf(wanted); {
		case own == r.exports.Collection:
			view = view.With(mirror.Convert(r.view, r.exports, wanted, func(w *antrea.Witness) *antrea.Export { return &w.Export }))
		case own == nil && r.byToken: // what is parked, which no member may read
			view = view.With(mirror.Empty(wanted))
		default:
			view = view.With(r.shared.Read(ctx, []*kube.Collection{wanted}))
		}
	}
	return view
}
