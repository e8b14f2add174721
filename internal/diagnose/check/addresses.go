package check

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// addressing checks that each address which is routed between members says which member is meant.
func addressing(c *clusterSet) []Problem {
	return slices.Concat(c.overlaps(), c.unroutable())
}

// addressRange is addresses that lead to one member.
type addressRange struct {
	netip.Prefix
	clusterID string
	// what is the kind of range, as a message names it.
	what string
}

const (
	serviceCIDR = "Service CIDR"
	podCIDR     = "Pod CIDR"
	gatewayIP   = "gatewayIP"
)

func (r addressRange) String() string {
	if r.what == gatewayIP {
		return fmt.Sprintf("the %s of %s, %s", r.what, r.clusterID, r.Addr())
	}
	return fmt.Sprintf("the %s of %s, %s", r.what, r.clusterID, r.Prefix)
}

func (c *clusterSet) overlaps() []Problem {
	routesServices, routesPods := c.routesServiceCIDRs(), c.routesPodCIDRs()
	var routed, gatewayIPs []addressRange
	for _, id := range c.idsByJoinTime() {
		info := cmp.Or(c.infos[id], &antrea.ClusterInfo{})
		if routesServices {
			routed = appendRanges(routed, id, serviceCIDR, info.ServiceCIDR)
		}
		if routesPods {
			routed = appendRanges(routed, id, podCIDR, c.podCIDRsOf(id)...)
		}
		for _, gateway := range info.Gateways {
			gatewayIPs = appendRanges(gatewayIPs, id, gatewayIP, gateway.IP+"/32")
		}
	}
	return append(c.overlapsAmong(routed), c.overlapsAmong(gatewayIPs)...)
}

// idsByJoinTime puts the earliest first, so that of two equal ranges the newcomer's is blamed.
func (c *clusterSet) idsByJoinTime() []string {
	byJoinTime := func(a, b string) int { return c.joined[a].Compare(c.joined[b]) }
	return slices.SortedStableFunc(slices.Values(c.ids), byJoinTime)
}

func appendRanges(ranges []addressRange, id, what string, cidrs ...string) []addressRange {
	for _, cidr := range cidrs {
		if prefix, err := netip.ParsePrefix(cidr); err == nil {
			ranges = append(ranges, addressRange{prefix.Masked(), id, what})
		}
	}
	return ranges
}

// podCIDRsOf falls back on the settings for a member without a Gateway, which advertises nothing.
func (c *clusterSet) podCIDRsOf(id string) []string {
	if info := c.infos[id]; info != nil {
		return info.PodCIDRs
	}
	if m := c.contextOf(id); m != nil && m.Inventory.Settings != nil {
		return m.Inventory.Settings.PodCIDRs
	}
	return nil
}

// routesServiceCIDRs reports whether ClusterIP or WireGuard is known to be in use.
// While nothing is exported, it goes by the settings.
func (c *clusterSet) routesServiceCIDRs() bool {
	if slices.ContainsFunc(c.ids, c.usesWireGuard) || slices.ContainsFunc(c.ids, c.exportsClusterIPs) {
		return true
	}
	return c.exporters.Len() == 0 && slices.ContainsFunc(c.ids, c.isSetToClusterIPs)
}

func (c *clusterSet) routesPodCIDRs() bool {
	return slices.ContainsFunc(c.ids, func(id string) bool {
		exportsPodIPs := c.exportsServices(id) && c.endpointIPType(id) == antrea.PodIP
		return exportsPodIPs || routesPods(c.contextOf(id))
	})
}

func (c *clusterSet) isSetToClusterIPs(id string) bool {
	m := c.contextOf(id)
	return m != nil && m.Inventory.EndpointIPType == antrea.ClusterIP
}

// usesWireGuard goes by the settings alone, since a Gateway's key stays when WireGuard is turned off.
func (c *clusterSet) usesWireGuard(id string) bool {
	m := c.contextOf(id)
	return m != nil && m.Setup.Config != nil && m.Setup.Config.Agent.Encryption == antrea.WireGuardMode
}

