package fake

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Antrea's names are repeated here, so that a mistake in the code under test does not hide itself.
const (
	LeaderNamespace = "antrea-multicluster"
	MemberNamespace = "kube-system"
	ExportFinalizer = "resourceexport.antrea.io/finalizer"
	ACNPKind        = "AntreaClusterNetworkPolicy"
)

// Announce is an announce that has no heartbeat yet.
func Announce(clusterID string) Object {
	o := New("MemberClusterAnnounce", LeaderNamespace, "member-announce-from-"+clusterID)
	o.ClusterID = clusterID
	return o.Finalized("memberclusterannounce.finalizer.antrea.io/" + clusterID)
}

// Heard is the announce of a member whose clock is right, and whose last heartbeat has that age.
func Heard(clusterID string, age time.Duration) Object {
	return Announce(clusterID).Stamped(age).Recorded(age)
}

// Export is a ResourceExport, named as ambiguously as Antrea names it.
func Export(clusterID, kind, namespace, name string) Object {
	o := New("ResourceExport", LeaderNamespace, dashedName(clusterID, namespace, name, kind))
	o.Spec = Spec{ClusterID: clusterID, Kind: kind, Namespace: namespace, Name: name}
	o.Labels = map[string]string{
		"sourceClusterID": clusterID,
		"sourceKind":      kind,
		"sourceNamespace": namespace,
		"sourceName":      name,
	}
	return o
}

// Import is a ResourceImport, named as ambiguously as Antrea names it.
func Import(kind, namespace, name string) Object {
	o := New("ResourceImport", LeaderNamespace, dashedName(namespace, name, kind))
	o.Spec = Spec{Kind: kind, Namespace: namespace, Name: name}
	return o
}

func dashedName(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.ToLower(strings.Join(parts, "-"))
}

// ClusterInfoExport is the export of a member's Gateway.
func ClusterInfoExport(clusterID string) Object {
	return Export(clusterID, "ClusterInfo", MemberNamespace, clusterID).Named(clusterID + "-clusterinfo")
}

// ClusterInfoResourceImport is the import that ClusterInfoExport backs.
func ClusterInfoResourceImport(clusterID string) Object {
	return Import("ClusterInfo", LeaderNamespace, "").Named(clusterID + "-clusterinfo")
}

// LabelExport is the export of a label string.
func LabelExport(clusterID, label string) Object {
	o := Export(clusterID, "LabelIdentity", "", "").Named(clusterID + "-" + Hash(label))
	o.Spec.LabelIdentity.NormalizedLabel = label
	return o
}

// LabelImport is the import of a label string.
func LabelImport(label string) Object {
	o := Import("LabelIdentity", "", "").Named(Hash(label))
	o.Spec.LabelIdentity.Label = label
	return o
}

// ExportBehind is an export by west, or for a policy by an admin, that backs the import.
func ExportBehind(imported Object) Object {
	spec := imported.Spec
	switch spec.Kind {
	case "ServiceImport":
		return Export("west", "Service", spec.Namespace, spec.Name)
	case "ClusterInfo":
		return ClusterInfoExport(strings.TrimSuffix(imported.Name, "-clusterinfo"))
	case "LabelIdentity":
		return LabelExport("west", spec.LabelIdentity.Label)
	case ACNPKind:
		export := Export("", ACNPKind, "", spec.Name)
		export.Spec.Policy = spec.Policy
		return export
	}
	return Export("west", spec.Kind, spec.Namespace, spec.Name)
}

// BackImports gives each import the export that ExportBehind returns, unless that name is taken.
func (s *Server) BackImports() {
	for _, imported := range s.Objects("ResourceImport") {
		export := ExportBehind(imported)
		nameIsFree := s.Current(export).UID == ""
		if nameIsFree {
			s.Put(export)
		}
	}
}

// Hash returns the name of the objects that belong to a label string.
func Hash(label string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(label))) }

// LabelIdentity is what a member makes of LabelImport.
func LabelIdentity(label string) Object { return New("LabelIdentity", "", Hash(label)) }

// ClusterInfoImport is what a member makes of ClusterInfoResourceImport.
func ClusterInfoImport(clusterID string) Object {
	return New("ClusterInfoImport", MemberNamespace, clusterID+"-clusterinfo")
}

// Service is an imported Service.
func Service(namespace, name string) Object {
	return New("Service", namespace, "antrea-mc-"+name).Annotated("multicluster.antrea.io/imported-service", "true")
}

// Endpoints is an imported Service's Endpoints.
func Endpoints(namespace, name string) Object {
	o := Service(namespace, name)
	o.Kind = "Endpoints"
	return o
}

// ServiceImport is a ServiceImport that has Antrea as its field manager.
func ServiceImport(namespace, name string) Object {
	return New("ServiceImport", namespace, name).Written(time.Hour, "")
}

// ACNP is an imported policy.
func ACNP(name string) Object {
	return New("ClusterNetworkPolicy", "", "antrea-mc-"+name).Annotated("multicluster.antrea.io/imported-acnp", "true")
}

// Slice is an EndpointSlice of a Service, with one endpoint.
func Slice(namespace, service, addressType string, ready *bool) Object {
	o := New("EndpointSlice", namespace, service+"-slice").Labelled(discoveryv1.LabelServiceName, service)
	o.AddressType = addressType
	o.Endpoints = []discoveryv1.Endpoint{{
		Addresses:  []string{"172.16.0.1"},
		Conditions: discoveryv1.EndpointConditions{Ready: ready},
	}}
	return o
}

// Invalid gives a ServiceExport the reason why Antrea does not export it.
func (o Object) Invalid(reason string) Object {
	o.Status.Conditions = []metav1.Condition{{Type: "Valid", Status: metav1.ConditionFalse, Reason: reason}}
	return o
}

// Namespace has the label that the API server gives every namespace.
func Namespace(name string) Object {
	return New("Namespace", "", name).Labelled("kubernetes.io/metadata.name", name)
}

// AppLabel is the label string of a Pod whose one label is app.
func AppLabel(namespace, app string) string {
	return "ns:kubernetes.io/metadata.name=" + namespace + "&pod:app=" + app
}

// ClusterSet is a member's ClusterSet.
func ClusterSet(clusterID string) Object {
	o := New("ClusterSet", MemberNamespace, "set")
	o.Spec = Spec{
		ClusterID: clusterID,
		Namespace: LeaderNamespace,
		Leaders:   []Leader{{Server: "https://127.0.0.1:1", Secret: "leader-token"}},
	}
	return o
}
