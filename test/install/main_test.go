//go:build install

// Package install_test installs mcgc in each documented way, and uses it on real
// API servers from outside the checkout.
package install_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/wait"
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
	output, complaints, err := s.try(t, program, arguments...)
	require.NoError(t, err, "%s %q\n%s%s", program, arguments, output, complaints)
	return strings.TrimSpace(output)
}

// refusal returns the standard error of a command that must fail.
func (s shell) refusal(t *testing.T, command string) string {
	t.Helper()
	_, complaints, err := s.try(t, "sh", "-c", command)
	require.Error(t, err, command)
	return complaints
}

func (s shell) try(t *testing.T, program string, arguments ...string) (output, complaints string, err error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir, command.Stdout, command.Stderr = s.dir, &stdout, &stderr
	command.Env = append(command.Environ(), s.env...)
	err = command.Run()
	return stdout.String(), stderr.String(), err
}

// await polls until the condition holds. The limit is only there to end a test that has failed.
func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	holds := func(context.Context) (bool, error) { return condition(), nil }
	require.NoError(t, wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, 3*time.Minute, true, holds), "waiting for "+what)
}

// cluster is a control plane with its file of examples/ loaded.
type cluster struct {
	*sandbox.Cluster
	role     string
	examples []sandbox.Object
}

// leaderSecret is not the name that the manifests assume.
const leaderSecret = "member-east-token"

// startCluster starts a control plane that has the CRDs, and Antrea's leader namespace.
func startCluster(t *testing.T) cluster {
	t.Helper()
	clusters, err := sandbox.Plane{CRDs: sandbox.Path("examples", "crds.yaml")}.Start(t.TempDir(), "only")
	require.NoError(t, err)
	t.Cleanup(clusters["only"].Stop)
	c := cluster{Cluster: clusters["only"]}
	c.add(t, sandbox.Namespace(sandbox.LeaderNamespace))
	return c
}

func (c cluster) add(t *testing.T, objects ...sandbox.Object) {
	t.Helper()
	for _, object := range objects {
		require.NoError(t, c.Add(t.Context(), object))
	}
}

func (c cluster) has(t *testing.T, object sandbox.Object) bool {
	t.Helper()
	current, err := c.Current(t.Context(), object)
	require.NoError(t, err)
	return current != nil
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
	secret := sandbox.TokenSecret(token)
	secret.SetName(leaderSecret)
	require.NoError(t, member.Add(t.Context(), secret))
	require.NoError(t, member.Add(t.Context(), sandbox.ClusterSet(sandbox.MemberNamespace, "east", token.Host, leaderSecret)))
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
			if !c.has(t, object) {
				gone = append(gone, sandbox.Name(object))
			}
		}
		require.NotEmpty(t, garbage, c.role)
		assert.Equal(t, garbage, gone, c.role)
	}
}

var builtFor = fmt.Sprintf(" for %s/%s", runtime.GOOS, runtime.GOARCH)
