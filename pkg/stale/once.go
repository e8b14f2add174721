package stale

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// maxRejudgements bounds the extra sweeps for objects that keep changing.
const maxRejudgements = 4

// Once returns the report of SweepToEnd.
func (e *Engine) Once(ctx context.Context) *report.Report { return e.SweepToEnd(ctx).Report }

// SweepToEnd sweeps, waits out grace if it found anything, and sweeps again. It
// removes only what was stale at its first look, so that a dry run foretells it.
// The result's Report and Forbidden are of all its sweeps, and the rest is of the last.
func (e *Engine) SweepToEnd(ctx context.Context) Result {
	e.progress("looking")
	result := e.Sweep(ctx)
	e.pastFirstLook = true
	defer func() { e.pastFirstLook = false }()

	if !result.graceEnds.IsZero() && e.waitOut(ctx, result) {
		result = e.sweepAfter(ctx, result)
	}
	for extra := 0; result.unsettled && ctx.Err() == nil; extra++ {
		if extra == maxRejudgements {
			result.Report.Fail("some objects changed every time that they were about to be written; " +
				"find what writes to them, and run again")
			break
		}
		result = e.sweepAfter(ctx, result)
	}
	e.failUnrepaired(result.Report)
	if ctx.Err() != nil {
		result.Report.Fail(context.Cause(ctx).Error())
	}
	return result
}

// failUnrepaired makes an error of the drift that the run was asked to repair, and could not.
func (e *Engine) failUnrepaired(sweep *report.Report) {
	rulesByObstacle := map[string]sets.Set[string]{}
	for _, s := range e.subjects {
		leftWrong := s.phase == reportedOnly && s.rule.Drift == RepairDrift
		if leftWrong && s.Obstacle != nil && !s.Obstacle.Noted {
			rulesByObstacle[s.Obstacle.Message] = sets.New(s.rule.Name).Union(rulesByObstacle[s.Obstacle.Message])
		}
	}
	for _, obstacle := range sets.List(sets.KeySet(rulesByObstacle)) {
		sweep.Fail("some drift cannot be repaired while "+obstacle, sets.List(rulesByObstacle[obstacle])...)
	}
}

func (e *Engine) waitOut(ctx context.Context, first Result) bool {
	for left := time.Until(first.graceEnds); left > 0; left = time.Until(first.graceEnds) {
		waiting := first.Report.Summary[report.Waiting]
		e.progress(fmt.Sprintf("%d waiting; looking again in %s (--grace)", waiting, left.Round(time.Second)))
		if !pace.Sleep(ctx, min(left, time.Second)) {
			return false
		}
	}
	return true
}

func (e *Engine) sweepAfter(ctx context.Context, earlier Result) Result {
	e.progress("looking again")
	earlierReport, earlierForbidden := earlier.Report, earlier.Forbidden // its view must not outlive the next lists
	result := e.Sweep(ctx)
	result.Report.Follow(earlierReport)
	result.Forbidden = append(result.Forbidden, earlierForbidden...)
	return result
}

func (e *Engine) progress(status string) {
	if e.Progress != nil {
		e.Progress(status)
	}
}
