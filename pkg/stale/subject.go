package stale

import (
	"errors"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/internal/kube"
)

// phase is where a stale subject stands.
//
//	seen -> inGrace -> due -> inFlight -> done
//	  |        |        |        |
//	 held   drifted  blocked     +-> backingOff -> due     a write failed
//	                             +-> due                   the object changed
//	                             +-> seen                  the verdict no longer stands
//
// Each look calls recall and advance, which take a subject as far as due. The
// sweep does that twice, the second time on fresh proof. An attempt then makes
// the writes, and land takes in its end. All this runs on the goroutine that looks.
type phase int

const (
	seen phase = iota
	held
	inGrace
	leftForNextRun // a one-shot run had not seen it at its first look
	drifted        // it has outlasted grace, and is only reported
	backingOff
	busy    // another rule is writing to it, or its proof has yet to be read
	blocked // it has outlasted grace, but waits for other objects
	due
	inFlight
	done // remembered only until a cache that lags shows the write
)

// rejudgeDelay gives a cache the time to hear of the change that stopped a write.
const rejudgeDelay = 250 * time.Millisecond

const (
	// longestBackoff bounds the wait before a failed write is tried again.
	longestBackoff = 2 * time.Minute
	// longestUrgentBackoff leaves time for the proof, so that an urgent write is tried again within 5 s.
	longestUrgentBackoff = 3 * time.Second
)

// key names a subject. Rules that judge the same key take turns to write.
type key struct {
	collection      *kube.Collection
	namespace, name string
}

func keyOf(object kube.Object) key {
	meta := object.Metadata()
	return key{meta.Collection, meta.Namespace, meta.Name}
}

// identity names one rule's subject.
type identity struct {
	rule ruleID
	key
}

// awaited names an object that is to go, or with no UID, one that is to be made or repaired.
type awaited struct {
	key
	uid types.UID
}

func awaitedOf(object *kube.Meta) awaited { return awaited{keyOf(object), object.UID} }

// subject is what the engine knows of something that has been stale at every
// look since it first was. It is forgotten at the first look that finds it
// otherwise, held, or not at all, and so grace starts afresh.
type subject struct {
	*judgement // of the latest look
	phase      phase
	staleSince time.Time
	uid        types.UID
	evidence   string

	why        string // the hold that covers it, or what blocks it
	latecomer  bool
	conflicted bool
	retry      *retry
}

// retry spaces the attempts on a subject whose writes fail.
type retry struct {
	backoff wait.Backoff
	at      time.Time
	failed  *attempt
}

// recall returns the subject of a stale verdict, which is new unless the last look had the very same one.
func (e *Engine) recall(j *judgement) *subject {
	s := e.subjects[j.identity()]
	if s == nil {
		return e.newSubject(j)
	}
	if s.retry.followsNotStored() {
		// What the server has stored is a new object or new content, but no reason to try again.
		if j.Goal == s.retry.failed.Goal {
			s.judgement = j
			return s
		}
		return e.newSubject(j)
	}
	if s.needsNewGrace(j) {
		return e.newSubject(j)
	}
	if s.phase == done && j.record.Metadata().ResourceVersion != s.record.Metadata().ResourceVersion {
		s.phase = seen
	}
	s.judgement = j
	return s
}

// needsNewGrace reports whether the subject has another UID or other evidence, or has only now come
// to need a delete. An empty UID or empty evidence is not a change.
func (s *subject) needsNewGrace(j *judgement) bool {
	uid := j.record.Metadata().UID
	replaced := uid != "" && uid != s.uid
	newEvidence := j.Evidence != "" && j.Evidence != s.evidence
	newlyDoomed := j.anyWrite((*Write).destroys) && !s.anyWrite((*Write).destroys)
	return replaced || newEvidence || newlyDoomed
}

// hasGrace reports whether the rule's subjects wait out the grace period.
func (r *Rule) hasGrace() bool { return !r.Urgent && !r.NoGrace }

// graceEnds is the earliest time at which the subject's steps may begin.
func (s *subject) graceEnds(grace time.Duration) time.Time {
	ends := s.staleSince.Add(grace)
	if !s.rule.hasGrace() || s.NotBefore.After(ends) {
		return s.NotBefore
	}
	return ends
}

func (e *Engine) newSubject(j *judgement) *subject {
	return &subject{judgement: j, staleSince: e.lookedAt, uid: j.record.Metadata().UID, evidence: j.Evidence, latecomer: e.closed}
}

// advance gives each stale subject its phase, and returns those that have
// outlasted grace. Proof can only confirm what the look before it found ripe.
// It does no I/O.
func (e *Engine) advance(looks []*look, holds []Hold, onProof bool, result *Result) (ripe []*subject) {
	now, remembered := time.Now(), map[identity]*subject{}
	for _, l := range looks {
		for _, s := range l.done {
			remembered[s.identity()] = s
		}
		for _, s := range l.stale {
			unconfirmed, graceEnds := onProof && s.phase != due && s.phase != blocked, s.graceEnds(e.Grace)
			bound := s.rule.hasGrace()
			switch s.why = holding(holds, s); {
			case s.phase == inFlight:
				if s.why != "" {
					e.flying[keyOf(s.record)].calledOff.Store(true)
				}
				continue
			case s.why != "":
				s.phase = held
				continue
			case bound && s.latecomer:
				s.phase = leftForNextRun
			case s.retry != nil && (now.Before(s.retry.at) || unconfirmed):
				s.phase = backingOff
				result.Wake.by(s.retry.at)
			case s.onlyReported() && !now.Before(graceEnds):
				s.phase, s.retry = drifted, nil
			case now.Before(graceEnds), bound && unconfirmed && s.phase != busy && s.phase != drifted:
				s.phase = inGrace
				if result.Wake.by(graceEnds); graceEnds.After(result.graceEnds) {
					result.graceEnds = graceEnds
				}
			case unconfirmed, e.isBeingWritten(s):
				s.phase = busy
				result.lookAgain()
			default:
				s.phase, ripe = due, append(ripe, s)
			}
			remembered[s.identity()] = s
		}
	}
	e.subjects = remembered
	block(ripe)
	return ripe
}

