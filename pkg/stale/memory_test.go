package stale_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestNoMemoryOfTheDead(t *testing.T) {
	for name, end := range map[string]func(*testing.T, *toy){
		"deleted by mcgc":    func(t *testing.T, y *toy) { y.sweepAfter(t, grace) },
		"deleted by another": func(_ *testing.T, y *toy) { y.Remove(orphan) },
		"terminating":        func(_ *testing.T, y *toy) { y.Put(orphan.Terminating(0)) },
		"gone after a failure": func(t *testing.T, y *toy) {
			y.Refuse("delete", "Pod", fake.Forbidden)
			y.sweepAfter(t, grace)
			y.Remove(orphan)
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			y := newToy(t, orphan, pod("terminating-at-start").Terminating(0))
			y.engine.Grace = grace
			y.sweepAfter(t, 0)
			assert.Equal(t, 1, y.engine.Remembered())

			end(t, y)
			y.sweepAfter(t, 0)
			assert.Zero(t, y.engine.Remembered())
			assert.Subset(t, fake.IDs(orphan), y.Deleted())
		})
	}
}

func TestKindsThatShareANameShareNoGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.Grace = grace
		serviceRule := stale.NewRule("service", y.collection("Service", "services"), y.judge, y.secrets.Collection)
		y.plan.Rules = append(y.plan.Rules, serviceRule)
		y.sweepAfter(t, 0)
		y.Put(fake.New("Service", "ns", "orphan"))
		y.sweepAfter(t, grace)
		assert.Equal(t, fake.IDs(orphan), y.Deleted())
	})
}
