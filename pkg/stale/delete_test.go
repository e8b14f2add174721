package stale_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// relisting confirms by a new list, as a controller does.
type relisting struct {
	mirror.Direct
	meanwhile func()
}

func (r relisting) Confirm(ctx context.Context, _ mirror.View, sources []*kube.Collection) mirror.View {
	r.meanwhile()
	return r.Read(ctx, sources)
}

func TestWhatGoesIsStaleByBothTheCacheAndTheProof(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan, pod("spared"), pod("late"), secret("late"))
		y.engine.Reader = relisting{meanwhile: func() { y.Put(secret("spared")); y.Remove(secret("late")) }}
		assert.Equal(t, fake.IDs(pod("late")), fake.Listed(y.sweepAfter(t, 0), report.Waiting))
		assert.Equal(t, fake.IDs(orphan), y.Deleted())
	})
}

func TestChangedObjectIsJudgedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*toy)
		want   findings
	}{
		"updated": {func(y *toy) { y.Put(orphan.Labelled("a", "b")) }, orphanDeleted},
		"marked": {
			change: func(y *toy) { y.Put(orphan.Kept()) },
			want:   findings{orphan.Is("pod", report.Protected, "Keep", "no Secret, but it is marked mcgc/keep")},
		},
		"replaced": {
			change: func(y *toy) {
				y.Remove(orphan)
				y.Put(orphan)
			},
			want: findings{
				orphan.Is("pod", report.Waiting, "GracePeriod",
					"no Secret; that was not so when this run began, so it is left for the next"),
			},
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			y := newToy(t, orphan)
			y.once("delete", "Pod", func() { c.change(y) })
			fake.Expect(t, y.engine.Once(t.Context()), c.want, y.Server)
		})
	}
}

func TestSourceThatOvertakesTheDeleteIsAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.once("delete", "Pod", func() { y.Put(secret("orphan")) })
		returned := orphan.Is("pod", report.Failed, "SourceReturned",
			"it was deleted just as its source came back, so it is to be made again")
		assert.Equal(t, findings{returned}, fake.Findings(y.engine.Once(t.Context())))
		assert.Equal(t, fake.IDs(orphan), y.Deleted())
	})
}

func TestOneFailureStopsNothingElseAndBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan, pod("refused"))
		y.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Name == "refused" {
				return fake.Forbidden
			}
			return nil
		}
		for round, backoff := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
			result := y.engine.Sweep(t.Context())
			assert.Equal(t, backoff, result.Wake.Until(time.Hour))
			failed := fake.Listed(y.sweepAfter(t, backoff/2), report.Failed)
			assert.Equal(t, fake.IDs(pod("refused")), failed, "it stays failed while it waits")
			assert.Len(t, y.Writes(), 2+round)
			time.Sleep(backoff / 2)
		}
		assert.Equal(t, fake.IDs(orphan), y.Deleted())
	})
}

func TestObjectThatKeepsChangingBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "delete" {
				y.Put(orphan.Labelled("at", time.Now().String()))
			}
			return nil
		}
		for _, pause := range []time.Duration{250 * time.Millisecond, time.Second, 2 * time.Second} {
			result := y.engine.Sweep(t.Context())
			assert.Equal(t, pause, result.Wake.Until(time.Hour))
			time.Sleep(pause)
		}
		assert.Empty(t, y.Deleted())
	})
}

type backupFunc func([]*kube.Meta) error

func (save backupFunc) Save(_ context.Context, objects []*kube.Meta) (func(), error) {
	return func() {}, save(objects)
}

func TestNoBackupNoDelete(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan, pod("unsaved"))
		y.engine.Backup = backupFunc(func(objects []*kube.Meta) error {
			if objects[0].Name == "unsaved" {
				return errors.New("the disk is full")
			}
			return nil
		})
		unsaved := pod("unsaved").Is("pod", report.Failed, "RequestFailed", "no Secret; the disk is full")
		fake.Expect(t, y.sweepAfter(t, 0), append(orphanDeleted, unsaved), y.Server)
	})
}

func TestDryRunOnlyLists(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.DryRun = true
		y.engine.Backup = backupFunc(func([]*kube.Meta) error { return errors.New("a dry run saves nothing") })
		for range 2 {
			want := findings{orphan.Is("pod", report.WouldDelete, "SourceGone", "no Secret")}
			fake.Expect(t, y.sweepAfter(t, 0), want, y.Server)
		}
		assert.Empty(t, y.Requests("watch", "get", "create", "patch", "delete"))
	})
}
