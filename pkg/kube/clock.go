package kube

import (
	"net/http"
	"sync"
	"time"
)

// serverClock tells an API server's time from the Date headers of its replies.
// Between replies it runs on the local monotonic clock. It can be a second
// slow but never fast, so a deadline that has passed by it has truly passed.
type serverClock struct {
	mu       sync.Mutex
	date     time.Time
	received time.Time
}

func (c *serverClock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.date.IsZero() {
		return time.Time{}
	}
	return c.date.Add(time.Since(c.received))
}

// set takes in a reply to a request that was sent and received at the given
// local times. Date has whole seconds only, so an estimate that falls within
// that second is the better one, and stays.
func (c *serverClock) set(date, sent, received time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	slow := c.date.Add(received.Sub(c.received)).Before(date)
	fast := !c.date.Add(sent.Sub(c.received)).Before(date.Add(time.Second))
	if c.date.IsZero() || slow || fast {
		c.date = date
		c.received = received
	}
}

func (c *serverClock) observe(next http.RoundTripper) http.RoundTripper {
	return &dateReader{clock: c, next: next}
}

type dateReader struct {
	clock *serverClock
	next  http.RoundTripper
}

func (d *dateReader) RoundTrip(request *http.Request) (*http.Response, error) {
	sent := time.Now()
	reply, err := d.next.RoundTrip(request)
	// An error page may come from a load balancer, which has a clock of its own.
	if err == nil && reply.StatusCode < http.StatusMultipleChoices {
		if date, err := http.ParseTime(reply.Header.Get("Date")); err == nil {
			d.clock.set(date, sent, time.Now())
		}
	}
	return reply, err
}
