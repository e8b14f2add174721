// Package mirror keeps local copies of collections for rules to read without
// I/O. A copy is either whole or an error; it is never partly read.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// View is a set of copies. Those that are watched go on changing under it.
type View struct {
	// Now is the API server's time when the view was taken.
	Now time.Time

	tables map[*kube.Collection]*table
	guard  *LookupGuard
}

// Err returns why one of the collections cannot be relied on, or nil.
func (v View) Err(collections ...*kube.Collection) error {
	v.guard.noteQuestion(collections)
	for _, collection := range collections {
		table := v.tables[collection]
		if table == nil {
			return fmt.Errorf("%s were not read", collection.Resource)
		}
		if err := table.failure(); err != nil {
			return err
		}
	}
	return nil
}

// Reached reports whether the collection was read, or was only too slow.
func (v View) Reached(collection *kube.Collection) bool {
	err := v.Err(collection)
	return err == nil || errors.Is(err, kube.ErrSlow)
}

// Forbidden reports whether RBAC is why the collection cannot be relied on.
func (v View) Forbidden(collection *kube.Collection) bool {
	return apierrors.IsForbidden(v.Err(collection))
}

// Only narrows the view. Reading any other collection from the result panics,
// so that a read which a rule did not declare cannot pass for an empty one.
func (v View) Only(collections ...*kube.Collection) View {
	narrow := View{Now: v.Now, tables: make(map[*kube.Collection]*table, len(collections)), guard: v.guard}
	for _, collection := range collections {
		narrow.tables[collection] = v.tables[collection]
	}
	return narrow
}

// Same reports whether both views were taken at one moment, with the same copies of the collections.
func (v View) Same(other View, collections ...*kube.Collection) bool {
	differs := func(c *kube.Collection) bool { return v.tables[c] != other.tables[c] }
	return v.Now.Equal(other.Now) && !slices.ContainsFunc(collections, differs)
}

// Objects returns a collection's records as they are now, in no order.
func (v View) Objects(collection *kube.Collection) []kube.Object {
	return v.lookInto(collection).all()
}

// Replaced reports whether another object now has the name of the given one.
func (v View) Replaced(object *kube.Meta) bool {
	current := v.lookInto(object.Collection).get(object.Namespace, object.Name)
	return current != nil && current.Metadata().UID != object.UID
}

// With returns the view with the collections of another in place of its own.
func (v View) With(fresh View) View {
	merged := View{Now: v.Now, tables: map[*kube.Collection]*table{}}
	maps.Copy(merged.tables, v.tables)
	maps.Copy(merged.tables, fresh.tables)
	return merged
}

// Lend returns a view in which another collection has the copy of one of this view's, and so is not read again.
func (v View) Lend(from, to *kube.Collection) View {
	return View{Now: v.Now, tables: map[*kube.Collection]*table{to: v.tables[from]}}
}

// Convert is Lend to a collection whose records are a part of those that were read.
func Convert[F, T kube.Object](view View, from Of[F], to *kube.Collection, part func(F) T) View {
	converted := newTable()
	converted.err = view.Err(from.Collection)
	for record := range from.All(view) {
		converted.apply(part(record), false)
	}
	return View{Now: view.Now, tables: map[*kube.Collection]*table{to: converted}}
}

// Empty returns a view in which the collection has no objects, for a reader that does without it.
func Empty(collection *kube.Collection) View {
	return View{tables: map[*kube.Collection]*table{collection: newTable()}}
}

// Of is a collection whose records have the type T.
type Of[T kube.Object] struct {
	*kube.Collection
}

// Define completes a collection: its JSON is decoded into the struct W, which
// trim reduces to the record that is kept.
func Define[W any, T kube.Object](collection kube.Collection, trim func(*W) T) Of[T] {
	collection.Decode = func(raw []byte) (kube.Object, error) {
		var wire W
		if err := fastjson.Unmarshal(raw, &wire); err != nil {
			return nil, err
		}
		return trim(&wire), nil
	}
	return Of[T]{&collection}
}

// DefineByMetadata completes a collection whose records need only the metadata,
// which is much cheaper to read.
func DefineByMetadata[T kube.Object](collection kube.Collection, trim func(*metav1.ObjectMeta) T) Of[T] {
	collection.MetadataOnly = true
	return Define(collection, func(full *metav1.PartialObjectMetadata) T { return trim(&full.ObjectMeta) })
}

// Where makes the collection remember only the records that pass the test.
func (c Of[T]) Where(test func(T) bool) Of[T] {
	c.Filter = func(object kube.Object) bool { return test(object.(T)) }
	return c
}

// All yields the collection's records, in no order.
func (c Of[T]) All(view View) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, object := range view.Objects(c.Collection) {
			if !yield(object.(T)) {
				return
			}
		}
	}
}

// Heard reports whether a record that passes the test has been written since
// the list that confirmed the collection. Only the latest version of each object
// counts, and one that was deleted is forgotten after a minute.
func (c Of[T]) Heard(view View, test func(T) bool) bool {
	return view.lookInto(c.Collection).hasHeard(func(object kube.Object) bool { return test(object.(T)) })
}

// Named returns the record of that name, if there is one.
func (c Of[T]) Named(view View, namespace, name string) (T, bool) {
	record, found := view.lookInto(c.Collection).get(namespace, name).(T)
	return record, found
}

// Fetch asks the server for one object, for a step that cannot go by a view.
// It returns kube.ErrChanged if there is none.
func (c Of[T]) Fetch(ctx context.Context, namespace, name string) (record T, err error) {
	var raw []byte
	err = kube.Retry(ctx, func() (err error) {
		raw, err = c.Get(ctx, namespace, name)
		return err
	})
	if kube.IsGone(err) {
		return record, kube.ErrChanged
	}
	if err != nil {
		return record, err
	}
	object, err := c.Decode(raw)
	if err != nil {
		return record, fmt.Errorf("%s %s/%s does not decode: %w", c.Kind, namespace, name, err)
	}
	return object.(T), nil
}

// Count returns how many records provide the key.
func (c Of[T]) Count(view View, key Key) int { return view.lookInto(c.Collection).providers(key) }

// Has reports whether any record provides the key.
func (c Of[T]) Has(view View, key Key) bool { return c.Count(view, key) > 0 }

// Keys returns every key that some record provides, in no order.
func (c Of[T]) Keys(view View) []Key { return view.lookInto(c.Collection).provided() }

// Under yields the records that name the key in a method IndexKeys() []Key, in no order.
func (c Of[T]) Under(view View, key Key) iter.Seq[T] {
	return func(yield func(T) bool) {
		table := view.lookInto(c.Collection)
		for object := table.nextUnder(key, nil); object != nil; object = table.nextUnder(key, object) {
			if !yield(object.(T)) {
				return
			}
		}
	}
}

// Assume has the view show an object that does not exist yet, as JSON, in a collection that it has read.
func (v View) Assume(collection *kube.Collection, raw []byte) error {
	object, err := collection.Decode(raw)
	if err != nil {
		return err
	}
	object.Metadata().Collection = collection
	if v.Err(collection) == nil && (collection.Filter == nil || collection.Filter(object)) {
		v.tables[collection].apply(object, false)
	}
	return nil
}
