package standin

import (
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// importer is a member's memory of the imports that it has applied. It applies
// none twice, so an imported object that is deleted stays gone until a restart.
type importer struct {
	applied map[string]sandbox.Object
}

func (m *member) importChanges(ctx context.Context) {
	imports, err := m.leader.All(ctx, sandbox.Imports, client.InNamespace(sandbox.LeaderNamespace))
	if err != nil {
		return
	}
	if m.applied == nil {
		m.applied = map[string]sandbox.Object{}
	}
	for _, imported := range imports {
		if known := m.applied[imported.GetName()]; known != nil && generation(known) == generation(imported) {
			continue
		}
		if sandbox.Each(m.localsOf(imported), func(local sandbox.Object) error { return upsert(ctx, m.cluster, local) }) == nil {
			m.applied[imported.GetName()] = imported
		}
	}
	m.dropImports(ctx, imports)
}

// dropImports deletes what was made of any import but the remaining ones.
func (m *member) dropImports(ctx context.Context, remaining []sandbox.Object) {
	for name, imported := range m.applied {
		if slices.ContainsFunc(remaining, func(other sandbox.Object) bool { return other.GetName() == name }) {
			continue
		}
		if sandbox.Each(m.localsOf(imported), func(local sandbox.Object) error { return m.cluster.Purge(ctx, local) }) == nil {
			delete(m.applied, name)
		}
	}
}

func (m *member) localsOf(imported sandbox.Object) []sandbox.Object {
	namespace, name := sandbox.Field(imported, "spec", "namespace"), sandbox.Field(imported, "spec", "name")
	switch sandbox.Field(imported, "spec", "kind") {
	case "ServiceImport":
		return []sandbox.Object{sandbox.Service(namespace, name), sandbox.ServiceImport(namespace, name)}
	case "Endpoints":
		endpoints := sandbox.Endpoints(namespace, name)
		endpoints.Object["subsets"] = subsetsOf(imported)
		return []sandbox.Object{endpoints}
	case "ClusterInfo":
		if id := strings.TrimSuffix(name, "-clusterinfo"); id != m.id {
			return []sandbox.Object{sandbox.ClusterInfoImport(id)}
		}
		return nil
	default:
		return []sandbox.Object{sandbox.Policy(name)}
	}
}
