//go:build traffic

// Package traffic runs mcgc's image in real Pods, and judges it by real requests. A leader and two members each
// have a Node. Antrea exports Pod addresses, and kube-proxy balances over them: there is no antrea-agent, so no
// packet passes a Gateway or a policy.
//
// The clusters have Antrea's own controller if ANTREA_MC_CONTROLLER is set, and its stand-in otherwise.
package traffic

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/test/nodes"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// builtVariable names the folder in which the run outside the namespaces has left what it built.
const builtVariable = "MCGC_TEST_BUILT"

// built is the path of a file in that folder.
func built(name string) string { return filepath.Join(os.Getenv(builtVariable), name) }

// TestMain runs twice. The first run builds, and starts the second, which runs the tests inside the namespaces.
func TestMain(m *testing.M) {
	if nodes.Isolated() {
		ctrllog.SetLogger(logr.Discard())
		os.Exit(m.Run())
	}
	if err := nodes.CanIsolate(); err != nil {
		fmt.Println("Skipped: real Pods and real requests, since", err) // .ci/run looks for the first word
		return
	}
	code, err := buildAndIsolate()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot set up the tests:", err)
		code = 1
	}
	os.Exit(code)
}

func buildAndIsolate() (code int, err error) {
	assets, _, err := sandbox.Current().Programs()
	if err != nil {
		return 0, err
	}
	if err := nodes.CheckPrograms(assets); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "mcgc-traffic-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	if err := os.Setenv(builtVariable, dir); err != nil {
		return 0, err
	}
	if err := build(dir); err != nil {
		return 0, err
	}
	path := strings.Join([]string{dir, os.Getenv("PATH")}, string(os.PathListSeparator))
	if err := os.Setenv("PATH", path); err != nil {
		return 0, err
	}
	return nodes.Isolate()
}

// buildScript takes a folder and an architecture. hack/image.sh is all that `make image` runs.
const buildScript = `export VERSION="${VERSION:-$(hack/version.sh)}"
helm=$(hack/helm.sh)
ln -s "$helm" "$1/helm"
ARCHITECTURES="$2" hack/image.sh "$1"
tar -C "$1/image" -cf "$1/mcgc.tar" .
hack/compile.sh "linux/$2" "$1/mcgc"`

// buildOldScript is the same for the commit that follows them. It leaves all in the folder old.
const buildOldScript = `mkdir "$1/old"
git archive "$3" | tar -xC "$1/old"
cd "$1/old"
export VERSION=old SOURCE_DATE_EPOCH=0
ARCHITECTURES="$2" hack/image.sh .
tar -C image -cf mcgc.tar .
hack/compile.sh "linux/$2" mcgc`

// build leaves helm, mcgc, the workload and the images of those two in dir, and the last release in dir/old.
func build(dir string) error {
	for _, text := range []string{buildScript, buildOldScript} {
		script := exec.Command("sh", "-ec", text, "build", dir, runtime.GOARCH, sandbox.LastRelease)
		script.Dir = sandbox.Path()
		script.Stderr = os.Stderr
		if err := script.Run(); err != nil {
			return fmt.Errorf("cannot build mcgc and its image: %w", err)
		}
	}
	return nodes.BuildWorkload(built("workload"), built("workload.tar"))
}
