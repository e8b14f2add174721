package antrea

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// The kinds that a policy can name. Antrea copies none of them between members.
const (
	GroupKind   = "ClusterGroup"
	ServiceKind = "Service"
	AccountKind = "ServiceAccount"
)

// Reference is an object that a policy or a ClusterGroup names. Antrea accepts a name that nothing has, and then
// selects nothing by it.
type Reference struct {
	Kind, Namespace, Name string
}

func (r Reference) String() string {
	return r.Kind + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
}

// referencesIn returns each once, sorted.
func referencesIn(tree policyTree) (references []Reference) {
	add := func(kind string, object any) {
		fields, _ := object.(policyTree)
		namespace, _ := fields["namespace"].(string)
		if name, _ := fields["name"].(string); name != "" {
			references = append(references, Reference{kind, namespace, name})
		}
	}

	selectors := objectsIn(tree, "appliedTo")
	for _, rule := range slices.Concat(objectsIn(tree, "ingress"), objectsIn(tree, "egress")) {
		for _, field := range []string{"appliedTo", "from", "to"} {
			selectors = append(selectors, objectsIn(rule, field)...)
		}
		// One with the scope ClusterSet is an import, and so is checked as such.
		for _, service := range slices.DeleteFunc(objectsIn(rule, "toServices"), hasClusterSetScope) {
			add(ServiceKind, service)
		}
	}
	for _, selector := range slices.DeleteFunc(selectors, hasClusterSetScope) {
		if group, _ := selector["group"].(string); group != "" {
			references = append(references, Reference{Kind: GroupKind, Name: group})
		}
		add(ServiceKind, selector["service"])
		add(AccountKind, selector["serviceAccount"])
	}

	slices.SortFunc(references, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(references)
}

// Referent is an object that can be named. Only a ClusterGroup names others in its turn.
type Referent struct {
	kube.Meta
	References []Reference
}

type groupJSON struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Children []string `json:"childGroups"`
		Service  struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"serviceReference"`
	} `json:"spec"`
}

// Referents is the objects of one of those kinds in a namespace, which is empty for a ClusterGroup.
func Referents(member *kube.Cluster, kind, namespace string) mirror.Of[*Referent] {
	if kind == GroupKind {
		resource := policyResource(kind, "clustergroups")
		resource.Versions = []string{"v1beta1", "v1alpha3"}
		return mirror.Define(kube.Collection{Resource: resource, Cluster: member, EmptyIfUnserved: true}, trimGroup)
	}
	resource := kube.Core(kind, strings.ToLower(kind)+"s")
	collection := kube.Collection{Resource: resource, Cluster: member, Namespace: namespace}
	return mirror.DefineByMetadata(collection, func(full *metav1.ObjectMeta) *Referent {
		return &Referent{Meta: kube.MetaOf(full)}
	})
}

func trimGroup(full *groupJSON) *Referent {
	group := &Referent{Meta: kube.MetaOf(&full.Metadata)}
	for _, child := range full.Spec.Children {
		group.References = append(group.References, Reference{Kind: GroupKind, Name: child})
	}
	if service := full.Spec.Service; service.Name != "" {
		group.References = append(group.References, Reference{ServiceKind, service.Namespace, service.Name})
	}
	return group
}
