package fake

import (
	"crypto/sha1" //nolint:gosec // Antrea names label exports by it
	"encoding/json"
	"fmt"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Content is the fields of a spec in which an object can be outdated.
type Content struct {
	Ports         []Port          `json:"ports,omitempty"`
	IPs           []string        `json:"ips,omitempty"`
	ID            int             `json:"id,omitempty"`
	Label         string          `json:"label,omitempty"`
	Tier          string          `json:"tier,omitempty"`
	Ingress       json.RawMessage `json:"ingress,omitempty"`
	GatewayInfos  []Gateway       `json:"gatewayInfos,omitempty"`
	ServiceCIDR   string          `json:"serviceCIDR,omitempty"`
	Endpoints     Payload         `json:"endpoints,omitzero"`
	Service       Payload         `json:"service,omitzero"`
	ServiceImport Payload         `json:"serviceImport,omitzero"`
	ClusterInfo   *Spec           `json:"clusterInfo,omitempty"`
	Policy        *Spec           `json:"clusterNetworkPolicy,omitempty"`
}

// Payload is what an export or import has for a Service.
type Payload struct {
	Subsets     []Subset `json:"subsets,omitempty"`
	Spec        *Spec    `json:"spec,omitempty"`
	ServiceSpec *Spec    `json:"serviceSpec,omitempty"`
}

// Port is a port of any kind.
type Port struct {
	Name     string `json:"name,omitempty"`
	Port     int    `json:"port"`
	Protocol string `json:"protocol,omitempty"`
}

// Subset is addresses and their ports.
type Subset struct {
	Ready    []Address `json:"addresses,omitempty"`
	NotReady []Address `json:"notReadyAddresses,omitempty"`
	Ports    []Port    `json:"ports,omitempty"`
}

// Address is one of Endpoints.
type Address struct {
	IP string `json:"ip"`
}

// Gateway is an address in a ClusterInfo.
type Gateway struct {
	IP string `json:"gatewayIP"`
}

// At returns a subset on port 80 for each address.
func At(ips ...string) (subsets []Subset) {
	for _, ip := range ips {
		subsets = append(subsets, Subset{Ready: []Address{{ip}}, Ports: []Port{{Port: 80, Protocol: "TCP"}}})
	}
	return subsets
}

// Serving gives addresses to Endpoints, or to their export or import.
func (o Object) Serving(subsets ...Subset) Object {
	if o.Kind == "Endpoints" {
		o.Subsets = subsets
	} else {
		o.Spec.Endpoints.Subsets = subsets
	}
	return o
}

// Drained returns the export as mcgc drains it, if its member was last heard at that time.
func (o Object) Drained(lastSign metav1.Time) Object {
	var subsets []Subset
	for _, subset := range o.Spec.Endpoints.Subsets {
		subsets = append(subsets, Subset{NotReady: subset.Ready, Ports: subset.Ports})
	}
	return o.Serving(subsets...).Annotated("mcgc/drained", lastSign.ToUnstructured().(string))
}

// On gives TCP ports to a Service or a ServiceImport, or to an export or import of one.
func (o Object) On(numbers ...int) Object {
	var spec Spec
	for _, number := range numbers {
		spec.Ports = append(spec.Ports, Port{Port: number, Protocol: "TCP"})
	}
	switch o.Kind {
	case "ResourceExport":
		o.Spec.Service.ServiceSpec = &spec
	case "ResourceImport":
		o.Spec.ServiceImport.Spec = &spec
	default:
		o.Spec.Ports = spec.Ports
	}
	return o
}

// WithIP gives a Service or a ServiceImport its address.
func (o Object) WithIP(ip string) Object {
	if o.Kind == "Service" {
		o.Spec.ClusterIP = ip
	} else {
		o.Spec.IPs = []string{ip}
	}
	return o
}

// WithID gives a LabelIdentity, or its import, an ID.
func (o Object) WithID(id int) Object {
	if o.Kind == "LabelIdentity" {
		o.Spec.ID = id
	} else {
		o.Spec.LabelIdentity.ID = id
	}
	return o
}

// Ruling gives a policy, or its export or import, a Tier and ingress rules in JSON.
func (o Object) Ruling(tier, ingress string) Object {
	spec := Spec{Content: Content{Tier: tier, Ingress: json.RawMessage(ingress)}}
	if o.Kind == "ResourceImport" || o.Kind == "ResourceExport" {
		o.Spec.Policy = &spec
	} else {
		o.Spec = spec
	}
	return o
}

// Via sets a member's Gateway address on a Gateway, a ClusterInfoImport, or an export or import of ClusterInfo.
func (o Object) Via(clusterID, ip string) Object {
	info := Spec{ClusterID: clusterID, Content: Content{GatewayInfos: []Gateway{{ip}}}}
	switch o.Kind {
	case "Gateway":
		o.GatewayIP = ip
	case "ClusterInfoImport":
		o.Spec = info
	default:
		o.Spec.ClusterInfo = &info
	}
	return o
}

// Advertising gives a Service CIDR to a Gateway, or to an export or import that Via has filled in.
func (o Object) Advertising(serviceCIDR string) Object {
	if o.Kind == "Gateway" {
		o.ServiceCIDR = serviceCIDR
		return o
	}
	info := *o.Spec.ClusterInfo
	info.ServiceCIDR = serviceCIDR
	o.Spec.ClusterInfo = &info
	return o
}

// EditedBy records a write by another field manager.
func (o Object) EditedBy(manager string) Object {
	o = o.Written(0, "")
	o.ManagedFields[len(o.ManagedFields)-1].Manager = manager
	return o
}

// Conflicted gives an export the status of one that Antrea cannot merge.
func (o Object) Conflicted() Object { return o.Invalid("ConvergeFailure") }

// Merged gives an export the status of one that Antrea has merged.
func (o Object) Merged() Object {
	o.Status.Conditions = []metav1.Condition{{Type: "Succeeded", Status: metav1.ConditionTrue}}
	return o
}

// ReadySlice gives a Service ready endpoints on port 80.
func ReadySlice(namespace, service string, ips ...string) Object {
	o := Slice(namespace, service, "IPv4", nil)
	o.Ports = []Port{{Port: 80, Protocol: "TCP"}}
	o.Endpoints = nil
	for _, ip := range ips {
		o.Endpoints = append(o.Endpoints, discoveryv1.Endpoint{
			Addresses:  []string{ip},
			Conditions: discoveryv1.EndpointConditions{Ready: new(true)},
		})
	}
	return o
}

// Settings is the ConfigMap of Antrea's controller, with that YAML.
func Settings(text string) Object {
	o := New("ConfigMap", MemberNamespace, "antrea-mc-controller-config")
	o.Data = map[string]string{"controller_manager_config.yaml": text}
	return o
}

// OwnLabelExport is a LabelExport with the very name that Antrea gives it.
func OwnLabelExport(clusterID, label string) Object {
	hash := sha1.Sum([]byte(label)) //nolint:gosec // Antrea names label exports by it
	return LabelExport(clusterID, label).Named(fmt.Sprintf("%s-%.8x", clusterID, hash))
}
