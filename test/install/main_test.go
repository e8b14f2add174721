//go:build install

// Package install_test installs mcgc in each documented way, and uses it on real
// API servers from outside the checkout.
package install_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestMain(m *testing.M) {
	ctrllog.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

// shell runs programs in a directory, with some variables set.
type shell struct {
	dir string
	env []string
}

// run returns the standard output of a program that must succeed.
func (s shell) run(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	var log bytes.Buffer
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir, command.Stderr = s.dir, &log
	command.Env = append(command.Environ(), s.env...)
	output, err := command.Output()
	require.NoError(t, err, "%s\n%s%s", command, output, &log)
	return strings.TrimSpace(string(output))
}

// cluster is a control plane with its file of examples/ loaded.
type cluster struct {
	*sandbox.Cluster
	role     string
	examples []sandbox.Object
}

type clusterSet struct{ leader, member cluster }

func startClusterSet(t *testing.T) clusterSet {
	t.Helper()
	leader, member, err := sandbox.Plane{CRDs: sandbox.Path("examples", "crds.yaml")}.StartPair(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(leader.Stop)
	t.Cleanup(member.Stop)

	load := func(c *sandbox.Cluster, role string) cluster {
		examples, err := c.Load(t.Context(), sandbox.Path("examples", role+".yaml"))
		require.NoError(t, err)
		return cluster{c, role, examples}
	}
	set := clusterSet{load(leader, "leader"), load(member, "member")}
	token, err := leader.Admit(t.Context(), "east")
	require.NoError(t, err)
	require.NoError(t, member.Join(t.Context(), "east", token))
	return set
}

// assertSweeps checks that the binary deletes the garbage, and nothing else. The
// member's sweep deletes on the leader too, so both roles run before the check.
func (s clusterSet) assertSweeps(t *testing.T, binary string) {
	t.Helper()
	for _, c := range []cluster{s.leader, s.member} {
		user := shell{dir: t.TempDir(), env: []string{"KUBECONFIG=" + c.Kubeconfig}}
		user.run(t, binary, "--role="+c.role, "--once", "--grace=1s")
	}
	s.assertSwept(t)
}

func (s clusterSet) assertSwept(t *testing.T) {
	t.Helper()
	for _, c := range []cluster{s.leader, s.member} {
		var garbage, gone []string
		for _, object := range c.examples {
			if object.GetLabels()["example"] == "garbage" {
				garbage = append(garbage, sandbox.Name(object))
			}
			current, err := c.Current(t.Context(), object)
			require.NoError(t, err)
			if current == nil {
				gone = append(gone, sandbox.Name(object))
			}
		}
		require.NotEmpty(t, garbage, c.role)
		assert.Equal(t, garbage, gone, c.role)
	}
}

var builtFor = fmt.Sprintf(" for %s/%s", runtime.GOOS, runtime.GOARCH)
