// Package maintenance carries out `mcgc drain` and `mcgc undrain`: a dry run, the order, and the wait until the
// leader's imports show it. It lists the exports once, and follows them by a watch from then on.
package maintenance

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/command/rights"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// The pause between two looks at the cache doubles from the first of these to the second.
	shortestPause = 25 * time.Millisecond
	longestPause  = 200 * time.Millisecond
	// stalledAfter is how long the imports may stand still. Antrea merges an export within a second.
	stalledAfter = time.Minute
)

// Run is one command.
type Run struct {
	// Stop ends the watches.
	Stop context.CancelFunc

	order      *leader.Maintenance
	options    stale.Options
	cache      *mirror.Cache
	controller published.Place

	preview  *report.Report
	mayBegin bool
	// undrainCosts and podNote are what the preview has said, and the result repeats.
	undrainCosts []string
	podNote      string
}

// New prepares the command. The options' Progress must be set.
func New(ctx context.Context, order *leader.Maintenance, options stale.Options, controller published.Place) *Run {
	ctx, stop := context.WithCancel(ctx)
	cache := mirror.NewCache(ctx, func(bool) {})
	return &Run{Stop: stop, order: order, options: options, cache: cache, controller: controller}
}

// Preview makes the dry run. Unless the whole command is one, it also checks the rights for the writes.
func (r *Run) Preview(ctx context.Context) *report.Report {
	stopIfCancelled := context.AfterFunc(ctx, r.Stop) // the cache's first lists heed only its own context
	defer stopIfCancelled()

	controllerDoubt := make(chan string, 1)
	if !r.order.Undrain {
		go func() { controllerDoubt <- doubtOfController(r.controller.Read(ctx)) }() // beside the long lists
	}

	engine := &stale.Engine{Role: r.order, Reader: r.cache, Options: r.options}
	engine.DryRun = true
	r.preview = engine.Sweep(ctx).Report
	// An order that cannot be read is an error too, but leaves the members known, and stops nothing.
	r.mayBegin = r.order.HasRead()
	if r.mayBegin && !r.options.DryRun {
		if err := rights.Require(ctx, r.order.Rights()); err != nil {
			r.preview.Fail(err.Error())
			r.mayBegin = false
		}
	}
	if r.mayBegin {
		r.describePreview(ctx, controllerDoubt)
	} else {
		r.preview.Findings = []report.Finding{}
		r.preview.Finish()
		r.preview.Note("Nothing was changed")
	}
	return r.preview
}

// MayBegin reports whether Finish may follow the Preview.
func (r *Run) MayBegin() bool { return r.mayBegin }

// Finish gives the order, makes the writes, and waits until the imports show them.
func (r *Run) Finish(ctx context.Context) *report.Report {
	r.options.Progress("recording the order")
	if err := r.order.Begin(ctx); err != nil {
		sweep := report.New(leader.Name, false)
		sweep.Clusters = r.preview.Clusters
		sweep.Fail(err.Error())
		sweep.Finish()
		return sweep
	}

	engine := &stale.Engine{Role: r.order, Reader: r.cache, Options: r.options}
	sweep := engine.Sweep(ctx).Report
	pending, movedAt := len(r.order.Pending()), time.Now()
	for pause := shortestPause; !r.isDone(sweep); pause = min(2*pause, longestPause) {
		if r.hasFailed(sweep) || r.giveUp(ctx, sweep, time.Since(movedAt)) {
			sweep.Note("The command has not finished. What it has done stands, and running it again does the rest")
			return sweep
		}
		r.options.Progress("waiting for " + display.Count(pending, "Service"))
		pace.Sleep(ctx, pause)
		next := engine.Sweep(ctx).Report
		next.Follow(sweep)
		sweep = next
		if now := len(r.order.Pending()); now != pending {
			pending, movedAt = now, time.Now()
		}
	}
	r.describeResult(sweep)
	return sweep
}

func (r *Run) isDone(sweep *report.Report) bool {
	return !r.hasFailed(sweep) && len(r.order.Pending()) == 0 && sweep.Summary[report.Waiting] == 0
}

// hasFailed passes over the errors that the preview had already, which are those of damaged orders.
func (r *Run) hasFailed(sweep *report.Report) bool {
	isNew := func(failure report.Error) bool {
		isSame := func(known report.Error) bool { return known.Message == failure.Message }
		return !slices.ContainsFunc(r.preview.Errors, isSame)
	}
	return sweep.Summary[report.Failed] > 0 || slices.ContainsFunc(sweep.Errors, isNew)
}

// giveUp reports whether to stop waiting, and then says why in the report.
func (r *Run) giveUp(ctx context.Context, sweep *report.Report, stalledFor time.Duration) bool {
	switch {
	case ctx.Err() != nil:
		sweep.Fail(context.Cause(ctx).Error())
	case stalledFor >= stalledAfter:
		sweep.Fail(fmt.Sprintf("after %s, the leader's imports still do not show it for %s; "+
			"mcgc check says why Antrea does not merge them",
			display.Span(stalledFor), nameFirstFew(r.order.Pending())))
	default:
		return false
	}
	return true
}
