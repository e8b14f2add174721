package leader

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file has an ordered eviction end its member's maintenance.

// judgeWithOrders deletes the order to drain only after the exports, which would get their traffic back otherwise.
func (o *Order) judgeWithOrders(view mirror.View, m *member) stale.Verdict {
	verdict := o.judge(view, m)
	order := o.Role.orders.Find(view, orders.Drain, m.Name)
	if verdict.State == stale.Stale && order != nil {
		// The last step releases the announce. A running Antrea denies that, which would stop any step after it.
		last := len(verdict.Steps) - 1
		verdict.Steps = slices.Insert(verdict.Steps, last, stale.Step{Writes: stale.Delete(&order.Meta)})
	}
	return verdict
}

// leftoverOrderRule is for an order whose member has no announce or export left.
func (o *Order) leftoverOrderRule(rosterOf rosterFunc) stale.Rule {
	r := o.Role
	return stale.Rule{
		Name:       orderRule,
		Dependents: r.announces.Collection,
		Sources:    []*kube.Collection{r.exports.Collection, r.announces.Collection, r.orders.Collection},
		Optional:   []*kube.Collection{r.orders.Collection},
		Urgent:     true,
		Subjects: func(view mirror.View) (subjects []kube.Object) {
			gone := o.ordered.Clone()
			for _, m := range rosterOf(view).members {
				gone.Delete(m.Name)
			}
			for id := range gone {
				if order := r.orders.Find(view, orders.Drain, id); order != nil {
					subjects = append(subjects, order)
				}
			}
			return subjects
		},
		Judge: func(_ mirror.View, order kube.Object) stale.Verdict {
			verdict := stale.Gone(order, "it is the order to drain a member whose eviction is ordered")
			verdict.Reason = report.ReasonOrdered
			return verdict
		},
	}
}
