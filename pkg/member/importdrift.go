package member

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// importRules compares what Antrea has made of each import with that import.
func (j driftJudge) importRules() []stale.Rule {
	imports, namespaces, services := j.leader.imports.Collection, j.namespaces.Collection, j.services.Collection
	of := func(name string, objects mirror.Of[*antrea.Local], kind antrea.Kind, prefix string,
		judge func(mirror.View, slot, *antrea.Import, *antrea.Local) stale.Verdict, sources ...*kube.Collection,
	) stale.Rule {
		rule := j.rule(name, objects.Collection, j.importSlots(objects.Collection, kind, prefix), func(view mirror.View, s slot) stale.Verdict {
			imported := j.importFor(view, s)
			object, exists := objects.Named(view, s.Namespace, s.Name)
			if imported == nil || exists && object.Terminating() || !exists && !j.canHold(view, s) {
				return stale.Verdict{}
			}
			return judge(view, s, imported, object)
		}, append(sources, imports)...)
		rule.Family = importFamily
		return rule
	}

	labels := of("label-identity", j.labelIdentities, antrea.KindLabelIdentity, "", j.labelIdentity, j.settings.Collection)
	labels.NoMassHold = true // a leader that is rebuilt hands out every ID anew
	return []stale.Rule{
		of("acnp", j.acnps, antrea.KindACNP, antrea.ImportedPrefix, j.acnp, j.tiers.Collection),
		of("service", j.services, antrea.KindServiceImport, antrea.ImportedPrefix, j.service, namespaces, j.serviceImports.Collection),
		of("service-import", j.serviceImports, antrea.KindServiceImport, "", j.serviceImport, namespaces, services),
		of("endpoints", j.endpoints, antrea.KindEndpoints, antrea.ImportedPrefix, j.importedEndpoints, namespaces, services),
		of("cluster-info", j.clusterInfoImports, antrea.KindClusterInfo, "", j.clusterInfo),
		labels,
	}
}

