// Package monitor has a controller run the checks of `mcgc check` by itself, on what its sweeps have read.
package monitor

import (
	"context"
	"slices"
	"time"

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
	// readTimeout bounds the few reads of a member's own cluster, for which the next sweep waits.
	readTimeout = 10 * time.Second
)

// Monitor checks what one role's sweeps have read. It is for the engine's goroutine.
type Monitor struct {
	// setOf takes a nil view for a sweep that has read nothing.
	setOf  func(context.Context, *mirror.View, *report.Report) (*survey.Set, error)
	checks check.Monitor

	checkedAt time.Time
	// problems are those of the latest check, and lastComplete those of the latest that could read the leader.
	problems, lastComplete []report.Problem
}

// New takes a leader's or a member's role. The first check waits for an interval, to leave the start to the sweeps.
func New(role stale.Role, self survey.Participant) *Monitor {
	m := &Monitor{checkedAt: time.Now()}
	switch role := role.(type) {
	case *member.Role:
		m.setOf = (&survey.MemberController{Self: self, Role: role}).Set
	case *leader.Role:
		m.setOf = (&survey.LeaderController{Self: self, Role: role}).Set
	}
	return m
}

// AfterSweep checks if that is due, and puts the latest problems in the report.
// It returns the time within which it needs another sweep.
func (m *Monitor) AfterSweep(ctx context.Context, result stale.Result) time.Duration {
	if time.Since(m.checkedAt) >= shortestInterval {
		m.check(ctx, result.View, result.Report)
	}
	result.Report.Problems = m.problems
	return longestInterval - time.Since(m.checkedAt)
}

func (m *Monitor) check(ctx context.Context, view *mirror.View, sweep *report.Report) {
	m.checkedAt = time.Now()
	ctx, release := context.WithTimeout(ctx, readTimeout)
	defer release()
	set, err := m.setOf(ctx, view, sweep)
	if err != nil {
		if len(sweep.Errors) == 0 {
			sweep.Note("the checks could not run, so mcgc_problems keeps its values: " + err.Error())
		}
		return
	}
	m.problems = m.checks.Run(set)

	hasReadLeader := set.Leader != nil && set.Leader.Readable
	if hasReadLeader || len(sweep.Errors) == 0 {
		m.lastComplete = m.problems
		return
	}
	// What cannot be checked has not been seen to end, so its alert must go on.
	found := slices.Clone(m.problems)
	for _, earlier := range m.lastComplete {
		if !slices.ContainsFunc(found, func(p report.Problem) bool { return p.Reason == earlier.Reason }) {
			m.problems = append(m.problems, earlier)
		}
	}
}
