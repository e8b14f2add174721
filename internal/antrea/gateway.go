package antrea

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Gateway is the Node through which other members reach this one.
type Gateway struct {
	kube.Meta
	Tunnel Tunnel
	// InternalIP is where the member's other Nodes reach it.
	InternalIP string
	// Changed is the time of its last write, by the server's clock.
	Changed time.Time
}

// IP is where other members reach the Gateway.
func (g *Gateway) IP() string { return g.Tunnel.Gateways[0].IP }

// TunnelOr returns the Gateway's tunnel, with that Service CIDR if it has none, as before v1.12.
func (g *Gateway) TunnelOr(serviceCIDR string) Tunnel {
	tunnel := g.Tunnel
	tunnel.ServiceCIDR = cmp.Or(tunnel.ServiceCIDR, serviceCIDR)
	return tunnel
}

type gatewayJSON struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	GatewayAddress
	InternalIP  string    `json:"internalIP"`
	ServiceCIDR string    `json:"serviceCIDR"`
	WireGuard   WireGuard `json:"wireGuard"`
}

// Gateways is the Gateways in Antrea's namespace.
func Gateways(member *kube.Cluster, namespace string) mirror.Of[*Gateway] {
	collection := kube.Collection{Resource: multicluster("Gateway", "gateways"), Cluster: member, Namespace: namespace}
	return mirror.Define(collection, trimGateway)
}

func trimGateway(full *gatewayJSON) *Gateway {
	gateway := &Gateway{
		Meta:       kube.MetaOf(&full.Metadata),
		Tunnel:     Tunnel{Gateways: []GatewayAddress{full.GatewayAddress}, ServiceCIDR: full.ServiceCIDR},
		InternalIP: full.InternalIP,
		Changed:    lastWrite(&full.Metadata),
	}
	if key := full.WireGuard; key.PublicKey != "" {
		gateway.Tunnel.WireGuard = &key
	}
	return gateway
}
