package stale

import (
	"errors"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const (
	// rejudgeDelay gives a cache the time to hear of the change that stopped a write.
	rejudgeDelay = 250 * time.Millisecond
	// longestBackoff bounds the wait before a failed write is tried again.
	longestBackoff = 2 * time.Minute
	// longestProofBackoff does the same for a proof.
	longestProofBackoff = 30 * time.Second
	// longestUrgentBackoff leaves time for the proof, so that an urgent write is tried again within 5 s.
	longestUrgentBackoff = 3 * time.Second
)

// retry spaces the attempts on a subject whose writes fail.
type retry struct {
	backoff wait.Backoff
	at      time.Time
	failed  *attempt
}

// recordResults takes in the attempts that have ended, and returns them.
func (e *Engine) recordResults(result *Result) []*attempt {
	ended := e.writers.takeEnded()
	e.lookedAt = time.Now()
	for _, a := range ended {
		e.recordResult(a, result)
	}
	if len(ended) > len(e.attempts) {
		e.attempts = shrunk(e.attempts)
	}
	return ended
}

// recordResult decides whether, and when, the attempt's subject gets another.
func (e *Engine) recordResult(a *attempt, result *Result) {
	if e.attempts[keyOf(a.record)] == a {
		delete(e.attempts, keyOf(a.record))
	}
	s := a.subject
	s.phase = undecided
	e.subjects[a.identity()] = s

	wrote := slices.ContainsFunc(a.outcomes, func(o outcome) bool { return o.err == nil })
	if wrote && a.rule.judgesDrift() && !e.DryRun {
		e.contests.repaired(a.judgement, e.lookedAt)
	}

	if e.doubtful.record(a) {
		result.lookAgain()
	}

	isOwnWrite := func(w *Write) bool { return w.Object == a.record.Metadata() && w.isReady() }
	metObstacle := !isFailure(a.result.err) && !errors.Is(a.result.err, errDenied)
	// A controller tries again at once only once, since each attempt costs a list of the sources.
	mayTryAtOnce := !s.conflicted || e.pastFirstLook
	switch {
	case a.result.err == nil && e.DryRun:
	case a.result.err == nil && a.anyWrite(isOwnWrite):
		s.phase = done
		s.retry = nil
	case a.result.err == nil: // its own version will not show the write, so only another look can tell
		e.subjects[a.identity()] = e.newSubject(a.judgement)
	case errors.As(a.result.err, &unproven{}):
		delete(e.subjects, a.identity())
		result.retryIfUrgent(a.rule, a.result.err)
	case errors.Is(a.result.err, errSpared):
		e.subjects[a.identity()] = e.newSubject(a.judgement)
		result.lookAgain()
	case metObstacle && mayTryAtOnce:
		s.conflicted = true
		result.lookAgain()
	default:
		s.backOff(a)
		result.Wake.by(s.retry.at)
	}
}

// recordConflict is for a subject that has changed while its proof was read. It fares as if the
// server had refused its write for that, so that one which keeps changing backs off, and is reported.
func (e *Engine) recordConflict(s *subject, result *Result) {
	a := &attempt{judgement: s.judgement, subject: s}
	a.result.add(kube.ErrChanged)
	for _, write := range s.writes((*Write).isReady) {
		a.outcomes = append(a.outcomes, outcome{Write: write, err: kube.ErrChanged})
	}
	e.recordResult(a, result)
}

// backOff sets the time of the next attempt, after one that has failed.
func (s *subject) backOff(failed *attempt) {
	if s.retry == nil {
		s.retry = &retry{backoff: newBackoff(s.rule, longestBackoff)}
	}
	delay := max(s.retry.backoff.Step(), kube.RetryAfter(failed.result.err))
	if isNotStored(failed.result.err) {
		delay = notStoredRest
	}
	s.phase = backingOff
	s.retry.failed = failed
	s.retry.at = time.Now().Add(delay)
}

// failedProof spaces the proofs of a lane whose lists fail, and keeps their errors in the report meanwhile.
type failedProof struct {
	errors  []report.Error
	backoff wait.Backoff
	retryAt time.Time
}

// after takes the looks that the latest proof has stopped. It returns nil if there are none, and may be called on nil.
func (f *failedProof) after(stopped []*look) *failedProof {
	if len(stopped) == 0 {
		return nil
	}
	next := &failedProof{backoff: newBackoff(stopped[0].rule, longestProofBackoff)}
	if f != nil {
		next.backoff = f.backoff
	}
	delay := next.backoff.Step()
	for _, l := range stopped {
		delay = max(delay, kube.RetryAfter(l.err))
		if l.failsSweep() {
			next.errors = append(next.errors, report.Error{Rules: []string{l.rule.Name}, Message: l.err.Error()})
		}
	}
	next.retryAt = time.Now().Add(delay)
	return next
}

func (f *failedProof) tell(sweep *report.Report) {
	for _, failure := range f.errors {
		sweep.Fail(failure.Message, failure.Rules...)
	}
}

func newBackoff(rule *Rule, longest time.Duration) wait.Backoff {
	if rule.Urgent {
		longest = longestUrgentBackoff
	}
	return wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: longest}
}
