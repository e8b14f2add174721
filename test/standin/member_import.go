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
	// wasCutOff is set after a lost connection. The member then misses that an import was recreated meanwhile.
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
		if !m.isApplied(imported) {
			if err := m.apply(ctx, imported); err != nil {
				continue
			}
		}
		m.applied[imported.GetName()] = imported
	}
	m.wasCutOff = false
	m.dropImports(ctx, imports)
}

func (m *member) isApplied(imported sandbox.Object) bool {
	known := m.applied[imported.GetName()]
	if known == nil || known.GetGeneration() != imported.GetGeneration() {
		return false
	}
	return m.wasCutOff || known.GetUID() == imported.GetUID()
}

func (m *member) apply(ctx context.Context, imported sandbox.Object) error {
	tierName := sandbox.Field(imported, "spec", "clusternetworkpolicy", "tier")
	if tierName != "" {
		tier, err := m.cluster.Current(ctx, sandbox.Tier(tierName))
		if tier == nil {
			return err // If the Tier does not exist, err is nil, and the import counts as applied.
		}
	}
	var clusterIP string
	for _, local := range m.localObjectsOf(imported) {
		current, err := m.cluster.Current(ctx, local)
		lacksAnnotation := current != nil && len(current.GetAnnotations()) < len(local.GetAnnotations())
		if err != nil || lacksAnnotation {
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
		purge := func(local sandbox.Object) error { return m.cluster.Purge(ctx, local) }
		if err := sandbox.Each(m.localObjectsOf(imported), purge); err == nil {
			delete(m.applied, name)
		}
	}
}

func (m *member) localObjectsOf(imported sandbox.Object) []sandbox.Object {
	namespace := sandbox.Field(imported, "spec", "namespace")
	name := sandbox.Field(imported, "spec", "name")
	switch sandbox.Field(imported, "spec", "kind") {
	case "ServiceImport":
		const ports = "spec.serviceImport.spec.ports"
		return []sandbox.Object{
			copyField(sandbox.Service(namespace, name), "spec.ports", imported, ports),
			copyField(sandbox.ServiceImport(namespace, name), "spec.ports", imported, ports),
		}
	case "Endpoints":
		endpoints := sandbox.Endpoints(namespace, name)
		return []sandbox.Object{copyField(endpoints, "subsets", imported, "spec.endpoints.subsets")}
	case "ClusterInfo":
		id := strings.TrimSuffix(name, "-clusterinfo")
		if id == m.id {
			return nil // A member does not import its own ClusterInfo.
		}
		return []sandbox.Object{copyField(sandbox.ClusterInfoImport(id), "spec", imported, "spec.clusterinfo")}
	case "LabelIdentity":
		identity := sandbox.LabelIdentity(sandbox.Field(imported, "spec", "labelIdentity", "label"))
		return []sandbox.Object{copyField(identity, "spec", imported, "spec.labelIdentity")}
	default:
		return []sandbox.Object{copyField(sandbox.Policy(name), "spec", imported, "spec.clusternetworkpolicy")}
	}
}

// deleteOrphanedPolicies deletes the imported policies that have no import, even those that are marked keep.
// It runs once, at the start.
func (m *member) deleteOrphanedPolicies(ctx context.Context) error {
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
