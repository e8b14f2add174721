package stale_test

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// mend replaces the verdict on a Pod that has no Secret.
func (y *toy) mend(verdict func(pod *kube.Meta) stale.Verdict) {
	y.plan.Rules[0].Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
		if y.judge(view, subject.Metadata()).State == stale.Live {
			return stale.Verdict{State: stale.Live}
		}
		v := verdict(subject.Metadata())
		v.State, v.Reason, v.Message = stale.Stale, "Wrong", "no Secret"
		return v
	}
}

func writing(writes ...stale.Write) stale.Verdict {
	return stale.Verdict{Steps: []stale.Step{{Writes: writes}}}
}

func TestCreateAndPatchHaveADeletesGuards(t *testing.T) {
	made := fake.New("Service", "ns", "orphan")
	for verb, c := range map[string]struct {
		write   func(*toy, *kube.Meta) stale.Write
		target  fake.Object
		backups int
	}{
		"create Service": {func(y *toy, _ *kube.Meta) stale.Write {
			return stale.Create(y.collection("Service", "services").Collection, &made)
		}, made, 0},
		"patch Pod": {func(_ *toy, pod *kube.Meta) stale.Write {
			return stale.Patch(pod, map[string]string{"value": "mended"})
		}, orphan, 1},
	} {
		start := func(t *testing.T, world ...fake.Object) *toy {
			y := newToy(t, world...)
			y.mend(func(pod *kube.Meta) stale.Verdict { return writing(c.write(y, pod)) })
			return y
		}
		fake.Run(t, verb+" after grace, with a backup", func(t *testing.T) {
			y, saved := start(t, orphan), 0
			y.engine.Grace = grace
			y.engine.Backup = backupFunc(func(objects []*kube.Meta) error {
				saved += len(objects)
				return nil
			})
			assert.Equal(t, fake.IDs(c.target), fake.Listed(y.sweepAfter(t, 0), report.Waiting))
			assert.Empty(t, y.Writes())
			repaired := c.target.Is("pod", report.Repaired, "Wrong", "no Secret")
			fake.Expect(t, y.sweepAfter(t, grace), findings{repaired}, y.Server)
			assert.Equal(t, []string{verb}, y.Writes())
			assert.Equal(t, c.backups, saved)
		})
		for name, spoil := range map[string]func(*toy){
			"in a dry run":            func(y *toy) { y.engine.DryRun = true },
			"under a hold":            func(y *toy) { y.Put(pods("crowd", 10)...) },
			"of a skipped rule":       func(y *toy) { y.engine.SkipRules = []string{"pod"} },
			"once its source is back": func(y *toy) { y.once("watch", "Secret", func() { y.Put(secret("orphan")) }) },
			"without a watch":         func(y *toy) { y.Refuse("watch", "Secret", fake.Forbidden) },
		} {
			fake.Run(t, "no "+verb+" "+name, func(t *testing.T) {
				y := start(t, orphan)
				spoil(y)
				assert.Equal(t, y.engine.DryRun, y.sweepAfter(t, 0).Summary[report.WouldRepair] == 1)
				assert.Empty(t, y.Writes())
			})
		}
	}
}

func TestWhatWasCreatedAndLostUnseenIsCreatedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y, made := newToy(t, orphan), fake.New("Service", "ns", "orphan")
		services := y.collection("Service", "services").Collection
		y.mend(func(*kube.Meta) stale.Verdict { return writing(stale.Create(services, &made)) })
		for range 2 {
			assert.Equal(t, fake.IDs(made), fake.Listed(y.sweepAfter(t, 0), report.Repaired))
			y.Remove(made)
		}
	})
}

func TestPatchIsLockedToWhatWasJudged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.mend(func(pod *kube.Meta) stale.Verdict {
			return writing(stale.Patch(pod, map[string]string{"value": "mended"}))
		})
		y.once("patch", "Pod", func() { y.Put(orphan.Kept()) })
		assert.Equal(t, fake.IDs(orphan), fake.Listed(y.engine.Once(t.Context()), report.Protected))
		assert.Empty(t, y.Current(orphan).Value)
	})
}

func TestZeroOptionsAreAsSafeAsTheCommandLine(t *testing.T) {
	fake.Run(t, "grace", func(t *testing.T) {
		y := newToy(t, orphan)
		y.plan.Clock = nil
		engine := &stale.Engine{Role: y}
		engine.Sweep(t.Context())
		time.Sleep(29 * time.Second)
		engine.Sweep(t.Context())
		assert.Empty(t, y.Writes())
		fake.Expect(t, engine.Once(t.Context()), orphanDeleted, y.Server)
	})
	fake.Run(t, "parking and history", func(t *testing.T) {
		dead, export := fake.Heard("dead", 25*time.Hour), fake.ClusterInfoExport("dead")
		hub := fake.NewServer(t, "leader", dead, export, fake.Heard("live", 0))
		(&stale.Engine{Role: leader.New(hub.Cluster, leader.Options{})}).Once(t.Context())
		assert.Equal(t, fake.IDs(dead, export), hub.Deleted())
		assert.Len(t, hub.Objects("ConfigMap"), 2, "the parked export, and the history")
	})
	fake.Run(t, "LeaderRebuilt", func(t *testing.T) {
		hub := fake.NewServer(t, "leader", fake.ClusterInfoResourceImport("west").Created(time.Minute))
		east := fake.NewServer(t, "member", fake.ACNP("old"))
		role := member.New(east.Cluster, member.Options{Leader: fake.Config(hub.Name, hub)})
		assert.True(t, (&stale.Engine{Role: role}).Once(t.Context()).Holding("LeaderRebuilt"))
		assert.Empty(t, east.Writes())
	})
}

func TestWhatCannotWorkIsRefused(t *testing.T) {
	for complaint, spoil := range map[string]func(*toy){
		"has no Role":          func(y *toy) { y.engine.Role = nil },
		"Concurrency":          func(y *toy) { y.engine.Concurrency = -1 },
		"QPS":                  func(y *toy) { y.engine.QPS = math.NaN() },
		"make it with NewRule": func(y *toy) { y.plan.Rules = append(y.plan.Rules, stale.Rule{}) },
		"mirror.Define":        func(y *toy) { y.plan.Rules[0].Sources = []*kube.Collection{{}} },
		"StaleAfter": func(y *toy) {
			y.engine.Role = leader.New(y.Cluster, leader.Options{StaleAfter: -1})
		},
		"has no cluster":         func(y *toy) { y.engine.Role = leader.New(nil, leader.Options{}) },
		"and kube.Connect":       func(y *toy) { y.engine.Role = member.New(nil, member.Options{}) },
		"the order has no Role;": func(y *toy) { y.engine.Role = &leader.Order{} },
	} {
		fake.Run(t, complaint, func(t *testing.T) {
			y := newToy(t, orphan)
			spoil(y)
			sweep := y.engine.Once(t.Context())
			require.Len(t, sweep.Errors, 1)
			assert.Contains(t, sweep.Errors[0].Message, complaint)
			assert.Empty(t, y.Writes())
		})
	}
}
