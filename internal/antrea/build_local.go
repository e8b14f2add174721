package antrea

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// This file has what a member's controller makes of an import: the objects, and
// the merge patches that give an existing one the import's content.

// Manifest is an object to create.
type Manifest[Spec any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec    `json:"spec,omitzero"`
	Subsets           Subsets `json:"subsets,omitempty"`
}

// Change is a merge patch of an object's spec.
type Change[Spec any] struct {
	Metadata metadataChange `json:"metadata"`
	Spec     Spec           `json:"spec"`
}

type metadataChange struct {
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations removes those that are nil.
	Annotations map[string]*string `json:"annotations,omitempty"`
}

func (i *Import) marked(mark string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace:   i.Needs.Namespace,
		Name:        ImportedPrefix + i.Needs.Name,
		Annotations: map[string]string{mark: "true"},
	}
}

type newServiceJSON struct {
	serviceSpecJSON
	IPFamilies []corev1.IPFamily `json:"ipFamilies"`
}

// Service is the Service for an import of kind ServiceImport. The server picks its ClusterIP, unless one is given.
func (i *Import) Service(clusterIP string) metav1.Object {
	spec := newServiceJSON{
		serviceSpecJSON: serviceSpecJSON{Type: "ClusterIP", Ports: i.Content.Ports, ClusterIP: clusterIP},
		IPFamilies:      []corev1.IPFamily{corev1.IPv4Protocol}, // the cluster's default may be IPv6
	}
	return &Manifest[newServiceJSON]{ObjectMeta: i.marked(importedServiceMark), Spec: spec}
}

// ServiceChange undoes a Service's misroutes. It sets the ports only if they differ, so that a NodePort stays.
func (i *Import) ServiceChange(service *Local) json.Marshaler {
	spec := service.Misroutes().undo()
	if service.Digest != i.Content.Digest {
		spec["ports"], _ = json.Marshal(i.Content.Ports) // they have been decoded before
	}
	return encodeLazily(Change[specFields]{Spec: spec})
}

// ServiceImportSpec is a ServiceImport's ports, and the address that only its Service can give.
type ServiceImportSpec struct {
	Type  string   `json:"type,omitempty"`
	Ports Ports    `json:"ports"`
	IPs   []string `json:"ips"`
}

// ServiceImport is the ServiceImport for the import, with that spec.
func (i *Import) ServiceImport(spec *ServiceImportSpec) metav1.Object {
	return &Manifest[*ServiceImportSpec]{
		ObjectMeta: metav1.ObjectMeta{Namespace: i.Needs.Namespace, Name: i.Needs.Name},
		Spec:       spec,
	}
}

// Endpoints is the Endpoints for an import of that kind.
func (i *Import) Endpoints() metav1.Object {
	return &Manifest[struct{}]{ObjectMeta: i.marked(importedServiceMark), Subsets: i.Content.Subsets}
}

// EndpointsChange sets the addresses and ports of Endpoints.
func (i *Import) EndpointsChange() json.Marshaler {
	return encodeLazily(endpointsJSON{i.Content.Subsets})
}

// ACNP is the policy for an import of that kind.
func (i *Import) ACNP() metav1.Object {
	return &Manifest[json.RawMessage]{ObjectMeta: i.marked(importedACNPMark), Spec: i.Content.Policy.Spec}
}

// ACNPChange replaces a policy's spec.
func (i *Import) ACNPChange() json.Marshaler {
	spec := specFields{"tier": nil, "priority": nil, "appliedTo": nil, "ingress": nil, "egress": nil}
	_ = json.Unmarshal(i.Content.Policy.Spec, &spec) // parsePolicy has found it to be an object
	return encodeLazily(Change[specFields]{Spec: spec})
}

// ClusterInfoImport is the object for an import of kind ClusterInfo.
func (i *Import) ClusterInfoImport() metav1.Object {
	return &Manifest[*ClusterInfo]{ObjectMeta: metav1.ObjectMeta{Name: i.Name}, Spec: i.Content.ClusterInfo}
}

// ClusterInfoChange replaces a ClusterInfoImport's spec.
func (i *Import) ClusterInfoChange() json.Marshaler {
	return encodeLazily(Change[*ClusterInfo]{Spec: i.Content.ClusterInfo})
}

// LabelIdentity is the object for an import of that kind.
func (i *Import) LabelIdentity() metav1.Object {
	return &Manifest[labelJSON]{
		ObjectMeta: metav1.ObjectMeta{Name: i.Name},
		Spec:       labelJSON{Label: i.Needs.Name, ID: i.LabelID},
	}
}

// lazyJSON is a patch that is encoded only when it is sent. Most patches that a look plans are never sent.
type lazyJSON[T any] struct{ value T }

func (d lazyJSON[T]) MarshalJSON() ([]byte, error) { return json.Marshal(d.value) }

func encodeLazily[T any](value T) json.Marshaler { return lazyJSON[T]{value} }
