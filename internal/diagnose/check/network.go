package check

import (
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// This file answers what the checks of traffic ask about a member: what it exports, and how it is reached.

// network is worked out once for each look.
type network struct {
	// endpoints has each member's Endpoints exports.
	endpoints map[string][]*antrea.Export
	// exporters has the members that export a Service, or are to.
	exporters sets.Set[string]
	// infos has what each member's ClusterInfo export advertises.
	infos map[string]*antrea.ClusterInfo
	// gateways has the members that have a ClusterInfo export, with or without content.
	gateways sets.Set[string]
	// ipTypes has each endpointIPType that is known, and commonIPType the one that all known exporters share.
	ipTypes      map[string]string
	commonIPType string
}

func (c *clusterSet) indexNetwork() {
	c.network = network{
		endpoints: map[string][]*antrea.Export{},
		exporters: sets.New[string](),
		infos:     map[string]*antrea.ClusterInfo{},
		gateways:  sets.New[string](),
		ipTypes:   map[string]string{},
	}
	for _, export := range c.exports {
		switch export.Kind {
		case antrea.KindService:
			c.exporters.Insert(export.ClusterID)
		case antrea.KindEndpoints:
			c.endpoints[export.ClusterID] = append(c.endpoints[export.ClusterID], export)
		case antrea.KindClusterInfo:
			c.indexClusterInfo(export)
		}
	}
	for _, m := range c.compared() {
		if len(m.Inventory.Offers) > 0 {
			c.exporters.Insert(m.ID)
		}
	}

	known := sets.New[string]()
	for id := range c.exporters {
		if ipType := c.findIPType(id); ipType != "" {
			c.ipTypes[id] = ipType
			known.Insert(ipType)
		}
	}
	if known.Len() == 1 {
		c.commonIPType, _ = known.PopAny()
	}
}

func (c *clusterSet) indexClusterInfo(export *antrea.Export) {
	c.gateways.Insert(export.ClusterID)
	content := export.Content
	if imported := c.imports[export.Offers]; content == nil && imported != nil {
		content = imported.Content // a member's controller keeps the content of no other's export
	}
	if content != nil {
		c.infos[export.ClusterID] = content.ClusterInfo
	}
}

// findIPType goes by the settings, unless the exports show that Antrea runs with others.
func (c *clusterSet) findIPType(id string) string {
	if m := c.contextOf(id); m != nil && m.Inventory.Settings != nil {
		if m.Inventory.Settings.PodIPs != m.Inventory.SettingsNotInEffect {
			return antrea.PodIP
		}
		return antrea.ClusterIP
	}
	for _, export := range c.endpoints[id] {
		if ipType := c.ipTypeShownBy(export); ipType != "" {
			return ipType
		}
	}
	return ""
}

// ipTypeShownBy is empty if the export's addresses could be of either type.
func (c *clusterSet) ipTypeShownBy(export *antrea.Export) string {
	addresses := c.addressesOf(export)
	info := c.infos[export.ClusterID]
	switch {
	case len(addresses) == 0:
		return ""
	case sets.New(addresses...).Len() > 1: // a Service has one IPv4 ClusterIP
		return antrea.PodIP
	case info != nil && isWithin(addresses[0], info.ServiceCIDR):
		return antrea.ClusterIP
	case info != nil && isWithin(addresses[0], info.PodCIDRs...):
		return antrea.PodIP
	}
	return ""
}

// addressesOf returns the addresses of an Endpoints export, drained or not.
func (c *clusterSet) addressesOf(export *antrea.Export) []antrea.Address {
	if export.Serving != nil {
		return export.Serving.Subsets.Undrained().Ready()
	}
	// A member's controller has only the import, which says whose addresses they are if there is one exporter.
	imported := c.imports[export.Offers]
	if imported == nil || imported.Content == nil || len(c.offering[export.Offers]) > 1 {
		return nil
	}
	return imported.Content.Subsets.Undrained().Ready()
}

// endpointIPType is that of a member that exports. All members must share one, so the others' stands in for one
// that is unknown. It is empty if that is unknown too.
func (c *clusterSet) endpointIPType(id string) string {
	if ipType, isKnown := c.ipTypes[id]; isKnown {
		return ipType
	}
	return c.commonIPType
}

func (c *clusterSet) exportsServices(id string) bool { return c.exporters.Has(id) }

// importsServices reports whether another member exports any.
func (c *clusterSet) importsServices(id string) bool {
	return c.exporters.Len() > 1 || c.exporters.Len() == 1 && !c.exporters.Has(id)
}

// exportsClusterIPs reports whether the member is known to export addresses that only a Gateway leads to.
func (c *clusterSet) exportsClusterIPs(id string) bool {
	return c.exportsServices(id) && c.endpointIPType(id) == antrea.ClusterIP
}

func (c *clusterSet) importsClusterIPs(id string) bool {
	for other := range c.exporters {
		if other != id && c.exportsClusterIPs(other) {
			return true
		}
	}
	return false
}

// hasGateway goes by the member's own objects where those were read.
func (c *clusterSet) hasGateway(id string) bool {
	if m := c.contextOf(id); m != nil && wasCompared(m) && m.Inventory.Incomplete == nil {
		return m.Inventory.HasGateway
	}
	return c.gateways.Has(id)
}

// gatewaysRouteToPodsOf reports whether every other member is known to route all of its addresses through Gateways.
func (c *clusterSet) gatewaysRouteToPodsOf(id string) bool {
	for _, other := range c.ids {
		if other == id {
			continue
		}
		if !c.hasGateway(other) || !routesPods(c.contextOf(other)) {
			return false
		}
	}
	info := c.infos[id]
	isOutside := func(address antrea.Address) bool { return info == nil || !isWithin(address, info.PodCIDRs...) }
	return !slices.ContainsFunc(c.endpoints[id], func(export *antrea.Export) bool {
		return slices.ContainsFunc(c.addressesOf(export), isOutside)
	})
}

// routesPods takes nil for a member without a context.
func routesPods(m *survey.Member) bool {
	return m != nil && m.Setup.Config != nil && m.Setup.Config.Agent.PodToPod
}

func isWithin(address antrea.Address, cidrs ...string) bool {
	ip, err := netip.ParseAddr(address.IP)
	return err == nil && slices.ContainsFunc(cidrs, func(cidr string) bool {
		prefix, err := netip.ParsePrefix(cidr)
		return err == nil && prefix.Contains(ip)
	})
}
