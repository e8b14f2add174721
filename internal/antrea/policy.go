package antrea

import (
	"encoding/json"
	"maps"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// PolicyShape is what an ACNP's spec means.
type PolicyShape struct {
	// Digest leaves out the rules' names, and what is at its default.
	Digest    Digest
	RuleNames []string
}

// Accepts reports whether a local policy is the imported one. Antrea's admission
// webhook names the rules that the import leaves unnamed.
func (p PolicyShape) Accepts(local PolicyShape) bool {
	if p.Digest != local.Digest || len(p.RuleNames) != len(local.RuleNames) {
		return false
	}
	for i, name := range p.RuleNames {
		if name != "" && name != local.RuleNames[i] {
			return false
		}
	}
	return true
}

// Policy is the spec of an imported ACNP.
type Policy struct {
	PolicyShape
	Tier string
	spec json.RawMessage
}

// policyTree is untyped, so that a field which a later Antrea adds is compared too.
type policyTree = map[string]any

// parsePolicy returns nil if there is no spec.
func parsePolicy(spec json.RawMessage) *Policy {
	tree := parse[policyTree](spec)
	if tree == nil {
		return nil
	}
	policy := &Policy{spec: spec}
	policy.Tier, _ = (*tree)["tier"].(string)
	for _, direction := range []string{"ingress", "egress"} {
		for _, rule := range objectsIn(*tree, direction) {
			name, _ := rule["name"].(string)
			policy.RuleNames = append(policy.RuleNames, name)
			delete(rule, "name")
			dropIf(rule, "enableLogging", false)
			for _, port := range objectsIn(rule, "ports") {
				dropIf(port, "protocol", "TCP")
			}
		}
	}
	dropEmpty(*tree)
	canonical, _ := json.Marshal(tree) // it has just been decoded
	policy.Digest = digestOf(string(canonical))
	return policy
}

func objectsIn(tree policyTree, field string) (objects []policyTree) {
	items, _ := tree[field].([]any)
	for _, item := range items {
		if object, isObject := item.(policyTree); isObject {
			objects = append(objects, object)
		}
	}
	return objects
}

func dropIf[T comparable](tree policyTree, field string, byDefault T) {
	if value, typed := tree[field].(T); typed && value == byDefault {
		delete(tree, field)
	}
}

// dropEmpty removes what means the same as no field at all. An empty selector does not: it selects everything.
func dropEmpty(tree policyTree) {
	maps.DeleteFunc(tree, func(field string, value any) bool {
		switch value := value.(type) {
		case []any:
			for _, object := range objectsIn(tree, field) {
				dropEmpty(object)
			}
			return len(value) == 0
		case policyTree:
			dropEmpty(value)
			return field == "matchLabels" && len(value) == 0
		}
		return value == nil
	})
}

// Tiers is all Tiers.
func Tiers(member *kube.Cluster) mirror.Of[*kube.Meta] {
	return mirror.DefineByMetadata(kube.Collection{Resource: policyResource("Tier", "tiers"), Cluster: member}, metaOnly)
}

func policyResource(kind, plural string) kube.Resource {
	return kube.Resource{Kind: kind, Group: "crd.antrea.io", Plural: plural, Versions: []string{"v1beta1", "v1alpha1"}}
}
