package leader

import (
	"context"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// ends reports whether this plan is to delete the order. The record of an undrain is not ended, but outlived.
func (j *drainJudge) ends(order *orders.Order) bool {
	if isUndrainRecord(order) {
		return false
	}
	return j.options.Undrain || j.ending.Has(order.UID)
}

func isUndrainRecord(order *orders.Order) bool {
	return order.Action == orders.Undrain && order.Problem == nil
}

// orderRule ends orders, and drops the records of undrains that no longer matter.
// Its dependents are the announces, so that a run which may not read the orders does not fail for that.
func (j *drainJudge) orderRule() stale.Rule {
	return stale.Rule{
		Name:       orderRule,
		Urgent:     true,
		Dependents: j.announces.Collection,
		Sources:    []*kube.Collection{j.orders.Collection, j.announces.Collection},
		Optional:   []*kube.Collection{j.orders.Collection},
		Hints:      []*kube.Collection{j.exports.Collection},
		Subjects: func(view mirror.View) []kube.Object {
			if view.Err(j.orders.Collection) != nil {
				return nil
			}
			return view.Objects(j.orders.Collection)
		},
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			return j.judgeOrder(view, subject.(*orders.Order))
		},
	}
}

func (j *drainJudge) judgeOrder(view mirror.View, order *orders.Order) stale.Verdict {
	id := j.memberOf(view, order)
	switch {
	case j.ends(order):
		verdict := stale.Gone(order, "the maintenance of member "+id+" is over")
		verdict.Reason = report.ReasonOrdered
		if id != "" {
			verdict.Steps[0].Prepare = func(ctx context.Context) error { return j.restartTimerIfSilent(ctx, view, id) }
		}
		return verdict
	case isUndrainRecord(order) && j.hasOutlived(view, order):
		return stale.Verdict{State: stale.Stale, Steps: []stale.Step{{Prepare: order.Drop}}}
	}
	return stale.Verdict{}
}

// memberOf goes by the name of an order whose data cannot be read. It is empty if that is no known member's.
func (j *drainJudge) memberOf(view mirror.View, order *orders.Order) (clusterID string) {
	if order.ClusterID != "" || view.Err(j.exports.Collection) != nil {
		return order.ClusterID
	}
	for id := range j.knownMembers(view) {
		if found := j.orders.Find(view, orders.Drain, id); found != nil && found.UID == order.UID {
			return id
		}
	}
	return order.ClusterID
}

// hasOutlived reports whether the member has been heard since the undrain, or is gone from the leader.
func (j *drainJudge) hasOutlived(view mirror.View, record *orders.Order) bool {
	if announce, _ := j.latestHeartbeat(view, record.ClusterID); announce != nil {
		return announce.LastSignOfLife().After(record.Given)
	}
	if view.Err(j.exports.Collection) != nil || view.Now.Sub(record.Given) < time.Minute {
		return false
	}
	return !j.exports.Has(view, antrea.FromMember(record.ClusterID))
}

// restartTimerIfSilent gives a silent member a full StaleAfter from now on, whichever controller counts it.
func (r *Role) restartTimerIfSilent(ctx context.Context, view mirror.View, clusterID string) error {
	for announce := range r.announces.Under(view, antrea.Announced(clusterID)) {
		if !announce.Terminating() && !heartbeat.IsLate(view.Now.Sub(announce.LastSignOfLife())) {
			return nil
		}
	}
	if earlier := r.orders.Find(view, orders.Undrain, clusterID); earlier != nil {
		if err := earlier.Drop(ctx); err != nil {
			return err
		}
	}
	return r.orders.Give(ctx, orders.Undrain, clusterID)
}

// reportUnreadOrders tells of the orders that are elsewhere, or damaged. It leaves out those that this sweep has ended.
func (j *drainJudge) reportUnreadOrders(view mirror.View, sweep *report.Report) {
	for export := range j.exports.Under(view, antrea.AnyDrained) {
		if j.isOrderedElsewhere(export) && j.options.Undrain {
			sweep.Fail(wordOrderElsewhere(export))
		} else if j.isOrderedElsewhere(export) && j.orders.AreKnown(view) {
			sweep.Note(wordOrderElsewhere(export))
		}
	}
	if err := view.Err(j.orders.Collection); err != nil {
		if j.exports.Has(view, antrea.AnyDrainedByOrder) && j.options.Undrain {
			sweep.Fail("the members that are drained by order stay drained: " + err.Error())
		}
		return
	}
	for order := range j.orders.All(view) {
		if order.Problem != nil && !j.ends(order) {
			sweep.Fail(order.Problem.Error())
		}
	}
}
