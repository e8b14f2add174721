package member

import (
	"fmt"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// exportRules compares the member's exports with what Antrea would export now.
func (j driftJudge) exportRules() []stale.Rule {
	exports, settings := j.leader.exports.Collection, j.settings.Collection
	return []stale.Rule{
		j.rule("service-export", exports, j.serviceSlots, j.exportOfService, j.serviceExports.Collection, j.ownServices.Collection, j.readySlices.Collection, settings),
		j.rule("cluster-info-export", exports, j.gatewaySlots, j.exportOfGateway, j.gateways.Collection, settings),
		j.rule("label-export", exports, j.labelSlots, j.exportOfLabel, j.pods.Collection, j.namespaces.Collection, settings),
	}
}

func (j driftJudge) exportSlot(name string, source mirror.Key) slot {
	return slotOf(j.leader.exports.Collection, j.leader.LeaderNamespace, name, source)
}

// ownExport returns this member's export of something, under whatever name, or nil.
func (j driftJudge) ownExport(view mirror.View, offers mirror.Key) (first *antrea.Witness) {
	for export := range j.leader.exports.Under(view, antrea.OfferOf(j.leader.ClusterID, offers)) {
		if first == nil || export.Name < first.Name {
			first = export
		}
	}
	return first
}

func (j driftJudge) exporter() antrea.Exporter { return antrea.Exporter{ClusterID: j.leader.ClusterID} }

// outdatedExport expects one that was put back to be outdated: its member has lived on without it.
func outdatedExport[G any](export *antrea.Witness, goal G, message string, write stale.Write) stale.Verdict {
	verdict := outdated(found{fmt.Sprint(export.UID, export.Own.Digest), export.Own.Editor}, goal, message, write)
	verdict.Expected = export.Restored
	return verdict
}

// serviceKinds pairs the kinds of a Service's exports with those of their imports.
var serviceKinds = [...]struct{ exported, imported antrea.Kind }{{antrea.KindService, antrea.KindServiceImport}, {antrea.KindEndpoints, antrea.KindEndpoints}}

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
	source, wished := j.serviceExports.Named(view, s.source.Namespace, s.source.Name)
	if !wished {
		return stale.Verdict{}
	}
	export := j.ownExport(view, s.source)
	o := j.offerOf(view, source.Namespace, source.Name)
	switch {
	case export == nil && source.Terminating():
		return stale.Verdict{}
	case export == nil:
		return restingOn(j.createExport(view, s, o), source.UID)
	case export.Terminating(), export.Name != s.Name, j.putBackInVain(view, &export.Export, source):
		return stale.Verdict{}
	case o.accepts(export):
		return right
	}
	return restingOn(j.rewriteExport(view, export, o), source.UID)
}

func (j driftJudge) rewriteExport(view mirror.View, export *antrea.Witness, o offer) stale.Verdict {
	service := "Service " + export.Offers.Namespace + "/" + export.Offers.Name
	withdraw := func(refusal string) stale.Verdict {
		message := service + " " + refusal + ", so it is not to be exported"
		return outdatedExport(export, unwanted, message, stale.Delete(&export.Meta)[0])
	}
	settings, unknown := j.knownSettings(view)
	switch {
	case o.refusal != "":
		return withdraw(o.refusal)
	case unknown == nil && o.refusalUnder(settings) != "":
		return unless(j.obstacleToAddresses(view), withdraw(noClusterIP))
	case export.Kind == antrea.KindService:
		ports := o.service.Ports
		patch := verified(stale.Patch(&export.Meta, j.exporter().ServiceChange(o.service)), antrea.VerifyExportedPorts(ports))
		return unless(unknown, outdatedExport(export, ports.Digest(), "its ports are not those of "+service, patch))
	}

	subsets := o.subsets(settings.PodIPs)
	goal := subsets.Digest()
	if export.Own.Drained { // it is for the leader to end that
		subsets = subsets.Drained()
	}
	patch := verified(stale.Patch(&export.Meta, j.exporter().EndpointsChange(subsets)), antrea.VerifyExportedSubsets(subsets))
	verdict := outdatedExport(export, goal, "its addresses or ports are not those of "+service, patch)
	return unless(j.obstacleToAddresses(view), verdict)
}

