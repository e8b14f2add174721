package checks

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

const (
	// CIDROverlap means that two members have addresses in common, by which traffic is routed.
	CIDROverlap = "CIDROverlap"
	// Unroutable means that the member exports a ClusterIP outside the Service CIDR that it advertises.
	Unroutable = "Unroutable"
)

var addresses = &Check{
	Title:    "Addresses are distinct, and routed",
	InLeader: true,
	InMember: true,
	reasons:  []string{CIDROverlap, Unroutable},
	needs:    []need{needMembers, needConfig, needIPTypes, needRoutesToPods},
	find:     func(s *model.Set) []*Problem { return slices.Concat(findOverlaps(s), findUnroutable(s)) },
}

// addressRange is addresses that lead to one member.
type addressRange struct {
	netip.Prefix
	owner *model.Member
	// kind is one of the constants below, as a message names it.
	kind string
}

const (
	serviceCIDR = "Service CIDR"
	podCIDR     = "Pod CIDR"
	gatewayIP   = "gatewayIP"
)

func (r addressRange) String() string {
	if r.kind == gatewayIP {
		return fmt.Sprintf("the %s of %s, %s", r.kind, r.owner.ID, r.Addr())
	}
	return fmt.Sprintf("the %s of %s, %s", r.kind, r.owner.ID, r.Prefix)
}

// findOverlaps checks that each address which is routed between members says which member is meant.
func findOverlaps(s *model.Set) []*Problem {
	routesServices, routesPods := routesServiceCIDRs(s), routesPodCIDRs(s)
	// The earliest comes first, so that of two equal ranges the newcomer's is blamed.
	byJoinTime := func(a, b *model.Member) int { return a.Joined.Compare(b.Joined) }
	var routed, gatewayIPs []addressRange
	for _, m := range slices.SortedStableFunc(slices.Values(s.Members), byJoinTime) {
		info := cmp.Or(m.Info, &antrea.ClusterInfo{})
		if routesServices {
			routed = appendRanges(routed, m, serviceCIDR, info.ServiceCIDR)
		}
		if routesPods {
			routed = appendRanges(routed, m, podCIDR, podCIDRsOf(m)...)
		}
		for _, gateway := range info.Gateways {
			if ip, err := netip.ParseAddr(gateway.IP); err == nil {
				gatewayIPs = append(gatewayIPs, addressRange{netip.PrefixFrom(ip, ip.BitLen()), m, gatewayIP})
			}
		}
	}
	return append(overlapsAmong(s, routed), overlapsAmong(s, gatewayIPs)...)
}

// appendRanges passes over a CIDR that does not parse, since nothing is routed by that.
func appendRanges(ranges []addressRange, owner *model.Member, kind string, cidrs ...string) []addressRange {
	for _, cidr := range cidrs {
		if prefix, err := netip.ParsePrefix(cidr); err == nil {
			ranges = append(ranges, addressRange{prefix.Masked(), owner, kind})
		}
	}
	return ranges
}

// podCIDRsOf falls back on the settings for a member without a Gateway, which advertises nothing.
func podCIDRsOf(m *model.Member) []string {
	if m.Info != nil {
		return m.Info.PodCIDRs
	}
	if m.Cluster != nil && m.Cluster.Inventory.Settings != nil {
		return m.Cluster.Inventory.Settings.PodCIDRs
	}
	return nil
}

// routesServiceCIDRs reports whether ClusterIP or WireGuard is known to be in use.
// While nothing is exported, it goes by the settings.
func routesServiceCIDRs(s *model.Set) bool {
	return slices.ContainsFunc(s.Members, func(m *model.Member) bool {
		isSetToClusterIPs := m.Cluster != nil && m.Cluster.Inventory.EndpointIPType == antrea.ClusterIP
		return m.UsesWireGuard() || m.ExportsClusterIPs() || len(s.Exporters) == 0 && isSetToClusterIPs
	})
}

func routesPodCIDRs(s *model.Set) bool {
	return slices.ContainsFunc(s.Members, func(m *model.Member) bool { return m.ExportsPodIPs() || m.RoutesToPods() })
}

