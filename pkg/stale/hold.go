package stale

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// MassDeletion is the engine's own hold: one rule finds too much at once.
const MassDeletion = "MassDeletion"

// massFloor is the number of stale objects below which no share is suspicious.
const massFloor = 10

// Hold stops deletes where the evidence looks more like an outage than garbage.
type Hold struct {
	Name string
	// Message says what was seen, and what to check before forcing the hold.
	Message string
	// Covers picks the stale subjects that are held.
	Covers func(rule string, subject kube.Object, verdict Verdict) bool
	// Standing reports the hold even while it covers nothing.
	Standing bool

	rule string
}

// Tally is what one rule found. Subjects in their grace period count as stale.
type Tally struct {
	Rule     *Rule
	Subjects []kube.Object
	Stale    int
}

// holds returns the holds that stand and are not forced.
func (e *Engine) holds(plan Plan, view mirror.View, looks []*look) []Hold {
	var holds []Hold
	if plan.Holds != nil {
		tallies := make([]Tally, len(looks))
		for i, l := range looks {
			tallies[i] = Tally{Rule: l.rule, Subjects: l.subjects, Stale: len(l.stale)}
		}
		holds = plan.Holds(view, tallies)
	}
	for _, l := range looks {
		if hold, stands := massDeletion(l, e.MaxDeletePercent); stands {
			holds = append(holds, hold)
		}
	}
	return slices.DeleteFunc(holds, func(hold Hold) bool { return slices.Contains(e.Force, hold.Name) })
}

func massDeletion(l *look, maxPercent int) (Hold, bool) {
	unexpected := 0
	for _, c := range l.stale {
		if !c.Expected {
			unexpected++
		}
	}
	all := l.owned - (len(l.stale) - unexpected)
	if l.rule.NoMassHold || unexpected < massFloor || unexpected*100 <= maxPercent*all {
		return Hold{}, false
	}
	return Hold{
		Name: MassDeletion,
		Message: fmt.Sprintf("rule %s finds %d of its %d objects stale, which is over --max-delete-percent=%d; check that their sources were removed on purpose",
			l.rule.Name, unexpected, all, maxPercent),
		Covers: func(rule string, _ kube.Object, verdict Verdict) bool {
			return rule == l.rule.Name && !verdict.Expected
		},
		rule: l.rule.Name,
	}, true
}

// enforce turns down every candidate that a hold covers, and returns the holds
// to report.
func enforce(holds []Hold, looks []*look) []report.Hold {
	reported := []report.Hold{}
	for _, hold := range holds {
		objects := 0
		for _, l := range looks {
			for _, c := range l.stale {
				if !hold.Covers(l.rule.Name, c.subject, c.Verdict) {
					continue
				}
				objects += len(targets(c.Steps))
				if c.findings == nil {
					c.turnDown(report.Held, hold.Name, "held by "+hold.Name)
				}
			}
		}
		if objects > 0 || hold.Standing {
			reported = append(reported, report.Hold{Name: hold.Name, Rule: hold.rule, Objects: objects, Message: hold.Message})
		}
	}
	return reported
}
