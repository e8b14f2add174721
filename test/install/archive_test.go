//go:build install

package install_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const version = "v0.0.0-install"

const hostArchive = "mcgc_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH

// makeDist builds a release for this host, and returns a shell in the directory that has it as dist/.
func makeDist(t *testing.T) shell {
	t.Helper()
	platform := runtime.GOOS + "/" + runtime.GOARCH
	user := shell{dir: t.TempDir(), env: []string{"VERSION=" + version, "PLATFORMS=" + platform}}
	user.run(t, sandbox.Path("hack", "dist.sh"), "dist")

	var sums strings.Builder
	files := []string{
		hostArchive + ".tar.gz",
		"kubectl-" + hostArchive + ".tar.gz",
		"mcgc-0.0.0-install.tgz",
		"mcgc.yaml",
	}
	if _, err := exec.LookPath("syft"); err == nil {
		files = append(files, hostArchive+".spdx.json")
	}
	for _, name := range files {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(read(t, user.dir, "dist", name)), name)
	}
	require.Equal(t, sums.String(), string(read(t, user.dir, "dist", "checksums.txt")))
	return user
}

func TestArchive(t *testing.T) {
	release := makeDist(t)
	release.run(t, "tar", "-xzf", "dist/"+hostArchive+".tar.gz")
	unpacked := filepath.Join(release.dir, hostArchive)
	set := startClusterSet(t)
	kubectl := set.member.Kubectl(t.Context()).Path
	user := shell{dir: t.TempDir(), env: []string{
		"PATH=" + unpacked + string(os.PathListSeparator) + os.Getenv("PATH"), "KUBECONFIG=" + set.member.Kubeconfig,
	}}

	t.Run("reports its version", func(t *testing.T) {
		reported := user.run(t, filepath.Join(unpacked, "mcgc"), "version")
		assert.Contains(t, reported, "mcgc "+version+",")
		assert.Contains(t, reported, builtFor)
	})

	t.Run("lets the linker drop unused methods", func(t *testing.T) {
		binary, err := os.ReadFile(filepath.Join(unpacked, "mcgc"))
		require.NoError(t, err)
		runsTemplates := bytes.Contains(binary, []byte("text/template.(*state).evalField"))
		assert.False(t, runsTemplates, "a template may call any method, so the binary and its memory grow by a third")
	})

	t.Run("has the license and manifests that build", func(t *testing.T) {
		assert.FileExists(t, filepath.Join(unpacked, "LICENSE"))
		for _, role := range []string{"leader", "member"} {
			rendered := user.run(t, kubectl, "kustomize", filepath.Join(unpacked, "manifests", role))
			assert.Contains(t, rendered, "kind: Deployment")
		}
	})

	t.Run("works as a kubectl plugin", func(t *testing.T) {
		status := user.run(t, kubectl, "mcgc", "status", "--recheck=0")
		assert.Contains(t, status, "cluster ID east")
		assert.Regexp(t, `(?m)^acnp +1 +1 `, status, "one policy is live, and one is stale")
	})

	t.Run("reads as a kubectl plugin", func(t *testing.T) {
		for _, arguments := range [][]string{
			{"mcgc", "--help"},
			{"mcgc", "status", "--help"},
			{"mcgc", "evict", "--help"},
			{"mcgc", "check", "--help"},
			{"mcgc", "explain", "--help"},
		} {
			help := user.run(t, kubectl, arguments...)
			assert.Contains(t, help, "Usage:\n  kubectl mcgc ")
			assert.NotRegexp(t, `(?m)^ +mcgc |kubectl-mcgc`, help)
		}
	})

	t.Run("installs with krew", func(t *testing.T) {
		root, tools := t.TempDir(), t.TempDir()
		require.NoError(t, os.Symlink(locate(t, "krew.sh"), filepath.Join(tools, "kubectl-krew")))
		user := operator(t, set.member.Kubeconfig, tools, filepath.Join(root, "bin"))
		user.dir = release.dir
		user.env = append(user.env, "KREW_ROOT="+root, "KREW_NO_UPGRADE_CHECK=1")

		platform := runtime.GOOS + "_" + runtime.GOARCH
		user.script(t, strings.Replace(documented(t, "A workstation")[1], "linux_amd64", platform, 1))
		assert.Contains(t, user.script(t, "kubectl mcgc version"), "mcgc "+version+",")
		assert.Contains(t, user.script(t, "kubectl mcgc status --recheck=0"), "cluster ID east")
		assert.FileExists(t, filepath.Join(root, "store", "mcgc", version, "LICENSE"))
	})

	t.Run("has a chart that names the release's image", func(t *testing.T) {
		chart := filepath.Join(release.dir, "dist", "mcgc-0.0.0-install.tgz")
		admin := operator(t, set.member.Kubeconfig)
		admin.script(t, "helm lint --strict "+chart+" --set role=leader,image.repository=example.com/mcgc")
		admin.script(t, "helm install mcgc "+chart+" -n mcgc-system --create-namespace "+
			"--set role=member,image.repository=example.com/mcgc")
		deployment := set.member.deployment(t, "mcgc-member")
		assert.Equal(t, "example.com/mcgc:"+version, deployment.Spec.Template.Spec.Containers[0].Image)
	})

	t.Run("sweeps", func(t *testing.T) { set.assertSweeps(t, filepath.Join(unpacked, "mcgc")) })
}
