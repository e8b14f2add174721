package history

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Content returns an object without what the server writes: its status, and most of its metadata.
// The history has objects of any kind, so it has no type.
func Content(raw []byte) (*unstructured.Unstructured, error) {
	whole := &unstructured.Unstructured{}
	if err := utiljson.Unmarshal(raw, &whole.Object); err != nil {
		return nil, err
	}
	content := &unstructured.Unstructured{Object: maps.Clone(whole.Object)}
	for _, field := range []string{"apiVersion", "kind", "metadata", "status"} {
		delete(content.Object, field)
	}
	content.SetNamespace(whole.GetNamespace())
	content.SetName(whole.GetName())
	content.SetLabels(whole.GetLabels())
	content.SetAnnotations(whole.GetAnnotations())
	content.SetFinalizers(whole.GetFinalizers())
	content.SetOwnerReferences(whole.GetOwnerReferences())
	return content, nil
}

// FingerprintOf stands for some Content. A keep mark does not change it, and neither does a finalizer.
func FingerprintOf(content *unstructured.Unstructured) string {
	bare := content.DeepCopy()
	bare.SetFinalizers(nil)
	for _, field := range []string{"labels", "annotations"} {
		unstructured.RemoveNestedField(bare.Object, "metadata", field, kube.KeepMark)
		if marks, _, _ := unstructured.NestedStringMap(bare.Object, "metadata", field); len(marks) == 0 {
			unstructured.RemoveNestedField(bare.Object, "metadata", field)
		}
	}
	text, _ := json.Marshal(bare.Object) // it has just been decoded
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// Fingerprint implements stale.History. It is empty for what is no object.
func (*Store) Fingerprint(object []byte) string {
	content, err := Content(object)
	if err != nil {
		return ""
	}
	return FingerprintOf(content)
}
