package leader

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// A member is in maintenance while there is an order to drain it. This file keeps it drained meanwhile.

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

// orderedDrainRule must follow each of Antrea's rewrites within 2 s, so it does not wait for a list of the exports.
// It lists the orders and the announces, and reads the cover's export just before each write.
func (j *drainJudge) orderedDrainRule() stale.Rule {
	rule := stale.NewRule(orderedDrainRule, j.exports, j.judgeOrderedDrain, j.orders.Collection, j.announces.Collection)
	rule.Urgent = true
	rule.Optional = []*kube.Collection{j.orders.Collection}
	rule.Hints = []*kube.Collection{j.exports.Collection, j.imports.Collection}
	rule.Effect = stale.Drains
	rule.Subjects = j.exportsOfOrderedMembers
	return rule
}

func (j *drainJudge) exportsOfOrderedMembers(view mirror.View) (subjects []kube.Object) {
	if view.Err(j.orders.Collection) != nil || len(view.Objects(j.orders.Collection))+len(j.proposed) == 0 {
		return nil
	}
	ordered := map[string]bool{}
	for export := range j.exports.All(view) {
		id := export.ClusterID
		if _, isKnown := ordered[id]; !isKnown {
			_, ordered[id] = j.rankOf(view, id)
		}
		if ordered[id] && export.Serving != nil && !export.Terminating() {
			subjects = append(subjects, export)
		}
	}
	return subjects
}

func (j *drainJudge) judgeOrderedDrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	_, isOrdered := j.rankOf(view, id)
	getsTraffic := len(export.Serving.Subsets.Ready()) > 0
	lacksMark := export.Serving.Drained && !export.Serving.ByOrder
	if !isOrdered || !getsTraffic && !lacksMark {
		return stale.Verdict{}
	}

	message := "the drain of member " + id + " is ordered"
	if export.Keep {
		message += ", but its export of " + serviceOf(export) + " is marked " + kube.KeepMark
		return stale.Verdict{State: stale.Protected, Owner: id, Reason: report.ReasonKeep, Message: message}
	}
	if err := view.Err(j.imports.Collection); err != nil {
		message += ", but it is not known who else serves " + serviceOf(export) + ": " + err.Error()
		return stale.Verdict{State: stale.Pending, Owner: id, Reason: report.ReasonBlocked, Message: message}
	}
	patch := func(lastSign time.Time) json.Marshaler {
		return export.Serving.DrainByOrder(lastSign, j.options.StateNamespace)
	}
	verdict, cover := j.drainIfCovered(view, export, report.ReasonOrdered, message, patch)
	if verdict.State != stale.Stale {
		return verdict
	}
	verdict.Steps[0].Prepare = func(ctx context.Context) (string, error) { return "", j.confirmCover(ctx, cover) }
	return verdict
}

// confirmCover asks the server whether the cover's export still has a ready address.
func (j *drainJudge) confirmCover(ctx context.Context, cover *antrea.Export) error {
	current, err := j.exports.Fetch(ctx, cover.Namespace, cover.Name)
	if err != nil {
		return err
	}
	serves := current.Serving != nil && len(current.Serving.Subsets.Ready()) > 0
	if !serves || current.Terminating() {
		return kube.ErrChanged
	}
	return nil
}

// orderedUndrainRule lists the orders afresh, since a cache may show a drain before it shows the order behind it.
func (j *drainJudge) orderedUndrainRule() stale.Rule {
	isByOrder := func(s *antrea.Serving) bool { return s.ByOrder }
	rule := j.undrainRuleFor(orderedUndrainRule, j.judgeOrderedUndrain, isByOrder)
	rule.Sources = append(rule.Sources, j.orders.Collection)
	rule.Optional = []*kube.Collection{j.orders.Collection}
	return rule
}

func (j *drainJudge) judgeOrderedUndrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	if view.Err(j.orders.Collection) != nil || j.isOrderedElsewhere(export) || j.evicting.Has(id) {
		return stale.Verdict{}
	}
	_, isOrdered := j.rankOf(view, id)
	isToldToUndrain := j.options.Undrain || j.undraining.Has(id)
	switch {
	case !isOrdered && (isToldToUndrain || j.orders.AreKnown(view)):
		verdict := undrain(export, report.ReasonOrdered, "the maintenance of member "+id+" is over")
		// While the order stands, a controller would drain the export again.
		if order := j.orders.Find(view, orders.Drain, id); order != nil {
			verdict.After = []*kube.Meta{&order.Meta}
		}
		return verdict
	case !isOrdered:
		return stale.Verdict{} // the order that cannot be read may be this member's
	case export.Keep:
		message := "member " + id + " is in maintenance, but this export is marked " + kube.KeepMark
		return undrain(export, report.ReasonKeep, message)
	}
	return j.undrainIfNotCovered(view, export, "member "+id+" is in maintenance")
}
