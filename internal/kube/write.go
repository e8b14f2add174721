package kube

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

	var patch struct {
		Metadata struct {
			ResourceVersion string   `json:"resourceVersion"`
			Finalizers      []string `json:"finalizers"`
		} `json:"metadata"`
	}
	patch.Metadata.ResourceVersion = current.ResourceVersion
	patch.Metadata.Finalizers = current.FinalizersBeyond(finalizers)
	if len(patch.Metadata.Finalizers) == len(current.Finalizers) {
		return nil
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	_, err = m.Collection.call(ctx, http.MethodPatch, m.Namespace, m.Name, body)
	switch {
	case IsGone(err):
		return nil
	case apierrors.IsConflict(err):
		return ErrChanged
	}
	return err
}

// FinalizersBeyond returns the object's finalizers without the given ones.
func (m *Meta) FinalizersBeyond(finalizers []string) []string {
	return slices.DeleteFunc(slices.Clone(m.Finalizers), func(f string) bool { return slices.Contains(finalizers, f) })
}

// Create creates an object in the collection's namespace.
func Create[T metav1.Object](ctx context.Context, c *Collection, object T) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	_, err = c.call(ctx, http.MethodPost, c.Namespace, "", body)
	return err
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
	reply, err := c.Cluster.send(ctx, request)
	if err != nil {
		return nil, c.explain(verb, namespace, name, err)
	}
	return reply, nil
}
