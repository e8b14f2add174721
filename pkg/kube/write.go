package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// Delete deletes the object at exactly the version that was read, or returns
// ErrChanged. An object that someone else has deleted counts as deleted.
func (m *Meta) Delete(ctx context.Context) error {
	options, err := json.Marshal(metav1.DeleteOptions{
		Preconditions: &metav1.Preconditions{UID: &m.UID, ResourceVersion: &m.ResourceVersion},
	})
	if err != nil {
		return err
	}
	_, err = m.Collection.call(ctx, http.MethodDelete, m.Namespace, m.Name, options)
	if IsGone(err) {
		return nil
	}
	if !apierrors.IsConflict(err) {
		return err
	}
	current, err := m.Collection.Current(ctx, m.Namespace, m.Name)
	if err != nil {
		return err
	}
	alreadyDeleted := current == nil || (current.UID == m.UID && current.Terminating())
	if alreadyDeleted {
		return nil
	}
	return ErrChanged
}

// Release removes finalizers from the object once it is terminating, by a
// patch with an optimistic lock.
func (m *Meta) Release(ctx context.Context, finalizers []string) error {
	current, err := m.Collection.Current(ctx, m.Namespace, m.Name)
	if err != nil || current == nil || current.UID != m.UID {
		return err
	}
	if !current.Terminating() || current.Keep {
		return ErrChanged
	}

	var change struct {
		Metadata struct {
			Finalizers []string `json:"finalizers"`
		} `json:"metadata"`
	}
	change.Metadata.Finalizers = current.FinalizersBeyond(finalizers)
	if len(change.Metadata.Finalizers) == len(current.Finalizers) {
		return nil
	}
	_, err = Patch(ctx, current, change)
	if IsGone(err) {
		return nil
	}
	return err
}

// Patch applies the JSON of change, as a merge patch, to exactly the version that
// was read, or returns ErrChanged. It returns the object as the server has stored it.
func Patch[T any](ctx context.Context, m *Meta, change T) (stored []byte, err error) {
	body, err := json.Marshal(change)
	if err != nil {
		return nil, err
	}
	body, err = withLock(body, m.ResourceVersion)
	if err != nil {
		return nil, errors.Join(errors.New("a patch, and its metadata, must be JSON objects"), err)
	}
	stored, err = m.Collection.call(ctx, http.MethodPatch, m.Namespace, m.Name, body)
	if IsGone(err) || apierrors.IsConflict(err) {
		return nil, changed{err}
	}
	return stored, err
}

// withLock adds a resourceVersion to a patch. Only the top two levels are decoded, so the rest stays text.
func withLock(patch []byte, resourceVersion string) ([]byte, error) {
	fields, metadata := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	if err := json.Unmarshal(patch, &fields); err != nil {
		return nil, err
	}
	if given := fields["metadata"]; given != nil {
		if err := json.Unmarshal(given, &metadata); err != nil {
			return nil, err
		}
	}
	if fields == nil || metadata == nil {
		return nil, errors.New("one of them is null")
	}
	metadata["resourceVersion"], _ = json.Marshal(resourceVersion) // a string encodes
	fields["metadata"], _ = json.Marshal(metadata)                 // it has just been decoded
	return json.Marshal(fields)
}

// changed is ErrChanged, with the server's word on how.
type changed struct{ cause error }

func (changed) Error() string     { return ErrChanged.Error() }
func (c changed) Unwrap() []error { return []error{ErrChanged, c.cause} }

// FinalizersBeyond returns the object's finalizers without the given ones.
func (m *Meta) FinalizersBeyond(finalizers []string) []string {
	return slices.DeleteFunc(slices.Clone(m.Finalizers), func(f string) bool { return slices.Contains(finalizers, f) })
}

// Create creates an object, in the collection's namespace unless it names one.
// If its TypeMeta is empty, that is set to the version which the cluster serves.
func Create[T metav1.Object](ctx context.Context, c *Collection, object T) error {
	_, err := create(ctx, c, object)
	return err
}

// TryCreate has the server check a create, and store nothing. The server looks at
// the name last, so a name that is taken means that all else has passed.
func TryCreate[T metav1.Object](ctx context.Context, c *Collection, object T) error {
	_, err := create(ctx, c, object, func(request *rest.Request) { request.Param("dryRun", metav1.DryRunAll) })
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

func create(ctx context.Context, c *Collection, object metav1.Object, options ...func(*rest.Request)) ([]byte, error) {
	namespace := cmp.Or(object.GetNamespace(), c.Namespace)
	if typed, ok := object.(schema.ObjectKind); ok && typed.GroupVersionKind().Empty() {
		version, err := c.ServedVersion(ctx)
		if err != nil {
			return nil, c.explain("create", namespace, "", err)
		}
		typed.SetGroupVersionKind(schema.GroupVersionKind{Group: c.Group, Version: version, Kind: c.Kind})
	}
	body, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	return c.call(ctx, http.MethodPost, namespace, "", body, options...)
}

// Ensure creates an object, and returns it as the server has stored it. If one of
// its name exists, that is ErrExists, or ErrTerminating if it is on its way out.
func Ensure[T metav1.Object](ctx context.Context, c *Collection, object T) (stored []byte, err error) {
	stored, err = create(ctx, c, object)
	if !apierrors.IsAlreadyExists(err) {
		return stored, err
	}
	current, err := c.Current(ctx, cmp.Or(object.GetNamespace(), c.Namespace), object.GetName())
	switch {
	case err != nil:
		return nil, err
	case current == nil || current.Terminating():
		return nil, ErrTerminating
	}
	return nil, ErrExists
}

// Apply creates the object, or gives it exactly these fields as far as mcgc has set any. It must have its TypeMeta.
func Apply[T metav1.Object](ctx context.Context, c *Collection, object T) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	request, err := c.request(ctx, http.MethodPatch, c.Namespace)
	if err == nil {
		request.Name(object.GetName())
		request.Param("fieldManager", UserAgent).Param("force", "true")
		request.SetHeader("Content-Type", string(types.ApplyYAMLPatchType))
		_, err = c.Cluster.send(ctx, request.Body(body))
	}
	if err != nil {
		return c.explain("patch", c.Namespace, object.GetName(), err)
	}
	return nil
}

func (c *Collection) call(
	ctx context.Context,
	method, namespace, name string,
	body []byte,
	options ...func(*rest.Request),
) ([]byte, error) {
	verb := strings.ToLower(method)
	if method == http.MethodPost {
		verb = "create"
	}
	request, err := c.request(ctx, method, namespace)
	if err != nil {
		return nil, c.explain(verb, namespace, name, err)
	}
	if name != "" {
		request.Name(name)
	}
	if body != nil {
		request.Body(body)
	}
	if method == http.MethodPatch {
		request.SetHeader("Content-Type", string(types.MergePatchType))
	}
	for _, option := range options {
		option(request)
	}
	reply, err := c.Cluster.send(ctx, request)
	if err != nil {
		return nil, c.explain(verb, namespace, name, err)
	}
	return reply, nil
}
