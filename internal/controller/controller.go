// Package controller runs an engine for as long as the process lives.
package controller

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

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

// Options configure the process around the engine.
type Options struct {
	LeaderElect                  bool
	LeaseNamespace, LeaseName    string
	MetricsAddress, ProbeAddress string
	// Holds names the role's holds, for the metrics.
	Holds  []string
	Events *events.Recorder
	Log    logr.Logger
}

// Run sweeps until the context ends. It supplies the engine's Reader.
func Run(ctx context.Context, config *rest.Config, engine *stale.Engine, options Options) error {
	mgr, err := manager.New(config, manager.Options{
		Logger:                        options.Log,
		LeaderElection:                options.LeaderElect,
		LeaderElectionNamespace:       options.LeaseNamespace,
		LeaderElectionID:              options.LeaseName,
		LeaderElectionReleaseOnCancel: true,
		Metrics:                       metricsserver.Options{BindAddress: options.MetricsAddress},
		HealthProbeBindAddress:        options.ProbeAddress,
	})
	if err != nil {
		return fmt.Errorf("cannot start: %w; check --health-probe-bind-address", err)
	}

	r := &reconciler{
		engine: engine, events: options.Events, journal: journal{log: options.Log},
		metrics: metrics.New(engine.Role.Name(), options.Holds),
		retries: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, lastRetry),
	}
	sweeps, err := controller.New("mcgc-"+engine.Role.Name(), mgr, controller.Options{Reconciler: r, UsePriorityQueue: new(false)})
	if err != nil {
		return err
	}
	// The probes ask nothing of any cluster: a restart would not bring one back.
	if err := errors.Join(
		sweeps.Watch(source.Func(r.start)),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
		ctrlmetrics.Registry.Register(r.metrics),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// everything is the queue's only key: holds are properties of sets, so each
// reconcile judges the whole set.
var everything = reconcile.Request{NamespacedName: types.NamespacedName{Name: "sweep"}}

type reconciler struct {
	engine  *stale.Engine
	cache   *mirror.Cache
	metrics *metrics.Metrics
	events  *events.Recorder
	journal journal
	retries workqueue.TypedRateLimiter[reconcile.Request]

	debounce atomic.Int64
	// queued spares the queue all changes but the first since a sweep began.
	queued atomic.Bool
}

// start runs once this replica holds the Lease, so one on standby caches nothing.
func (r *reconciler) start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	r.cache = mirror.NewCache(ctx, func(urgent bool) {
		if urgent {
			queue.AddAfter(everything, minDebounce)
		} else if !r.queued.Swap(true) {
			queue.AddAfter(everything, max(time.Duration(r.debounce.Load()), minDebounce))
		}
	})
	r.engine.Reader, r.engine.HeadStarts = r.cache, true
	queue.Add(everything)
	return nil
}

// Reconcile sweeps, and requeues for the next deadline. It returns no error,
// because the queue's own backoff would override that deadline.
func (r *reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	r.queued.Store(false)
	began := time.Now()
	result := r.engine.Sweep(ctx)
	r.cache.Prune()
	r.debounce.Store(int64(min(restFactor*result.Judging, maxDebounce)))

	r.metrics.Observe(result.Report, time.Since(began))
	r.journal.write(result.Report, ctx.Err() != nil)
	r.events.Record(ctx, result.Report)

	next := idleSweep
	if len(result.Report.Errors) > 0 {
		next = r.retries.When(everything)
	} else {
		r.retries.Forget(everything)
	}
	return reconcile.Result{RequeueAfter: max(result.Wake.Until(next), time.Millisecond)}, nil
}
