package member

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// desiredExport answers "would Antrea export this Service, and as what?", for each endpointIPType.
type desiredExport struct {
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

// desiredExportOf needs the Services to be readable, and does without the EndpointSlices.
func (r *Role) desiredExportOf(view mirror.View, namespace, name string) desiredExport {
	service, exists := r.ownServices.Named(view, namespace, name)
	switch {
	case !exists:
		return desiredExport{refusal: "is missing, or is itself imported"}
	case service.ExternalName:
		return desiredExport{refusal: "is of type ExternalName"}
	}

	desired := desiredExport{service: service, byClusterIP: service.ByClusterIP()}
	if view.Err(r.readySlices.Collection) != nil {
		desired.readinessUnknown = true
		return desired
	}
	for slice := range r.readySlices.Under(view, antrea.ServiceKey(namespace, name)) {
		desired.byPodIP = append(desired.byPodIP, slice.Subset)
	}
	if desired.byPodIP == nil {
		return desiredExport{refusal: whyNoEndpoint(service)}
	}
	return desired
}

func whyNoEndpoint(service *antrea.OwnService) string {
	if service.OnlyIPv6 {
		return "has only IPv6, and Antrea exports only IPv4"
	}
	return noReadyEndpoint
}

func (desired desiredExport) subsets(podIPs bool) antrea.Subsets {
	if podIPs {
		return desired.byPodIP
	}
	return desired.byClusterIP
}

// refusalUnder says why nothing is exported with those settings, or is empty.
func (desired desiredExport) refusalUnder(settings *antrea.Settings) string {
	if desired.dependsOnSettings() && !settings.PodIPs {
		return noClusterIP
	}
	return desired.refusal
}

// dependsOnSettings is true of a Service that is exported under PodIP only, as a headless one is.
func (desired desiredExport) dependsOnSettings() bool {
	return desired.refusal == "" && desired.byClusterIP == nil
}

// refusalHere says why Antrea would not export the Service on this member, or is empty.
// Where the objects and the settings cannot tell, it is empty and not certain.
func (r *Role) refusalHere(view mirror.View, source *antrea.ServiceExport) (refusal string, certain bool) {
	desired := r.desiredExportOf(view, source.Namespace, source.Name)
	settings, unknown := r.knownSettings(view)
	if desired.dependsOnSettings() && unknown != nil {
		return "", false
	}
	refusal = desired.refusalUnder(settings)
	return refusal, refusal != "" || !desired.readinessUnknown
}

// accepts reports whether the export is right under either endpointIPType. It ignores the settings, because the
// controller may be running with older ones.
func (desired desiredExport) accepts(export *antrea.RemoteExport) bool {
	digest := export.Own.Digest
	switch {
	case desired.refusal != "":
		return false
	case export.Kind == antrea.KindService:
		return digest == desired.service.Ports.Digest()
	case desired.byClusterIP != nil && digest == desired.byClusterIP.Digest():
		return true
	}
	return digest == desired.byPodIP.Digest()
}
