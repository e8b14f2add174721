package stale

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"

	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// lingerTime is how long requests may go on after a sweep is told to stop, so
// that it learns what became of the writes in flight.
const lingerTime = 3 * time.Second

// crew is what the goroutines that write share with the one that looks.
type crew struct {
	// lanes has the queue of the urgent rules, and that of the others.
	lanes   map[bool]*lane
	flights sync.WaitGroup

	mu      sync.Mutex
	writing sets.Set[key]
	ended   []*attempt
}

// lane bounds the number and the rate of writes, over all flights.
type lane struct {
	// slots has a place for each write in flight, and next one for the write that waits for its turn.
	slots, next chan struct{}
	pace        *rate.Limiter
}

func newCrew() *crew { return &crew{lanes: map[bool]*lane{}, writing: sets.New[key]()} }

func (c *crew) isWriting(subject key) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.writing.Has(subject)
}

func (c *crew) claim(subject key) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	free := !c.writing.Has(subject)
	c.writing.Insert(subject)
	return free
}

func (c *crew) handOver(wait bool) (ended []*attempt) {
	if wait {
		c.flights.Wait()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	ended, c.ended = c.ended, nil
	return ended
}

// flight is the attempts that rest on one proof.
type flight struct {
	Options
	*crew
	// proofs has each rule's part of the proof, which watches keep current.
	proofs map[*Rule]mirror.View
	// requests outlasts the sweep's context by lingerTime.
	requests context.Context
	// removing has, for each object that an attempt waits for, the attempt that is to remove it.
	removing map[types.UID]*attempt

	deleted, toDelete int // guarded by mu
}

// launch runs the attempts in the background, and then audits them.
func (e *Engine) launch(ctx context.Context, plan Plan, proof mirror.View, attempts []*attempt, stopWatching func(), ended func(last bool)) {
	requests, release := linger(ctx)
	f := &flight{Options: e.Options, crew: e.crew, requests: requests, proofs: map[*Rule]mirror.View{}, removing: removers(attempts)}
	f.Concurrency = cmp.Or(f.Concurrency, DefaultConcurrency)
	for _, rule := range rulesOf(attempts) {
		f.proofs[rule] = proof.Only(slices.Concat(rule.Sources, rule.Hints)...)
	}
	byLane := map[*lane][]*attempt{}
	for _, waits := range []bool{false, true} { // those that wait come last, so that they cannot keep out what they wait for
		for _, a := range attempts {
			if len(a.After) > 0 == waits {
				a.lane = f.lane(a.rule.Urgent)
				byLane[a.lane], f.toDelete = append(byLane[a.lane], a), f.toDelete+a.deletes()
			}
		}
	}
	handOver := func(last bool, attempts ...*attempt) {
		f.mu.Lock()
		f.ended = append(f.ended, attempts...)
		f.mu.Unlock()
		if ended != nil && !f.DryRun {
			ended(last)
		}
	}

	f.flights.Go(func() {
		defer release()
		var lanes sync.WaitGroup
		for _, attempts := range byLane {
			lanes.Go(func() {
				f.inParallel(len(attempts), func(i int) {
					if a := attempts[i]; !f.run(ctx, a) {
						handOver(false, a)
					}
				})
			})
		}
		lanes.Wait()
		stopWatching()
		deleting := slices.DeleteFunc(attempts, func(a *attempt) bool { return !a.mayHaveDeleted })
		f.audit(plan, deleting)
		handOver(true, deleting...)
	})
}

// lane is called only by the goroutine that looks.
func (f *flight) lane(urgent bool) *lane {
	if f.lanes[urgent] == nil {
		f.lanes[urgent] = &lane{slots: make(chan struct{}, f.Concurrency), next: make(chan struct{}, 1)}
		if f.QPS > 0 && !urgent {
			f.lanes[urgent].pace = rate.NewLimiter(rate.Limit(f.QPS), 1)
		}
	}
	return f.lanes[urgent]
}

// removers leaves out the attempts that wait themselves, so that none can wait in a circle.
func removers(attempts []*attempt) map[types.UID]*attempt {
	removing := map[types.UID]*attempt{}
	for _, a := range attempts {
		for _, object := range a.After {
			removing[object.UID] = nil
		}
	}
	for _, a := range attempts {
		for write := range a.writes() {
			if _, awaited := removing[write.Object.UID]; awaited && write.removes() && len(a.After) == 0 {
				removing[write.Object.UID] = a
			}
		}
	}
	return removing
}

// inParallel runs every piece even after the sweep is told to stop: each then
// fails at once, and so gets its finding.
func (f *flight) inParallel(pieces int, work func(int)) {
	if pieces == 1 {
		work(0)
		return
	}
	workqueue.ParallelizeUntil(context.Background(), f.Concurrency, pieces, work)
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
