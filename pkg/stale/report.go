package stale

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// stuckAfter is how long an object may terminate before it is reported as stuck.
const stuckAfter = 5 * time.Minute

// report derives the report from the looks, the subjects' phases and the attempts that have ended.
func (e *Engine) report(ended []*attempt, looks []*look, holds []Hold, sweep *report.Report) {
	sweep.Findings = slices.Grow(sweep.Findings, len(ended))
	for _, a := range ended {
		a.tell(sweep, true)
	}
	told := sets.New(ended...)
	for _, l := range looks {
		l.tell(sweep)
		for _, s := range l.stale {
			if !s.stillFails() {
				e.tell(s, sweep)
			} else if !told.Has(s.retry.failed) {
				s.retry.failed.tell(sweep, false)
			}
		}
	}
	e.tellHolds(holds, looks, sweep)
}

// stillFails is true from a failed attempt until another has ended.
func (s *subject) stillFails() bool {
	return s.retry != nil && (s.phase == backingOff || s.phase == due || s.phase == writing)
}

// tell says why the rule could not judge, or else what needs no decision.
func (l *look) tell(sweep *report.Report) {
	name := l.rule.Name
	if l.err != nil {
		l.tellOfError(sweep)
		return
	}
	if l.misuse != nil {
		sweep.Fail(l.misuse.Error(), name)
	}
	sweep.Findings = append(sweep.Findings, l.remarks...)
	switch {
	case l.rule.judgesDrift() && l.outdated > 0: // the garbage rule of this name has counted them as live
		sweep.CountLive(name, -l.outdated)
	case !l.rule.judgesDrift() && !l.rule.Urgent:
		sweep.CountLive(name, l.live)
	}
}

func (l *look) tellOfError(sweep *report.Report) {
	name, message := l.rule.Name, l.err.Error()
	isTold := slices.ContainsFunc(sweep.Errors, func(told report.Error) bool {
		return told.Message == message && slices.Contains(told.Rules, name)
	})
	switch {
	case l.failsSweep():
		sweep.Fail(message, name)
	case !l.rule.judgesDrift():
		sweep.Note("rule " + name + " is skipped: the cluster does not serve " + l.rule.Dependents.String())
	case !l.unserved && !isTold: // or the garbage rule of this name has said it
		sweep.Note("rule " + name + " cannot look for drift: " + message)
	}
}

// tell says why a subject is not done.
func (e *Engine) tell(s *subject, sweep *report.Report) {
	switch s.phase {
	case held:
		s.tellOfEachWrite(sweep, report.Held, s.why, "held by "+s.why)
	case inGrace:
		s.tellOfEachWrite(sweep, report.Waiting, report.ReasonGracePeriod, e.wordGrace(s))
	case blocked:
		s.tellOfEachWrite(sweep, report.Waiting, report.ReasonBlocked, s.why)
	case reportedOnly:
		sweep.Findings = append(sweep.Findings, s.finding(s.first(), s.Drift, s.Reason, s.Message))
	case due, writing:
		sweep.Count(s.rule.Name, report.Waiting, len(s.writes((*Write).reported)))
	}
}

func (e *Engine) wordGrace(s *subject) string {
	switch {
	case s.isLeftForNextRun():
		return "that was not so when this run began, so it is left for the next"
	case s.Grace > 0 || s.NotBefore.After(s.staleSince.Add(e.grace())):
		return "that counts if it is still so in " + display.Span(time.Until(s.graceEnds(e.grace())))
	case s.Drift != "":
		return "that counts if it is still so after the grace period of " + e.grace().String()
	}
	return "it goes if that is still so after the grace period of " + e.grace().String()
}

func (s *subject) tellOfEachWrite(sweep *report.Report, outcome report.Outcome, reason, why string) {
	if s.onlyReported() {
		sweep.Findings = append(sweep.Findings, s.finding(s.first(), outcome, reason, s.Message+"; "+why))
	}
	for _, write := range s.writes((*Write).reported) {
		message := s.Message + "; " + cmp.Or(why, write.Wait)
		sweep.Findings = append(sweep.Findings, s.finding(write.Object, outcome, reason, message))
	}
}

// tell gives each object of an attempt one finding. What was done is news only once.
func (a *attempt) tell(sweep *report.Report, news bool) {
	for _, problem := range a.result.problems {
		sweep.Fail(problem, a.rule.Name)
	}
	if errors.As(a.result.err, &unproven{}) {
		sweep.Fail(a.result.err.Error(), a.rule.Name)
	}

	var failed *outcome
	lastWords := map[*kube.Meta]report.Finding{}
	for _, o := range a.outcomes {
		switch {
		case o.isDeniedRelease() && failed != nil:
			why := fmt.Sprintf("its controller keeps it terminating while %s stays: %v", failed.Object, failed.err)
			lastWords[o.Object] = a.finding(o.Object, report.Stuck, report.ReasonFinalizers, a.Message+"; "+why)
		case isFailure(o.err):
			failed = cmp.Or(failed, &o)
			if !o.reported() {
				lastWords[o.Object] = a.describe(o, sweep.DryRun)
			}
		}
	}
	for _, o := range a.outcomes {
		switch lastWord, overruled := lastWords[o.Object]; {
		case !o.reported() || errors.Is(o.err, errNeedless):
		case overruled:
			sweep.Findings = append(sweep.Findings, lastWord)
		case news || o.err != nil && !errors.Is(o.err, errOvertaken):
			sweep.Findings = append(sweep.Findings, a.describe(o, sweep.DryRun))
		}
	}
}

