package mirror

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/multicluster-gc/mcgc/internal/kube"
)

// Key is something that objects provide, and that a rule can ask for without
// knowing their names. Its parts stay apart, so no two keys run together.
type Key struct {
	Kind, Namespace, Name string
}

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
	// objects is sorted by namespace and name, nearly as a list brings them. A map would take as much memory again.
	objects []kube.Object
	// keys counts providers, by the part that many keys share and then by name.
	keys map[keyPrefix]map[string]int32
	// index has slices whose elements never change, so readers may keep them.
	index map[Key][]kube.Object
	// news is what a proof's watch has seen written, and not deleted.
	news []kube.Object
	err  error
	// revision is where the list ended. It is empty for an unserved resource.
	revision string
}

type keyPrefix struct{ kind, namespace string }

func newTable() *table {
	return &table{keys: map[keyPrefix]map[string]int32{}, index: map[Key][]kube.Object{}}
}

// apply reports whether some key gained its first provider, or lost its last.
func (t *table) apply(object kube.Object, gone bool) (keysChanged bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var previous kube.Object
	place, exists := t.find(object.Metadata().Namespace, object.Metadata().Name)
	switch {
	case exists && gone:
		previous = t.objects[place]
		t.objects = slices.Delete(t.objects, place, place+1)
	case exists:
		previous, t.objects[place] = t.objects[place], object
	case !gone:
		t.objects = slices.Insert(t.objects, place, object)
	}
	if t.unindex(previous); !gone {
		t.enter(object)
	}
	keysChanged = !gone && t.count(object, +1)
	return t.count(previous, -1) || keysChanged
}

func indexKeys(object kube.Object) []Key {
	if record, ok := object.(indexed); ok {
		return record.IndexKeys()
	}
	return nil
}

func (t *table) enter(object kube.Object) {
	for _, key := range indexKeys(object) {
		t.index[key] = append(t.index[key], object) // past the end of what any reader has
	}
}

func (t *table) unindex(object kube.Object) {
	for _, key := range indexKeys(object) {
		if t.index[key] = slices.DeleteFunc(slices.Clone(t.index[key]), func(other kube.Object) bool { return other == object }); len(t.index[key]) == 0 {
			delete(t.index, key)
		}
	}
}

func (t *table) under(key Key) []kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.index[key]
}

func (t *table) provided() (keys []Key) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for prefix, names := range t.keys {
		for name := range names {
			keys = append(keys, Key{prefix.kind, prefix.namespace, name})
		}
	}
	return keys
}

func (t *table) find(namespace, name string) (place int, exists bool) {
	return sort.Find(len(t.objects), func(i int) int {
		meta := t.objects[i].Metadata()
		if namespace != meta.Namespace {
			return strings.Compare(namespace, meta.Namespace)
		}
		return strings.Compare(name, meta.Name)
	})
}

// hear applies a change that the watch on a proof has brought.
func (t *table) hear(object kube.Object, gone bool) {
	t.apply(object, gone)
	if !gone && !object.Metadata().Terminating() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.news = append(t.news, object)
	}
}

func (t *table) heard() []kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.news
}

func (t *table) count(object kube.Object, change int32) (keysChanged bool) {
	provider, ok := object.(keyed)
	if !ok {
		return false
	}
	for _, key := range provider.Keys() {
		prefix := keyPrefix{key.Kind, key.Namespace}
		names := t.keys[prefix]
		if names == nil {
			names = map[string]int32{}
			t.keys[prefix] = names
		}
		before := names[key.Name]
		if names[key.Name] = before + change; before+change == 0 {
			if delete(names, key.Name); len(names) == 0 {
				delete(t.keys, prefix)
			}
		}
		keysChanged = keysChanged || before == 0 || before+change == 0
	}
	return keysChanged
}

func (t *table) all() []kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return slices.Clone(t.objects)
}

func (t *table) get(namespace, name string) kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if place, exists := t.find(namespace, name); exists {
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
	return int(t.keys[keyPrefix{key.Kind, key.Namespace}][key.Name])
}

func (t *table) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.err = err
}

func (t *table) failure() error {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.err
}
