package stale

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// lingerTime is how long requests may go on after a sweep is told to stop, so
// that it learns what became of the deletes in flight.
const lingerTime = 3 * time.Second

var errSpared = errors.New("its source changed during the sweep")

// unproven is the error of a subject whose rule has lost its proof.
type unproven struct{ error }

// actor carries out the steps of one sweep's due candidates.
type actor struct {
	*Engine
	requests context.Context
	slots    chan struct{}
	pace     *rate.Limiter

	mu          sync.Mutex
	result      *Result
	gone        sets.Set[types.UID]
	done, total int
}

func (e *Engine) act(ctx context.Context, d *decision, result *Result) {
	requests, release := linger(ctx)
	defer release()
	a := &actor{
		Engine: e, requests: requests, result: result, gone: sets.New[types.UID](),
		slots: make(chan struct{}, e.Concurrency), pace: rate.NewLimiter(rate.Inf, 1),
	}
	if e.QPS > 0 {
		a.pace.SetLimit(rate.Limit(e.QPS))
	}

	var first, last []*candidate
	for _, c := range d.due {
		a.total += len(targets(c.Steps))
		if len(c.After) == 0 {
			first = append(first, c)
		} else {
			last = append(last, c)
		}
	}
	for _, wave := range [][]*candidate{first, last} {
		a.inParallel(len(wave), func(i int) { a.remove(ctx, wave[i]) })
	}
}

// inParallel runs every piece even after the sweep is told to stop: each then
// fails at once, and so gets its finding.
func (a *actor) inParallel(pieces int, work func(int)) {
	if pieces == 1 {
		work(0)
		return
	}
	workqueue.ParallelizeUntil(context.Background(), a.Concurrency, pieces, work)
}

// remove takes one candidate through its steps, until one does not succeed.
func (a *actor) remove(ctx context.Context, c *candidate) {
	discardBackup, err := a.backUp(ctx, c)
	if err != nil {
		a.abandon(c, c.Steps, err)
		return
	}
	for i, step := range c.Steps {
		if step.Prepare != nil {
			if err := a.prepare(ctx, c, step); err != nil {
				discardBackup()
				a.abandon(c, c.Steps[i:], err)
				return
			}
			continue
		}
		if err := a.write(ctx, c, step); err != nil {
			if !c.touched() {
				discardBackup()
			}
			c.record(targets(c.Steps[i+1:]), report.Waiting, "Interrupted", c.Message+"; it waits for an earlier step")
			a.setBack(c, err)
			return
		}
	}
	c.memory.deletedVersion, c.memory.retry = a.deletedVersion(c), nil
}

func (a *actor) deletedVersion(c *candidate) string {
	if a.DryRun {
		return ""
	}
	return c.subject.Metadata().ResourceVersion
}

// backUp saves all of a candidate's objects before its first step, since
// deleting one of them may make the cluster delete the others.
func (a *actor) backUp(ctx context.Context, c *candidate) (discard func(), err error) {
	if a.Backup == nil || a.DryRun {
		return func() {}, nil
	}
	if err := a.consult(ctx, c); err != nil {
		return nil, err
	}
	return a.Backup.Save(ctx, slices.DeleteFunc(slices.Clone(targets(c.Steps)), (*kube.Meta).Terminating))
}

func (a *actor) prepare(ctx context.Context, c *candidate, step Step) error {
	if err := a.consult(ctx, c); err != nil || a.DryRun {
		return err
	}
	remark, err := step.Prepare(ctx)
	if remark != "" {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.result.Report.Note(remark)
	}
	return err
}

// write carries out a Delete or Release step. One failure stops no other object.
func (a *actor) write(ctx context.Context, c *candidate, step Step) error {
	objects := slices.Concat(step.Delete, step.Release)
	errs := make([]error, len(objects))
	a.inParallel(len(objects), func(i int) {
		errs[i] = a.persist(ctx, c, step, objects[i])
		if errs[i] == nil {
			a.succeeded(c, step, objects[i])
		}
	})

	var worst error
	for i, err := range errs {
		c.recordWrite(step, objects[i], err, a.DryRun)
		if err != nil && (worst == nil || isFailure(err)) {
			worst = err
		}
	}
	return worst
}

// persist tries a write again while that may help. A request that failed may
// still have taken effect, so a failure outweighs a later reason not to try.
func (a *actor) persist(ctx context.Context, c *candidate, step Step, object *kube.Meta) error {
	var failure error
	err := kube.Retry(ctx, func() error {
		err := a.attempt(ctx, c, step, object)
		if err != nil && isFailure(err) && !apierrors.IsTooManyRequests(err) {
			failure = err
		}
		return err
	})
	if err == nil {
		return nil
	}
	return cmp.Or(failure, err)
}

// attempt is the one place where a rule's verdict becomes a write.
func (a *actor) attempt(ctx context.Context, c *candidate, step Step, object *kube.Meta) error {
	if a.DryRun {
		return a.consult(ctx, c)
	}
	a.slots <- struct{}{}
	defer func() { <-a.slots }()
	if a.QPS > 0 {
		kube.Sleep(ctx, a.pace.Reserve().Delay())
	}

	// Nothing that waits may come between this check and the request.
	if err := a.consult(ctx, c); err != nil {
		return err
	}
	if len(step.Release) == 0 {
		return object.Delete(a.requests)
	}
	err := object.Release(a.requests, step.Finalizers)
	if step.MayBeDenied && kube.IsDenied(err) {
		return errDenied
	}
	return err
}

// consult asks the watched sources whether the verdict still stands.
func (a *actor) consult(ctx context.Context, c *candidate) error {
	if ctx.Err() != nil {
		return unproven{context.Cause(ctx)}
	}
	rule, view := c.look.rule, c.look.view
	if err := rule.provable(view); err != nil {
		return unproven{err}
	}
	if c.Unit != nil {
		if c.Unit.Spared(view) {
			return errSpared
		}
		return nil
	}

	verdict := rule.Judge(view, c.subject)
	if verdict.State != Stale {
		return errSpared
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if blocker := firstNotIn(verdict.After, a.gone.Has); blocker != nil {
		return blockedBy(blocker)
	}
	return nil
}

func (a *actor) succeeded(c *candidate, step Step, object *kube.Meta) {
	reported := len(step.Release) == 0 || object.Terminating() && step.removes(object)
	if reported && !a.DryRun {
		a.Log.Info("Deleted", "rule", c.look.rule.Name, "cluster", object.Collection.Cluster.Name, "kind", object.Collection.Kind,
			"namespace", object.Namespace, "name", object.Name, "uid", object.UID, "reason", c.Reason, "why", report.Text(c.Message))
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	if step.removes(object) {
		a.gone.Insert(object.UID)
	}
	if reported && a.Progress != nil && !a.DryRun {
		a.done++
		a.Progress(fmt.Sprintf("deleted %d of %d", a.done, a.total))
	}
}

// linger returns a context that ends a little after the given one.
func linger(ctx context.Context) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(lingerTime, cancel) })
	return lingering, func() {
		stop()
		cancel()
	}
}