func (j driftJudge) importSlots(objects *kube.Collection, kind antrea.Kind, prefix string) func(mirror.View) iter.Seq[slot] {
	return func(view mirror.View) iter.Seq[slot] {
		return func(yield func(slot) bool) {
			for imported := range j.leader.imports.All(view) {
				if imported.Kind != kind {
					continue
				}
				s := slotOf(objects, imported.Needs.Namespace, prefix+imported.Needs.Name, imported.Needs)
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

func (j driftJudge) service(view mirror.View, s slot, imported *antrea.Import, service *antrea.Local) stale.Verdict {
	goal := imported.Content.Digest
	switch {
	case service == nil:
		// Beside an imported Service, another tool's ServiceImport would pass for Antrea's.
		if other, exists := j.serviceImports.Named(view, s.Namespace, s.source.Name); exists && !other.Marked && !j.options.AllServiceImports {
			return nameTaken(new(s.Meta), lacking(s)+", and nothing shows that Antrea made "+other.String()+"; if it did, pass --service-imports=all")
		}
		return missing(s, goal, lacking(s), stale.Create(s.Collection, imported.Service()))
	case !service.Marked:
		return blocks(service, s)
	case service.Digest != goal:
		return outdated(foundIn(service), goal, "its ports are not those of its ResourceImport", stale.Patch(&service.Meta, imported.ServiceChange()))
	}
	return right
}

// serviceImport follows its Service, whose ClusterIP it needs.
func (j driftJudge) serviceImport(view mirror.View, s slot, imported *antrea.Import, serviceImport *antrea.Local) (verdict stale.Verdict) {
	serviceName, goal := antrea.ImportedPrefix+s.Name, imported.Content.Digest
	service, served := j.services.Named(view, s.Namespace, serviceName)
	switch {
	case served && (!service.Marked || service.Terminating()), !served && !j.canHold(view, s), serviceImport != nil && !j.isAntreas(view, serviceImport):
		return stale.Verdict{}
	case served && serviceImport != nil && serviceImport.Digest == goal && serviceImport.IP == service.IP:
		return right
	}

	spec := &antrea.ServiceImportSpec{Ports: imported.Content.Ports}
	if serviceImport == nil {
		verdict = missing(s, goal, lacking(s), stale.Create(s.Collection, imported.ServiceImport(spec)))
	} else {
		message := "its address is not the ClusterIP of Service " + serviceName
		if serviceImport.Digest != goal {
			message = "its ports are not those of its ResourceImport"
		}
		verdict = outdated(foundIn(serviceImport), goal, message, stale.Patch(&serviceImport.Meta, antrea.Change[*antrea.ServiceImportSpec]{Spec: spec}))
	}
	if !served { // it has only lost its address, and is held no more than its Service is
		verdict.After, verdict.Expected = []*kube.Meta{{Collection: j.services.Collection, Namespace: s.Namespace, Name: serviceName}}, true
	}
	verdict.Steps[0].Prepare = func(ctx context.Context) (string, error) {
		current, err := j.services.Fetch(ctx, s.Namespace, serviceName)
		switch {
		case err != nil:
			return "", err
		case !current.Marked:
			return "", kube.ErrChanged
		case current.IP != "":
			spec.IPs = []string{current.IP}
		}
		return "", nil
	}
	return verdict
}

func (j driftJudge) importedEndpoints(view mirror.View, s slot, imported *antrea.Import, endpoints *antrea.Local) stale.Verdict {
	goal := imported.Content.Digest
	switch service, served := j.services.Named(view, s.Namespace, s.Name); {
	case served && !service.Marked: // they would decide where someone else's traffic goes
		return stale.Verdict{}
	case endpoints == nil:
		return missing(s, goal, lacking(s), stale.Create(s.Collection, imported.Endpoints()))
	case !endpoints.Marked:
		return blocks(endpoints, s)
	case endpoints.Digest != goal:
		return outdated(foundIn(endpoints), goal, "its addresses or ports are not those of its ResourceImport", stale.Patch(&endpoints.Meta, imported.EndpointsChange()))
	}
	return right
}

func (j driftJudge) acnp(view mirror.View, s slot, imported *antrea.Import, local *antrea.Local) stale.Verdict {
	policy, goal := imported.Content.Policy, imported.Content.Digest
	var tiersUnknown error
	tiered := false
	if view.Err(j.tiers.Collection) != nil {
		tiersUnknown = errors.New("the Tiers are unknown")
	} else {
		_, tiered = j.tiers.Named(view, "", policy.Tier)
	}

	switch {
	case local == nil && tiered:
		return missing(s, goal, lacking(s), stale.Create(s.Collection, imported.ACNP()))
	case local == nil, !local.Marked && !tiered:
		return stale.Verdict{}
	case !local.Marked:
		return blocks(local, s)
	case !tiered && tiersUnknown == nil:
		return outdated(foundIn(local), unwanted, fmt.Sprintf("its ResourceImport names the Tier %q, which is not here", policy.Tier), stale.Delete(&local.Meta)[0])
	case !policy.Accepts(antrea.PolicyShape{Digest: local.Digest, RuleNames: local.RuleNames}):
		return unless(tiersUnknown, outdated(foundIn(local), goal, "its spec is not that of its ResourceImport", stale.Patch(&local.Meta, imported.ACNPChange())))
	}
	return right
}

func (j driftJudge) clusterInfo(_ mirror.View, s slot, imported *antrea.Import, local *antrea.Local) stale.Verdict {
	goal := imported.Content.Digest
	switch {
	case imported.Content.ClusterInfo.ClusterID == j.leader.ClusterID, local == nil && j.leader.ClusterID == "":
		return stale.Verdict{}
	case local == nil:
		return missing(s, goal, lacking(s), stale.Create(s.Collection, imported.ClusterInfoImport()))
	case local.Digest != goal:
		return outdated(foundIn(local), goal, "its spec is not that of its ResourceImport", stale.Patch(&local.Meta, imported.ClusterInfoChange()))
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
		return missing(s, imported.LabelID, lacking(s), stale.Create(s.Collection, imported.LabelIdentity()))
	}
	message := fmt.Sprintf("it has the ID %d, but its ResourceImport has %d", local.LabelID, imported.LabelID)
	if local.LabelID == imported.LabelID {
		message = "it was changed in place, which Antrea's policy engine ignores"
	}
	return outdated(foundIn(local), imported.LabelID, message, stale.Replace(&local.Meta, imported.LabelIdentity()))
}
