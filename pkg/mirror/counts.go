package mirror

import (
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Counts is a collection with very many objects, of which rules ask only whether one provides some key.
// Only a change to the set of keys is worth a sweep.
type Counts = Of[*counted]

// DefineCounts completes a collection in which each object provides one key, which its metadata gives.
func DefineCounts(collection kube.Collection, keyOf func(*metav1.ObjectMeta) Key) Counts {
	collection.KeysOnly = true
	return DefineByMetadata(collection, func(full *metav1.ObjectMeta) *counted {
		return &counted{Meta: kube.MetaOf(full), key: unique.Make(keyOf(full))}
	})
}

type counted struct {
	kube.Meta
	// key is shared by all the objects that provide it.
	key unique.Handle[Key]
}

// Keys returns what the object provides.
func (c *counted) Keys() []Key { return []Key{c.key.Value()} }
