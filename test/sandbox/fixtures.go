package sandbox

import (
	"crypto/sha1" //nolint:gosec // Antrea names labels by it
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Antrea's namespaces.
const (
	LeaderNamespace = "antrea-multicluster"
	MemberNamespace = "kube-system"
)

// ExportFinalizer is Antrea's finalizer on exports.
const ExportFinalizer = "resourceexport.antrea.io/finalizer"

// ExportWebhookPath is where the leader validates exports, from v2.7.
const ExportWebhookPath = "/validate-multicluster-crd-antrea-io-v1alpha1-resourceexport"

// Group is the API group of Antrea Multi-cluster.
const Group = "multicluster.crd.antrea.io"

// The kinds that scenarios list.
var (
	Announces = schema.GroupKind{Group: Group, Kind: "MemberClusterAnnounce"}
	Exports   = schema.GroupKind{Group: Group, Kind: "ResourceExport"}
	Imports   = schema.GroupKind{Group: Group, Kind: "ResourceImport"}

	ClusterSets    = schema.GroupKind{Group: Group, Kind: "ClusterSet"}
	Gateways       = schema.GroupKind{Group: Group, Kind: "Gateway"}
	ServiceExports = schema.GroupKind{Group: "multicluster.x-k8s.io", Kind: "ServiceExport"}
	EndpointSlices = schema.GroupKind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
)

// Kinds is every kind that scenarios create, Namespaces and RBAC aside.
var Kinds = []schema.GroupKind{
	Announces,
	Exports,
	Imports,
	ClusterSets,
	Gateways,
	ServiceExports,
	EndpointSlices,
	{Group: Group, Kind: "ClusterClaim"},
	{Group: Group, Kind: "ClusterInfoImport"},
	{Group: Group, Kind: "LabelIdentity"},
	{Group: "crd.antrea.io", Kind: "ClusterNetworkPolicy"},
	{Group: "multicluster.x-k8s.io", Kind: "ServiceImport"},
	{Group: "crd.antrea.io", Kind: "Tier"},
	{Kind: "Service"},
	{Kind: "Endpoints"},
	{Kind: "Pod"},
	{Kind: "Secret"},
	{Kind: "ConfigMap"},
	{Kind: "Event"},
	{Group: "coordination.k8s.io", Kind: "Lease"},
}

// New returns an object. The body is YAML for its fields beside the metadata.
func New(apiVersion, kind, namespace, name, body string) Object {
	const document = "apiVersion: %s\nkind: %s\nmetadata: {namespace: %q, name: %q}\n%s"
	objects, err := Decode(fmt.Appendf(nil, document, apiVersion, kind, namespace, name, body))
	if err != nil {
		panic(err)
	}
	return objects[0]
}

func antrea(kind, namespace, name, body string) Object {
	return New(Group+"/v1alpha1", kind, namespace, name, body)
}

// Namespace returns a Namespace.
func Namespace(name string) Object { return New("v1", "Namespace", "", name, "") }

// NewAnnounce returns an announce that has had no heartbeat yet.
func NewAnnounce(id string) Object {
	body := fmt.Sprintf("clusterID: %q", id)
	announce := antrea("MemberClusterAnnounce", LeaderNamespace, "member-announce-from-"+id, body)
	return Finalized(announce, "memberclusterannounce.finalizer.antrea.io/"+id)
}

// Announce returns an announce whose heartbeat is of the given age.
func Announce(id string, age time.Duration) Object {
	return Annotated(NewAnnounce(id), "touch-ts", time.Now().Add(-age).UTC().Format(time.RFC3339))
}

// AddressOf is where a member serves its Services. Each member has an address of its own.
func AddressOf(id string) string {
	switch id {
	case "east":
		return "192.0.2.1"
	case "west":
		return "192.0.2.2"
	}
	hash := sha256.Sum256([]byte(id))
	return fmt.Sprintf("10.%d.%d.%d", hash[0], hash[1], hash[2])
}

// Export returns a member's export of kind Service or Endpoints, without a finalizer.
func Export(id, kind, namespace, name string) Object {
	payload := "service: {serviceSpec: {ports: [{port: 80, protocol: TCP}]}}"
	if kind == "Endpoints" {
		const subsets = "endpoints: {subsets: [{addresses: [{ip: %s}], ports: [{port: 80, protocol: TCP}]}]}"
		payload = fmt.Sprintf(subsets, AddressOf(id))
	}
	exportName := strings.ToLower(strings.Join([]string{id, namespace, name, kind}, "-"))
	spec := fmt.Sprintf("spec: {clusterID: %q, kind: %s, namespace: %q, name: %q, %s}",
		id, kind, namespace, name, payload)
	export := antrea("ResourceExport", LeaderNamespace, exportName, spec)
	export.SetLabels(map[string]string{
		"sourceClusterID": id,
		"sourceKind":      kind,
		"sourceNamespace": namespace,
		"sourceName":      name,
	})
	return export
}

// ClusterInfoExport returns a ClusterInfo export as before v2.7, with no labels.
func ClusterInfoExport(id string) Object {
	spec := fmt.Sprintf("spec: {clusterID: %q, kind: ClusterInfo, namespace: kube-system, name: %[1]q}", id)
	return antrea("ResourceExport", LeaderNamespace, id+"-clusterinfo", spec)
}

// Hash names the objects that belong to a label string.
func Hash(label string) string { return fmt.Sprintf("%.8x", sha1.Sum([]byte(label))) } //nolint:gosec // as above

// LabelExport returns a LabelIdentity export.
func LabelExport(id, label string) Object {
	return antrea("ResourceExport", LeaderNamespace, id+"-"+Hash(label),
		fmt.Sprintf("spec: {clusterID: %q, kind: LabelIdentity, labelIdentity: {normalizedLabel: %q}}", id, label))
}

// PolicyExport returns an admin's ACNP export, whose cluster ID is usually empty.
func PolicyExport(id, name string) Object {
	spec := fmt.Sprintf("spec: {clusterID: %q, kind: AntreaClusterNetworkPolicy, name: %q}", id, name)
	return antrea("ResourceExport", LeaderNamespace, name, spec)
}

// Import returns an import of kind ServiceImport or Endpoints.
func Import(kind, namespace, name string) Object {
	return antrea("ResourceImport", LeaderNamespace, strings.ToLower(namespace+"-"+name+"-"+kind),
		fmt.Sprintf("spec: {kind: %s, namespace: %q, name: %q}", kind, namespace, name))
}

// PolicyImport returns the import of an ACNP.
func PolicyImport(name string) Object {
	spec := fmt.Sprintf("spec: {kind: AntreaClusterNetworkPolicy, name: %q}", name)
	return antrea("ResourceImport", LeaderNamespace, name+"-antreaclusternetworkpolicy", spec)
}

// InfoImport returns the import of a member's ClusterInfo.
func InfoImport(id string) Object {
	spec := fmt.Sprintf("spec: {kind: ClusterInfo, namespace: %s, name: %s-clusterinfo}", LeaderNamespace, id)
	return antrea("ResourceImport", LeaderNamespace, id+"-clusterinfo", spec)
}

// LabelImport returns the import of a label string.
func LabelImport(label string) Object {
	spec := fmt.Sprintf("spec: {kind: LabelIdentity, labelIdentity: {id: 1, label: %q}}", label)
	return antrea("ResourceImport", LeaderNamespace, Hash(label), spec)
}

// PlainService returns a user's Service.
func PlainService(namespace, name string) Object {
	return New("v1", "Service", namespace, name, "spec: {ports: [{port: 80}]}")
}

// ReadySlice returns an EndpointSlice that gives a Service one ready endpoint.
func ReadySlice(namespace, name string) Object {
	slice := New("discovery.k8s.io/v1", "EndpointSlice", namespace, name, `addressType: IPv4
endpoints: [{addresses: [192.0.2.3], conditions: {ready: true}}]
ports: [{port: 80}]`)
	return Labelled(slice, "kubernetes.io/service-name", name)
}

// Service returns the Service that Antrea makes of an import.
func Service(namespace, name string) Object {
	return Annotated(PlainService(namespace, "antrea-mc-"+name), "multicluster.antrea.io/imported-service", "true")
}

// Endpoints returns the Endpoints that Antrea makes of an import.
func Endpoints(namespace, name string) Object {
	const subsets = "subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]"
	endpoints := New("v1", "Endpoints", namespace, "antrea-mc-"+name, subsets)
	return Annotated(endpoints, "multicluster.antrea.io/imported-service", "true")
}

// ServiceImport returns a ServiceImport.
func ServiceImport(namespace, name string) Object {
	const spec = "spec: {type: ClusterSetIP, ports: [{port: 80}]}"
	return New("multicluster.x-k8s.io/v1alpha1", "ServiceImport", namespace, name, spec)
}

// ServiceExport returns a ServiceExport.
func ServiceExport(namespace, name string) Object {
	return New("multicluster.x-k8s.io/v1alpha1", "ServiceExport", namespace, name, "")
}

// Policy returns the ACNP that Antrea makes of an import.
func Policy(name string) Object {
	policy := New("crd.antrea.io/v1beta1", "ClusterNetworkPolicy", "", "antrea-mc-"+name, "spec: {priority: 1}")
	return Annotated(policy, "multicluster.antrea.io/imported-acnp", "true")
}

// ClusterInfoImport returns what Antrea makes of InfoImport.
func ClusterInfoImport(id string) Object {
	return antrea("ClusterInfoImport", MemberNamespace, id+"-clusterinfo", fmt.Sprintf("spec: {clusterID: %q}", id))
}

// LabelIdentity returns what Antrea makes of LabelImport.
func LabelIdentity(label string) Object {
	return antrea("LabelIdentity", "", Hash(label), fmt.Sprintf("spec: {id: 1, label: %q}", label))
}

// Gateway returns a Gateway.
func Gateway(name string) Object {
	return antrea("Gateway", MemberNamespace, name, "gatewayIP: 192.0.2.2")
}

// Node returns a Node with that address.
func Node(name, address string, ready bool) Object {
	status := "False"
	if ready {
		status = "True"
	}
	return New("v1", "Node", "", name, fmt.Sprintf(`status:
  addresses: [{type: InternalIP, address: %s}]
  conditions: [{type: Ready, status: %q}]`, address, status))
}

// Pod returns a Pod without labels.
func Pod(namespace, name string) Object {
	return New("v1", "Pod", namespace, name, "spec: {nodeName: node, containers: [{name: main, image: none}]}")
}

// ClusterSet returns a ClusterSet. A leader's has no server and no secret.
func ClusterSet(namespace, id, server, secret string) Object {
	spec := fmt.Sprintf("spec: {clusterID: %q, namespace: %s, leaders: [{clusterID: hub, server: %q, secret: %q}]}",
		id, LeaderNamespace, server, secret)
	return antrea("ClusterSet", namespace, "set", spec)
}

// IDClaim returns the ClusterClaim that holds a member's ID up to v1.12.
func IDClaim(id string) Object {
	return antrea("ClusterClaim", MemberNamespace, "id.k8s.io", fmt.Sprintf("value: %q", id))
}

// PortImport returns the import of a Service that has one TCP port.
func PortImport(namespace, name string, port int) Object {
	spec := fmt.Sprintf("spec: {serviceImport: {spec: {type: ClusterSetIP, ports: [{port: %d, protocol: TCP}]}}}", port)
	return With(Import("ServiceImport", namespace, name), spec)
}

// Label is the label string of Pods with these labels in a plain namespace.
func Label(namespace, podLabels string) string {
	return "ns:kubernetes.io/metadata.name=" + namespace + "&pod:" + podLabels
}

// Tier returns a Tier.
func Tier(name string) Object {
	return New("crd.antrea.io/v1beta1", "Tier", "", name, "spec: {priority: 100}")
}

// Settings returns the ConfigMap of a member's controller, with that YAML.
func Settings(text string) Object {
	data := fmt.Sprintf("data: {controller_manager_config.yaml: %q}", text)
	return New("v1", "ConfigMap", MemberNamespace, "antrea-mc-controller-config", data)
}

// AntreaConfig returns antrea-config. Both of its files have all that a ClusterSet may need, and the agent's also
// has the given YAML among its settings under multicluster.
func AntreaConfig(multicluster string) Object {
	const common = "featureGates: {Multicluster: true}\nmulticluster:\n  enableStretchedNetworkPolicy: true\n"
	agent := common + "  enableGateway: true\n  " + multicluster
	data := fmt.Sprintf("data: {antrea-agent.conf: %q, antrea-controller.conf: %q}", agent, common)
	return New("v1", "ConfigMap", MemberNamespace, "antrea-config", data)
}

// Groups is the kind of a ClusterGroup. Only a cluster that has been given GroupCRD serves it.
var Groups = schema.GroupKind{Group: "crd.antrea.io", Kind: "ClusterGroup"}

// GroupCRD returns a simple CRD for them.
func GroupCRD() Object {
	return New("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "clustergroups.crd.antrea.io", `spec:
  group: crd.antrea.io
  names: {kind: ClusterGroup, plural: clustergroups}
  scope: Cluster
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}`)
}

// ClusterGroup returns one with that spec, in YAML.
func ClusterGroup(name, spec string) Object {
	return New("crd.antrea.io/v1beta1", Groups.Kind, "", name, "spec: "+spec)
}
