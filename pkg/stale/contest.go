package stale

import (
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Contested is the engine's hold on objects whose repairs something keeps undoing.
const Contested = "Contested"

const (
	// contestLimit is how often a repair may be undone within contestSpan.
	contestLimit = 3
	// contestSpan is also how long the object is then left alone.
	contestSpan = time.Hour
)

// contests remembers the repairs of the last hour.
type contests map[identity]*contest

type contest struct {
	goal     string
	repairs  []time.Time
	conceded time.Time
}

func (c contests) repaired(j *judgement, now time.Time) {
	record := c[j.identity()]
	if record == nil || record.goal != j.Goal {
		record = &contest{goal: j.Goal}
		c[j.identity()] = record
	}
	record.repairs = append(record.repairs, now)
}

// review forgets what is over, and concedes each object that is due for one repair too many.
// Only proof shows that: a cache may not have heard of the last repair yet.
func (c contests) review(looks []*look, onProof bool, now time.Time) {
	over := func(at time.Time) bool { return now.Sub(at) >= contestSpan }
	for id, record := range c {
		if over(record.conceded) {
			record.conceded = time.Time{}
		}
		if record.repairs = slices.DeleteFunc(record.repairs, over); len(record.repairs) == 0 && record.conceded.IsZero() {
			delete(c, id)
		}
	}
	if !onProof || len(c) == 0 {
		return
	}
	for _, l := range looks {
		for _, s := range l.stale {
			if record := c[s.identity()]; record != nil && s.phase == due && record.goal == s.Goal && len(record.repairs) >= contestLimit {
				record.repairs, record.conceded = nil, now
			}
		}
	}
}

func (c contests) holds() []Hold {
	type claim struct {
		rule, goal string
		key
	}
	conceded, liftsIn := map[claim]bool{}, contestSpan
	for id, record := range c {
		if !record.conceded.IsZero() {
			conceded[claim{id.rule.name, record.goal, id.key}], liftsIn = true, min(liftsIn, time.Until(record.conceded.Add(contestSpan)))
		}
	}
	if len(conceded) == 0 {
		return nil
	}
	return []Hold{{
		Name: Contested, LiftsIn: liftsIn,
		Message: fmt.Sprintf("something has undone the same repair %d times within an hour, so the object is left alone for an hour; stop what else writes to it", contestLimit),
		Covers: func(rule string, subject kube.Object, verdict Verdict) bool {
			return conceded[claim{rule, verdict.Goal, keyOf(subject)}]
		},
	}}
}
