package stale_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestMassDeletion(t *testing.T) {
	for name, c := range map[string]struct {
		stale, live, percent int
		force                []string
		held                 bool
	}{
		"nine are never many":      {9, 1, 0, nil, false},
		"ten of eleven":            {10, 1, 50, nil, true},
		"just over half":           {10, 9, 50, nil, true},
		"half is not over half":    {10, 10, 50, nil, false},
		"0 percent":                {10, 90, 0, nil, true},
		"100 percent turns it off": {50, 1, 100, nil, false},
		"forced":                   {10, 1, 50, []string{"MassDeletion"}, false},
		"another hold forced":      {10, 1, 50, []string{"EmptyLeader"}, true},
	} {
		fake.Run(t, name, func(t *testing.T) {
			orphans := pods("orphan", c.stale)
			y := newToy(t, orphans...)
			for _, live := range pods("live", c.live-1) {
				y.Put(live, secret(live.Name))
			}
			y.engine.MaxDeletePercent, y.engine.Force = c.percent, c.force

			var want findings
			for _, o := range orphans {
				if c.held {
					want = append(want, o.Is("pod", report.Held, "MassDeletion", "no Secret; held by MassDeletion"))
				} else {
					want = append(want, o.Is("pod", report.Deleted, "SourceGone", "no Secret"))
				}
			}
			sweep := y.sweepAfter(t, 0)
			fake.Expect(t, sweep, want, y.Server)
			assert.Equal(t, c.held, sweep.Holding("MassDeletion"))
		})
	}
}

func TestObjectsInGraceCountTowardsAHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.Grace, y.engine.Force = grace, []string{"Earlier"}
		y.engine.ForceCommand = func(holds string) string { return "mcgc --force=" + holds }
		y.sweepAfter(t, 0)
		y.Put(pods("new", 9)...)

		assert.Equal(t, []report.Hold{{
			Name:    "MassDeletion",
			Rule:    "pod",
			Objects: 10,
			Command: "mcgc --force=Earlier,MassDeletion",
			Message: "rule pod finds 10 of its 11 objects stale, which is over --max-delete-percent=50; " +
				"check that their sources were removed on purpose",
		}}, y.sweepAfter(t, grace).Holds)
		assert.Empty(t, y.Writes())
	})
}

func TestMassDeletionHoldsOneRule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := fake.New("Service", "ns", "orphan")
		y := newToy(t, append(pods("orphan", 10), service)...)
		serviceRule := stale.NewRule("service", y.collection("Service", "services"), y.judge, y.secrets.Collection)
		y.plan.Rules = append(y.plan.Rules, serviceRule)
		assert.Equal(t, 10, y.sweepAfter(t, 0).Summary[report.Held])
		assert.Equal(t, fake.IDs(service), y.Deleted())
	})
}

func TestRolesHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan, pod("covered"))
		named := func(name string) func(string, kube.Object, stale.Verdict) bool {
			return func(_ string, subject kube.Object, _ stale.Verdict) bool { return subject.Metadata().Name == name }
		}
		y.plan.Holds = func(mirror.View, []stale.Tally) []stale.Hold {
			return []stale.Hold{
				{Name: "First", Covers: named("covered")}, {Name: "Second", Covers: named("covered")},
				{Name: "Idle", Covers: named("live")}, {Name: "Standing", Covers: named("live"), Standing: true},
			}
		}
		y.engine.Force = []string{"First"}

		sweep := y.sweepAfter(t, 0)
		covered := pod("covered").Is("pod", report.Held, "Second", "no Secret; held by Second")
		fake.Expect(t, sweep, append(orphanDeleted, covered), y.Server)
		assert.Equal(t, []report.Hold{{Name: "Second", Objects: 1}, {Name: "Standing"}}, sweep.Holds)
	})
}
