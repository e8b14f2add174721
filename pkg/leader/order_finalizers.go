package leader

import (
	"context"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// addFinalizerRelease adds to the plan what Antrea would do if it ran: remove its finalizers from terminating
// exports, and delete the imports that are left without exports.
func (o *Order) addFinalizerRelease(plan *stale.Plan) {
	r := o.Role
	releaseStep := func(exports ...*kube.Meta) stale.Step {
		held := slices.DeleteFunc(slices.Clone(exports), func(export *kube.Meta) bool {
			return len(export.FinalizersBeyond(antrea.ExportFinalizers)) == len(export.Finalizers)
		})
		return stale.Step{Writes: stale.Release(antrea.ExportFinalizers, held...)}
	}

	eviction := &plan.Rules[0]
	judgeMember := eviction.Judge
	eviction.Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
		verdict := judgeMember(view, subject)
		if verdict.State == stale.Stale {
			verdict.Steps = append(verdict.Steps, releaseStep(subject.(*member).exportMetas()...))
		}
		return verdict
	}

	judgeLeftover := func(_ mirror.View, export *antrea.Export) stale.Verdict {
		step := releaseStep(&export.Meta)
		if !export.Terminating() || len(step.Writes) == 0 {
			return stale.Verdict{}
		}
		return stale.Verdict{
			State:   stale.Stale,
			Reason:  report.ReasonOrdered,
			Message: "it waits for Antrea's finalizer",
			Steps:   []stale.Step{step},
		}
	}
	leftovers := stale.NewRule("terminating-export", r.exports, judgeLeftover)

	going := map[mirror.Key][]*kube.Meta{}
	begin := plan.Begin
	plan.Begin = func(ctx context.Context, view mirror.View) stale.Wake {
		if view.Err(r.exports.Collection) == nil {
			for export := range r.exports.All(view) {
				ofOrderedMember := export.Kind.FromMember() && o.ordered.Has(export.ClusterID)
				if export.Terminating() || ofOrderedMember {
					going[export.Offers] = append(going[export.Offers], &export.Meta)
				}
			}
		}
		return begin(ctx, view)
	}
	orphans := stale.NewRule(importRule, r.imports, func(view mirror.View, imported *antrea.Import) stale.Verdict {
		return o.judgeOrphan(view, imported, going[imported.Needs])
	}, r.exports.Collection)

	leftovers.NoMassHold = true
	orphans.NoMassHold = true
	plan.Rules = append(plan.Rules, leftovers, orphans)
}

// judgeOrphan finds an import stale if all the exports that back it are going.
// The import is deleted after them, so it stays if one of them stays.
func (o *Order) judgeOrphan(view mirror.View, imported *antrea.Import, going []*kube.Meta) stale.Verdict {
	r := o.Role
	verdict := r.judgeImport(view, imported)
	if verdict.State != stale.Live {
		return verdict
	}
	// These are counted first, so that an export which goes meanwhile is not taken for a new one.
	present := slices.DeleteFunc(slices.Clone(going), func(export *kube.Meta) bool {
		current, exists := r.exports.Named(view, export.Namespace, export.Name)
		return !exists || current.UID != export.UID
	})
	if r.exports.Count(view, imported.Needs) > len(present) {
		return verdict
	}
	verdict = stale.Gone(imported, "no ResourceExport is left for "+antrea.Describe(imported.Needs))
	verdict.After = present
	verdict.Spec = policySpecOf(imported)
	return verdict
}
