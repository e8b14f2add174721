package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// catchUp lets a new watch replay what happened since its list before the
// first delete consults it. The API has no signal for "you are up to date".
const catchUp = 100 * time.Millisecond

// Direct reads from the API servers every time. One-shot commands use it.
type Direct struct{}

// Read lists the collections one after another, in the order given.
func (Direct) Read(ctx context.Context, collections []*kube.Collection) View {
	return View{}.Relist(ctx, collections)
}

// Relist reads the collections as Direct does. The result shares the records that have not changed.
func (v View) Relist(ctx context.Context, collections []*kube.Collection) View {
	view := View{tables: make(map[*kube.Collection]*table, len(collections))}
	unreachable := map[*kube.Cluster]*table{} // wait for a dead server once, not once per kind
	for _, collection := range collections {
		listed := unreachable[collection.Cluster]
		if listed == nil {
			listed = list(ctx, collection, kube.Current, v.tables[collection])
		}
		if kube.IsUnreachable(listed.err) {
			unreachable[collection.Cluster] = listed
		}
		view.tables[collection] = listed
	}
	return view
}

// Confirm watches the sources from the view's lists on, which are fresh
// already, until the context ends. A source whose watch breaks turns into an error.
func (Direct) Confirm(ctx context.Context, view View, sources []*kube.Collection) View {
	for _, source := range sources {
		listed := view.tables[source]
		if listed.failure() != nil || listed.revision == "" {
			continue
		}
		watch, err := source.Watch(ctx, listed.revision)
		if err != nil {
			listed.fail(err)
			continue
		}
		go func() {
			err := watch.Follow(ctx, listed.hear)
			if ctx.Err() == nil {
				listed.fail(fmt.Errorf("a watch that guards the deletes broke: %w", err))
			}
		}()
	}
	if len(sources) > 0 {
		pace.Sleep(ctx, catchUp)
	}
	return view
}

// longList is the size from which it pays to read only what has changed.
const longList = 1000

// paysToListChanges is false where the filter needs whole objects: each that it has refused would pass for changed.
func paysToListChanges(collection *kube.Collection, earlier *table) bool {
	isLong := earlier != nil && earlier.size() >= longList
	filtersByMetadata := collection.Filter == nil || collection.MayPass != nil
	return isLong && filtersByMetadata && collection.FromMetadata == nil
}

// list takes an earlier copy of the collection, or nil, and shares the records that have not changed.
func list(ctx context.Context, collection *kube.Collection, freshness kube.Freshness, earlier *table) *table {
	if paysToListChanges(collection, earlier) {
		listed := newTable()
		revision, err := collection.ListChanges(ctx, earlier.twin, listed.add)
		if err == nil {
			return listed.finish(revision)
		}
		// A plain list needs no right to get, and does not mind an object that is replaced meanwhile.
	}

	var listed *table
	var revision string
	err := kube.Retry(ctx, func() (err error) {
		listed = newTable()
		revision, err = collection.List(ctx, freshness, func(object kube.Object) {
			listed.add(cmp.Or(earlier.twin(object.Metadata()), object))
		})
		freshness = kube.Current // which comes in pages, and so may succeed where one long reply has not
		return err
	})
	switch {
	case errors.Is(err, kube.ErrNotServed) && collection.EmptyIfUnserved:
		return newTable()
	case err != nil:
		return &table{err: err}
	}
	return listed.finish(revision)
}
