package stale

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// stuckAfter is how long an object may terminate before it is reported as stuck.
const stuckAfter = 5 * time.Minute

// Wording is what a report calls a write.
type Wording struct {
	Done, DryRun report.Outcome
	// DryRunReason, if set, replaces the verdict's reason in a dry run.
	DryRunReason string
}

func (r *Rule) wording(w *Write) Wording {
	switch {
	case r.Wording != nil && r.Wording.Done != "" && r.Wording.DryRun != "":
		return *r.Wording
	case w.deletes() && !r.judgesDrift():
		return Wording{Done: report.Deleted, DryRun: report.WouldDelete}
	}
	return Wording{Done: report.Repaired, DryRun: report.WouldRepair}
}

// report derives the report from the looks, the subjects' phases and the attempts
// that have landed. Nothing reads it back.
func (e *Engine) report(landed []*attempt, looks []*look, holds []Hold, sweep *report.Report) {
	told := sets.New(landed...)
	sweep.Findings = slices.Grow(sweep.Findings, len(landed))
	for _, a := range landed {
		a.tell(sweep, true)
	}
	for _, l := range looks {
		switch {
		case l.rule.judgesDrift():
			l.tellOfDrift(sweep)
		case l.unserved:
			sweep.Note("rule " + l.rule.Name + " is skipped: the cluster does not serve " + l.rule.Dependents.String())
		case l.err != nil:
			sweep.Fail(l.err.Error(), l.rule.Name)
		case !l.rule.Urgent:
			sweep.CountLive(l.rule.Name, l.live)
		}
		sweep.Findings = append(sweep.Findings, l.remarks...)
		for _, s := range l.stale {
			if s.retry == nil || s.phase != backingOff && s.phase != inFlight {
				e.tell(s, sweep)
			} else if !told.Has(s.retry.failed) { // it stays failed until an attempt succeeds
				s.retry.failed.tell(sweep, false)
			}
		}
	}
	e.tellHolds(holds, looks, sweep)
}

// tellOfDrift says why a rule could not look, or else corrects the count of the rule of its name.
func (l *look) tellOfDrift(sweep *report.Report) {
	switch {
	case l.err == nil:
		if l.outdated > 0 {
			sweep.CountLive(l.rule.Name, -l.outdated)
		}
	case l.unserved, slices.ContainsFunc(sweep.Errors, func(told report.Error) bool {
		return told.Message == l.err.Error() && slices.Contains(told.Rules, l.rule.Name)
	}):
	case l.rule.Drift == ReportDrift, apierrors.IsForbidden(l.err), errors.Is(l.err, kube.ErrNotServed):
		sweep.Note("rule " + l.rule.Name + " cannot look for drift: " + l.err.Error())
	default:
		sweep.Fail(l.err.Error(), l.rule.Name)
	}
}

// tell says why a subject is not done.
func (e *Engine) tell(s *subject, sweep *report.Report) {
	outcome, reason, why := report.Waiting, report.Blocked, s.why
	switch s.phase {
	case held:
		outcome, reason, why = report.Held, s.why, "held by "+s.why
	case inGrace:
		reason, why = report.GracePeriod, "it goes if that is still so after the grace period of "+e.Grace.String()
		if s.Drift != "" {
			why = "that counts if it is still so after the grace period of " + e.Grace.String()
		}
		if s.NotBefore.After(s.staleSince.Add(e.Grace)) {
			why = "that counts if it is still so in " + report.Span(time.Until(s.NotBefore))
		}
	case drifted:
		sweep.Findings = append(sweep.Findings, s.finding(s.first(), s.Drift, s.Reason, s.Message))
		return
	case leftForNextRun:
		reason, why = report.GracePeriod, "that was not so when this run began, so it is left for the next"
	case busy:
		why = "it waits for the next look"
	case blocked:
	case inFlight:
		sweep.Count(s.rule.Name, report.Waiting, len(s.writes((*Write).reported)))
		return
	default: // its attempt has told
		return
	}
	if s.onlyReported() {
		sweep.Findings = append(sweep.Findings, s.finding(s.first(), outcome, reason, s.Message+"; "+why))
	}
	for _, write := range s.writes((*Write).reported) {
		sweep.Findings = append(sweep.Findings, s.finding(write.Object, outcome, reason, s.Message+"; "+cmp.Or(why, write.Wait)))
	}
}