func (o outcome) isDeniedRelease() bool { return o.verb == releasing && errors.Is(o.err, errDenied) }

func (a *attempt) describe(o outcome, dryRun bool) report.Finding {
	wording := a.rule.wording(o.Write)
	hasOtherFinalizers := o.err == nil && o.verb == releasing && !o.removes()
	switch {
	case o.isDeniedRelease(), hasOtherFinalizers:
		outcome, reason, message := terminating(o.Object, o.Object.Collection.Cluster.Now())
		return a.finding(o.Object, outcome, reason, message)
	case errors.Is(o.err, errOvertaken):
		return a.finding(o.Object, report.Failed, report.ReasonSourceReturned, o.err.Error())
	case isNotStored(o.err):
		return a.finding(o.Object, report.Failed, report.ReasonNotStored, a.Message+"; "+o.err.Error())
	case isFailure(o.err):
		return a.finding(o.Object, report.Failed, report.ReasonRequestFailed, a.Message+"; "+o.err.Error())
	case o.err != nil:
		return a.finding(o.Object, report.Waiting, reasonToWait(o.err), a.Message+"; "+o.err.Error())
	case dryRun:
		return a.finding(o.Object, wording.dryRun, cmp.Or(wording.dryRunReason, a.Reason), a.Message)
	default:
		return a.finding(o.Object, wording.done, a.Reason, a.Message)
	}
}

// reasonToWait is empty for an error that is a failure.
func reasonToWait(err error) string {
	switch {
	case errors.Is(err, errSpared), errors.Is(err, errGoalMoved), errors.Is(err, kube.ErrChanged):
		return report.ReasonChanged
	case errors.As(err, &waiting{}), errors.Is(err, errDenied):
		return report.ReasonBlocked
	case errors.As(err, &unproven{}), errors.Is(err, errNotReached):
		return report.ReasonInterrupted
	}
	return ""
}

func isFailure(err error) bool {
	return err != nil && !errors.Is(err, errNeedless) && !errors.Is(err, errOvertaken) && reasonToWait(err) == ""
}

func (e *Engine) tellHolds(holds []Hold, looks []*look, sweep *report.Report) {
	holds = slices.DeleteFunc(slices.Clone(holds), func(hold Hold) bool {
		return !hold.Standing && len(hold.objects(looks)) == 0
	})
	toForce := sets.New(e.Force...)
	for _, hold := range holds {
		if !hold.NoCommand {
			toForce.Insert(hold.Name)
		}
	}
	for _, hold := range holds {
		told := report.Hold{
			Name:       hold.Name,
			Rule:       hold.rule,
			Objects:    len(hold.objects(looks)),
			Message:    hold.Message,
			LastCopies: hold.lastCopies,
		}
		if e.ForceCommand != nil && !hold.NoCommand {
			told.Command = e.ForceCommand(strings.Join(sets.List(toForce), ","))
		}
		sweep.Holds = append(sweep.Holds, told)
	}
}

func terminating(object *kube.Meta, now time.Time) (outcome report.Outcome, reason, message string) {
	finalizers := strings.Join(object.Finalizers, ", ")
	if age := now.Sub(*object.DeletedAt); age >= stuckAfter {
		const format = "it has been terminating for %s; check the controller that should remove its finalizers: %s"
		return report.Stuck, report.ReasonFinalizers, fmt.Sprintf(format, display.Span(age), finalizers)
	}
	return report.Waiting, report.ReasonTerminating, "it is deleted, and waits for its finalizers: " + finalizers
}

func (j *judgement) finding(object *kube.Meta, outcome report.Outcome, reason, message string) report.Finding {
	finding := report.Finding{
		Rule: j.rule.Name, Cluster: object.Collection.Cluster.Name, Kind: object.Collection.Kind,
		Namespace: object.Namespace, Name: object.Name, UID: object.UID, Unit: j.Owner,
		Outcome: outcome, Reason: reason, Message: message, Drift: j.Drift,
	}
	if j.Obstacle != nil {
		finding.Obstacle = j.Obstacle.Reason
	}
	if len(j.Changes) > 0 && object == j.first() {
		finding.Changes = j.Changes
	}
	return finding
}
