// Package monitor has a controller run the checks of `mcgc check` by itself, on what its sweeps have read.
package monitor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// Most problems count once two checks have seen them, and must be served within 2 minutes. A check takes any
	// sweep that comes after shortestInterval, so that a busy controller needs no sweep only for that.
	shortestInterval = 25 * time.Second
	longestInterval  = 50 * time.Second
	// readTimeout bounds the few reads of a member's own cluster.
	readTimeout = 10 * time.Second
)

// Monitor checks what one role's sweeps have read. A check runs beside the sweeps, so that it never delays a drain.
// Its methods are for the engine's goroutine.
type Monitor struct {
	// take gets a nil view for a sweep that has read nothing.
	take      func(*mirror.View, *report.Report) survey.Pending
	checkedAt time.Time
	// running gives the outcome of the check that is under way. It is nil if there is none.
	running chan outcome
	latest  outcome

	// These belong to the check that is under way. lastComplete is what the latest has found that could read the leader.
	checks       check.Monitor
	lastComplete []report.Problem
}

// outcome is what one check has found. If it could not run, it has the problems of the one before, and a note.
type outcome struct {
	problems []report.Problem
	note     string
}

// New takes a leader's or a member's role. The first check waits for an interval, to leave the start to the sweeps.
func New(role stale.Role, self survey.Participant) *Monitor {
	m := &Monitor{checkedAt: time.Now()}
	switch role := role.(type) {
	case *member.Role:
		m.take = (&survey.MemberController{Self: self, Role: role}).Take
	case *leader.Role:
		m.take = (&survey.LeaderController{Self: self, Role: role}).Take
	}
	return m
}

// AfterSweep puts the latest problems in the report, and begins a check if that is due. If the check finds something
// else than the one before, it calls changed. AfterSweep returns the time within which it needs another sweep.
func (m *Monitor) AfterSweep(ctx context.Context, result stale.Result, changed func()) time.Duration {
	select {
	case m.latest = <-m.running:
		m.running = nil
	default:
	}
	if m.running == nil && time.Since(m.checkedAt) >= shortestInterval {
		m.begin(ctx, result, changed)
	}

	result.Report.Problems = m.latest.problems
	if m.latest.note != "" {
		result.Report.Note(m.latest.note)
	}
	return max(longestInterval-time.Since(m.checkedAt), time.Second)
}

func (m *Monitor) begin(ctx context.Context, result stale.Result, changed func()) {
	sweep := *result.Report
	sweep.Notes = slices.Clone(sweep.Notes) // the engine's goroutine goes on to add to them
	pending := m.take(result.View, &sweep)
	earlier := m.latest
	running := make(chan outcome, 1)
	m.running = running
	m.checkedAt = time.Now()

	go func() {
		found := m.check(ctx, pending, len(sweep.Errors) > 0, earlier.problems)
		running <- found
		if found.note != earlier.note || !slices.EqualFunc(found.problems, earlier.problems, areSame) {
			changed()
		}
	}()
}

// areSame leaves out the message, which may have a time in it.
func areSame(a, b report.Problem) bool {
	b.Message = a.Message
	return a == b
}

func (m *Monitor) check(
	ctx context.Context, pending survey.Pending, sweepFailed bool, earlier []report.Problem,
) (found outcome) {
	// A fault in a check must not end the process that drains.
	defer func() {
		if cause := recover(); cause != nil {
			found = couldNotRun(earlier, fmt.Errorf("they have panicked: %v", cause))
		}
	}()
	ctx, release := context.WithTimeout(ctx, readTimeout)
	defer release()
	set, err := pending(ctx)
	switch {
	case err != nil && sweepFailed: // the sweep says why
		return outcome{problems: earlier}
	case err != nil:
		return couldNotRun(earlier, err)
	}

	problems := m.checks.Run(set)
	hasReadLeader := set.Leader != nil && set.Leader.Readable
	if hasReadLeader || !sweepFailed {
		m.lastComplete = problems
		return outcome{problems: problems}
	}

	// What cannot be checked has not been seen to end, so its alert must go on.
	reasons := sets.New[string]()
	for _, problem := range problems {
		reasons.Insert(problem.Reason)
	}
	for _, problem := range m.lastComplete {
		if !reasons.Has(problem.Reason) {
			problems = append(problems, problem)
		}
	}
	return outcome{problems: problems}
}

func couldNotRun(earlier []report.Problem, err error) outcome {
	return outcome{earlier, "the checks could not run, so mcgc_problems keeps its values: " + err.Error()}
}
