package stale

import (
	"context"
	"time"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// State is what a rule thinks of a subject.
type State int

const (
	// unrelated is the zero value: the subject is not the rule's business.
	unrelated State = iota
	// Live means that the subject is as its source says.
	Live
	// Stale means that it is not, and that the verdict's steps set that right.
	Stale
	// Protected means that the subject would be stale, but someone wants it.
	Protected
	// Foreign means that the subject is someone else's, or is not understood.
	Foreign
	// Pending means that the subject's source is missing, but on its way.
	Pending
)

// Verdict is a rule's word on one subject. Its zero value writes nothing.
type Verdict struct {
	State State
	// Reason is a stable word for programs, and Message a sentence for people.
	// A live verdict with a reason is reported.
	Reason, Message string
	// StaleIn, on a live verdict, asks for another look after so long.
	StaleIn time.Duration

	// Objects is what the subject stands for; by default, itself. A finding that
	// is not about a write names the first.
	Objects []*kube.Meta
	// Owner is whose objects they are. It is the unit of their findings.
	Owner string

	// Steps set a stale subject right. Each begins once the one before is done.
	Steps []Step
	// Finally does the rule's own bookkeeping, if any write was made, however far
	// the steps came. A dry run skips it.
	Finally func(ctx context.Context, made func(*kube.Meta) bool) error
	// After names objects of other subjects that must be gone before the steps
	// begin, or, if they have no UID, that must be made or repaired.
	After []*kube.Meta
	// Spared reports whether the steps must stop. It is asked before each write,
	// in place of Judge, where the subject's own steps would mislead that.
	Spared func(view mirror.View) bool
	// Evidence starts grace afresh whenever it changes.
	Evidence string
	// NotBefore, if set, is the local time before which no step begins. It binds every rule.
	NotBefore time.Time
	// Grace, if set, is how long the subject must have been stale before a step begins. It binds every rule too.
	Grace time.Duration
	// Drift, on a stale verdict, is report.Missing or report.Outdated. That is its
	// outcome after grace, if it has no steps.
	Drift report.Outcome
	// Changes, on an outdated subject, has the fields that differ.
	Changes report.Changes
	// Obstacle, on drift that has no steps, says why it cannot be repaired.
	Obstacle *Obstacle
	// Goal stands for what the steps would write. They stop if it changes, and a
	// repair that is undone again and again with the same goal is Contested.
	Goal string
	// Expected keeps a stale subject out of MassDeletion.
	Expected bool
	// Spec, if set, is logged with each write, for an object that may be the last copy.
	Spec string

	// heals is set by the engine, if the steps make again what it has deleted just as its source came back.
	heals bool
}

// Obstacle is why drift cannot be repaired. It fails a one-shot run that was asked to repair.
type Obstacle struct {
	// Reason is a stable word for programs. Message follows the words "it cannot be repaired while".
	Reason, Message string
	// Noted is for an obstacle that the report has as a note. It fails no run.
	Noted bool
}

// Step is one stage in setting a subject right.
type Step struct {
	// Prepare does what must be done before the writes. A dry run skips it.
	Prepare func(ctx context.Context) error
	// Writes are made in any order. One that fails stops no other.
	Writes []Write
	// DespiteFailures lets the step begin even if writes of the one before have failed.
	DespiteFailures bool
}

// Gone is the verdict on an object whose source is gone: delete it.
func Gone(object kube.Object, message string) Verdict {
	steps := []Step{{Writes: Delete(object.Metadata())}}
	return Verdict{State: Stale, Reason: report.ReasonSourceGone, Message: message, Steps: steps}
}

// Deletes reports whether the verdict's steps delete an object, and make no other in its place.
func (v *Verdict) Deletes() bool { return v.anyWrite((*Write).onlyDeletes) }

// onlyReported is true of drift that nothing is to be done about.
func (v *Verdict) onlyReported() bool { return v.Drift != "" && len(v.Steps) == 0 }

// writes returns the writes of all steps that pass the test, in order.
func (v *Verdict) writes(test func(*Write) bool) (passed []*Write) {
	for _, step := range v.Steps {
		for i := range step.Writes {
			if test(&step.Writes[i]) {
				passed = append(passed, &step.Writes[i])
			}
		}
	}
	return passed
}

func (v *Verdict) anyWrite(test func(*Write) bool) bool { return len(v.writes(test)) > 0 }

// Wake is the time by which the next sweep is wanted. Its zero value is never.
type Wake struct {
	at time.Time
}

// In brings the wake forward to at most that long from now.
func (w *Wake) In(delay time.Duration) { w.by(time.Now().Add(delay)) }

// Until returns the time left, or the limit if that is less.
func (w *Wake) Until(limit time.Duration) time.Duration {
	if w.at.IsZero() {
		return limit
	}
	return min(time.Until(w.at), limit)
}

func (w *Wake) by(at time.Time) {
	if !at.IsZero() && (w.at.IsZero() || at.Before(w.at)) {
		w.at = at
	}
}
