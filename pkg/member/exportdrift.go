package member

import (
	"errors"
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

// exporter copies the finalizer's spelling from the leader's exports. Every release removes the older one.
func (j driftJudge) exporter(view mirror.View) antrea.Exporter {
	if j.leader.exports.Has(view, antrea.PresentFinalizer) {
		return antrea.Exporter{ClusterID: j.leader.ClusterID, Finalizer: antrea.ExportFinalizers[0]}
	}
	return antrea.Exporter{ClusterID: j.leader.ClusterID, Finalizer: antrea.ExportFinalizers[1]}
}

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

// offer is what Antrea would export of a Service, under each endpointIPType.
type offer struct {
	service              *antrea.OwnService
	byClusterIP, byPodIP antrea.Subsets
	// refusal says why it would export nothing under either.
	refusal string
}

const noClusterIP = "has no IPv4 ClusterIP"

// unfit says why Antrea would not export the Service, whatever its endpoints, or is empty.
func (j driftJudge) unfit(view mirror.View, source *antrea.ServiceExport) string {
	switch service, exists := j.ownServices.Named(view, source.Namespace, source.Name); {
	case !exists:
		return "is missing, or is itself imported"
	case service.ExternalName:
		return "is of type ExternalName"
	}
	return ""
}

func (j driftJudge) offerOf(view mirror.View, source *antrea.ServiceExport) offer {
	if refusal := j.unfit(view, source); refusal != "" {
		return offer{refusal: refusal}
	}
	service, _ := j.ownServices.Named(view, source.Namespace, source.Name)
	o := offer{service: service, byClusterIP: service.ByClusterIP()}
	for slice := range j.readySlices.Under(view, antrea.ServiceKey(source.Namespace, source.Name)) {
		o.byPodIP = append(o.byPodIP, slice.Subset)
	}
	if o.byPodIP == nil {
		return offer{refusal: "has no ready endpoint"}
	}
	return o
}

// accepts goes by no setting: the controller may be running with an older one.
func (o offer) accepts(export *antrea.Witness) bool {
	switch digest := export.Own.Digest; {
	case o.refusal != "":
		return false
	case export.Kind == antrea.KindService:
		return digest == o.service.Ports.Digest()
	default:
		return o.byClusterIP != nil && digest == o.byClusterIP.Digest() || digest == o.byPodIP.Digest()
	}
}

// subsets is nil if nothing is exported with those settings.
func (o offer) subsets(settings *antrea.Settings) antrea.Subsets {
	if settings.PodIPs {
		return o.byPodIP
	}
	return o.byClusterIP
}

func (j driftJudge) exportOfService(view mirror.View, s slot) stale.Verdict {
	source, wished := j.serviceExports.Named(view, s.source.Namespace, s.source.Name)
	export := j.ownExport(view, s.source)
	if !wished || export != nil && (export.Terminating() || export.Name != s.Name || j.putBackInVain(view, &export.Export, source)) {
		return stale.Verdict{}
	}
	o := j.offerOf(view, source)
	switch {
	case export != nil && o.accepts(export):
		return right
	case export != nil:
		return j.rewriteExport(view, export, o)
	case source.Terminating():
		return stale.Verdict{}
	}
	return j.createExport(view, s, o)
}

func (j driftJudge) rewriteExport(view mirror.View, export *antrea.Witness, o offer) stale.Verdict {
	service := "Service " + export.Offers.Namespace + "/" + export.Offers.Name
	settings, unknown := j.knownSettings(view)
	switch subsets := o.subsets(settings); {
	case o.refusal != "":
		return outdatedExport(export, unwanted, service+" "+o.refusal+", so it is not to be exported", stale.Delete(&export.Meta)[0])
	case subsets == nil && unknown == nil:
		return outdatedExport(export, unwanted, service+" "+noClusterIP+", so it is not to be exported", stale.Delete(&export.Meta)[0])
	case export.Kind == antrea.KindService:
		return unless(unknown, outdatedExport(export, o.service.Ports.Digest(), "its ports are not those of "+service,
			stale.Patch(&export.Meta, j.exporter(view).ServiceChange(o.service))))
	default:
		goal := subsets.Digest()
		if export.Own.Drained { // it is for the leader to end that
			subsets = subsets.Drained()
		}
		return unless(unknown, outdatedExport(export, goal, "its addresses or ports are not those of "+service,
			stale.Patch(&export.Meta, j.exporter(view).EndpointsChange(subsets))))
	}
}

func (j driftJudge) createExport(view mirror.View, s slot, o offer) stale.Verdict {
	settings, unknown := j.knownSettings(view)
	subsets := o.subsets(settings)
	if subsets == nil {
		return stale.Verdict{}
	}
	service := "Service " + s.source.Namespace + "/" + s.source.Name
	for _, kind := range serviceKinds { // one export is of no use without the other
		other, exists := j.leader.exports.Named(view, s.Namespace, antrea.ExportName(j.leader.ClusterID, s.source.Namespace, s.source.Name, kind.exported))
		if exists && (other.ClusterID != j.leader.ClusterID || other.Offers != antrea.KeyOf(kind.imported, s.source.Namespace, s.source.Name)) {
			return nameTaken(new(s.Meta), fmt.Sprintf("%s cannot be exported, since %s is the export of %s from %s; rename one of the Services",
				service, other.Name, antrea.Describe(other.Offers), other.ClusterID))
		}
	}

	message, exporter := service+" is to be exported, but the leader lacks this export", j.exporter(view)
	if s.source.Kind == string(antrea.KindEndpoints) {
		return unless(unknown, missing(s, subsets.Digest(), message, stale.Create(s.Collection, exporter.Endpoints(o.service, subsets))))
	}
	return unless(unknown, missing(s, o.service.Ports.Digest(), message, stale.Create(s.Collection, exporter.Service(o.service))))
}

func (j driftJudge) gatewaySlots(mirror.View) iter.Seq[slot] {
	return slices.Values([]slot{j.exportSlot(antrea.ClusterInfoName(j.leader.ClusterID), antrea.KeyOf(antrea.KindClusterInfo, "", ""))})
}

func (j driftJudge) exportOfGateway(view mirror.View, s slot) stale.Verdict {
	gateways := slices.Collect(j.gateways.All(view))
	export, exists := j.leader.exports.Named(view, s.Namespace, s.Name)
	switch {
	case len(gateways) == 0 || exists && export.Terminating():
		return stale.Verdict{}
	case exists && (export.ClusterID != j.leader.ClusterID || export.Kind != antrea.KindClusterInfo):
		return nameTaken(&export.Meta, "it is not this member's ClusterInfo, which needs that name")
	case exists && slices.ContainsFunc(gateways, func(gateway *antrea.Gateway) bool { return gateway.Tunnel.Digest() == export.Own.Digest }):
		return right
	}

	gateway := gateways[0]
	settings, obstacle := j.knownSettings(view)
	if len(gateways) > 1 {
		obstacle = errors.New("there is more than one Gateway")
	}
	if !exists {
		return unless(obstacle, missing(s, gateway.Tunnel.Digest(), "this cluster has "+gateway.String()+", but the leader lacks this export",
			stale.Create(s.Collection, j.exporter(view).ClusterInfo(gateway, settings.PodCIDRs))))
	}
	return unless(obstacle, outdatedExport(export, gateway.Tunnel.Digest(), "its addresses or key are not those of "+gateway.String(),
		stale.Patch(&export.Meta, j.exporter(view).ClusterInfoChange(gateway))))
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
	return missing(s, label, "Pods have the labels "+label+", but the leader lacks this export", stale.Create(s.Collection, j.exporter(view).Label(label)))
}
