package kube

import (
	"context"
	"encoding/json"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// Watch is an open stream of changes to a collection.
type Watch struct {
	// Revision is the resource version from which a new watch would go on.
	Revision string

	collection *Collection
	stream     io.ReadCloser
	cancel     context.CancelCauseFunc
}

// Watch returns once the server has accepted a watch from the given revision.
// The caller must call Follow.
func (c *Collection) Watch(ctx context.Context, revision string) (*Watch, error) {
	request, err := c.query(ctx, metav1.ListOptions{Watch: true, ResourceVersion: revision, AllowWatchBookmarks: true})
	if err != nil {
		return nil, c.explain("watch", c.Namespace, "", err)
	}
	if c.MetadataOnly {
		acceptMetadata(request, "PartialObjectMetadata")
	}

	ctx, cancel := context.WithCancelCause(ctx)
	unanswered := time.AfterFunc(requestTimeout, func() { cancel(context.DeadlineExceeded) })
	stream, err := request.Stream(ctx)
	unanswered.Stop()
	if err != nil {
		cancel(nil)
		return nil, c.explain("watch", c.Namespace, "", err)
	}
	return &Watch{Revision: revision, collection: c, stream: stream, cancel: cancel}, nil
}

// Follow applies each change until the stream ends, and returns why it did.
// An object that no longer passes the collection's filter counts as gone.
func (w *Watch) Follow(apply func(object Object, gone bool)) error {
	defer w.cancel(nil)
	defer w.stream.Close()

	events := json.NewDecoder(w.stream)
	for {
		if err := w.next(events, apply); err != nil {
			return w.collection.explain("watch", w.collection.Namespace, "", err)
		}
	}
}

func (w *Watch) next(events *json.Decoder, apply func(Object, bool)) error {
	var event metav1.WatchEvent
	if err := events.Decode(&event); err != nil {
		return err
	}
	change := watch.EventType(event.Type)
	if change == watch.Error {
		failure := &apierrors.StatusError{}
		if err := json.Unmarshal(event.Object.Raw, &failure.ErrStatus); err != nil {
			return err
		}
		return failure
	}

	object, err := w.collection.decode(event.Object.Raw)
	if err != nil {
		return err
	}
	if change != watch.Bookmark {
		apply(object, change == watch.Deleted || !w.collection.wants(object))
	}
	w.Revision = object.Metadata().ResourceVersion
	return nil
}
