//go:build install

package install_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// The clone has what is committed, so this also finds a file that was never added.
func TestGoInstallFromAClone(t *testing.T) {
	bin := t.TempDir()
	// An empty GOFLAGS would give way to `go env -w`, so name Go's default.
	clone := shell{dir: t.TempDir(), env: []string{"GOBIN=" + bin, "GOFLAGS=-buildvcs=auto"}}
	clone.run(t, "git", "clone", "file://"+sandbox.Path(), ".")
	clone.run(t, "go", "install", "./cmd/mcgc")
	binary := filepath.Join(bin, "mcgc")

	// Go names a build after its tag, or else after its commit.
	tags := strings.Fields(clone.run(t, "git", "tag", "--points-at", "HEAD"))
	commit := clone.run(t, "git", "rev-parse", "HEAD")[:12]
	names := append([]string{commit}, tags...)
	reported := shell{dir: t.TempDir()}.run(t, binary, "version")
	t.Log(reported)
	isReported := func(name string) bool { return strings.HasSuffix(reported, name) }
	assert.True(t, slices.ContainsFunc(names, isReported), "%q names none of %q", reported, names)
	assert.Contains(t, reported, "mcgc "+locate(t, "version.sh")+",")
	assert.Contains(t, reported, builtFor)

	startClusterSet(t).assertSweeps(t, binary)
}

// Unlike a build in a clone, this packs the module, and refuses one with a replace directive.
func TestGoInstallFromAGitURL(t *testing.T) {
	const module = "github.com/multicluster-gc/mcgc"
	remote, bin := t.TempDir(), t.TempDir()
	user := shell{dir: t.TempDir(), env: []string{
		"GOBIN=" + bin,
		"GONOPROXY=" + module,
		"GONOSUMDB=" + module,
		"GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + remote + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
	}}
	user.run(t, "git", "init", "--bare", "--initial-branch=main", remote)
	user.run(t, "git", "-C", remote, "fetch", "--update-shallow", sandbox.Path(), "HEAD:refs/heads/main")
	user.script(t, documented(t, "A workstation")[0])

	binary := filepath.Join(bin, "mcgc")
	assert.Regexp(t, `^mcgc \d+\.\d+\.\d+, .* from source v`, user.run(t, binary, "version"))
	startClusterSet(t).assertSweeps(t, binary)
}
