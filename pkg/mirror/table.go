package mirror

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// keyed is a record that provides keys.
type keyed interface {
	Keys() []Key
}

// indexed is a record that can be found by keys, which costs more memory than providing them.
type indexed interface {
	IndexKeys() []Key
}

// table is a local copy of one collection, or the reason why there is none.
type table struct {
	mu sync.RWMutex
	// objects is sorted by namespace and name, so that each run judges them in the same order.
	objects []kube.Object
	// keys counts providers.
	keys map[Key]int
	// index has its records in the order of objects.
	index map[Key][]kube.Object
	// news is what a proof's watch has seen written.
	news news
	err  error
	// changes counts the changes since the list.
	changes uint64
	// revision is where the list ended. It is empty for an unserved resource.
	revision string
}

func newTable() *table {
	return &table{keys: map[Key]int{}, index: map[Key][]kube.Object{}}
}

// add is apply for the objects of a list, on a table that nobody reads yet. Finish must follow.
func (t *table) add(object kube.Object) {
	t.objects = append(t.objects, object)
	for _, key := range indexKeys(object) {
		t.reindex(key, object, false)
	}
	t.count(object, +1)
}

// finish sorts what was added. An older server's cache lists its objects in no order.
func (t *table) finish(revision string) *table {
	slices.SortFunc(t.objects, func(a, b kube.Object) int {
		return compare(a.Metadata().Namespace, a.Metadata().Name, b)
	})
	t.revision = revision
	return t
}

// apply reports whether some key gained its first provider, or lost its last.
func (t *table) apply(object kube.Object, gone bool) (keysChanged bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.changes++
	var previous kube.Object
	t.objects, previous = put(t.objects, object, gone)

	var newKeys []Key
	if !gone {
		newKeys = indexKeys(object)
	}
	for _, key := range indexKeys(previous) {
		if !slices.Contains(newKeys, key) {
			t.reindex(key, object, true)
		}
	}
	for _, key := range newKeys {
		t.reindex(key, object, false)
	}

	gained := !gone && t.count(object, +1)
	lost := t.count(previous, -1)
	return gained || lost
}

// put adds, replaces or removes the record of the object's name, in place. It returns the one that was there, or nil.
func put(sorted []kube.Object, object kube.Object, gone bool) (_ []kube.Object, previous kube.Object) {
	place, exists := find(sorted, object.Metadata().Namespace, object.Metadata().Name)
	if exists {
		previous = sorted[place]
	}
	switch {
	case exists && gone:
		sorted = slices.Delete(sorted, place, place+1)
	case exists:
		sorted[place] = object
	case !gone:
		sorted = slices.Insert(sorted, place, object)
	}
	return sorted, previous
}

func indexKeys(object kube.Object) []Key {
	if record, ok := object.(indexed); ok {
		return record.IndexKeys()
	}
	return nil
}

func (t *table) reindex(key Key, object kube.Object, gone bool) {
	t.index[key], _ = put(t.index[key], object, gone)
	if len(t.index[key]) == 0 {
		delete(t.index, key)
	}
}

// nextUnder returns the record under the key that follows the given one, or with nil, the first. It returns nil
// after the last. It goes by name, so a reader needs no copy, and misses no record that was there all along.
func (t *table) nextUnder(key Key, previous kube.Object) kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	records := t.index[key]
	if previous != nil {
		place, stillThere := find(records, previous.Metadata().Namespace, previous.Metadata().Name)
		if stillThere {
			place++
		}
		records = records[place:]
	}
	if len(records) == 0 {
		return nil
	}
	return records[0]
}

func (t *table) provided() []Key {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return slices.Collect(maps.Keys(t.keys))
}

func find(sorted []kube.Object, namespace, name string) (place int, exists bool) {
	return sort.Find(len(sorted), func(i int) int { return compare(namespace, name, sorted[i]) })
}

func compare(namespace, name string, other kube.Object) int {
	meta := other.Metadata()
	if namespace != meta.Namespace {
		return strings.Compare(namespace, meta.Namespace)
	}
	return strings.Compare(name, meta.Name)
}

func (t *table) count(object kube.Object, change int) (keysChanged bool) {
	provider, ok := object.(keyed)
	if !ok {
		return false
	}
	for _, key := range provider.Keys() {
		if t.countKey(key, change) {
			keysChanged = true
		}
	}
	return keysChanged
}

// countKey reports whether the key has gained its first provider, or lost its last.
func (t *table) countKey(key Key, change int) bool {
	before := t.keys[key]
	after := before + change
	if after == 0 {
		delete(t.keys, key)
	} else {
		t.keys[key] = after
	}
	return before == 0 || after == 0
}

func (t *table) all() []kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return slices.Clone(t.objects)
}

func (t *table) get(namespace, name string) kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if place, exists := find(t.objects, namespace, name); exists {
		return t.objects[place]
	}
	return nil
}

// twin returns the table's record of that very version, or nil. The table may be nil.
func (t *table) twin(meta *kube.Meta) kube.Object {
	if t == nil || meta.UID == "" {
		return nil
	}
	own := t.get(meta.Namespace, meta.Name)
	if own == nil || own.Metadata().UID != meta.UID || own.Metadata().ResourceVersion != meta.ResourceVersion {
		return nil
	}
	return own
}

func (t *table) size() int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return len(t.objects)
}

func (t *table) providers(key Key) int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.keys[key]
}

func (t *table) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.err = err
	t.changes++
}

func (t *table) failure() error {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.err
}
