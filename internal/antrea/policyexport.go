package antrea

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// PolicyExport is an export, with all that it takes to write it again if it is a policy's.
type PolicyExport struct {
	kube.Meta
	// Manifest is nil for an export of another kind, which only takes up a name.
	Manifest *PolicyManifest
	// Policy is nil also if the export has no spec.
	Policy *Policy
}

// PolicyManifest is a policy's export, as an admin writes it.
type PolicyManifest = Manifest[PolicyExportSpec]

// PolicyExportSpec is the spec of a policy's export.
type PolicyExportSpec struct {
	Kind      Kind            `json:"kind"`
	Name      string          `json:"name"`
	Namespace string          `json:"namespace,omitempty"`
	ClusterID string          `json:"clusterID,omitempty"`
	Policy    json.RawMessage `json:"clusterNetworkPolicy,omitempty"`
}

// NewPolicyManifest returns the export of a policy, with no spec for that yet.
func NewPolicyManifest(namespace, exportName, policyName string) *PolicyManifest {
	return &PolicyManifest{
		TypeMeta:   metav1.TypeMeta{APIVersion: Group + "/v1alpha1", Kind: "ResourceExport"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: exportName},
		Spec:       PolicyExportSpec{Kind: KindACNP, Name: policyName},
	}
}

// PolicyExports is the exports in the leader's namespace.
func PolicyExports(leader *kube.Cluster, namespace string) mirror.Of[*PolicyExport] {
	return mirror.Define(exportsIn(leader, namespace), func(full *PolicyManifest) *PolicyExport {
		export := &PolicyExport{Meta: kube.MetaOf(&full.ObjectMeta)}
		if full.Spec.Kind != KindACNP {
			return export
		}
		export.Policy = policyIn(&full.ObjectMeta, full.Spec.Policy)
		export.Manifest = NewPolicyManifest(full.Namespace, full.Name, full.Spec.Name)
		export.Manifest.Spec = full.Spec

		// kubectl apply removes the labels and annotations that it has set before, unless they are repeated.
		delete(full.Annotations, corev1.LastAppliedConfigAnnotation)
		export.Manifest.Labels, export.Manifest.Annotations = full.Labels, full.Annotations
		return export
	})
}
