package leader

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// MinDrainAfter is the least DrainAfter: three heartbeats.
const MinDrainAfter = missedHeartbeats

// drainJudge takes the traffic off silent members, Service by Service, and gives it back.
type drainJudge struct {
	*Role
	// vigil is that of the plan's own look.
	vigil vigil
	// going names the members that the plan evicts by order.
	going sets.Set[string]
}

func (j *drainJudge) rules() []stale.Rule {
	if j.options.DrainAfter == 0 {
		return []stale.Rule{j.undrainRule()}
	}
	drain := stale.NewRule(drainRule, j.exports, j.judgeDrain, j.exports.Collection, j.imports.Collection, j.announces.Collection)
	drain.Subjects, drain.NoGrace = j.exportsOfTheStill, true
	drain.NoMassHold = true // FleetSilent stands in for it
	drain.Wording = &stale.Wording{Done: report.Drained, DryRun: report.WouldDrain}
	return []stale.Rule{j.undrainRule(), drain}
}

// undrainRule waits for no list of the exports: the lock is proof enough for giving traffic back.
func (j *drainJudge) undrainRule() stale.Rule {
	rule := stale.NewRule("undrain", j.exports, j.judgeUndrain, j.announces.Collection)
	rule.Urgent, rule.Hints = true, []*kube.Collection{j.exports.Collection, j.imports.Collection}
	rule.Wording = &stale.Wording{Done: report.Undrained, DryRun: report.Waiting, DryRunReason: "WouldUndrain"}
	rule.Subjects = func(view mirror.View) (drained []kube.Object) {
		for export := range j.exports.Under(view, antrea.AnyDrained) {
			drained = append(drained, export)
		}
		return drained
	}
	return rule
}

// still names the members whose heartbeat has stood still for that long.
func (v vigil) still(limit time.Duration) sets.Set[string] {
	still := sets.New[string]()
	for id, p := range v.pulses {
		if limit > 0 && time.Since(p.stillSince) >= limit {
			still.Insert(id)
		}
	}
	return still
}

func (j *drainJudge) exportsOfTheStill(view mirror.View) (subjects []kube.Object) {
	if still := j.vigil.still(j.options.DrainAfter); len(still) > 0 {
		for export := range j.exports.All(view) {
			if export.Serving != nil && !export.Terminating() && still.Has(export.ClusterID) {
				subjects = append(subjects, export)
			}
		}
	}
	return subjects
}

// sound returns the member's liveliest announce that is not terminating, or nil, and its pulse as of that.
func (j *drainJudge) sound(view mirror.View, clusterID string) (liveliest *antrea.Announce, _ pulse) {
	for announce := range j.announces.Under(view, antrea.Announced(clusterID)) {
		if liveliest == nil || livelier(announce, liveliest) {
			liveliest = announce
		}
	}
	return liveliest, j.vigil.pulses[clusterID].with(liveliest)
}

func (j *drainJudge) judgeDrain(view mirror.View, export *antrea.Export) stale.Verdict {
	announce, pulse := j.sound(view, export.ClusterID)
	if export.Serving.Drained || len(export.Serving.Subsets.Ready()) == 0 || time.Since(pulse.stillSince) < j.options.DrainAfter {
		return stale.Verdict{}
	}
	message := fmt.Sprintf("the heartbeat of member %s has stood still for over %s", export.ClusterID, j.options.DrainAfter)
	verdict := stale.Verdict{State: stale.Live, Owner: export.ClusterID}
	switch kept, cover := j.kept(view, export), j.cover(view, export); {
	case kept != "":
		verdict.State, verdict.Reason, verdict.Message = stale.Protected, "Keep", message+", but "+kept
	case cover == "":
		verdict.Reason, verdict.Message = "NotCovered", message+", but no other member can serve "+serviceOf(export)
	case !j.merged(view, export): // Antrea would take in the drain with another's change, but never the undrain
		verdict.Reason, verdict.Message = "NotCovered", message+", but Antrea does not merge its export of "+serviceOf(export)
	default:
		lastSign := export.Written
		if announce != nil {
			lastSign = announce.LastSignOfLife()
		}
		verdict.State, verdict.Reason, verdict.Message = stale.Stale, "MemberSilent", message+", and "+cover+" serves "+serviceOf(export)
		verdict.Steps = []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Drain(lastSign))}}}
	}
	return verdict
}

