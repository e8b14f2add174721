package stale

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// attempt is one try at a verdict's steps. Its results belong to its lane until that hands it over.
type attempt struct {
	*judgement
	subject *subject
	lane    *lane
	batch   *batch
	// after has the attempts that are to remove or make the objects in After.
	after []*attempt
	proof atomic.Pointer[ruleProof]
	// calledOff is why a later look has stopped it, or nil.
	calledOff atomic.Pointer[error]
	ended     atomic.Bool
	running   sync.WaitGroup

	// losses is what the history has saved for it.
	losses []*Loss
	// outcomes has one for each write, in order.
	outcomes                   []outcome
	result                     attemptResult
	needsAudit, auditHasFailed bool
}

// attemptResult is what became of an attempt as a whole.
type attemptResult struct {
	// err decides what becomes of the subject. It is the first failure, or else the first reason to wait.
	err error
	// problems are for the report: the failures that no write's finding can tell of.
	problems []string
}

func (r *attemptResult) add(err error) {
	isFirstFailure := isFailure(err) && !isFailure(r.err)
	if r.err == nil || isFirstFailure {
		r.err = err
	}
}

// addApartFromWrites takes an error of Prepare or Finally.
func (r *attemptResult) addApartFromWrites(err error) {
	r.add(err)
	if isFailure(err) {
		r.problems = append(r.problems, err.Error())
	}
}

// ruleProof is one rule's part of its lane's proof.
type ruleProof struct {
	view mirror.View
	// watching ends when the watches do. The view does not show that.
	watching context.Context
}

// outcome is what became of one write.
type outcome struct {
	*Write
	// sent is set once the write has had its turn.
	sent bool
	err  error
}

func newAttempt(s *subject, after []*attempt) *attempt {
	a := &attempt{judgement: s.judgement, subject: s, after: after}
	a.running.Add(1)
	return a
}

// run takes the attempt through its steps.
func (a *attempt) run() {
	defer a.running.Done()
	defer a.ended.Store(true)
	ctx := a.batch.ctx

	for _, write := range a.writes(func(*Write) bool { return true }) {
		a.outcomes = append(a.outcomes, outcome{Write: write, err: errNotReached})
	}
	made := sets.New[*kube.Meta]()
	discardBackup, obstacle := a.getReady(ctx)
	if obstacle == nil {
		obstacle = a.takeSteps(ctx, made)
	}
	a.noteObstacle(obstacle)

	if a.Finally != nil && !a.batch.DryRun && len(made) > 0 {
		a.result.addApartFromWrites(a.Finally(ctx, made.Has))
	}
	wrote := false
	for _, o := range a.outcomes {
		if o.mayHaveTakenEffect() {
			wrote = true
			a.needsAudit = a.needsAudit || o.deletes() && !a.batch.DryRun
		}
	}
	if !wrote && discardBackup != nil {
		discardBackup()
	}
}

// mayHaveTakenEffect is true of a request that failed too, since its reply may have been lost.
func (o outcome) mayHaveTakenEffect() bool { return o.sent && (o.err == nil || isFailure(o.err)) }

// takeSteps adds the objects that it has written to made. It returns what kept a step from beginning, or nil.
func (a *attempt) takeSteps(ctx context.Context, made sets.Set[*kube.Meta]) (obstacle error) {
	remaining := a.outcomes
	for _, step := range a.Steps {
		if a.result.err != nil && !step.DespiteFailures {
			return nil
		}
		if err := a.prepare(ctx, step); err != nil {
			return err
		}
		outcomes := remaining[:len(step.Writes)]
		remaining = remaining[len(step.Writes):]
		a.lane.limits.Each(len(outcomes), func(i int) {
			outcomes[i].sent = true
			outcomes[i].err = a.write(ctx, outcomes[i].Write, made)
		})

		verdictStands := true
		for _, o := range outcomes {
			if o.err == nil || errors.Is(o.err, errNeedless) {
				made.Insert(o.Object)
			} else if o.isReady() {
				a.result.add(o.err)
				verdictStands = verdictStands && (isFailure(o.err) || errors.As(o.err, &waiting{}))
			}
		}
		if !verdictStands {
			return nil
		}
	}
	return nil
}

func (a *attempt) prepare(ctx context.Context, step Step) error {
	if step.Prepare == nil {
		return nil
	}
	err := a.consult(ctx)
	if err == nil && !a.batch.DryRun {
		err = step.Prepare(ctx)
	}
	return err
}

// getReady waits for the prerequisites, and then saves all of the subject's
// objects, since deleting one of them may make the cluster delete the others.
func (a *attempt) getReady(ctx context.Context) (discardBackup func(), err error) {
	for i, earlier := range a.after {
		earlier.running.Wait()
		if earlier.result.err != nil {
			return nil, goesAfter(a.After[i])
		}
	}
	if err := a.unsaved(); err != nil {
		return nil, err
	}
	if a.batch.Backup == nil || a.batch.DryRun || a.rule.Urgent {
		return nil, nil
	}
	if err := a.consult(ctx); err != nil {
		return nil, err
	}
	var existing []*kube.Meta
	for _, write := range a.writes((*Write).needsBackup) {
		existing = append(existing, write.Object)
	}
	return a.batch.Backup.Save(ctx, existing)
}

// noteObstacle has the first write that was not reached answer for the obstacle, which may be nil.
func (a *attempt) noteObstacle(obstacle error) {
	at := slices.IndexFunc(a.outcomes, func(o outcome) bool { return !o.sent })
	if obstacle == nil || at < 0 {
		a.result.addApartFromWrites(obstacle)
		return
	}
	a.outcomes[at].err = obstacle
	a.result.add(obstacle)
}

// callOff stops the attempt before its next request.
func (a *attempt) callOff(why error) { a.calledOff.CompareAndSwap(nil, &why) }

// consult asks the watched sources whether the verdict still stands.
func (a *attempt) consult(ctx context.Context) error {
	if ctx.Err() != nil {
		return unproven{context.Cause(ctx)}
	}
	proof := a.proof.Load()
	err := a.standsOn(proof)
	if err != nil && a.proof.Load() != proof { // the old proof may have been stopped meanwhile
		return a.consult(ctx)
	}
	if err != nil {
		return err
	}
	if why := a.calledOff.Load(); why != nil {
		return *why
	}
	return nil
}

func (a *attempt) standsOn(proof *ruleProof) error {
	verdict, err := a.judgeAgain(proof.view)
	switch {
	case proof.watching.Err() != nil:
		return unproven{context.Cause(proof.watching)}
	case err != nil:
		return unproven{err}
	case verdict.State != Stale, verdict.onlyReported():
		return errSpared
	case verdict.Goal != a.Goal:
		return errGoalMoved
	}
	for _, object := range verdict.After {
		isSame := func(known *kube.Meta) bool { return prerequisiteOf(known) == prerequisiteOf(object) }
		if !slices.ContainsFunc(a.After, isSame) {
			return goesAfter(object)
		}
	}
	return nil
}

// switchProof moves an unfinished attempt to its lane's new proof.
func (a *attempt) switchProof(next *proofParts) {
	old := a.proof.Load()
	if old == nil { // it has just been handed over
		return
	}
	// The new lists do not show what the old watches have heard come and go, so those have a last word.
	if err := a.standsOn(old); err != nil {
		a.callOff(err)
	}
	if !next.hasAllFor(a.rule) { // the role has moved on to other collections
		a.callOff(errSpared)
		return
	}
	a.proof.CompareAndSwap(old, next.partOf(a.rule))
}
