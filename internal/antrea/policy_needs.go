package antrea

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea/schema"
)

// RefusedBy says which of the policy's values a CRD with that schema for its spec does not allow.
func (p *Policy) RefusedBy(spec *schema.Schema) []string {
	return spec.Refusals("spec", orZero(parse[policyTree](p.Spec)))
}

// DroppedBy names the fields that a CRD with that schema for its spec drops. Those at their default are no loss.
func (p *Policy) DroppedBy(spec *schema.Schema) (fields []string) {
	for _, change := range p.Within(spec).ChangesFrom(p) {
		fields = append(fields, change.Field)
	}
	return fields
}

// Stretch says which of a policy's rules have a peer with the scope ClusterSet.
type Stretch struct{ Ingress, Egress bool }

func stretchOf(tree policyTree) Stretch {
	return Stretch{
		Ingress: hasClusterSetPeer(objectsIn(tree, "ingress")),
		Egress:  hasClusterSetPeer(objectsIn(tree, "egress")),
	}
}

func hasClusterSetPeer(rules []policyTree) bool {
	for _, rule := range rules {
		peers := slices.Concat(objectsIn(rule, "from"), objectsIn(rule, "to"), objectsIn(rule, "toServices"))
		if slices.ContainsFunc(peers, hasClusterSetScope) {
			return true
		}
	}
	return false
}

func hasClusterSetScope(peer policyTree) bool { return peer["scope"] == "ClusterSet" }
