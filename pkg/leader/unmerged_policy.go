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

func (r *Role) unmergedPolicy(view mirror.View) []stale.Hold {
	if !r.options.Repair {
		return nil
	}
	covers := func(rule string, subject kube.Object, verdict stale.Verdict) bool {
		if rule != importRule {
			return false
		}
		switch subject := subject.(type) {
		case *importSlot:
			return r.wasNeverMerged(view, subject.key)
		case *antrea.Import:
			return verdict.Drift == report.Outdated && r.predatesItsExport(view, subject)
		}
		return false
	}
	return []stale.Hold{{
		Name: UnmergedPolicy,
		Message: "Antrea has never imported a policy from its present export, which may have come from a backup; " +
			"check that the export is not older than what the members enforce",
		Covers: covers,
	}}
}

// wasNeverMerged reports whether the key is that of a policy whose export Antrea has not seen.
func (r *Role) wasNeverMerged(view mirror.View, key mirror.Key) bool {
	if antrea.Kind(key.Kind) != antrea.KindACNP {
		return false
	}
	source := r.merge(view, key).source
	return source != nil && !source.Acknowledged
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
