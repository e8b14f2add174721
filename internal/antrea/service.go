package antrea

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// ServiceKey is the key that a Service provides, and so do its ready EndpointSlices.
func ServiceKey(namespace, name string) mirror.Key {
	return mirror.Key{Namespace: namespace, Name: name}
}

// OwnService is a Service of a kind that Antrea exports.
type OwnService struct {
	kube.Meta
	// Headless Services are exported only where endpointIPType is PodIP.
	Headless   bool
	exportable bool
}

// Keys returns what the Service provides.
func (s *OwnService) Keys() []mirror.Key { return []mirror.Key{ServiceKey(s.Namespace, s.Name)} }

// namedJSON skips what makes metadata large: most annotations, and managedFields.
type namedJSON struct {
	Namespace       string `json:"namespace"`
	Name            string `json:"name"`
	ResourceVersion string `json:"resourceVersion"`
}

func (n *namedJSON) meta() kube.Meta { return nameOf(n.Namespace, n.Name, n.ResourceVersion) }

type serviceJSON struct {
	Metadata struct {
		namedJSON
		Annotations struct {
			Imported *string `json:"multicluster.antrea.io/imported-service"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Type      corev1.ServiceType `json:"type"`
		ClusterIP string             `json:"clusterIP"`
	} `json:"spec"`
}

// OwnServices is the Services that are neither imported nor ExternalName.
func OwnServices(member *kube.Cluster) mirror.Of[*OwnService] {
	return mirror.Define(kube.Collection{Resource: kube.Core("Service", "services"), Cluster: member, KeysOnly: true},
		func(full *serviceJSON) *OwnService {
			return &OwnService{
				Meta: full.Metadata.meta(), Headless: full.Spec.ClusterIP == corev1.ClusterIPNone,
				exportable: full.Spec.Type != corev1.ServiceTypeExternalName && full.Metadata.Annotations.Imported == nil,
			}
		}).Where(func(s *OwnService) bool { return s.exportable })
}

// Slice is an EndpointSlice.
type Slice struct {
	kube.Meta
	Service string
	ready   bool
}

// Keys returns what the slice provides.
func (s *Slice) Keys() []mirror.Key { return []mirror.Key{ServiceKey(s.Namespace, s.Service)} }

type sliceJSON struct {
	Metadata struct {
		namedJSON
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	AddressType discoveryv1.AddressType `json:"addressType"`
	Endpoints   []endpointJSON          `json:"endpoints"`
}

type endpointJSON struct {
	Conditions struct {
		Ready bool `json:"ready"` // to Antrea, unset is not ready
	} `json:"conditions"`
}

// ReadySlices is the IPv4 EndpointSlices that have a ready endpoint.
func ReadySlices(member *kube.Cluster) mirror.Of[*Slice] {
	resource := kube.Resource{Kind: "EndpointSlice", Group: discoveryv1.GroupName, Plural: "endpointslices", Versions: []string{"v1", "v1beta1"}}
	return mirror.Define(kube.Collection{Resource: resource, Cluster: member, KeysOnly: true}, func(full *sliceJSON) *Slice {
		return &Slice{
			Meta: full.Metadata.meta(), Service: full.Metadata.Labels[discoveryv1.LabelServiceName],
			ready: full.AddressType == discoveryv1.AddressTypeIPv4 && slices.ContainsFunc(full.Endpoints, func(e endpointJSON) bool { return e.Conditions.Ready }),
		}
	}).Where(func(s *Slice) bool { return s.ready })
}
