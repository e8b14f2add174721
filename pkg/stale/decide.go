package stale

import (
	"fmt"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// retryBackoff spaces the sweeps that try a failed subject again.
var retryBackoff = wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: 2 * time.Minute}

// identity names a subject. A rule has one cluster and kind, so with the UID in
// its memory this tells every object from every other.
type identity struct {
	rule, namespace, name string
}

// memory is what the engine knows of a subject that has been stale at every
// look since it first was.
type memory struct {
	uid        types.UID
	evidence   string
	staleSince time.Time
	// latecomer is set if a one-shot run had not seen the subject at its start.
	latecomer bool
	// deletedVersion is set once the subject is deleted, for a cache that lags.
	deletedVersion string
	// conflicted is set once the subject has changed under a delete.
	conflicted bool
	retry      *retry
}

// retry spaces the attempts on a subject that could not be removed.
type retry struct {
	backoff  wait.Backoff
	at       time.Time
	findings []report.Finding
}

// decision is what one set of looks comes to.
type decision struct {
	looks []*look
	holds []report.Hold
	due   []*candidate
	// ripe is what has outlasted grace, even if it must wait for another object.
	ripe []*candidate
	// graceEnds is when the last candidate that is in grace comes out of it.
	graceEnds time.Time
	wake      Wake
}

// decide picks the candidates that may go now, and turns down the rest. If
// nominated is not nil, no other may go. It does no I/O.
//
// The engine's memory is built anew from what is stale and not held now. So a
// look that fails, a hold or a live verdict starts grace afresh, and nothing is
// remembered of an object that has gone.
func (e *Engine) decide(plan Plan, view mirror.View, looks []*look, nominated sets.Set[*memory], now time.Time) *decision {
	remembered := map[identity]*memory{}
	for _, l := range looks {
		l.stale = slices.DeleteFunc(l.stale, func(c *candidate) bool {
			c.memory = e.recall(c, now)
			deleted := c.Unit == nil && c.memory.deletedVersion == c.subject.Metadata().ResourceVersion
			if deleted {
				remembered[c.identity()] = c.memory
			}
			return deleted
		})
	}

	d := &decision{looks: looks}
	d.holds = enforce(e.holds(plan, view, looks), looks, &d.wake)
	inGrace := "it goes if that is still so after the grace period of " + e.Grace.String()
	for _, l := range looks {
		for _, c := range l.stale {
			if c.findings != nil {
				continue
			}
			remembered[c.identity()] = c.memory
			passedOver := nominated != nil && !nominated.Has(c.memory)
			switch graceEnds := c.memory.staleSince.Add(e.Grace); {
			case c.memory.latecomer:
				c.turnDown(report.Waiting, "GracePeriod", "that was not so when this run began, so it is left for the next")
			case c.memory.retry != nil && (now.Before(c.memory.retry.at) || passedOver):
				c.findings = c.memory.retry.findings
				d.wake.by(c.memory.retry.at)
			case now.Before(graceEnds), passedOver:
				c.turnDown(report.Waiting, "GracePeriod", inGrace)
				d.wake.by(graceEnds)
				if graceEnds.After(d.graceEnds) {
					d.graceEnds = graceEnds
				}
			default:
				d.ripe = append(d.ripe, c)
			}
		}
	}
	e.memories = remembered
	d.due = dropBlocked(slices.Clone(d.ripe))
	return d
}

func (c *candidate) identity() identity {
	meta := c.subject.Metadata()
	return identity{c.look.rule.Name, meta.Namespace, meta.Name}
}

// recall returns the subject's memory. A unit that has lost the object which
// gave it a UID is still the same unit.
func (e *Engine) recall(c *candidate, now time.Time) *memory {
	uid := c.subject.Metadata().UID
	if known := e.memories[c.identity()]; known != nil && (known.uid == uid && known.evidence == c.Evidence || uid == "") {
		return known
	}
	return &memory{uid: uid, evidence: c.Evidence, staleSince: now, latecomer: e.closed}
}

// dropBlocked turns down the candidates that wait for an object which will
// outlast this sweep.
func dropBlocked(due []*candidate) []*candidate {
	going := sets.New[types.UID]()
	for _, c := range due {
		for _, step := range c.Steps {
			for _, object := range slices.Concat(step.Delete, step.Release) {
				if step.removes(object) {
					going.Insert(object.UID)
				}
			}
		}
	}
	return slices.DeleteFunc(due, func(c *candidate) bool {
		blocker := firstNotIn(c.After, going.Has)
		if blocker != nil {
			c.turnDown(report.Waiting, "Blocked", blockedBy(blocker).Error())
		}
		return blocker != nil
	})
}

func firstNotIn(objects []*kube.Meta, has func(types.UID) bool) *kube.Meta {
	for _, object := range objects {
		if !has(object.UID) {
			return object
		}
	}
	return nil
}

// blocked is the error of a subject that must wait for another object to go.
type blocked struct{ error }

func blockedBy(object *kube.Meta) error {
	return blocked{fmt.Errorf("it goes once %s is gone", object)}
}

// postpone has the next sweeps leave the candidate alone for a while, and
// repeat what is still to be done.
func (c *candidate) postpone(atLeast time.Duration) time.Time {
	if c.memory.retry == nil {
		c.memory.retry = &retry{backoff: retryBackoff}
	}
	retry := c.memory.retry
	retry.at = time.Now().Add(max(retry.backoff.Step(), atLeast))
	retry.findings = slices.DeleteFunc(slices.Clone(c.findings), func(f report.Finding) bool { return f.Outcome == report.Deleted })
	return retry.at
}
