package stale

import (
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// An audit finds the deletes that a source overtook: it came back after the watch was consulted, or the
// watch was late with the news. A watch cannot show that it has caught up, so this takes one more list.

// Attempts share an audit. One waits for the rest of its batch, but no longer than this.
const (
	auditDelay = time.Minute
	// A failure's report and its retry wait for the audit too.
	auditDelayAfterFailure = time.Second
)

// auditQueue is the attempts that have deleted, and wait for their audit. writers.mu guards it.
type auditQueue struct {
	attempts []*attempt
	deadline time.Time
	// sooner tells the auditor that the deadline has moved.
	sooner     chan struct{}
	hasAuditor bool
}

// queueAudit needs writers.mu.
func (l *lane) queueAudit(a *attempt) {
	if len(l.audits.attempts) == 0 {
		l.audits.deadline = time.Now().Add(auditDelay)
	}
	l.audits.attempts = append(l.audits.attempts, a)
	if a.result.err != nil {
		l.auditWithin(auditDelayAfterFailure)
	}
	if !l.audits.hasAuditor {
		l.audits.hasAuditor = true
		l.writers.busy.Go(l.runAudits)
	}
}

// auditWithin needs writers.mu.
func (l *lane) auditWithin(delay time.Duration) {
	deadline := time.Now().Add(delay)
	if !deadline.Before(l.audits.deadline) {
		return
	}
	l.audits.deadline = deadline
	select {
	case l.audits.sooner <- struct{}{}:
	default:
	}
}

func (l *lane) runAudits() {
	for attempts := l.awaitAudit(); attempts != nil; attempts = l.awaitAudit() {
		audit(attempts)
		l.handOver(attempts...)
	}
}

// awaitAudit returns the attempts once their audit is due, or nil if there are none and the auditor is to end.
func (l *lane) awaitAudit() []*attempt {
	l.writers.mu.Lock()
	defer l.writers.mu.Unlock()
	for len(l.audits.attempts) > 0 && time.Now().Before(l.audits.deadline) {
		deadline := time.After(time.Until(l.audits.deadline))
		l.writers.mu.Unlock()
		select {
		case <-deadline:
		case <-l.audits.sooner:
		}
		l.writers.mu.Lock()
	}
	attempts := l.audits.attempts
	l.audits.attempts = nil
	l.audits.hasAuditor = attempts != nil
	return attempts
}

// sourcesToAudit leaves out a rule's own dependents. Of those, what their watch has heard is what counts.
func (r *Rule) sourcesToAudit() []*kube.Collection {
	return slices.DeleteFunc(slices.Clone(r.Sources), func(c *kube.Collection) bool { return c == r.Dependents })
}

func audit(attempts []*attempt) {
	latest := attempts[len(attempts)-1].batch
	views := listAgain(latest, attempts)

	var overtaken []*outcome
	for i, a := range attempts {
		now, err := a.judgeAgain(*views[i])
		if err != nil {
			const problem = "cannot tell whether a source came back during the deletes: "
			a.result.problems = append(a.result.problems, problem+err.Error())
			a.auditHasFailed = true
			continue
		}
		hasOtherGoal := now.State == Stale && now.Goal != a.Goal
		if now.State == Live || now.State == Pending || hasOtherGoal {
			overtaken = append(overtaken, a.deletesMade()...)
		}
	}

	// A source that came back after the delete has had its dependent made anew.
	var dependents []*kube.Collection
	for _, o := range overtaken {
		if o.Object.Collection.Readable() {
			dependents = append(dependents, o.Object.Collection)
		}
	}
	now := mirror.Direct{}.Read(latest.requests, readOrder(nil, dependents))
	for _, o := range overtaken {
		if now.Err(o.Object.Collection) != nil || !now.Replaced(o.Object) {
			o.err = errOvertaken
		}
	}
}

// listAgain returns the proof of each attempt, with its sources as they are now.
func listAgain(latest *batch, attempts []*attempt) []*mirror.View {
	proofs := make([]*mirror.View, len(attempts))
	sourcesOf := map[*mirror.View][]*kube.Collection{}
	var sources []*kube.Collection
	var known mirror.View // a list is cheaper where it can share the records that have not changed
	for i, a := range attempts {
		proof := &a.proof.Load().view
		proofs[i] = proof
		if _, seen := sourcesOf[proof]; !seen {
			sourcesOf[proof] = a.rule.sourcesToAudit()
			sources = append(sources, sourcesOf[proof]...)
			known = known.With(proof.Only(sourcesOf[proof]...))
		}
	}
	fresh := known.Relist(latest.requests, readOrder(latest.rules, sources))

	updated := map[*mirror.View]*mirror.View{}
	for proof, sources := range sourcesOf {
		updated[proof] = new(proof.With(fresh.Only(sources...)))
	}
	for i, proof := range proofs {
		proofs[i] = updated[proof]
	}
	return proofs
}

func (a *attempt) deletesMade() (deletes []*outcome) {
	for i, o := range a.outcomes {
		if o.err == nil && o.deletes() {
			deletes = append(deletes, &a.outcomes[i])
		}
	}
	return deletes
}
