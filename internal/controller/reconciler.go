package controller

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/multicluster-gc/mcgc/internal/events"
	"github.com/multicluster-gc/mcgc/internal/metrics"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// A change waits for a sweep for restFactor times as long as judging takes,
	// within these bounds. So a large cluster that never stops changing costs
	// under one percent of a core, and a small one is swept at once.
	restFactor  = 300
	minDebounce = 100 * time.Millisecond
	maxDebounce = 10 * time.Second

	// idleSweep keeps the metrics current when nothing happens. It sends no request.
	idleSweep = time.Minute

	firstRetry = time.Second
	lastRetry  = 30 * time.Second
)

// everything is the queue's only key: holds are properties of sets, so each
// reconcile judges the whole set.
var everything = reconcile.Request{NamespacedName: types.NamespacedName{Name: "sweep"}}

type reconciler struct {
	// looking gives the engine to one goroutine at a time.
	looking sync.Mutex
	engine  *stale.Engine
	cache   *mirror.Cache
	metrics *metrics.Metrics
	events  *events.Recorder
	journal journal
	queue   workqueue.TypedRateLimitingInterface[reconcile.Request]
	retries workqueue.TypedRateLimiter[reconcile.Request]

	debounce atomic.Int64
	// queued spares the queue all changes but the first since a sweep began.
	queued atomic.Bool
}

func newReconciler(engine *stale.Engine, options Options) *reconciler {
	r := &reconciler{
		engine: engine, events: options.Events, journal: journal{log: options.Log},
		metrics: metrics.New(engine.Role.Name(), options.Holds),
		retries: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, lastRetry),
	}
	engine.Wrote = r.metrics.Wrote
	return r
}

// start runs once this replica holds the Lease, so one on standby caches nothing.
func (r *reconciler) start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	r.looking.Lock()
	defer r.looking.Unlock()
	r.queue, r.cache = queue, mirror.NewCache(ctx, r.changed)
	r.engine.Reader = r.cache
	queue.Add(everything)
	return nil
}

func (r *reconciler) changed(urgent bool) {
	if urgent {
		r.queue.AddAfter(everything, minDebounce)
	} else if !r.queued.Swap(true) {
		r.queue.AddAfter(everything, max(time.Duration(r.debounce.Load()), minDebounce))
	}
}

// Reconcile looks, and requeues for the next deadline. Its writes go on after
// it, with the controller's own context. It returns no error, because the
// queue's backoff would override that deadline.
func (r *reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	r.looking.Lock()
	defer r.looking.Unlock()
	if ctx.Err() != nil {
		return reconcile.Result{}, nil
	}
	r.queued.Store(false)
	began := time.Now()
	result := r.engine.Look(ctx, r.changed)
	if result.Planned { // a plan that fails has not read all that the next will need
		r.cache.Prune()
	}
	r.debounce.Store(int64(min(restFactor*result.Judging, maxDebounce)))

	r.metrics.Observe(result.Report, time.Since(began))
	r.journal.write(result.Report, ctx.Err() != nil)
	r.events.Record(ctx, result.Report)
	if result.Report.Summary.Deeds() > 0 {
		r.changed(false) // or the gauges would go on showing what is done
	}

	next := idleSweep
	if len(result.Report.Errors) > 0 {
		next = r.retries.When(everything)
	} else {
		r.retries.Forget(everything)
	}
	return reconcile.Result{RequeueAfter: max(result.Wake.Until(next), time.Millisecond)}, nil
}

// drainAtTheEnd keeps the Lease until the writes in flight have ended, and tells of them.
func (r *reconciler) drainAtTheEnd(ctx context.Context) error {
	<-ctx.Done()
	r.looking.Lock()
	defer r.looking.Unlock()
	last := r.engine.Drain()
	r.journal.write(last, true)
	r.events.Record(ctx, last)
	return nil
}