func (j *drainJudge) judgeUndrain(view mirror.View, export *antrea.Export) stale.Verdict {
	verdict := stale.Verdict{State: stale.Stale, Owner: export.ClusterID}
	switch announce, _ := j.sound(view, export.ClusterID); {
	case j.going.Has(export.ClusterID):
		return stale.Verdict{}
	case announce != nil && !announce.LastSignOfLife().Equal(export.Serving.LastSign):
		verdict.Reason, verdict.Message = "MemberReturned", "member "+export.ClusterID+" is heard again"
	case j.options.Undrain:
		verdict.Reason, verdict.Message = "Ordered", "the undrain of member "+export.ClusterID+" is ordered"
	case j.kept(view, export) != "":
		verdict.Reason, verdict.Message = "Keep", "member "+export.ClusterID+" is silent, but "+j.kept(view, export)
	case j.cover(view, export) == "":
		verdict.Reason, verdict.Message = "NotCovered", "member "+export.ClusterID+" is silent, but no other member can serve "+serviceOf(export)+" any more"
	default:
		return stale.Verdict{}
	}
	verdict.Steps = []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Undrain())}}}
	return verdict
}

func serviceOf(export *antrea.Export) string {
	return export.Offers.Namespace + "/" + export.Offers.Name
}

// kept says why the export must keep its traffic, or is empty.
func (j *drainJudge) kept(view mirror.View, export *antrea.Export) string {
	if export.Keep {
		return "this export is marked " + kube.KeepMark
	}
	return j.protection(&member{Meta: kube.Meta{Name: export.ClusterID}, announces: slices.Collect(j.announces.Under(view, antrea.Announced(export.ClusterID)))})
}

// cover names another member that serves the export's Service, or is empty.
func (j *drainJudge) cover(view mirror.View, export *antrea.Export) (clusterID string) {
	for other := range j.exports.Under(view, export.Offers) {
		if other.ClusterID == export.ClusterID || other.Serving.Drained || j.going.Has(other.ClusterID) {
			continue
		}
		if announce, pulse := j.sound(view, other.ClusterID); announce != nil && time.Since(pulse.heard) < missedHeartbeats && j.merged(view, other) && j.imported(view, other) {
			return other.ClusterID
		}
	}
	return ""
}

// merged reports whether Antrea follows changes to an Endpoints export. It looks for that of the Service by name.
func (j *drainJudge) merged(view mirror.View, export *antrea.Export) bool {
	service, exists := j.exports.Named(view, export.Namespace, antrea.ExportName(export.ClusterID, export.Offers.Namespace, export.Offers.Name, antrea.KindService))
	return exists && !service.Terminating() && !service.Conflicted
}

// imported reports whether one of the export's addresses is ready in the import.
// Without the imports no drain begins, and none ends for want of them.
func (j *drainJudge) imported(view mirror.View, export *antrea.Export) bool {
	addresses := sets.New(export.Serving.Subsets.Ready()...)
	if view.Err(j.imports.Collection) != nil {
		return len(addresses) > 0
	}
	for imported := range j.imports.Under(view, export.Offers) {
		if addresses.HasAny(imported.Content.Subsets.Ready()...) {
			return true
		}
	}
	return false
}

// stakes is the members that are drained, or are about to be, and their Services.
type stakes struct {
	members  sets.Set[string]
	services sets.Set[mirror.Key]
}

// followDrains asks for a sweep when a drain or the end of a cover is due, and tells the watches what cannot wait.
func (r *Role) followDrains(wake *stale.Wake, view mirror.View, members []*member) {
	at := stakes{r.vigil.still(r.options.DrainAfter), sets.New[mirror.Key]()}
	for export := range r.exports.Under(view, antrea.AnyDrained) {
		at.members.Insert(export.ClusterID)
	}
	wakeAt := func(moment time.Time) {
		if left := time.Until(moment); left > 0 {
			wake.In(left)
		}
	}
	for _, m := range members {
		if at.members.Has(m.Name) {
			for _, export := range m.exports {
				at.services.Insert(antrea.ServiceKey(export.Offers.Namespace, export.Offers.Name))
			}
		}
		if len(at.members) > 0 {
			wakeAt(r.vigil.pulses[m.Name].heard.Add(missedHeartbeats))
		}
		if r.options.DrainAfter > 0 {
			wakeAt(r.vigil.pulses[m.Name].stillSince.Add(r.options.DrainAfter))
			wakeAt(r.vigil.steadyUntil)
		}
	}
	r.atStake.Store(&at)
}

// endsDrain reports whether a change may end a drain: a heartbeat of its member, or a change to its cover.
func (r *Role) endsDrain(changed kube.Object) bool {
	at := r.atStake.Load()
	switch changed := changed.(type) {
	case *antrea.Announce:
		return at != nil && at.members.Has(changed.ClusterID)
	case *antrea.Export:
		return at != nil && !at.members.Has(changed.ClusterID) && at.services.Has(antrea.ServiceKey(changed.Offers.Namespace, changed.Offers.Name))
	}
	return false
}
