package antrea

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
)

// This file has what the leader's controller makes of exports: an import, and
// the merge patch that gives an existing one the same content.

type importedJSON struct {
	Kind          Kind               `json:"kind,omitempty"`
	Namespace     string             `json:"namespace,omitempty"`
	Name          string             `json:"name,omitempty"`
	ServiceImport *importedPortsJSON `json:"serviceImport,omitempty"`
	Endpoints     *endpointsJSON     `json:"endpoints,omitempty"`
	ClusterInfo   *ClusterInfo       `json:"clusterinfo,omitempty"`
	Policy        specFields         `json:"clusternetworkpolicy,omitempty"`
}

type importedPortsJSON struct {
	Spec struct {
		Type  string `json:"type"`
		Ports Ports  `json:"ports"`
	} `json:"spec"`
}

// ImportedPorts is the content of the import of a Service with these ports. It has no appProtocol: Antrea
// leaves that out, and would find every export in conflict with an import that had one.
func ImportedPorts(exported Ports) *Content {
	ports := make(Ports, len(exported))
	for i, port := range exported {
		ports[i] = Port{Name: port.Name, Port: port.Port, Protocol: port.Protocol}
	}
	return &Content{Digest: ports.Digest(), Type: clusterSetIP, Ports: ports}
}

// ImportedSubsets is the content of an Endpoints import with these addresses.
func ImportedSubsets(subsets Subsets) *Content {
	return &Content{Digest: subsets.Digest(), Subsets: subsets}
}

// payload returns the part of an import's spec that has the content. As a merge patch, it also removes
// the fields that only the previous policy has. That may be nil.
func (c *Content) payload(kind Kind, previous *Policy) (spec importedJSON) {
	switch kind {
	case KindServiceImport:
		spec.ServiceImport = &importedPortsJSON{}
		spec.ServiceImport.Spec.Type = c.Type
		spec.ServiceImport.Spec.Ports = c.Ports
	case KindEndpoints:
		spec.Endpoints = &endpointsJSON{c.Subsets}
	case KindClusterInfo:
		spec.ClusterInfo = c.ClusterInfo
	case KindACNP:
		spec.Policy = specFields{}
		for field := range orZero(parse[specFields](orZero(previous).Spec)) {
			spec.Policy[field] = nil
		}
		_ = json.Unmarshal(c.Policy.Spec, &spec.Policy) // parsePolicy has found it to be an object
	}
	return spec
}

// Import is the export's import, with that content.
func (e *Export) Import(content *Content) metav1.Object {
	kind := e.Kind.importedAs()
	spec := content.payload(kind, nil)
	spec.Kind = kind
	spec.Name = e.Offers.Name
	spec.Namespace = e.SpecNamespace
	if kind == KindClusterInfo {
		spec.Namespace = e.Namespace
	}
	return &Manifest[importedJSON]{ObjectMeta: metav1.ObjectMeta{Name: e.ImportName()}, Spec: spec}
}

// Change gives the import that content, and leaves the rest of it alone.
func (i *Import) Change(content *Content) json.Marshaler {
	return encodeLazily(Change[importedJSON]{Spec: content.payload(i.Kind, orZero(i.Content).Policy)})
}

// VerifyImport is for a write of an import.
func VerifyImport(kind Kind, wanted *Content) Verifier {
	return verifier(func(stored *importJSON) []diff.Change { return ImportChanges(kind, stored.content(), wanted) })
}
