package stale

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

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

func (c contests) forgetOld(now time.Time) {
	isOld := func(at time.Time) bool { return now.Sub(at) >= contestSpan }
	for id, record := range c {
		if isOld(record.conceded) {
			record.conceded = time.Time{}
		}
		record.repairs = slices.DeleteFunc(record.repairs, isOld)
		if len(record.repairs) == 0 && record.conceded.IsZero() {
			delete(c, id)
		}
	}
}

// concedeIfUndoneTooOften takes a judgement on proof. A cache may not have heard of the last repair yet.
func (c contests) concedeIfUndoneTooOften(j *judgement, now time.Time) {
	record := c[j.identity()]
	if record != nil && record.goal == j.Goal && len(record.repairs) >= contestLimit {
		record.repairs = nil
		record.conceded = now
	}
}

func (c contests) holds() []Hold {
	type repair struct {
		rule, goal string
		key
	}
	conceded := sets.New[repair]()
	liftsIn := contestSpan
	for id, record := range c {
		if !record.conceded.IsZero() {
			conceded.Insert(repair{id.rule.name, record.goal, id.key})
			liftsIn = min(liftsIn, time.Until(record.conceded.Add(contestSpan)))
		}
	}
	if len(conceded) == 0 {
		return nil
	}
	return []Hold{{
		Name:    Contested,
		LiftsIn: liftsIn,
		Message: fmt.Sprintf("something has undone the same repair %d times within an hour, "+
			"so the object is left alone for an hour; stop what else writes to it", contestLimit),
		Covers: func(rule string, subject kube.Object, verdict Verdict) bool {
			return conceded.Has(repair{rule, verdict.Goal, keyOf(subject)})
		},
	}}
}
