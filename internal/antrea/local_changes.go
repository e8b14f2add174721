package antrea

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
)

// This file says in which fields a member's objects and exports are not what they should be.

// ServiceChanges compares an imported Service with its import.
func (i *Import) ServiceChanges(service *Local) []diff.Change {
	ports := PortChanges("spec.ports", service.Routing.Ports, i.Content.Ports)
	return slices.Concat(service.Routing.misrouteChanges, ports)
}

// ServiceImportChanges compares a ServiceImport with its import, and with the ClusterIP that it must have.
func (i *Import) ServiceImportChanges(serviceImport *Local, clusterIP string) []diff.Change {
	changes := PortChanges("spec.ports", serviceImport.Routing.Ports, i.Content.Ports)
	if serviceImport.Headless != i.Content.IsHeadless() {
		actual := clusterSetIP
		if serviceImport.Headless {
			actual = "Headless"
		}
		changes = append(changes, diff.Between("spec.type", actual, i.Content.Type)...)
	}
	isComma := func(r rune) bool { return r == ',' }
	actualIPs := strings.FieldsFunc(serviceImport.IP(), isComma)
	if serviceImport.IP() != clusterIP {
		changes = append(changes, diff.Between("spec.ips", actualIPs, []string{clusterIP})...)
	}
	return changes
}

// PolicyChanges compares an imported policy with its import.
func (i *Import) PolicyChanges(policy *Local) []diff.Change {
	return new(orZero(policy.Policy)).ChangesFrom(i.Content.Policy)
}

// ClusterInfoChanges compares a ClusterInfoImport with its import.
func (i *Import) ClusterInfoChanges(local *Local) []diff.Change {
	return changesIn("spec", *local.Routing.ClusterInfo, *i.Content.ClusterInfo)
}

// PortChanges ignores the order of the ports, and a protocol that is only spelled out.
func PortChanges(field string, actual, wanted Ports) []diff.Change {
	return changesIn(field, actual.comparable(), wanted.comparable())
}

// comparable keeps of each port what its digest covers.
func (p Ports) comparable() (ports Ports) {
	for _, port := range p {
		port.AppProtocol = ""
		if port.Protocol == "" {
			port.Protocol = "TCP"
		}
		ports = append(ports, port)
	}
	return ports
}

// SubsetChanges has a change for each address that is not as wanted.
func SubsetChanges(actual, wanted Subsets) []diff.Change {
	changes, _ := AddressChanges(actual, wanted, nil)
	return changes
}

// PortChanges compares a member's own export of a Service with that Service's ports.
func (w *RemoteExport) PortChanges(wanted Ports) []diff.Change {
	return PortChanges("spec.service.serviceSpec.ports", orZero(w.Content).Ports, wanted)
}

// SubsetChanges does the same for its export of Endpoints.
func (w *RemoteExport) SubsetChanges(wanted Subsets) []diff.Change {
	return SubsetChanges(orZero(w.Serving).Subsets, wanted)
}

// TunnelChanges does the same for its export of a ClusterInfo.
func (w *RemoteExport) TunnelChanges(wanted Tunnel) []diff.Change {
	return changesIn("spec.clusterInfo", orZero(orZero(w.Content).ClusterInfo).Tunnel, wanted)
}
