//go:build install

package install_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const version = "v0.0.0-install"

// unpackArchive builds the host's archive, and returns the directory in it.
func unpackArchive(t *testing.T) string {
	t.Helper()
	user := shell{dir: t.TempDir(), env: []string{"VERSION=" + version, "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH}}
	user.run(t, sandbox.Path("hack", "dist.sh"), ".")

	name := fmt.Sprintf("mcgc_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
	archive, err := os.ReadFile(filepath.Join(user.dir, name+".tar.gz"))
	require.NoError(t, err)
	checksums, err := os.ReadFile(filepath.Join(user.dir, "checksums.txt"))
	require.NoError(t, err)
	require.Equal(t, fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name), string(checksums))

	user.run(t, "tar", "-xzf", name+".tar.gz")
	return filepath.Join(user.dir, name)
}

func TestArchive(t *testing.T) {
	unpacked := unpackArchive(t)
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

	t.Run("has the license and manifests that build", func(t *testing.T) {
		assert.FileExists(t, filepath.Join(unpacked, "LICENSE"))
		for _, role := range []string{"leader", "member"} {
			assert.Contains(t, user.run(t, kubectl, "kustomize", filepath.Join(unpacked, "manifests", role)), "kind: Deployment")
		}
	})

	t.Run("works as a kubectl plugin", func(t *testing.T) {
		status := user.run(t, kubectl, "mcgc", "status", "--role=member")
		assert.Contains(t, status, "cluster ID east")
		assert.Regexp(t, `(?m)^acnp +1 +1 `, status, "one policy is live, and one is stale")
	})

	t.Run("reads as a kubectl plugin", func(t *testing.T) {
		for _, arguments := range [][]string{{"mcgc", "--help"}, {"mcgc", "status", "--help"}, {"mcgc", "evict", "--help"}} {
			help := user.run(t, kubectl, arguments...)
			assert.Contains(t, help, "Usage:\n  kubectl mcgc ")
			assert.NotRegexp(t, `(?m)^ +mcgc |kubectl-mcgc`, help)
		}
	})

	t.Run("sweeps", func(t *testing.T) { set.assertSweeps(t, filepath.Join(unpacked, "mcgc")) })
}
