package antrea

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// GatewayMark is the annotation that lets a Node be the Gateway. Antrea does not read its value.
const GatewayMark = "multicluster.antrea.io/gateway"

// GatewayIPMark is the annotation that chooses the address at which other members reach a Node.
const GatewayIPMark = "multicluster.antrea.io/gateway-ip"

// Node is what decides whether a Node can be the Gateway.
type Node struct {
	kube.Meta
	Annotated, Ready bool

	internalIPs []string
	// gatewayIPs has each address that some gatewayIPPrecedence would pick.
	gatewayIPs []string
}

// HasAddressesOf reports whether the Gateway's addresses are this Node's.
func (n *Node) HasAddressesOf(gateway *Gateway) bool {
	return slices.Contains(n.gatewayIPs, gateway.IP()) && slices.Contains(n.internalIPs, gateway.InternalIP)
}

// IPv4 returns the first of the Node's own addresses of that family, or "".
func (n *Node) IPv4() string {
	for _, ip := range slices.Concat(n.internalIPs, n.gatewayIPs) {
		if address, err := netip.ParseAddr(ip); err == nil && address.Is4() {
			return ip
		}
	}
	return ""
}

// Nodes is all Nodes. They are large, so narrow it to one.
func Nodes(member *kube.Cluster) mirror.Of[*Node] {
	return mirror.Define(kube.Collection{Resource: kube.Core("Node", "nodes"), Cluster: member}, trimNode)
}

// AnnotatedNodes is the Nodes that have the GatewayMark, with no more than their metadata.
func AnnotatedNodes(member *kube.Cluster) mirror.Of[*Node] {
	collection := kube.Collection{Resource: kube.Core("Node", "nodes"), Cluster: member}
	return mirror.DefineByMetadata(collection, nodeOf).Where(func(n *Node) bool { return n.Annotated })
}

func nodeOf(meta *metav1.ObjectMeta) *Node {
	return &Node{Meta: kube.MetaOf(meta), Annotated: metav1.HasAnnotation(*meta, GatewayMark)}
}

func trimNode(full *corev1.Node) *Node {
	node := nodeOf(&full.ObjectMeta)
	node.Ready = slices.ContainsFunc(full.Status.Conditions, func(condition corev1.NodeCondition) bool {
		return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
	})
	for _, address := range full.Status.Addresses {
		switch address.Type {
		case corev1.NodeInternalIP:
			node.internalIPs = append(node.internalIPs, address.Address)
			node.gatewayIPs = append(node.gatewayIPs, address.Address)
		case corev1.NodeExternalIP:
			node.gatewayIPs = append(node.gatewayIPs, address.Address)
		}
	}
	if chosen, isSet := full.Annotations[GatewayIPMark]; isSet {
		node.gatewayIPs = []string{chosen}
	}
	return node
}
