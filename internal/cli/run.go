package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/internal/controller"
	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/internal/controller/monitor"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

func (s *settings) runController(ctx context.Context) error {
	s.isController = true
	cluster, err := s.connect()
	if err != nil {
		return failed(err)
	}
	place := s.publishedAt(cluster)
	if s.role == leader.Name {
		s.earlierTimers = &published.EarlierTimers{Place: place}
	}
	engine, err := s.engineFor(cluster)
	if err != nil {
		return failed(err)
	}
	log := klog.Background()
	ctrllog.SetLogger(log)
	log.Info("Starting", "role", s.role, "version", version())
	self := survey.Participant{Context: s.role, Role: s.role, Namespace: s.namespace, Cluster: cluster.Cluster}
	self.Options = s.optionsFor(&self)
	monitored := monitor.New(engine.Role, self)
	engine.Role = monitored
	options := controller.Options{
		Check:          monitored.AfterSweep,
		LeaderElect:    s.leaderElect,
		LeaseNamespace: place.StateNamespace,
		LeaseName:      place.LeaseName(),
		MetricsAddress: s.metricsAddress,
		ProbeAddress:   s.probeAddress,
		Holds:          s.facts().holds,
		Events:         events.NewRecorder(cluster.Cluster, s.namespace, log),
		Log:            log,
	}
	if !s.dryRun {
		publisher := published.NewPublisher(place, s.publication(), s.leaderElect, log)
		publisher.KeepsOrders = s.role == leader.Name && !s.undrain
		publisher.Earlier = s.earlierTimers
		options.Elected = publisher.Run
		options.Swept = publisher.Observe
	}
	err = controller.Run(ctx, cluster.config, engine, options)
	if err != nil {
		return failed(err)
	}
	return nil
}

func (s *settings) runOnce(ctx context.Context) error {
	if s.dryRun && !s.exitCode {
		s.grace = 0
	}
	engine, cluster, err := s.assemble()
	if err != nil {
		return failed(err)
	}
	return s.conclude(s.sweep(ctx, engine, cluster, engine.Once), render.Sweep).orNil()
}

// bounded returns a context that ends with ctx, or when --timeout runs out. It words the cause itself, because
// the cause ends up in the report.
func (s *settings) bounded(ctx context.Context) (_ context.Context, release func()) {
	bounded, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	limit, release := context.WithTimeout(ctx, s.timeout)
	context.AfterFunc(limit, func() {
		if errors.Is(limit.Err(), context.DeadlineExceeded) {
			cancel(stopped(fmt.Sprintf("--timeout of %s ran out; run again to finish, or allow more", s.timeout)))
		}
		cancel(stopped("interrupted; run again to finish"))
	})
	return bounded, release
}

// sweep does a run of the engine within --timeout, and shows its progress.
func (s *settings) sweep(
	ctx context.Context,
	engine *stale.Engine,
	cluster ownCluster,
	run func(context.Context) *report.Report,
) *report.Report {
	bounded, release := s.bounded(ctx)
	defer release()
	if isTerminal(os.Stderr) {
		line := newProgress()
		defer line.clear()
		engine.Progress = line.show
		engine.Log = logr.Discard() // the report follows at once, so a log is not needed
	}
	sweep := run(bounded)
	recorder := events.NewRecorder(cluster.Cluster, s.namespace, engine.Log)
	recorder.Record(sweep)
	recorder.Flush(ctx)
	return sweep
}

// stopped is why a one-shot run was cancelled.
type stopped string

func (s stopped) Error() string { return string(s) }
func (stopped) Unwrap() error   { return context.Canceled }

// show prints to standard output. A closed pipe is no error: a reader such as head may have seen enough.
func show[T any](format string, document T, layout func(*render.Page, T)) error {
	if err := render.Write(os.Stdout, format, document, layout); err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

// conclude prints a report, and returns the exit code that goes with it.
func (s *settings) conclude(sweep *report.Report, layout render.Layout) exitCode {
	if err := show(s.output, sweep, layout); err != nil {
		return failed(err)
	}
	return s.exitCodeOf(sweep)
}

// exitCodeOf also prints the report's errors.
func (s *settings) exitCodeOf(sweep *report.Report) exitCode {
	for _, failure := range sweep.Errors {
		if len(failure.Rules) > 0 {
			failure.Message += " (rules affected: " + strings.Join(failure.Rules, ", ") + ")"
		}
		complain(failure.Message)
	}
	switch {
	case sweep.Troubled():
		return exitFailed
	case len(sweep.Holds) > 0:
		return exitHeld
	case s.exitCode && sweep.Summary[report.WouldDelete]+sweep.Summary[report.WouldRepair] > 0:
		return exitGarbage
	}
	return 0
}
