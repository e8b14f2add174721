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
	if err != nil || current == nil || current.UID == m.UID && current.Terminating() {
		return err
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
	if change.Metadata.Finalizers = current.FinalizersBeyond(finalizers); len(change.Metadata.Finalizers) == len(current.Finalizers) {
		return nil
	}
	if err = Patch(ctx, current, change); IsGone(err) {
		return nil
	}
	return err
}

// Patch applies the JSON of change, as a merge patch, to exactly the version
// that was read, or returns ErrChanged.
func Patch[T any](ctx context.Context, m *Meta, change T) error {
	body, err := json.Marshal(change)
	if err != nil {
		return err
	}
	// Only the top two levels are touched, so the rest stays text.
	fields, metadata := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	err = json.Unmarshal(body, &fields)
	if given := fields["metadata"]; err == nil && given != nil {
		err = json.Unmarshal(given, &metadata)
	}
	if err != nil || fields == nil || metadata == nil {
		return errors.Join(errors.New("a patch, and its metadata, must be JSON objects"), err)
	}
	metadata["resourceVersion"], _ = json.Marshal(m.ResourceVersion) // what has just been decoded, or is a string, encodes
	fields["metadata"], _ = json.Marshal(metadata)
	body, _ = json.Marshal(fields)
	if _, err = m.Collection.call(ctx, http.MethodPatch, m.Namespace, m.Name, body); IsGone(err) || apierrors.IsConflict(err) {
		return changed{err}
	}
	return err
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
	if typed, ok := metav1.Object(object).(schema.ObjectKind); ok && typed.GroupVersionKind().Empty() {
		version, err := c.Cluster.version(ctx, c.Resource)
		if err != nil {
			return c.explain("create", cmp.Or(object.GetNamespace(), c.Namespace), "", err)
		}
		typed.SetGroupVersionKind(schema.GroupVersionKind{Group: c.Group, Version: version, Kind: c.Kind})
	}
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	_, err = c.call(ctx, http.MethodPost, cmp.Or(object.GetNamespace(), c.Namespace), "", body)
	return err
}

// Ensure creates an object, unless one of its name exists. That is ErrExists, or
// ErrTerminating if it is on its way out.
func Ensure[T metav1.Object](ctx context.Context, c *Collection, object T) error {
	err := Create(ctx, c, object)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	switch current, err := c.Current(ctx, cmp.Or(object.GetNamespace(), c.Namespace), object.GetName()); {
	case err != nil:
		return err
	case current == nil || current.Terminating():
		return ErrTerminating
	}
	return ErrExists
}

// Apply creates the object, or gives it exactly these fields as far as mcgc has set any. It must have its TypeMeta.
func Apply[T metav1.Object](ctx context.Context, c *Collection, object T) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	request, err := c.request(ctx, http.MethodPatch, c.Namespace)
	if err == nil {
		request.Name(object.GetName()).Param("fieldManager", UserAgent).Param("force", "true").SetHeader("Content-Type", string(types.ApplyYAMLPatchType))
		_, _, err = c.Cluster.send(ctx, request.Body(body))
	}
	if err != nil {
		return c.explain("patch", c.Namespace, object.GetName(), err)
	}
	return nil
}

func (c *Collection) call(ctx context.Context, method, namespace, name string, body []byte) ([]byte, error) {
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
	reply, _, err := c.Cluster.send(ctx, request)
	if err != nil {
		return nil, c.explain(verb, namespace, name, err)
	}
	return reply, nil
}
