package stale_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestGraceTakesTwoLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.Grace = grace
		first := y.engine.Sweep(t.Context())
		fake.Expect(t, first.Report, orphanInGrace, y.Server)
		assert.Equal(t, grace, first.Wake.Until(time.Hour))

		fake.Expect(t, y.sweepAfter(t, grace-time.Millisecond), orphanInGrace, y.Server)
		y.Put(orphan.Labelled("an update", "makes no new object"))
		fake.Expect(t, y.sweepAfter(t, time.Millisecond), orphanDeleted, y.Server)
	})
}

func TestGraceStartsAfresh(t *testing.T) {
	crowd := pods("crowd", 10)
	for name, c := range map[string]struct{ begin, end func(*toy) }{
		"source seen": {
			begin: func(y *toy) { y.Put(secret("orphan")) },
			end:   func(y *toy) { y.Remove(secret("orphan")) },
		},
		"sources unreadable": {
			begin: func(y *toy) { y.Refuse("list", "Secret", fake.Forbidden) },
			end:   func(y *toy) { y.Before = nil },
		},
		"dependents unreadable": {
			begin: func(y *toy) { y.Refuse("list", "Pod", fake.Forbidden) },
			end:   func(y *toy) { y.Before = nil },
		},
		"no plan": {
			begin: func(y *toy) { y.planErr = errors.New("no leader") },
			end:   func(y *toy) { y.planErr = nil },
		},
		"held":            {func(y *toy) { y.Put(crowd...) }, func(y *toy) { y.Remove(crowd...) }},
		"kept":            {func(y *toy) { y.Put(orphan.Kept()) }, func(y *toy) { y.Put(orphan) }},
		"replaced unseen": {func(*toy) {}, func(y *toy) { y.Remove(orphan); y.Put(orphan) }},
	} {
		fake.Run(t, name, func(t *testing.T) {
			y := newToy(t, orphan)
			y.engine.Grace = grace
			y.sweepAfter(t, 0)
			c.begin(y)
			y.sweepAfter(t, grace/2)
			c.end(y)

			fake.Expect(t, y.sweepAfter(t, grace), orphanInGrace, y.Server)
			fake.Expect(t, y.sweepAfter(t, grace-time.Second), orphanInGrace, y.Server)
			fake.Expect(t, y.sweepAfter(t, time.Second), orphanDeleted, y.Server)
		})
	}
}

func TestOnceDeletesWhatWasStaleAtBothLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan, pod("spared"))
		y.engine.Grace = grace
		time.AfterFunc(grace-time.Second, func() { y.Put(secret("spared"), pod("late")) })

		late := pod("late").Is("pod", report.Waiting, "GracePeriod",
			"no Secret; that was not so when this run began, so it is left for the next")
		fake.Expect(t, y.engine.Once(t.Context()), append(orphanDeleted, late), y.Server)
	})
}

func TestOnceLooksOnceAtACleanCluster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		y.engine.Grace = grace
		assert.Equal(t, report.Counts{report.Live: 1}, y.engine.Once(t.Context()).Summary)
		assert.Equal(t, []string{"list Pod", "list Secret"}, y.Requests("list", "watch", "get"))
	})
}

func TestOnceStoppedDuringGraceDeletesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.Grace = grace
		ctx, cancel := context.WithTimeoutCause(t.Context(), grace/2, errors.New("interrupted"))
		defer cancel()
		assert.Equal(t, []report.Error{{Message: "interrupted"}}, y.engine.Once(ctx).Errors)
		assert.Empty(t, y.Writes())
	})
}
