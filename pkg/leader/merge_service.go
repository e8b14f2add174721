package leader

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// serviceGroup is the exports of one Service, of both kinds.
type serviceGroup struct {
	portsKey, addressesKey mirror.Key
	exports                []*antrea.Export
	// portsExports has the exports of kind Service, by name.
	portsExports map[string]*antrea.Export
	// addressExports counts each member's exports of kind Endpoints.
	addressExports map[string]int
}

func newServiceGroup(key mirror.Key, exports []*antrea.Export) serviceGroup {
	g := serviceGroup{
		portsKey:       antrea.KeyOf(antrea.KindServiceImport, key.Namespace, key.Name),
		addressesKey:   antrea.KeyOf(antrea.KindEndpoints, key.Namespace, key.Name),
		exports:        exports,
		portsExports:   map[string]*antrea.Export{},
		addressExports: map[string]int{},
	}
	for _, export := range exports {
		switch export.Offers {
		case g.portsKey:
			g.portsExports[export.Name] = export
		case g.addressesKey:
			g.addressExports[export.ClusterID]++
		}
	}
	return g
}

// mergePorts gives the import the ports that all exports agree on. If they disagree, those of any one are right.
func (g serviceGroup) mergePorts() merged {
	m := merged{obstacle: g.obstacle()}
	for _, export := range g.exports {
		if export.Offers != g.portsKey || export.Content == nil {
			continue
		}
		content := antrea.ImportedPorts(export.Content.Ports)
		if m.source == nil && g.hasAcceptedPorts(export) {
			m.source = export
			m.content = content
		} else if m.obstacle != nil {
			m.tolerated = append(m.tolerated, content)
		}
	}
	return m
}

// mergeAddresses gives the import the addresses of all exports, each as ready or as drained as it is there.
func (g serviceGroup) mergeAddresses() merged {
	m := merged{obstacle: g.obstacle()}
	var subsets antrea.Subsets
	for _, export := range g.exports {
		if export.Serving == nil || !export.IsOrClaims(g.addressesKey) {
			continue
		}
		if !g.hasFollowedAddresses(export) {
			m.tolerated = append(m.tolerated, &antrea.Content{Subsets: export.Serving.Subsets})
			continue
		}
		if m.source == nil {
			m.source = export
		}
		subsets = append(subsets, export.Serving.Subsets...)
	}
	if m.source != nil || len(m.tolerated) > 0 {
		m.content = antrea.ImportedSubsets(subsets)
	}
	return m
}

// hasAcceptedPorts takes an export that may be nil.
func (g serviceGroup) hasAcceptedPorts(export *antrea.Export) bool {
	return export != nil && !export.Terminating() && !export.Conflicted
}

// hasFollowedAddresses reports whether each change to an Endpoints export reaches the import.
func (g serviceGroup) hasFollowedAddresses(export *antrea.Export) bool {
	return !export.Terminating() && !g.isUnclear(export) && g.hasAcceptedPorts(g.portsExportOf(export))
}

// portsExportOf finds the Service export of an Endpoints export by its name, as Antrea does. It may return nil.
func (g serviceGroup) portsExportOf(export *antrea.Export) *antrea.Export {
	name := antrea.ExportName(export.ClusterID, g.portsKey.Namespace, g.portsKey.Name, antrea.KindService)
	return g.portsExports[name]
}

// isUnclear reports whether the import depends on which export Antrea has looked at last, or on its release.
func (g serviceGroup) isUnclear(export *antrea.Export) bool {
	switch export.Offers {
	case g.portsKey:
		return export.Content == nil
	case g.addressesKey:
		return export.Serving == nil || export.Mislabelled != nil || g.addressExports[export.ClusterID] > 1
	}
	return true // only its labels name this Service
}

// obstacle returns why neither of the Service's imports may be written, or nil.
func (g serviceGroup) obstacle() *stale.Obstacle {
	var first *antrea.Export
	for _, export := range g.exports {
		switch {
		case export.Terminating():
			return obstacleOf(ExportTerminating, export, "is terminating")
		case export.Conflicted:
			return obstacleOf(ExportConflict, export, "is in conflict")
		case g.isUnclear(export):
			return obstacleOf(ExportUnclear, export, "has no content, has the wrong source labels, or is a duplicate")
		case export.Offers == g.addressesKey:
			if g.portsExportOf(export) == nil {
				return obstacleOf(ExportConflict, export, "has no export of the Service beside it")
			}
		case first == nil:
			first = export
		case !export.Content.Ports.Same(first.Content.Ports):
			return obstacleOf(ExportConflict, export, "has other ports than "+first.Name)
		}
	}
	return nil
}
