package member

import (
	"cmp"
	"fmt"
	"iter"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// importRules compares what Antrea has made of each import with that import.
func (j driftJudge) importRules() []stale.Rule {
	namespaces, services, endpoints := j.namespaces.Collection, j.services.Collection, j.endpoints.Collection
	const prefix = antrea.ImportedPrefix

	service := j.importRule("service", j.services, j.importedServiceSlots, j.service, namespaces, j.serviceImports.Collection, endpoints)
	service.Optional = append(service.Optional, endpoints) // only a Service that is made anew needs them

	labels := j.importRule("label-identity", j.labelIdentities, j.importSlots(j.labelIdentities, antrea.KindLabelIdentity, ""),
		j.labelIdentity, j.settings.Collection)
	labels.NoMassHold = true // a leader that is rebuilt hands out every ID anew

	return []stale.Rule{
		j.importRule(policyRule, j.acnps, j.importSlots(j.acnps, antrea.KindACNP, prefix), j.acnp, j.tiers.Collection),
		service,
		j.importRule("service-import", j.serviceImports, j.importSlots(j.serviceImports, antrea.KindServiceImport, ""),
			j.serviceImport, namespaces, services),
		j.importRule("endpoints", j.endpoints, j.importSlots(j.endpoints, antrea.KindEndpoints, prefix),
			j.importedEndpoints, namespaces, services),
		j.importRule("cluster-info", j.clusterInfoImports, j.importSlots(j.clusterInfoImports, antrea.KindClusterInfo, ""),
			j.clusterInfo),
		labels,
	}
}

// compareFunc judges what is in a slot, which is nil if nothing is, by its import.
type compareFunc func(mirror.View, slot, *antrea.Import, *antrea.Local) stale.Verdict

// importRule adds what holds for every kind of import.
func (j driftJudge) importRule(name string, objects mirror.Of[*antrea.Local], slots func(mirror.View) iter.Seq[slot],
	compare compareFunc, sources ...*kube.Collection,
) stale.Rule {
	judge := func(view mirror.View, s slot) stale.Verdict {
		imported := j.importFor(view, s)
		object, _ := objects.Named(view, s.Namespace, s.Name)
		object = cmp.Or(s.toReplace, object)
		switch {
		case imported == nil:
			return stale.Verdict{}
		case object != nil && object.Terminating():
			return stale.Verdict{}
		case object == nil && !j.canHold(view, s):
			return stale.Verdict{}
		}
		verdict := compare(view, s, imported, object)
		if verdict.State != stale.Stale {
			return verdict
		}
		verdict = restingOn(verdict, imported.UID, j.namespaceUID(view, s.source.Namespace))
		return unless(j.lacksExport(view, imported), verdict)
	}

	exports := j.leader.exports.Collection
	rule := j.rule(name, objects.Collection, slots, judge, append(sources, j.leader.imports.Collection, exports)...)
	rule.Optional = append(rule.Optional, exports)
	rule.Family = importFamily
	return rule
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

func (j driftJudge) importSlots(objects mirror.Of[*antrea.Local], kind antrea.Kind, prefix string) func(mirror.View) iter.Seq[slot] {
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
		if imported, exists := j.leader.imports.Named(view, j.leader.LeaderNamespace, s.Name); exists && imported.LabelID != 0 && !imported.Terminating() {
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

// canHold reports whether the namespace of an import is here to stay.
func (j driftJudge) canHold(view mirror.View, s slot) bool {
	if s.source.Namespace == "" {
		return true
	}
	namespace, exists := j.namespaces.Named(view, "", s.Namespace)
	return exists && !namespace.Terminating()
}

func lacking(s slot) string {
	return "the leader has a ResourceImport for " + antrea.Describe(s.source) + ", but it is not here"
}

func blocks(object *antrea.Local, s slot) stale.Verdict {
	return nameTaken(&object.Meta, "it is not Antrea's, and keeps "+antrea.Describe(s.source)+" from being imported; give it another name")
}

const otherSpec = "its spec is not that of its ResourceImport"

func (j driftJudge) acnp(view mirror.View, s slot, imported *antrea.Import, local *antrea.Local) stale.Verdict {
	policy, goal := imported.Content.Policy, imported.Content.Digest
	var tier *kube.Meta
	obstacle := tiersUnknown
	if view.Err(j.tiers.Collection) == nil {
		tier, _ = j.tiers.Named(view, "", policy.Tier)
		obstacle = nil
	}

	switch {
	case local == nil && tier != nil:
		create := verified(stale.Create(s.Collection, imported.ACNP()), imported.VerifyACNP())
		return restingOn(missing(s, goal, lacking(s), create), tier.UID)
	case local == nil, !local.Marked && tier == nil:
		return stale.Verdict{}
	case !local.Marked:
		return blocks(local, s)
	case tier == nil && obstacle == nil:
		message := fmt.Sprintf("its ResourceImport names the Tier %q, which is not here", policy.Tier)
		return deletingPolicy(local, outdated(foundIn(local), unwanted, message, stale.Delete(&local.Meta)[0]))
	case local.Policy == nil || !policy.Accepts(local.Policy.PolicyShape):
		patch := verified(stale.Patch(&local.Meta, imported.ACNPChange()), imported.VerifyACNP())
		return unless(obstacle, outdated(foundIn(local), goal, otherSpec, patch))
	}
	return right
}

func (j driftJudge) clusterInfo(_ mirror.View, s slot, imported *antrea.Import, local *antrea.Local) stale.Verdict {
	goal := imported.Content.Digest
	switch {
	case imported.Content.ClusterInfo.ClusterID == j.leader.ClusterID, local == nil && j.leader.ClusterID == "":
		return stale.Verdict{}
	case local == nil:
		create := verified(stale.Create(s.Collection, imported.ClusterInfoImport()), imported.VerifyClusterInfo())
		return missing(s, goal, lacking(s), create)
	case local.Digest != goal:
		patch := verified(stale.Patch(&local.Meta, imported.ClusterInfoChange()), imported.VerifyClusterInfo())
		return outdated(foundIn(local), goal, otherSpec, patch)
	}
	return right
}

func (j driftJudge) labelIdentity(view mirror.View, s slot, imported *antrea.Import, local *antrea.Local) stale.Verdict {
	if local != nil && local.LabelID == imported.LabelID && !local.Edited {
		return right
	}
	if settings, _ := j.knownSettings(view); !settings.Stretched {
		return stale.Verdict{}
	}
	if local == nil {
		create := verified(stale.Create(s.Collection, imported.LabelIdentity()), imported.VerifyLabelIdentity())
		return missing(s, imported.LabelID, lacking(s), create)
	}
	message := fmt.Sprintf("it has the ID %d, but its ResourceImport has %d", local.LabelID, imported.LabelID)
	if local.LabelID == imported.LabelID {
		message = "it was changed in place, which Antrea's policy engine ignores"
	}
	replace := verified(stale.Replace(&local.Meta, imported.LabelIdentity()), imported.VerifyLabelIdentity())
	return outdated(foundIn(local), imported.LabelID, message, replace)
}
