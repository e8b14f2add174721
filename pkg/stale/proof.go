package stale

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// proofPoll is how often to look while a proof is read, for a caller of Look that goes by Wake alone.
const proofPoll = 2 * time.Second

// proof is a consistent list of some sources, which watches keep current. A cache only nominates
// a subject. Nothing is written until the rule says the same on a proof that was begun afterwards.
type proof struct {
	sources []*kube.Collection
	// nominees has the resourceVersion that each subject had before the lists began.
	nominees map[*subject]string

	// view has the sources, once done is closed.
	view mirror.View
	done chan struct{}

	// users counts who needs the watches. The last one stops them.
	users        atomic.Int32
	watching     context.Context
	stopWatching context.CancelFunc
}

func (p *proof) read(reader Reader, cached mirror.View) {
	p.view = reader.Confirm(p.watching, cached, p.sources).Only(p.sources...)
	close(p.done)
}

func (p *proof) isRead() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// release may be called on nil.
func (p *proof) release() {
	if p != nil && p.users.Add(-1) == 0 {
		p.stopWatching()
	}
}

// covers reports whether the lists began after the subject was read, as it is now.
func (p *proof) covers(s *subject) bool {
	_, isNominee := p.nominees[s]
	return isNominee && !p.isOutdatedFor(s) && containsAll(p.sources, s.rule.Sources)
}

// isOutdatedFor reports whether a nominee has changed since the lists began, unless it comes from those very lists.
func (p *proof) isOutdatedFor(s *subject) bool {
	version, isNominee := p.nominees[s]
	return isNominee && !s.rule.judgesItsSource() && version != s.record.Metadata().ResourceVersion
}

func containsAll(all, wanted []*kube.Collection) bool {
	return !slices.ContainsFunc(wanted, func(c *kube.Collection) bool { return !slices.Contains(all, c) })
}

// nominate returns a proof to read for what is due in the lanes, or nil if nothing is. The caller must release it.
// It has the sources of the lanes' unfinished attempts too, so that it can replace the proof that they use.
func (s *sweep) nominate(ctx context.Context, lanes ...*lane) *proof {
	p := &proof{nominees: map[*subject]string{}, done: make(chan struct{})}
	var sources []*kube.Collection
	rules := sets.New[*Rule]()
	addSourcesOf := func(rule *Rule) {
		if !rules.Has(rule) {
			rules.Insert(rule)
			sources = append(sources, rule.Sources...)
		}
	}

	reads := s.plan.reads()
	for _, lane := range lanes {
		if len(s.inPhase(lane, due)) == 0 {
			continue
		}
		for _, subject := range s.inPhase(lane, due, blocked) { // the proof may show that it need not wait
			p.nominees[subject] = subject.record.Metadata().ResourceVersion
			addSourcesOf(subject.rule)
		}
		for _, a := range lane.unfinishedAttempts() {
			if rules.Has(a.rule) || containsAll(reads, a.rule.Sources) {
				addSourcesOf(a.rule)
			}
		}
	}
	if len(p.nominees) == 0 {
		return nil
	}
	p.sources = readOrder(s.plan.Rules, sources)
	p.watching, p.stopWatching = context.WithCancel(ctx)
	p.users.Add(1)
	return p
}

// startWithoutProof is for a dry run, which takes the view as it is.
func (s *sweep) startWithoutProof(ctx context.Context) {
	p := s.nominate(ctx, s.writers.lanes()...)
	if p == nil {
		return
	}
	defer p.release()
	p.view = s.view
	for _, lane := range s.writers.lanes() {
		s.start(ctx, lane, p)
	}
}

// proveNow reads one proof for both lanes, and starts what it confirms.
func (s *sweep) proveNow(ctx context.Context) {
	s.writers.dropNextProofs()
	p := s.nominate(ctx, s.writers.lanes()...)
	if p == nil {
		return
	}
	defer p.release()
	p.read(s.Reader, s.view)
	for _, lane := range s.writers.lanes() {
		s.startConfirmed(ctx, lane, p)
		for _, latecomer := range s.inPhase(lane, due) {
			s.awaitNextLook(latecomer)
		}
	}
}

