package antrea

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/internal/antrea/schema"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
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

// Policy is the spec of an ACNP: in an export, in an import, or on a member.
type Policy struct {
	PolicyShape
	// Version changes with all that the spec means. Unlike a Digest, it is the same in every process.
	Version   string
	Tier      string
	Spec      json.RawMessage
	LastWrite SpecWrite
	// Stretch and References are what it needs of each member, beside its Tier.
	Stretch    Stretch
	References []Reference
	// Status is nil but for a policy on a member for which antrea-controller has written one.
	Status *PolicyStatus
}

// Within returns the policy as a CRD with that schema for its spec would store it.
func (p *Policy) Within(spec *schema.Schema) *Policy {
	pruned, _ := json.Marshal(spec.Prune(*parse[policyTree](p.Spec))) // it has been decoded before
	return parsePolicy(pruned)
}

// ChangesFrom lists the fields in which the policy is not the wanted one. Defaults are left out.
func (p *Policy) ChangesFrom(wanted *Policy) []diff.Change {
	if wanted.Accepts(p.PolicyShape) {
		return nil
	}
	if p.Digest == wanted.Digest {
		return diff.Between("rule names", p.RuleNames, wanted.RuleNames)
	}
	actualTree, _ := canonical(p.Spec)
	wantedTree, _ := canonical(wanted.Spec)
	return diff.Between("spec", actualTree, wantedTree)
}

// OnlyLacksFieldsOf reports whether removing whole fields of the other's spec would give this policy.
func (p *Policy) OnlyLacksFieldsOf(other *Policy) bool {
	own, _ := canonical(p.Spec)
	others, _ := canonical(other.Spec)
	for field, value := range own {
		if !reflect.DeepEqual(value, others[field]) {
			return false
		}
	}
	return len(own) < len(others)
}

// policyIn returns the policy in a part of an object, or nil.
func policyIn(meta *metav1.ObjectMeta, spec json.RawMessage) *Policy {
	policy := parsePolicy(spec)
	if policy != nil {
		policy.LastWrite = lastSpecWrite(meta)
	}
	return policy
}

// policyTree is untyped, so that a field which a later Antrea adds is compared too.
type policyTree = map[string]any

// parsePolicy returns nil if there is no spec.
func parsePolicy(spec json.RawMessage) *Policy {
	tree, ruleNames := canonical(spec)
	if tree == nil {
		return nil
	}
	text, _ := json.Marshal(tree) // it has just been decoded
	policy := &Policy{PolicyShape: PolicyShape{Digest: digestOf(string(text)), RuleNames: ruleNames}, Spec: spec}
	policy.Version = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(text, "%q", ruleNames)))
	policy.Tier, _ = tree["tier"].(string)
	policy.Stretch = stretchOf(tree)
	policy.References = referencesIn(tree)
	return policy
}

// canonical takes a spec apart into its rules' names, and all else that is not at its default.
func canonical(spec json.RawMessage) (tree policyTree, ruleNames []string) {
	tree = orZero(parse[policyTree](spec))
	for _, direction := range []string{"ingress", "egress"} {
		for _, rule := range objectsIn(tree, direction) {
			name, _ := rule["name"].(string)
			ruleNames = append(ruleNames, name)
			delete(rule, "name")
			dropIf(rule, "enableLogging", false)
			for _, port := range objectsIn(rule, "ports") {
				dropIf(port, "protocol", "TCP")
			}
		}
	}
	dropIf(tree, "tier", "")
	dropEmpty(tree)
	return tree, ruleNames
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
	collection := kube.Collection{Resource: policyResource("Tier", "tiers"), Cluster: member}
	return mirror.DefineByMetadata(collection, metaOnly)
}

func policyResource(kind, plural string) kube.Resource {
	return kube.Resource{Kind: kind, Group: "crd.antrea.io", Plural: plural, Versions: []string{"v1beta1", "v1alpha1"}}
}

// PolicyKind is the kind of a policy on a member.
const PolicyKind = "ClusterNetworkPolicy"

// HoldsPolicy reports whether the JSON of an object of that kind is a policy, or a policy's import.
func HoldsPolicy(kind string, object []byte) bool {
	if kind != "ResourceImport" {
		return kind == PolicyKind
	}
	return orZero(parse[importJSON](object)).Spec.Kind == KindACNP
}

// AsImportedPolicy returns what Antrea would make of an import with this policy's spec.
func (l *Local) AsImportedPolicy() metav1.Object {
	meta := metav1.ObjectMeta{Name: l.Name, Annotations: map[string]string{importedACNPMark: "true"}}
	return &Manifest[json.RawMessage]{ObjectMeta: meta, Spec: l.Policy.Spec}
}

// ParseImportedPolicy returns the spec in the JSON of a policy, or nil.
func ParseImportedPolicy(object []byte) *Policy {
	full := orZero(parse[localJSON](object))
	return policyIn(&full.Metadata, full.Spec)
}
