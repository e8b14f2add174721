package antrea

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// SpecWrite is the last write to an object's spec that its managedFields record.
// A write that only removes fields leaves no record.
type SpecWrite struct {
	// Manager is empty if there is no record. At is then the object's creation.
	Manager string
	// At is by the API server's clock.
	At time.Time
}

// IsOurs reports whether Antrea or mcgc made the write.
func (w SpecWrite) IsOurs() bool { return isOurs(w.Manager) }

func lastSpecWrite(meta *metav1.ObjectMeta) SpecWrite {
	last := SpecWrite{At: meta.CreationTimestamp.Time}
	for _, entry := range meta.ManagedFields {
		if entry.Subresource != "" || entry.Time == nil || !ownsSpec(entry) {
			continue
		}
		// Times have whole seconds. Antrea and mcgc take over all that differs,
		// so another manager that still owns a field came after them.
		editedInSameSecond := entry.Time.Time.Equal(last.At) && !isOurs(entry.Manager)
		if last.Manager == "" || entry.Time.After(last.At) || editedInSameSecond {
			last = SpecWrite{Manager: kube.Shared(entry.Manager), At: entry.Time.Time}
		}
	}
	return last
}

func ownsSpec(entry metav1.ManagedFieldsEntry) bool {
	var owned struct {
		Spec *struct{} `json:"f:spec"`
	}
	return entry.FieldsV1 != nil && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) == nil && owned.Spec != nil
}

// antreaWroteSpec returns when Antrea last wrote the spec. It is not known if someone other than mcgc has written too.
func antreaWroteSpec(meta *metav1.ObjectMeta) (at time.Time, isKnown bool) {
	for _, entry := range meta.ManagedFields {
		if entry.Subresource != "" || entry.Time == nil || entry.Manager == ownManager || !ownsSpec(entry) {
			continue
		}
		if entry.Manager != antreaManager {
			return time.Time{}, false
		}
		at = entry.Time.Time
	}
	return at, !at.IsZero()
}
