package mirror

import (
	"maps"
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
	mu      sync.RWMutex
	objects map[types.NamespacedName]kube.Object
	keys    map[Key]int
	err     error
	// revision is where the list ended. It is empty for an unserved resource.
	revision string
}

func newTable() *table {
	return &table{objects: map[types.NamespacedName]kube.Object{}, keys: map[Key]int{}}
}

// apply reports whether some key gained its first provider, or lost its last.
func (t *table) apply(object kube.Object, gone bool) (keysChanged bool) {
	meta := object.Metadata()
	name := types.NamespacedName{Namespace: meta.Namespace, Name: meta.Name}

	t.mu.Lock()
	defer t.mu.Unlock()
	previous := t.objects[name]
	if gone {
		delete(t.objects, name)
	} else {
		t.objects[name] = object
		keysChanged = t.count(object, +1)
	}
	return t.count(previous, -1) || keysChanged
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
	return slices.AppendSeq(make([]kube.Object, 0, len(t.objects)), maps.Values(t.objects))
}

func (t *table) get(namespace, name string) kube.Object {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.objects[types.NamespacedName{Namespace: namespace, Name: name}]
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
