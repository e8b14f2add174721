package repair

import (
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file keeps a repair from deleting what only looks like garbage. While an export or an import is missing,
// so does all that it backs. A repair that cannot tell whether one is missing therefore deletes nothing.

// spareDeletes takes the deletes out of the plan, if a source may be missing that this repair will not make.
func (s Set) spareDeletes() {
	doubt := s.doubtAboutSources()
	if doubt == "" {
		return
	}
	for _, c := range s.Clusters {
		c.spareDeletes("nothing is deleted while " + doubt)
	}
}

// doubtAboutSources is empty if the dry run has seen each source that is missing, and may make it.
func (s Set) doubtAboutSources() string {
	if s.Doubt != "" {
		return s.Doubt
	}
	for _, c := range s.Clusters {
		switch {
		case len(c.preview.Errors) > 0 || c.wasForbiddenSources:
			return "some of " + c.Name + " cannot be read, since a source may be missing there"
		case slices.ContainsFunc(c.preview.Findings, isHeldExport):
			return "a missing export of " + c.Name + " is held"
		}
	}
	return ""
}

func isHeldExport(f report.Finding) bool {
	return f.Outcome == report.Held && f.Drift == report.Missing && f.Kind == "ResourceExport"
}

func (c *Cluster) spareDeletes(why string) {
	for i := range c.preview.Findings {
		f := &c.preview.Findings[i]
		if f.Outcome != report.WouldDelete {
			continue
		}
		delete(c.shown, objectOfFinding(*f))
		*f = blocked(*f)
		f.Message += "; " + why
		c.done.Findings = append(c.done.Findings, *f)
	}
	c.preview.Finish()
	c.done.Finish()
}

// noteForbiddenSources looks for a rule that makes sources, and lacks the right to look for the missing ones.
// A sweep only notes that, so its errors do not show it.
func (c *Cluster) noteForbiddenSources(result stale.Result) {
	makesSources := func(rule *stale.Rule) bool {
		return rule.Drift == stale.RepairDrift && c.stageOf(rule) != importedObjects
	}
	if slices.ContainsFunc(result.Forbidden, makesSources) {
		c.wasForbiddenSources = true
	}
}
