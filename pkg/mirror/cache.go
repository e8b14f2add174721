package mirror

import (
	"context"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Cache keeps the collections that are read from it up to date by watching
// them. It stands in for informers, which go on serving their last contents
// when a list or watch fails, where mcgc must see "unknown".
//
// Its methods are for one goroutine.
type Cache struct {
	lifetime context.Context
	changed  func(urgent bool)
	feeds    map[*kube.Collection]*feed
}

// NewCache returns a cache that calls changed after each change or failure.
// Its watches end with the context.
func NewCache(ctx context.Context, changed func(urgent bool)) *Cache {
	return &Cache{lifetime: ctx, changed: changed, feeds: map[*kube.Collection]*feed{}}
}

// Read returns the cached collections. For one that is new to the cache, it
// waits until the first list has succeeded or failed.
func (c *Cache) Read(_ context.Context, collections []*kube.Collection) View {
	for _, collection := range collections {
		if c.feeds[collection] == nil {
			c.feeds[collection] = startFeed(c.lifetime, collection, kube.Recent, c.changed)
		}
	}
	view := View{tables: make(map[*kube.Collection]*table, len(collections))}
	for _, collection := range collections {
		feed := c.feeds[collection]
		feed.used = true
		feed.first.Wait()
		view.tables[collection] = feed.current.Load()
	}
	return view
}

// Refresher is a reader whose views may be old.
type Refresher interface {
	Refresh(ctx context.Context, view View, collections []*kube.Collection) View
}

// Refresh lists the collections anew and watches them from there, in case
// their watches have fallen silent. It returns the view with those lists.
func (c *Cache) Refresh(ctx context.Context, view View, collections []*kube.Collection) View {
	for _, collection := range collections {
		c.feeds[collection].stop()
		c.feeds[collection] = startFeed(c.lifetime, collection, kube.Current, c.changed)
	}
	return view.With(c.Read(ctx, collections))
}

// Confirm replaces the view's sources by fresh lists, and watches them as
// Direct does. The dependents are read already, so the clusters are asked side by side.
func (*Cache) Confirm(ctx context.Context, view View, sources []*kube.Collection) View {
	byCluster := map[*kube.Cluster][]*kube.Collection{}
	for _, source := range sources {
		byCluster[source.Cluster] = append(byCluster[source.Cluster], source)
	}
	fresh := make(chan View)
	for _, sources := range byCluster {
		go func(cached View) { fresh <- cached.Relist(ctx, sources) }(view)
	}
	for range byCluster {
		view = view.With(<-fresh)
	}
	return Direct{}.Confirm(ctx, view, sources)
}

// Prune drops the collections that have not been read since the last Prune,
// such as those of a former leader.
func (c *Cache) Prune() {
	for collection, feed := range c.feeds {
		if !feed.used {
			feed.stop()
			delete(c.feeds, collection)
		}
		feed.used = false
	}
}
