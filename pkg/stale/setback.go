package stale

import (
	"errors"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// rejudgeDelay gives a cache the time to hear of the change that stopped a write.
const rejudgeDelay = 250 * time.Millisecond

var errDenied = errors.New("an admission webhook leaves the finalizer to its own controller")

// describe says what an error in a step means for an object.
func describe(err error) (outcome report.Outcome, reason string) {
	switch {
	case errors.Is(err, errSpared), errors.Is(err, kube.ErrChanged):
		return report.Waiting, "Changed"
	case errors.As(err, &blocked{}):
		return report.Waiting, "Blocked"
	case errors.As(err, &unproven{}):
		return report.Waiting, "Interrupted"
	case errors.Is(err, errDenied):
		return report.Waiting, "Terminating"
	}
	return report.Failed, "RequestFailed"
}

func isFailure(err error) bool {
	outcome, _ := describe(err)
	return outcome == report.Failed
}

func (c *candidate) recordError(objects []*kube.Meta, err error) {
	outcome, reason := describe(err)
	c.record(objects, outcome, reason, c.Message+"; "+err.Error())
}

func (c *candidate) recordWrite(step Step, object *kube.Meta, err error, dryRun bool) {
	one := []*kube.Meta{object}
	switch deletedEarlier := len(step.Release) > 0 && !object.Terminating(); {
	case deletedEarlier && (err == nil || !isFailure(err)):
		// It has its finding from the step that deleted it.
	case errors.Is(err, errDenied), err == nil && object.Terminating() && !step.removes(object):
		c.findings = append(c.findings, c.look.terminating(c.subject, object))
	case err != nil:
		c.recordError(one, err)
	case dryRun:
		c.record(one, report.WouldDelete, c.Reason, c.Message)
	default:
		c.record(one, report.Deleted, c.Reason, c.Message)
	}
}

// touched reports whether any of the candidate's objects is, or may be, deleted.
func (c *candidate) touched() bool {
	return slices.ContainsFunc(c.findings, func(f report.Finding) bool { return f.Outcome == report.Deleted || f.Outcome == report.Failed })
}

// abandon gives up on a candidate before the given steps have deleted anything.
func (a *actor) abandon(c *candidate, steps []Step, err error) {
	objects := targets(steps)
	c.recordError(objects[:1], err)
	c.record(objects[1:], report.Waiting, "Interrupted", c.Message+"; it waits for an earlier step")
	a.setBack(c, err)
}

// setBack arranges the next attempt on a candidate that a step stopped.
func (a *actor) setBack(c *candidate, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case errors.Is(err, errSpared):
		*c.memory = memory{uid: c.memory.uid, evidence: c.Evidence, staleSince: time.Now(), latecomer: a.closed}
		a.rejudge()
	case errors.Is(err, kube.ErrChanged) && (!c.memory.conflicted || a.closed):
		// Only once in a controller, since each attempt costs a list of the sources.
		c.memory.conflicted = true
		a.rejudge()
	case errors.As(err, &blocked{}):
		a.rejudge()
	case errors.As(err, &unproven{}):
		delete(a.memories, c.identity()) // a failed look starts grace afresh
		a.result.Report.Fail(err.Error(), c.look.rule.Name)
	default:
		a.result.Wake.by(c.postpone(kube.RetryAfter(err)))
	}
}

func (a *actor) rejudge() {
	a.result.unsettled = true
	a.result.Wake.In(rejudgeDelay)
}
