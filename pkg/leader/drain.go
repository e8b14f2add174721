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

// WouldUndrain is the reason that a dry run gives for an undrain which is due.
const WouldUndrain = "WouldUndrain"

// drainJudge takes the traffic off silent members, Service by Service, and gives it back.
type drainJudge struct {
	*Role
	// vigil and hearings are those of the plan's own look.
	vigil    vigil
	hearings map[string]antrea.Hearing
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
	rule.Wording = &stale.Wording{Done: report.Undrained, DryRun: report.Waiting, DryRunReason: WouldUndrain}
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
			lastSign = announce.DrainMark()
		}
		verdict.State, verdict.Reason, verdict.Message = stale.Stale, "MemberSilent", message+", and "+cover+" serves "+serviceOf(export)
		verdict.Steps = []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Drain(lastSign))}}}
	}
	return verdict
}

func (j *drainJudge) judgeUndrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	verdict := stale.Verdict{State: stale.Stale, Owner: id}
	switch {
	case j.going.Has(id):
		return stale.Verdict{}
	case j.heardSinceDrain(view, export):
		verdict.Reason, verdict.Message = "MemberReturned", "member "+id+" is heard again"
	case j.options.Undrain:
		verdict.Reason, verdict.Message = "Ordered", "the undrain of member "+id+" is ordered"
	case j.kept(view, export) != "":
		verdict.Reason, verdict.Message = "Keep", "member "+id+" is silent, but "+j.kept(view, export)
	case j.staysCovered(view, export):
		return stale.Verdict{}
	default:
		verdict.Reason = "NotCovered"
		verdict.Message = "member " + id + " is silent, but no other member can serve " + serviceOf(export) + " any more"
		verdict.NotBefore = j.coversConfirmedSilentAt(view, export)
	}
	verdict.Steps = []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Undrain())}}}
	return verdict
}

// heardSinceDrain compares the member's announce with the mark on its drained export.
func (j *drainJudge) heardSinceDrain(view mirror.View, export *antrea.Export) bool {
	announce, pulse := j.sound(view, export.ClusterID)
	mark := export.Serving.LastSign
	switch {
	case announce == nil:
		return false
	case !announce.Touched.IsZero() && mark.Equal(announce.Touched): // the leader may have been upgraded since
		return false
	case !mark.Equal(announce.RecordedSign()):
		return true
	}
	// An earlier release has marked it with a time that no heartbeat moves on an old leader.
	return !announce.IsOnRecord() && time.Since(pulse.heard) < missedHeartbeats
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
			wakeAt(r.vigil.lastHeard.Add(lateBeat))
			wakeAt(r.vigil.excusedUntil)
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
	if at == nil || len(at.members) == 0 {
		return false
	}
	switch changed := changed.(type) {
	case *antrea.Announce:
		return at.members.Has(changed.ClusterID)
	case *antrea.Export:
		service := antrea.ServiceKey(changed.Offers.Namespace, changed.Offers.Name)
		mayBeOfCover := changed.Kind == antrea.KindClusterInfo || at.services.Has(service)
		return mayBeOfCover && !at.members.Has(changed.ClusterID)
	}
	return false
}
