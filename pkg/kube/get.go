package kube

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

const readsInFlight = 16

// Get returns one object's JSON, whole. IsGone tells whether it is missing.
func (c *Collection) Get(ctx context.Context, namespace, name string) ([]byte, error) {
	return c.call(ctx, http.MethodGet, namespace, name, nil)
}

// Current returns the metadata of the object that has that name now, or nil.
func (c *Collection) Current(ctx context.Context, namespace, name string) (*Meta, error) {
	raw, err := c.Get(ctx, namespace, name)
	if IsGone(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return c.MetaIn(raw)
}

// ReadWhole visits the JSON of those objects that still exist, one at a time.
// It returns ErrChanged if one of them has been replaced.
func (c *Collection) ReadWhole(ctx context.Context, objects []*Meta, visit func(*Meta, []byte) error) error {
	return c.ReadByName(ctx, objects, func(wanted, found *Meta, raw []byte) error {
		if wanted.UID != found.UID {
			return ErrChanged
		}
		return visit(found, raw)
	})
}

// ReadByName visits the JSON of whatever has the name of each object now, one at a time.
func (c *Collection) ReadByName(
	ctx context.Context, objects []*Meta, visit func(wanted, found *Meta, raw []byte) error,
) error {
	wanted := make(map[types.NamespacedName]*Meta, len(objects))
	for _, object := range objects {
		wanted[types.NamespacedName{Namespace: object.Namespace, Name: object.Name}] = object
	}
	var oneAtATime sync.Mutex
	offer := func(raw []byte) error {
		found, err := c.MetaIn(raw)
		if err != nil {
			return err
		}
		object := wanted[types.NamespacedName{Namespace: found.Namespace, Name: found.Name}]
		if object == nil {
			return nil
		}
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return visit(object, found, raw)
	}

	if len(objects) > defaultPageSize {
		_, err := c.readPages(ctx, Current, defaultPageSize, wholeObjects(offer))
		return err
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(readsInFlight)
	for _, object := range objects {
		reads.Go(func() error {
			raw, err := c.Get(ctx, object.Namespace, object.Name)
			if IsGone(err) {
				return nil
			}
			if err != nil {
				return err
			}
			return offer(raw)
		})
	}
	return reads.Wait()
}

// MetaIn returns the metadata in the JSON of one of the collection's objects.
func (c *Collection) MetaIn(raw []byte) (*Meta, error) {
	var object metav1.PartialObjectMetadata
	if err := fastjson.Unmarshal(raw, &object); err != nil {
		return nil, err
	}
	if object.UID == "" {
		return nil, errors.New("the reply is not a Kubernetes object")
	}
	meta := MetaOf(&object.ObjectMeta)
	meta.Collection = c
	return &meta, nil
}
