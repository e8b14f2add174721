package leader

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// orderedUndrainRule gives a member its traffic back when its order ends, or a Service loses its cover.
func (j *drainJudge) orderedUndrainRule() stale.Rule {
	return j.drainedByOrderRule(orderedUndrainRule, j.judgeOrderedUndrain)
}

// drainedByOrderRule lists the orders afresh, since a cache may show a drain before it shows the order behind it.
func (j *drainJudge) drainedByOrderRule(name string, judge func(mirror.View, *antrea.Export) stale.Verdict) stale.Rule {
	isByOrder := func(s *antrea.Serving) bool { return s.ByOrder }
	rule := j.undrainRuleFor(name, judge, isByOrder)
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
	hasVanished := j.orderHasVanished(view, export)
	switch {
	case hasVanished && j.options.DrainAfter > 0:
		return stale.Verdict{} // vanishedOrderRule keeps it drained
	case hasVanished:
		return undrain(export, report.ReasonOrderVanished, wordVanishedOrder(id))
	case !isOrdered && (j.isToldToUndrain(id) || j.orders.AreKnown(view)):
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

func (j *drainJudge) isToldToUndrain(clusterID string) bool {
	return j.options.Undrain || j.undraining.Has(clusterID)
}

// orderHasVanished reports whether someone else has deleted the order of a member that is silent.
// mcgc itself leaves a record when it ends such an order.
func (j *drainJudge) orderHasVanished(view mirror.View, export *antrea.Export) bool {
	id := export.ClusterID
	if !j.orders.AreKnown(view) || j.isOrderedElsewhere(export) || j.isToldToUndrain(id) {
		return false
	}
	hasOrder := j.orders.Find(view, orders.Drain, id) != nil
	wasUndrained := j.orders.Find(view, orders.Undrain, id) != nil
	_, beat := j.latestHeartbeat(view, id)
	return !hasOrder && !wasUndrained && !beat.IsHeard()
}

// vanishedOrderRule turns such a member's drain into one for silence. To undrain it and drain it again
// would send requests to a member that nobody has said is back.
func (j *drainJudge) vanishedOrderRule() stale.Rule {
	rule := j.drainedByOrderRule(vanishedOrderRule, j.judgeVanishedOrder)
	rule.Wording = &stale.Wording{Done: report.Drained, DryRun: report.WouldDrain}
	return rule
}

func (j *drainJudge) judgeVanishedOrder(view mirror.View, export *antrea.Export) stale.Verdict {
	if !j.orderHasVanished(view, export) {
		return stale.Verdict{}
	}
	patch := stale.Patch(&export.Meta, export.Serving.Drain(j.lastSign(view, export)))
	return stale.Verdict{
		State:   stale.Stale,
		Owner:   export.ClusterID,
		Reason:  report.ReasonOrderVanished,
		Message: wordVanishedOrder(export.ClusterID) + ", so it stays drained only until it is heard",
		Steps:   []stale.Step{{Writes: []stale.Write{patch}}},
	}
}

func wordVanishedOrder(clusterID string) string {
	return "the order to drain member " + clusterID + " has vanished while that is silent, and not by mcgc undrain"
}
