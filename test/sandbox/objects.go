package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Object is an object of any kind and version. Fixtures are written as YAML.
type Object = *unstructured.Unstructured

// Antrea is the field manager of Antrea's controller.
const Antrea = client.FieldOwner("antrea-mc-controller")

// Decode reads YAML documents.
func Decode(text []byte) ([]Object, error) {
	var objects []Object
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096)
	for {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(&object.Object)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, err
		}
		if object.Object != nil {
			objects = append(objects, object)
		}
	}
}

// Load creates the objects in a YAML file, one after another, and returns them.
func (c *Cluster) Load(ctx context.Context, path string) ([]Object, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	objects, err := Decode(text)
	for _, object := range objects {
		object.SetResourceVersion("")
		err := c.Add(ctx, object)
		namespaceExists := object.GetKind() == "Namespace" && client.IgnoreAlreadyExists(err) == nil
		if err != nil && !namespaceExists {
			return nil, err
		}
	}
	return objects, err
}

// Add creates an object at whichever version of its kind the cluster prefers.
func (c *Cluster) Add(ctx context.Context, object Object, options ...client.CreateOption) error {
	mapping, err := c.RESTMapper().RESTMapping(object.GroupVersionKind().GroupKind())
	if err != nil {
		return err
	}
	object.SetGroupVersionKind(mapping.GroupVersionKind)
	if err := c.Create(ctx, object, options...); err != nil {
		return fmt.Errorf("creating %s: %w", Name(object), err)
	}
	return nil
}

// Each calls a function for 16 objects at a time.
func Each(objects []Object, do func(Object) error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, object := range objects {
		group.Go(func() error { return do(object) })
	}
	return group.Wait()
}

// All lists the objects of a kind, in all namespaces.
func (c *Cluster) All(ctx context.Context, kind schema.GroupKind, options ...client.ListOption) ([]Object, error) {
	mapping, err := c.RESTMapper().RESTMapping(kind)
	if err != nil {
		return nil, err
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(mapping.GroupVersionKind)
	if err := c.List(ctx, list, options...); err != nil {
		return nil, err
	}
	objects := make([]Object, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects, nil
}

// reference has only the object's name, and whichever version of its kind the cluster prefers.
func (c *Cluster) reference(object Object) (Object, error) {
	mapping, err := c.RESTMapper().RESTMapping(object.GroupVersionKind().GroupKind())
	if err != nil {
		return nil, err
	}
	named := &unstructured.Unstructured{}
	named.SetGroupVersionKind(mapping.GroupVersionKind)
	named.SetNamespace(object.GetNamespace())
	named.SetName(object.GetName())
	return named, nil
}

// Current returns what now has the object's name, or nil.
func (c *Cluster) Current(ctx context.Context, object Object) (Object, error) {
	current, err := c.reference(object)
	if err != nil {
		return nil, err
	}
	if err := c.Get(ctx, client.ObjectKeyFromObject(object), current); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return current, nil
}

// Merge applies a JSON merge patch, as Antrea, to whatever has the object's name.
func (c *Cluster) Merge(ctx context.Context, object Object, patch string) error {
	return c.MergeAs(ctx, Antrea, object, patch)
}

// MergeAs is Merge by another field manager.
func (c *Cluster) MergeAs(ctx context.Context, manager client.FieldOwner, object Object, patch string) error {
	target, err := c.reference(object)
	if err != nil {
		return err
	}
	return c.Patch(ctx, target, client.RawPatch(types.MergePatchType, []byte(patch)), manager)
}

// Touch writes a heartbeat to an announce.
func (c *Cluster) Touch(ctx context.Context, announce Object, at time.Time) error {
	patch := fmt.Sprintf(`{"metadata":{"annotations":{"touch-ts":%q}}}`, at.UTC().Format(time.RFC3339Nano))
	return c.Merge(ctx, announce, patch)
}

// Purge removes an object at once, finalizers or not.
func (c *Cluster) Purge(ctx context.Context, object Object) error {
	if len(object.GetFinalizers()) > 0 {
		if err := c.Merge(ctx, object, `{"metadata":{"finalizers":null}}`); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return client.IgnoreNotFound(c.Delete(ctx, object, client.GracePeriodSeconds(0)))
}
