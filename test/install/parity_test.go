//go:build install

package install_test

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// kustomize builds directories of manifests/, less the Namespace, which Helm makes by itself.
func (s shell) kustomize(t *testing.T, dirs ...string) rendered {
	t.Helper()
	objects := rendered{}
	for _, dir := range dirs {
		maps.Copy(objects, parse(t, s.script(t, "kubectl kustomize manifests/"+dir)))
	}
	delete(objects, "Namespace mcgc-system")
	return objects
}

var releaseLabels = regexp.MustCompile(`(?m)^ *app.kubernetes.io/(instance|managed-by): .*\n`)

// meanings has each object as YAML, without Helm's labels, and with rules in one order.
func (r rendered) meanings(t *testing.T) map[string]string {
	t.Helper()
	meanings := map[string]string{}
	for name, object := range r {
		text, err := yaml.Marshal(object)
		if strings.HasSuffix(object.GetKind(), "Role") {
			role := as[rbacv1.Role](t, object)
			slices.SortFunc(role.Rules, func(a, b rbacv1.PolicyRule) int { return cmp.Compare(a.String(), b.String()) })
			text, err = yaml.Marshal(role)
		}
		require.NoError(t, err)
		meanings[name] = releaseLabels.ReplaceAllString(string(text), "")
	}
	return meanings
}

func TestTheChartRendersWhatTheManifestsDo(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	for values, dirs := range map[string][]string{
		asLeader:                         {"leader"},
		asMember:                         {"member"},
		asLeader + ",repair=true":        {"overlays/leader-repair"},
		asMember + ",repair=true":        {"overlays/repair"},
		asLeader + ",audit.enabled=true": {"leader", "overlays/audit/leader"},
		asMember + ",audit.enabled=true": {"member", "overlays/audit/member"},
	} {
		want, got := user.kustomize(t, dirs...).meanings(t), user.template(t, values).meanings(t)
		assert.ElementsMatch(t, slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got)), values)
		for name := range want {
			assert.Equal(t, want[name], got[name], "%s, with %s: change charts/mcgc and manifests/ alike", name, values)
		}
	}

	// The overlay keeps the rights to write, and the chart does not.
	for role, values := range map[string]string{"leader": asLeader, "member": asMember} {
		pod := user.kustomize(t, "overlays/report-only/"+role).workload(t)
		assert.Equal(t, []string{"--role=" + role, "--dry-run"}, pod.Containers[0].Args)
		assert.Equal(t, pod, user.template(t, values+",dryRun=true").workload(t))
	}
}

// The names and selectors differ, since the chart has these once for each release.
func TestTheChartMonitorsAsTheManifestsDo(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	want, got := user.kustomize(t, "overlays/monitoring"), user.template(t, asMember+",monitoring.enabled=true")
	for name, fields := range map[string][]string{
		"Service mcgc-system/mcgc-metrics":     {"spec.ports", "spec.clusterIP"},
		"ServiceMonitor mcgc-system/mcgc":      {"spec.jobLabel", "spec.endpoints"},
		"PrometheusRule mcgc-system/mcgc":      {"spec"},
		"ConfigMap mcgc-system/mcgc-dashboard": {"data"},
	} {
		twin := got[strings.Replace(name, "/mcgc", "/mcgc-member", 1)]
		require.NotNil(t, twin, name)
		assert.Subset(t, twin.GetLabels(), want[name].GetLabels(), name)
		for _, field := range fields {
			wanted := sandbox.JSON(want[name], field)
			rendered := strings.Replace(sandbox.JSON(twin, field), "mcgc-member.json", "mcgc.json", 1)
			assert.JSONEq(t, wanted, rendered, "%s: %s", name, field)
		}
	}
	assert.Len(t, want, 4, "the chart needs what was added")
}
