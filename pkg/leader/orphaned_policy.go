package leader

import (
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// PolicyWithoutExport holds the delete of a policy's import. Antrea's finalizer leaves no such import behind, so it
// most likely comes from a restore. Antrea would hand its delete to every member.
const PolicyWithoutExport = "PolicyWithoutExport"

func policyWithoutExport() []stale.Hold {
	return []stale.Hold{{
		Name: PolicyWithoutExport,
		Message: "a policy has an import but no export, as after a restore that could not create the export; " +
			"export it again, unless it was revoked",
		Covers: func(_ string, subject kube.Object, verdict stale.Verdict) bool {
			imported, isImport := subject.(*antrea.Import)
			return isImport && imported.Kind == antrea.KindACNP && verdict.Deletes()
		},
	}}
}

// relistForOrphanedPolicy has both sides listed afresh before such an import is first held. When a policy is
// exported or revoked, one cache may hear of that before the other.
func (r *Role) relistForOrphanedPolicy(view mirror.View) []*kube.Collection {
	if view.Err(r.imports.Collection) != nil {
		return nil
	}
	orphans := sets.New[types.UID]()
	for imported := range r.imports.Under(view, antrea.AnyPolicy) {
		if !r.exports.Has(view, imported.Needs) {
			orphans.Insert(imported.UID)
		}
	}
	areConfirmed := r.confirmedOrphans.IsSuperset(orphans)
	r.confirmedOrphans = orphans
	if areConfirmed {
		return nil
	}
	return []*kube.Collection{r.imports.Collection, r.exports.Collection}
}
