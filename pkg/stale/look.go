package stale

import (
	"errors"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// look is one rule's verdicts on one view.
type look struct {
	rule    *Rule
	view    mirror.View
	records []kube.Object

	// err is why the rule could not judge.
	err error
	// unserved is set if the dependents' kind is not served, which is no error.
	unserved bool

	live  int // objects that are plainly live
	owned int // subjects that are the rule's to judge
	// outdated counts the objects that have a finding here, though the rule of the same name finds them live.
	outdated int
	// stale has the subjects to decide on, and done those that a cache still shows as they were.
	stale, done []*subject
	// remarks are about the objects that need no decision.
	remarks []report.Finding
	wake    Wake
}

// judgement is a rule's verdict on one record. It never changes.
type judgement struct {
	rule   *Rule
	record kube.Object
	Verdict
}

func (j *judgement) identity() identity {
	return identity{j.rule.id(), keyOf(j.record)}
}

// first is the object that stands for the subject in a finding that is not about a write.
func (j *judgement) first() *kube.Meta {
	if len(j.Objects) > 0 {
		return j.Objects[0]
	}
	return j.record.Metadata()
}

// again says what a newer view makes of a stale verdict.
func (j *judgement) again(view mirror.View) Verdict {
	switch {
	case j.Spared == nil:
		return j.rule.Judge(view, j.record)
	case j.Spared(view):
		return Verdict{State: Live}
	}
	return j.Verdict
}

// judge takes the earlier look of the same sweep, or nil. It judges the records
// of that look again, since they were read before the sources, unless the
// dependents are sources themselves.
func (e *Engine) judge(rule *Rule, view mirror.View, earlier *look) *look {
	if earlier != nil && (earlier.err != nil || earlier.unserved) {
		return earlier
	}
	l := &look{rule: rule, view: rule.narrow(view)}
	ownSource := slices.Contains(rule.Sources, rule.Dependents)
	if earlier == nil {
		if l.err = view.Err(rule.Dependents); l.err != nil {
			l.unserved = errors.Is(l.err, kube.ErrNotServed) && !ownSource
			return l
		}
	}
	if l.err = rule.provable(l.view); l.err != nil {
		return l
	}
	switch {
	case view.Now.IsZero():
		l.err = errors.New("the API server's replies have no Date header, so its time is unknown; check the proxy in front of it")
	case earlier != nil && !ownSource:
		l.records = earlier.records
	case rule.Subjects != nil:
		l.records = rule.Subjects(l.view)
	default:
		l.records = view.Objects(rule.Dependents)
	}

	for _, record := range l.records {
		// What is in flight is not judged anew: its own writes would mislead the rule.
		if a := e.flying[keyOf(record)]; a == nil || a.rule.id() != rule.id() {
			l.file(record, rule.Judge(l.view, record), e.recall)
		} else if !a.ended.Load() {
			l.owned, l.stale = l.owned+1, append(l.stale, a.subject)
		}
	}
	return l
}

// file sorts a verdict, applying what holds for every rule: a terminating
// object is not written again, and a kept one not at all.
func (l *look) file(record kube.Object, verdict Verdict, recall func(*judgement) *subject) {
	if verdict.State == unrelated {
		return
	}
	if verdict.modernize(record); l.rule.Drift == ReportDrift {
		verdict.Steps, verdict.After = nil, nil
	}
	first, size := (&judgement{l.rule, record, verdict}).first(), max(len(verdict.Objects), 1)
	remark := func(outcome report.Outcome, reason, message string) {
		l.remarks = append(l.remarks, (&judgement{l.rule, record, verdict}).finding(first, outcome, reason, message))
	}

	switch {
	case verdict.State == Foreign:
		remark(report.Foreign, verdict.Reason, verdict.Message)
		return
	case first.Terminating() && verdict.State != Protected && (verdict.State != Stale || !verdict.anyWrite((*Write).applies)):
		remark(terminating(first, l.view.Now))
		return
	}

	if l.owned++; verdict.Drift == report.Outdated {
		l.outdated++
	}
	if verdict.StaleIn > 0 {
		l.wake.In(verdict.StaleIn)
	}
	switch {
	case verdict.State == Live && verdict.Reason == "":
		l.live += size
	case verdict.State == Live:
		l.live += size - 1
		remark(report.Live, verdict.Reason, verdict.Message)
	case verdict.State == Pending:
		remark(report.Waiting, verdict.Reason, verdict.Message)
	case verdict.State == Protected:
		remark(report.Protected, verdict.Reason, verdict.Message)
	case !l.rule.Urgent && verdict.anyWrite(func(w *Write) bool { return w.Object.Keep }), verdict.onlyReported() && first.Keep:
		remark(report.Protected, "Keep", verdict.Message+", but it is marked "+kube.KeepMark)
	default:
		if s := recall(&judgement{l.rule, record, verdict}); s.phase == done {
			l.done = append(l.done, s)
		} else {
			l.stale = append(l.stale, s)
		}
	}
}
