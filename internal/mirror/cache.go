package mirror

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/internal/kube"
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
			c.feeds[collection] = startFeed(c.lifetime, collection, c.changed)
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

// Confirm replaces the view's sources by fresh lists, and watches them as
// Direct does. The dependents are read already, so the clusters are asked side by side.
func (*Cache) Confirm(ctx context.Context, view View, sources []*kube.Collection) View {
	byCluster := map[*kube.Cluster][]*kube.Collection{}
	for _, source := range sources {
		byCluster[source.Cluster] = append(byCluster[source.Cluster], source)
	}
	fresh := make(chan View)
	for _, sources := range byCluster {
		go func() { fresh <- Direct{}.Read(ctx, sources) }()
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

// feed keeps one collection's table current.
type feed struct {
	collection *kube.Collection
	changed    func(urgent bool)
	stop       context.CancelFunc
	first      sync.WaitGroup
	current    atomic.Pointer[table]
	used       bool
}

// healthyWatch is how long a watch must last for its end to be routine.
const healthyWatch = time.Second

func startFeed(ctx context.Context, collection *kube.Collection, changed func(urgent bool)) *feed {
	ctx, stop := context.WithCancel(ctx)
	f := &feed{collection: collection, changed: changed, stop: stop}
	f.first.Add(1)
	go f.run(ctx)
	return f
}

func (f *feed) run(ctx context.Context) {
	initial := wait.Backoff{Duration: 500 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: math.MaxInt, Cap: 15 * time.Second}
	backoff := initial
	// Only the first list may be old, so that the cache never goes back in time.
	for freshness := kube.Recent; ; freshness = kube.Current {
		lasted, err := f.listAndWatch(ctx, freshness)
		if lasted {
			backoff = initial
		}
		// An expired revision is routine: the next list replaces the table.
		if err != nil && (!lasted || !apierrors.IsResourceExpired(err)) {
			f.publish(&table{err: err})
		}
		if !kube.Sleep(ctx, max(backoff.Step(), kube.RetryAfter(err))) {
			return
		}
	}
}

// listAndWatch serves one list for as long as watches can keep it current, and
// reports whether any of them lasted.
func (f *feed) listAndWatch(ctx context.Context, freshness kube.Freshness) (lasted bool, err error) {
	listed := list(ctx, f.collection, freshness)
	if listed.err != nil {
		return false, listed.err
	}
	if listed.revision == "" { // not served, so there is nothing to watch
		f.publish(listed)
		return false, nil
	}
	for revision := listed.revision; ; lasted = true {
		watch, err := f.collection.Watch(ctx, revision)
		if err != nil {
			return lasted, err
		}
		f.publish(listed)
		opened := time.Now()
		err = watch.Follow(func(object kube.Object, gone bool) {
			if keysChanged := listed.apply(object, gone); keysChanged || !f.collection.KeysOnly {
				f.changed(keysChanged && f.collection.Urgent)
			}
		})
		if time.Since(opened) < healthyWatch {
			return lasted, err
		}
		if refusal := (*apierrors.StatusError)(nil); errors.As(err, &refusal) {
			return true, err
		}
		revision = watch.Revision
	}
}

func (f *feed) publish(next *table) {
	switch previous := f.current.Swap(next); {
	case previous == nil:
		f.first.Done()
	case previous != next:
		f.changed(false)
	}
}
