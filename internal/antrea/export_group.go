package antrea

import (
	"strings"

	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// This file says which exports the leader's controller merges together, and what it calls the result.

// IsMerged reports whether the import with that key is made from its exports alone. A LabelIdentity is not:
// its ID comes from the memory of Antrea's controller.
func IsMerged(key mirror.Key) bool {
	return Kind(key.Kind) != KindLabelIdentity && Understood(key) == nil
}

// AnyPolicy is the index key of every export or import of a policy.
var AnyPolicy = internalKey("policy", "")

// The kinds of the keys that GroupOf returns.
var (
	serviceGroup     = internalKey("service group", "").Kind
	policyGroup      = internalKey("policy group", "").Kind
	clusterInfoGroup = internalKey("cluster info group", "").Kind
)

// GroupOf is the index key of every export that bears on the import with that key, terminating or not.
// A Service's two imports have one group, since Antrea merges a member's addresses only if it accepts its ports.
func GroupOf(key mirror.Key) mirror.Key {
	switch Kind(key.Kind) {
	case KindServiceImport, KindEndpoints:
		key.Kind = serviceGroup
	case KindACNP:
		key.Kind = policyGroup
	default:
		key.Kind = clusterInfoGroup
	}
	return key
}

// groups has the group that the export's spec names, and the one that its labels name.
func (e *Export) groups() (keys []mirror.Key) {
	if IsMerged(e.Offers) {
		keys = append(keys, GroupOf(e.Offers))
	}
	if e.Mislabelled != nil && IsMerged(*e.Mislabelled) {
		keys = append(keys, GroupOf(*e.Mislabelled))
	}
	return keys
}

// IsOrClaims reports whether the export's spec or its labels name the import with that key.
func (e *Export) IsOrClaims(key mirror.Key) bool {
	return e.Offers == key || e.Mislabelled != nil && *e.Mislabelled == key
}

// mislabelled returns the key that the source labels give, unless they agree with the spec.
// Antrea does not read the labels of a ClusterInfo or a LabelIdentity.
func (full *exportJSON) mislabelled() *mirror.Key {
	spec, labels := &full.Spec, full.Metadata.Labels
	if spec.Kind == KindClusterInfo || spec.Kind == KindLabelIdentity {
		return nil
	}
	kind := Kind(labels["sourceKind"])
	namespace, name := labels["sourceNamespace"], labels["sourceName"]
	sameSource := kind == spec.Kind && namespace == spec.Namespace && name == spec.Name
	sameMember := !kind.FromMember() || labels["sourceClusterID"] == spec.ClusterID
	if sameSource && sameMember {
		return nil
	}
	return new(pairingKey(kind.importedAs(), "", namespace, name, ""))
}

// ImportName is the name that Antrea gives the export's import. Two Services can get the same name, since
// the parts may have hyphens themselves.
func (e *Export) ImportName() string {
	if e.Kind == KindClusterInfo {
		return e.Name
	}
	name := e.Offers.Name + "-" + strings.ToLower(string(e.Kind))
	if e.SpecNamespace == "" {
		return name
	}
	return e.SpecNamespace + "-" + name
}
