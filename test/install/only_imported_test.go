//go:build install

package install_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestTheAdmissionPolicyLetsAMemberWriteOnlyWhatIsImported(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "mcgc")
	shell{dir: sandbox.Path()}.run(t, "go", "build", "-o", binary, "./cmd/mcgc")
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(folder, "manifests"), os.DirFS(sandbox.Path("manifests"))))
	const kustomization = "namespace: gc\nresources: [manifests/overlays/repair]\ncomponents: [manifests/only-imported]"
	require.NoError(t, os.WriteFile(filepath.Join(folder, "kustomization.yaml"), []byte(kustomization), 0o600))

	for way, install := range map[string]string{
		"Helm":      "helm install mcgc charts/mcgc -n gc --create-namespace --set repair=true," + asMember,
		"kustomize": "kubectl apply -k " + folder,
	} {
		t.Run(way, func(t *testing.T) {
			ctx := t.Context()
			c := startCluster(t)
			admin := operator(t, c.Kubeconfig)
			admin.script(t, install)
			c.add(t, sandbox.Namespace("a"))
			token, err := c.Token(ctx, "gc", "mcgc-member")
			require.NoError(t, err)
			mcgc := &sandbox.Cluster{Config: token}
			require.NoError(t, mcgc.Rediscover())

			const refusal = "mcgc may write one only if its name begins with"
			await(t, "the policy to be in force", func() bool {
				return mcgc.Add(ctx, sandbox.PlainService("a", "probe"), client.DryRunAll) != nil
			})
			for _, own := range []sandbox.Object{
				sandbox.PlainService("a", "own"),
				sandbox.New("v1", "Endpoints", "a", "own", ""),
				sandbox.New("crd.antrea.io/v1beta1", "ClusterNetworkPolicy", "", "own", "spec: {priority: 1}"),
				sandbox.New("v1", "ConfigMap", "gc", "own", ""),
			} {
				assert.ErrorContains(t, mcgc.Add(ctx, own.DeepCopy()), refusal)
				c.add(t, own)
				assert.ErrorContains(t, mcgc.Merge(ctx, own.DeepCopy(), `{"metadata":{"labels":{"a":"b"}}}`), refusal)
				assert.ErrorContains(t, mcgc.Delete(ctx, own), refusal)
			}

			garbage := []sandbox.Object{sandbox.Service("a", "old"), sandbox.Policy("old")}
			c.add(t, garbage...)
			kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
			require.NoError(t, sandbox.WriteKubeconfig(kubeconfig, token))
			operator(t, kubeconfig).script(t,
				binary+" --role=member --once --grace=0s --force=NoClusterSet --state-namespace=gc")
			for _, object := range garbage {
				assert.False(t, c.has(t, object), sandbox.Name(object))
			}
			assert.Contains(t, admin.script(t, "kubectl -n gc get configmaps"), "mcgc-history-")
		})
	}
}
