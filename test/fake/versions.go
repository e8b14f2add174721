package fake

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Versions returns the resource version of every object, by ID. It does not show the RecordWrites.
func Versions(servers ...*Server) map[string]string {
	versions := map[string]string{}
	for _, s := range servers {
		s.mu.Lock()
		for id, o := range s.objects {
			switch {
			case isRecord(o.Name):
			case o.Kind == "MemberClusterAnnounce":
				versions[id] = fmt.Sprint(o.UID, o.Finalizers, o.DeletionTimestamp, o.Labels, o.Annotations["touch-ts"])
			default:
				versions[id] = o.ResourceVersion
			}
		}
		s.mu.Unlock()
	}
	return versions
}

// Changed returns the IDs of all that was made, written or removed between two calls of Versions, sorted.
func Changed(before, after map[string]string) (ids []string) {
	for _, id := range sets.List(sets.KeySet(before).Union(sets.KeySet(after))) {
		if before[id] != after[id] {
			ids = append(ids, id)
		}
	}
	return ids
}
