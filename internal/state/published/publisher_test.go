package published

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

// serverAhead is how far the server's clock is ahead in these tests.
const serverAhead = time.Hour

// publishing is a Publisher that runs, and what it has done.
type publishing struct {
	*Publisher

	mu   sync.Mutex
	done publications
}

type publications struct {
	writes, logLines int
	last             Status
}

func startPublishing(t *testing.T, reply func(context.Context) error) *publishing {
	p := &publishing{}
	log := funcr.New(func(_, _ string) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.done.logLines++
	}, funcr.Options{})
	p.Publisher = NewPublisher(Place{}, Settings{}, true, log)
	p.serverTime = func(context.Context) time.Time { return time.Now().Add(serverAhead) }
	p.write = func(ctx context.Context, settings Settings) error {
		p.mu.Lock()
		p.done.writes++
		p.done.last = *settings.Status
		p.mu.Unlock()
		return reply(ctx)
	}
	go p.Run(t.Context())
	synctest.Wait()
	return p
}

func accept(context.Context) error { return nil }

// sweepFor reports a sweep each second.
func (p *publishing) sweepFor(span time.Duration, sweep func() *report.Report) publications {
	for range span / time.Second {
		p.Observe(sweep())
		time.Sleep(time.Second)
	}
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.done
}

func idle() *report.Report { return &report.Report{} }

func holdWithATime() *report.Report {
	return &report.Report{Holds: []report.Hold{{Name: "LeaderRebuilt", Message: fmt.Sprint(time.Now())}}}
}

func errorWithATime() *report.Report {
	return &report.Report{Errors: []report.Error{{Message: fmt.Sprint(time.Now())}}}
}

func TestPublisherWritesEachMinuteAndAtEachChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := startPublishing(t, accept)
		done := p.sweepFor(510*time.Second, idle)
		assert.Equal(t, 11, done.writes)
		assert.WithinDuration(t, time.Now().Add(serverAhead), done.last.Time, time.Minute)
		assert.EqualValues(t, -3600, done.last.ClockAheadSeconds)

		assert.Len(t, p.sweepFor(time.Second, holdWithATime).last.Holds, 1)
		assert.Equal(t, 12, p.sweepFor(30*time.Second, holdWithATime).writes, "a hold's message is no change")

		began := time.Now().Add(serverAhead)
		done = p.sweepFor(time.Minute, errorWithATime)
		assert.LessOrEqual(t, done.writes, 12+31)
		assert.WithinDuration(t, began, done.last.FailingSince, 0)

		done = p.sweepFor(3*time.Second, idle)
		assert.Empty(t, done.last.Errors)
		assert.Zero(t, done.last.FailingSince)
		assert.Zero(t, done.logLines)
	})
}

func TestPublisherTellsOfSweepsThatHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := startPublishing(t, accept)
		time.Sleep(6 * time.Minute)
		status := p.sweepFor(0, idle).last
		health := signsOfLife{status: &status}.health(time.Now().Add(serverAhead))
		assert.Equal(t, Failing, health.State)
		assert.Contains(t, health.Message, "no sweep has ended since")

		assert.Empty(t, p.sweepFor(3*time.Second, idle).last.Errors)
	})
}

func TestPublisherThatIsRefusedStaysQuiet(t *testing.T) {
	for refusal, wantWrites := range map[error]int{
		apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no")): 13,
		errors.New("no route"): 61,
	} {
		synctest.Test(t, func(t *testing.T) {
			p := startPublishing(t, func(context.Context) error { return refusal })
			done := p.sweepFor(10*time.Minute, errorWithATime)
			assert.Equal(t, wantWrites, done.writes)
			assert.Equal(t, 1, done.logLines)
		})
	}
}

func TestSweepsDoNotWaitForAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := startPublishing(t, func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		assert.Equal(t, 1, p.sweepFor(time.Minute, errorWithATime).writes)
	})
}
