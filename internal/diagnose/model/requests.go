package model

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// request is what is asked for of one Service or policy.
type request struct {
	// ports has those of each member that exports the Service. They should all be the same.
	ports   []antrea.Ports
	servers []server
	// addresses is the digest of all that the servers have ready, and portDigests has each distinct one of the ports.
	addresses   antrea.Digest
	portDigests sets.Set[antrea.Digest]
	// policies has the spec of each export of the policy, or nil for one that has none.
	policies []*antrea.Policy

	description string
}

// server is the addresses at which one member is to get a Service's traffic.
type server struct {
	*Member
	subsets antrea.Subsets
}

type requests map[Target]*request

func (r requests) of(target Target) *request {
	if r[target] == nil {
		r[target] = &request{}
	}
	return r[target]
}

func (s *Set) findRequests() requests {
	asked := requests{}
	if s.InMemberController {
		s.addImports(asked)
	} else {
		s.addOrigins(asked)
	}
	for _, r := range asked {
		r.addresses = r.subsets().Digest()
		r.portDigests = sets.New[antrea.Digest]()
		for _, ports := range r.ports {
			r.portDigests.Insert(ports.Digest())
		}
	}
	return asked
}

func (r *request) subsets() (all antrea.Subsets) {
	for _, server := range r.servers {
		all = append(all, server.subsets...)
	}
	return all
}

// addOrigins takes each request from as near its origin as was read: a member's own Services, or else its exports.
func (s *Set) addOrigins(asked requests) {
	for _, c := range s.Compared {
		if c.Complete {
			addOffers(asked, c)
		}
	}
	for _, export := range s.Leader.Exports {
		exporter := s.Member(export.ClusterID)
		isCoveredByOffers := export.Kind.FromMember() && exporter.IsComplete()
		if !isCoveredByOffers && antrea.Understood(export.Offers) == nil {
			addExport(asked, export, exporter)
		}
	}
}

func addOffers(asked requests, c *MemberCluster) {
	exported := make(map[Target]*antrea.Serving, len(c.Member.Endpoints))
	for _, export := range c.Member.Endpoints {
		exported[TargetOf(export.Offers)] = export.Serving
	}
	for _, offer := range c.Inventory.Offers {
		service := Target(offer.NamespacedName)
		serving := exported[service]
		subsets := addressesToExport(offer, c.Member.ownIPType, serving)
		if subsets == nil || len(offer.Ports) == 0 {
			continue // it is NotExportable
		}
		r := asked.of(service)
		r.ports = append(r.ports, offer.Ports)
		if serving == nil || !serving.Drained {
			r.servers = append(r.servers, server{c.Member, subsets})
		}
	}
}

// addressesToExport lets what is exported, which may be nil, show the type where nothing else does.
func addressesToExport(offer member.Offer, ipType string, exported *antrea.Serving) antrea.Subsets {
	showsPods := ipType == "" && exported != nil && exported.Subsets.Undrained().Digest() == offer.ByPodIP.Digest()
	if ipType == antrea.PodIP || showsPods {
		return offer.ByPodIP
	}
	return offer.ByClusterIP
}

func addExport(asked requests, export *antrea.Export, exporter *Member) {
	switch export.Kind {
	case antrea.KindService:
		r := asked.of(TargetOf(export.Offers))
		r.ports = append(r.ports, PortsOf(export))
	case antrea.KindEndpoints:
		r := asked.of(TargetOf(export.Offers))
		if export.Serving != nil {
			r.servers = append(r.servers, server{exporter, export.Serving.Subsets.OnlyReady()})
		}
	case antrea.KindACNP:
		r := asked.of(TargetOf(export.Offers))
		r.policies = append(r.policies, policyOf(export.Content))
	}
}

// addImports is for a member's controller, which keeps the content of no other's export. It takes the imports for
// what is asked, and leaves it to the leader's controller to compare those with the exports.
func (s *Set) addImports(asked requests) {
	unknown := &Member{}
	for key, imported := range s.Leader.Imports {
		target := TargetOf(key)
		if target.IsZero() || imported.Content == nil {
			continue
		}
		r := asked.of(target)
		switch imported.Kind {
		case antrea.KindServiceImport:
			r.ports = append(r.ports, imported.Content.Ports)
		case antrea.KindEndpoints:
			r.servers = append(r.servers, server{unknown, Mirrored(imported.Content.Subsets)})
		default:
			r.policies = append(r.policies, imported.Content.Policy)
		}
	}
}

// ExportersOf returns the members that export a Service's addresses, or are to. It may have one twice.
func (s *Set) ExportersOf(service Target) (members []*Member) {
	for _, export := range s.Leader.endpointsOf(service) {
		members = append(members, s.Member(export.ClusterID))
	}
	if r := s.requests()[service]; r != nil {
		for _, server := range r.servers {
			members = append(members, server.Member)
		}
	}
	return members
}