func (e *Engine) isBeingWritten(s *subject) bool {
	a := e.flying[keyOf(s.record)]
	return a != nil && !a.ended.Load()
}

// block finds the ripe subjects that must wait for something which this sweep will not do.
func block(ripe []*subject) {
	going := forerunners(ripe)
	for _, s := range ripe {
		if at := slices.IndexFunc(s.After, func(object *kube.Meta) bool { return going[awaitedOf(object)] == nil }); at >= 0 {
			s.phase, s.why = blocked, goesAfter(s.After[at]).Error()
		} else if s.anyWrite((*Write).reported) && !s.anyWrite(func(w *Write) bool { return w.Wait == "" }) {
			s.phase = blocked
		}
	}
}

// forerunners leaves out the subjects that wait themselves, so that none can wait in a circle.
func forerunners(subjects []*subject) map[awaited]*subject {
	wanted := map[awaited]*subject{}
	for _, s := range subjects {
		for _, object := range s.After {
			wanted[awaitedOf(object)] = nil
		}
	}
	for _, s := range subjects {
		for _, write := range s.writes(func(w *Write) bool { return len(s.After) == 0 && w.Wait == "" }) {
			provided := awaited{key: keyOf(write.Object)}
			if write.removes() {
				provided.uid = write.Object.UID
			} else if write.deletes() {
				continue // its finalizers keep it
			}
			if _, isWanted := wanted[provided]; isWanted {
				wanted[provided] = s
			}
		}
	}
	return wanted
}

// takeOff puts the subjects that are due in flight. Those that wait for others
// come last, so that they cannot take the place of what they wait for.
func (e *Engine) takeOff(ripe []*subject, result *Result) (attempts []*attempt) {
	slices.SortStableFunc(ripe, func(a, b *subject) int { return min(len(a.After), 1) - min(len(b.After), 1) })
	going := forerunners(ripe)
	for _, s := range ripe {
		if s.phase != due {
			continue
		}
		if e.isBeingWritten(s) || slices.ContainsFunc(s.After, func(object *kube.Meta) bool { return going[awaitedOf(object)].phase != inFlight }) {
			s.phase = busy
			result.lookAgain()
			continue
		}
		a := &attempt{judgement: s.judgement, subject: s}
		a.running.Add(1)
		for _, object := range s.After {
			a.after = append(a.after, e.flying[keyOf(going[awaitedOf(object)].record)])
		}
		delete(e.subjects, s.identity())
		s.phase, e.flying[keyOf(s.record)], attempts = inFlight, a, append(attempts, a)
	}
	return attempts
}

// land takes in an attempt that has ended.
func (e *Engine) land(a *attempt, result *Result) {
	if e.flying[keyOf(a.record)] == a {
		delete(e.flying, keyOf(a.record))
	}
	s := a.subject
	e.subjects[a.identity()], s.phase = s, seen
	if a.rule.judgesDrift() && !e.DryRun && slices.ContainsFunc(a.outcomes, func(o outcome) bool { return o.err == nil }) {
		e.contests.repaired(a.judgement, e.lookedAt)
	}

	switch err := a.err; {
	case err == nil && e.DryRun:
	case err == nil && a.anyWrite(func(w *Write) bool { return w.Object == a.record.Metadata() && w.Wait == "" }):
		s.phase, s.retry = done, nil
	case err == nil: // its own version will not show the write, so only another look can tell
		e.subjects[a.identity()] = e.newSubject(a.judgement)
	case errors.As(err, &unproven{}):
		delete(e.subjects, a.identity())
		result.retryIfUrgent(a.rule, err)
	case errors.Is(err, errSpared):
		e.subjects[a.identity()] = e.newSubject(a.judgement)
		result.lookAgain()
	case !isFailure(err) && !errors.Is(err, errDenied) && (!s.conflicted || e.closed):
		// It changed, or met an obstacle. A controller tries at once only once, since each attempt costs a list of the sources.
		s.conflicted = true
		result.lookAgain()
	default:
		s.backOff(a)
		result.Wake.by(s.retry.at)
	}
}

// backOff sets the time of the next attempt, after one that has failed.
func (s *subject) backOff(failed *attempt) {
	if s.retry == nil {
		s.retry = &retry{backoff: wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: longestBackoff}}
		if s.rule.Urgent {
			s.retry.backoff.Cap = longestUrgentBackoff
		}
	}
	delay := max(s.retry.backoff.Step(), kube.RetryAfter(failed.err))
	if isNotStored(failed.err) {
		delay = notStoredRest
	}
	s.phase = backingOff
	s.retry.failed, s.retry.at = failed, time.Now().Add(delay)
}
