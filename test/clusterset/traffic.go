package clusterset

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Traffic returns where the member's proxies send an imported Service's traffic. A ready address that is the
// ClusterIP of a member's Service appears as that member's name. Any other address appears as it is.
func (m *Member) Traffic(name string) []string {
	var targets []string
	for _, address := range m.readyAddresses("antrea-mc-" + name) {
		targets = append(targets, m.set.ownerOfAddress(name, address))
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

func (s *Set) ownerOfAddress(name, address string) string {
	for _, m := range []*Member{s.East, s.West} {
		if !netip.MustParsePrefix(m.ServiceCIDR).Contains(netip.MustParseAddr(address)) {
			continue
		}
		service := m.Find(sandbox.PlainService(Namespace, name))
		if service != nil && sandbox.Field(service, "spec", "clusterIP") == address {
			return m.Name
		}
	}
	return address
}

// AwaitTraffic waits until Traffic is exactly the given members, in order.
func (m *Member) AwaitTraffic(name string, members ...string) {
	m.set.t.Helper()
	m.set.Await(fmt.Sprintf("%s to send the traffic of %s to %v", m.Name, name, members), func() bool {
		if !slices.Equal(m.Traffic(name), members) {
			return false
		}
		return len(members) == 0 || m.Find(sandbox.ServiceImport(Namespace, name)) != nil
	})
}
