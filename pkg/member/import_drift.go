package member

import (
	"cmp"
	"fmt"
	"iter"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// importRules compares what Antrea has made of each import with that import.
func (j driftJudge) importRules() []stale.Rule {
	return []stale.Rule{
		j.importRule(j.acnps, j.acnp, driftRule{
			name:    policyRule,
			slots:   j.importSlots(j.acnps, antrea.KindACNP, antrea.ImportedPrefix),
			sources: []*kube.Collection{j.tiers.Collection},
		}),
		j.importRule(j.services, j.service, driftRule{
			name:      "service",
			slots:     j.importedServiceSlots,
			sources:   []*kube.Collection{j.namespaces.Collection, j.serviceImports.Collection, j.endpoints.Collection},
			optional:  []*kube.Collection{j.endpoints.Collection}, // only a Service that is made anew needs them
			keepMarks: j.onNamespace(),
		}),
		j.importRule(j.serviceImports, j.serviceImport, driftRule{
			name:      "service-import",
			slots:     j.importSlots(j.serviceImports, antrea.KindServiceImport, ""),
			sources:   []*kube.Collection{j.namespaces.Collection, j.services.Collection},
			keepMarks: j.onNamespaceOrService(),
		}),
		j.importRule(j.endpoints, j.importedEndpoints, driftRule{
			name:      "endpoints",
			slots:     j.importSlots(j.endpoints, antrea.KindEndpoints, antrea.ImportedPrefix),
			sources:   []*kube.Collection{j.namespaces.Collection, j.services.Collection},
			keepMarks: j.onNamespaceOrService(),
		}),
		j.importRule(j.clusterInfoImports, j.clusterInfo, driftRule{
			name:      "cluster-info",
			slots:     j.importSlots(j.clusterInfoImports, antrea.KindClusterInfo, ""),
			keepMarks: j.onNamespace(),
		}),
		j.importRule(j.labelIdentities, j.labelIdentity, driftRule{
			name:       "label-identity",
			slots:      j.importSlots(j.labelIdentities, antrea.KindLabelIdentity, ""),
			sources:    []*kube.Collection{j.settings.Collection},
			noMassHold: true, // a leader that is rebuilt hands out every ID anew
		}),
	}
}

// compareFunc compares the object in a slot with its import. The object is nil if the slot is empty.
type compareFunc func(mirror.View, slot, *antrea.Import, *antrea.Local) stale.Verdict

// importRule adds the sources that every import has: the leader's imports, and its exports where they may be listed.
func (j driftJudge) importRule(objects mirror.Of[*antrea.Local], compare compareFunc, declared driftRule) stale.Rule {
	declared.family = importFamily
	declared.objects = objects.Collection
	declared.repairs = j.options.Repair
	declared.judge = j.judgeBy(compare, objects)
	declared.sources = append(declared.sources, j.leader.imports.Collection, j.leader.exports.Collection)
	declared.optional = append(declared.optional, j.leader.exports.Collection)
	return declared.build(j)
}

// judgeBy adds to compare the checks that every kind of import needs.
func (j driftJudge) judgeBy(
	compare compareFunc, objects mirror.Of[*antrea.Local],
) func(mirror.View, slot) stale.Verdict {
	return func(view mirror.View, s slot) stale.Verdict {
		imported := j.importFor(view, s)
		object, _ := objects.Named(view, s.Namespace, s.Name)
		object = cmp.Or(s.toReplace, object)
		switch {
		case imported == nil:
			return stale.Verdict{}
		case object != nil && object.Terminating():
			return stale.Verdict{}
		case object == nil && !j.namespaceIsActive(view, s):
			return stale.Verdict{}
		}
		verdict := compare(view, s, imported, object)
		if verdict.State != stale.Stale {
			return verdict
		}
		verdict = withSourceUIDs(verdict, imported.UID, j.namespaceUID(view, s.source.Namespace))
		return withObstacle(cmp.Or(j.obstacleIfNoExport(view, imported), obstacleIfNameTooLong(imported)), verdict)
	}
}

// namespaceUID is empty for what is in no namespace.
func (j driftJudge) namespaceUID(view mirror.View, name string) types.UID {
	if name == "" {
		return ""
	}
	if namespace, exists := j.namespaces.Named(view, "", name); exists {
		return namespace.UID
	}
	return ""
}

func (j driftJudge) importSlots(
	objects mirror.Of[*antrea.Local], kind antrea.Kind, prefix string,
) func(mirror.View) iter.Seq[slot] {
	return func(view mirror.View) iter.Seq[slot] {
		return func(yield func(slot) bool) {
			for imported := range j.leader.imports.All(view) {
				if imported.Kind != kind {
					continue
				}
				s := slotOf(objects.Collection, imported.Needs.Namespace, prefix+imported.Needs.Name, imported.Needs)
				if kind == antrea.KindClusterInfo || kind == antrea.KindLabelIdentity {
					s.Namespace, s.Name = objects.Namespace, imported.Name
				} else if antrea.Understood(imported.Needs) != nil {
					continue
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

// importFor returns nil unless exactly one import says what belongs in the slot.
func (j driftJudge) importFor(view mirror.View, s slot) (sole *antrea.Import) {
	if s.source.Kind == string(antrea.KindLabelIdentity) {
		imported, exists := j.leader.imports.Named(view, j.leader.LeaderNamespace, s.Name)
		if exists && imported.LabelID != 0 && !imported.Terminating() {
			return imported
		}
		return nil
	}
	for imported := range j.leader.imports.Under(view, s.source) {
		if sole != nil {
			return nil
		}
		sole = imported
	}
	return sole
}

// namespaceIsActive reports whether the slot's namespace exists and is not being deleted. It is true for an
// import that has no namespace.
func (j driftJudge) namespaceIsActive(view mirror.View, s slot) bool {
	if s.source.Namespace == "" {
		return true
	}
	namespace, exists := j.namespaces.Named(view, "", s.Namespace)
	return exists && !namespace.Terminating()
}

func missingMessage(s slot) string {
	return "the leader has a ResourceImport for " + antrea.Describe(s.source) + ", but it is not here"
}

func blocksImport(object *antrea.Local, s slot) stale.Verdict {
	message := "it is not Antrea's, and keeps " + antrea.Describe(s.source) + " from being imported; " +
		"give it another name"
	return nameTaken(&object.Meta, message)
}

const otherSpec = "its spec is not that of its ResourceImport"

func (j driftJudge) acnp(view mirror.View, s slot, imported *antrea.Import, local *antrea.Local) stale.Verdict {
	policy, goal := imported.Content.Policy, imported.Content.Digest
	tier, _ := j.tiers.Named(view, "", policy.Tier)
	switch {
	case local == nil && tier != nil:
		create := verified(stale.Create(s.Collection, imported.ACNP()), imported.VerifyACNP())
		return withSourceUIDs(missing(s, goal, missingMessage(s), create), tier.UID)
	case local == nil, !local.Marked && tier == nil:
		return stale.Verdict{}
	case !local.Marked:
		return blocksImport(local, s)
	case tier == nil:
		message := fmt.Sprintf("its ResourceImport names the Tier %q, which is not here", policy.Tier)
		return deletingPolicy(local, outdated(observe(local, nil), goalDeleted, message, stale.Delete(&local.Meta)[0]))
	case local.Policy == nil || !policy.Accepts(local.Policy.PolicyShape):
		patch := verified(stale.Patch(&local.Meta, imported.ACNPChange()), imported.VerifyACNP())
		return outdated(observe(local, imported.PolicyChanges(local)), goal, otherSpec, patch)
	}
	return upToDate
}

func (j driftJudge) clusterInfo(_ mirror.View, s slot, imported *antrea.Import, local *antrea.Local) stale.Verdict {
	goal := imported.Content.Digest
	switch {
	case imported.Content.ClusterInfo.ClusterID == j.leader.ClusterID, local == nil && j.leader.ClusterID == "":
		return stale.Verdict{}
	case local == nil:
		create := verified(stale.Create(s.Collection, imported.ClusterInfoImport()), imported.VerifyClusterInfo())
		return missing(s, goal, missingMessage(s), create)
	case local.Digest != goal:
		patch := verified(stale.Patch(&local.Meta, imported.ClusterInfoChange()), imported.VerifyClusterInfo())
		return outdated(observe(local, imported.ClusterInfoChanges(local)), goal, otherSpec, patch)
	}
	return upToDate
}

func (j driftJudge) labelIdentity(
	view mirror.View, s slot, imported *antrea.Import, local *antrea.Local,
) stale.Verdict {
	if local != nil && local.LabelID == imported.LabelID && !local.Edited {
		return upToDate
	}
	if settings, _ := j.knownSettings(view); !settings.Stretched {
		return stale.Verdict{}
	}
	if local == nil {
		create := verified(stale.Create(s.Collection, imported.LabelIdentity()), imported.VerifyLabelIdentity())
		return missing(s, imported.LabelID, missingMessage(s), create)
	}
	message := fmt.Sprintf("it has the ID %d, but its ResourceImport has %d", local.LabelID, imported.LabelID)
	if local.LabelID == imported.LabelID {
		message = "it was changed in place, which Antrea's policy engine ignores"
	}
	replace := verified(stale.Replace(&local.Meta, imported.LabelIdentity()), imported.VerifyLabelIdentity())
	changes := diff.Between("spec.id", local.LabelID, imported.LabelID)
	return outdated(observe(local, changes), imported.LabelID, message, replace)
}
