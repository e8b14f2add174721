package member

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/memory"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// DuplicateClusterID holds a member's writes to its exports while another cluster seems to have its ID.
// Each of the two would take the other's exports for its own garbage. The signs are in duplicate_signs.go.
const DuplicateClusterID = "DuplicateClusterID"

const (
	// quietTime is how long no sign must come before a stored hold may lift.
	quietTime = 10 * time.Minute
	// timeToPutBack is how long a new announce may be without its exports, which a leader has parked.
	timeToPutBack = time.Minute
)

func (p planner) duplicateHolds(view mirror.View) []stale.Hold {
	if !p.joined || view.Err(p.leader.exports.Collection) != nil {
		return nil
	}
	exportRules := ExportRuleNames()
	hold := stale.Hold{
		Name:     DuplicateClusterID,
		Standing: true,
		Covers:   func(rule string, _ kube.Object, _ stale.Verdict) bool { return slices.Contains(exportRules, rule) },
	}
	suspicion := "another cluster may have the ID " + p.leader.ClusterID + " too: "
	const orRestored = "; or else this member was restored from a backup"

	stored := p.nextDuplicate(view, p.memory.In(view).Duplicate, p.leader.heartbeat.announceIn(view))
	phasesLiftIn := p.leader.duplicate.twoPhasesFor()
	foreign := p.exportsWithOtherAddresses(view)
	switch {
	case !stored.Seen.IsZero():
		age := p.leader.cluster.Now().Sub(stored.Seen)
		hold.Message = suspicion + display.Span(age) + " ago, " + stored.Sign
		hold.LiftsIn = max(quietTime-age, 0)
		hold.Release = func(ctx context.Context) error {
			return p.memory.Update(ctx, func(m *memory.Memory) { m.Duplicate = memory.Duplicate{} })
		}
	case phasesLiftIn > 0:
		hold.Message = suspicion + "its heartbeats come in two phases, so two of Antrea's controllers send them"
		hold.LiftsIn = phasesLiftIn
	case len(foreign) == 0:
		return nil
	case foreign[0].Kind == antrea.KindClusterInfo: // a Gateway stands for its whole cluster
		hold.Message = suspicion + "Antrea has exported a Gateway that this cluster did not have" + orRestored
	default:
		hold.Message = suspicion + "Antrea has exported " + antrea.Describe(foreign[0].Offers) +
			" with an address that this cluster did not have" + orRestored
		hold.Covers = coversServicesOf(foreign)
	}
	return []stale.Hold{hold}
}

func coversServicesOf(exports []*antrea.RemoteExport) func(string, kube.Object, stale.Verdict) bool {
	services := sets.New[mirror.Key]()
	for _, export := range exports {
		services.Insert(antrea.ServiceKey(export.Offers.Namespace, export.Offers.Name))
	}
	return func(rule string, subject kube.Object, _ stale.Verdict) bool {
		source := sourceOfExport(subject)
		return rule == serviceExportRule && services.Has(antrea.ServiceKey(source.Namespace, source.Name))
	}
}

// nextDuplicate returns what the memory is to have: the latest sign, unless the hold has lifted.
// The announce may be nil.
func (p planner) nextDuplicate(view mirror.View, stored memory.Duplicate, announce *antrea.Announce) memory.Duplicate {
	if view.Err(p.leader.exports.Collection, p.serviceExports.Collection) != nil || announce == nil {
		return stored
	}
	if seen, sign := p.latestSign(view); seen.After(stored.Seen) {
		return memory.Duplicate{Seen: seen.UTC(), Announce: announce.UID, Sign: sign}
	}
	if stored.Seen.IsZero() {
		return stored
	}

	now := p.leader.cluster.Now()
	hasOwnAntrea := now.Sub(stored.Seen) >= quietTime && p.ownAntreaHasExported(view, stored.Seen)
	hasJoinedAnew := announce.UID != stored.Announce && now.Sub(announce.Created) >= timeToPutBack
	if hasOwnAntrea || hasJoinedAnew && !p.hasForeignExport(view) {
		return memory.Duplicate{}
	}
	return stored
}

// ownAntreaHasExported looks for an export that Antrea has written since then, with this cluster's addresses.
func (p planner) ownAntreaHasExported(view mirror.View, since time.Time) bool {
	for export := range p.leader.exports.Under(view, antrea.OwnedBy(p.leader.ClusterID)) {
		if export.Own.ByAntrea && export.Own.AntreaWrote.After(since) && p.sourceHere(view, export).matches {
			return true
		}
	}
	return false
}

// hasForeignExport looks for an export of a Service that this cluster does not export, or has elsewhere.
func (p planner) hasForeignExport(view mirror.View) bool {
	for export := range p.leader.exports.Under(view, antrea.OwnedBy(p.leader.ClusterID)) {
		_, hasSource := p.serviceExports.Named(view, export.Offers.Namespace, export.Offers.Name)
		if export.Kind == antrea.KindService && !hasSource || p.sourceHere(view, export).differs {
			return true
		}
	}
	return false
}
