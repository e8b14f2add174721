package leader

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// importSlot is the place of an import that is absent.
type importSlot struct {
	kube.Meta
	key mirror.Key
}

// importDriftRule finds, and may repair, the imports that are not what their exports say.
// The imports need no fresh list: a create fails if the import exists, and a patch has an optimistic lock.
func (r *Role) importDriftRule() stale.Rule {
	mode := stale.ReportDrift
	if r.options.Repair {
		mode = stale.RepairDrift
	}
	return stale.Rule{
		Name:       importRule,
		Drift:      mode,
		Dependents: r.imports.Collection,
		Sources:    []*kube.Collection{r.exports.Collection},
		Hints:      []*kube.Collection{r.imports.Collection},
		Subjects:   r.driftSubjects,
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			if slot, isAbsent := subject.(*importSlot); isAbsent {
				return r.unlessBeingMerged(view, subject, r.judgeSlot(view, slot))
			}
			return r.unlessBeingMerged(view, subject, r.judgeContent(view, subject.(*antrea.Import)))
		},
	}
}

func (r *Role) group(view mirror.View, key mirror.Key) []*antrea.Export {
	return slices.Collect(r.exports.Under(view, antrea.GroupOf(key)))
}

func (r *Role) merge(view mirror.View, key mirror.Key) merged { return merge(key, r.group(view, key)) }

// judgeSlot gives the verdict on an import that is absent. A create destroys no import, so it does not
// count towards MassDeletion.
func (r *Role) judgeSlot(view mirror.View, slot *importSlot) stale.Verdict {
	m := r.merge(view, slot.key)
	if m.source == nil || r.imports.Has(view, slot.key) {
		return stale.Verdict{}
	}
	if other, isTaken := r.imports.Named(view, slot.Namespace, slot.Name); isTaken {
		m.obstacle = nameTakenBy(other)
	}
	verdict := stale.Verdict{
		State:    stale.Stale,
		Drift:    report.Missing,
		Reason:   report.ReasonMissing,
		Message:  "there is a ResourceExport for " + antrea.Describe(slot.key) + ", but no ResourceImport",
		Evidence: "missing",
		Expected: true,
	}
	return m.repairing(verdict, slot.key, stale.Create(slot.Collection, m.source.Import(m.content)))
}

func (r *Role) judgeContent(view mirror.View, imported *antrea.Import) stale.Verdict {
	if !r.exports.Has(view, imported.Needs) {
		return stale.Verdict{} // it is garbage
	}
	m := r.merge(view, imported.Needs)
	changes, onlyLacks := m.changes(imported.Kind, imported.Content)
	if len(changes) == 0 {
		return stale.Verdict{}
	}
	verdict := stale.Verdict{
		State:    stale.Stale,
		Drift:    report.Outdated,
		Reason:   report.ReasonOutdated,
		Message:  "it is not what is exported for " + antrea.Describe(imported.Needs),
		Changes:  changes,
		Evidence: fingerprint(imported.Content),
		Spec:     policySpecOf(imported),
	}
	if onlyLacks {
		verdict.Reason = report.ReasonImportPending
	}
	if imported.Editor != "" {
		verdict.Message += "; its latest field manager is " + imported.Editor
	}
	return m.repairing(verdict, imported.Needs, stale.Patch(&imported.Meta, imported.Change(m.content)))
}

// repairing adds the write to the verdict, or else the obstacle to it.
func (m merged) repairing(verdict stale.Verdict, key mirror.Key, write stale.Write) stale.Verdict {
	if m.obstacle != nil {
		verdict.Obstacle = m.obstacle
		verdict.Message += "; it cannot be repaired while " + m.obstacle.Message
		return verdict
	}
	write.Verify = antrea.VerifyImport(antrea.Kind(key.Kind), m.content)
	verdict.Steps = []stale.Step{{Writes: []stale.Write{write}}}
	// With the UID, a repair for an export that was made anew does not count as one that was undone.
	verdict.Goal = fingerprint(m.content) + string(m.source.UID)
	return verdict
}

// fingerprint changes whenever the content does. That may be nil.
func fingerprint(content *antrea.Content) string {
	if content == nil {
		return "empty"
	}
	return fmt.Sprint(content.Digest, content.Type, content.Ports)
}
