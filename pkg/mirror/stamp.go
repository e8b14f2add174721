package mirror

import "github.com/multicluster-gc/mcgc/pkg/kube"

// Stamp stands for one copy of a collection at one moment. What was worked out from the copy holds for as long as
// its stamp stays equal.
type Stamp struct {
	table   *table
	changes uint64
}

// Stamp is zero for a collection that the view does not have.
func (v View) Stamp(collection *kube.Collection) Stamp {
	t := v.tables[collection]
	if t == nil {
		return Stamp{}
	}
	t.mu.RLock()
	defer t.mu.RUnlock()
	return Stamp{t, t.changes}
}
