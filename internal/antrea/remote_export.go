package antrea

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// RemoteExport is an export as members see it: a sign that an import is, or soon will be, there.
type RemoteExport struct {
	Export
	// Own is set for the exports of the member that reads them.
	Own *OwnContent
}

// OwnContent is what a member compares in its exports.
type OwnContent struct {
	// Digest covers the ports, the tunnel, or the addresses as they would be without a drain.
	Digest  Digest
	Drained bool
	Editor  string
	// Addresses are those of an Endpoints export, drained or not.
	Addresses []Address
	// ServiceCIDR is that of a ClusterInfo export.
	ServiceCIDR string
	// ByAntrea is set if a member's Antrea has made the export, and nobody but mcgc has changed its spec since.
	// AntreaWrote is then when Antrea last did, by the leader's clock.
	ByAntrea    bool
	AntreaWrote time.Time
}

// ExportedPort is a port of a Service, with where it leads.
type ExportedPort struct {
	Port
	TargetPort intstr.IntOrString `json:"targetPort,omitzero"`
	NodePort   int32              `json:"nodePort,omitempty"`
}

// RemoteExports is the exports in the leader's namespace, for the member with that ID.
func RemoteExports(leader *kube.Cluster, namespace, clusterID string) mirror.Of[*RemoteExport] {
	return mirror.Define(exportsIn(leader, namespace), func(full *exportJSON) *RemoteExport {
		export := &RemoteExport{Export: trimExport(full)}
		if export.ClusterID == clusterID {
			export.Own = ownContent(full)
			export.Serving = servingOf(full)
			export.Content = full.content()
		}
		return export
	})
}

// DetailedExports is the exports as each member and the leader see them, so that one list serves them all.
func DetailedExports(leader *kube.Cluster, namespace string) mirror.Of[*RemoteExport] {
	return mirror.Define(exportsIn(leader, namespace), func(full *exportJSON) *RemoteExport {
		export := &RemoteExport{Export: trimExport(full), Own: ownContent(full)}
		export.Serving = servingOf(full)
		export.Content = full.content()
		if export.Kind == KindService && export.Content != nil {
			service := orZero(parse[exportedService](full.Spec.Service))
			export.Content.TargetPorts = orZero(parse[[]ExportedPort](service.Spec.Ports))
		}
		return export
	})
}

func ownContent(full *exportJSON) *OwnContent {
	own := &OwnContent{Editor: editor(&full.Metadata)}
	if full.Spec.Kind != KindLabelIdentity { // there may be very many, and they say nothing of their cluster
		own.AntreaWrote, own.ByAntrea = antreaWroteSpec(&full.Metadata)
	}
	switch full.Spec.Kind {
	case KindService:
		own.Digest = full.ports().Digest()
	case KindEndpoints:
		serving := orZero(servingOf(full))
		own.Drained = serving.Drained
		if own.Drained {
			serving.Subsets = serving.Subsets.Undrained()
		}
		own.Digest = serving.Subsets.Digest()
		own.Addresses = serving.Subsets.Ready()
	case KindClusterInfo:
		tunnel := orZero(parse[Tunnel](full.Spec.ClusterInfo))
		own.Digest = tunnel.Digest()
		own.ServiceCIDR = tunnel.ServiceCIDR
	}
	return own
}

// Keys returns what the export's import justifies on a member.
func (w *RemoteExport) Keys() []mirror.Key {
	switch {
	case w.Terminating():
		return nil
	case w.Kind == KindLabelIdentity: // the leader names the import after the last part of the export's name
		return []mirror.Key{KeyOf(w.Kind, "", w.Name[strings.LastIndex(w.Name, "-")+1:])}
	case w.isDrainedByOrder():
		return []mirror.Key{w.Offers, DrainedByOrder(w.ClusterID)}
	}
	return []mirror.Key{w.Offers}
}

// OwnedBy is the index key of all of a member's exports.
func OwnedBy(clusterID string) mirror.Key { return internalKey("owned", clusterID) }

// OfferOf is the index key of a member's exports of one thing.
func OfferOf(clusterID string, offers mirror.Key) mirror.Key {
	offers.Kind += "\xff" + clusterID
	return offers
}

// IndexKeys lets a member find its own exports.
func (w *RemoteExport) IndexKeys() []mirror.Key {
	if w.Own == nil {
		return nil
	}
	return []mirror.Key{OwnedBy(w.ClusterID), OfferOf(w.ClusterID, w.Offers)}
}
