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
	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

const (
	// healthyWatch is how long a watch must last for its end to be routine.
	healthyWatch = time.Second
	// forbiddenRest spaces the attempts once a refusal has lasted: it may be meant to.
	forbiddenRest = time.Minute
)

// feed keeps one collection's table current.
type feed struct {
	collection *kube.Collection
	changed    func(urgent bool)
	stop       context.CancelFunc
	first      sync.WaitGroup
	current    atomic.Pointer[table]
	used       bool
}

func startFeed(ctx context.Context, collection *kube.Collection, freshness kube.Freshness,
	changed func(urgent bool),
) *feed {
	ctx, stop := context.WithCancel(ctx)
	f := &feed{collection: collection, stop: stop, changed: func(urgent bool) {
		if ctx.Err() == nil {
			changed(urgent)
		}
	}}
	f.first.Add(1)
	go f.run(ctx, freshness)
	return f
}

// run lets only its first list be old, so that the cache never goes back in time by itself.
func (f *feed) run(ctx context.Context, freshness kube.Freshness) {
	initial := wait.Backoff{
		Duration: 500 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: math.MaxInt, Cap: 15 * time.Second,
	}
	for backoff, refused := initial, false; ; freshness = kube.Current {
		lasted, err := f.listAndWatch(ctx, freshness)
		if lasted {
			backoff = initial
		}
		switch {
		case errors.Is(err, kube.ErrSilent), errors.Is(err, kube.ErrRolledBack):
			klog.FromContext(ctx).Info("Listing again", "why", err.Error())
		case err == nil, lasted && apierrors.IsResourceExpired(err): // routine: the next list replaces the table
		default:
			f.publish(&table{err: err})
		}
		rest := max(backoff.Step(), kube.RetryAfter(err))
		if apierrors.IsForbidden(err) && refused && rest >= initial.Cap {
			rest = forbiddenRest
		}
		refused = apierrors.IsForbidden(err) // an API server that is starting refuses everything for a moment
		if !pace.Sleep(ctx, rest) {
			return
		}
	}
}

// listAndWatch serves one list for as long as watches can keep it current, and
// reports whether any of them lasted.
func (f *feed) listAndWatch(ctx context.Context, freshness kube.Freshness) (lasted bool, err error) {
	listed := list(ctx, f.collection, freshness, f.current.Load())
	if listed.err != nil {
		return false, listed.err
	}
	if listed.revision == "" { // not served, so there is nothing to watch
		f.publish(listed)
		return false, nil
	}
	watch, err := f.collection.Watch(ctx, listed.revision)
	for ; err == nil; err = watch.Resume(ctx) {
		f.publish(listed)
		opened := time.Now()
		err := watch.Follow(ctx, func(object kube.Object, gone bool) { f.apply(listed, object, gone) })
		if time.Since(opened) < healthyWatch {
			return lasted, err
		}
		lasted = true
		if needsNewList(err) {
			return lasted, err
		}
	}
	return lasted, err
}

func (f *feed) apply(listed *table, object kube.Object, gone bool) {
	c := f.collection
	if c.Watched != nil {
		c.Watched(object)
	}
	keysChanged := listed.apply(object, gone)
	if c.KeysOnly && !keysChanged {
		return
	}
	isPressing := c.Pressing != nil && c.Pressing(object)
	f.changed(isPressing || keysChanged && c.Urgent)
}

// needsNewList reports whether a watch has ended in such a way that it cannot be resumed.
func needsNewList(err error) bool {
	var refusal *apierrors.StatusError
	return errors.As(err, &refusal) || errors.Is(err, kube.ErrSilent) || errors.Is(err, kube.ErrRolledBack)
}

func (f *feed) publish(next *table) {
	switch previous := f.current.Swap(next); {
	case previous == nil:
		f.first.Done()
	case previous != next:
		f.changed(false)
	}
}
