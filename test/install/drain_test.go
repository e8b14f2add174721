//go:build install

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestTheChartCanTurnDrainingOff(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	arguments := func(values string) string {
		return strings.Join(user.template(t, asLeader+values).workload(t).Containers[0].Args, " ")
	}
	assert.NotContains(t, arguments(""), "--drain-after")
	assert.Contains(t, arguments(",drainAfter=0"), "--drain-after=0")
	assert.Contains(t, arguments(",drainAfter=0s"), "--drain-after=0s")
}

func TestTheChartHasTheAdmissionPolicyWhereItIsServed(t *testing.T) {
	t.Parallel()
	user := operator(t, noCluster)
	versionOfPolicy := func(values string, served ...string) string {
		command := helmTemplate + "--set " + values
		for _, version := range served {
			command += " --api-versions admissionregistration.k8s.io/" + version + "/MutatingAdmissionPolicy"
		}
		policy := parse(t, user.script(t, command))["MutatingAdmissionPolicy mcgc-leader-keep-drained"]
		if policy == nil {
			return ""
		}
		return policy.GroupVersionKind().Version
	}
	assert.Empty(t, versionOfPolicy(asLeader))
	assert.Equal(t, "v1alpha1", versionOfPolicy(asLeader, "v1alpha1"))
	assert.Equal(t, "v1", versionOfPolicy(asLeader, "v1", "v1beta1"))
	assert.Empty(t, versionOfPolicy(asLeader+",admissionPolicy=false", "v1"))
	assert.Empty(t, versionOfPolicy(asLeader+",dryRun=true", "v1"))
	assert.Empty(t, versionOfPolicy(asMember, "v1"))
}

func TestTheAdmissionPolicyKeepsOnlyADrainByOrder(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	shell{dir: sandbox.Path()}.run(t, "go", "build", "-o", filepath.Join(bin, "mcgc"), "./cmd/mcgc")
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(folder, "manifests"), os.DirFS(sandbox.Path("manifests"))))
	const kustomization = "namespace: gc\nresources: [manifests/leader]\ncomponents: [manifests/keep-drained-v1beta1]"
	require.NoError(t, os.WriteFile(filepath.Join(folder, "kustomization.yaml"), []byte(kustomization), 0o600))

	for way, install := range map[string]string{
		"Helm":      "helm install mcgc charts/mcgc -n gc --create-namespace --set " + asLeader,
		"kustomize": "kubectl apply -k " + folder,
	} {
		t.Run(way, func(t *testing.T) {
			c := startClusterOn(t, sandbox.Plane{MutatingPolicies: true})
			admin := operator(t, c.Kubeconfig, bin)
			west := c.asMember(t, "west")
			c.add(t,
				sandbox.NewAnnounce("east"), sandbox.NewAnnounce("west"),
				sandbox.Export("east", "Service", "a", "web"), sandbox.Export("east", "Endpoints", "a", "web"),
				sandbox.Export("west", "Service", "a", "web"), sandbox.Export("west", "Endpoints", "a", "web"),
				sandbox.Serving(sandbox.Import("Endpoints", "a", "web"), sandbox.AddressOf("east")),
			)
			c.keepBeating(t, "east")
			const preview = "mcgc drain west --dry-run"
			assert.Regexp(t, "NoAdmissionPolicy.*upgrade the leader's Helm release", admin.script(t, preview))
			admin.script(t, install)
			assert.Contains(t, admin.script(t, preview), "If the only Pod of a/web goes before the next is ready")

			const byOrder = `{"mcgc/drained":"2040-01-01T00:00:00Z","mcgc/drained-by-order":"gc"}`
			const ready = `[{"addresses":[{"ip":"10.2.0.1"}],"ports":[{"port":80}]},` +
				`{"addresses":[{"ip":"10.2.0.2"}],"ports":[{"port":80}]}]`
			notReady := strings.ReplaceAll(ready, "addresses", "notReadyAddresses")
			// rewrite returns the marks and the addresses that are stored when the writer replaces a marked export.
			rewrite := func(writer *sandbox.Cluster, marks string) [2]string {
				export := sandbox.Export("west", "Endpoints", "a", "web")
				require.NoError(t, c.Merge(t.Context(), export, `{"metadata":{"annotations":null}}`))
				require.NoError(t, c.Merge(t.Context(), export, `{"metadata":{"annotations":`+marks+`}}`))
				current, err := c.Current(t.Context(), export)
				require.NoError(t, err)
				sandbox.With(export, "spec: {endpoints: {subsets: "+ready+"}}")
				export.SetResourceVersion(current.GetResourceVersion())
				require.NoError(t, writer.Update(t.Context(), export))
				return [2]string{sandbox.JSON(export, "metadata.annotations"), sandbox.JSON(export, "spec.endpoints.subsets")}
			}
			await(t, "the policy to be in force", func() bool { return rewrite(west, byOrder)[1] != ready })
			assert.Equal(t, [2]string{byOrder, notReady}, rewrite(west, byOrder))

			untouched := [2]string{"null", ready}
			assert.Equal(t, untouched, rewrite(c.Cluster, byOrder), "a person may undrain")
			assert.Equal(t, untouched, rewrite(west, `{"mcgc/drained":"2040-01-01T00:00:00Z"}`), "it is heard again")
			assert.Equal(t, untouched, rewrite(west, "null"))
		})
	}
}

// asMember returns a client that has only that member's token.
func (c cluster) asMember(t *testing.T, id string) *sandbox.Cluster {
	t.Helper()
	token, err := c.Admit(t.Context(), id)
	require.NoError(t, err)
	member := &sandbox.Cluster{Config: token}
	require.NoError(t, member.Rediscover())
	return member
}
