package stale

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// attempt is one try at a verdict's steps. It belongs to its flight until that hands it over.
type attempt struct {
	*judgement
	subject *subject
	lane    *pace.Lane
	// after has the attempts that are to remove or make the objects in After.
	after []*attempt
	// calledOff is set by a later look that finds the subject held.
	calledOff atomic.Bool
	ended     atomic.Bool
	running   sync.WaitGroup

	outcomes []outcome // one for each write, in order
	// err decides the subject's next phase. It is a failure, if there was one.
	err error
	// troubles are the errors that are about no object.
	troubles   []error
	remark     string
	needsAudit bool
}

// outcome is what became of one write.
type outcome struct {
	*Write
	err error
}

// run takes the attempt through its steps.
func (f *flight) run(ctx context.Context, a *attempt) {
	defer a.running.Done()
	defer a.ended.Store(true)
	discardBackup, obstacle := f.getReady(ctx, a)
	made, written, stopped := sets.New[*kube.Meta](), false, false
	for _, step := range a.Steps {
		stopped = stopped || obstacle != nil || a.err != nil && !step.DespiteFailures
		if !stopped && step.Prepare != nil {
			if obstacle = f.consult(ctx, a); obstacle == nil && !f.DryRun {
				a.remark, obstacle = step.Prepare(ctx)
			}
		}
		from := len(a.outcomes)
		for i := range step.Writes {
			a.outcomes = append(a.outcomes, outcome{&step.Writes[i], errNotReached})
		}
		if stopped || obstacle != nil {
			continue
		}

		outcomes := a.outcomes[from:]
		a.lane.Each(len(outcomes), func(i int) { outcomes[i].err = f.write(ctx, a, outcomes[i].Write, made) })
		for _, o := range outcomes {
			if o.err == nil || isFailure(o.err) { // a request that failed may still have taken effect
				written, a.needsAudit = true, a.needsAudit || o.deletes() && !f.DryRun
			}
			if o.err == nil || errors.Is(o.err, errNeedless) {
				made.Insert(o.Object)
			} else if o.Wait == "" {
				stopped = stopped || !isFailure(o.err) && !errors.As(o.err, &waiting{})
				a.worsen(o.err)
			}
		}
	}

	if at := slices.IndexFunc(a.outcomes, func(o outcome) bool { return errors.Is(o.err, errNotReached) }); obstacle != nil && at >= 0 {
		a.outcomes[at].err = obstacle // the first write that it kept from being made answers for it
		a.worsen(obstacle)
	} else {
		a.stumble(obstacle)
	}
	if a.Finally != nil && !f.DryRun && len(made) > 0 {
		a.stumble(a.Finally(ctx, made.Has))
	}
	if !written && discardBackup != nil {
		discardBackup()
	}
}

// getReady waits for what must come first, and then saves all of the subject's
// objects, since deleting one of them may make the cluster delete the others.
func (f *flight) getReady(ctx context.Context, a *attempt) (discardBackup func(), err error) {
	for i, earlier := range a.after {
		if earlier.running.Wait(); earlier.err != nil {
			return nil, goesAfter(a.After[i])
		}
	}
	if f.Backup == nil || f.DryRun || a.rule.Urgent {
		return nil, nil
	}
	if err := f.consult(ctx, a); err != nil {
		return nil, err
	}
	var existing []*kube.Meta
	for _, write := range a.writes(func(w *Write) bool {
		return w.verb == patching || w.verb == replacing || w.verb == deleting && w.applies()
	}) {
		existing = append(existing, write.Object)
	}
	return f.Backup.Save(ctx, existing)
}

func (a *attempt) stumble(err error) {
	if a.worsen(err); isFailure(err) {
		a.troubles = append(a.troubles, err)
	}
}

func (a *attempt) worsen(err error) {
	if a.err == nil || isFailure(err) && !isFailure(a.err) {
		a.err = err
	}
}

// consult asks the watched sources whether the verdict still stands.
func (f *flight) consult(ctx context.Context, a *attempt) error {
	if ctx.Err() != nil {
		return unproven{context.Cause(ctx)}
	}
	if err := a.rule.provable(f.proofs[a.rule]); err != nil {
		return unproven{err}
	}
	verdict := a.again(f.proofs[a.rule])
	if verdict.State != Stale || verdict.onlyReported() || a.calledOff.Load() {
		return errSpared
	}
	if verdict.Goal != a.Goal {
		return errGoalMoved
	}
	for _, object := range verdict.After {
		if !slices.ContainsFunc(a.After, func(known *kube.Meta) bool { return awaitedOf(known) == awaitedOf(object) }) {
			return goesAfter(object)
		}
	}
	return nil
}

func goesAfter(object *kube.Meta) error {
	switch {
	case object.UID != "":
		return waiting{fmt.Errorf("it goes once %s is gone", object)}
	case object.ResourceVersion != "":
		return waiting{fmt.Errorf("it waits until %s is repaired", object)}
	}
	return waiting{fmt.Errorf("it waits until %s is made", object)}
}
