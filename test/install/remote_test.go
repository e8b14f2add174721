//go:build install

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// gitURL names a repository that has manifests/ on its branch main.
type gitURL string

// publish commits the manifests as they are now, so that a test need not wait for a commit.
func publish(t *testing.T) gitURL {
	t.Helper()
	repository := shell{dir: t.TempDir()}
	require.NoError(t, os.CopyFS(filepath.Join(repository.dir, "manifests"), os.DirFS(sandbox.Path("manifests"))))
	repository.script(t, "git init -b main; git add .; "+
		"git -c user.name=test -c user.email=test@example.com -c commit.gpgSign=false commit -m Publish")
	return gitURL("file://" + repository.dir)
}

// kustomization writes one in a folder of its own, and returns that folder.
func (url gitURL) kustomization(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	text = strings.ReplaceAll(text, "https://github.com/multicluster-gc/mcgc", string(url))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(text), 0o600))
	return dir
}

// sample is the documented kustomization, for another base, and with the namespaces gc and antreaNamespace.
func sample(t *testing.T, base, antreaNamespace string) string {
	t.Helper()
	adapt := strings.NewReplacer(
		"manifests/member?", "manifests/"+base+"?",
		"mcgc-system", "gc",
		"kube-system", antreaNamespace,
	)
	return adapt.Replace(documented(t, "kustomize")[0])
}

func TestEveryBaseTakesEverySetting(t *testing.T) {
	t.Parallel()
	user, url := operator(t, noCluster), publish(t)
	for _, base := range []string{
		"leader", "member", "leader/job", "member/job", "overlays/repair", "overlays/leader-repair",
		"overlays/audit/leader", "overlays/audit/member", "overlays/report-only/leader", "overlays/report-only/member",
	} {
		t.Run(base, func(t *testing.T) {
			text := user.script(t, "kubectl kustomize "+url.kustomization(t, sample(t, base, "antrea")))
			assert.NotRegexp(t, "mcgc-system|kube-system|antrea-multicluster|leader-token|mcgc-install", text)
			objects := parse(t, text)
			container := objects.workload(t).Containers[0]
			assert.Equal(t, "example.com/mcgc:latest", container.Image)
			assert.Contains(t, container.Args, "--namespace=antrea")

			moved := strings.NewReplacer(
				"mcgc-system", "gc",
				"kube-system", "antrea",
				"antrea-multicluster", "antrea",
				"leader-token", leaderSecret,
			)
			want := moved.Replace(strings.Join(user.kustomize(t, base).rights(t), "\n"))
			assert.ElementsMatch(t, strings.Split(want, "\n"), objects.rights(t))
			for name, object := range objects {
				if strings.HasSuffix(object.GetKind(), "Binding") {
					subject := as[rbacv1.RoleBinding](t, object).Subjects[0]
					assert.Contains(t, objects, "ServiceAccount "+subject.Namespace+"/"+subject.Name, name)
				}
			}
		})
	}
}

func TestNamespaceAloneLeavesAntreasWhereItIs(t *testing.T) {
	t.Parallel()
	const project = "https://github.com/multicluster-gc/mcgc//manifests/"
	const kustomization = "namespace: gc\n" +
		"resources: ['" + project + "leader?ref=main']\n" +
		"components: ['" + project + "monitoring?ref=main']"
	dir := publish(t).kustomization(t, kustomization)
	objects := parse(t, operator(t, noCluster).script(t, "kubectl kustomize "+dir))
	for _, name := range []string{
		"Namespace gc",
		"Role gc/mcgc-leader",
		"Role antrea-multicluster/mcgc-leader",
		"ServiceMonitor gc/mcgc",
	} {
		assert.Contains(t, objects, name)
	}
	binding := as[rbacv1.RoleBinding](t, objects["RoleBinding antrea-multicluster/mcgc-leader"])
	assert.Equal(t, "gc", binding.Subjects[0].Namespace)
}

func TestAMisspeltSettingIsRefused(t *testing.T) {
	t.Parallel()
	repository := publish(t)
	misspelt := strings.Replace(sample(t, "member", "antrea"), "leaderSecret", "leadersecret", 1)
	dir := repository.kustomization(t, misspelt)
	assert.Contains(t, operator(t, noCluster).refusal(t, "kubectl kustomize "+dir), "data.leaderSecret")
}
