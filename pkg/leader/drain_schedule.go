package leader

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// drainTargets is the members that are drained, or are about to be, and their Services.
type drainTargets struct {
	members  sets.Set[string]
	services sets.Set[mirror.Key]
	// ordered are those of the members that are in maintenance.
	ordered sets.Set[string]
	// awaited has those whose heartbeat may end a drain. That of a member which is drained only by order cannot.
	awaited sets.Set[string]
}

// scheduleDrainChecks asks for a sweep when a drain is due, or a cover stops counting. It also stores the
// drain targets, from which the watches tell which changes need a sweep at once.
func (r *Role) scheduleDrainChecks(wake *stale.Wake, view mirror.View, members []*member) {
	targets := drainTargets{
		members:  r.heartbeats.silentFor(r.options.DrainAfter),
		services: sets.New[mirror.Key](),
		ordered:  sets.New[string](),
	}
	targets.awaited = targets.members.Clone()
	for _, m := range members {
		if m.inMaintenance {
			targets.members.Insert(m.Name)
			targets.ordered.Insert(m.Name)
		}
	}
	for export := range r.exports.Under(view, antrea.AnyDrained) {
		targets.members.Insert(export.ClusterID)
		if !export.Serving.ByOrder {
			targets.awaited.Insert(export.ClusterID)
		}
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
			wakeAt(m.liveness.Arrived().Add(heartbeat.SilentAfter))
			wakeAt(r.heartbeats.lastHeard.Add(heartbeat.LateAfter))
			wakeAt(r.heartbeats.outageGraceUntil)
		}
		if r.options.DrainAfter > 0 {
			wakeAt(r.heartbeats.drainTimerStart(m.Name, m.liveness).Add(r.options.DrainAfter))
			wakeAt(r.heartbeats.majorityLateAt)
		}
	}
	r.drainTargets.Store(&targets)
}

// mayChangeDrain reports whether a change may end a drain, or begin one that is ordered. That is a heartbeat of a
// member that is drained for its silence, a change to a cover, or a write to an export of a member in maintenance.
func (r *Role) mayChangeDrain(changed kube.Object) bool {
	targets := r.drainTargets.Load()
	if targets == nil || len(targets.members) == 0 {
		return false
	}
	switch changed := changed.(type) {
	case *antrea.Announce:
		return targets.awaited.Has(changed.ClusterID)
	case *antrea.Import:
		return targets.services.Has(antrea.ServiceKey(changed.Needs.Namespace, changed.Needs.Name))
	case *antrea.Export:
		service := antrea.ServiceKey(changed.Offers.Namespace, changed.Offers.Name)
		mayAffectCover := changed.Kind == antrea.KindClusterInfo || targets.services.Has(service)
		if targets.ordered.Has(changed.ClusterID) {
			return changed.Kind != antrea.KindLabelIdentity
		}
		return mayAffectCover && !targets.members.Has(changed.ClusterID)
	}
	return false
}
