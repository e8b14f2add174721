// Package mirror keeps local copies of collections for rules to read without I/O.
// A copy is either whole or an error. Its types are aliases: follow one for its methods.
package mirror

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

type (
	// View is a set of copies, and the API server's time.
	View = mirror.View
	// Of is a collection whose records have the type T. Its methods All, Named and Has read a View.
	Of[T kube.Object] = mirror.Of[T]
	// Key is something that records provide by a method Keys() []Key, for Of.Has to find.
	Key = mirror.Key
	// Direct is a reader that lists from the API servers every time.
	Direct = mirror.Direct
	// Cache is a reader that watches what has been read from it.
	Cache = mirror.Cache
	// Refresher is a reader whose views may be old.
	Refresher = mirror.Refresher
)

// Define completes a collection: its JSON is decoded into the struct W, which
// trim reduces to the record that is kept.
func Define[W any, T kube.Object](collection kube.Collection, trim func(*W) T) Of[T] {
	return mirror.Define(collection, trim)
}

// DefineByMetadata completes a collection whose records need only the metadata,
// which is much cheaper to read.
func DefineByMetadata[T kube.Object](collection kube.Collection, trim func(*metav1.ObjectMeta) T) Of[T] {
	return mirror.DefineByMetadata(collection, trim)
}

// NewCache returns a cache that calls changed after each change or failure.
// Its watches end with the context.
func NewCache(ctx context.Context, changed func(urgent bool)) *Cache {
	return mirror.NewCache(ctx, changed)
}
