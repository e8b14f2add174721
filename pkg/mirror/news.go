package mirror

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// deletedNewsLife lets a rule learn of an object that came and went between two of its writes.
const deletedNewsLife = time.Minute

// news is the latest version of each object that a proof's watch has seen written.
// It grows with the objects that exist, and not with the time that the proof is open.
type news struct {
	written map[types.UID]kube.Object
	// deleted is in the order of the deletes.
	deleted []deletion
}

type deletion struct {
	uid types.UID
	at  time.Time
}

// hear applies a change that the watch on a proof has brought.
func (t *table) hear(object kube.Object, gone bool) {
	t.apply(object, gone)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.news.add(object, gone)
}

func (n *news) add(object kube.Object, gone bool) {
	meta := object.Metadata()
	if n.written == nil {
		n.written = map[types.UID]kube.Object{}
	}
	if !gone && !meta.Terminating() {
		n.written[meta.UID] = object
	}
	if gone && n.written[meta.UID] != nil {
		n.deleted = append(n.deleted, deletion{meta.UID, time.Now()})
	}
	for len(n.deleted) > 0 && time.Since(n.deleted[0].at) > deletedNewsLife {
		delete(n.written, n.deleted[0].uid)
		n.deleted = n.deleted[1:]
	}
}

// hasHeard calls the test without the lock, since that may read the table too.
func (t *table) hasHeard(test func(kube.Object) bool) bool {
	t.mu.RLock()
	written := slices.Collect(maps.Values(t.news.written))
	t.mu.RUnlock()
	return slices.ContainsFunc(written, test)
}

// HearOfDifferences adds to an old proof's news the records that only a newer proof has.
func HearOfDifferences(old, newer View) {
	for collection, table := range old.tables {
		fresh := newer.tables[collection]
		if table == nil || fresh == nil {
			continue
		}
		for _, object := range fresh.all() {
			if table.twin(object.Metadata()) == nil {
				table.mu.Lock()
				table.news.add(object, false)
				table.mu.Unlock()
			}
		}
	}
}
