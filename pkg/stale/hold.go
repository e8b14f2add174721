package stale

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// MassDeletion is the engine's own hold: one rule finds too much at once.
const MassDeletion = "MassDeletion"

// massFloor is the number of stale objects below which no share is suspicious.
const massFloor = 10

// Hold stops writes where the evidence looks more like an outage than garbage.
type Hold struct {
	Name string
	// Message says what was seen, and what to check before forcing the hold.
	Message string
	// Covers picks the stale subjects that are held; by default, all.
	Covers func(rule string, subject kube.Object, verdict Verdict) bool
	// Standing reports the hold even while it covers nothing.
	Standing bool
	// NoCommand is set if a one-shot run would do nothing of what is held, so that none is offered.
	NoCommand bool
	// LiftsIn, if set, is when time alone ends the hold.
	LiftsIn time.Duration
	// Release, if set, ends a hold that the role has stored. A Sweep that is forced past the hold calls it.
	Release func(context.Context) error

	rule       string
	lastCopies []string
}

// Tally is what one rule found. Subjects in their grace period count as stale.
// Rules for drift have none.
type Tally struct {
	Rule     *Rule
	Subjects []kube.Object
	Stale    int
	// StaleSubjects are those that Stale counts.
	StaleSubjects []kube.Object
}

func tallies(looks []*look) (all []Tally) {
	for _, l := range looks {
		if l.rule.judgesDrift() {
			continue
		}
		tally := Tally{Rule: l.rule, Subjects: l.records, Stale: len(l.stale)}
		for _, s := range l.stale {
			tally.StaleSubjects = append(tally.StaleSubjects, s.record)
		}
		all = append(all, tally)
	}
	return all
}

// findHolds returns the holds that stand and are not forced.
func (s *sweep) findHolds(view mirror.View) []Hold {
	looks := slices.DeleteFunc(slices.Clone(s.looks), func(l *look) bool { return l.rule.Urgent })
	var holds []Hold
	if s.plan.Holds != nil {
		holds = s.plan.Holds(view, tallies(looks))
	}
	holds = slices.Concat(holds, notAmong(holds, s.Holds), massDeletions(looks, s.MaxDeletePercent), s.contests.holds())
	for i, hold := range holds {
		if hold.LiftsIn > 0 {
			s.result.Wake.In(hold.LiftsIn)
		}
		if s.plan.LastCopies != nil {
			holds[i].lastCopies = s.plan.LastCopies(view, hold.objects(looks))
		}
	}
	isForced := func(hold Hold) bool { return slices.Contains(s.Force, hold.Name) }
	s.forced = slices.DeleteFunc(slices.Clone(holds), func(hold Hold) bool { return !isForced(hold) })
	return slices.DeleteFunc(holds, isForced)
}

func (s *sweep) releaseForcedHolds(ctx context.Context) {
	for _, hold := range s.forced {
		if hold.Release == nil || s.DryRun {
			continue
		}
		if err := hold.Release(ctx); err != nil {
			s.result.Report.Fail("the hold " + hold.Name + " stays for later runs: " + err.Error())
		}
	}
}

// notAmong returns the holds whose names none of the found ones has.
func notAmong(found, holds []Hold) []Hold {
	return slices.DeleteFunc(slices.Clone(holds), func(hold Hold) bool {
		return slices.ContainsFunc(found, func(other Hold) bool { return other.Name == hold.Name })
	})
}

func (h *Hold) covers(s *subject) bool {
	return !s.rule.Urgent && !s.onlyReported() && (h.Covers == nil || h.Covers(s.rule.Name, s.record, s.Verdict))
}

// holding names the first hold that covers the subject, or is empty.
func holding(holds []Hold, s *subject) string {
	for i := range holds {
		if holds[i].covers(s) {
			return holds[i].Name
		}
	}
	return ""
}

// objects returns all that the hold keeps from being written.
func (h *Hold) objects(looks []*look) (held []*kube.Meta) {
	for _, l := range looks {
		for _, s := range l.stale {
			if !h.covers(s) {
				continue
			}
			for _, write := range s.writes((*Write).reported) {
				held = append(held, write.Object)
			}
		}
	}
	return held
}

// share is the stale part of what some rules judge, leaving out what was expected to be stale.
type share struct {
	rules      []string
	stale, all int
}

// add counts a look. A drift rule adds to the stale count only: the garbage rule
// of the same name has counted those objects in the total already.
func (s *share) add(l *look) {
	if !l.rule.judgesDrift() {
		s.rules, s.all = append(s.rules, l.rule.Name), s.all+l.owned
	}
	for _, subject := range l.stale {
		switch {
		case !subject.Expected && !subject.onlyReported():
			s.stale++
		case !l.rule.judgesDrift():
			s.all--
		}
	}
}

func (s *share) excessive(maxPercent int) bool {
	return s.stale >= massFloor && s.stale*100 > maxPercent*s.all
}

func (s *share) hold(rule, finding string, maxPercent int) Hold {
	const format = "%s, which is over --max-delete-percent=%d; check that their sources were removed on purpose"
	return Hold{
		Name:    MassDeletion,
		Message: fmt.Sprintf(format, finding, maxPercent),
		Covers: func(rule string, _ kube.Object, verdict Verdict) bool {
			return slices.Contains(s.rules, rule) && !verdict.Expected
		},
		rule: rule,
	}
}

// massDeletions holds each rule that finds too much, and each family that does,
// unless the holds of its rules leave nothing to hold.
func massDeletions(looks []*look, maxPercent int) (holds []Hold) {
	var rules []*Rule // the first of each name
	byRule, byFamily := map[string]*share{}, map[string]*share{}
	for _, l := range looks {
		if l.rule.NoMassHold {
			continue
		}
		name, family := l.rule.Name, l.rule.Family
		if byRule[name] == nil {
			rules = append(rules, l.rule)
			byRule[name] = &share{}
		}
		byFamily[family] = cmp.Or(byFamily[family], &share{})
		byRule[name].add(l)
		byFamily[family].add(l)
	}

	partlyUnheld := sets.New[string]()
	for _, rule := range rules {
		own := byRule[rule.Name]
		if own.excessive(maxPercent) {
			finding := fmt.Sprintf("rule %s finds %d of its %d objects stale", rule.Name, own.stale, own.all)
			holds = append(holds, own.hold(rule.Name, finding, maxPercent))
		} else if own.stale > 0 && rule.Family != "" {
			partlyUnheld.Insert(rule.Family)
		}
	}
	for _, name := range sets.List(partlyUnheld) {
		if family := byFamily[name]; family.excessive(maxPercent) {
			finding := fmt.Sprintf("the %s rules together find %d of their %d objects stale",
				name, family.stale, family.all)
			holds = append(holds, family.hold("", finding, maxPercent))
		}
	}
	return holds
}
