package events

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

const (
	// queueLimit is how many Events wait at most. It has room for a whole fleet's. Beyond it, the oldest is dropped.
	queueLimit = 1000
	// flushLimit keeps a server that is slow to take Events from delaying an exit.
	flushLimit = 5 * time.Second
)

var retryDelays = wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: time.Minute}

// queue has the Events that are yet to be written, the oldest first.
type queue struct {
	events *kube.Collection
	log    logr.Logger
	added  chan struct{}

	mu      sync.Mutex
	waiting []*corev1.Event
}

func (q *queue) add(event *corev1.Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == queueLimit {
		q.waiting = slices.Delete(q.waiting, 0, 1)
	}
	q.waiting = append(q.waiting, event)
	select {
	case q.added <- struct{}{}:
	default:
	}
}

func (q *queue) oldest() *corev1.Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return nil
	}
	return q.waiting[0]
}

func (q *queue) remove(event *corev1.Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(other *corev1.Event) bool { return other == event })
}

// Run writes the Events as they come, until the context ends. It tries again until the server takes them.
func (q *queue) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.added:
			q.writeUntilTaken(ctx)
		}
	}
}

// writeUntilTaken logs only the first failure of an outage.
func (q *queue) writeUntilTaken(ctx context.Context) {
	requests, release := pace.Linger(ctx) // an Event that is cut off might be written twice
	defer release()
	err := q.writeAll(requests)
	q.logFailure(err)
	for delays := retryDelays; err != nil; err = q.writeAll(requests) {
		if !pace.Sleep(ctx, max(delays.Step(), kube.RetryAfter(err))) {
			return
		}
	}
}

// Flush writes what is queued, for a process that is about to exit. Run must not be running.
func (q *queue) Flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushLimit)
	defer cancel()
	q.logFailure(kube.Retry(ctx, func() error { return q.writeAll(ctx) }))
}

// writeAll stops at the first Event that is worth another try.
func (q *queue) writeAll(ctx context.Context) error {
	for event := q.oldest(); event != nil; event = q.oldest() {
		err := kube.Create(ctx, q.events, event)
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) {
			q.logFailure(err) // it would never be taken, and must not keep the others back
		} else if err != nil {
			return err
		}
		q.remove(event)
	}
	return nil
}

func (q *queue) logFailure(err error) {
	if err != nil {
		q.log.Info("Cannot record an Event", "error", display.Text(err.Error()))
	}
}
