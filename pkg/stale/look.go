package stale

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// stuckAfter is how long an object may terminate before it is reported as stuck.
const stuckAfter = 5 * time.Minute

// look is one rule's verdicts on one view.
type look struct {
	rule     *Rule
	view     mirror.View
	subjects []kube.Object

	// err is why the rule could not judge.
	err error
	// unserved is set if the dependents' kind is not served, which is no error.
	unserved bool

	// turnsStale is when the next live subject is likely to be stale.
	turnsStale Wake

	live     int              // objects that are plainly live
	owned    int              // subjects that are the rule's to judge
	stale    []*candidate     // subjects to decide on
	findings []report.Finding // objects that are settled without a decision
}

// candidate is a stale subject on its way through one sweep.
type candidate struct {
	Verdict
	look    *look
	subject kube.Object
	memory  *memory
	// findings is empty until the candidate has been turned down or acted on.
	findings []report.Finding
}

// firstLook judges the dependents that the view has now.
func firstLook(rule *Rule, view mirror.View) *look {
	if err := view.Err(rule.Dependents); err != nil {
		if errors.Is(err, kube.ErrNotServed) && !slices.Contains(rule.Sources, rule.Dependents) {
			return &look{rule: rule, unserved: true}
		}
		return &look{rule: rule, err: err}
	}
	if rule.Subjects != nil {
		return judge(rule, view, nil)
	}
	return judge(rule, view, view.Objects(rule.Dependents))
}

// again judges the same dependents, which were read earlier, by newer sources.
func (l *look) again(view mirror.View) *look {
	if l.err != nil || l.unserved {
		return l
	}
	return judge(l.rule, view, l.subjects)
}

func judge(rule *Rule, view mirror.View, subjects []kube.Object) *look {
	l := &look{rule: rule, view: view.Only(rule.Sources...), subjects: subjects}
	if l.err = rule.provable(l.view); l.err != nil {
		return l
	}
	if view.Now.IsZero() {
		l.err = errors.New("the API server's replies have no Date header, so its time is unknown; check the proxy in front of it")
		return l
	}
	if rule.Subjects != nil {
		l.subjects = rule.Subjects(l.view)
	}
	for _, subject := range l.subjects {
		l.file(subject, rule.Judge(l.view, subject))
	}
	return l
}

// file sorts a verdict, applying what holds for every rule: a terminating
// object is not deleted again, and a kept one not at all.
func (l *look) file(subject kube.Object, verdict Verdict) {
	head, size := subject.Metadata(), 1
	if verdict.Unit != nil {
		head, size = verdict.Unit.Head, verdict.Unit.Size
	}
	settle := func(outcome report.Outcome, reason, message string) {
		l.findings = append(l.findings, l.finding(subject, head, outcome, reason, message))
	}

	switch {
	case verdict.State == unrelated:
		return
	case verdict.State == Foreign:
		settle(report.Foreign, verdict.Reason, verdict.Message)
		return
	case head.Terminating() && !releasesOrGroups(verdict):
		l.findings = append(l.findings, l.terminating(subject, head))
		return
	}

	l.owned++
	if verdict.StaleIn > 0 {
		l.turnsStale.In(verdict.StaleIn)
	}
	switch {
	case verdict.State == Live && verdict.Reason == "":
		l.live += size
	case verdict.State == Live:
		l.live += size - 1
		settle(report.Live, verdict.Reason, verdict.Message)
	case verdict.State == Pending:
		settle(report.Waiting, verdict.Reason, verdict.Message)
	case verdict.State == Protected:
		settle(report.Protected, verdict.Reason, verdict.Message)
	case slices.ContainsFunc(targets(verdict.Steps), func(object *kube.Meta) bool { return object.Keep }):
		settle(report.Protected, "Keep", verdict.Message+", but it is marked "+kube.KeepMark)
	default:
		l.stale = append(l.stale, &candidate{Verdict: verdict, look: l, subject: subject})
	}
}

// releasesOrGroups reports whether a verdict has more to say of a terminating
// head than that it is terminating.
func releasesOrGroups(verdict Verdict) bool {
	if verdict.Unit != nil {
		return verdict.State == Protected || len(targets(verdict.Steps)) > 0
	}
	return slices.ContainsFunc(verdict.Steps, func(step Step) bool { return len(step.Release) > 0 })
}

func (l *look) terminating(subject kube.Object, object *kube.Meta) report.Finding {
	finalizers := strings.Join(object.Finalizers, ", ")
	if age := l.view.Now.Sub(*object.DeletedAt); age >= stuckAfter {
		return l.finding(subject, object, report.Stuck, "Finalizers",
			fmt.Sprintf("it has been terminating for %s; check the controller that should remove its finalizers: %s", report.Span(age), finalizers))
	}
	return l.finding(subject, object, report.Waiting, "Terminating", "it is deleted, and waits for its finalizers: "+finalizers)
}

func (l *look) finding(subject kube.Object, object *kube.Meta, outcome report.Outcome, reason, message string) report.Finding {
	finding := report.Finding{
		Rule: l.rule.Name, Cluster: object.Collection.Cluster.Name, Kind: object.Collection.Kind,
		Namespace: object.Namespace, Name: object.Name, UID: object.UID,
		Outcome: outcome, Reason: reason, Message: message,
	}
	if meta := subject.Metadata(); meta.Collection == nil {
		finding.Unit = meta.Name
	}
	return finding
}

// record gives each of the objects a finding.
func (c *candidate) record(objects []*kube.Meta, outcome report.Outcome, reason, message string) {
	for _, object := range objects {
		c.findings = append(c.findings, c.look.finding(c.subject, object, outcome, reason, message))
	}
}

// turnDown leaves the candidate as it is in this sweep, and says why.
func (c *candidate) turnDown(outcome report.Outcome, reason, why string) {
	c.record(targets(c.Steps), outcome, reason, c.Message+"; "+why)
}
