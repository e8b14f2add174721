package member

import (
	"fmt"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// exportRules compares the member's exports with what Antrea would export now.
func (j driftJudge) exportRules() []stale.Rule {
	return []stale.Rule{
		j.exportRule(driftRule{
			name:  serviceExportRule,
			slots: j.serviceSlots,
			judge: j.exportOfService,
			sources: []*kube.Collection{
				j.serviceExports.Collection, j.ownServices.Collection, j.readySlices.Collection,
			},
		}),
		j.exportRule(driftRule{
			name:    "cluster-info-export",
			slots:   j.gatewaySlots,
			judge:   j.exportOfGateway,
			sources: []*kube.Collection{j.gateways.Collection},
		}),
		j.exportRule(driftRule{
			name:    "label-export",
			slots:   j.labelSlots,
			judge:   j.exportOfLabel,
			sources: []*kube.Collection{j.pods.Collection, j.namespaces.Collection},
		}),
	}
}

// exportRule adds what the rules for exports share. What Antrea exports depends on its settings.
func (j driftJudge) exportRule(declared driftRule) stale.Rule {
	declared.objects = j.leader.exports.Collection
	declared.sources = append(declared.sources, j.settings.Collection)
	declared.keepMarks = j.onWhatIsExported()
	declared.repairs = j.options.repairsExports()
	rule := declared.build(j)
	if declared.repairs {
		j.addMemory(&rule)
	}
	return rule
}

func (j driftJudge) exportSlot(name string, source mirror.Key) slot {
	return slotOf(j.leader.exports.Collection, j.leader.LeaderNamespace, name, source)
}

// ownExport returns this member's export of something, under whatever name, or nil.
func (j driftJudge) ownExport(view mirror.View, offers mirror.Key) (first *antrea.RemoteExport) {
	for export := range j.leader.exports.Under(view, antrea.OfferOf(j.leader.ClusterID, offers)) {
		if first == nil || export.Name < first.Name {
			first = export
		}
	}
	return first
}

func (j driftJudge) exporter() antrea.Exporter { return antrea.Exporter{ClusterID: j.leader.ClusterID} }

// outdatedExport returns the verdict on an outdated export. A rewrite takes no Service away, so it does not count
// towards MassDeletion. Neither does the delete of a restored export: its member kept changing while it was gone.
func outdatedExport[G any](
	export *antrea.RemoteExport, changes []diff.Change, goal G, message string, write stale.Write,
) stale.Verdict {
	current := observed{content: fmt.Sprint(export.UID, export.Own.Digest), editor: export.Own.Editor, changes: changes}
	verdict := outdated(current, goal, message, write)
	verdict.Expected = export.Restored || !verdict.Deletes()
	return verdict
}

// serviceKinds pairs the kinds of a Service's exports with those of their imports.
var serviceKinds = [...]struct{ exported, imported antrea.Kind }{
	{exported: antrea.KindService, imported: antrea.KindServiceImport},
	{exported: antrea.KindEndpoints, imported: antrea.KindEndpoints},
}

func (j driftJudge) serviceSlots(view mirror.View) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		for source := range j.serviceExports.All(view) {
			for _, kind := range serviceKinds {
				s := j.exportSlot("", antrea.KeyOf(kind.imported, source.Namespace, source.Name))
				if export := j.ownExport(view, s.source); export != nil {
					s.Name = export.Name
				} else {
					s.Name = antrea.ExportName(j.leader.ClusterID, source.Namespace, source.Name, kind.exported)
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

func (j driftJudge) exportOfService(view mirror.View, s slot) stale.Verdict {
	source, exists := j.serviceExports.Named(view, s.source.Namespace, s.source.Name)
	if !exists {
		return stale.Verdict{}
	}
	export := j.ownExport(view, s.source)
	desired := j.desiredExportOf(view, source.Namespace, source.Name)
	switch {
	case export == nil && source.Terminating():
		return stale.Verdict{}
	case export == nil:
		return withSourceUIDs(j.createExport(view, s, desired), source.UID)
	case export.Terminating(), export.Name != s.Name:
		return stale.Verdict{}
	case j.restoredWithoutService(view, export, source):
		return stale.Verdict{} // the garbage rule deletes it
	case desired.accepts(export):
		return upToDate
	}
	return withSourceUIDs(j.rewriteExport(view, export, desired), source.UID)
}

func (j driftJudge) rewriteExport(view mirror.View, export *antrea.RemoteExport, desired desiredExport) stale.Verdict {
	service := "Service " + export.Offers.Namespace + "/" + export.Offers.Name
	withdraw := func(refusal string) stale.Verdict {
		message := service + " " + refusal + ", so it is not to be exported"
		return outdatedExport(export, nil, goalDeleted, message, stale.Delete(&export.Meta)[0])
	}
	settings, unknown := j.knownSettings(view)
	switch {
	case desired.refusal != "":
		return withdraw(desired.refusal)
	case unknown == nil && desired.refusalUnder(settings) != "":
		return withObstacle(j.obstacleToAddresses(view), withdraw(noClusterIP))
	case export.Kind == antrea.KindService:
		ports := desired.service.Ports
		change := j.exporter().ServiceChange(desired.service)
		patch := verified(stale.Patch(&export.Meta, change), antrea.VerifyExportedPorts(ports))
		message := "its ports are not those of " + service
		verdict := outdatedExport(export, export.PortChanges(ports), ports.Digest(), message, patch)
		return withObstacle(unknown, verdict)
	}

	subsets := desired.subsets(settings.PodIPs)
	goal := subsets.Digest()
	if export.Own.Drained { // only the leader ends a drain
		subsets = subsets.Drained()
	}
	change := j.exporter().EndpointsChange(subsets)
	patch := verified(stale.Patch(&export.Meta, change), antrea.VerifyExportedSubsets(subsets))
	message := "its addresses or ports are not those of " + service
	verdict := outdatedExport(export, export.SubsetChanges(subsets), goal, message, patch)
	return withObstacle(j.obstacleToAddresses(view), verdict)
}

func (j driftJudge) createExport(view mirror.View, s slot, desired desiredExport) stale.Verdict {
	settings, obstacle := j.knownSettings(view)
	if desired.refusalUnder(settings) != "" {
		return stale.Verdict{}
	}
	service := "Service " + s.source.Namespace + "/" + s.source.Name
	if other := j.conflictingExport(view, s); other != nil {
		return nameTaken(new(s.Meta), fmt.Sprintf(
			"%s cannot be exported, since %s is the export of %s from %s; rename one of the Services",
			service, other.Name, antrea.Describe(other.Offers), other.ClusterID))
	}

	ofEndpoints := s.source.Kind == string(antrea.KindEndpoints)
	if ofEndpoints || desired.dependsOnSettings() {
		obstacle = j.obstacleToAddresses(view)
	}
	message := service + " is to be exported, but the leader lacks this export"
	if ofEndpoints {
		subsets := desired.subsets(settings.PodIPs)
		manifest := j.exporter().Endpoints(desired.service, subsets)
		create := verified(stale.Create(s.Collection, manifest), antrea.VerifyExportedSubsets(subsets))
		return withObstacle(obstacle, missing(s, subsets.Digest(), message, create))
	}
	manifest := j.exporter().Service(desired.service)
	create := verified(stale.Create(s.Collection, manifest), antrea.VerifyExportedPorts(desired.service.Ports))
	return withObstacle(obstacle, missing(s, desired.service.Ports.Digest(), message, create))
}

// conflictingExport returns an export of another member or Service that has one of the two names which this
// Service's exports need, or nil.
func (j driftJudge) conflictingExport(view mirror.View, s slot) *antrea.RemoteExport {
	id, service := j.leader.ClusterID, s.source
	for _, kind := range serviceKinds {
		name := antrea.ExportName(id, service.Namespace, service.Name, kind.exported)
		other, exists := j.leader.exports.Named(view, s.Namespace, name)
		if !exists {
			continue
		}
		if other.ClusterID != id || other.Offers != antrea.KeyOf(kind.imported, service.Namespace, service.Name) {
			return other
		}
	}
	return nil
}

func (j driftJudge) gatewaySlots(mirror.View) iter.Seq[slot] {
	name := antrea.ClusterInfoName(j.leader.ClusterID)
	source := antrea.KeyOf(antrea.KindClusterInfo, "", "")
	return slices.Values([]slot{j.exportSlot(name, source)})
}

func (j driftJudge) exportOfGateway(view mirror.View, s slot) stale.Verdict {
	gateways := slices.Collect(j.gateways.All(view))
	export, exists := j.leader.exports.Named(view, s.Namespace, s.Name)
	isExported := func(gateway *antrea.Gateway) bool {
		return gateway.TunnelOr(export.Own.ServiceCIDR).Digest() == export.Own.Digest
	}
	switch {
	case len(gateways) == 0, exists && export.Terminating():
		return stale.Verdict{}
	case exists && (export.ClusterID != j.leader.ClusterID || export.Kind != antrea.KindClusterInfo):
		return nameTaken(&export.Meta, "it is not this member's ClusterInfo, which needs that name")
	case exists && slices.ContainsFunc(gateways, isExported):
		return upToDate
	}

	gateway := gateways[0]
	settings, obstacle := j.knownSettings(view)
	if len(gateways) > 1 {
		obstacle = severalGateways
	}
	if exists {
		tunnel := gateway.TunnelOr(export.Own.ServiceCIDR)
		change := j.exporter().ClusterInfoChange(tunnel)
		patch := verified(stale.Patch(&export.Meta, change), antrea.VerifyExportedTunnel(tunnel))
		message := "its addresses or key are not those of " + gateway.String()
		verdict := outdatedExport(export, export.TunnelChanges(tunnel), tunnel.Digest(), message, patch)
		return withObstacle(obstacle, withSourceUIDs(verdict, gateway.UID))
	}

	tunnel := gateway.TunnelOr(settings.ServiceCIDR)
	if tunnel.ServiceCIDR == "" && obstacle == nil {
		obstacle = noServiceCIDR
	}
	manifest := j.exporter().ClusterInfo(gateway.Namespace, tunnel, settings.PodCIDRs)
	create := verified(stale.Create(s.Collection, manifest), antrea.VerifyExportedTunnel(tunnel))
	message := "this cluster has " + gateway.String() + ", but the leader lacks this export"
	verdict := missing(s, tunnel.Digest(), message, create)
	return withObstacle(obstacle, withSourceUIDs(verdict, gateway.UID))
}

// labelSlots yields only the label strings that lack an export. A label export has no content that could be outdated.
func (j driftJudge) labelSlots(view mirror.View) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		if settings, _ := j.knownSettings(view); !settings.Stretched {
			return
		}
		for _, pods := range j.pods.Keys(view) {
			label := j.unexportedLabel(view, pods)
			if label == "" {
				continue
			}
			name := antrea.LabelExportName(j.leader.ClusterID, label)
			if !yield(j.exportSlot(name, pods)) {
				return
			}
		}
	}
}

// unexportedLabel returns the label string of these Pods if it has no export, and otherwise "". It also returns ""
// if their namespace lacks its name as a label, because Antrea's releases spell that string differently.
func (j driftJudge) unexportedLabel(view mirror.View, pods mirror.Key) string {
	namespace, exists := j.namespaces.Named(view, "", pods.Namespace)
	if !exists || !namespace.Labels.Has(corev1.LabelMetadataName) {
		return ""
	}
	label := namespace.LabelOf(pods)
	exported := func(label string) bool {
		return j.ownExport(view, antrea.KeyOf(antrea.KindLabelIdentity, "", label)) != nil
	}
	if exported(label) {
		return ""
	}
	if pods.Name == "" && exported(label+"<none>") { // before v1.14, that is how Antrea spells "no labels"
		return ""
	}
	return label
}

func (j driftJudge) exportOfLabel(view mirror.View, s slot) stale.Verdict {
	label := j.unexportedLabel(view, s.source)
	settings, _ := j.knownSettings(view)
	needsExport := settings.Stretched && label != "" && j.pods.Has(view, s.source)
	if !needsExport {
		return stale.Verdict{}
	}
	if antrea.LabelExportName(j.leader.ClusterID, label) != s.Name {
		return stale.Verdict{} // the namespace's labels have changed since the slot was made
	}
	if other, exists := j.leader.exports.Named(view, s.Namespace, s.Name); exists {
		return nameTaken(&other.Meta, "it is not this member's export of the labels "+label+", which needs that name")
	}
	create := verified(stale.Create(s.Collection, j.exporter().Label(label)), antrea.VerifyExportedLabel(label))
	verdict := missing(s, label, "Pods have the labels "+label+", but the leader lacks this export", create)
	return withSourceUIDs(verdict, j.namespaceUID(view, s.source.Namespace))
}
