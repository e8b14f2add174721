package mirror

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

type record struct {
	kube.Meta
	key string
}

func (r *record) Keys() []Key { return []Key{{Name: r.key}} }

// TestTableAgreesWithAMap applies every sequence of four changes to three names.
func TestTableAgreesWithAMap(t *testing.T) {
	names, keys := []string{"a", "b", "c"}, []string{"x", "y", ""} // no key stands for a delete
	provided := func(model map[string]kube.Object) sets.Set[Key] {
		all := sets.New[Key]()
		for _, object := range model {
			all.Insert(object.(*record).Keys()...)
		}
		return all
	}
	for sequence := range 9 * 9 * 9 * 9 {
		table, model := newTable(), map[string]kube.Object{}
		for rest, step := sequence, 0; step < 4; rest, step = rest/9, step+1 {
			change, before := &record{kube.Meta{Name: names[rest%3]}, keys[rest/3%3]}, provided(model)
			model[change.Name] = change
			if change.key == "" {
				delete(model, change.Name)
			}
			assert.Equal(t, !before.Equal(provided(model)), table.apply(change, change.key == ""), "keys changed")
		}
		assert.ElementsMatch(t, slices.Collect(maps.Values(model)), table.all())
		assert.Equal(t, provided(model), sets.KeySet(table.keys))
		for _, name := range names {
			assert.Equal(t, model[name], table.get("", name))
		}
	}
}

func TestListInNoOrderMakesTheSameTable(t *testing.T) {
	listed, applied := newTable(), newTable()
	for _, name := range [][2]string{{"b", "a"}, {"a-b", "c"}, {"a", "z"}, {"a", "b"}} {
		object := &record{kube.Meta{Namespace: name[0], Name: name[1]}, name[0]}
		listed.add(object)
		applied.apply(object, false)
	}
	listed.finish("7")
	assert.Equal(t, applied.all(), listed.all())
	assert.Equal(t, applied.keys, listed.keys)
}
