// Package running runs an engine in mcgc's own controller loop, for tests on the clock of testing/synctest.
package running

import (
	"context"
	"slices"
	"sync"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"

	"github.com/multicluster-gc/mcgc/internal/controller"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// Controller keeps the report of each sweep. It writes no Events.
type Controller struct {
	mu      sync.Mutex
	reports []*report.Report
}

// Start runs the engine until the test ends.
func Start(t fake.Test, engine *stale.Engine) *Controller {
	c := &Controller{}
	// With a zero logger, controller-runtime would use its own, and complain that it is not set.
	quiet := funcr.New(func(_, _ string) {}, funcr.Options{})
	loop := controller.NewLoop(engine, controller.Options{Log: quiet, Swept: c.recordReport})

	ctx, stop := context.WithCancel(t.Context())
	var goroutines sync.WaitGroup
	goroutines.Go(func() {
		if err := loop.Start(ctx); err != nil {
			panic(err)
		}
	})
	t.Cleanup(func() {
		stop()
		goroutines.Wait()
	})
	return c
}

func (c *Controller) recordReport(sweep *report.Report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reports = append(c.reports, sweep)
}

// After waits, and returns the latest report.
func (c *Controller) After(delay time.Duration) *report.Report {
	time.Sleep(delay)
	synctest.Wait() // Let a sweep that is due at this very instant finish.
	reports := c.Reports()
	return reports[len(reports)-1]
}

// Reports returns the report of every sweep so far.
func (c *Controller) Reports() []*report.Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.reports)
}
