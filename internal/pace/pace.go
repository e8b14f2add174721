// Package pace bounds the number and the rate of requests, and waits between them.
package pace

import (
	"context"

	"golang.org/x/time/rate"
	"k8s.io/client-go/util/workqueue"
)

// Lane is a queue of requests that share their limits.
type Lane struct {
	// slots has a place for each request in flight, and next one for the request that waits for its turn.
	slots, next chan struct{}
	limiter     *rate.Limiter
}

// NewLane takes a QPS of zero for no limit.
func NewLane(concurrency int, qps float64) *Lane {
	lane := &Lane{slots: make(chan struct{}, concurrency), next: make(chan struct{}, 1)}
	if qps > 0 {
		lane.limiter = rate.NewLimiter(rate.Limit(qps), 1)
	}
	return lane
}

// Each runs as many pieces at a time as the lane has slots, and waits for them all.
func (l *Lane) Each(pieces int, work func(int)) {
	if pieces == 1 {
		work(0)
		return
	}
	workqueue.ParallelizeUntil(context.Background(), cap(l.slots), pieces, work)
}

// Send waits for a slot and a turn, and then sends unless check returns an error.
// Nothing waits between the two. A request that is no longer wanted uses up no turn.
func (l *Lane) Send(ctx context.Context, check, send func() error) error {
	l.slots <- struct{}{}
	defer func() { <-l.slots }()
	if l.limiter != nil {
		l.next <- struct{}{}
		err := check()
		if err == nil {
			Sleep(ctx, l.limiter.Reserve().Delay())
		}
		if <-l.next; err != nil {
			return err
		}
	}
	if err := check(); err != nil {
		return err
	}
	return send()
}
