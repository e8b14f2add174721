package stale_test

import (
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

func TestLookingDoesNotWaitAndStartsNothingTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, pods("orphan", 8)...)
		y.engine.QPS = 1
		for second := range 4 {
			sweep := y.engine.Look(t.Context(), func(bool) {}).Report
			time.Sleep(time.Second - time.Millisecond)
			assert.Equal(t, 8-second, sweep.Summary[report.Waiting])
		}
		assert.Equal(t, 8, y.engine.Drain().Summary[report.Deleted])
		assert.Len(t, y.Writes(), 8)
		assert.Empty(t, y.engine.Drain().Findings, "what was done is reported once")
	})
}

func TestHoldCallsOffWhatIsInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, pods("orphan", 8)...)
		y.engine.QPS = 1
		controller := running.Start(t, y.engine)
		controller.After(1500 * time.Millisecond)
		y.Put(pods("crowd", 10)...)
		assert.Equal(t, 16, controller.After(time.Minute).Summary[report.Held])
		assert.Len(t, y.Writes(), 2)
	})
}

func TestSubjectStaysFailedWhileItIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "delete" {
				return fake.Forbidden
			}
			return nil
		}
		controller := running.Start(t, y.engine)
		controller.After(500 * time.Millisecond)
		first := len(controller.Reports())
		controller.After(10 * time.Second)
		for _, sweep := range controller.Reports()[first:] {
			assert.Equal(t, fake.IDs(orphan), fake.Listed(sweep, report.Failed))
		}
		assert.Len(t, y.Writes(), 4)
	})
}

func TestBacklogTakesNoMoreWatchesOrGoroutines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		y.engine.QPS, y.engine.MaxDeletePercent = 0.25, 100
		controller := running.Start(t, y.engine)
		added := 0
		mostGoroutines := func(seconds int) (most int) {
			for range seconds {
				added++
				y.Put(pod(fmt.Sprint("orphan", added)))
				controller.After(time.Second)
				most = max(most, runtime.NumGoroutine())
			}
			return most
		}
		early := mostGoroutines(30)
		assert.LessOrEqual(t, mostGoroutines(200), early+5, "each watch has goroutines too")
		assert.InDelta(t, added/4, len(y.Deleted()), 2, "the deletes go on")

		controller.After(20 * time.Minute)
		assert.Equal(t, fake.IDs(pod("live")), fake.IDs(y.Objects("Pod")...))
	})
}

func TestBacklogHearsOfASourceThatReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, pods("orphan", 8)...)
		y.engine.QPS, y.engine.MaxDeletePercent = 0.25, 100
		controller := running.Start(t, y.engine)
		controller.After(time.Second)
		y.Put(pod("later")) // its proof replaces the one that the others began with
		controller.After(time.Second)
		y.Put(secret("orphan7"))
		controller.After(time.Minute)
		assert.Equal(t, fake.IDs(pod("live"), pod("orphan7")), fake.IDs(y.Objects("Pod")...))
	})
}

// slowLists has each list of Secrets take that long.
func (y *toy) slowLists(delay time.Duration) {
	y.Intercept(func(request fake.Request) *apierrors.StatusError {
		if request.Verb == "list" && request.Kind == "Secret" {
			time.Sleep(delay)
		}
		return nil
	})
}

func TestUrgentRuleDoesNotWaitForAnotherRulesProof(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		gone := func(_ mirror.View, service *kube.Meta) stale.Verdict { return stale.Gone(service, "at once") }
		urgent := stale.NewRule("urgent", y.collection("Service", "services"), gone, y.pods.Collection)
		urgent.Urgent = true
		y.plan.Rules = append(y.plan.Rules, urgent)
		controller := running.Start(t, y.engine)
		controller.After(time.Second)

		y.slowLists(14 * time.Second)
		y.Put(orphan)
		controller.After(time.Second)
		service := fake.New("Service", "ns", "urgent")
		y.Put(service)
		controller.After(time.Second)
		assert.Equal(t, fake.IDs(service), y.Deleted())
		controller.After(time.Minute)
		assert.Equal(t, fake.IDs(service, orphan), y.Deleted())
	})
}

func TestProofCoversNothingThatWasReadAfterItBegan(t *testing.T) {
	for name, change := range map[string]fake.Object{"a new object": pod("later"), "a new version": orphan.Labelled("again", "true")} {
		fake.Run(t, name, func(t *testing.T) {
			y := newToy(t)
			controller := running.Start(t, y.engine)
			controller.After(time.Second)
			y.slowLists(10 * time.Second)
			y.Put(orphan)
			controller.After(5 * time.Second)
			y.Put(change)
			controller.After(10 * time.Second)
			assert.NotContains(t, y.Deleted(), change.ID())
			controller.After(30 * time.Second)
			assert.Contains(t, y.Deleted(), change.ID())
		})
	}
}

func TestProofThatKeepsFailingStaysAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		controller := running.Start(t, y.engine)
		controller.After(time.Second)
		y.Refuse("list", "Secret", fake.Forbidden)
		y.Put(orphan)
		controller.After(time.Second)
		first := len(controller.Reports())
		controller.After(2 * time.Minute)
		for _, sweep := range controller.Reports()[first:] {
			assert.Len(t, sweep.Errors, 1)
		}
		assert.Less(t, len(y.Requests("list")), 20)
		assert.Empty(t, y.Writes())
	})
}
