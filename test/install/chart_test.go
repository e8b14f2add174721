//go:build install

package install_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// The least that `helm template` needs, with what the manifests have.
const (
	asLeader = "role=leader,image.repository=mcgc"
	asMember = "role=member,image.repository=mcgc,leaderSecret=leader-token"
)

const helmTemplate = "helm template mcgc charts/mcgc -n mcgc-system "

func (s shell) template(t *testing.T, values string) rendered {
	t.Helper()
	return parse(t, s.script(t, helmTemplate+"--set '"+values+"'"))
}

func TestTheChartRefusesBadValues(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	for values, want := range map[string]string{
		"image.repository=mcgc":                          "set role to leader or member",
		"role=both,image.repository=mcgc":                "leader",
		"role=leader":                                    "set image.repository",
		"role=leader,image.repository=example.com/m:v1":  "put that in image.tag",
		"role=member,image.repository=mcgc":              "set leaderSecret",
		asLeader + ",staleafter=5m":                      "staleafter",
		asLeader + ",audit.enable=true":                  "enable",
		asLeader + ",resources.limit.cpu=1":              "limit",
		asLeader + ",dryRun=yes":                         "dryRun",
		asLeader + ",antreaNamespace=mcgc-system":        "its webhook refuses evictions",
		asLeader + ",leaderSecret=token":                 "leaderSecret means nothing to role=leader",
		asMember + ",keepMembers={east}":                 "keepMembers means nothing to role=member",
		asLeader + ",staleAfter=2d":                      "staleAfter=2d is no duration",
		asLeader + ",staleAfter=0s":                      "above zero",
		asMember + ",drainAfter=0":                       "means nothing to role=member",
		asLeader + ",drainAfter=30":                      "write it in h, m and s",
		asLeader + ",drainAfter=29s":                     "at least 30s",
		asLeader + ",drainAfter=300s,staleAfter=5m":      "less than staleAfter, which is 5m",
		asMember + ",extraArgs={--repair}":               "set repair",
		asMember + ",extraArgs={--dry-run=false}":        "set dryRun",
		asMember + ",extraArgs={--grace 1m}":             "write it as --grace=VALUE",
		asMember + ",ports.metrics=8081":                 "are the same",
		asMember + ",enabled=false":                      "condition: mcgc.enabled",
		asMember + ",extraEnv[0].name=POD_NAMESPACE":     "the chart sets it",
		asMember + ",extraEnv[0].nam=A":                  "nam",
		asMember + ",fullnameOverride=My.GC":             "fullnameOverride",
		asMember + ",serviceAccount.annotation.a=b":      "annotation",
		asMember + ",ports.metrics=80":                   "1024 or more",
		asMember + ",hostNetwork=true,ports.health=8080": "Antrea's controller has port 8080",
	} {
		assert.Contains(t, user.refusal(t, helmTemplate+"--set '"+values+"'"), want, values)
	}
}

func TestTheChartGrantsOnlyWhatItsValuesNeed(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	writes := func(values string) []string {
		return slices.DeleteFunc(user.template(t, values).rights(t), func(right string) bool {
			return slices.Contains([]string{"get", "list", "watch"}, strings.Fields(right)[0])
		})
	}
	assert.Empty(t, writes(asLeader+",dryRun=true,repair=true,drainAfter=1m,audit.enabled=true"))
	assert.Empty(t, writes(asMember+",dryRun=true,repair=true,audit.enabled=true"))
	assert.NotContains(t, writes(asMember), "patch services")
	assert.Contains(t, writes(asMember+",repair=true"), "patch services")
	assert.NotContains(t, writes(asLeader), "patch resourceimports in antrea-multicluster")
	assert.Contains(t, writes(asLeader+",repair=true"), "patch resourceimports in antrea-multicluster")
	assert.Contains(t, writes(asLeader), "patch resourceexports in antrea-multicluster", "any leader undrains")

	for role, values := range map[string]string{"leader": asLeader, "member": asMember} {
		rights := user.template(t, values+",repair=true,antreaNamespace=antrea,audit.enabled=true").rights(t)
		assert.Contains(t, rights, "patch configmaps in mcgc-system")
		for _, right := range rights {
			assert.NotRegexp(t, "kube-system|antrea-multicluster", right)
			if strings.Contains(right, "secrets") {
				assert.Equal(t, "member: get secrets/leader-token in antrea", role+": "+right)
			}
		}
	}
}

