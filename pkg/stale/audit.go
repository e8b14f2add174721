package stale

import (
	"errors"
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

var errOvertaken = errors.New(`it was deleted just as its source came back; unless it reappears, follow "Undo a wrong delete" in docs/operations.md`)

// again says what a newer view makes of a stale verdict.
func (j *judgement) again(view mirror.View) Verdict {
	switch {
	case j.Spared == nil:
		return j.rule.Judge(view, j.record)
	case j.Spared(view):
		return Verdict{State: Live}
	}
	return j.Verdict
}

// audit finds the deletes that a source overtook: it came back after the watch
// was consulted, or the watch was late with the news. A watch cannot show that
// it has caught up, so this takes one more list.
func (f *flight) audit(plan Plan, attempts []*attempt) {
	// A rule's own dependents are not listed again: what their watch heard is what counts.
	var sources []*kube.Collection
	views := map[*Rule]mirror.View{}
	for _, rule := range rulesOf(attempts) {
		sources = append(sources, slices.DeleteFunc(slices.Clone(rule.Sources), func(c *kube.Collection) bool { return c == rule.Dependents })...)
		views[rule] = f.proofs[rule].Only(slices.DeleteFunc(rule.reads()[1:], func(c *kube.Collection) bool {
			return c != rule.Dependents && !slices.Contains(rule.Hints, c)
		})...)
	}
	f.proofs = nil // it has served; do not hold two copies of the sources
	after := mirror.Direct{}.Read(f.requests, readOrder(plan.Rules, sources))
	after.Now = plan.Clock.Now()
	for rule, kept := range views {
		views[rule] = after.With(kept)
	}

	var overtaken []*attempt
	var dependents []*kube.Collection
	for _, a := range attempts {
		if err := a.rule.provable(views[a.rule]); err != nil {
			a.troubles = append(a.troubles, fmt.Errorf("cannot tell whether a source came back during the deletes: %w", err))
		} else if state := a.again(views[a.rule]).State; state == Live || state == Pending {
			overtaken = append(overtaken, a)
			for write := range a.writes() {
				if !slices.Contains(dependents, write.Object.Collection) {
					dependents = append(dependents, write.Object.Collection)
				}
			}
		}
	}

	// A source that came back after the delete has had its dependent made anew.
	now := mirror.Direct{}.Read(f.requests, dependents)
	for _, a := range overtaken {
		for i, o := range a.outcomes {
			remade := now.Err(o.Object.Collection) == nil && now.Replaced(o.Object)
			if o.err == nil && o.deletes() && !o.followsDelete() && !remade {
				a.outcomes[i].err = errOvertaken
			}
		}
	}
}