// overlapsAmong compares each range only with those that contain it, since two ranges are either nested or apart.
func (c *clusterSet) overlapsAmong(ranges []addressRange) (problems []Problem) {
	slices.SortStableFunc(ranges, func(a, b addressRange) int {
		return cmp.Or(a.Addr().Compare(b.Addr()), cmp.Compare(a.Bits(), b.Bits()))
	})
	var containing []addressRange
	for _, next := range ranges {
		containing = slices.DeleteFunc(containing, func(r addressRange) bool { return !r.Overlaps(next.Prefix) })
		ofOther := slices.IndexFunc(containing, func(r addressRange) bool { return r.clusterID != next.clusterID })
		if ofOther >= 0 {
			problems = append(problems, c.overlap(next, containing[ofOther]))
		}
		containing = append(containing, next)
	}
	return problems
}

func (c *clusterSet) overlap(inner, outer addressRange) Problem {
	id := inner.clusterID
	problem := Problem{
		Severity:    SeverityProblem,
		Reason:      CIDROverlap,
		Cluster:     id,
		Kind:        "ResourceImport",
		Namespace:   c.Leader.Namespace,
		Name:        antrea.ClusterInfoName(id),
		Message:     fmt.Sprintf("%s, overlaps that of %s, %s", inner, outer.clusterID, outer.Prefix),
		unreachable: []string{id, outer.clusterID},
	}
	switch {
	case inner.what == gatewayIP:
		problem.Message = fmt.Sprintf("%s, is also that of %s", inner, outer.clusterID)
	case inner.what != outer.what:
		problem.Message = fmt.Sprintf("%s, overlaps %s", inner, outer)
	}
	problem.Message += ", so an address does not say which cluster is meant"

	if inner.what == gatewayIP {
		problem.Remedy = comment("Give the Gateway Node of one of them an address of its own, " +
			"in the annotation multicluster.antrea.io/gateway-ip.")
		return problem
	}
	remedy := lines(comment("Rebuild " + id + " with a " + inner.what +
		" of its own. Until then, take it out of the ClusterSet."))
	if m := c.contextOf(id); m != nil {
		remedy = append(remedy, leave(m)...)
	}
	problem.Remedy = script(remedy)
	return problem
}

// unroutable finds the exported ClusterIPs that other members do not send to their exporter's Gateway.
func (c *clusterSet) unroutable() (problems []Problem) {
	for _, id := range c.ids {
		info := c.infos[id]
		if info == nil || !c.exportsClusterIPs(id) {
			continue
		}
		isOutside := func(address antrea.Address) bool { return !isWithin(address, info.ServiceCIDR) }
		for _, export := range c.endpoints[id] {
			addresses := c.addressesOf(export)
			if at := slices.IndexFunc(addresses, isOutside); at >= 0 {
				problems = append(problems, c.outsideCIDR(export, addresses[at], info.ServiceCIDR))
			}
		}
	}
	return problems
}

func (c *clusterSet) outsideCIDR(export *antrea.Export, address antrea.Address, cidr string) Problem {
	id, service := export.ClusterID, targetOf(export.Offers)
	problem := Problem{
		Severity:  SeverityProblem,
		Reason:    Unroutable,
		Cluster:   id,
		Kind:      "ResourceExport",
		Namespace: export.Namespace,
		Name:      export.Name,
		Message: fmt.Sprintf("%s exports Service %s at %s, but other members route only %q to it",
			id, service, address.IP, cidr),
		Remedy:         comment("Add the context of " + id + ": its endpointIPType may differ."),
		affected:       c.onOtherMembers(service, id),
		cause:          "cidr",
		noun:           "Service",
		ofExport:       true,
		stage:          restoreExports,
		mayBeTransient: true,
		evidence:       address.IP + cidr,
	}
	if m := c.contextOf(id); m != nil {
		advice := comment(setting(m.Namespace, antrea.SettingsName, antrea.SettingsFile) +
			" on " + id + ", set serviceCIDR to the range of its ClusterIPs. Then:")
		problem.Remedy = script(lines(advice), exportAgain(m))
	}
	return problem
}
