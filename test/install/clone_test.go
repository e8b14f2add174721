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
	names := append(strings.Fields(clone.run(t, "git", "tag", "--points-at", "HEAD")), clone.run(t, "git", "rev-parse", "HEAD")[:12])
	reported := shell{dir: t.TempDir()}.run(t, binary, "version")
	t.Log(reported)
	assert.True(t, slices.ContainsFunc(names, func(name string) bool { return strings.Contains(reported, name+",") }), "%q names none of %q", reported, names)
	assert.Contains(t, reported, builtFor)

	startClusterSet(t).assertSweeps(t, binary)
}
