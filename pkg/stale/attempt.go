package stale

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// attempt is one try at a verdict's steps. It belongs to its flight until it is handed over.
type attempt struct {
	*judgement
	lane *lane
	// calledOff is set by a later look that finds the subject held.
	calledOff atomic.Bool
	ended     chan struct{}

	// outcomes has one entry for each write, in order.
	outcomes []outcome
	// err is what decides the subject's next phase: a failure, if there was one.
	err error
	// troubles are the errors that are about no object.
	troubles []error
	remark   string

	mayHaveWritten, mayHaveDeleted bool
}

// outcome is what became of one write.
type outcome struct {
	*Write
	err error
}

func (o outcome) made() bool { return o.err == nil || errors.Is(o.err, errNeedless) }

func (a *attempt) hasEnded() bool {
	select {
	case <-a.ended:
		return true
	default:
		return false
	}
}

func (a *attempt) deletes() (count int) {
	for write := range a.writes() {
		if write.deletes() && !write.followsDelete() {
			count++
		}
	}
	return count
}

// run takes the attempt through its steps, and reports whether it needs an audit.
func (f *flight) run(ctx context.Context, a *attempt) bool {
	discardBackup, obstacle := f.getReady(ctx, a)
	made, stopped := sets.New[*kube.Meta](), false
	for _, step := range a.Steps {
		if stopped = stopped || a.err != nil && !step.DespiteFailures; !stopped && obstacle == nil && step.Prepare != nil {
			obstacle = f.prepare(ctx, a, step)
		}
		from := len(a.outcomes)
		for i := range step.Writes {
			a.outcomes = append(a.outcomes, outcome{&step.Writes[i], errNotReached})
		}
		if outcomes := a.outcomes[from:]; !stopped && obstacle == nil {
			f.inParallel(len(outcomes), func(i int) { outcomes[i].err = f.write(ctx, a, outcomes[i].Write, made) })
			stopped = a.takeIn(outcomes, made)
		}
	}
	a.stumble(obstacle)
	if a.Finally != nil && !f.DryRun && len(made) > 0 {
		a.stumble(a.Finally(ctx, made.Has))
	}
	if !a.mayHaveWritten && discardBackup != nil {
		discardBackup()
	}

	audit := a.mayHaveDeleted && !f.DryRun
	a.mayHaveDeleted = audit
	f.mu.Lock()
	defer f.mu.Unlock()
	f.writing.Delete(keyOf(a.record))
	close(a.ended)
	return audit
}

// getReady waits for what must be gone first, and then saves all of the subject's
// objects, since deleting one of them may make the cluster delete the others.
func (f *flight) getReady(ctx context.Context, a *attempt) (discardBackup func(), err error) {
	for _, object := range a.After {
		if remover := f.removing[object.UID]; remover != nil {
			<-remover.ended
		}
	}
	if f.Backup == nil || f.DryRun {
		return nil, nil
	}
	existing := slices.DeleteFunc(a.targets(), func(object *kube.Meta) bool { return object.UID == "" || object.Terminating() })
	if err := f.consult(ctx, a); err != nil || len(existing) == 0 {
		return nil, err
	}
	return f.Backup.Save(ctx, existing)
}

func (f *flight) prepare(ctx context.Context, a *attempt, step Step) error {
	if err := f.consult(ctx, a); err != nil || f.DryRun {
		return err
	}
	remark, err := step.Prepare(ctx)
	if remark != "" {
		a.remark = remark
	}
	return err
}

// takeIn notes the outcomes of one step, and reports whether no later step may begin.
func (a *attempt) takeIn(outcomes []outcome, made sets.Set[*kube.Meta]) (stopped bool) {
	for _, o := range outcomes {
		written := o.err == nil || isFailure(o.err) // a request that failed may still have taken effect
		a.mayHaveWritten, a.mayHaveDeleted = a.mayHaveWritten || written, a.mayHaveDeleted || written && o.deletes()
		if o.made() {
			made.Insert(o.Object)
		} else if o.Wait == "" {
			stopped = stopped || !isFailure(o.err) && !errors.As(o.err, &waiting{})
			a.worsen(o.err)
		}
	}
	return stopped
}

// stumble notes an error that is no write's own. The first write that it kept from being made answers for it.
func (a *attempt) stumble(err error) {
	if err == nil {
		return
	}
	a.worsen(err)
	if at := slices.IndexFunc(a.outcomes, func(o outcome) bool { return errors.Is(o.err, errNotReached) }); at >= 0 {
		a.outcomes[at].err = err
	} else if isFailure(err) {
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
	proof := f.proofs[a.rule]
	if err := a.rule.provable(proof); err != nil {
		return unproven{err}
	}
	verdict := a.again(proof)
	if verdict.State != Stale || a.calledOff.Load() {
		return errSpared
	}
	if object := firstNotIn(verdict.After, f.isGone); object != nil {
		return goesAfter(object)
	}
	return nil
}

func (f *flight) isGone(uid types.UID) bool {
	remover := f.removing[uid]
	return remover != nil && remover.hasEnded() &&
		slices.ContainsFunc(remover.outcomes, func(o outcome) bool { return o.Object.UID == uid && o.removes() && o.made() })
}

func goesAfter(object *kube.Meta) error {
	return waiting{fmt.Errorf("it goes once %s is gone", object)}
}
