package e2e

import (
	"maps"
	"slices"
	"sync"

	"github.com/stretchr/testify/assert"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// expectation says whether an object must survive the test, or must be deleted.
type expectation struct {
	cluster *Cluster
	live    bool
	// frozen objects must not be written at all.
	frozen bool
}

// live creates objects that must survive.
func (w *world) live(objects ...Object) {
	w.t.Helper()
	w.add(objects...)
	w.expect(true, objects...)
}

// frozen creates objects that must stay as they are.
func (w *world) frozen(objects ...Object) {
	w.t.Helper()
	w.add(objects...)
	w.freeze(objects...)
}

func (w *world) freeze(objects ...Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, object := range objects {
		w.expectations[object] = expectation{cluster: home(object), live: true, frozen: true}
	}
}

// forget expects nothing more of what has the objects' names.
func (w *world) forget(objects ...Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.expectations, func(known Object, _ expectation) bool {
		return slices.Contains(Names(objects), Name(known))
	})
}

// garbage creates objects that must go.
func (w *world) garbage(objects ...Object) {
	w.t.Helper()
	w.add(objects...)
	w.expect(false, objects...)
}

func (w *world) expect(live bool, objects ...Object) {
	for _, object := range objects {
		w.expectOn(home(object), live, object)
	}
}

func (w *world) expectOn(cluster *Cluster, live bool, object Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.expectations[object] = expectation{cluster: cluster, live: live}
}

// fated returns the objects that are expected to be live, or those that are expected to be deleted.
func (w *world) fated(live bool) map[Object]expectation {
	w.mu.Lock()
	defer w.mu.Unlock()
	expectations := maps.Clone(w.expectations)
	maps.DeleteFunc(expectations, func(_ Object, f expectation) bool { return f.live != live })
	return expectations
}

// standing sorts the live objects, or the garbage, into those that are still
// there and those that have been deleted.
func (w *world) standing(live bool) (there, deleted []Object) {
	w.t.Helper()
	expectations := w.fated(live)
	var mu sync.Mutex
	w.ok(Each(slices.Collect(maps.Keys(expectations)), func(object Object) error {
		current, err := expectations[object].cluster.Current(ctx, object)
		if expectations[object].frozen {
			assert.Equal(w.t, object, current, "it was to stay as it is")
		}
		mu.Lock()
		defer mu.Unlock()
		isSameObject := current != nil && current.GetUID() == object.GetUID()
		if isSameObject && current.GetDeletionTimestamp().Equal(object.GetDeletionTimestamp()) {
			there = append(there, object)
		} else {
			deleted = append(deleted, object)
		}
		return err
	}))
	return there, deleted
}

func (w *world) checkLive() {
	w.t.Helper()
	_, deleted := w.standing(true)
	assert.Empty(w.t, Names(deleted), "live objects were deleted")
}

// checkClean checks that all the garbage is deleted, and nothing else.
func (w *world) checkClean() {
	w.t.Helper()
	there, _ := w.standing(false)
	assert.Empty(w.t, Names(there), "garbage is left")
	w.checkLive()
}

// checkUntouched checks that not even garbage is deleted.
func (w *world) checkUntouched() {
	w.t.Helper()
	_, deleted := w.standing(false)
	assert.Empty(w.t, Names(deleted), "garbage was deleted too soon")
	w.checkLive()
}

func (w *world) awaitClean() {
	w.t.Helper()
	w.await("the garbage to go", func() bool {
		there, _ := w.standing(false)
		return len(there) == 0
	})
	w.checkLive()
}
