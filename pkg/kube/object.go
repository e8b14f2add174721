package kube

import (
	"time"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// KeepMark protects an object when it is "true", as a label or an annotation.
const KeepMark = "mcgc/keep"

// Object is a record of the few fields that mcgc reads of an API object.
// Records are shared between goroutines, and never change once decoded.
type Object interface {
	Metadata() *Meta
}

// Meta says which object a record stands for, and at which version.
type Meta struct {
	Collection      *Collection
	Namespace       string
	Name            string
	UID             types.UID
	ResourceVersion string
	Finalizers      []string
	// DeletedAt is set while the object is terminating.
	DeletedAt *time.Time
	Keep      bool
}

// MetaOf trims an object's metadata.
func MetaOf(full *metav1.ObjectMeta) Meta {
	meta := Meta{
		Namespace:       Shared(full.Namespace),
		Name:            full.Name,
		UID:             full.UID,
		ResourceVersion: full.ResourceVersion,
		Finalizers:      full.Finalizers,
		Keep:            full.Labels[KeepMark] == "true" || full.Annotations[KeepMark] == "true",
	}
	if full.DeletionTimestamp != nil {
		meta.DeletedAt = &full.DeletionTimestamp.Time
	}
	return meta
}

// Shared lets the many records that have the same text share one copy of it.
func Shared[T ~string](text T) T { return T(unique.Make(string(text)).Value()) }

// Metadata makes every struct that embeds Meta an Object.
func (m *Meta) Metadata() *Meta { return m }

// Terminating reports whether the object is deleted and waits for finalizers.
func (m *Meta) Terminating() bool { return m.DeletedAt != nil }

func (m *Meta) String() string {
	if m.Namespace == "" {
		return m.Collection.Kind + " " + m.Name
	}
	return m.Collection.Kind + " " + m.Namespace + "/" + m.Name
}
