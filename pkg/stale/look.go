package stale

import (
	"cmp"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/kube"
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
	// mayHeal is set while a doubtful delete is remembered, which only a look for drift can heal.
	mayHeal bool
	// misuse is the first mistake of the rule's that has made a verdict void.
	misuse error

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

// judgeAgain says what a newer view makes of a stale verdict, or why that view proves nothing.
func (j *judgement) judgeAgain(view mirror.View) (Verdict, error) {
	if err := j.rule.provable(view); err != nil {
		return Verdict{}, err
	}
	if j.Spared == nil {
		return j.rule.verdictOn(view, j.record)
	}
	isSpared, err := guarded(j.rule, view, j.Spared)
	if isSpared {
		return Verdict{State: Live}, err
	}
	return j.Verdict, err
}

// judge takes the earlier look of the same sweep, or nil. It judges the records of that look again,
// since they were read before the sources, unless the dependents are sources themselves.
func (e *Engine) judge(rule *Rule, view mirror.View, earlier *look) *look {
	if earlier != nil && earlier.err != nil {
		return earlier
	}
	l := &look{rule: rule, view: rule.narrow(view), mayHeal: len(e.doubtful) > 0}
	if earlier == nil {
		l.err = view.Err(rule.Dependents)
		l.unserved = errors.Is(l.err, kube.ErrNotServed) && !rule.judgesItsSource()
	}
	if l.err == nil {
		l.records, l.err = l.recordsToJudge(view, earlier)
	}

	for _, record := range l.records {
		// What is being written is not judged anew: its own writes would mislead the rule.
		if a := e.attempts[keyOf(record)]; a != nil && a.rule.id() == rule.id() {
			l.fileAttempt(a)
			continue
		}
		verdict, err := rule.verdictOn(l.view, record)
		if err == nil {
			verdict.heals = e.doubtful.heals(&verdict)
			err = verdict.complete(rule, record)
		}
		if err != nil {
			l.misuse = cmp.Or(l.misuse, err)
			continue
		}
		j := judgement{rule, record, verdict}
		if e.Withhold != nil && j.State == Stale && !j.heals {
			j = e.withheld(j)
		}
		l.file(j, e.recall)
	}
	return l
}

var errNoDate = errors.New("the API server's replies have no Date header, so its time is unknown; " +
	"check the proxy in front of it")

func (l *look) recordsToJudge(view mirror.View, earlier *look) ([]kube.Object, error) {
	if err := l.rule.provable(l.view); err != nil {
		return nil, err
	}
	switch {
	case view.Now.IsZero():
		return nil, errNoDate
	case earlier != nil && !l.rule.judgesItsSource():
		return earlier.records, nil
	case l.rule.Subjects != nil:
		return guarded(l.rule, l.view, l.rule.Subjects)
	}
	return view.Objects(l.rule.Dependents), nil
}

// complete fills in what follows from the rule and the subject, and checks the verdict's writes.
func (v *Verdict) complete(rule *Rule, record kube.Object) error {
	if v.State == unrelated {
		return nil
	}
	if subject := record.Metadata(); subject.Collection == nil { // it is no object, but stands for some, as a member does
		v.Owner = cmp.Or(v.Owner, subject.Name)
	}
	if rule.Drift == ReportDrift && !v.heals {
		v.Steps, v.After = nil, nil
	}
	if v.anyWrite((*Write).lacksCollection) {
		return fmt.Errorf("rule %s writes to an object whose Collection is missing, or lacks its Cluster, "+
			"Plural or Versions; declare it with mirror.Define, and take the object's Meta from a view", rule.Name)
	}
	return nil
}

func (l *look) fileAttempt(a *attempt) {
	if !a.ended.Load() {
		l.owned++
		l.stale = append(l.stale, a.subject)
	}
}

// file sorts a verdict, applying what holds for every rule: a terminating
// object is not written again, and a kept one not at all.
func (l *look) file(j judgement, recall func(*judgement) *subject) {
	if j.State == unrelated {
		return
	}
	first := j.first()
	remark := func(outcome report.Outcome, reason, message string) {
		l.remarks = append(l.remarks, j.finding(first, outcome, reason, message))
	}
	if j.State == Foreign {
		remark(report.Foreign, j.Reason, j.Message)
		return
	}
	hasWorkLeft := j.State == Stale && j.anyWrite((*Write).applies)
	if first.Terminating() && j.State != Protected && !hasWorkLeft {
		remark(terminating(first, l.view.Now))
		return
	}

	l.owned++
	if j.Drift == report.Outdated {
		l.outdated++
	}
	if j.StaleIn > 0 {
		l.wake.In(j.StaleIn)
	}
	size := max(len(j.Objects), 1)
	switch {
	case j.State == Live && j.Reason == "":
		l.live += size
	case j.State == Live:
		l.live += size - 1
		remark(report.Live, j.Reason, j.Message)
	case j.State == Pending:
		remark(report.Waiting, j.Reason, j.Message)
	case j.State == Protected:
		remark(report.Protected, j.Reason, j.Message)
	case j.isKept():
		remark(report.Protected, report.ReasonKeep, j.Message+", but it is marked "+kube.KeepMark)
	default:
		l.fileSubject(recall(new(j)))
	}
}

func (j *judgement) isKept() bool {
	if j.onlyReported() {
		return j.first().Keep
	}
	return !j.rule.Urgent && j.anyWrite(func(w *Write) bool { return w.Object.Keep })
}

func (l *look) fileSubject(s *subject) {
	if s.phase == done {
		l.done = append(l.done, s)
	} else {
		l.stale = append(l.stale, s)
	}
}

// failsSweep reports whether the look's error is one of the sweep. Otherwise it is a note.
func (l *look) failsSweep() bool {
	if !l.rule.judgesDrift() {
		return !l.unserved
	}
	isByDesign := apierrors.IsForbidden(l.err) || errors.Is(l.err, kube.ErrNotServed)
	isToWrite := l.rule.Drift == RepairDrift || l.mayHeal
	return isToWrite && !isByDesign
}
