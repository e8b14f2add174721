package standin

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// exporter is a member's memory of its ServiceExports.
type exporter struct {
	// seen has the version at which each was last handled.
	seen map[types.NamespacedName]string
	// exported has the ClusterIP that was last written. It is not written again.
	exported map[types.NamespacedName]string
}

// overlookExisting is why a restart alone exports nothing: the controller meets
// the ServiceExports that exist before it has reached the leader.
func (m *member) overlookExisting(ctx context.Context) error {
	m.exporter = exporter{seen: map[types.NamespacedName]string{}, exported: map[types.NamespacedName]string{}}
	wishes, err := m.cluster.All(ctx, sandbox.ServiceExports)
	for _, wish := range wishes {
		m.seen[client.ObjectKeyFromObject(wish)] = wish.GetResourceVersion()
	}
	return err
}

func (m *member) exportChanges(ctx context.Context, becameReady bool) {
	wishes, err := m.cluster.All(ctx, sandbox.ServiceExports)
	if err != nil {
		return
	}
	if becameReady {
		clear(m.seen)
		if gateways, _ := m.cluster.All(ctx, sandbox.Gateways); len(gateways) > 0 {
			_ = upsert(ctx, m.leader, sandbox.Finalized(sandbox.ClusterInfoExport(m.id), sandbox.ExportFinalizer))
		}
	}
	wanted := map[types.NamespacedName]bool{}
	for _, wish := range wishes {
		name := client.ObjectKeyFromObject(wish)
		if wanted[name] = true; m.seen[name] != wish.GetResourceVersion() && m.export(ctx, name) == nil {
			m.seen[name] = wish.GetResourceVersion()
		}
	}
	for name := range m.exported {
		if !wanted[name] && sandbox.Each(m.exportsOf(name), func(export sandbox.Object) error { return client.IgnoreNotFound(m.leader.Delete(ctx, export)) }) == nil {
			delete(m.exported, name)
		}
	}
}

func (m *member) export(ctx context.Context, name types.NamespacedName) error {
	var service corev1.Service
	if err := m.cluster.Get(ctx, name, &service); err != nil || m.exported[name] == service.Spec.ClusterIP {
		return err
	}
	exports := m.exportsOf(name)
	subsets := sandbox.New("v1", "Endpoints", "", "", fmt.Sprintf("subsets: [{addresses: [{ip: %s}], ports: [{port: 80, protocol: TCP}]}]", service.Spec.ClusterIP))
	err := errors.Join(unstructured.SetNestedField(exports[1].Object, subsets.Object["subsets"], "spec", "endpoints", "subsets"),
		upsert(ctx, m.leader, exports[0]), upsert(ctx, m.leader, exports[1]))
	if err == nil {
		m.exported[name] = service.Spec.ClusterIP
	}
	return err
}

func (m *member) exportsOf(name types.NamespacedName) []sandbox.Object {
	return []sandbox.Object{
		sandbox.Finalized(sandbox.Export(m.id, "Service", name.Namespace, name.Name), sandbox.ExportFinalizer),
		sandbox.Finalized(sandbox.Export(m.id, "Endpoints", name.Namespace, name.Name), sandbox.ExportFinalizer),
	}
}
