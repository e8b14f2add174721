package leader

import (
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// A member is in maintenance while there is an order to drain it. This file says who is, and in which order.

// inMaintenance goes by the marks on the member's exports where the orders are not known.
func (r *Role) inMaintenance(view mirror.View, clusterID string) bool {
	if r.orders.Find(view, orders.Drain, clusterID) != nil {
		return true
	}
	marked := r.exports.Count(view, antrea.DrainedByOrder(clusterID))
	markedHere := r.exports.Count(view, antrea.DrainedByOrderIn(r.options.StateNamespace, clusterID))
	return marked > markedHere || marked > 0 && !r.orders.AreKnown(view)
}

// isOrderedElsewhere reports whether the export's order is in another namespace than the one that is read.
func (r *Role) isOrderedElsewhere(export *antrea.Export) bool {
	return export.Serving.ByOrder && export.Serving.OrderNamespace != r.options.StateNamespace
}

func wordOrderElsewhere(export *antrea.Export) string {
	return fmt.Sprintf("member %s is drained by an order in namespace %q, so it is left as it is; "+
		"pass that as --state-namespace", export.ClusterID, export.Serving.OrderNamespace)
}

// undrainedAt is when the member was last undrained while it was silent, or zero.
func (r *Role) undrainedAt(view mirror.View, clusterID string) time.Time {
	if record := r.orders.Find(view, orders.Undrain, clusterID); record != nil {
		return record.Given
	}
	return time.Time{}
}

// inService leaves out the members in maintenance, whose silence says nothing about the leader.
func inService(members []*member) []*member {
	return slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.inMaintenance })
}

// rankOf returns the place of the member's order to drain, if it has one that stands.
func (j *drainJudge) rankOf(view mirror.View, clusterID string) (_ orders.Rank, isOrdered bool) {
	order := j.orders.Find(view, orders.Drain, clusterID)
	switch {
	case order != nil && !j.ends(order):
		return orders.Rank{Given: order.Given, ResourceVersion: order.ResourceVersion, ClusterID: clusterID}, true
	case j.proposed.Has(clusterID): // it would be newer than all others
		return orders.Rank{Given: view.Now.AddDate(1, 0, 0), ClusterID: clusterID}, true
	}
	return orders.Rank{}, false
}

// mayCover lets a member in maintenance cover only for an older order, so that two never drain in favour of each other.
func (j *drainJudge) mayCover(view mirror.View, cover, drained string) bool {
	coverRank, coverIsOrdered := j.rankOf(view, cover)
	if !coverIsOrdered {
		return true
	}
	drainedRank, drainedIsOrdered := j.rankOf(view, drained)
	return drainedIsOrdered && drainedRank.IsOlderThan(coverRank)
}
