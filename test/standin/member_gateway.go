package standin

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// gatewayState is what a member remembers of its Gateway.
type gatewayState struct {
	// gatewayNode is the Node that last had the Gateway annotation.
	gatewayNode string
	// exportedClusterInfo is the spec that was last exported.
	exportedClusterInfo string
	// hasListedGateways is false until the first list after a start has succeeded.
	hasListedGateways bool
}

// reconcileGateway makes a Gateway for the annotated Node, and exports it. It writes each only when it changes.
func (m *member) reconcileGateway(ctx context.Context, becameReady bool) {
	var nodes corev1.NodeList
	if err := m.cluster.List(ctx, &nodes); err != nil {
		return
	}
	var elected corev1.Node
	for _, node := range nodes.Items {
		isReady := slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
			return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
		})
		if isReady && node.Annotations["multicluster.antrea.io/gateway"] == "true" {
			elected = node
		}
	}
	if elected.Name != m.gatewayNode {
		if err := m.elect(ctx, &elected); err == nil {
			m.gatewayNode = elected.Name
		}
	}
	m.exportClusterInfo(ctx, becameReady)
}

func (m *member) exportClusterInfo(ctx context.Context, becameReady bool) {
	gateways, err := m.cluster.All(ctx, sandbox.Gateways)
	if err != nil {
		return
	}
	export := sandbox.Finalized(sandbox.ClusterInfoExport(m.id), sandbox.ExportFinalizer)
	spec := ""
	if len(gateways) > 0 {
		spec = fmt.Sprintf("spec: {clusterInfo: {clusterID: %s, serviceCIDR: %s, gatewayInfos: [{gatewayIP: %s}]}}",
			m.id, sandbox.Field(gateways[0], "serviceCIDR"), sandbox.Field(gateways[0], "gatewayIP"))
	}
	hasGateway := spec != ""
	changed := spec != m.exportedClusterInfo
	switch {
	case !m.hasListedGateways && !becameReady:
		m.exportedClusterInfo = spec // A restart alone exports nothing.
	case !hasGateway && changed:
		if err := client.IgnoreNotFound(m.leader.Delete(ctx, export)); err == nil {
			m.exportedClusterInfo = ""
		}
	case hasGateway && (changed || becameReady):
		if err := upsert(ctx, m.leader, sandbox.With(export, spec)); err == nil {
			m.exportedClusterInfo = spec
		}
	}
	m.hasListedGateways = true
}

// elect creates the Node's Gateway. With no Node, it deletes the last Gateway.
func (m *member) elect(ctx context.Context, node *corev1.Node) error {
	if node.Name == "" {
		return client.IgnoreNotFound(m.cluster.Delete(ctx, sandbox.Gateway(m.gatewayNode)))
	}
	fields := fmt.Sprintf("{serviceCIDR: %s, gatewayIP: %s, internalIP: %[2]s}",
		m.cluster.ServiceCIDR, node.Status.Addresses[0].Address)
	gateway := sandbox.With(sandbox.Gateway(node.Name), fields)
	return client.IgnoreAlreadyExists(m.cluster.Add(ctx, gateway))
}
