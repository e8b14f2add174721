// Package clusterset runs a whole ClusterSet for a test: a leader and the members
// east and west, each with Antrea's controller or its stand-in, and mcgc as the
// manifests install it.
//
//	set := suite.Start(t)
//	set.East.Export("web")
//	set.East.CutOff()
//	set.West.AwaitTraffic("web", "east")
//
// Its methods end the test if they fail.
package clusterset

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/nodes"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Namespace is where a test's Services are.
const Namespace = "shop"

// Suite is what all ClusterSets of a test run share.
type Suite struct {
	// Mcgc is the binary to test.
	Mcgc string
	// Releases has the real Antrea of each cluster. Without it, the stand-in runs.
	Releases map[string]Release
	Plane    sandbox.Plane
	// Settings is YAML for the members' controllers. The stand-in knows those of standin.Settings.
	Settings string
	// AgentSettings is YAML for the members' antrea-config, under multicluster. NoConfig leaves that ConfigMap out.
	AgentSettings string
	NoConfig      bool
	// NoGateways annotates no Node.
	NoGateways bool
	// SecondLeader adds the context new: a leader with a ClusterSet, and no member yet.
	SecondLeader bool
	// Images gives each cluster a real Node, which has them. That needs the namespaces of nodes.Isolate.
	Images []nodes.Image
}

// Set is a running ClusterSet.
type Set struct {
	Suite
	Leader     *Site
	East, West *Member
	// NewLeader is nil without SecondLeader.
	NewLeader *Site

	// t is the test or subtest that is running now.
	t *testing.T
	// rootT is the test that started the ClusterSet.
	rootT *testing.T
	ctx   context.Context
	// dir is the working directory of commands. It has a copy of manifests/ and charts/.
	dir string
}

// Start returns a ClusterSet whose members are ready, and know each other's
// Gateways. It has no Services and no mcgc yet, and ends with the test.
func (suite Suite) Start(t *testing.T) *Set {
	s := &Set{Suite: suite, t: t, rootT: t, ctx: context.WithoutCancel(t.Context()), dir: t.TempDir()}
	s.Settings = cmp.Or(s.Settings, "enableStretchedNetworkPolicy: true")
	for _, folder := range []string{"manifests", "charts"} {
		s.ok(os.CopyFS(s.Path(folder), os.DirFS(sandbox.Path(folder))))
	}
	if s.hasNodes() {
		s.Plane = nodes.Plane(s.Plane)
	}
	s.Plane.ServiceCIDRs = map[string]string{"east": "10.97.0.0/16", "west": "10.98.0.0/16"}
	names := []string{"leader", "east", "west"}
	if s.SecondLeader {
		names = append(names, "new")
	}
	s.Plane.OwnCRDs = map[string]string{}
	for name, release := range s.Releases {
		s.Plane.OwnCRDs[name] = release.CRDs
	}
	clusters, err := s.Plane.Start(s.dir, names...)
	s.ok(err)
	contexts := map[string]*rest.Config{}
	for name, cluster := range clusters {
		t.Cleanup(cluster.Stop)
		contexts[name] = cluster.Operator
	}
	s.ok(sandbox.WriteContexts(s.kubeconfig(), "", contexts))

	s.Leader = s.newLeader("leader", clusters["leader"])
	if s.SecondLeader {
		s.NewLeader = s.newLeader("new", clusters["new"])
	}
	s.East = s.newMember("east", clusters["east"])
	s.West = s.newMember("west", clusters["west"])
	for member, other := range map[*Member]*Member{s.East: s.West, s.West: s.East} {
		s.Await(member.Name+" to be ready", func() bool {
			knowsGateway := s.NoGateways || member.Find(sandbox.ClusterInfoImport(other.Name)) != nil
			return knowsGateway && sandbox.Ready(member.ClusterSet())
		})
	}
	return s
}

func (s *Set) newLeader(name string, cluster *sandbox.Cluster) *Site {
	leader := s.newSite(name, "leader", sandbox.LeaderNamespace, cluster)
	if s.hasNodes() {
		leader.startNode()
	}
	leader.Create(sandbox.Namespace(sandbox.LeaderNamespace))
	leader.Create(leader.clusterSet("hub", "{clusterID: hub}"))
	leader.Create(sandbox.In(sandbox.LeaderNamespace, sandbox.Settings(s.Settings)))
	leader.installAntrea()
	return leader
}

// Path is that of a file in the working directory of commands.
func (s *Set) Path(name string) string { return filepath.Join(s.dir, name) }

// Run runs a subtest on the same ClusterSet, which saves starting another.
// The subtest must leave the ClusterSet healthy for the next one.
func (s *Set) Run(name string, test func(t *testing.T)) {
	passed := s.rootT.Run(name, func(t *testing.T) {
		s.t = t
		test(t)
	})
	s.t = s.rootT
	if !passed {
		s.t.FailNow()
	}
}

// Real reports whether Antrea's own controller runs.
func (suite Suite) Real() bool { return suite.Releases != nil }

// Sites returns the leader and both members.
func (s *Set) Sites() []*Site { return []*Site{s.Leader, s.East.Site, s.West.Site} }

// Policy exports an ACNP, as an admin does on the leader, and returns the export.
// Each change is YAML that is merged into the policy's spec.
func (s *Set) Policy(name string, changes ...string) sandbox.Object {
	export := sandbox.New(sandbox.Group+"/v1alpha1", "ResourceExport", sandbox.LeaderNamespace, name, fmt.Sprintf(`spec:
  kind: AntreaClusterNetworkPolicy
  name: %s
  clusterNetworkPolicy: {priority: 1, tier: %s, appliedTo: [{namespaceSelector: {}}]}`, name, tier))
	for _, change := range changes {
		sandbox.With(export, "spec: {clusterNetworkPolicy: {"+change+"}}")
	}
	s.Leader.Create(export)
	return export
}

func (s *Set) ok(err error) {
	s.t.Helper()
	require.NoError(s.t, err)
}
