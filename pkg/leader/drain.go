package leader

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// MinDrainAfter is the least DrainAfter: three heartbeats.
	MinDrainAfter = heartbeat.SilentAfter
	// DefaultDrainAfter is the silence at which Antrea itself calls a member disconnected.
	DefaultDrainAfter = 30 * time.Second
)

// drainJudge takes the traffic off silent members, Service by Service, and gives it back.
type drainJudge struct {
	*Role
	// heartbeats is a copy from the sweep that this plan belongs to.
	heartbeats heartbeatTracker
	// evicting names the members that the plan evicts by an operator's order.
	evicting sets.Set[string]
	// proposed names the members that a dry run takes to have an order to drain.
	proposed sets.Set[string]
	// undraining names the members that an operator undrains, and ending has their orders.
	undraining sets.Set[string]
	ending     sets.Set[types.UID]
	// ordersAreFresh is set if the plan lists the orders at each sweep. If not, orderReads confirms them.
	ordersAreFresh bool
	orderReads     orderReads

	searches coverSearches
}

func (j *drainJudge) rules() []stale.Rule {
	rules := []stale.Rule{j.undrainRule(), j.orderRule(), j.orderedUndrainRule(), j.orderedDrainRule()}
	if j.options.DrainAfter == 0 {
		return rules
	}
	sources := []*kube.Collection{
		j.exports.Collection, j.imports.Collection, j.announces.Collection, j.orders.Collection,
	}
	drain := stale.NewRule(drainRule, j.exports, j.judgeDrain, sources...)
	drain.Optional = []*kube.Collection{j.orders.Collection}
	drain.Subjects = j.exportsOfSilentMembers
	drain.NoGrace = true
	drain.NoMassHold = true // FleetSilent does that job for drains
	drain.Effect = stale.Drains
	return append(rules, drain, j.vanishedOrderRule())
}

func (j *drainJudge) exportsOfSilentMembers(view mirror.View) (subjects []kube.Object) {
	silent := j.heartbeats.silentFor(j.options.DrainAfter)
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
// It also returns the member's liveness, brought up to date with that announce.
func (j *drainJudge) latestHeartbeat(view mirror.View, clusterID string) (*antrea.Announce, heartbeat.Liveness) {
	var latest *antrea.Announce
	for announce := range j.announces.Under(view, antrea.Announced(clusterID)) {
		if latest == nil || isPreferredAnnounce(announce, latest) {
			latest = announce
		}
	}
	return latest, j.heartbeats.byMember[clusterID].After(latest, view.Now)
}

func (j *drainJudge) judgeDrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	_, beat := j.latestHeartbeat(view, id)
	_, isOrdered := j.rankOf(view, id)
	nothingToDrain := export.Serving.Drained || !export.Serving.Subsets.HasReady()
	silence := time.Since(j.heartbeats.drainTimerStart(id, beat))
	if nothingToDrain || isOrdered || silence < j.options.DrainAfter {
		return stale.Verdict{}
	}
	message := fmt.Sprintf("the heartbeat of member %s has stood still for over %s", id, j.options.DrainAfter)
	if protection := j.drainProtection(view, export); protection != "" {
		message += ", but " + protection
		return stale.Verdict{State: stale.Protected, Owner: id, Reason: report.ReasonKeep, Message: message}
	}
	verdict, _ := j.drainIfCovered(view, export, report.ReasonMemberSilent, message, export.Serving.Drain)
	return verdict
}

// drainIfCovered never drains the last member that serves a Service. With a stale verdict, it returns the cover.
func (j *drainJudge) drainIfCovered(
	view mirror.View, export *antrea.Export, reason, message string, patch func(lastSign time.Time) json.Marshaler,
) (_ stale.Verdict, cover *antrea.Export) {
	verdict := stale.Verdict{State: stale.Live, Owner: export.ClusterID, Reason: report.ReasonNotCovered}
	needs := j.needsOf(view, export)
	needs.imported = true
	needs.heard = true
	cover = j.findCover(view, needs, j.allowedByOrders(view, export))
	shared := j.sharedAddress(view, export)
	switch {
	case shared != "":
		verdict.Message = message + ", but " + shared
	case cover == nil:
		verdict.Message = message + ", but no other member can serve " + serviceOf(export)
	case !j.isMerged(view, export):
		// Antrea would pick up the drain along with another member's change, but would never pick up the undrain.
		verdict.Message = message + ", but Antrea does not merge its export of " + serviceOf(export)
	default:
		verdict.State = stale.Stale
		verdict.Reason = reason
		verdict.Message = message + ", and " + cover.ClusterID + " serves " + serviceOf(export)
		verdict.Steps = []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, patch(j.lastSign(view, export)))}}}
	}
	return verdict, cover
}

// lastSign is the time to note on an export that is drained.
func (j *drainJudge) lastSign(view mirror.View, export *antrea.Export) time.Time {
	if announce, _ := j.latestHeartbeat(view, export.ClusterID); announce != nil {
		return announce.DrainMark()
	}
	return export.Written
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
