package stale

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// maxRejudgements bounds the extra sweeps for objects that keep changing.
const maxRejudgements = 4

// Once sweeps, waits out grace if it found anything, and sweeps again. It
// removes only what was stale at its first look, so that a dry run foretells it.
func (e *Engine) Once(ctx context.Context) *report.Report {
	e.progress("looking")
	result := e.Sweep(ctx)
	e.closed = true

	if !result.graceEnds.IsZero() && e.waitOut(ctx, result) {
		result = e.sweepAfter(ctx, result)
	}
	for extra := 0; result.unsettled && ctx.Err() == nil; extra++ {
		if extra == maxRejudgements {
			result.Report.Fail("some objects changed every time that they were about to be deleted; find what writes to them, and run again")
			break
		}
		result = e.sweepAfter(ctx, result)
	}
	if ctx.Err() != nil {
		result.Report.Fail(context.Cause(ctx).Error())
	}
	return result.Report
}

func (e *Engine) waitOut(ctx context.Context, first Result) bool {
	for left := time.Until(first.graceEnds); left > 0; left = time.Until(first.graceEnds) {
		e.progress(fmt.Sprintf("%d waiting; looking again in %s (--grace)", first.Report.Summary[report.Waiting], left.Round(time.Second)))
		if !kube.Sleep(ctx, min(left, time.Second)) {
			return false
		}
	}
	return true
}

// sweepAfter sweeps again, and carries over what the earlier sweep did and
// what went wrong in it.
func (e *Engine) sweepAfter(ctx context.Context, earlier Result) Result {
	e.progress("looking again")
	result := e.Sweep(ctx)
	sweep := result.Report

	mentioned := sets.New[types.UID]("") // a put-back's findings have no UID, and are made anew
	for _, finding := range sweep.Findings {
		mentioned.Insert(finding.UID)
	}
	done := slices.DeleteFunc(earlier.Report.Findings, func(f report.Finding) bool {
		lastWord := f.Outcome == report.Failed && (f.Reason == report.SourceReturned || !mentioned.Has(f.UID))
		return f.Outcome != report.Deleted && f.Outcome != report.Restored && !lastWord
	})
	deleted := sets.New[types.UID]()
	for _, finding := range done {
		if finding.UID != "" {
			deleted.Insert(finding.UID)
		}
	}
	news := slices.DeleteFunc(sweep.Findings, func(f report.Finding) bool { return deleted.Has(f.UID) && f.Outcome != report.Failed })
	sweep.Findings = slices.Concat(news, done)

	for _, failure := range earlier.Report.Errors {
		sweep.Fail(failure.Message, failure.Rules...)
	}
	for _, note := range earlier.Report.Notes {
		sweep.Note(note)
	}
	sweep.Finish()
	return result
}
