package repair

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file keeps a repair to the writes that its dry run has shown.

// The reasons for which a write is withheld.
const (
	isOfPolicy    = "repair deletes no policy, and no policy's import"
	isNotShown    = "it is not as the dry run showed it, so it is left for the next run"
	isNotInStage  = "it is written in another stage"
	mayLackSource = "nothing is deleted while a source could not be made"
)

// object names what a write goes to.
type object struct {
	cluster, kind, namespace, name string
}

func objectOf(meta *kube.Meta) object {
	return object{meta.Collection.Cluster.Name, meta.Collection.Kind, meta.Namespace, meta.Name}
}

func objectOfFinding(f report.Finding) object { return object{f.Cluster, f.Kind, f.Namespace, f.Name} }

// shownWrite is what a repair remembers of a planned write. The write itself would keep its whole view in memory.
type shownWrite struct {
	action
	creates bool
	goal    string
	rights  []kube.Right
	// imported is set for a write to an import.
	imported types.NamespacedName
}

// action must be the same in the dry run and after grace. That is what a grace period asks of any write.
type action struct {
	stage    stage
	verbs    string
	uid      types.UID
	evidence string
}

func (c *Cluster) actionOf(write stale.PlannedWrite) action {
	return action{
		stage:    c.stageOf(write.Rule),
		verbs:    strings.Join(write.Verbs(), ","),
		uid:      write.Object.UID,
		evidence: write.Verdict.Evidence,
	}
}

func (c *Cluster) remember(write stale.PlannedWrite) {
	shown := shownWrite{
		action:  c.actionOf(write),
		creates: write.OnlyCreates(),
		goal:    write.Verdict.Goal,
		rights:  write.Rights(),
	}
	if imported, isImport := write.Subject.(*antrea.Import); isImport {
		shown.imported = types.NamespacedName{Namespace: imported.Needs.Namespace, Name: imported.Needs.Name}
	}
	c.shown[objectOf(write.Object)] = shown
}

// withholdUnseen is for the dry run. A subject without writes may still have steps, such as the expiry of what is
// parked, and no dry run can show those.
func withholdUnseen(writes []stale.PlannedWrite) string {
	if len(writes) == 0 {
		return isNotShown
	}
	return ""
}

// reasonToWithhold is empty if the writes of a subject may be made in the stage.
func (c *Cluster) reasonToWithhold(writes []stale.PlannedWrite, current stage, earlier *earlierStages) string {
	if len(writes) == 0 {
		return isNotShown
	}
	wasShown := func(write stale.PlannedWrite) bool {
		shown := c.shown[objectOf(write.Object)]
		importWasRepaired := earlier.repairedImports.Has(importOf(write.Object))
		// A create has shown no content, and so has no goal to keep to.
		hasGoal := shown.goal == write.Verdict.Goal || shown.creates || importWasRepaired
		return shown.action == c.actionOf(write) && hasGoal
	}
	first := writes[0] // they have one rule and one verdict
	switch {
	case deletesPolicy(first):
		return isOfPolicy
	case c.stageOf(first.Rule) != current:
		return isNotInStage
	case !slices.ContainsFunc(writes, wasShown):
		return isNotShown
	case earlier.failedToCreate && first.Verdict.Deletes():
		return mayLackSource
	}
	return ""
}

// importOf names the Service or policy that an imported object belongs to.
func importOf(object *kube.Meta) types.NamespacedName {
	name := strings.TrimPrefix(object.Name, antrea.ImportedPrefix)
	return types.NamespacedName{Namespace: object.Namespace, Name: name}
}

// deletesPolicy reports whether the write's verdict deletes a policy, or a policy's import.
func deletesPolicy(write stale.PlannedWrite) bool {
	return write.Verdict.Deletes() && concernsPolicy(write.Subject)
}

func concernsPolicy(subject kube.Object) bool {
	if imported, isImport := subject.(*antrea.Import); isImport {
		return imported.Kind == antrea.KindACNP
	}
	collection := subject.Metadata().Collection
	return collection != nil && collection.Kind == antrea.PolicyKind
}
