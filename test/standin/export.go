package standin

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// exporter is a member's memory of what it exports.
type exporter struct {
	// seen has the versions of each ServiceExport and its Service when they were last handled.
	seen map[types.NamespacedName]string
	// exported has the spec that was last written to each export. It is not written again.
	exported map[string]string
	labels   map[string]bool
}

// wish is a ServiceExport, with what Antrea reads beside it.
type wish struct {
	service *corev1.Service
	ready   bool
	version string
}

func (m *member) wishes(ctx context.Context) (map[types.NamespacedName]wish, error) {
	var services corev1.ServiceList
	var endpointSlices discoveryv1.EndpointSliceList
	exports, err := m.cluster.All(ctx, sandbox.ServiceExports)
	for _, list := range []client.ObjectList{&services, &endpointSlices} {
		if err == nil {
			err = m.cluster.List(ctx, list)
		}
	}
	wishes := map[types.NamespacedName]wish{}
	for _, export := range exports {
		name, w := client.ObjectKeyFromObject(export), wish{version: export.GetResourceVersion()}
		if at := slices.IndexFunc(services.Items, func(s corev1.Service) bool { return client.ObjectKeyFromObject(&s) == name }); at >= 0 {
			w.service, w.version = &services.Items[at], w.version+" "+services.Items[at].ResourceVersion
		}
		w.ready = slices.ContainsFunc(endpointSlices.Items, func(s discoveryv1.EndpointSlice) bool {
			return s.Namespace == name.Namespace && s.Labels[discoveryv1.LabelServiceName] == name.Name && len(s.Endpoints) > 0
		})
		w.version += fmt.Sprint(w.ready)
		wishes[name] = w
	}
	return wishes, err
}

// overlookExisting is why a restart alone exports nothing: the controller meets
// the ServiceExports that exist before it has reached the leader.
func (m *member) overlookExisting(ctx context.Context) error {
	m.exporter = exporter{seen: map[types.NamespacedName]string{}, exported: map[string]string{}, labels: map[string]bool{}}
	wishes, err := m.wishes(ctx)
	for name, w := range wishes {
		m.seen[name] = w.version
	}
	return err
}

func (m *member) exportChanges(ctx context.Context, becameReady bool) {
	wishes, err := m.wishes(ctx)
	if err != nil {
		return
	}
	if becameReady {
		clear(m.seen)
	}
	m.followGateway(ctx, becameReady)
	for name, w := range wishes {
		if m.seen[name] != w.version && m.export(ctx, name, w) == nil {
			m.seen[name] = w.version
		}
	}
	for name := range m.seen {
		if _, wanted := wishes[name]; !wanted && (m.exported[m.exportsOf(name)[0].GetName()] == "" || m.unexport(ctx, name) == nil) {
			delete(m.seen, name)
		}
	}
	m.exportLabels(ctx)
}

func (m *member) export(ctx context.Context, name types.NamespacedName, w wish) error {
	switch {
	case w.service != nil && w.service.Spec.Type == corev1.ServiceTypeExternalName: // its exports stay
		return nil
	case w.service == nil || !w.ready:
		return m.unexport(ctx, name)
	}
	ports := fmt.Sprintf("ports: [{port: %d, protocol: TCP}]", w.service.Spec.Ports[0].Port)
	for i, spec := range []string{
		fmt.Sprintf("spec: {service: {serviceSpec: {%s}}}", ports),
		fmt.Sprintf("spec: {endpoints: {subsets: [{addresses: [{ip: %s}], %s}]}}", w.service.Spec.ClusterIP, ports),
	} {
		if export := m.exportsOf(name)[i]; m.exported[export.GetName()] != spec {
			if err := upsert(ctx, m.leader, sandbox.With(export, spec)); err != nil {
				return err
			}
			m.exported[export.GetName()] = spec
		}
	}
	return nil
}

func (m *member) unexport(ctx context.Context, name types.NamespacedName) error {
	for _, export := range m.exportsOf(name) {
		if err := client.IgnoreNotFound(m.leader.Delete(ctx, export)); err != nil {
			return err
		}
		delete(m.exported, export.GetName())
	}
	return nil
}

func (m *member) exportsOf(name types.NamespacedName) []sandbox.Object {
	return []sandbox.Object{
		sandbox.Finalized(sandbox.Export(m.id, "Service", name.Namespace, name.Name), sandbox.ExportFinalizer),
		sandbox.Finalized(sandbox.Export(m.id, "Endpoints", name.Namespace, name.Name), sandbox.ExportFinalizer),
	}
}

// exportLabels takes a namespace to have no label but its name.
func (m *member) exportLabels(ctx context.Context) {
	var pods corev1.PodList
	if m.cluster.List(ctx, &pods) != nil {
		return
	}
	present := map[string]bool{}
	for _, pod := range pods.Items {
		label := sandbox.Label(pod.Namespace, labels.Set(pod.Labels).String())
		if present[label] = true; !m.labels[label] && upsert(ctx, m.leader, sandbox.LabelExport(m.id, label)) == nil {
			m.labels[label] = true
		}
	}
	for label := range m.labels {
		if !present[label] && client.IgnoreNotFound(m.leader.Delete(ctx, sandbox.LabelExport(m.id, label))) == nil {
			delete(m.labels, label)
		}
	}
}
