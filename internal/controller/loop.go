package controller

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/internal/controller/metrics"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// A change waits for a sweep for restFactor times as long as judging takes,
	// within these bounds. So judging takes a small share of the time in a large
	// cluster that never stops changing, and a small cluster is swept at once.
	restFactor  = 400
	minDebounce = 100 * time.Millisecond
	maxDebounce = 30 * time.Second
	// An urgent change waits only urgentRestFactor times as long as judging takes, and at most minDebounce.
	// Traffic goes to the wrong member meanwhile.
	urgentRestFactor = 4

	// idleSweep keeps the metrics current when nothing happens. It sends no request.
	idleSweep = time.Minute

	firstRetry = time.Second
	lastRetry  = 30 * time.Second
)

// everything is the queue's only key: holds are properties of sets, so each
// reconcile judges the whole set.
var everything = reconcile.Request{NamespacedName: types.NamespacedName{Name: "sweep"}}

// Loop has the engine look at each change and each deadline.
type Loop struct {
	engine  *stale.Engine
	check   func(context.Context, stale.Result, func()) time.Duration
	servers func(mirror.View) []leader.Server
	swept   func(*report.Report)
	cache   *mirror.Cache
	metrics *metrics.Metrics
	events  *events.Recorder
	journal journal
	queue   workqueue.TypedRateLimitingInterface[reconcile.Request]
	retries workqueue.TypedRateLimiter[reconcile.Request]

	// judging is the time.Duration that the latest sweep took to judge.
	judging atomic.Int64
	// queued spares the queue all changes but the first since a sweep began.
	queued atomic.Bool
}

// NewLoop takes over the engine's Reader and Wrote.
func NewLoop(engine *stale.Engine, options Options) *Loop {
	r := &Loop{
		engine:  engine,
		check:   options.Check,
		servers: options.Servers,
		swept:   options.Swept,
		events:  options.Events,
		journal: journal{log: options.Log},
		metrics: metrics.New(engine.Role.Name(), options.Holds),
		retries: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, lastRetry),
	}
	engine.Wrote = r.metrics.Wrote
	return r
}

// Start runs until the context ends, and then until the writes in flight have. A manager calls it once
// this replica holds the Lease, so one on standby caches nothing, and keeps the Lease until it returns.
func (r *Loop) Start(ctx context.Context) error {
	sweeps, err := controller.NewUnmanaged("mcgc-"+r.engine.Role.Name(), controller.Options{
		Reconciler:         r,
		Logger:             r.journal.log,
		UsePriorityQueue:   new(false),
		SkipNameValidation: new(true),
	})
	if err != nil {
		return err
	}
	begin := func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		r.queue = queue
		r.cache = mirror.NewCache(ctx, r.changed)
		r.engine.Reader = r.cache
		queue.Add(everything)
		return nil
	}
	if err := sweeps.Watch(source.Func(begin)); err != nil {
		return err
	}

	var recording sync.WaitGroup
	if r.events != nil {
		recording.Go(func() { r.events.Run(ctx) })
	}
	if err := sweeps.Start(ctx); err != nil {
		return err
	}
	last := r.engine.Drain()
	r.journal.write(last, true)
	recording.Wait()
	if r.events != nil {
		r.events.Record(last)
		r.events.Flush(ctx)
	}
	return nil
}

func (r *Loop) changed(urgent bool) {
	judging := time.Duration(r.judging.Load())
	if urgent {
		r.queue.AddAfter(everything, min(urgentRestFactor*judging, minDebounce))
	} else if !r.queued.Swap(true) {
		rest := min(restFactor*judging, maxDebounce)
		r.queue.AddAfter(everything, max(rest, minDebounce))
	}
}

// workEnded is told that a proof has been read, or that writes have ended.
// What waits for a proof is due already, so it does not also wait for changes to gather.
func (r *Loop) workEnded(last bool) {
	if last {
		r.queue.Add(everything)
	} else {
		r.changed(false)
	}
}

// Reconcile looks, and requeues for the next deadline. Its writes go on after
// it, with the controller's own context. It returns no error, because the
// queue's backoff would override that deadline.
func (r *Loop) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	if ctx.Err() != nil {
		return reconcile.Result{}, nil
	}
	r.queued.Store(false)
	began := time.Now()
	result := r.engine.Look(ctx, r.workEnded)
	if result.View != nil { // a plan that fails has not read all that the next will need
		r.cache.Prune()
	}
	r.judging.Store(int64(result.Judging))

	took := time.Since(began)
	if r.check != nil {
		result.Wake.In(r.check(ctx, result, func() { r.queue.Add(everything) }))
	}
	if view := result.View; view != nil && r.servers != nil {
		r.metrics.ObserveServers(func() []leader.Server { return r.servers(*view) })
	}
	r.metrics.Observe(result.Report, took)
	r.journal.write(result.Report, ctx.Err() != nil)
	if r.events != nil {
		r.events.Record(result.Report)
	}
	if r.swept != nil {
		r.swept(result.Report)
	}
	if result.Report.Summary.Writes() > 0 {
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