func (j driftJudge) createExport(view mirror.View, s slot, o offer) stale.Verdict {
	settings, obstacle := j.knownSettings(view)
	if o.refusalUnder(settings) != "" {
		return stale.Verdict{}
	}
	service := "Service " + s.source.Namespace + "/" + s.source.Name
	if other := j.namesake(view, s); other != nil {
		return nameTaken(new(s.Meta), fmt.Sprintf(
			"%s cannot be exported, since %s is the export of %s from %s; rename one of the Services",
			service, other.Name, antrea.Describe(other.Offers), other.ClusterID))
	}

	ofEndpoints := s.source.Kind == string(antrea.KindEndpoints)
	if ofEndpoints || o.dependsOnSettings() {
		obstacle = j.obstacleToAddresses(view)
	}
	message := service + " is to be exported, but the leader lacks this export"
	if ofEndpoints {
		subsets := o.subsets(settings.PodIPs)
		create := verified(stale.Create(s.Collection, j.exporter().Endpoints(o.service, subsets)), antrea.VerifyExportedSubsets(subsets))
		return unless(obstacle, missing(s, subsets.Digest(), message, create))
	}
	create := verified(stale.Create(s.Collection, j.exporter().Service(o.service)), antrea.VerifyExportedPorts(o.service.Ports))
	return unless(obstacle, missing(s, o.service.Ports.Digest(), message, create))
}

// namesake returns another's export that has one of the two names which a Service needs, or nil.
func (j driftJudge) namesake(view mirror.View, s slot) *antrea.Witness {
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
	return slices.Values([]slot{j.exportSlot(antrea.ClusterInfoName(j.leader.ClusterID), antrea.KeyOf(antrea.KindClusterInfo, "", ""))})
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
		return right
	}

	gateway := gateways[0]
	settings, obstacle := j.knownSettings(view)
	if len(gateways) > 1 {
		obstacle = severalGateways
	}
	if exists {
		tunnel := gateway.TunnelOr(export.Own.ServiceCIDR)
		patch := verified(stale.Patch(&export.Meta, j.exporter().ClusterInfoChange(tunnel)), antrea.VerifyExportedTunnel(tunnel))
		verdict := outdatedExport(export, tunnel.Digest(), "its addresses or key are not those of "+gateway.String(), patch)
		return unless(obstacle, restingOn(verdict, gateway.UID))
	}

	tunnel := gateway.TunnelOr(settings.ServiceCIDR)
	if tunnel.ServiceCIDR == "" && obstacle == nil {
		obstacle = noServiceCIDR
	}
	manifest := j.exporter().ClusterInfo(gateway.Namespace, tunnel, settings.PodCIDRs)
	create := verified(stale.Create(s.Collection, manifest), antrea.VerifyExportedTunnel(tunnel))
	verdict := missing(s, tunnel.Digest(), "this cluster has "+gateway.String()+", but the leader lacks this export", create)
	return unless(obstacle, restingOn(verdict, gateway.UID))
}

// labelSlots has only the label strings that lack an export, since those have no content that could be outdated.
func (j driftJudge) labelSlots(view mirror.View) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		if settings, _ := j.knownSettings(view); !settings.Stretched {
			return
		}
		for _, pods := range j.pods.Keys(view) {
			if label := j.unexportedLabel(view, pods); label != "" && !yield(j.exportSlot(antrea.LabelExportName(j.leader.ClusterID, label), pods)) {
				return
			}
		}
	}
}

// unexportedLabel is empty also for a namespace without its name as a label, which releases spell differently.
func (j driftJudge) unexportedLabel(view mirror.View, pods mirror.Key) string {
	namespace, exists := j.namespaces.Named(view, "", pods.Namespace)
	if !exists || !namespace.Labels.Has(corev1.LabelMetadataName) {
		return ""
	}
	label := namespace.LabelOf(pods)
	exported := func(label string) bool {
		return j.ownExport(view, antrea.KeyOf(antrea.KindLabelIdentity, "", label)) != nil
	}
	if exported(label) || pods.Name == "" && exported(label+"<none>") { // the latter before v1.14
		return ""
	}
	return label
}

func (j driftJudge) exportOfLabel(view mirror.View, s slot) stale.Verdict {
	label := j.unexportedLabel(view, s.source)
	if settings, _ := j.knownSettings(view); !settings.Stretched || label == "" || !j.pods.Has(view, s.source) || antrea.LabelExportName(j.leader.ClusterID, label) != s.Name {
		return stale.Verdict{}
	}
	if other, exists := j.leader.exports.Named(view, s.Namespace, s.Name); exists {
		return nameTaken(&other.Meta, "it is not this member's export of the labels "+label+", which needs that name")
	}
	create := verified(stale.Create(s.Collection, j.exporter().Label(label)), antrea.VerifyExportedLabel(label))
	verdict := missing(s, label, "Pods have the labels "+label+", but the leader lacks this export", create)
	return restingOn(verdict, j.namespaceUID(view, s.source.Namespace))
}
