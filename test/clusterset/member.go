package clusterset

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const tier = "securityops"

var gatewayIPs = map[string]string{"east": "192.0.2.10", "west": "192.0.2.20"}

// podAddresses has the address of the endpoint that Export gives each of a member's Services.
var podAddresses = map[string]string{"east": "192.0.2.3", "west": "192.0.2.4"}

// Member is a member cluster. Its Name is its cluster ID.
type Member struct {
	*Site
	leaderRelay *relay
	// hasMirror is set if Kubernetes mirrors the member's Endpoints into EndpointSlices.
	hasMirror bool
}

func (s *Set) newMember(id string, cluster *sandbox.Cluster) *Member {
	m := &Member{Site: s.newSite(id, "member", sandbox.MemberNamespace, cluster)}
	var err error
	leaderAddress := strings.Trim(strings.TrimPrefix(s.Leader.Config.Host, "https://"), "/")
	m.leaderRelay, err = startRelay(leaderAddress)
	s.ok(err)
	s.t.Cleanup(m.leaderRelay.close)

	m.Create(sandbox.Namespace(Namespace), sandbox.Tier(tier), sandbox.Settings(s.Settings))
	if !s.NoConfig {
		m.Create(sandbox.AntreaConfig(s.AgentSettings))
	}
	m.addNode()
	m.startMirror()
	m.IssueToken("leader-token")
	m.Create(m.clusterSet(id, m.leaderJSON("leader-token")))
	m.installAntrea()
	return m
}

// addNode gives the member its one Node. Without a kubelet, that is only an object.
func (m *Member) addNode() {
	node := sandbox.Node("node", gatewayIPs[m.Name], true)
	if m.set.hasNodes() {
		m.startNode()
		node.SetName(m.Node.Name)
	} else {
		m.Create(node)
	}
	if !m.set.NoGateways {
		const gateway = `{"metadata": {"annotations": {"multicluster.antrea.io/gateway": "true"}}}`
		m.set.ok(m.Merge(m.set.ctx, node, gateway))
	}
}

func (m *Member) leaderJSON(secret string) string {
	return fmt.Sprintf(`{"clusterID": "hub", "server": "https://%s", "secret": %q}`, m.leaderRelay.address(), secret)
}

// IssueToken gives the member a Secret of that name with a token for the leader.
func (m *Member) IssueToken(secret string) { m.issueToken(m.Name, secret) }

func (m *Member) issueToken(id, secret string) {
	credentials, err := m.set.Leader.Admit(m.set.ctx, id)
	m.set.ok(err)
	object := sandbox.TokenSecret(credentials)
	object.SetName(secret)
	m.Create(object)
}

// UseToken has the member's ClusterSet name another Secret.
func (m *Member) UseToken(secret string) {
	m.set.ok(m.Merge(m.set.ctx, m.ClusterSet(), `{"spec": {"leaders": [`+m.leaderJSON(secret)+`]}}`))
}

// Export creates Services that have a Pod and a ready endpoint, and exports them.
func (m *Member) Export(names ...string) {
	endpoints := fmt.Sprintf("endpoints: [{addresses: [%s], conditions: {ready: true}}]", podAddresses[m.Name])
	for _, name := range names {
		m.Create(
			sandbox.Labelled(sandbox.Pod(Namespace, name), "app", name),
			sandbox.PlainService(Namespace, name),
			sandbox.With(sandbox.ReadySlice(Namespace, name), endpoints),
			sandbox.ServiceExport(Namespace, name),
		)
	}
}

// Unexport deletes the Services' ServiceExports.
func (m *Member) Unexport(names ...string) {
	for _, name := range names {
		m.Remove(sandbox.ServiceExport(Namespace, name))
	}
}

// Discard removes all that Export has made.
func (m *Member) Discard(name string) {
	for _, object := range []sandbox.Object{
		sandbox.ServiceExport(Namespace, name),
		sandbox.PlainService(Namespace, name),
		sandbox.ReadySlice(Namespace, name),
		sandbox.Pod(Namespace, name),
	} {
		m.set.ok(m.Purge(m.set.ctx, object))
	}
}

// Exports returns the member's exports on the leader.
func (m *Member) Exports() []sandbox.Object {
	return slices.DeleteFunc(m.set.Leader.Objects(sandbox.Exports), func(export sandbox.Object) bool {
		return sandbox.Field(export, "spec", "clusterID") != m.Name
	})
}

// CutOff breaks the member's connection to the leader, for both Antrea and mcgc.
func (m *Member) CutOff() { m.leaderRelay.setOpen(false) }

// Reconnect undoes CutOff.
func (m *Member) Reconnect() { m.leaderRelay.setOpen(true) }

// AdmitNewcomers sets whether the member can open new connections to the leader.
// Antrea keeps the connection that it already has.
func (m *Member) AdmitNewcomers(admit bool) { m.leaderRelay.refusesNew.Store(!admit) }

// AwaitHeartbeat waits until the leader hears the member again.
func (m *Member) AwaitHeartbeat() {
	m.set.t.Helper()
	last := m.Heartbeat()
	m.set.Await("a heartbeat of "+m.Name, func() bool { return m.Heartbeat() != last })
}

// Heartbeat is the time of the member's last heartbeat, as its announce has it. It is empty before the first.
func (m *Member) Heartbeat() string {
	announce := m.set.Leader.Find(sandbox.NewAnnounce(m.Name))
	return announce.GetAnnotations()["touch-ts"]
}

// JoinAs has a member that has left join again, with that ID and its token.
func (m *Member) JoinAs(id string) {
	m.Remove(sandbox.New("v1", "Secret", sandbox.MemberNamespace, "leader-token", ""))
	m.issueToken(id, "leader-token")
	m.Create(m.clusterSet(id, m.leaderJSON("leader-token")))
}

// ServeGroups has the member serve ClusterGroups.
func (m *Member) ServeGroups() {
	m.Create(sandbox.GroupCRD())
	m.Shell(0, "kubectl wait --for=condition=Established crd/clustergroups.crd.antrea.io")
	m.set.Await("ClusterGroups on "+m.Name, func() bool {
		_, err := m.RESTMapper().RESTMapping(sandbox.Groups, "v1beta1")
		return err == nil
	})
}

// Realize writes an imported policy's status, as antrea-controller would. That does not run in the tests.
func (m *Member) Realize(policy, phase string, realized, desired int) {
	m.AwaitPresent(sandbox.Policy(policy))
	current := m.Find(sandbox.Policy(policy))
	status := fmt.Sprintf(
		`{"status": {"phase": %q, "observedGeneration": %d, "currentNodesRealized": %d, "desiredNodesRealized": %d}}`,
		phase, current.GetGeneration(), realized, desired)
	m.set.ok(m.Cluster.Status().Patch(m.set.ctx, current, client.RawPatch(types.MergePatchType, []byte(status))))
}
