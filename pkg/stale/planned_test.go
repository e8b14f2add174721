package stale_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func withholdAllBut(name string) func([]stale.PlannedWrite) string {
	return func(writes []stale.PlannedWrite) string {
		if writes[0].Object.Name == name {
			return ""
		}
		return "it was not shown"
	}
}

func TestADryRunReturnsItsViewAndItsWrites(t *testing.T) {
	fake.Run(t, "one orphan", func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.DryRun = true
		result := y.engine.Sweep(t.Context())

		assert.Len(t, result.View.Objects(y.pods.Collection), 2)
		require.Len(t, result.Writes, 1)
		assert.Equal(t, "orphan", result.Writes[0].Object.Name)
		assert.True(t, result.Writes[0].Verdict.Deletes())
		assert.Equal(t, []kube.Right{
			{Collection: y.pods.Collection, Verb: "delete", Namespace: "ns"},
			{Collection: y.secrets.Collection, Verb: "watch"},
		}, result.Rights())
		assert.Empty(t, y.Writes())
	})
	fake.Run(t, "what is held is not planned", func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.DryRun = true
		y.engine.Holds = []stale.Hold{{Name: "FromElsewhere"}}
		result := y.engine.Sweep(t.Context())
		assert.True(t, result.Report.Holding("FromElsewhere"))
		assert.Empty(t, result.Writes)
	})
	fake.Run(t, "a source is forbidden", func(t *testing.T) {
		y := newToy(t, orphan)
		y.Refuse("list", "Secret", fake.Forbidden)
		result := y.engine.SweepToEnd(t.Context())
		require.Len(t, result.Forbidden, 1)
		assert.Equal(t, "pod", result.Forbidden[0].Name)
		assert.Empty(t, y.Writes())
	})
}

func TestARunCanBeKeptToSomeWrites(t *testing.T) {
	fake.Run(t, "what is withheld waits", func(t *testing.T) {
		late := pod("late")
		y := newToy(t, orphan, late)
		y.engine.Withhold = withholdAllBut("orphan")
		waits := late.Is("pod", report.Waiting, "Blocked", "no Secret; it was not shown")
		fake.Expect(t, y.sweepAfter(t, 0), findings{orphanDeleted[0], waits}, y.Server)
	})
	fake.Run(t, "what is withheld still counts towards a hold", func(t *testing.T) {
		y := newToy(t, append(pods("late", 9), orphan)...)
		y.engine.Withhold = withholdAllBut("orphan")
		assert.True(t, y.sweepAfter(t, 0).Holding(stale.MassDeletion))
		assert.Empty(t, y.Writes())
	})
	fake.Run(t, "an effect is skipped even in an urgent rule", func(t *testing.T) {
		y := newToy(t, orphan)
		y.plan.Rules[0].Effect = stale.Evicts
		y.plan.Rules[0].Urgent = true
		y.engine.SkipEffects = []stale.Effect{stale.Evicts}
		fake.Expect(t, y.sweepAfter(t, 0), nil, y.Server)
	})
}
