package leader

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// MinDrainAfter is the least DrainAfter: three heartbeats.
const MinDrainAfter = heartbeat.SilentAfter

// drainJudge takes the traffic off silent members, Service by Service, and gives it back.
type drainJudge struct {
	*Role
	// heartbeats and histories are copies from the sweep that this plan belongs to.
	heartbeats heartbeatTracker
	histories  map[string]heartbeat.History
	// evicting names the members that the plan evicts by an operator's order.
	evicting sets.Set[string]
}

func (j *drainJudge) rules() []stale.Rule {
	if j.options.DrainAfter == 0 {
		return []stale.Rule{j.undrainRule()}
	}
	sources := []*kube.Collection{j.exports.Collection, j.imports.Collection, j.announces.Collection}
	drain := stale.NewRule(drainRule, j.exports, j.judgeDrain, sources...)
	drain.Subjects = j.exportsOfSilentMembers
	drain.NoGrace = true
	drain.NoMassHold = true // FleetSilent does that job for drains
	drain.Wording = &stale.Wording{Done: report.Drained, DryRun: report.WouldDrain}
	return []stale.Rule{j.undrainRule(), drain}
}

// undrainRule does not wait for a list of the exports. The optimistic lock on the patch is proof enough for
// giving traffic back.
func (j *drainJudge) undrainRule() stale.Rule {
	rule := stale.NewRule("undrain", j.exports, j.judgeUndrain, j.announces.Collection)
	rule.Urgent = true
	rule.Hints = []*kube.Collection{j.exports.Collection, j.imports.Collection}
	rule.Wording = &stale.Wording{
		Done:         report.Undrained,
		DryRun:       report.Waiting,
		DryRunReason: report.ReasonWouldUndrain,
	}
	rule.Subjects = func(view mirror.View) (drained []kube.Object) {
		for export := range j.exports.Under(view, antrea.AnyDrained) {
			drained = append(drained, export)
		}
		return drained
	}
	return rule
}

func (j *drainJudge) exportsOfSilentMembers(view mirror.View) (subjects []kube.Object) {
	silent := j.heartbeats.unchangedFor(j.options.DrainAfter)
	if len(silent) == 0 {
		return nil
	}
	for export := range j.exports.All(view) {
		if export.Serving != nil && !export.Terminating() && silent.Has(export.ClusterID) {
			subjects = append(subjects, export)
		}
	}
	return subjects
}

// latestHeartbeat returns the member's most recently heard announce that is not terminating, or nil.
// It also returns the member's tracked heartbeat, brought up to date with that announce.
func (j *drainJudge) latestHeartbeat(view mirror.View, clusterID string) (*antrea.Announce, heartbeat.Arrival) {
	var latest *antrea.Announce
	for announce := range j.announces.Under(view, antrea.Announced(clusterID)) {
		if latest == nil || isPreferredAnnounce(announce, latest) {
			latest = announce
		}
	}
	return latest, j.heartbeats.byMember[clusterID].With(latest)
}

func (j *drainJudge) judgeDrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	announce, beat := j.latestHeartbeat(view, id)
	nothingToDrain := export.Serving.Drained || len(export.Serving.Subsets.Ready()) == 0
	if nothingToDrain || time.Since(beat.UnchangedSince) < j.options.DrainAfter {
		return stale.Verdict{}
	}
	message := fmt.Sprintf("the heartbeat of member %s has stood still for over %s", id, j.options.DrainAfter)
	verdict := stale.Verdict{State: stale.Live, Owner: id}
	protection := j.drainProtection(view, export)
	cover := j.heardCover(view, export)
	switch {
	case protection != "":
		verdict.State = stale.Protected
		verdict.Reason = report.ReasonKeep
		verdict.Message = message + ", but " + protection
	case cover == "":
		verdict.Reason = report.ReasonNotCovered
		verdict.Message = message + ", but no other member can serve " + serviceOf(export)
	case !j.isMerged(view, export):
		// Antrea would pick up the drain along with another member's change, but would never pick up the undrain.
		verdict.Reason = report.ReasonNotCovered
		verdict.Message = message + ", but Antrea does not merge its export of " + serviceOf(export)
	default:
		lastSign := export.Written
		if announce != nil {
			lastSign = announce.DrainMark()
		}
		verdict.State = stale.Stale
		verdict.Reason = report.ReasonMemberSilent
		verdict.Message = message + ", and " + cover + " serves " + serviceOf(export)
		verdict.Steps = []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Drain(lastSign))}}}
	}
	return verdict
}

