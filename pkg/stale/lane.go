package stale

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// spareWorkers lets later batches begin while all the workers of an earlier one wait, as for a Retry-After.
const spareWorkers = 16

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
		concurrency: concurrency,
		idleWorkers: concurrency + spareWorkers,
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
		lane.failedProof = nil
	}
}

// lane is a queue of attempts with its own workers. It has at most one proof in use, and one being read.
type lane struct {
	writers *writers
	limits  *pace.Lane
	// concurrency is also how many workers one batch may have.
	concurrency int

	// nextProof and failedProof are for the goroutine that looks.
	nextProof *proof
	// failedProof is nil unless the last proof has stopped a rule.
	failedProof *failedProof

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
	history         History
	// settle is set once the history has saved the batch's objects.
	settle func(context.Context) error

	// writers.mu guards these.
	queue                           []*attempt
	workers, unfinished, unreported int
	// writers.telling guards these.
	deleted, toDelete int
}

func newBatch(ctx context.Context, s *sweep, attempts []*attempt) *batch {
	b := &batch{
		Options:    s.Options,
		ctx:        ctx,
		rules:      s.plan.Rules,
		notify:     s.notify,
		history:    s.plan.History,
		unfinished: len(attempts),
		unreported: len(attempts),
	}
	b.requests, b.releaseRequests = pace.Linger(ctx)
	for _, a := range attempts {
		a.batch = b
		b.toDelete += len(a.writes(func(w *Write) bool { return w.deletes() && w.reported() }))
	}
	return b
}

func (l *lane) proofInUse() *proof {
	l.writers.mu.Lock()
	defer l.writers.mu.Unlock()
	return l.proof
}

func (l *lane) unfinishedAttempts() []*attempt {
	l.writers.mu.Lock()
	defer l.writers.mu.Unlock()
	return l.unfinished.UnsortedList()
}

// proofParts divides a proof among the rules that use it.
type proofParts struct {
	*proof
	// whole has the proof's sources, and the rest of what the plan reads.
	whole  mirror.View
	reads  []*kube.Collection
	byRule map[*Rule]*ruleProof
}

func (p *proofParts) hasAllFor(rule *Rule) bool {
	return containsAll(p.sources, rule.Sources) && containsAll(p.reads, rule.Hints)
}

func (p *proofParts) partOf(rule *Rule) *ruleProof {
	if p.byRule[rule] == nil {
		p.byRule[rule] = &ruleProof{view: rule.narrow(p.whole), watching: p.watching}
	}
	return p.byRule[rule]
}

// add queues the batch, and makes its proof the one that all of the lane's attempts use.
// The attempts that wait for the history take no worker meanwhile.
func (l *lane) add(b *batch, attempts []*attempt, parts *proofParts) {
	p := parts.proof
	ready, unsaved := b.splitByHistory(attempts)
	for _, a := range attempts {
		a.lane = l
		a.proof.Store(parts.partOf(a.rule))
	}
	if old := l.proofInUse(); old != nil {
		mirror.HearOfDifferences(old.view, p.view) // its watches may be late with what the new lists have
	}
	for _, a := range l.unfinishedAttempts() {
		a.switchProof(parts)
	}

	l.writers.mu.Lock()
	defer l.writers.mu.Unlock()
	p.users.Add(1)
	l.proof.release()
	l.proof = p
	l.unfinished.Insert(attempts...)
	l.enqueue(b, ready)
	if len(unsaved) == 0 {
		return
	}
	l.writers.busy.Go(func() {
		b.save(unsaved)
		l.writers.mu.Lock()
		defer l.writers.mu.Unlock()
		l.enqueue(b, unsaved)
	})
}

// enqueue needs writers.mu.
func (l *lane) enqueue(b *batch, attempts []*attempt) {
	if len(b.queue) == 0 && len(attempts) > 0 {
		l.batches = append(l.batches, b)
	}
	b.queue = append(b.queue, attempts...)
	for range min(l.idleWorkers, l.concurrency, len(attempts)) {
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
	at := slices.IndexFunc(l.batches, func(b *batch) bool { return b.workers < l.concurrency })
	if at < 0 {
		l.idleWorkers++
		return nil
	}
	b := l.batches[at]
	l.batches = slices.Delete(l.batches, at, at+1)
	a := b.queue[0]
	b.queue[0] = nil // or the array would keep it
	b.queue = b.queue[1:]
	b.workers++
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
	a.batch.workers--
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
	var endedBatches []*batch
	l.writers.mu.Lock()
	for _, a := range attempts {
		a.recordFates()
		a.batch.unreported--
		if a.batch.unreported == 0 {
			endedBatches = append(endedBatches, a.batch)
		}
		a.proof.Store(nil) // a failed attempt is kept until its retry
	}
	l.writers.ended = append(l.writers.ended, attempts...)
	l.writers.mu.Unlock()
	attempts[len(attempts)-1].batch.notify(len(endedBatches) > 0)

	for _, b := range endedBatches {
		b.settleHistory()
		b.releaseRequests()
	}
}
