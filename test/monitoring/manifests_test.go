package monitoring_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// built has the YAML that a kustomization yields for each kind.
type built map[string]string

func kustomize(t *testing.T, dir string) built {
	t.Helper()
	kubectl := filepath.Join(run(t, filepath.Join(root, "hack", "servers.sh")), "kubectl")
	objects := built{}
	output := run(t, kubectl, "kustomize", filepath.Join(root, "manifests", dir))
	for document := range strings.SplitSeq(output, "\n---\n") {
		objects[decode[metav1.TypeMeta](t, document).Kind] = document
	}
	return objects
}

func decode[T any](t *testing.T, document string) (object T) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(document), &object))
	return object
}

func TestOverlayBuilds(t *testing.T) {
	objects := kustomize(t, "overlays/monitoring")
	kinds := slices.Sorted(maps.Keys(objects))
	require.Equal(t, []string{"ConfigMap", "PrometheusRule", "Service", "ServiceMonitor"}, kinds)
	for kind, document := range objects {
		object := decode[metav1.PartialObjectMetadata](t, document)
		assert.Equal(t, "mcgc-system", object.Namespace, kind)
		assert.Subset(t, object.Labels, map[string]string{
			"app.kubernetes.io/name":      "mcgc",
			"app.kubernetes.io/component": "monitoring",
		}, kind)
	}
	dashboard := decode[corev1.ConfigMap](t, objects["ConfigMap"])
	assert.Equal(t, "1", dashboard.Labels["grafana_dashboard"])
	assert.JSONEq(t, string(read(t, "manifests/monitoring/dashboard.json")), dashboard.Data["mcgc.json"])
}

type serviceMonitor struct {
	Spec struct {
		JobLabel  string               `json:"jobLabel"`
		Selector  metav1.LabelSelector `json:"selector"`
		Endpoints []struct {
			Port string `json:"port"`
		} `json:"endpoints"`
	} `json:"spec"`
}

func TestBothRolesAreScraped(t *testing.T) {
	objects := kustomize(t, "overlays/monitoring")
	service := decode[corev1.Service](t, objects["Service"])
	monitor := decode[serviceMonitor](t, objects["ServiceMonitor"]).Spec
	port := service.Spec.Ports[0]
	assert.Subset(t, service.Labels, monitor.Selector.MatchLabels)
	assert.Equal(t, port.Name, monitor.Endpoints[0].Port)
	assert.Equal(t, "mcgc", service.Labels[monitor.JobLabel], "McgcNotRunning names this job")

	for _, role := range []string{"leader", "member"} {
		pod := decode[appsv1.Deployment](t, kustomize(t, role)["Deployment"]).Spec.Template
		assert.Subset(t, pod.Labels, service.Spec.Selector)
		assert.Equal(t, role, pod.Labels["app.kubernetes.io/component"],
			"the ServiceMonitor takes the role from this label")
		isTarget := func(p corev1.ContainerPort) bool { return p.Name == port.TargetPort.StrVal }
		assert.True(t, slices.ContainsFunc(pod.Spec.Containers[0].Ports, isTarget),
			"the %s's Pod has no port named %s", role, port.TargetPort.StrVal)
	}
}

func TestTheChartHasTheSameAlertsAndDashboard(t *testing.T) {
	for _, name := range []string{"alerts.yaml", "dashboard.json"} {
		inManifests := string(read(t, "manifests/monitoring/"+name))
		inChart := string(read(t, "charts/mcgc/files/"+name))
		assert.Equal(t, inManifests, inChart, "run `make generate`")
	}
}
