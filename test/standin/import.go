package standin

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// importer is a member's memory of the imports that it has applied. It applies
// none twice, so an imported object that is deleted or edited stays so until a restart.
type importer struct {
	applied map[string]sandbox.Object
	// wasCutOff makes it take an import that was made anew meanwhile for the one that it knows.
	wasCutOff bool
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
		known := m.applied[imported.GetName()]
		unchanged := known != nil && known.GetGeneration() == imported.GetGeneration() && (m.wasCutOff || known.GetUID() == imported.GetUID())
		if unchanged || m.apply(ctx, imported) == nil {
			m.applied[imported.GetName()] = imported
		}
	}
	m.wasCutOff = false
	m.dropImports(ctx, imports)
}

func (m *member) apply(ctx context.Context, imported sandbox.Object) error {
	if tier := sandbox.Field(imported, "spec", "clusternetworkpolicy", "tier"); tier != "" {
		if found, err := m.cluster.Current(ctx, sandbox.Tier(tier)); found == nil {
			return err // with none, the import counts as applied
		}
	}
	var clusterIP string
	for _, local := range m.localsOf(imported) {
		current, err := m.cluster.Current(ctx, local)
		if err != nil || current != nil && len(current.GetAnnotations()) < len(local.GetAnnotations()) {
			return errors.Join(err, errors.New("the name may be taken"))
		}
		if clusterIP != "" {
			sandbox.With(local, "spec: {ips: ["+clusterIP+"]}")
		}
		if err := upsert(ctx, m.cluster, local); err != nil {
			return err
		}
		if current != nil {
			local = current
		}
		clusterIP = sandbox.Field(local, "spec", "clusterIP")
	}
	return nil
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
		const ports = "spec.serviceImport.spec.ports"
		return []sandbox.Object{
			carry(sandbox.Service(namespace, name), "spec.ports", imported, ports), carry(sandbox.ServiceImport(namespace, name), "spec.ports", imported, ports),
		}
	case "Endpoints":
		return []sandbox.Object{carry(sandbox.Endpoints(namespace, name), "subsets", imported, "spec.endpoints.subsets")}
	case "ClusterInfo":
		if id := strings.TrimSuffix(name, "-clusterinfo"); id != m.id {
			return []sandbox.Object{carry(sandbox.ClusterInfoImport(id), "spec", imported, "spec.clusterinfo")}
		}
		return nil
	case "LabelIdentity":
		return []sandbox.Object{carry(sandbox.LabelIdentity(sandbox.Field(imported, "spec", "labelIdentity", "label")), "spec", imported, "spec.labelIdentity")}
	default:
		return []sandbox.Object{carry(sandbox.Policy(name), "spec", imported, "spec.clusternetworkpolicy")}
	}
}

// cleanUp deletes the policies that have no import, whatever marks they have. It runs once, at the start.
func (m *member) cleanUp(ctx context.Context) error {
	policies, err := m.cluster.All(ctx, sandbox.Policy("").GroupVersionKind().GroupKind())
	return errors.Join(err, sandbox.Each(policies, func(policy sandbox.Object) error {
		name, isImported := strings.CutPrefix(policy.GetName(), "antrea-mc-")
		imported, err := m.leader.Current(ctx, sandbox.PolicyImport(name))
		if err != nil || imported != nil || !isImported {
			return err
		}
		return m.cluster.Purge(ctx, policy)
	}))
}
