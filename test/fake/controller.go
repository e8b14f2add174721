package fake

import (
	"context"
	"sync"
	"testing/synctest"
	"time"

	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Test is a testing.T or a rapid.T.
type Test interface {
	Context() context.Context
	Cleanup(func())
}

// Controller sweeps from a cache, at each change and each wake.
type Controller struct {
	mu      sync.Mutex
	reports []*report.Report
}

// Control runs the engine until the test ends.
func Control(t Test, engine *stale.Engine) *Controller {
	c, changed := &Controller{}, make(chan struct{}, 1)
	ctx, stop := context.WithCancel(t.Context())
	notify := func(bool) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	cache := mirror.NewCache(ctx, notify)
	engine.Reader = cache
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			result := engine.Look(ctx, notify)
			c.mu.Lock()
			c.reports = append(c.reports, result.Report)
			c.mu.Unlock()
			select {
			case <-changed:
				time.Sleep(100 * time.Millisecond)
			case <-time.After(max(result.Wake.Until(time.Minute), time.Millisecond)):
			case <-ctx.Done():
			}
		}
	})
	t.Cleanup(func() {
		stop()
		running.Wait()
		engine.Drain()
	})
	return c
}

// After waits, and returns the latest report.
func (c *Controller) After(delay time.Duration) *report.Report {
	time.Sleep(delay)
	synctest.Wait() // for a look that is due at this very instant
	reports := c.Reports()
	return reports[len(reports)-1]
}

// Reports returns the report of every sweep so far.
func (c *Controller) Reports() []*report.Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.reports
}

// Beat sends a member's heartbeats, as Antrea does, until the function that it returns is called.
func (s *Server) Beat(t Test, clusterID string) (stop func()) {
	ctx, stop := context.WithCancel(t.Context())
	beat := func() { s.Put(Heard(clusterID, Epoch.Sub(s.Time()))) }
	beat()
	go func() {
		for {
			select {
			case <-time.After(10 * time.Second):
				beat()
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}
