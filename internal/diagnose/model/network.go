package model

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// This file answers what the checks of traffic ask about a member: what it exports, and how it is reached.

func (s *Set) indexNetwork() {
	for _, export := range s.Leader.Exports {
		switch export.Kind {
		case antrea.KindService:
			s.record(export.ClusterID).ExportsServices = true
		case antrea.KindEndpoints:
			m := s.record(export.ClusterID)
			m.Endpoints = append(m.Endpoints, export)
		case antrea.KindClusterInfo:
			s.indexClusterInfo(export)
		}
	}
	for _, c := range s.Compared {
		if len(c.Inventory.Offers) > 0 {
			c.Member.ExportsServices = true
		}
	}
	for _, m := range s.byID {
		if m.Cluster != nil && m.Cluster.wasReadWhole() {
			m.HasGateway = m.Cluster.Inventory.HasGateway
		}
		if m.ExportsServices {
			s.Exporters = append(s.Exporters, m)
		}
	}
	slices.SortFunc(s.Exporters, compareIDs)
	s.indexIPTypes()
	for _, m := range s.Exporters {
		if m.ExportsClusterIPs() {
			s.clusterIPExporters = append(s.clusterIPExporters, m)
		}
	}
}

func (s *Set) indexClusterInfo(export *antrea.Export) {
	m := s.record(export.ClusterID)
	m.HasGateway = true
	content := export.Content
	if imported := s.Leader.Imports[export.Offers]; content == nil && imported != nil {
		content = imported.Content // a member's controller keeps the content of no other's export
	}
	if content != nil {
		m.Info = content.ClusterInfo
	}
}

func (s *Set) indexIPTypes() {
	known := sets.New[string]()
	for _, m := range s.Exporters {
		m.ownIPType = s.findIPType(m)
		known.Insert(m.ownIPType)
	}
	known.Delete("")
	var common string
	if known.Len() == 1 {
		common, _ = known.PopAny()
	}
	for _, m := range s.byID {
		m.IPType = cmp.Or(m.ownIPType, common)
	}
}

// findIPType goes by the settings, unless the exports show that Antrea runs with others.
func (s *Set) findIPType(m *Member) string {
	if c := m.Cluster; c != nil && c.Inventory.Settings != nil {
		if c.Inventory.Settings.PodIPs != c.Inventory.SettingsNotInEffect {
			return antrea.PodIP
		}
		return antrea.ClusterIP
	}
	for _, export := range m.Endpoints {
		if ipType := ipTypeShownBy(s.AddressesOf(export), m.Info); ipType != "" {
			return ipType
		}
	}
	return ""
}

// ipTypeShownBy is empty if one export's addresses could be of either type.
func ipTypeShownBy(addresses []antrea.Address, info *antrea.ClusterInfo) string {
	switch {
	case len(addresses) == 0:
		return ""
	case sets.New(addresses...).Len() > 1: // a Service has one IPv4 ClusterIP
		return antrea.PodIP
	case info != nil && addresses[0].IsWithin(info.ServiceCIDR):
		return antrea.ClusterIP
	case info != nil && addresses[0].IsWithin(info.PodCIDRs...):
		return antrea.PodIP
	}
	return ""
}

// ExportersByIPType names the exporters that have each endpointIPType. It goes by what they are set to, where known.
func (s *Set) ExportersByIPType() map[string][]string {
	exporters := map[string][]string{}
	for _, m := range s.Exporters {
		ipType := m.ownIPType
		if m.Cluster != nil {
			ipType = cmp.Or(m.Cluster.Inventory.EndpointIPType, ipType)
		}
		if ipType != "" {
			exporters[ipType] = append(exporters[ipType], m.ID)
		}
	}
	return exporters
}

// AddressesOf returns the addresses of an Endpoints export, drained or not.
func (s *Set) AddressesOf(export *antrea.Export) []antrea.Address {
	if export.Serving != nil {
		return export.Serving.Subsets.Addresses()
	}
	// A member's controller has only the import, which says whose addresses they are if there is one exporter.
	imported := s.Leader.Imports[export.Offers]
	if imported == nil || imported.Content == nil || len(s.Leader.Offering[export.Offers]) > 1 {
		return nil
	}
	return imported.Content.Subsets.Addresses()
}

// ImportsServices reports whether another member exports any.
func (s *Set) ImportsServices(m *Member) bool {
	return slices.ContainsFunc(s.Exporters, func(other *Member) bool { return other != m })
}

// ImportsClusterIPs reports whether another member exports any.
func (s *Set) ImportsClusterIPs(m *Member) bool {
	return slices.ContainsFunc(s.clusterIPExporters, func(other *Member) bool { return other != m })
}

// ExportsClusterIPs reports whether the member is known to export addresses that only a Gateway leads to.
func (m *Member) ExportsClusterIPs() bool { return m.ExportsServices && m.IPType == antrea.ClusterIP }

// ExportsPodIPs reports whether the member is known to export the addresses of Pods.
func (m *Member) ExportsPodIPs() bool { return m.ExportsServices && m.IPType == antrea.PodIP }

// RoutesToPods reports whether the member is known to route other members' Pod CIDRs through the Gateways.
func (m *Member) RoutesToPods() bool { return m.agent().PodToPod }

// UsesWireGuard goes by the settings alone, since a Gateway's key stays when WireGuard is turned off.
func (m *Member) UsesWireGuard() bool { return m.agent().Encryption == antrea.WireGuardMode }

// agent is zero if the settings of antrea-agent are unknown.
func (m *Member) agent() antrea.AgentConfig {
	if m.Cluster == nil || m.Cluster.Agent() == nil {
		return antrea.AgentConfig{}
	}
	return *m.Cluster.Agent()
}

// GatewayIP is where other members reach this one. It is empty if there is no Gateway, or if that is unknown.
func (m *Member) GatewayIP() string {
	switch {
	case m.Cluster != nil && len(m.Cluster.Inventory.Gateways) > 0:
		return m.Cluster.Inventory.Gateways[0].IP()
	case m.HasGateway && m.Info != nil && len(m.Info.Gateways) > 0:
		return m.Info.Gateways[0].IP
	}
	return ""
}