func TestEveryValueReachesThePods(t *testing.T) {
	t.Parallel()
	objects := parse(t, operator(t, noCluster).script(t, helmTemplate+"-f test/install/testdata/values.yaml"))
	deployment := as[appsv1.Deployment](t, objects["Deployment mcgc-system/mcgc-leader"])
	cronJob := as[batchv1.CronJob](t, objects["CronJob mcgc-system/mcgc-leader-audit"])
	controller, audit := deployment.Spec.Template, cronJob.Spec.JobTemplate.Spec.Template

	judging := []string{"--namespace=antrea", "--stale-after=1h", "--keep-members=east,west", "--grace=1m"}
	auditArgs := []string{"--role=leader", "--once", "--dry-run", "--exit-code"}
	assert.Equal(t, append(auditArgs, judging...), audit.Spec.Containers[0].Args)
	controllerArgs := []string{
		"--role=leader",
		"--leader-elect",
		"--drain-after=45s",
		"--backup-dir=/backup",
		"--metrics-bind-address=:9100",
		"--health-probe-bind-address=:9101",
	}
	assert.Equal(t, append(controllerArgs, judging...), controller.Spec.Containers[0].Args)
	assert.Equal(t, "0 5 * * *", cronJob.Spec.Schedule)
	assert.EqualValues(t, 2, *deployment.Spec.Replicas)
	assert.Equal(t, "0", deployment.Spec.Strategy.RollingUpdate.MaxSurge.String())
	assert.Equal(t, "mcgc-backup", controller.Spec.Volumes[0].PersistentVolumeClaim.ClaimName)
	assert.Subset(t, controller.Labels, deployment.Spec.Selector.MatchLabels)
	spread := controller.Spec.TopologySpreadConstraints
	require.Len(t, spread, 2)
	assert.Equal(t, deployment.Spec.Selector, spread[0].LabelSelector)
	assert.Equal(t, map[string]string{"team": "network"}, spread[1].LabelSelector.MatchLabels)

	for _, pod := range []corev1.PodTemplateSpec{controller, audit} {
		container := pod.Spec.Containers[0]
		assert.Equal(t, "example.com:5000/mcgc:v1.2", container.Image)
		assert.Equal(t, corev1.PullAlways, container.ImagePullPolicy)
		assert.Equal(t, "256Mi", container.Resources.Limits.Memory().String())
		assert.Subset(t, pod.Labels, map[string]string{
			"team":                   "network",
			"tier":                   "control",
			"app.kubernetes.io/name": "mcgc",
		})
		assert.Equal(t, map[string]string{"example.com/owner": "network"}, pod.Annotations)
		assert.Equal(t, map[string]string{"pool": "system"}, pod.Spec.NodeSelector)
		assert.Equal(t, []corev1.Toleration{{Key: "dedicated", Operator: "Exists"}}, pod.Spec.Tolerations)
		assert.Equal(t, []corev1.LocalObjectReference{{Name: "registry"}}, pod.Spec.ImagePullSecrets)
		assert.NotNil(t, pod.Spec.Affinity.NodeAffinity)
		assert.Equal(t, "high", pod.Spec.PriorityClassName)
		assert.True(t, pod.Spec.HostNetwork)
		assert.Equal(t, corev1.DNSClusterFirstWithHostNet, pod.Spec.DNSPolicy)
		account := objects["ServiceAccount mcgc-system/"+pod.Spec.ServiceAccountName]
		assert.Equal(t, map[string]string{"example.com/identity": "mcgc"}, account.GetAnnotations())
	}
	for name, object := range objects {
		assert.Equal(t, "network", object.GetLabels()["team"], name)
		forPrometheus := slices.Contains([]string{"ServiceMonitor", "PrometheusRule"}, object.GetKind())
		assert.Equal(t, forPrometheus, object.GetLabels()["release"] == "prometheus", name)
	}
}

func TestReleasesOnTheHostsNetworkShareNoPort(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	owners := map[int32]string{8080: "Antrea", 9443: "Antrea"}
	for _, values := range []string{
		asMember,
		asLeader,
		asLeader + ",antreaNamespace=antrea-blue",
		asLeader + ",antreaNamespace=antrea-green",
	} {
		for _, port := range user.template(t, values+",hostNetwork=true").workload(t).Containers[0].Ports {
			require.NotContains(t, owners, port.HostPort, values)
			owners[port.HostPort] = values
		}
	}
	assert.Len(t, owners, 10)
}

func TestAReleaseScrapesOnlyItsOwnPods(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	own := user.template(t, asLeader+",monitoring.enabled=true")
	other := parse(t, user.script(t, "helm template blue charts/mcgc -n mcgc-system --set "+asLeader+
		",monitoring.enabled=true,monitoring.alerts=false,monitoring.dashboard=false,antreaNamespace=antrea-blue"))

	selector := as[corev1.Service](t, own["Service mcgc-system/mcgc-leader-metrics"]).Spec.Selector
	ownPods := as[appsv1.Deployment](t, own["Deployment mcgc-system/mcgc-leader"]).Spec.Template
	assert.Subset(t, ownPods.Labels, selector)
	otherPods := as[appsv1.Deployment](t, other["Deployment mcgc-system/blue-leader"]).Spec.Template
	assert.NotSubset(t, otherPods.Labels, selector)
	monitor := own["ServiceMonitor mcgc-system/mcgc-leader"]
	assert.True(t, finds(t, monitor, own["Service mcgc-system/mcgc-leader-metrics"]))
	assert.False(t, finds(t, monitor, other["Service mcgc-system/blue-leader-metrics"]))
	for name := range other {
		assert.NotContains(t, own, name)
		assert.NotRegexp(t, "^(PrometheusRule|ConfigMap) ", name)
	}
}

func TestFullnameOverrideNamesEveryObject(t *testing.T) {
	t.Parallel()
	const all = ",fullnameOverride=gc,repair=true,audit.enabled=true,monitoring.enabled=true,checkRole=true"
	objects := operator(t, noCluster).template(t, asMember+all)
	for name, object := range objects {
		assert.Regexp(t, "^gc(-|$)", object.GetName(), name)
	}
	pod := as[appsv1.Deployment](t, objects["Deployment mcgc-system/gc"]).Spec.Template.Spec
	assert.Equal(t, "gc", pod.ServiceAccountName)
}

func TestTheRoleForCheckOnlyReads(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	rights := user.kustomize(t, "check").rights(t)
	for _, right := range rights {
		assert.Regexp(t, "^(get|list) ", right)
		assert.NotContains(t, right, "secrets")
	}
	inChart := user.template(t, asLeader+",checkRole=true")["ClusterRole mcgc-leader-check"]
	assert.Equal(t, rights, rendered{"": inChart}.rights(t))
}
