package stale

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// phase is where a stale subject stands. Each look works it out anew, in phaseOf.
type phase uint8

const (
	// undecided is for a subject that is new, or whose attempt has just ended.
	undecided phase = iota
	held
	inGrace
	backingOff
	// reportedOnly is for drift that has outlasted grace, and that is not to be repaired.
	reportedOnly
	// blocked is for a subject that has outlasted grace, but waits for other objects or for another rule's writes.
	blocked
	// due is for a subject that lacks only its proof.
	due
	writing
	// done is remembered only until a cache that lags shows the write.
	done
)

// phaseOf is the whole of the way from a stale verdict to a proof. The first case that applies wins.
func (e *Engine) phaseOf(s *subject, hold string, now time.Time) phase {
	switch {
	case s.phase == writing:
		return writing
	case hold != "":
		return held
	case s.isLeftForNextRun():
		return inGrace
	case s.retry != nil && now.Before(s.retry.at):
		return backingOff
	case now.Before(s.graceEnds(e.grace())):
		return inGrace
	case s.onlyReported():
		return reportedOnly
	case e.isBeingWritten(s):
		return blocked
	}
	return due
}

// assignPhases gives each stale subject its phase, and forgets every other subject. It does no I/O.
func (s *sweep) assignPhases() {
	now := time.Now()
	var remembered, dueNow []*subject
	for _, l := range s.looks {
		remembered = append(remembered, l.done...)
		for _, subject := range l.stale {
			s.enterPhase(subject, now)
			if subject.phase == due {
				dueNow = append(dueNow, subject)
			}
			// A held subject is forgotten, so that its grace starts afresh when the hold lifts.
			if subject.phase != held && subject.phase != writing {
				remembered = append(remembered, subject)
			}
		}
	}
	s.subjects = byIdentity(remembered)
	block(dueNow)
}

func byIdentity(subjects []*subject) map[identity]*subject {
	index := make(map[identity]*subject, len(subjects))
	for _, s := range subjects {
		index[s.identity()] = s
	}
	return index
}

// enterPhase also does what follows from the phase: mostly, it asks for the look that will end it.
func (s *sweep) enterPhase(subject *subject, now time.Time) {
	hold := holding(s.holds, subject)
	subject.phase = s.phaseOf(subject, hold, now)
	subject.why = hold
	switch subject.phase {
	case writing:
		if hold != "" {
			s.attempts[keyOf(subject.record)].callOff(errSpared)
		}
	case inGrace:
		if !subject.isLeftForNextRun() {
			s.result.awaitGrace(subject.graceEnds(s.grace()))
		}
	case backingOff:
		s.result.Wake.by(subject.retry.at)
	case reportedOnly:
		subject.retry = nil
	case blocked:
		s.awaitNextLook(subject)
	}
}

func (e *Engine) isBeingWritten(s *subject) bool {
	a := e.attempts[keyOf(s.record)]
	return a != nil && !a.ended.Load()
}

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

// subject is what the engine knows of something that has been stale at every look since it first was.
// It is forgotten at the first look that finds it otherwise, held, or not at all, and so grace starts afresh.
type subject struct {
	*judgement // of the latest look
	staleSince time.Time
	uid        types.UID
	evidence   string

	// why is the hold that covers it, or what blocks it.
	why                string
	retry              *retry
	phase              phase
	seenAfterFirstLook bool
	// conflicted is set once an attempt has found it changed.
	conflicted bool
}

func (e *Engine) newSubject(j *judgement) *subject {
	return &subject{
		judgement:          j,
		staleSince:         e.lookedAt,
		uid:                j.record.Metadata().UID,
		evidence:           j.Evidence,
		seenAfterFirstLook: e.pastFirstLook,
	}
}

// recall returns the subject of a stale verdict, which is new unless the last look had the very same one.
func (e *Engine) recall(j *judgement) *subject {
	s := e.subjects[j.identity()]
	if s == nil || s.startsAfreshWith(j) {
		return e.newSubject(j)
	}
	if s.phase == done && j.record.Metadata().ResourceVersion != s.record.Metadata().ResourceVersion {
		s.phase = undecided
	}
	s.judgement = j
	return s
}

// startsAfreshWith reports whether the subject has another UID or other evidence, or has only now come
// to need a delete. An empty UID or empty evidence is not a change.
func (s *subject) startsAfreshWith(j *judgement) bool {
	if s.retry.followsNotStored() {
		// What the server has stored is a new object or new content, but no reason to try again.
		return j.Goal != s.retry.failed.Goal
	}
	uid := j.record.Metadata().UID
	replaced := uid != "" && uid != s.uid
	newEvidence := j.Evidence != "" && j.Evidence != s.evidence
	newlyDoomed := j.anyWrite((*Write).destroys) && !s.anyWrite((*Write).destroys)
	return replaced || newEvidence || newlyDoomed
}

// hasGrace reports whether the subject waits out the grace period.
func (s *subject) hasGrace() bool { return !s.rule.Urgent && !s.rule.NoGrace && !s.heals }

// isLeftForNextRun keeps a one-shot run to what its dry run has foretold.
func (s *subject) isLeftForNextRun() bool { return s.seenAfterFirstLook && s.hasGrace() }

// graceEnds is the earliest time at which the subject's steps may begin.
func (s *subject) graceEnds(grace time.Duration) time.Time {
	if !s.hasGrace() {
		grace = 0
	}
	ends := s.staleSince.Add(max(grace, s.Grace))
	if s.NotBefore.After(ends) {
		return s.NotBefore
	}
	return ends
}
