package leader

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// A cover is another member that serves the same Service. A Service is drained only while it has one.
// Reports give the reason NotCovered for a Service that has none.

// heardCover returns the export of one of the covers that is heard, or nil.
func (j *drainJudge) heardCover(view mirror.View, covers []*antrea.Export) *antrea.Export {
	for _, cover := range covers {
		_, beat := j.latestHeartbeat(view, cover.ClusterID)
		if beat.IsHeard() {
			return cover
		}
	}
	return nil
}

// stillHasCover also counts a silent cover while the silence may be the leader's fault.
// That is enough to keep a drain, but not to begin one.
func (j *drainJudge) stillHasCover(view mirror.View, covers []*antrea.Export) bool {
	if time.Now().Before(j.heartbeats.outageGraceUntil) {
		return len(covers) > 0
	}
	return j.heardCover(view, covers) != nil
}

// coversConfirmedSilentAt is the local time from which the covers' silence may end the drain.
// It is zero if there is no need to wait.
func (j *drainJudge) coversConfirmedSilentAt(covers []*antrea.Export) (at time.Time) {
	if j.cluster.RecordsWriteTimes() {
		return at
	}
	for _, cover := range covers {
		if watched := j.histories[cover.ClusterID].WatchedUntil(); watched.After(at) {
			at = watched
		}
	}
	return at
}

// eligibleCovers are the possible covers, less those that an order rules out.
func (j *drainJudge) eligibleCovers(view mirror.View, export *antrea.Export) []*antrea.Export {
	return slices.DeleteFunc(j.possibleCovers(view, export), func(cover *antrea.Export) bool {
		return !j.mayCover(view, cover.ClusterID, export.ClusterID)
	})
}

// possibleCovers returns the exports of the members that can serve the export's Service, if they are heard.
func (j *drainJudge) possibleCovers(view mirror.View, export *antrea.Export) (covers []*antrea.Export) {
	needsGateway := j.hasGateway(view, export.ClusterID)
	for other := range j.exports.Under(view, export.Offers) {
		id := other.ClusterID
		if id == export.ClusterID || other.Serving.Drained || j.evicting.Has(id) {
			continue
		}
		if !j.announces.Has(view, antrea.Announced(id)) {
			continue
		}
		if needsGateway && !j.hasGateway(view, id) {
			continue
		}
		if j.isMerged(view, other) && j.isImported(view, other) {
			covers = append(covers, other)
		}
	}
	return covers
}

// hasGateway goes by the member's ClusterInfo export, which Antrea deletes along with the Gateway.
func (j *drainJudge) hasGateway(view mirror.View, clusterID string) bool {
	info, exists := j.exports.Named(view, j.options.Namespace, antrea.ClusterInfoName(clusterID))
	return exists && !info.Terminating() && info.Kind == antrea.KindClusterInfo && info.ClusterID == clusterID
}

// isMerged reports whether Antrea follows changes to an Endpoints export. Antrea does so only if it finds the
// member's export of the Service, which it looks up by name.
func (j *drainJudge) isMerged(view mirror.View, export *antrea.Export) bool {
	name := antrea.ExportName(export.ClusterID, export.Offers.Namespace, export.Offers.Name, antrea.KindService)
	service, exists := j.exports.Named(view, export.Namespace, name)
	return exists && !service.Terminating() && !service.Conflicted
}

// isImported reports whether one of the export's addresses is ready in the import. If the imports cannot be read,
// any ready address counts: no drain begins then, and none should end just because they are unreadable.
func (j *drainJudge) isImported(view mirror.View, export *antrea.Export) bool {
	addresses := sets.New(export.Serving.Subsets.Ready()...)
	if view.Err(j.imports.Collection) != nil {
		return len(addresses) > 0
	}
	return j.importHasReady(view, export.Offers, addresses)
}

// stillGetsTraffic reports whether the import has an address of a drained export as ready.
// An address that another export has too does not count.
func (j *drainJudge) stillGetsTraffic(view mirror.View, export *antrea.Export) bool {
	addresses := sets.New(export.Serving.Subsets.Undrained().Ready()...)
	for other := range j.exports.Under(view, export.Offers) {
		addresses.Delete(other.Serving.Subsets.Ready()...)
	}
	return j.importHasReady(view, export.Offers, addresses)
}

func (j *drainJudge) importHasReady(view mirror.View, key mirror.Key, addresses sets.Set[antrea.Address]) bool {
	for imported := range j.imports.Under(view, key) {
		if addresses.HasAny(imported.Content.Subsets.Ready()...) {
			return true
		}
	}
	return false
}
