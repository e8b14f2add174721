//go:build install

package install_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// This file uses the chart as platform teams use others.

// besideTheChart returns a shell in a folder that has the files, and a copy of the chart in charts/mcgc.
func besideTheChart(t *testing.T, files map[string]string, dirs ...string) shell {
	t.Helper()
	user := operator(t, noCluster, dirs...)
	user.dir = t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(user.dir, "charts", "mcgc"), os.DirFS(sandbox.Path("charts", "mcgc"))))
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(user.dir, name), []byte(text), 0o600))
	}
	return user
}

func TestTheChartIsASubchart(t *testing.T) {
	t.Parallel()
	user := besideTheChart(t, map[string]string{
		"Chart.yaml": "{apiVersion: v2, name: platform, version: 0.1.0, " +
			"dependencies: [{name: mcgc, version: '*', condition: mcgc.enabled}]}",
		"values.yaml": "mcgc: {enabled: true, role: leader, image: {repository: mcgc}}",
		"user.yaml":   "mcgc: {securityContext: {readOnlyRootFilesystem: null}}",
	})
	rendered := user.script(t, "helm template platform . -n mcgc-system -f user.yaml")
	container := parse(t, rendered).workload(t).Containers[0]
	assert.Nil(t, container.SecurityContext.ReadOnlyRootFilesystem)
	assert.NotNil(t, container.SecurityContext.Capabilities)
	assert.Empty(t, user.script(t, "helm template platform . -n mcgc-system --set mcgc.enabled=false"))
}

func TestImageTags(t *testing.T) {
	t.Parallel()
	digest := "@sha256:" + strings.Repeat("a", 64)
	user := besideTheChart(t, map[string]string{"digits.yaml": "image: {tag: 20261229}"})
	for flags, want := range map[string]string{
		"":                            "mcgc:latest",
		"--set image.tag=20261229":    "mcgc:20261229",
		"--set image.tag=0":           "mcgc:0",
		"-f digits.yaml":              "mcgc:20261229",
		"--set image.tag=v1" + digest: "mcgc:v1" + digest,
		"--set image.tag=" + digest:   "mcgc" + digest,
	} {
		rendered := user.script(t, helmTemplate+"--set "+asLeader+" "+flags)
		assert.Equal(t, want, parse(t, rendered).workload(t).Containers[0].Image)
	}
	assert.Contains(t, user.script(t, "helm show chart charts/mcgc"), "\nversion: "+locate(t, "version.sh"))
	assert.Contains(t, user.refusal(t, helmTemplate+"--kube-version=1.22.0 --set "+asLeader), "kubeVersion")
}

func TestProxyAndSecurityContexts(t *testing.T) {
	t.Parallel()
	const values = `
backupVolume: {emptyDir: {}}
audit: {enabled: true}
extraEnv: [{name: HTTPS_PROXY, value: "http://proxy:3128"}, ` +
		`{name: NO_PROXY, valueFrom: {configMapKeyRef: {name: proxy, key: "no"}}}]
securityContext: {runAsUser: 1000, readOnlyRootFilesystem: null}`
	user := besideTheChart(t, map[string]string{
		"openshift.yaml": documented(t, "OpenShift")[0],
		"values.yaml":    values,
	})
	pods := func(flags string) (controller, audit corev1.PodSpec) {
		objects := parse(t, user.script(t, helmTemplate+"-f values.yaml --set "+asLeader+" "+flags))
		return as[appsv1.Deployment](t, objects["Deployment mcgc-system/mcgc-leader"]).Spec.Template.Spec,
			as[batchv1.CronJob](t, objects["CronJob mcgc-system/mcgc-leader-audit"]).Spec.JobTemplate.Spec.Template.Spec
	}

	controller, audit := pods("")
	assert.EqualValues(t, 65532, *controller.SecurityContext.FSGroup)
	assert.Nil(t, audit.SecurityContext.FSGroup)
	for _, pod := range []corev1.PodSpec{controller, audit} {
		container := pod.Containers[0]
		require.Len(t, container.Env, 3)
		assert.Equal(t, corev1.EnvVar{Name: "HTTPS_PROXY", Value: "http://proxy:3128"}, container.Env[1])
		assert.EqualValues(t, 1000, *container.SecurityContext.RunAsUser)
		assert.Nil(t, container.SecurityContext.ReadOnlyRootFilesystem)
		assert.False(t, *container.SecurityContext.AllowPrivilegeEscalation)
	}

	controller, _ = pods("-f openshift.yaml")
	assert.Nil(t, controller.SecurityContext.FSGroup)
	assert.True(t, *controller.SecurityContext.RunAsNonRoot)
	controller, _ = pods("--set podSecurityContext=null,securityContext=null")
	assert.Nil(t, controller.SecurityContext)
	assert.Nil(t, controller.Containers[0].SecurityContext)
}

func TestAnyReleaseNameGivesValidAndDistinctNames(t *testing.T) {
	t.Parallel()
	c, user := startCluster(t), operator(t, noCluster)
	c.add(t, sandbox.Namespace("mcgc-system"))
	long := strings.Repeat("platform-", 5) + "network"
	owners := map[string]string{}
	releases := []string{"mcgc", long + "a", long + "b", "mcgc.prod", "mcgc-prod", "1st", long[:38] + ".x"}
	for _, release := range releases {
		const values = asLeader + ",audit.enabled=true,monitoring.enabled=true"
		rendered := user.script(t, "helm template "+release+" charts/mcgc -n mcgc-system --set "+values)
		for name, object := range parse(t, rendered) {
			require.NotContains(t, owners, name, release)
			owners[name] = release
			if !strings.HasPrefix(object.GetAPIVersion(), "monitoring.") { // the cluster lacks those CRDs
				assert.NoError(t, c.Create(t.Context(), object, client.DryRunAll), name)
			}
		}
	}
	assert.Equal(t, "mcgc-prod", owners["Service mcgc-system/mcgc-prod-leader-metrics"], "a name that was valid stays")
	assert.Equal(t, "mcgc.prod", owners["CronJob mcgc-system/mcgc.prod-leader-audit"])
}

func TestTheChartGoesThroughKustomize(t *testing.T) {
	t.Parallel()
	files := map[string]string{"kustomization.yaml": documented(t, "Through kustomize")[0]}
	user := besideTheChart(t, files, filepath.Dir(locate(t, "helm.sh", "3")))
	objects := parse(t, user.script(t, "kubectl kustomize --enable-helm"))
	assert.Equal(t, user.template(t, asMember).rights(t), objects.rights(t))
	assert.Contains(t, objects, "Deployment mcgc-system/mcgc-member")
}

// finds reports whether a ServiceMonitor selects a Service, once Argo CD has rewritten the label of its instance.
func finds(t *testing.T, monitor, service sandbox.Object) bool {
	t.Helper()
	var selector labels.Set
	require.NoError(t, json.Unmarshal([]byte(sandbox.JSON(monitor, "spec.selector.matchLabels")), &selector))
	rewritten := labels.Merge(service.GetLabels(), labels.Set{"app.kubernetes.io/instance": "argo-application"})
	return selector.AsSelector().Matches(rewritten)
}
