package stale

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// writers is all that works in the background. Nothing in it grows with a backlog but the queues.
type writers struct {
	urgent, ordinary *lane
	// busy counts the goroutines. There are none while there is nothing to do.
	busy sync.WaitGroup

	// mu guards ended, and the fields of the lanes and the batches that say so.
	mu    sync.Mutex
	ended []*attempt
	// telling lets one write at a time be told to Options.Wrote and Options.Progress.
	telling sync.Mutex
}

func newWriters(concurrency int, qps float64) *writers {
	w := &writers{}
	w.urgent = w.newLane(concurrency, 0)
	w.ordinary = w.newLane(concurrency, qps)
	return w
}

func (w *writers) newLane(concurrency int, qps float64) *lane {
	return &lane{
		writers:     w,
		limits:      pace.NewLane(concurrency, qps),
		idleWorkers: concurrency,
		unfinished:  sets.New[*attempt](),
		audits:      auditQueue{sooner: make(chan struct{}, 1)},
	}
}

func (w *writers) lanes() []*lane { return []*lane{w.urgent, w.ordinary} }

func (w *writers) laneOf(rule *Rule) *lane {
	if rule.Urgent {
		return w.urgent
	}
	return w.ordinary
}

func (w *writers) wait() { w.busy.Wait() }

func (w *writers) takeEnded() []*attempt {
	w.mu.Lock()
	defer w.mu.Unlock()
	ended := w.ended
	w.ended = nil
	return ended
}

func (w *writers) dropNextProofs() {
	for _, lane := range w.lanes() {
		lane.nextProof.release()
		lane.nextProof = nil
		lane.proofErrors = nil
	}
}

// lane is a queue of attempts with its own workers. It has at most one proof in use, and one being read.
type lane struct {
	writers *writers
	limits  *pace.Lane

	// nextProof and proofErrors are for the goroutine that looks.
	nextProof *proof
	// proofErrors are those of the last proof. They are reported until the next one has been read.
	proofErrors []report.Error

	// writers.mu guards the rest.
	proof       *proof
	batches     []*batch
	unfinished  sets.Set[*attempt]
	idleWorkers int
	audits      auditQueue
}

// batch is the attempts that one look has started in one lane. Batches take turns, so none waits for a backlog.
type batch struct {
	Options
	ctx context.Context
	// requests outlasts ctx a little, to learn what became of the last writes.
	requests        context.Context
	releaseRequests context.CancelFunc
	rules           []Rule
	notify          func(last bool)

	// writers.mu guards these.
	queue                  []*attempt
	unfinished, unreported int
	// writers.telling guards these.
	deleted, toDelete int
}

func newBatch(ctx context.Context, s *sweep, attempts []*attempt) *batch {
	b := &batch{
		Options: s.Options, ctx: ctx, rules: s.plan.Rules, notify: s.notify,
		queue: attempts, unfinished: len(attempts), unreported: len(attempts),
	}
	b.requests, b.releaseRequests = kube.Linger(ctx)
	for _, a := range attempts {
		a.batch = b
		b.toDelete += len(a.writes(func(w *Write) bool { return w.deletes() && w.reported() }))
	}
	return b
}

func (l *lane) unfinishedAttempts() []*attempt {
	l.writers.mu.Lock()
	defer l.writers.mu.Unlock()
	return l.unfinished.UnsortedList()
}

// add queues the batch, and makes its proof the one that all of the lane's attempts use. The view has that proof.
func (l *lane) add(b *batch, p *proof, view mirror.View) {
	views := map[*Rule]*mirror.View{}
	for _, a := range b.queue {
		if views[a.rule] == nil {
			views[a.rule] = new(a.rule.narrow(view))
		}
		a.lane = l
		a.proof.Store(views[a.rule])
	}
	for _, a := range l.unfinishedAttempts() {
		a.switchProof(p, views)
	}

	l.writers.mu.Lock()
	defer l.writers.mu.Unlock()
	p.users.Add(1)
	l.proof.release()
	l.proof = p
	l.batches = append(l.batches, b)
	l.unfinished.Insert(b.queue...)
	for range min(l.idleWorkers, len(b.queue)) {
		l.idleWorkers--
		l.writers.busy.Go(l.work)
	}
}

func (l *lane) work() {
	for a := l.take(); a != nil; a = l.take() {
		a.run()
		l.finish(a)
	}
}

// take returns nil if the worker is to end.
func (l *lane) take() *attempt {
	l.writers.mu.Lock()
	defer l.writers.mu.Unlock()
	if len(l.batches) == 0 {
		l.idleWorkers++
		return nil
	}
	b := l.batches[0]
	a := b.queue[0]
	l.batches[0], b.queue[0] = nil, nil // or the arrays would keep them
	l.batches, b.queue = l.batches[1:], b.queue[1:]
	if len(b.queue) > 0 {
		l.batches = append(l.batches, b)
	}
	return a
}

// finish takes an attempt whose steps have ended.
func (l *lane) finish(a *attempt) {
	l.writers.mu.Lock()
	l.unfinished.Delete(a)
	if len(l.unfinished) == 0 {
		l.proof.release()
		l.proof = nil
	}
	a.batch.unfinished--
	if a.needsAudit {
		l.queueAudit(a)
	}
	if a.batch.unfinished == 0 {
		l.auditWithin(0)
	}
	l.writers.mu.Unlock()

	if !a.needsAudit {
		l.handOver(a)
	}
}

// handOver gives attempts to the goroutine that looks.
func (l *lane) handOver(attempts ...*attempt) {
	endsBatch := false
	l.writers.mu.Lock()
	for _, a := range attempts {
		a.batch.unreported--
		if a.batch.unreported == 0 {
			a.batch.releaseRequests()
			endsBatch = true
		}
		a.proof.Store(nil) // a failed attempt is kept until its retry
	}
	l.writers.ended = append(l.writers.ended, attempts...)
	l.writers.mu.Unlock()
	attempts[len(attempts)-1].batch.notify(endsBatch)
}
