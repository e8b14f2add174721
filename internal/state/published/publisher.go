package published

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const (
	// refreshEvery leaves a slow write room to land within the minute.
	refreshEvery = 50 * time.Second
	// leastGap limits the writes of a controller whose errors differ at each sweep.
	leastGap = 2 * time.Second
	// retryAfter is the wait after a write that has failed for another reason than a missing right.
	retryAfter = 10 * time.Second
	// stalledAfter is how long a controller may go without a sweep. Even an idle one sweeps each minute.
	stalledAfter = 5 * time.Minute
)

// Publisher keeps a controller's settings and status published.
type Publisher struct {
	// KeepsOrders goes into each Status. Set it before Run.
	KeepsOrders bool
	// Earlier, if set, has the timers to publish until a sweep has its own. Set it before Run.
	Earlier *EarlierTimers

	settings  Settings
	usesLease bool
	to        string
	log       logr.Logger
	write     func(context.Context, Settings) error
	// serverTime returns the zero time if the server has not told it.
	serverTime func(context.Context) time.Time
	changed    chan struct{}

	mu        sync.Mutex
	holds     []Hold
	errors    []string
	notStored []Object
	timers    *report.Timers
	// sweptAt and failingSince are by the local clock.
	sweptAt, failingSince time.Time
}

// NewPublisher returns the publisher of a controller, which has --leader-elect if usesLease is set.
func NewPublisher(place Place, settings Settings, usesLease bool, log logr.Logger) *Publisher {
	return &Publisher{
		settings:   settings,
		usesLease:  usesLease,
		to:         place.String(),
		log:        log,
		write:      place.write,
		serverTime: place.serverTime,
		changed:    make(chan struct{}, 1),
	}
}

func (p Place) serverTime(ctx context.Context) time.Time {
	if p.Cluster.Now().IsZero() {
		_ = kube.GetPath(ctx, p.Cluster, &struct{}{}, "version") // only the reply's date is of use
	}
	return p.Cluster.Now()
}

// Observe takes in a sweep's report. It sends no request, and never waits for one.
func (p *Publisher) Observe(sweep *report.Report) {
	holds := holdsOf(sweep)
	errors := errorsOf(sweep)
	notStored := objectsWith(sweep, report.Failed, report.ReasonNotStored)

	p.mu.Lock()
	defer p.mu.Unlock()
	isSame := slices.EqualFunc(holds, p.holds, sameHold) && slices.Equal(errors, p.errors)
	if sweep.Timers != nil {
		isSame = isSame && p.timers != nil && slices.Equal(p.timers.Restarts, sweep.Timers.Restarts)
		p.timers = sweep.Timers
	}
	wasStalled := time.Since(p.sweptAt) >= stalledAfter
	p.holds = holds
	p.errors = errors
	p.notStored = notStored
	p.sweptAt = time.Now()
	if len(errors) == 0 {
		p.failingSince = time.Time{}
	} else if p.failingSince.IsZero() {
		p.failingSince = p.sweptAt
	}
	if isSame && !wasStalled {
		return
	}
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// sameHold leaves out the message, which may have a time in it.
func sameHold(a, b Hold) bool {
	return a.Name == b.Name && a.Count == b.Count && slices.Equal(a.Objects, b.Objects)
}

// Run publishes at once, at each change and at least once a minute, until the context ends.
// No sweep depends on it, so it logs only the first of a run of failures.
func (p *Publisher) Run(ctx context.Context) {
	p.mu.Lock()
	p.sweptAt = time.Now() // the time on standby is no stall
	p.mu.Unlock()

	logged := false
	for ctx.Err() == nil {
		err := p.publish(ctx)
		if err != nil && ctx.Err() == nil && !logged {
			p.log.Info("Going on without publishing the settings and status, so status and check will not know them",
				"to", p.to, "why", display.Text(err.Error()))
		}
		logged = err != nil
		p.awaitNextWrite(ctx, err)
	}
}

func (p *Publisher) publish(ctx context.Context) error {
	settings := p.settings
	settings.Status = p.status(p.serverTime(ctx))
	if settings.Status.Timers == nil && p.Earlier != nil {
		timers, err := p.Earlier.Read(ctx)
		if err != nil {
			return err
		}
		isFirstStart := timers.WatchedUntil.IsZero()
		if !isFirstStart {
			settings.Status.Timers = &timers
		}
	}
	return p.write(ctx, settings)
}

func (p *Publisher) awaitNextWrite(ctx context.Context, lastErr error) {
	if apierrors.IsForbidden(lastErr) {
		pace.Sleep(ctx, refreshEvery)
		return
	}
	if lastErr != nil {
		pace.Sleep(ctx, max(retryAfter, kube.RetryAfter(lastErr)))
		return
	}
	pace.Sleep(ctx, leastGap)
	select {
	case <-ctx.Done():
	case <-p.changed:
	case <-time.After(refreshEvery - leastGap):
	}
}

func (p *Publisher) status(serverNow time.Time) *Status {
	now := time.Now()
	if serverNow.IsZero() {
		serverNow = now
	}
	byServer := func(local time.Time) time.Time { return serverNow.Add(local.Sub(now)).UTC().Truncate(time.Second) }

	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-p.changed: // this status has that change
	default:
	}
	status := &Status{
		Time:        byServer(now),
		Holds:       p.holds,
		Errors:      p.errors,
		NotStored:   p.notStored,
		UsesLease:   p.usesLease,
		KeepsOrders: p.KeepsOrders,
		Timers:      p.timers,
		// Round(0) drops the monotonic reading, so that the wall clocks are compared.
		ClockAheadSeconds: int64(now.Round(0).Sub(serverNow) / time.Second),
	}
	if !p.failingSince.IsZero() {
		status.FailingSince = byServer(p.failingSince)
	}
	if now.Sub(p.sweptAt) >= stalledAfter {
		status.FailingSince = byServer(p.sweptAt)
		status.Errors = []string{"no sweep has ended since " + status.FailingSince.Format(time.RFC3339)}
	}
	return status
}
