package model

import (
	"cmp"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

func (l *Leader) index(exports []*antrea.Export, imports []*antrea.Import) {
	// A controller does this all the time, and growing the maps would be most of the work.
	l.AllExports = exports
	l.Exports = make([]*antrea.Export, 0, len(exports))
	l.ExportsByName = make(map[string]*antrea.Export, len(exports))
	l.Imports = make(map[mirror.Key]*antrea.Import, len(imports))
	l.ImportsByName = make(map[string]*antrea.Import, len(imports))
	l.Offering = make(map[mirror.Key][]*antrea.Export, len(imports))

	for _, export := range exports {
		l.ExportsByName[export.Name] = export
		if export.Terminating() {
			continue
		}
		l.Exports = append(l.Exports, export)
		if export.Kind != antrea.KindLabelIdentity {
			l.Offering[export.Offers] = append(l.Offering[export.Offers], export)
		}
	}
	for _, imported := range imports {
		l.ImportsByName[imported.Name] = imported
		if imported.Terminating() {
			continue
		}
		l.Imports[imported.Needs] = imported
		if policyOf(imported.Content) != nil {
			l.Policies = append(l.Policies, imported)
		}
	}
	slices.SortFunc(l.Policies, func(a, b *antrea.Import) int { return cmp.Compare(a.Name, b.Name) })
	l.Stretched = l.findStretchedPolicies()
}

// endpointsOf returns the Endpoints exports of a Service.
func (l *Leader) endpointsOf(service Target) []*antrea.Export {
	return l.Offering[antrea.KeyOf(antrea.KindEndpoints, service.Namespace, service.Name)]
}

// StretchedPolicies has the imported policies that have a peer with the scope ClusterSet, sorted by name.
type StretchedPolicies struct {
	// Ingress has those of All in which an ingress rule has such a peer.
	All, Ingress []Target
}

func (l *Leader) findStretchedPolicies() (policies StretchedPolicies) {
	for _, imported := range l.Policies {
		stretch := imported.Content.Policy.Stretch
		if stretch.Ingress || stretch.Egress {
			policies.All = append(policies.All, TargetOf(imported.Needs))
		}
		if stretch.Ingress {
			policies.Ingress = append(policies.Ingress, TargetOf(imported.Needs))
		}
	}
	return policies
}

// PortsOf returns the ports of a Service export.
func PortsOf(export *antrea.Export) antrea.Ports {
	if export.Content == nil {
		return nil
	}
	return export.Content.Ports
}

func policyOf(content *antrea.Content) *antrea.Policy {
	if content == nil {
		return nil
	}
	return content.Policy
}

// IsInForce reports whether the import has the export's content.
func (l *Leader) IsInForce(export *antrea.Export) bool {
	imported := l.Imports[export.Offers]
	if imported == nil || imported.Content == nil || export.Content == nil {
		return false
	}
	return imported.Content.Digest == export.Content.Digest
}
