package stale_test

import (
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// judgeBy replaces the toy's way of judging a Pod.
func (y *toy) judgeBy(judge func(mirror.View, *kube.Meta) stale.Verdict) {
	y.plan.Rules[0] = stale.NewRule("pod", y.pods, judge, y.secrets.Collection)
}

func TestUnknownCannotPassForAbsent(t *testing.T) {
	fake.Run(t, "a rule that has not asked", func(t *testing.T) {
		y := newToy(t, orphan)
		y.plan.Rules[0].Optional = []*kube.Collection{y.secrets.Collection}
		y.Refuse("list", "Secret", fake.Forbidden)
		assert.Contains(t, fmt.Sprint(y.sweepAfter(t, 0).Errors), "without asking view.Err first")
		assert.Empty(t, y.Writes())
	})
	fake.Run(t, "a rule that has asked", func(t *testing.T) {
		y := newToy(t, orphan)
		y.judgeBy(func(view mirror.View, subject *kube.Meta) stale.Verdict {
			if view.Forbidden(y.secrets.Collection) && subject.Name == "live" {
				return stale.Verdict{State: stale.Live}
			}
			return y.judge(view, subject)
		})
		y.plan.Rules[0].Optional = []*kube.Collection{y.secrets.Collection}
		y.Refuse("list", "Secret", fake.Forbidden)
		fake.Expect(t, y.sweepAfter(t, 0), orphanDeleted, y.Server)
	})
}

func TestAnyWriteMayBeDenied(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.judgeBy(func(view mirror.View, subject *kube.Meta) stale.Verdict {
			verdict := y.judge(view, subject)
			if verdict.State == stale.Stale {
				verdict.Steps[0].Writes[0].MayBeDenied = true
			}
			return verdict
		})
		y.Refuse("delete", "Pod", fake.Denied)
		want := orphan.Is("pod", report.Waiting, "Blocked", "no Secret; an admission webhook has denied it")
		fake.Expect(t, y.sweepAfter(t, 0), findings{want}, y.Server)
	})
}

func TestWriteToACollectionThatIsNotDeclared(t *testing.T) {
	for name, object := range map[string]*kube.Meta{
		"no object":     nil,
		"no collection": {Name: "other"},
		"no cluster":    {Name: "other", Collection: &kube.Collection{}},
	} {
		fake.Run(t, name, func(t *testing.T) {
			y := newToy(t)
			y.judgeBy(func(mirror.View, *kube.Meta) stale.Verdict {
				return stale.Verdict{State: stale.Stale, Steps: []stale.Step{{Writes: stale.Delete(object)}}}
			})
			assert.Contains(t, fmt.Sprint(y.sweepAfter(t, 0).Errors), "declare it with mirror.Define")
			assert.Empty(t, y.Writes())
		})
	}
}
