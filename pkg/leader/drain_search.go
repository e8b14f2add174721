package leader

import (
	"slices"
	"sync"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// A thousand members may export one Service, and a hundred of them may be drained. So that none of those goes through
// all the others, a plan remembers the best covers that its last search for that Service has found.

// coverTest picks the covers that a particular export may have.
type coverTest func(cover *antrea.Export) bool

// ofAnotherMember accepts a cover whatever orders there are.
func ofAnotherMember(export *antrea.Export) coverTest {
	return func(cover *antrea.Export) bool { return cover.ClusterID != export.ClusterID }
}

// allowedByOrders also leaves out the covers that an order rules out.
func (j *drainJudge) allowedByOrders(view mirror.View, export *antrea.Export) coverTest {
	return func(cover *antrea.Export) bool {
		return cover.ClusterID != export.ClusterID && j.mayCover(view, cover.ClusterID, export.ClusterID)
	}
}

// coverSearches is safe for the writes of one plan to share. Its zero value is ready to use.
type coverSearches struct {
	mu      sync.Mutex
	byNeeds map[coverNeeds]coverSearch
}

// coverSearch has the best two members' covers, since the best may be the very member that asks.
// If neither passes a coverTest, no other does.
type coverSearch struct {
	best   []*antrea.Export
	stamps [4]mirror.Stamp
}

func (s *coverSearches) get(needs coverNeeds) coverSearch {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byNeeds[needs]
}

func (s *coverSearches) set(needs coverNeeds, search coverSearch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byNeeds == nil {
		s.byNeeds = map[coverNeeds]coverSearch{}
	}
	s.byNeeds[needs] = search
}

// findCover returns nil if there is none. What it remembers is only a hint: it checks a cover on the view again, and
// believes that there is none only if nothing has changed since its search.
func (j *drainJudge) findCover(view mirror.View, needs coverNeeds, accepts coverTest) *antrea.Export {
	stamps := [...]mirror.Stamp{
		view.Stamp(j.exports.Collection),
		view.Stamp(j.imports.Collection),
		view.Stamp(j.announces.Collection),
		view.Stamp(j.orders.Collection),
	}
	earlier := j.searches.get(needs)
	stillHolds := earlier.stamps == stamps
	for _, known := range earlier.best {
		cover, exists := j.exports.Named(view, known.Namespace, known.Name)
		isStillAnOffer := exists && cover.Offers == needs.service && cover.Serving != nil && !cover.Terminating()
		switch {
		case !isStillAnOffer || !j.meets(view, needs, cover):
			stillHolds = false // time alone can silence a member
		case accepts(cover):
			return cover
		}
	}
	if stillHolds {
		return nil
	}

	best := j.bestCovers(view, needs)
	j.searches.set(needs, coverSearch{best, stamps})
	if at := slices.IndexFunc(best, accepts); at >= 0 {
		return best[at]
	}
	return nil
}

// bestCovers prefers a member that has no order, and then the one whose order is newest. That may cover for most.
func (j *drainJudge) bestCovers(view mirror.View, needs coverNeeds) (best []*antrea.Export) {
	isBetter := func(a, b *antrea.Export) bool {
		_, isOrdered := j.rankOf(view, b.ClusterID)
		return isOrdered && j.mayCover(view, a.ClusterID, b.ClusterID)
	}
	for cover := range j.exports.Under(view, needs.service) {
		isOfSameMember := func(other *antrea.Export) bool { return other.ClusterID == cover.ClusterID }
		if slices.ContainsFunc(best, isOfSameMember) || !j.meets(view, needs, cover) {
			continue
		}
		place := slices.IndexFunc(best, func(other *antrea.Export) bool { return isBetter(cover, other) })
		if place < 0 {
			place = len(best)
		}
		best = slices.Insert(best, place, cover)
		if len(best) < 2 {
			continue
		}
		best = best[:2]
		if _, isOrdered := j.rankOf(view, best[1].ClusterID); !isOrdered {
			break // none is better than these
		}
	}
	return best
}
