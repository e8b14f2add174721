package mirror

import (
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// LookupGuard notices a lookup in a collection that could not be read. Such a lookup finds nothing, which
// must not pass for "not there". It is no mistake once Err, Forbidden or Reached has been asked about it.
type LookupGuard struct {
	// unread has the collections that have failed, and that nobody has asked about.
	unread  []*kube.Collection
	misread *kube.Collection
}

// Guard returns a view for one goroutine, with a guard on the collections. That is nil if all of them were read.
func Guard(view View, collections []*kube.Collection) (View, *LookupGuard) {
	view.guard = nil
	for _, collection := range collections {
		if table := view.tables[collection]; table == nil || table.failure() == nil {
			continue
		}
		if view.guard == nil {
			view.guard = &LookupGuard{}
		}
		view.guard.unread = append(view.guard.unread, collection)
	}
	return view, view.guard
}

// Misread returns a collection in which there was such a lookup, or nil.
func (g *LookupGuard) Misread() *kube.Collection {
	if g == nil {
		return nil
	}
	return g.misread
}

func (g *LookupGuard) noteQuestion(collections []*kube.Collection) {
	if g != nil {
		g.unread = slices.DeleteFunc(g.unread, func(c *kube.Collection) bool { return slices.Contains(collections, c) })
	}
}

// lookInto returns the table that a lookup is to use.
func (v View) lookInto(collection *kube.Collection) *table {
	if v.guard != nil && slices.Contains(v.guard.unread, collection) {
		v.guard.misread = collection
	}
	return v.tables[collection]
}
