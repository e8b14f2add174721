package antrea

import (
	"encoding/json"
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// ServiceKey is the key that a Service provides, and so do its ready EndpointSlices.
func ServiceKey(namespace, name string) mirror.Key {
	return mirror.Key{Namespace: namespace, Name: name}
}

// OwnService is a Service that is not imported.
type OwnService struct {
	kube.Meta
	// ExternalName Services are never exported, and Headless ones only where endpointIPType is PodIP.
	ExternalName, Headless bool
	// OnlyIPv6 is set if that is its one family. Kubernetes then gives it no IPv4 endpoint.
	OnlyIPv6 bool
	// IPv4 is the ClusterIP of that family, or empty.
	IPv4  string
	Ports Ports
	// Changed is the time of its last write, by the server's clock.
	Changed time.Time

	rawPorts json.RawMessage
	imported bool
}

// Keys returns what the Service provides, if it is of a kind that Antrea exports.
func (s *OwnService) Keys() []mirror.Key {
	if s.ExternalName {
		return nil
	}
	return []mirror.Key{ServiceKey(s.Namespace, s.Name)}
}

// ByClusterIP is what Antrea exports of the Service where endpointIPType is ClusterIP, or nil.
func (s *OwnService) ByClusterIP() Subsets {
	if s.IPv4 == "" {
		return nil
	}
	return Subsets{{Ready: []Address{{s.IPv4}}, Ports: s.Ports}}
}

// namedJSON skips what makes metadata large: most annotations, and the fields in managedFields.
type namedJSON struct {
	Namespace       string `json:"namespace"`
	Name            string `json:"name"`
	ResourceVersion string `json:"resourceVersion"`

	Created time.Time `json:"creationTimestamp"`
	Writes  []struct {
		Time        time.Time `json:"time"`
		Subresource string    `json:"subresource"`
	} `json:"managedFields"`
}

// changed leaves out writes to the status.
func (n *namedJSON) changed() time.Time {
	last := n.Created
	for _, write := range n.Writes {
		if write.Subresource == "" && write.Time.After(last) {
			last = write.Time
		}
	}
	return last
}

// meta has no UID, so it is for objects that are never written.
func (n *namedJSON) meta() kube.Meta {
	return kube.Meta{Namespace: kube.Shared(n.Namespace), Name: n.Name, ResourceVersion: n.ResourceVersion}
}

type labelledJSON struct {
	namedJSON
	Labels map[string]string `json:"labels"`
}

type serviceJSON struct {
	Metadata struct {
		namedJSON
		Annotations struct {
			Imported *string `json:"multicluster.antrea.io/imported-service"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Type       corev1.ServiceType `json:"type"`
		ClusterIP  string             `json:"clusterIP"`
		ClusterIPs []string           `json:"clusterIPs"`
		IPFamilies []corev1.IPFamily  `json:"ipFamilies"`
		Ports      json.RawMessage    `json:"ports"`
	} `json:"spec"`
}

// OwnServices is the Services that are not imported.
func OwnServices(member *kube.Cluster) mirror.Of[*OwnService] {
	return mirror.Define(kube.Collection{Resource: kube.Core("Service", "services"), Cluster: member}, trimService).
		Where(func(s *OwnService) bool { return !s.imported })
}

func trimService(full *serviceJSON) *OwnService {
	service := &OwnService{Meta: full.Metadata.meta(), imported: full.Metadata.Annotations.Imported != nil}
	if service.imported {
		return service
	}
	spec := &full.Spec
	service.Changed = full.Metadata.changed()
	service.ExternalName = spec.Type == corev1.ServiceTypeExternalName
	service.Headless = spec.ClusterIP == corev1.ClusterIPNone
	service.OnlyIPv6 = slices.Equal(spec.IPFamilies, []corev1.IPFamily{corev1.IPv6Protocol})
	service.rawPorts = spec.Ports
	service.Ports = orZero(parse[Ports](spec.Ports))
	for i := range service.Ports {
		service.Ports[i].AppProtocol = ""
	}
	for _, ip := range append(spec.ClusterIPs, spec.ClusterIP) {
		if address, err := netip.ParseAddr(ip); err == nil && address.Is4() {
			service.IPv4 = ip
		}
	}
	return service
}