func (j *drainJudge) judgeUndrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	verdict := stale.Verdict{State: stale.Stale, Owner: id}
	switch {
	case j.evicting.Has(id):
		return stale.Verdict{}
	case j.heardSinceDrain(view, export):
		verdict.Reason = report.ReasonMemberReturned
		verdict.Message = "member " + id + " is heard again"
	case j.options.Undrain:
		verdict.Reason = report.ReasonOrdered
		verdict.Message = "the undrain of member " + id + " is ordered"
	case j.drainProtection(view, export) != "":
		verdict.Reason = report.ReasonKeep
		verdict.Message = "member " + id + " is silent, but " + j.drainProtection(view, export)
	case j.stillHasCover(view, export):
		return stale.Verdict{}
	default:
		verdict.Reason = report.ReasonNotCovered
		verdict.Message = "member " + id + " is silent, but no other member can serve " +
			serviceOf(export) + " any more"
		verdict.NotBefore = j.coversConfirmedSilentAt(view, export)
	}
	verdict.Steps = []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Undrain())}}}
	return verdict
}

// heardSinceDrain compares the member's announce with the mark on its drained export.
func (j *drainJudge) heardSinceDrain(view mirror.View, export *antrea.Export) bool {
	announce, beat := j.latestHeartbeat(view, export.ClusterID)
	mark := export.Serving.LastSign
	switch {
	case announce == nil:
		return false
	case !announce.Touched.IsZero() && mark.Equal(announce.Touched):
		// The mark is the member's own stamp. The leader may have been upgraded since it was made.
		return false
	case !mark.Equal(announce.RecordedSign()):
		return true
	}
	// An earlier release of mcgc marked the export with a recorded time, which no heartbeat moves on an old leader.
	return !announce.IsOnRecord() && beat.IsHeard()
}

func serviceOf(export *antrea.Export) string {
	return export.Offers.Namespace + "/" + export.Offers.Name
}

// drainProtection says why the export must keep its traffic, or is empty.
func (j *drainJudge) drainProtection(view mirror.View, export *antrea.Export) string {
	if export.Keep {
		return "this export is marked " + kube.KeepMark
	}
	announces := slices.Collect(j.announces.Under(view, antrea.Announced(export.ClusterID)))
	return j.protection(&member{Meta: kube.Meta{Name: export.ClusterID}, announces: announces})
}

// drainTargets is the members that are drained, or are about to be, and their Services.
type drainTargets struct {
	members  sets.Set[string]
	services sets.Set[mirror.Key]
}

// scheduleDrainChecks asks for a sweep when a drain is due, or a cover stops counting. It also stores the
// drain targets, from which the watches tell which changes need a sweep at once.
func (r *Role) scheduleDrainChecks(wake *stale.Wake, view mirror.View, members []*member) {
	targets := drainTargets{
		members:  r.heartbeats.unchangedFor(r.options.DrainAfter),
		services: sets.New[mirror.Key](),
	}
	for export := range r.exports.Under(view, antrea.AnyDrained) {
		targets.members.Insert(export.ClusterID)
	}
	wakeAt := func(moment time.Time) {
		if left := time.Until(moment); left > 0 {
			wake.In(left)
		}
	}
	for _, m := range members {
		if targets.members.Has(m.Name) {
			for _, export := range m.exports {
				targets.services.Insert(antrea.ServiceKey(export.Offers.Namespace, export.Offers.Name))
			}
		}
		if len(targets.members) > 0 {
			wakeAt(r.heartbeats.byMember[m.Name].At.Add(heartbeat.SilentAfter))
			wakeAt(r.heartbeats.lastHeard.Add(heartbeat.LateAfter))
			wakeAt(r.heartbeats.outageGraceUntil)
		}
		if r.options.DrainAfter > 0 {
			wakeAt(r.heartbeats.byMember[m.Name].UnchangedSince.Add(r.options.DrainAfter))
			wakeAt(r.heartbeats.majorityLateAt)
		}
	}
	r.drainTargets.Store(&targets)
}

// mayEndDrain reports whether a change may end a drain: a heartbeat of its member, or a change to a cover.
func (r *Role) mayEndDrain(changed kube.Object) bool {
	targets := r.drainTargets.Load()
	if targets == nil || len(targets.members) == 0 {
		return false
	}
	switch changed := changed.(type) {
	case *antrea.Announce:
		return targets.members.Has(changed.ClusterID)
	case *antrea.Export:
		service := antrea.ServiceKey(changed.Offers.Namespace, changed.Offers.Name)
		mayAffectCover := changed.Kind == antrea.KindClusterInfo || targets.services.Has(service)
		return mayAffectCover && !targets.members.Has(changed.ClusterID)
	}
	return false
}
