package leader

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// A cover is another member that serves the same Service. A Service is drained only while it has one.
// Reports give the reason NotCovered for a Service that has none.

// heardCover returns the ID of a cover that is heard, or "" if there is none.
func (j *drainJudge) heardCover(view mirror.View, export *antrea.Export) (clusterID string) {
	for _, id := range j.possibleCovers(view, export) {
		_, beat := j.latestHeartbeat(view, id)
		if beat.IsHeard() {
			return id
		}
	}
	return ""
}

// stillHasCover also counts a silent cover while the silence may be the leader's fault.
// That is enough to keep a drain, but not to begin one.
func (j *drainJudge) stillHasCover(view mirror.View, export *antrea.Export) bool {
	if time.Now().Before(j.heartbeats.outageGraceUntil) {
		return len(j.possibleCovers(view, export)) > 0
	}
	return j.heardCover(view, export) != ""
}

// coversConfirmedSilentAt is the local time from which the covers' silence may end the drain.
// It is zero if there is no need to wait.
func (j *drainJudge) coversConfirmedSilentAt(view mirror.View, export *antrea.Export) (at time.Time) {
	if j.cluster.RecordsWriteTimes() {
		return at
	}
	for _, id := range j.possibleCovers(view, export) {
		if watched := j.histories[id].WatchedUntil(); watched.After(at) {
			at = watched
		}
	}
	return at
}

// possibleCovers names the members that are covers for the export if they are heard.
func (j *drainJudge) possibleCovers(view mirror.View, export *antrea.Export) (clusterIDs []string) {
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
			clusterIDs = append(clusterIDs, id)
		}
	}
	return clusterIDs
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
	for imported := range j.imports.Under(view, export.Offers) {
		if addresses.HasAny(imported.Content.Subsets.Ready()...) {
			return true
		}
	}
	return false
}
