package member

import (
	"context"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file finds the signs of another cluster with this member's ID in the exports.
// A clone of a cluster's etcd has the same UIDs, so none of these goes by a UID.

const (
	// exportDelay is how long after its source's change Antrea may still write an export from the old content.
	// It is also how long the source of a new export, or of a new address, may take to reach the cache.
	exportDelay = 5 * time.Second
	// signLife is how long a sign counts as new. An older export may have come back with a restore.
	signLife = 2 * time.Minute
)

// watchForDuplicate does the I/O that the signs need, and asks for a look when a new export begins to count.
func (p planner) watchForDuplicate(ctx context.Context, view mirror.View, wake *stale.Wake) {
	watch := p.leader.duplicate
	if view.Err(p.leader.exports.Collection, p.serviceExports.Collection) != nil {
		watch.interrupt()
		return
	}
	if announce := p.leader.heartbeat.announceIn(view); announce != nil {
		watch.noteAnnounce(announce)
	}
	if p.isCached {
		watch.begin(p.leader.cluster.Now())
		p.recentSources.forgetOld()
	}

	for export := range p.leader.exports.Under(view, antrea.OwnedBy(p.leader.ClusterID)) {
		if p.isForeignAndNew(view, export) && p.ageOf(export) < exportDelay {
			wake.In(exportDelay - p.ageOf(export))
		}
		if export.Own.ByAntrea && !p.cluster.RecordsWriteTimes() && p.sourceHere(view, export).differs {
			_ = p.cluster.AskVersion(ctx) // on an older server the times prove nothing, so there is no such sign
		}
	}
}

// watchDuringGrace has a one-shot run follow the heartbeats, if it is going to write an export after a wait.
func (p planner) watchDuringGrace(ctx context.Context, sweep *report.Report) {
	isDueLater := func(f report.Finding) bool {
		isShownByRepair := f.Outcome == report.WouldDelete || f.Outcome == report.WouldRepair
		waitsOutGrace := f.Reason == report.ReasonGracePeriod && !p.isDryRun
		return f.Kind == p.leader.exports.Kind && (waitsOutGrace || isShownByRepair && p.options.repairsExports())
	}
	if p.joined && !p.isCached && slices.ContainsFunc(sweep.Findings, isDueLater) {
		p.leader.duplicate.followHeartbeats(ctx, p.leader.heartbeat.announces.Collection)
	}
}

func (p planner) ageOf(export *antrea.RemoteExport) time.Duration {
	return p.leader.cluster.Now().Sub(export.Created)
}

// isForeignAndNew reports whether Antrea has just made an export of a Service for which this cluster has no
// ServiceExport, and has not had one in the minutes before. Only a controller can tell.
func (p planner) isForeignAndNew(view mirror.View, export *antrea.RemoteExport) bool {
	if export.Kind != antrea.KindService || !export.Own.ByAntrea || export.Restored || p.ageOf(export) >= signLife {
		return false
	}
	_, hasSource := p.serviceExports.Named(view, export.Offers.Namespace, export.Offers.Name)
	hadSource := p.recentSources.has(export.Offers.Namespace, export.Offers.Name)
	return !hasSource && !hadSource && p.leader.duplicate.wasWatchingAt(export.Created)
}

// latestSign returns the latest of those that are to be stored, by the leader's clock. It is zero if there is none.
func (p planner) latestSign(view mirror.View) (seen time.Time, sign string) {
	raised := p.leader.duplicate.raisedByOtherThan(p.set.UID)
	if p.isCached && p.leader.cluster.Now().Sub(raised) < signLife {
		seen, sign = raised, "mcgc on another cluster raised the counter on its announce"
	}
	for export := range p.leader.exports.Under(view, antrea.OwnedBy(p.leader.ClusterID)) {
		if export.Created.After(seen) && p.isForeignAndNew(view, export) && p.ageOf(export) >= exportDelay {
			seen = export.Created
			sign = "Antrea exported " + antrea.Describe(export.Offers) + ", which has no ServiceExport here"
		}
	}
	return seen, sign
}

// source is how an export's addresses stand to those of its source here. Its zero value is for an export that has
// no addresses, or no source to compare them with.
type source struct {
	matches, differs bool
	// changed is when the source last did, by the member's clock.
	changed time.Time
}

func (p planner) sourceHere(view mirror.View, export *antrea.RemoteExport) source {
	switch {
	case export.Terminating():
	case export.Kind == antrea.KindClusterInfo && export.Content != nil && view.Err(p.gateways.Collection) == nil:
		return p.gatewayHere(view, export.Content.ClusterInfo)
	case export.Kind == antrea.KindEndpoints && view.Err(p.ownServices.Collection, p.readySlices.Collection) == nil:
		return p.serviceHere(view, export)
	}
	return source{}
}

func (p planner) gatewayHere(view mirror.View, exported *antrea.ClusterInfo) (s source) {
	for gateway := range p.gateways.All(view) {
		isExported := func(address antrea.GatewayAddress) bool { return address.IP == gateway.IP() }
		if slices.ContainsFunc(exported.Gateways, isExported) {
			return source{matches: true}
		}
		s.differs = len(exported.Gateways) > 0
		s.changed = heartbeat.Later(s.changed, gateway.Changed)
	}
	return s
}

// serviceHere takes either type of address for a match, since Antrea may run with older settings.
func (p planner) serviceHere(view mirror.View, export *antrea.RemoteExport) source {
	service, exists := p.ownServices.Named(view, export.Offers.Namespace, export.Offers.Name)
	if !exists || len(export.Own.Addresses) == 0 {
		return source{}
	}
	if sharesAddress(export, service.ByClusterIP()) {
		return source{matches: true}
	}
	for slice := range p.readySlices.Under(view, antrea.ServiceKey(service.Namespace, service.Name)) {
		if sharesAddress(export, antrea.Subsets{slice.Subset}) {
			return source{matches: true}
		}
	}
	return source{differs: true, changed: service.Changed}
}

// exportsWithOtherAddresses returns those into which Antrea has written addresses that their source here did not
// have by then. The ClusterInfo comes first. Each age is by its own server's clock.
func (p planner) exportsWithOtherAddresses(view mirror.View) (foreign []*antrea.RemoteExport) {
	if !p.cluster.RecordsWriteTimes() || !p.leader.cluster.RecordsWriteTimes() {
		return nil
	}
	for export := range p.leader.exports.Under(view, antrea.OwnedBy(p.leader.ClusterID)) {
		if !export.Own.ByAntrea {
			continue
		}
		here := p.sourceHere(view, export)
		if !here.differs {
			continue
		}
		changed, isKnown := p.addressesChanged(view, export, here.changed)
		sourceAge := p.cluster.Now().Sub(changed)
		exportAge := p.leader.cluster.Now().Sub(export.Own.AntreaWrote)
		switch {
		case !isKnown || sourceAge-exportAge <= exportDelay:
		case export.Kind == antrea.KindClusterInfo:
			foreign = slices.Insert(foreign, 0, export)
		case p.isCached && exportAge < exportDelay: // the change of its Pods may not have reached the cache yet
		default:
			foreign = append(foreign, export)
		}
	}
	return foreign
}

// addressesChanged takes the time of the Gateway or the Service. Under PodIP, that of the slices counts too. A slice
// that is gone has left no time, so there must be one.
func (p planner) addressesChanged(
	view mirror.View, export *antrea.RemoteExport, changed time.Time,
) (_ time.Time, isKnown bool) {
	if export.Kind == antrea.KindClusterInfo {
		return changed, true
	}
	settings, unknown := p.knownSettings(view)
	if unknown == nil && !settings.PodIPs {
		return changed, len(export.Own.Addresses) == 1
	}
	for slice := range p.readySlices.Under(view, antrea.ServiceKey(export.Offers.Namespace, export.Offers.Name)) {
		changed = heartbeat.Later(changed, slice.Changed)
		isKnown = true
	}
	return changed, isKnown
}
