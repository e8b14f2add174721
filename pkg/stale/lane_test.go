package stale_test

import (
	"context"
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
	for name, change := range map[string]fake.Object{
		"a new object":  pod("later"),
		"a new version": orphan.Labelled("again", "true"),
	} {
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

func TestFailingProofsOfBothLanesDoNotWakeEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		urgent := stale.NewRule("urgent", y.collection("Service", "services"), y.judge, y.secrets.Collection)
		urgent.Urgent = true
		y.plan.Rules = append(y.plan.Rules, urgent)
		controller := running.Start(t, y.engine)
		controller.After(time.Second)
		y.Refuse("list", "Secret", fake.Forbidden)
		y.Put(orphan)
		controller.After(150 * time.Millisecond)
		y.Put(fake.New("Service", "ns", "urgent"))
		controller.After(50 * time.Second)
		assert.Less(t, len(y.Requests("list")), 35)
	})
}

func TestObjectThatChangesDuringEveryProofBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		controller := running.Start(t, y.engine)
		controller.After(time.Second)
		y.slowLists(2 * time.Second)
		for i := range 600 {
			y.Put(orphan.Labelled("version", fmt.Sprint(i)))
			controller.After(time.Second)
		}
		assert.Less(t, len(y.Requests("list")), 20)
		assert.Equal(t, "Changed", controller.After(0).Findings[0].Reason)
		controller.After(3 * time.Minute)
		assert.Equal(t, fake.IDs(orphan), y.Deleted())
	})
}

func TestNothingIsWrittenOnAProofWhoseContextHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, pods("orphan", 8)...)
		y.engine.QPS = 0.25
		y.engine.Look(t.Context(), func(bool) {})
		y.Put(pod("later"))
		brief, end := context.WithCancel(t.Context())
		y.engine.Look(brief, func(bool) {}) // its proof replaces the first
		end()
		y.engine.Drain()
		assert.LessOrEqual(t, len(y.Writes()), 1)
	})
}

func TestBacklogGoesOnHearingItsHints(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, append(pods("orphan", 8), fake.New("Service", "ns", "old"))...)
		y.engine.QPS, y.engine.MaxDeletePercent = 0.25, 100
		marks := y.collection("ConfigMap", "configmaps")
		y.judgeBy(func(view mirror.View, subject *kube.Meta) stale.Verdict {
			if len(view.Objects(marks.Collection)) > 0 {
				return stale.Verdict{State: stale.Live}
			}
			return y.judge(view, subject)
		})
		y.plan.Rules[0].Hints = []*kube.Collection{marks.Collection}
		// Another rule has the hint as a source, so the first proof has it, and the second does not.
		services := y.collection("Service", "services")
		other := stale.NewRule("service", services, y.judge, y.secrets.Collection, marks.Collection)
		y.plan.Rules = append([]stale.Rule{other}, y.plan.Rules...)

		controller := running.Start(t, y.engine)
		controller.After(17 * time.Second)
		y.Put(pod("later"))
		controller.After(time.Second)
		y.Put(fake.New("ConfigMap", "ns", "mark"))
		before := y.Deleted()
		controller.After(time.Minute)
		assert.Equal(t, before, y.Deleted())
	})
}

func TestNewProofShowsWhatTheOldWatchIsLateWith(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, pods("orphan", 8)...)
		y.engine.QPS = 0.25
		y.judgeBy(func(view mirror.View, subject *kube.Meta) stale.Verdict {
			verdict := y.judge(view, subject)
			verdict.Spared = func(view mirror.View) bool {
				return y.secrets.Heard(view, func(*kube.Meta) bool { return true })
			}
			return verdict
		})
		y.engine.Look(t.Context(), func(bool) {})
		synctest.Wait()
		y.Mute()
		y.Put(secret("news"), pod("later"))
		y.engine.Look(t.Context(), func(bool) {})
		y.engine.Drain()
		assert.Len(t, y.Deleted(), 2, "the first, and the one that was judged on the new proof")
	})
}

func TestBatchThatWaitsKeepsNoOtherFromBeginning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.Concurrency = 1
		y.judgeBy(func(view mirror.View, subject *kube.Meta) stale.Verdict {
			verdict := y.judge(view, subject)
			if subject.Name == orphan.Name {
				verdict.Steps[0].Prepare = func(context.Context) error {
					time.Sleep(time.Minute)
					return nil
				}
			}
			return verdict
		})
		controller := running.Start(t, y.engine)
		controller.After(time.Second)
		y.Put(pod("later"))
		controller.After(time.Second)
		assert.Equal(t, fake.IDs(pod("later")), y.Deleted())
	})
}
