//go:build install

package install_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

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
	return startClusterOn(t, sandbox.Plane{})
}

func startClusterOn(t *testing.T, plane sandbox.Plane) cluster {
	t.Helper()
	plane.CRDs = sandbox.Path("examples", "crds.yaml")
	clusters, err := plane.Start(t.TempDir(), "only")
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
	membership := sandbox.ClusterSet(sandbox.MemberNamespace, "east", token.Host, leaderSecret)
	require.NoError(t, member.Add(t.Context(), membership))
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
