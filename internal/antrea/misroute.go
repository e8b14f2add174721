package antrea

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
)

// importedServiceJSON is the part of an imported Service's spec that decides where its traffic goes.
//
// The other fields only add ways in (NodePort and LoadBalancer with their settings, externalIPs),
// choose among the same addresses (sessionAffinity, trafficDistribution), or do nothing without a
// selector (targetPort). A user may set those, and they stay.
type importedServiceJSON struct {
	serviceSpecJSON
	Selector                 map[string]string                   `json:"selector"`
	IPFamilies               []corev1.IPFamily                   `json:"ipFamilies"`
	InternalTrafficPolicy    corev1.ServiceInternalTrafficPolicy `json:"internalTrafficPolicy"`
	ExternalTrafficPolicy    corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy"`
	PublishNotReadyAddresses bool                                `json:"publishNotReadyAddresses"`
}

// Misroute is a setting of an imported Service that breaks or redirects its traffic.
type Misroute struct {
	fault string
	// change has the field at fault.
	change  func(*importedServiceJSON) []diff.Change
	applies func(*importedServiceJSON) bool
	// undo is the part of a merge patch that sets it back. It is nil if that takes a new Service.
	undo specFields
}

// specFields is a spec, or a merge patch of one, in which nil removes a field.
type specFields = map[string]json.RawMessage

var onlyIPv4 = []corev1.IPFamily{corev1.IPv4Protocol}

// The misroutes that affect more than the Service itself.
var (
	// ExternalName has taken the Service's ClusterIP.
	ExternalName = &Misroute{
		fault: "it is of type ExternalName",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.type", s.Type, string(corev1.ServiceTypeClusterIP))
		},
		applies: func(s *importedServiceJSON) bool { return s.Type == string(corev1.ServiceTypeExternalName) },
		undo:    specFields{"type": json.RawMessage(`"ClusterIP"`), "externalName": nil},
	}
	// Selector has Kubernetes overwrite the Service's Endpoints.
	Selector = &Misroute{
		fault: "it has a selector",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.selector", s.Selector, nil)
		},
		applies: func(s *importedServiceJSON) bool { return len(s.Selector) > 0 },
		undo:    specFields{"selector": nil},
	}
)

var allMisroutes = Misroutes{
	ExternalName,
	Selector,
	{
		fault: "it is headless",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.clusterIP", s.ClusterIP, "an address")
		},
		applies: func(s *importedServiceJSON) bool { return s.ClusterIP == corev1.ClusterIPNone },
	},
	{
		fault: "its ClusterIP is IPv6, and only IPv4 addresses are imported",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.ipFamilies", s.IPFamilies, onlyIPv4)
		},
		applies: func(s *importedServiceJSON) bool {
			return slices.Index(s.IPFamilies, corev1.IPv6Protocol) == 0
		},
	},
	{
		fault: "it has an IPv6 address too, and only IPv4 addresses are imported",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.ipFamilies", s.IPFamilies, onlyIPv4)
		},
		applies: func(s *importedServiceJSON) bool {
			return slices.Index(s.IPFamilies, corev1.IPv6Protocol) > 0
		},
		undo: specFields{"ipFamilyPolicy": json.RawMessage(`"SingleStack"`)},
	},
	{
		fault: "its internalTrafficPolicy is Local, and no imported address is on a Node here",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.internalTrafficPolicy", s.InternalTrafficPolicy, "Cluster")
		},
		applies: func(s *importedServiceJSON) bool {
			return s.InternalTrafficPolicy == corev1.ServiceInternalTrafficPolicyLocal
		},
		undo: specFields{"internalTrafficPolicy": json.RawMessage(`"Cluster"`)},
	},
	{
		fault: "its externalTrafficPolicy is Local, and no imported address is on a Node here",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.externalTrafficPolicy", s.ExternalTrafficPolicy, "Cluster")
		},
		applies: func(s *importedServiceJSON) bool {
			return s.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
		},
		undo: specFields{"externalTrafficPolicy": json.RawMessage(`"Cluster"`)},
	},
	{
		fault: "it publishes addresses that are not ready, as a drained member's are",
		change: func(s *importedServiceJSON) []diff.Change {
			return diff.Between("spec.publishNotReadyAddresses", s.PublishNotReadyAddresses, false)
		},
		applies: func(s *importedServiceJSON) bool { return s.PublishNotReadyAddresses },
		undo:    specFields{"publishNotReadyAddresses": nil},
	},
}

// Misroutes is all that is wrong with one Service, its ports aside.
type Misroutes []*Misroute

func misroutesOf(spec *importedServiceJSON) (found Misroutes) {
	for _, misroute := range allMisroutes {
		if misroute.applies(spec) {
			found = append(found, misroute)
		}
	}
	return found
}

// Has reports whether the misroute is among these.
func (m Misroutes) Has(misroute *Misroute) bool { return slices.Contains(m, misroute) }

// NeedNewService reports whether one of them is in a field that cannot be changed.
func (m Misroutes) NeedNewService() bool {
	return slices.ContainsFunc(m, func(misroute *Misroute) bool { return misroute.undo == nil })
}

func (m Misroutes) String() string {
	faults := make([]string, len(m))
	for i, misroute := range m {
		faults[i] = misroute.fault
	}
	return strings.Join(faults, "; ")
}

func (m Misroutes) changes(spec *importedServiceJSON) (changes []diff.Change) {
	for _, misroute := range m {
		changes = append(changes, misroute.change(spec)...)
	}
	return changes
}

func (m Misroutes) undo() specFields {
	patch := specFields{}
	for _, misroute := range m {
		maps.Copy(patch, misroute.undo)
	}
	return patch
}
