package stale_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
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
		controller := fake.Control(t, y.engine)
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
		controller := fake.Control(t, y.engine)
		controller.After(500 * time.Millisecond)
		first := len(controller.Reports())
		controller.After(10 * time.Second)
		for _, sweep := range controller.Reports()[first:] {
			assert.Equal(t, fake.IDs(orphan), fake.Listed(sweep, report.Failed))
		}
		assert.Len(t, y.Writes(), 4)
	})
}
