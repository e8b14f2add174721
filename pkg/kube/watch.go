package kube

import (
	"context"
	"errors"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

// watchTimeout is how long the server is asked to keep a stream open. When a stream has no
// events, its ending on time is the only sign that it was still getting through.
const watchTimeout = time.Minute

// ErrSilent means that a stream stayed open past its timeout, so it may have missed anything.
var ErrSilent = errors.New("the watch has fallen silent; check the proxy in front of the API server")

// Watch follows the changes to a collection, by one stream after another.
type Watch struct {
	// revision is the resource version from which a new watch would go on.
	revision string

	collection *Collection
	stream     io.ReadCloser
	// streaming ends when the stream is overdue.
	streaming context.Context
	opened    time.Time
	close     func()
}

// Watch returns once the server has accepted a watch from the revision of a
// list that was just made. The caller must call Follow.
func (c *Collection) Watch(ctx context.Context, revision string) (*Watch, error) {
	w := &Watch{revision: revision, collection: c}
	return w, w.explain(w.open(ctx))
}

// Resume goes on from where Follow has stopped. The caller must call Follow again.
func (w *Watch) Resume(ctx context.Context) error {
	// A server that was rolled back accepts a watch from a revision that it has not reached, and reports no error.
	current, err := w.collection.currentRevision(ctx)
	switch {
	case err != nil:
		return w.explain(err)
	case earlier(current, w.revision):
		return w.explain(ErrRolledBack)
	}
	return w.explain(w.open(ctx))
}

func (w *Watch) open(ctx context.Context) error {
	c := w.collection
	request, err := c.query(ctx, metav1.ListOptions{
		Watch:               true,
		ResourceVersion:     w.revision,
		AllowWatchBookmarks: true,
		TimeoutSeconds:      new(int64(watchTimeout / time.Second)),
	})
	if err != nil {
		return err
	}
	if c.MetadataOnly {
		request.SetHeader("Accept", acceptMetadata("PartialObjectMetadata"))
	}

	ctx, timeout, cancel := withSendTimeout(ctx, c.Cluster.timeLimit())
	w.streaming = ctx
	w.close = func() {
		timeout.timer.Stop()
		cancel(nil)
	}
	w.stream, err = request.Stream(ctx)
	if err != nil {
		defer w.close()
		return timeoutOr(ctx, err)
	}
	w.opened = time.Now()
	timeout.timer.Reset(watchTimeout + defaultRequestTimeout)
	return nil
}

// Follow applies each change until a stream fails or ends before its time, and
// returns why. An object that no longer passes the collection's filter counts as gone.
func (w *Watch) Follow(ctx context.Context, apply func(object Object, gone bool)) error {
	for {
		err := w.readStream(apply)
		endedOnTime := errors.Is(err, io.EOF) && time.Since(w.opened) > watchTimeout/2
		if !endedOnTime {
			return w.explain(err)
		}
		if err := w.Resume(ctx); err != nil {
			return err
		}
	}
}

func (w *Watch) readStream(apply func(Object, bool)) error {
	defer w.close()
	defer w.stream.Close()
	events := fastjson.NewStream(w.stream)
	var err error
	for err == nil {
		err = w.next(events, apply)
	}
	if errors.Is(context.Cause(w.streaming), context.DeadlineExceeded) {
		return ErrSilent
	}
	return err
}

func (w *Watch) next(events fastjson.Stream, apply func(Object, bool)) error {
	var event metav1.WatchEvent
	if err := fastjson.Next(events, &event); err != nil {
		return err
	}
	change := watch.EventType(event.Type)
	if change == watch.Error {
		failure := &apierrors.StatusError{}
		if err := fastjson.Unmarshal(event.Object.Raw, &failure.ErrStatus); err != nil {
			return err
		}
		return failure
	}

	c := w.collection
	object, err := c.decode(event.Object.Raw)
	if err != nil {
		return err
	}
	if change != watch.Bookmark {
		apply(object, change == watch.Deleted || !c.wants(object))
	}
	w.revision = object.Metadata().ResourceVersion
	c.Cluster.Revisions.note(c.Resource, w.revision, "")
	return nil
}

func (w *Watch) explain(err error) error {
	if err == nil {
		return nil
	}
	return w.collection.explain("watch", w.collection.Namespace, "", err)
}
