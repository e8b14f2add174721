package stale

import (
	"context"
	"time"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// State is what a rule thinks of a subject.
type State int

const (
	// unrelated is the zero value: the subject is not the rule's business.
	unrelated State = iota
	// Live means that the subject's source exists.
	Live
	// Stale means that the subject's source is gone.
	Stale
	// Protected means that the subject would be stale, but someone wants it.
	Protected
	// Foreign means that the subject is someone else's, or is not understood.
	Foreign
	// Pending means that the subject's source is missing, but on its way.
	Pending
)

// Verdict is a rule's word on one subject. Its zero value deletes nothing.
type Verdict struct {
	State State
	// Reason is a stable word for programs, and Message a sentence for people.
	// A live verdict with a reason is reported.
	Reason, Message string

	// StaleIn, on a live verdict, says that the subject is likely to be stale
	// after so long.
	StaleIn time.Duration

	// Evidence, on a stale verdict, starts grace afresh whenever it changes.
	Evidence string

	// Steps remove a stale subject. Each begins once the one before is done.
	Steps []Step
	// After names objects that must be gone before the steps begin.
	After []*kube.Meta
	// Expected keeps a stale subject out of MassDeletion.
	Expected bool

	// Unit is set where the subject stands for several objects.
	Unit *Unit
}

// Unit describes a subject that stands for several objects.
type Unit struct {
	// Head is the object that findings name when nothing is to be deleted.
	Head *kube.Meta
	// Size is the number of objects.
	Size int
	// Spared reports whether the unit has come back to life. It is asked before
	// each write, in place of Judge, which the unit's own steps would mislead.
	Spared func(view mirror.View) bool
}

// Step is one stage in removing a subject. Exactly one of Prepare, Delete and
// Release is set.
type Step struct {
	// Prepare does what must be done before anything goes. It may return a
	// remark for the report. A dry run skips it.
	Prepare func(ctx context.Context) (remark string, err error)
	// Delete has objects to delete, in any order.
	Delete []*kube.Meta
	// Release has terminating objects from which to remove Finalizers.
	Release    []*kube.Meta
	Finalizers []string
	// MayBeDenied makes an admission webhook's "no" to Release harmless.
	MayBeDenied bool
}

// Gone is the verdict on an object whose source is gone: delete it.
func Gone(object kube.Object, message string) Verdict {
	return Verdict{State: Stale, Reason: "SourceGone", Message: message, Steps: []Step{{Delete: []*kube.Meta{object.Metadata()}}}}
}

// reported returns the step's objects that get a finding from it. An object
// that an earlier step deletes has its finding from that one.
func (s Step) reported() []*kube.Meta {
	objects := s.Delete
	for _, object := range s.Release {
		if object.Terminating() {
			objects = append(objects, object)
		}
	}
	return objects
}

// removes reports whether one of the step's objects is gone after it.
func (s Step) removes(object *kube.Meta) bool { return len(object.FinalizersBeyond(s.Finalizers)) == 0 }

func targets(steps []Step) []*kube.Meta {
	if len(steps) == 1 {
		return steps[0].reported()
	}
	var objects []*kube.Meta
	for _, step := range steps {
		objects = append(objects, step.reported()...)
	}
	return objects
}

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
