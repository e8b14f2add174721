package published

import (
	"context"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// FindStateNamespace returns the namespace in which a controller of this role has published. That is the place's own
// if none has, or if the user may not look into all namespaces.
func (p Place) FindStateNamespace(ctx context.Context) (string, error) {
	everywhere := kube.Collection{Resource: kube.Core("ConfigMap", "configmaps"), Cluster: p.Cluster, Only: p.Name()}
	settings := mirror.DefineByMetadata(everywhere, func(full *metav1.ObjectMeta) *kube.Meta {
		return new(kube.MetaOf(full))
	})
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{settings.Collection})
	if err := view.Err(settings.Collection); err != nil && !view.Forbidden(settings.Collection) {
		return "", err
	}
	var found []string
	for each := range settings.All(view) {
		found = append(found, each.Namespace)
	}

	const fix = "name the one that mcgc is installed in with --state-namespace"
	switch {
	case len(found) == 0, slices.Contains(found, p.StateNamespace):
		return p.StateNamespace, nil
	case len(found) > 1:
		return "", fmt.Errorf("namespaces %s each have a ConfigMap %s; %s", strings.Join(found, ", "), p.Name(), fix)
	case p.Role == leader.Name && !p.grantsRightsTo(ctx, found[0]):
		return "", fmt.Errorf("namespace %s has a ConfigMap %s, but no RoleBinding in %s shows that a controller "+
			"runs there; %s", found[0], p.Name(), p.Namespace, fix)
	}
	return found[0], nil
}

type binding struct {
	kube.Meta
	subjects []rbacv1.Subject
}

// grantsRightsTo reports whether a ServiceAccount of that namespace is known to have rights in Antrea's. Any tenant
// can write a ConfigMap in its own namespace, and the leader role would export whatever it finds parked there.
func (p Place) grantsRightsTo(ctx context.Context, namespace string) bool {
	resource := kube.Resource{
		Kind:     "RoleBinding",
		Group:    rbacv1.GroupName,
		Plural:   "rolebindings",
		Versions: []string{"v1"},
	}
	collection := kube.Collection{Resource: resource, Cluster: p.Cluster, Namespace: p.Namespace}
	bindings := mirror.Define(collection, func(full *rbacv1.RoleBinding) *binding {
		return &binding{kube.MetaOf(&full.ObjectMeta), full.Subjects}
	})
	isThere := func(subject rbacv1.Subject) bool { return subject.Namespace == namespace }
	for each := range bindings.All(mirror.Direct{}.Read(ctx, []*kube.Collection{bindings.Collection})) {
		if slices.ContainsFunc(each.subjects, isThere) {
			return true
		}
	}
	return false
}