// overlapsAmong compares each range only with those that contain it, since two ranges are either nested or apart.
func overlapsAmong(s *model.Set, ranges []addressRange) (problems []*Problem) {
	slices.SortStableFunc(ranges, func(a, b addressRange) int {
		return cmp.Or(a.Addr().Compare(b.Addr()), cmp.Compare(a.Bits(), b.Bits()))
	})
	var containing []addressRange
	for _, next := range ranges {
		containing = slices.DeleteFunc(containing, func(r addressRange) bool { return !r.Overlaps(next.Prefix) })
		ofOther := slices.IndexFunc(containing, func(r addressRange) bool { return r.owner != next.owner })
		if ofOther >= 0 {
			problems = append(problems, overlap(s, next, containing[ofOther]))
		}
		// Two owners are enough to find another one for any range, however many members share it.
		if len(containing) < 2 || containing[len(containing)-2].Prefix != next.Prefix {
			containing = append(containing, next)
		}
	}
	return problems
}

func overlap(s *model.Set, inner, outer addressRange) *Problem {
	problem := &Problem{
		Reason:  CIDROverlap,
		Cluster: inner.owner.ID,
		Object:  Object{"ResourceImport", s.Leader.Namespace, antrea.ClusterInfoName(inner.owner.ID)},
		Impact:  Impact{Breaks: servedBy(inner.owner.ID, outer.owner.ID)},
	}
	switch inner.kind {
	case gatewayIP:
		problem.Message = fmt.Sprintf("%s, is also that of %s", inner, outer.owner.ID)
		problem.Remedy = remedy.Advice("Give the Gateway Node of one of them an address of its own, " +
			"in the annotation " + antrea.GatewayIPMark + ".")
	case outer.kind:
		problem.Message = fmt.Sprintf("%s, overlaps that of %s, %s", inner, outer.owner.ID, outer.Prefix)
		problem.Remedy = remedy.Rebuild(inner.owner, inner.kind)
	default:
		problem.Message = fmt.Sprintf("%s, overlaps %s", inner, outer)
		problem.Remedy = remedy.Rebuild(inner.owner, inner.kind)
	}
	problem.Message += ", so an address does not say which cluster is meant"
	return problem
}

// findUnroutable finds the exported ClusterIPs that other members do not send to their exporter's Gateway.
func findUnroutable(s *model.Set) (problems []*Problem) {
	for _, m := range s.Members {
		if m.Info == nil || !m.ExportsClusterIPs() {
			continue
		}
		isOutside := func(address antrea.Address) bool { return !address.IsWithin(m.Info.ServiceCIDR) }
		for _, export := range m.Endpoints {
			exported := s.AddressesOf(export)
			if at := slices.IndexFunc(exported, isOutside); at >= 0 {
				problems = append(problems, unroutable(m, export, exported[at]))
			}
		}
	}
	return problems
}

func unroutable(m *model.Member, export *antrea.Export, address antrea.Address) *Problem {
	service := model.TargetOf(export.Offers)
	return &Problem{
		Reason:  Unroutable,
		Cluster: m.ID,
		Object:  exportObject(export),
		Message: fmt.Sprintf("%s exports Service %s at %s, but other members route only %q to it",
			m.ID, service, address.IP, m.Info.ServiceCIDR),
		Remedy:   remedy.SetServiceCIDR(m),
		Stage:    RestoreExports,
		Impact:   Impact{Breaks: []Scope{{Target: service, Server: m.ID}}, OfExport: true},
		Group:    Group{Key: "cidr", Noun: "Service"},
		Evidence: address.IP + " outside " + m.Info.ServiceCIDR,
	}
}

// needRoutesToPods names the members whose Pods others reach only if the network routes to them.
func needRoutesToPods(s *model.Set) (unchecked []Unchecked) {
	var notRouting []*model.Member
	for _, m := range s.Members {
		if !m.HasGateway || !m.RoutesToPods() {
			notRouting = append(notRouting, m)
		}
	}
	for _, m := range s.Members {
		isNotRoutedByOther := slices.ContainsFunc(notRouting, func(other *model.Member) bool { return other != m })
		if m.ExportsPodIPs() && (isNotRoutedByOther || exportsOutsidePodCIDRs(s, m)) {
			unchecked = append(unchecked, Unchecked{
				Cluster:      m.ID,
				What:         "the network's routes to Pods",
				Message:      "it exports addresses of Pods that Antrea's Gateways do not route from every member",
				Remedy:       "try a connection from another member",
				NeedsPackets: true,
			})
		}
	}
	return unchecked
}

func exportsOutsidePodCIDRs(s *model.Set, m *model.Member) bool {
	isOutside := func(address antrea.Address) bool { return m.Info == nil || !address.IsWithin(m.Info.PodCIDRs...) }
	return slices.ContainsFunc(m.Endpoints, func(export *antrea.Export) bool {
		return slices.ContainsFunc(s.AddressesOf(export), isOutside)
	})
}
