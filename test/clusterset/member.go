package clusterset

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const tier = "securityops"

var gatewayIPs = map[string]string{"east": "192.0.2.10", "west": "192.0.2.20"}

// Member is a member cluster. Its Name is its cluster ID.
type Member struct {
	*Site
	link *relay
}

func (s *Set) newMember(id string, cluster *sandbox.Cluster) *Member {
	m := &Member{Site: s.newSite(id, "member", sandbox.MemberNamespace, cluster)}
	var err error
	m.link, err = startRelay(strings.Trim(strings.TrimPrefix(s.Leader.Config.Host, "https://"), "/"))
	s.ok(err)
	s.t.Cleanup(m.link.close)

	m.Create(sandbox.Namespace(Namespace), sandbox.Tier(tier), sandbox.Settings(s.Settings))
	m.Create(sandbox.Annotated(sandbox.Node("node", gatewayIPs[id], true), "multicluster.antrea.io/gateway", "true"))
	m.IssueToken("leader-token")
	m.Create(m.clusterSet(id, m.leaderBy("leader-token")))
	m.installAntrea()
	return m
}

func (m *Member) leaderBy(secret string) string {
	return fmt.Sprintf(`{"clusterID": "hub", "server": "https://%s", "secret": %q}`, m.link.address(), secret)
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
	m.set.ok(m.Merge(m.set.ctx, m.ClusterSet(), `{"spec": {"leaders": [`+m.leaderBy(secret)+`]}}`))
}

// Export creates Services that have a Pod and a ready endpoint, and exports them.
func (m *Member) Export(names ...string) {
	for _, name := range names {
		m.Create(sandbox.Labelled(sandbox.Pod(Namespace, name), "app", name),
			sandbox.PlainService(Namespace, name), sandbox.ReadySlice(Namespace, name), sandbox.ServiceExport(Namespace, name))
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
		sandbox.ServiceExport(Namespace, name), sandbox.PlainService(Namespace, name), sandbox.ReadySlice(Namespace, name), sandbox.Pod(Namespace, name),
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

// CutOff breaks the member's way to the leader, for Antrea and mcgc alike.
func (m *Member) CutOff() { m.link.setOpen(false) }

// Reconnect undoes CutOff.
func (m *Member) Reconnect() { m.link.setOpen(true) }

// AdmitNewcomers, if false, leaves Antrea its connection to the leader and lets nobody else make one.
func (m *Member) AdmitNewcomers(admit bool) { m.link.full.Store(!admit) }

// AwaitHeartbeat waits until the leader hears the member again.
func (m *Member) AwaitHeartbeat() {
	m.set.t.Helper()
	beat := func() string { return m.set.Leader.Find(sandbox.NewAnnounce(m.Name)).GetAnnotations()["touch-ts"] }
	last := beat()
	m.set.Await("a heartbeat of "+m.Name, func() bool { return beat() != last })
}

// JoinAs has a member that has left join again, with that ID and its token.
func (m *Member) JoinAs(id string) {
	m.issueToken(id, id+"-token")
	m.Create(m.clusterSet(id, m.leaderBy(id+"-token")))
}

// Traffic says where the member sends an imported Service's traffic: the members
// whose Service has one of its ready addresses now, and any other address as it is.
func (m *Member) Traffic(name string) []string {
	var endpoints corev1.Endpoints //nolint:staticcheck // Antrea still writes them
	m.set.ok(client.IgnoreNotFound(m.Get(m.set.ctx, client.ObjectKey{Namespace: Namespace, Name: "antrea-mc-" + name}, &endpoints)))
	var targets []string
	for _, subset := range endpoints.Subsets {
		for _, address := range subset.Addresses {
			targets = append(targets, m.set.whoServes(name, address.IP))
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

func (s *Set) whoServes(name, address string) string {
	for _, m := range []*Member{s.East, s.West} {
		if !netip.MustParsePrefix(m.ServiceCIDR).Contains(netip.MustParseAddr(address)) {
			continue
		}
		if service := m.Find(sandbox.PlainService(Namespace, name)); service != nil && sandbox.Field(service, "spec", "clusterIP") == address {
			return m.Name
		}
	}
	return address
}

// AwaitTraffic waits until Traffic is exactly the given members, in order.
func (m *Member) AwaitTraffic(name string, members ...string) {
	m.set.t.Helper()
	m.set.Await(fmt.Sprintf("%s to send the traffic of %s to %v", m.Name, name, members), func() bool {
		return slices.Equal(m.Traffic(name), members) && (len(members) == 0 || m.Find(sandbox.ServiceImport(Namespace, name)) != nil)
	})
}
