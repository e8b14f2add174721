package leader

import (
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// UnmergedPolicy holds the repair of a policy's import if its export may have come from a backup.
// Antrea hands a repaired import to every member at once, which would overwrite the last copies of a later version.
const UnmergedPolicy = "UnmergedPolicy"

// restoredTogether is how long after an import its export may be created, and still count as its source.
const restoredTogether = 5 * time.Second

// timeToMerge is how long Antrea may take over a new export.
const timeToMerge = 5 * time.Second

func (r *Role) unmergedPolicy(view mirror.View) []stale.Hold {
	if !r.options.Repair {
		return nil
	}
	covers := func(rule string, subject kube.Object, verdict stale.Verdict) bool {
		return rule == importRule && r.unmergedExport(view, subject, verdict) != nil
	}
	return []stale.Hold{{
		Name: UnmergedPolicy,
		Message: "Antrea has never imported a policy from its present export, which may have come from a backup; " +
			"check that the export is not older than what the members enforce",
		Covers: covers,
	}}
}

// unmergedExport returns the export that a policy's repair would write, if Antrea has never imported it.
func (r *Role) unmergedExport(view mirror.View, subject kube.Object, verdict stale.Verdict) *antrea.Export {
	switch subject := subject.(type) {
	case *importSlot:
		if antrea.Kind(subject.key.Kind) != antrea.KindACNP {
			return nil
		}
		if source := r.merge(view, subject.key).source; source != nil && !source.Acknowledged {
			return source
		}
	case *antrea.Import:
		if verdict.Drift == report.Outdated && r.predatesItsExport(view, subject) {
			return r.merge(view, subject.Needs).source
		}
	}
	return nil
}

// unlessBeingMerged leaves a new export to Antrea. Each is unmerged for a moment, and that is no reason for a hold.
func (r *Role) unlessBeingMerged(view mirror.View, subject kube.Object, verdict stale.Verdict) stale.Verdict {
	if !r.options.Repair || verdict.State != stale.Stale {
		return verdict
	}
	export := r.unmergedExport(view, subject, verdict)
	if export == nil || view.Now.Sub(export.Created) > timeToMerge {
		return verdict
	}
	return stale.Verdict{
		State:   stale.Pending,
		Reason:  report.ReasonImportPending,
		Message: "its ResourceExport is new, and Antrea is about to merge it",
	}
}

// predatesItsExport reports whether a policy's import was written before its export existed. It was then made
// from another export. If that one is terminating, an admin has withdrawn it, and has lost nothing.
func (r *Role) predatesItsExport(view mirror.View, imported *antrea.Import) bool {
	if imported.Kind != antrea.KindACNP || imported.Content == nil {
		return false
	}
	group := r.group(view, imported.Needs)
	isWithdrawnSource := func(export *antrea.Export) bool {
		return export.Terminating() && export.Content != nil &&
			len(antrea.ImportChanges(imported.Kind, imported.Content, export.Content)) == 0
	}
	source := merge(imported.Needs, group).source
	if source == nil || slices.ContainsFunc(group, isWithdrawnSource) {
		return false
	}
	return source.Created.Sub(imported.Content.Policy.LastWrite.At) > restoredTogether
}

// policiesImportedAs names the policies whose import would have that name.
func (r *Role) policiesImportedAs(view mirror.View, importName string) (policies []string) {
	for export := range r.exports.Under(view, antrea.AnyPolicy) {
		if export.ImportName() == importName {
			policies = append(policies, export.Offers.Name)
		}
	}
	return policies
}
