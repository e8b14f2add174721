package leader

import (
	"context"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file has an ordered eviction end its member's maintenance. The order to drain must outlast the member's
// exports, which would get their traffic back otherwise.

// judgeWithOrders drops the order once the exports are gone. That is no step, so no step of the eviction waits for it.
func (o *Order) judgeWithOrders(view mirror.View, m *member) stale.Verdict {
	verdict := o.judge(view, m)
	order := o.Role.orders.Find(view, orders.Drain, m.Name)
	if verdict.State != stale.Stale || order == nil || len(m.exports) == 0 {
		return verdict
	}
	verdict.Message += ", which ends its maintenance"
	verdict.Finally = func(ctx context.Context, made func(*kube.Meta) bool) error {
		stays := func(export *kube.Meta) bool { return !made(export) }
		if slices.ContainsFunc(m.exportMetas(), stays) {
			return nil
		}
		return order.Drop(ctx)
	}
	return verdict
}

// leftoverOrder is the order to drain a member that has no export left.
// Its member is nil if that has no announce either.
type leftoverOrder struct {
	*orders.Order
	member *member
}

func (o *Order) leftoverOrderRule(rosterOf rosterFunc) stale.Rule {
	r := o.Role
	return stale.Rule{
		Name:       orderRule,
		Dependents: r.announces.Collection,
		Sources:    []*kube.Collection{r.exports.Collection, r.announces.Collection, r.orders.Collection},
		Optional:   []*kube.Collection{r.orders.Collection},
		Urgent:     true,
		Subjects:   func(view mirror.View) []kube.Object { return o.leftoverOrders(view, rosterOf(view)) },
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			leftover := subject.(*leftoverOrder)
			return o.goesWith(view, leftover.member, leftover, "it is the order to drain a member")
		},
	}
}

func (o *Order) leftoverOrders(view mirror.View, roster roster) (leftovers []kube.Object) {
	members := roster.byID()
	for id := range o.ordered {
		m := members[id]
		hasExports := m != nil && len(m.exports) > 0
		if order := o.Role.orders.Find(view, orders.Drain, id); order != nil && !hasExports {
			leftovers = append(leftovers, &leftoverOrder{order, m})
		}
	}
	return leftovers
}

// goesWith is the verdict on one of mcgc's own records of a member, which is nil if nothing else is left of it.
func (o *Order) goesWith(view mirror.View, m *member, record kube.Object, whatItIs string) stale.Verdict {
	verdict := stale.Gone(record, whatItIs+" whose eviction is ordered")
	verdict.Reason = report.ReasonOrdered
	if m == nil {
		return verdict
	}
	eviction := o.judge(view, m)
	if eviction.State != stale.Stale {
		return stale.Verdict{State: stale.Live}
	}
	verdict.NotBefore = eviction.NotBefore
	return verdict
}
