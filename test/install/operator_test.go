//go:build install

package install_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// locating keeps two tests from fetching one program at once.
var locating sync.Mutex

// locate runs a script in hack/ that prints a path.
func locate(t *testing.T, script string, arguments ...string) string {
	t.Helper()
	locating.Lock()
	defer locating.Unlock()
	return shell{}.run(t, sandbox.Path("hack", script), arguments...)
}

// noCluster is a kubeconfig that keeps a command from the developer's own cluster.
const noCluster = os.DevNull

// operator is a shell in the checkout, with helm, kubectl and the further directories on its PATH.
func operator(t *testing.T, kubeconfig string, dirs ...string) shell {
	t.Helper()
	home := t.TempDir()
	path := slices.Concat(dirs, []string{
		locate(t, "servers.sh"),
		filepath.Dir(locate(t, "helm.sh")),
		os.Getenv("PATH"),
	})
	return shell{dir: sandbox.Path(), env: []string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
		"KUBECONFIG=" + kubeconfig,
		"HOME=" + home,
		"GIT_ALLOW_PROTOCOL=file",
	}}
}

// script runs commands that must all succeed.
func (s shell) script(t *testing.T, commands string) string {
	t.Helper()
	return s.run(t, "sh", "-ec", commands)
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return content
}

// documented returns the code blocks under a heading of docs/install.md.
func documented(t *testing.T, heading string) (blocks []string) {
	t.Helper()
	_, section, _ := strings.Cut(string(read(t, sandbox.Path("docs", "install.md"))), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	for _, match := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, strings.ReplaceAll(match[1], "REGISTRY", "example.com"))
	}
	require.NotEmpty(t, blocks, "docs/install.md has no code under %q", heading)
	return blocks
}
