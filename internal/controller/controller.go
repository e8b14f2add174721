// Package controller runs an engine for as long as the process lives.
package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Options configure the process around the engine.
type Options struct {
	LeaderElect                  bool
	LeaseNamespace, LeaseName    string
	MetricsAddress, ProbeAddress string
	// Holds names the role's holds, for the metrics.
	Holds []string
	// Events may be nil.
	Events *events.Recorder
	Log    logr.Logger
	// Elected, if set, runs once this process is the one that sweeps.
	Elected func(context.Context)
	// Check, if set, adds the problems to the report of each look, and returns the time within which it needs another.
	// It may call changed, from any goroutine, to have one at once.
	Check func(_ context.Context, _ stale.Result, changed func()) time.Duration
	// Servers, if set, says who serves each Service in the view of the latest look. Each scrape calls it.
	Servers func(mirror.View) []leader.Server
	// Swept, if set, gets the report of each look.
	Swept func(*report.Report)
}

// Run sweeps until the context ends. It supplies the engine's Reader.
func Run(ctx context.Context, config *rest.Config, engine *stale.Engine, options Options) error {
	mgr, err := manager.New(config, manager.Options{
		Logger:                        withoutShutdownErrors(ctx, options.Log),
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

	loop := NewLoop(engine, options)
	// The probes ask nothing of any cluster: a restart would not bring one back.
	if err := errors.Join(
		mgr.Add(loop),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
		ctrlmetrics.Registry.Register(loop.metrics),
	); err != nil {
		return err
	}
	if options.Elected != nil {
		if err := mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			options.Elected(ctx)
			return nil
		})); err != nil {
			return err
		}
	}
	return mgr.Start(ctx)
}