// proveInBackground starts what each lane's next proof confirms, if that has been read. For
// what is still due, it has another read. So no lane waits for the lists of the other.
func (s *sweep) proveInBackground(ctx context.Context) {
	for _, lane := range s.writers.lanes() {
		if p := lane.nextProof; p != nil && p.isRead() {
			lane.nextProof = nil
			s.useNextProof(ctx, lane, p)
		} else if p == nil && len(s.inPhase(lane, due)) == 0 {
			lane.failedProof = nil
		}

		failed := lane.failedProof
		if failed != nil {
			failed.tell(s.result.Report)
		}
		switch {
		case lane.nextProof != nil:
			s.result.Wake.In(proofPoll)
		case failed != nil && time.Now().Before(failed.retryAt):
			s.result.Wake.by(failed.retryAt)
		default:
			lane.nextProof = s.nominate(ctx, lane)
			s.readInBackground(lane.nextProof)
		}
	}
}

func (s *sweep) useNextProof(ctx context.Context, lane *lane, p *proof) {
	defer p.release()
	if p.watching.Err() != nil { // it had the context of an earlier Look
		return
	}
	stopped := s.startConfirmed(ctx, lane, p)
	lane.failedProof = lane.failedProof.after(stopped)
	p.nominees = nil // the lane keeps the proof until its last write, but starts nothing more on it
}

func (s *sweep) readInBackground(p *proof) {
	if p == nil {
		return
	}
	reader, cached, notify := s.Reader, s.view, s.notify
	s.writers.busy.Go(func() {
		p.read(reader, cached)
		notify(true)
	})
	s.result.Wake.In(proofPoll)
}

// startConfirmed has the lane's rules judge again, on the proof, and starts the nominees that
// are still due. It returns the looks of the rules that the proof has stopped.
func (s *sweep) startConfirmed(ctx context.Context, lane *lane, p *proof) (stopped []*look) {
	if len(s.inPhase(lane, due)) == 0 {
		return nil
	}
	view := s.viewWith(p)
	s.lookedAt = time.Now()
	for i, earlier := range s.looks {
		if s.writers.laneOf(earlier.rule) != lane {
			continue
		}
		l := s.judge(earlier.rule, view, earlier)
		s.looks[i] = l
		s.result.Wake.by(l.wake.at)
		if l.err != nil && len(earlier.stale) > 0 {
			s.result.retryIfUrgent(l.rule, l.err)
			stopped = append(stopped, l)
		}
	}

	if lane == s.writers.ordinary { // no hold binds an urgent rule
		for _, subject := range s.inPhase(lane, due) {
			if p.covers(subject) {
				s.contests.concedeIfUndoneTooOften(subject.judgement, s.lookedAt)
			}
		}
		s.holds = s.findHolds(view)
	}
	s.assignPhases()
	s.start(ctx, lane, p)
	return stopped
}

func (s *sweep) viewWith(p *proof) mirror.View {
	view := s.view.With(p.view)
	view.Now = s.plan.Clock.Now()
	return view
}

// start makes an attempt of each subject that is due and that the proof covers. Those with
// prerequisites come last, so that they cannot take the place of what they wait for.
func (s *sweep) start(ctx context.Context, lane *lane, p *proof) {
	subjects := s.inPhase(lane, due)
	providers := prerequisites(subjects)
	slices.SortStableFunc(subjects, func(a, b *subject) int { return min(len(a.After), 1) - min(len(b.After), 1) })

	var attempts []*attempt
	for _, subject := range subjects {
		if p.isOutdatedFor(subject) {
			s.recordConflict(subject, s.result)
		}
		if !p.covers(subject) {
			continue
		}
		after, allStarted := s.attemptsBefore(subject, providers)
		if !allStarted || s.isBeingWritten(subject) {
			s.awaitNextLook(subject)
			continue
		}
		a := newAttempt(subject, after)
		subject.phase = writing
		delete(s.subjects, subject.identity())
		s.attempts[keyOf(subject.record)] = a
		attempts = append(attempts, a)
	}
	if len(attempts) > 0 {
		s.subjects = shrunk(s.subjects)
		parts := &proofParts{proof: p, whole: s.viewWith(p), reads: s.plan.reads(), byRule: map[*Rule]*ruleProof{}}
		lane.add(newBatch(ctx, s, attempts), attempts, parts)
	}
}

func (s *sweep) awaitNextLook(subject *subject) {
	subject.phase = blocked
	subject.why = "it waits for the next look"
	s.result.lookAgain()
}
