package standin

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// gatekeeper is a member's memory of its Gateway.
type gatekeeper struct {
	// elected is the Node that last had the annotation, and offered the spec that was last exported.
	elected, offered string
	looked           bool
}

// followGateway makes a Gateway of an annotated Node, and an export of that, each only when it changes.
func (m *member) followGateway(ctx context.Context, becameReady bool) {
	var nodes corev1.NodeList
	if m.cluster.List(ctx, &nodes) != nil {
		return
	}
	elected := ""
	for _, node := range nodes.Items {
		isReady := slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
			return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
		})
		if isReady && node.Annotations["multicluster.antrea.io/gateway"] == "true" {
			elected = node.Name
		}
	}
	if elected != m.elected && m.elect(ctx, elected) == nil {
		m.elected = elected
	}

	gateways, err := m.cluster.All(ctx, sandbox.Gateways)
	export, spec := sandbox.Finalized(sandbox.ClusterInfoExport(m.id), sandbox.ExportFinalizer), ""
	if len(gateways) > 0 {
		spec = fmt.Sprintf("spec: {clusterInfo: {clusterID: %s, serviceCIDR: %s, gatewayInfos: [{gatewayIP: %s}]}}",
			m.id, sandbox.Field(gateways[0], "serviceCIDR"), sandbox.Field(gateways[0], "gatewayIP"))
	}
	switch {
	case err != nil:
	case !m.looked && !becameReady: // a restart alone exports nothing
		m.offered = spec
	case spec == "" && m.offered != "":
		if client.IgnoreNotFound(m.leader.Delete(ctx, export)) == nil {
			m.offered = ""
		}
	case spec != "" && (spec != m.offered || becameReady):
		if upsert(ctx, m.leader, sandbox.With(export, spec)) == nil {
			m.offered = spec
		}
	}
	m.looked = m.looked || err == nil
}

func (m *member) elect(ctx context.Context, node string) error {
	if node == "" {
		return client.IgnoreNotFound(m.cluster.Delete(ctx, sandbox.Gateway(m.elected)))
	}
	return client.IgnoreAlreadyExists(m.cluster.Add(ctx, sandbox.With(sandbox.Gateway(node), "serviceCIDR: "+m.cluster.ServiceCIDR)))
}