// tell gives each object of an attempt one finding. What was done is news only once.
func (a *attempt) tell(sweep *report.Report, news bool) {
	if a.remark != "" && news {
		sweep.Note(a.remark)
	}
	for _, err := range a.troubles {
		sweep.Fail(err.Error(), a.rule.Name)
	}
	if errors.As(a.err, &unproven{}) {
		sweep.Fail(a.err.Error(), a.rule.Name)
	}

	var failed *outcome
	lastWords := map[*kube.Meta]report.Finding{}
	for _, o := range a.outcomes {
		switch {
		case errors.Is(o.err, errDenied) && failed != nil:
			lastWords[o.Object] = a.finding(o.Object, report.Stuck, "Finalizers",
				fmt.Sprintf("%s; its controller keeps it terminating while %s stays: %v", a.Message, failed.Object, failed.err))
		case isFailure(o.err):
			if failed = cmp.Or(failed, &o); !o.reported() {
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

func (a *attempt) describe(o outcome, dryRun bool) report.Finding {
	switch wording := a.rule.wording(o.Write); {
	case errors.Is(o.err, errDenied), o.err == nil && o.verb == releasing && !o.removes():
		outcome, reason, message := terminating(o.Object, o.Object.Collection.Cluster.Now())
		return a.finding(o.Object, outcome, reason, message)
	case errors.Is(o.err, errOvertaken):
		return a.finding(o.Object, report.Failed, report.SourceReturned, o.err.Error())
	case isNotStored(o.err):
		return a.finding(o.Object, report.Failed, report.NotStored, a.Message+"; "+o.err.Error())
	case isFailure(o.err):
		return a.finding(o.Object, report.Failed, "RequestFailed", a.Message+"; "+o.err.Error())
	case o.err != nil:
		return a.finding(o.Object, report.Waiting, reasonToWait(o.err), a.Message+"; "+o.err.Error())
	case dryRun:
		return a.finding(o.Object, wording.DryRun, cmp.Or(wording.DryRunReason, a.Reason), a.Message)
	default:
		return a.finding(o.Object, wording.Done, a.Reason, a.Message)
	}
}

// reasonToWait is empty for an error that is a failure.
func reasonToWait(err error) string {
	switch {
	case errors.Is(err, errSpared), errors.Is(err, errGoalMoved), errors.Is(err, kube.ErrChanged):
		return "Changed"
	case errors.As(err, &waiting{}):
		return report.Blocked
	case errors.As(err, &unproven{}), errors.Is(err, errNotReached):
		return "Interrupted"
	case errors.Is(err, errDenied):
		return "Terminating"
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
		told := report.Hold{Name: hold.Name, Rule: hold.rule, Objects: len(hold.objects(looks)), Message: hold.Message}
		if e.ForceCommand != nil && !hold.NoCommand {
			told.Command = e.ForceCommand(strings.Join(sets.List(toForce), ","))
		}
		sweep.Holds = append(sweep.Holds, told)
	}
}

func terminating(object *kube.Meta, now time.Time) (outcome report.Outcome, reason, message string) {
	finalizers := strings.Join(object.Finalizers, ", ")
	if age := now.Sub(*object.DeletedAt); age >= stuckAfter {
		return report.Stuck, "Finalizers",
			fmt.Sprintf("it has been terminating for %s; check the controller that should remove its finalizers: %s", report.Span(age), finalizers)
	}
	return report.Waiting, "Terminating", "it is deleted, and waits for its finalizers: " + finalizers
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
	return finding
}
