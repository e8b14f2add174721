package antrea

import (
	"crypto/sha1" //nolint:gosec // Antrea names label exports by it
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Exporter makes the exports that a member's controller would, and the merge
// patches that give an existing one the same content.
type Exporter struct {
	ClusterID string
}

// ExportName is the name of an export of kind Service or Endpoints. Two Services can get the same name, since
// the parts may have hyphens themselves.
func ExportName(clusterID, namespace, name string, kind Kind) string {
	return clusterID + "-" + namespace + "-" + name + "-" + strings.ToLower(string(kind))
}

// ClusterInfoName is the name of a member's ClusterInfo export, and of all that is made of it.
func ClusterInfoName(clusterID string) string { return clusterID + "-clusterinfo" }

// LabelExportName is the name of the export of a label string.
func LabelExportName(clusterID, label string) string {
	return fmt.Sprintf("%s-%.8x", clusterID, sha1.Sum([]byte(label))) //nolint:gosec // as above
}

type exportedJSON struct {
	ClusterID     string              `json:"clusterID,omitempty"`
	Kind          Kind                `json:"kind,omitempty"`
	Namespace     string              `json:"namespace,omitempty"`
	Name          string              `json:"name,omitempty"`
	Service       *exportedService    `json:"service,omitempty"`
	Endpoints     *endpointsJSON      `json:"endpoints,omitempty"`
	ClusterInfo   *ClusterInfo        `json:"clusterInfo,omitempty"`
	LabelIdentity *exportedLabelsJSON `json:"labelIdentity,omitempty"`
}

type exportedService struct {
	Spec struct {
		Ports json.RawMessage `json:"ports,omitempty"`
	} `json:"serviceSpec"`
}

type exportedLabelsJSON struct {
	NormalizedLabel string `json:"normalizedLabel"`
}

func (x Exporter) labels(kind Kind) map[string]string {
	return map[string]string{"sourceClusterID": x.ClusterID, "sourceKind": string(kind)}
}

func (x Exporter) export(name string, spec exportedJSON) *Manifest[exportedJSON] {
	spec.ClusterID = x.ClusterID
	meta := metav1.ObjectMeta{Name: name, Labels: x.labels(spec.Kind), Finalizers: []string{oldExportFinalizer}}
	return &Manifest[exportedJSON]{ObjectMeta: meta, Spec: spec}
}

func (x Exporter) ofService(service *OwnService, spec exportedJSON) metav1.Object {
	spec.Namespace, spec.Name = service.Namespace, service.Name
	export := x.export(ExportName(x.ClusterID, service.Namespace, service.Name, spec.Kind), spec)
	export.Labels["sourceNamespace"] = service.Namespace
	export.Labels["sourceName"] = service.Name
	return export
}

func (s *OwnService) payload() *exportedService {
	var payload exportedService
	payload.Spec.Ports = s.rawPorts
	return &payload
}

// Service is the export of a Service's ports.
func (x Exporter) Service(service *OwnService) metav1.Object {
	return x.ofService(service, exportedJSON{Kind: KindService, Service: service.payload()})
}

// ServiceChange sets an export's ports.
func (Exporter) ServiceChange(service *OwnService) json.Marshaler {
	return encodeLazily(Change[exportedJSON]{Spec: exportedJSON{Service: service.payload()}})
}

// Endpoints is the export of a Service's addresses.
func (x Exporter) Endpoints(service *OwnService, subsets Subsets) metav1.Object {
	return x.ofService(service, exportedJSON{Kind: KindEndpoints, Endpoints: &endpointsJSON{subsets}})
}

// EndpointsChange sets an export's addresses.
func (Exporter) EndpointsChange(subsets Subsets) json.Marshaler {
	return encodeLazily(Change[exportedJSON]{Spec: exportedJSON{Endpoints: &endpointsJSON{subsets}}})
}

// ClusterInfo is the export of a Gateway in that namespace.
func (x Exporter) ClusterInfo(namespace string, tunnel Tunnel, podCIDRs []string) metav1.Object {
	return x.export(ClusterInfoName(x.ClusterID), exportedJSON{
		Kind: KindClusterInfo, Namespace: namespace, Name: x.ClusterID,
		ClusterInfo: &ClusterInfo{x.ClusterID, tunnel, podCIDRs},
	})
}

// ClusterInfoChange sets an export's addresses and key. A v2.7 leader refuses a
// write without the labels, which an older export lacks.
func (x Exporter) ClusterInfoChange(tunnel Tunnel) json.Marshaler {
	return encodeLazily(Change[map[string]Tunnel]{
		Metadata: metadataChange{Labels: x.labels(KindClusterInfo)},
		Spec:     map[string]Tunnel{"clusterInfo": tunnel},
	})
}

// Label is the export of a label string. It has no finalizer.
func (x Exporter) Label(label string) metav1.Object {
	spec := exportedJSON{Kind: KindLabelIdentity, LabelIdentity: &exportedLabelsJSON{label}}
	export := x.export(LabelExportName(x.ClusterID, label), spec)
	export.Finalizers = nil
	return export
}
