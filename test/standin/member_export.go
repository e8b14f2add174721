package standin

import (
	"context"
	"fmt"
	"slices"
	"strings"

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

// serviceExport is what Antrea reads to handle one ServiceExport.
type serviceExport struct {
	// service is nil if the Service does not exist.
	service *corev1.Service
	// pods has a subset, as YAML, for each ready endpoint of the Service.
	pods []string
	// version changes whenever Antrea would handle the ServiceExport again.
	version string
}

func (m *member) serviceExports(ctx context.Context) (map[types.NamespacedName]serviceExport, error) {
	var services corev1.ServiceList
	var endpointSlices discoveryv1.EndpointSliceList
	exports, err := m.cluster.All(ctx, sandbox.ServiceExports)
	if err == nil {
		err = m.cluster.List(ctx, &services)
	}
	if err == nil {
		err = m.cluster.List(ctx, &endpointSlices)
	}
	byName := map[types.NamespacedName]serviceExport{}
	for _, export := range exports {
		name := client.ObjectKeyFromObject(export)
		source := serviceExport{version: export.GetResourceVersion()}
		at := slices.IndexFunc(services.Items, func(service corev1.Service) bool {
			return client.ObjectKeyFromObject(&service) == name
		})
		if at >= 0 {
			source.service = &services.Items[at]
			source.version += " " + source.service.ResourceVersion
		}
		source.pods = readySubsets(name, endpointSlices.Items)
		source.version += fmt.Sprint(source.pods)
		byName[name] = source
	}
	return byName, err
}

// markExistingAsSeen makes a restart alone export nothing. The real controller handles the
// existing ServiceExports before it has reached the leader, and does not handle them again.
func (m *member) markExistingAsSeen(ctx context.Context) error {
	m.exporter = exporter{
		seen:     map[types.NamespacedName]string{},
		exported: map[string]string{},
		labels:   map[string]bool{},
	}
	sources, err := m.serviceExports(ctx)
	for name, source := range sources {
		m.seen[name] = source.version
	}
	return err
}

func (m *member) exportChanges(ctx context.Context, becameReady bool) {
	sources, err := m.serviceExports(ctx)
	if err != nil {
		return
	}
	if becameReady {
		clear(m.seen)
	}
	m.reconcileGateway(ctx, becameReady)
	for name, source := range sources {
		if m.seen[name] == source.version {
			continue
		}
		if err := m.export(ctx, name, source); err == nil {
			m.seen[name] = source.version
		}
	}
	for name := range m.seen {
		if _, stillExists := sources[name]; stillExists {
			continue
		}
		wasExported := m.exported[m.exportsOf(name)[0].GetName()] != ""
		if wasExported {
			if err := m.unexport(ctx, name); err != nil {
				continue
			}
		}
		delete(m.seen, name)
	}
	if m.settings.StretchedPolicy {
		m.exportLabels(ctx)
	}
}

func (m *member) export(ctx context.Context, name types.NamespacedName, source serviceExport) error {
	service := source.service
	if service != nil && service.Spec.Type == corev1.ServiceTypeExternalName {
		return nil // Antrea leaves the exports of such a Service as they are.
	}
	if service == nil || len(source.pods) == 0 {
		return m.unexport(ctx, name)
	}
	ports := fmt.Sprintf("ports: [{port: %d, protocol: TCP}]", service.Spec.Ports[0].Port)
	subsets := fmt.Sprintf("{addresses: [{ip: %s}], %s}", service.Spec.ClusterIP, ports)
	if m.settings.EndpointIPType == "PodIP" {
		subsets = strings.Join(source.pods, ", ")
	}
	specs := []string{
		fmt.Sprintf("spec: {service: {serviceSpec: {%s}}}", ports),
		fmt.Sprintf("spec: {endpoints: {subsets: [%s]}}", subsets),
	}
	for i, export := range m.exportsOf(name) {
		if m.exported[export.GetName()] == specs[i] {
			continue
		}
		if err := rewrite(ctx, m.leader, sandbox.With(export, specs[i])); err != nil {
			return err
		}
		m.exported[export.GetName()] = specs[i]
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

// exportLabels assumes that a namespace has no label but its name.
func (m *member) exportLabels(ctx context.Context) {
	var pods corev1.PodList
	if err := m.cluster.List(ctx, &pods); err != nil {
		return
	}
	present := map[string]bool{}
	for _, pod := range pods.Items {
		label := sandbox.Label(pod.Namespace, labels.Set(pod.Labels).String())
		present[label] = true
		if m.labels[label] {
			continue
		}
		if err := upsert(ctx, m.leader, sandbox.LabelExport(m.id, label)); err == nil {
			m.labels[label] = true
		}
	}
	for label := range m.labels {
		if present[label] {
			continue
		}
		if err := client.IgnoreNotFound(m.leader.Delete(ctx, sandbox.LabelExport(m.id, label))); err == nil {
			delete(m.labels, label)
		}
	}
}
