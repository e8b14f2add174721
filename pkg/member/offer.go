package member

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// offer answers "would Antrea export this Service, and as what?", for each endpointIPType.
type offer struct {
	service *antrea.OwnService
	// byClusterIP and byPodIP are nil if nothing is exported under that type.
	byClusterIP, byPodIP antrea.Subsets
	// refusal says why nothing is exported under either. It follows the Service's name.
	refusal string
	// readinessUnknown is set if the EndpointSlices could not be read.
	readinessUnknown bool
}

const (
	noReadyEndpoint = "has no ready endpoint"
	noClusterIP     = "has no IPv4 ClusterIP"
)

// offerOf needs the Services to be readable, and does without the EndpointSlices.
func (r *Role) offerOf(view mirror.View, namespace, name string) offer {
	service, exists := r.ownServices.Named(view, namespace, name)
	switch {
	case !exists:
		return offer{refusal: "is missing, or is itself imported"}
	case service.ExternalName:
		return offer{refusal: "is of type ExternalName"}
	}

	o := offer{service: service, byClusterIP: service.ByClusterIP()}
	if view.Err(r.readySlices.Collection) != nil {
		o.readinessUnknown = true
		return o
	}
	for slice := range r.readySlices.Under(view, antrea.ServiceKey(namespace, name)) {
		o.byPodIP = append(o.byPodIP, slice.Subset)
	}
	if o.byPodIP == nil {
		return offer{refusal: noReadyEndpoint}
	}
	return o
}

func (o offer) subsets(podIPs bool) antrea.Subsets {
	if podIPs {
		return o.byPodIP
	}
	return o.byClusterIP
}

// refusalUnder says why nothing is exported with those settings, or is empty.
func (o offer) refusalUnder(settings *antrea.Settings) string {
	if o.dependsOnSettings() && !settings.PodIPs {
		return noClusterIP
	}
	return o.refusal
}

// dependsOnSettings is true of a Service that is exported under PodIP only, as a headless one is.
func (o offer) dependsOnSettings() bool { return o.refusal == "" && o.byClusterIP == nil }

// refusalHere says why Antrea would not export the Service on this member, or is empty.
// Where the objects and the settings cannot tell, it is empty and not certain.
func (r *Role) refusalHere(view mirror.View, source *antrea.ServiceExport) (refusal string, certain bool) {
	o := r.offerOf(view, source.Namespace, source.Name)
	settings, unknown := r.knownSettings(view)
	if o.dependsOnSettings() && unknown != nil {
		return "", false
	}
	refusal = o.refusalUnder(settings)
	return refusal, refusal != "" || !o.readinessUnknown
}

// accepts goes by no setting: the controller may be running with an older one.
func (o offer) accepts(export *antrea.Witness) bool {
	digest := export.Own.Digest
	switch {
	case o.refusal != "":
		return false
	case export.Kind == antrea.KindService:
		return digest == o.service.Ports.Digest()
	case o.byClusterIP != nil && digest == o.byClusterIP.Digest():
		return true
	}
	return digest == o.byPodIP.Digest()
}
