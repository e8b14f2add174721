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

// possibleCovers returns the exports of the members that can serve the export's Service,
// if they are heard and their addresses are in the import.
func (j *drainJudge) possibleCovers(view mirror.View, export *antrea.Export) (covers []*antrea.Export) {
	needsGateway := j.hasGateway(view, export.ClusterID)
	needsRoute := j.hasRoutedClusterIP(view, export)
	for other := range j.exports.Under(view, export.Offers) {
		id := other.ClusterID
		if id == export.ClusterID || j.evicting.Has(id) {
			continue
		}
		if other.Serving.Drained || !other.Serving.Subsets.HasReady() {
			continue
		}
		if !j.announces.Has(view, antrea.Announced(id)) {
			continue
		}
		if needsGateway && !j.hasGateway(view, id) {
			continue
		}
		if needsRoute && !j.hasRoutedClusterIP(view, other) {
			continue
		}
		if j.isMerged(view, other) {
			covers = append(covers, other)
		}
	}
	return covers
}

// clusterInfoOf returns the member's ClusterInfo export, or nil. Antrea deletes it along with the Gateway.
func (j *drainJudge) clusterInfoOf(view mirror.View, clusterID string) *antrea.Export {
	info, exists := j.exports.Named(view, j.options.Namespace, antrea.ClusterInfoName(clusterID))
	if !exists || info.Terminating() || info.Kind != antrea.KindClusterInfo || info.ClusterID != clusterID {
		return nil
	}
	return info
}

func (j *drainJudge) hasGateway(view mirror.View, clusterID string) bool {
	return j.clusterInfoOf(view, clusterID) != nil
}

// hasRoutedClusterIP reports whether the export has an address in the Service CIDR that its member advertises.
// The other members have no route to a ClusterIP outside of that.
func (j *drainJudge) hasRoutedClusterIP(view mirror.View, export *antrea.Export) bool {
	info := j.clusterInfoOf(view, export.ClusterID)
	if info == nil || info.Content == nil {
		return false
	}
	isRouted := func(address antrea.Address) bool { return address.IsWithin(info.Content.ClusterInfo.ServiceCIDR) }
	return slices.ContainsFunc(export.Serving.Subsets.Addresses(), isRouted)
}

// sharedAddress words an address of the export that another export has as ready, or is empty. In an EndpointSlice,
// not ready wins over ready. So a drain would take that address from the other member too.
func (j *drainJudge) sharedAddress(view mirror.View, export *antrea.Export) string {
	own := sets.New(export.Serving.Subsets.Addresses()...)
	for other := range j.exports.Under(view, export.Offers) {
		if other.Name == export.Name {
			continue
		}
		ready := other.Serving.Subsets.Ready()
		if at := slices.IndexFunc(ready, own.Has); at >= 0 {
			return other.ClusterID + " serves " + serviceOf(export) + " at the same address, " + ready[at].IP
		}
	}
	return ""
}

// isMerged reports whether Antrea follows changes to an Endpoints export. Antrea does so only if it finds the
// member's export of the Service, which it looks up by name.
func (j *drainJudge) isMerged(view mirror.View, export *antrea.Export) bool {
	name := antrea.ExportName(export.ClusterID, export.Offers.Namespace, export.Offers.Name, antrea.KindService)
	service, exists := j.exports.Named(view, export.Namespace, name)
	return exists && !service.Terminating() && !service.Conflicted
}

// imported returns those of a Service's exports that have an address which is ready in its import. If the imports
// cannot be read, that is all of them: no drain begins then, and none should end just because they are unreadable.
func (j *drainJudge) imported(view mirror.View, exports ...*antrea.Export) []*antrea.Export {
	if len(exports) == 0 || view.Err(j.imports.Collection) != nil {
		return exports
	}
	ready := j.readyInImport(view, exports[0].Offers)
	return slices.DeleteFunc(slices.Clone(exports), func(export *antrea.Export) bool {
		return !ready.HasAny(export.Serving.Subsets.Ready()...)
	})
}

// stillGetsTraffic reports whether the import has an address of a drained export as ready.
func (j *drainJudge) stillGetsTraffic(view mirror.View, export *antrea.Export) bool {
	return j.readyInImport(view, export.Offers).HasAny(export.Serving.Subsets.Addresses()...)
}

func (j *drainJudge) readyInImport(view mirror.View, key mirror.Key) sets.Set[antrea.Address] {
	ready := sets.New[antrea.Address]()
	for imported := range j.imports.Under(view, key) {
		ready.Insert(imported.Content.Subsets.Ready()...)
	}
	return ready
}
