package model

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// PolicyKind is the kind of an imported policy.
const PolicyKind = antrea.PolicyKind

// Target is a Service, or with no namespace, a policy. The zero Target is neither.
type Target types.NamespacedName

// TargetOf is zero for a key of any other kind.
func TargetOf(key mirror.Key) Target {
	switch antrea.Kind(key.Kind) {
	case antrea.KindServiceImport, antrea.KindEndpoints, antrea.KindACNP:
		return Target{key.Namespace, key.Name}
	}
	return Target{}
}

func (t Target) String() string { return strings.TrimPrefix(t.Namespace+"/"+t.Name, "/") }

// IsZero reports whether it is no Service and no policy.
func (t Target) IsZero() bool { return t == Target{} }

// IsPolicy reports whether it is no Service.
func (t Target) IsPolicy() bool { return t.Namespace == "" }

// Describe puts "Service" or "policy" before the name.
func (t Target) Describe() string {
	if t.IsPolicy() {
		return "policy " + t.Name
	}
	return "Service " + t.String()
}

// ExportName names a member's export of that kind for the Service.
func (t Target) ExportName(clusterID string, kind antrea.Kind) string {
	return antrea.ExportName(clusterID, t.Namespace, t.Name, kind)
}

// CompareTargets sorts by name, with the policies last.
func CompareTargets(a, b Target) int {
	switch {
	case a.IsPolicy() && !b.IsPolicy():
		return 1
	case b.IsPolicy() && !a.IsPolicy():
		return -1
	}
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
