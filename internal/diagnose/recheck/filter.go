package recheck

import "k8s.io/apimachinery/pkg/util/sets"

// Filter lets through the differences that two looks in a row have seen. Each look has one of its own.
// Two looks have seen the same difference if they give it the same key.
type Filter[K comparable] struct {
	// earlier is nil at the first look.
	earlier, seen sets.Set[K]
}

// NewFilter returns the filter of one look. Earlier is that of the look before, or nil at the first.
func NewFilter[K comparable](earlier *Filter[K]) *Filter[K] {
	filter := &Filter[K]{seen: sets.New[K]()}
	if earlier != nil {
		filter.earlier = earlier.seen
	}
	return filter
}

// Observe records a difference that may be in transit, and reports whether it counts.
// Each one counts at the first look, since there may be no second.
func (f *Filter[K]) Observe(key K) (counts bool) {
	f.seen.Insert(key)
	return f.earlier == nil || f.earlier.Has(key)
}

// Unsettled reports whether this look has observed a difference that may be in transit.
func (f *Filter[K]) Unsettled() bool { return f.seen.Len() > 0 }
