package stale

import (
	"context"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// audit finds the deletes that a source overtook: it came back after the watch
// was consulted, or the watch was late with the news. A watch cannot show that
// it has caught up, so this takes one more list.
func audit(ctx context.Context, plan Plan, d *decision, sweep *report.Report) {
	deleted := slices.DeleteFunc(d.due, func(c *candidate) bool { return !c.touched() })
	if len(deleted) == 0 {
		return
	}
	// A unit's dependents can take seconds to list, so what their watch heard must do.
	sources, after := sourcesOf(plan, deleted), mirror.View{}
	if first := deleted[0].look; first.rule.Subjects != nil && !slices.ContainsFunc(deleted, func(c *candidate) bool { return c.look != first }) {
		sources = slices.DeleteFunc(sources, func(source *kube.Collection) bool { return source == first.rule.Dependents })
		after = first.view
	}
	for _, l := range d.looks {
		l.view = mirror.View{} // the proof has served; do not hold two copies of the sources
	}
	ctx, release := linger(ctx)
	defer release()
	after = after.With(mirror.Direct{}.Read(ctx, sources))
	after.Now = plan.Clock.Now()

	var overtaken []*candidate
	var dependents []*kube.Collection
	for _, c := range deleted {
		rule := c.look.rule
		if err := rule.provable(after); err != nil {
			sweep.Fail("cannot tell whether a source came back during the deletes: "+err.Error(), rule.Name)
			continue
		}
		if c.Unit != nil && c.Unit.Spared(after) || c.Unit == nil && slices.Contains([]State{Live, Pending}, rule.Judge(after, c.subject).State) {
			overtaken = append(overtaken, c)
			for _, object := range targets(c.Steps) {
				if !slices.Contains(dependents, object.Collection) {
					dependents = append(dependents, object.Collection)
				}
			}
		}
	}

	// A source that came back after the delete has had its dependent made anew.
	now := mirror.Direct{}.Read(ctx, dependents)
	for _, c := range overtaken {
		for i, object := range targets(c.Steps) {
			remade := now.Err(object.Collection) == nil && now.Replaced(object)
			if finding := c.findingOf(object, i); finding != nil && finding.Outcome == report.Deleted && !remade {
				finding.Outcome, finding.Reason = report.Failed, report.SourceReturned
				finding.Message = "it was deleted just as its source came back; unless it reappears, follow \"Undo a wrong delete\" in docs/operations.md"
			}
		}
	}
}

// findingOf returns the object's finding, which is at the given index or later.
func (c *candidate) findingOf(object *kube.Meta, from int) *report.Finding {
	for i := from; i < len(c.findings); i++ {
		if c.findings[i].UID == object.UID {
			return &c.findings[i]
		}
	}
	return nil
}
