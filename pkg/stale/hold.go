package stale

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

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
	// LiftsIn, if set, is when time alone ends the hold.
	LiftsIn time.Duration

	rule string
}

// Tally is what one rule found. Subjects in their grace period count as stale.
type Tally struct {
	Rule     *Rule
	Subjects []kube.Object
	Stale    int
	// StaleSubjects are those that Stale counts.
	StaleSubjects []kube.Object
}

// holds returns the holds that stand and are not forced.
func (e *Engine) holds(plan Plan, view mirror.View, looks []*look) []Hold {
	var holds []Hold
	if plan.Holds != nil {
		tallies := make([]Tally, len(looks))
		for i, l := range looks {
			tallies[i] = Tally{Rule: l.rule, Subjects: l.subjects, Stale: len(l.stale)}
			for _, c := range l.stale {
				tallies[i].StaleSubjects = append(tallies[i].StaleSubjects, c.subject)
			}
		}
		holds = plan.Holds(view, tallies)
	}
	holds = append(holds, massDeletions(looks, e.MaxDeletePercent)...)
	return slices.DeleteFunc(holds, func(hold Hold) bool { return slices.Contains(e.Force, hold.Name) })
}

// share is the stale part of what some rules judge, leaving out what was expected to be stale.
type share struct {
	rules      []string
	stale, all int
}

func (s *share) add(l *look) {
	s.rules, s.all = append(s.rules, l.rule.Name), s.all+l.owned
	for _, c := range l.stale {
		if c.Expected {
			s.all--
		} else {
			s.stale++
		}
	}
}

func (s *share) excessive(maxPercent int) bool {
	return s.stale >= massFloor && s.stale*100 > maxPercent*s.all
}

func (s *share) hold(rule, finding string, maxPercent int) Hold {
	return Hold{
		Name: MassDeletion, rule: rule,
		Message: fmt.Sprintf("%s, which is over --max-delete-percent=%d; check that their sources were removed on purpose", finding, maxPercent),
		Covers: func(rule string, _ kube.Object, verdict Verdict) bool {
			return slices.Contains(s.rules, rule) && !verdict.Expected
		},
	}
}

// massDeletions holds each rule that finds too much, and each family that does,
// unless the holds of its rules leave nothing to hold.
func massDeletions(looks []*look, maxPercent int) (holds []Hold) {
	families, unheld := map[string]*share{}, sets.New[string]()
	for _, l := range looks {
		if l.rule.NoMassHold {
			continue
		}
		own, family := &share{}, l.rule.Family
		if own.add(l); own.excessive(maxPercent) {
			holds = append(holds, own.hold(l.rule.Name, fmt.Sprintf("rule %s finds %d of its %d objects stale", l.rule.Name, own.stale, own.all), maxPercent))
		} else if own.stale > 0 && family != "" {
			unheld.Insert(family)
		}
		families[family] = cmp.Or(families[family], &share{})
		families[family].add(l)
	}
	for _, name := range sets.List(unheld) {
		if family := families[name]; family.excessive(maxPercent) {
			holds = append(holds, family.hold("", fmt.Sprintf("the %s rules together find %d of their %d objects stale", name, family.stale, family.all), maxPercent))
		}
	}
	return holds
}

// enforce turns down every candidate that a hold covers, and returns the holds
// to report.
func enforce(holds []Hold, looks []*look, wake *Wake) []report.Hold {
	reported := []report.Hold{}
	for _, hold := range holds {
		if hold.LiftsIn > 0 {
			wake.In(hold.LiftsIn)
		}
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
