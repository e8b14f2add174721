package mirror

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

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

// table is a local copy of one collection, or the reason why there is none.
type table struct {
	mu sync.RWMutex
	// objects is a slice so that a sweep walks memory in the order it was filled.
	objects []kube.Object
	places  map[types.NamespacedName]int32
	keys    map[Key]int
	// news is what a proof's watch has seen written, and not deleted.
	news []kube.Object
	err  error
	// revision is where the list ended. It is empty for an unserved resource.
	revision string
}

func newTable() *table {
	return &table{places: map[types.NamespacedName]int32{}, keys: map[Key]int{}}
}

// apply reports whether some key gained its first provider, or lost its last.
func (t *table) apply(object kube.Object, gone bool) (keysChanged bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	previous := t.remove(nameOf(object))
	if !gone {
		t.places[nameOf(object)] = int32(len(t.objects))
		t.objects = append(t.objects, object)
		keysChanged = t.count(object, +1)
	}
	return t.count(previous, -1) || keysChanged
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

// remove returns the object that had the name, or nil. The last takes its place.
func (t *table) remove(name types.NamespacedName) kube.Object {
	place, exists := t.places[name]
	if !exists {
		return nil
	}
	removed, last := t.objects[place], len(t.objects)-1
	t.objects[place], t.places[nameOf(t.objects[last])] = t.objects[last], place
	t.objects = slices.Delete(t.objects, last, last+1)
	delete(t.places, name)
	return removed
}

func nameOf(object kube.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Metadata().Namespace, Name: object.Metadata().Name}
}

func (t *table) count(object kube.Object, change int) (keysChanged bool) {
	provider, ok := object.(keyed)
	if !ok {
		return false
	}
	before := len(t.keys)
	for _, key := range provider.Keys() {
		if t.keys[key] += change; t.keys[key] == 0 {
			delete(t.keys, key)
		}
	}
	return len(t.keys) != before
}

func (t *table) all() []kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return slices.Clone(t.objects)
}

func (t *table) get(namespace, name string) kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if place, exists := t.places[types.NamespacedName{Namespace: namespace, Name: name}]; exists {
		return t.objects[place]
	}
	return nil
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
}

func (t *table) failure() error {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.err
}
