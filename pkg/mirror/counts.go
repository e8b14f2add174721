package mirror

import (
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Counts is a collection of which a view knows only how many objects provide each key. It takes less
// memory than the smallest records. It can be a rule's source, but has no objects to judge or to write.
type Counts struct {
	*kube.Collection
}

// DefineCounts completes a collection in which each object provides one key, which its metadata gives.
func DefineCounts(collection kube.Collection, keyOf func(*metav1.ObjectMeta) Key) Counts {
	collection.KeysOnly = true
	records := DefineByMetadata(collection, func(full *metav1.ObjectMeta) *counted {
		return &counted{
			Meta: kube.Meta{Namespace: full.Namespace, Name: full.Name, ResourceVersion: full.ResourceVersion},
			key:  unique.Make(keyOf(full)),
		}
	})
	return Counts(records)
}

// Has reports whether any object provides the key.
func (c Counts) Has(view View, key Key) bool { return view.lookInto(c.Collection).providers(key) > 0 }

// Keys returns every key that some object provides, in no order.
func (c Counts) Keys(view View) []Key { return view.lookInto(c.Collection).provided() }

// counted carries an object of a Counts to its table, which keeps only the name and the key.
type counted struct {
	kube.Meta
	key unique.Handle[Key]
}

// recount is apply for an object of a Counts. It needs t.mu, unless nobody reads the table yet.
func (t *table) recount(object *counted, gone bool) (keysChanged bool) {
	name := Key{Namespace: object.Namespace, Name: object.Name}
	previousKey, existed := t.keyByName.get(name)
	if gone {
		t.keyByName.delete(name)
	} else {
		t.keyByName.set(name, object.key)
	}
	gained := !gone && t.countKey(object.key.Value(), +1)
	lost := existed && t.countKey(previousKey.Value(), -1)
	return gained || lost
}
