package leader

import (
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// mergeGrace is how long a cover's addresses may be in its export but not in the import.
// That is so for a moment whenever its Pods are replaced.
const mergeGrace = 5 * time.Second

// undrainRule is for the exports that were drained for their member's silence.
func (j *drainJudge) undrainRule() stale.Rule {
	rule := j.undrainRuleFor(undrainRule, j.judgeUndrain, func(s *antrea.Serving) bool { return !s.ByOrder })
	rule.Hints = append(rule.Hints, j.orders.Collection)
	return rule
}

// undrainRuleFor makes a rule for some of the drained exports. It does not wait for a list of the exports.
// The optimistic lock on the patch is proof enough for giving traffic back.
func (j *drainJudge) undrainRuleFor(
	name string, judge func(mirror.View, *antrea.Export) stale.Verdict, applies func(*antrea.Serving) bool,
) stale.Rule {
	rule := stale.NewRule(name, j.exports, judge, j.announces.Collection)
	rule.Urgent = true
	rule.Hints = []*kube.Collection{j.exports.Collection, j.imports.Collection}
	rule.Effect = stale.Undrains
	rule.Subjects = func(view mirror.View) (drained []kube.Object) {
		for export := range j.exports.Under(view, antrea.AnyDrained) {
			if applies(export.Serving) {
				drained = append(drained, export)
			}
		}
		return drained
	}
	return rule
}

func (j *drainJudge) judgeUndrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	_, isOrdered := j.rankOf(view, id)
	switch {
	case j.evicting.Has(id):
		return stale.Verdict{}
	case isOrdered: // its export is about to be marked as drained by order
		return j.undrainIfNotCovered(view, export, "member "+id+" is in maintenance")
	case j.heardSinceDrain(view, export):
		return undrain(export, report.ReasonMemberReturned, "member "+id+" is heard again")
	case j.isToldToUndrain(id):
		return undrain(export, report.ReasonOrdered, "the undrain of member "+id+" is ordered")
	case j.drainProtection(view, export) != "":
		return undrain(export, report.ReasonKeep, "member "+id+" is silent, but "+j.drainProtection(view, export))
	}
	return j.undrainIfNotCovered(view, export, "member "+id+" is silent")
}

// undrainIfNotCovered takes the words for why the export is drained.
func (j *drainJudge) undrainIfNotCovered(view mirror.View, export *antrea.Export, whyDrained string) stale.Verdict {
	if shared := j.sharedAddress(view, export); shared != "" {
		return undrain(export, report.ReasonNotCovered, whyDrained+", but "+shared)
	}
	accepts := j.allowedByOrders(view, export)
	if !export.Serving.ByOrder && !j.heardSinceDrain(view, export) {
		// An order to drain the cover must not send the traffic back to a member that is silent.
		accepts = ofAnotherMember(export)
	}
	inExport := j.needsOf(view, export)
	inExport.heard = !j.mayBeLeadersOutage()
	inImport := inExport
	inImport.imported = true
	if j.findCover(view, inImport, accepts) != nil {
		return stale.Verdict{}
	}

	message := whyDrained + ", but no other member can serve " + serviceOf(export) + " any more"
	verdict := undrain(export, report.ReasonNotCovered, message)
	verdict.NotBefore = j.coversConfirmedSilentAt(view, inImport, accepts)
	if j.findCover(view, inExport, accepts) != nil {
		verdict.Grace = mergeGrace
		verdict.Evidence = "" // a rewrite of this export must not start that grace afresh
	}
	return verdict
}

func undrain(export *antrea.Export, reason, message string) stale.Verdict {
	return stale.Verdict{
		State:   stale.Stale,
		Owner:   export.ClusterID,
		Reason:  reason,
		Message: message,
		// Each rewrite starts afresh. Otherwise a patch that has lost the race to one would be a reason to back off.
		Evidence: export.ResourceVersion,
		Steps:    []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Undrain())}}},
	}
}

// heardSinceDrain compares the member's announce with the mark on its drained export.
func (j *drainJudge) heardSinceDrain(view mirror.View, export *antrea.Export) bool {
	announce, beat := j.latestHeartbeat(view, export.ClusterID)
	return announce != nil && announce.IsNewerThanDrain(export.Serving.LastSign, beat.IsHeard())
}
