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

// coverNeeds is what an export must be, to count as a cover.
type coverNeeds struct {
	service mirror.Key
	// Its member must have a Gateway, and route its ClusterIP, if the drained one does.
	gateway, route bool
	// imported asks that its addresses are in the import, and heard that its member is.
	imported, heard bool
}

// needsOf returns what any cover of the export needs.
func (j *drainJudge) needsOf(view mirror.View, export *antrea.Export) coverNeeds {
	return coverNeeds{
		service: export.Offers,
		gateway: j.hasGateway(view, export.ClusterID),
		route:   j.hasRoutedClusterIP(view, export),
	}
}

// meets reports whether the export could take another member's traffic.
func (j *drainJudge) meets(view mirror.View, needs coverNeeds, cover *antrea.Export) bool {
	id := cover.ClusterID
	switch {
	case cover.Serving.Drained, !cover.Serving.Subsets.HasReady(), j.evicting.Has(id):
		return false
	case !j.announces.Has(view, antrea.Announced(id)):
		return false
	case needs.heard && !j.isHeard(view, id):
		return false
	case needs.gateway && !j.hasGateway(view, id):
		return false
	case needs.route && !j.hasRoutedClusterIP(view, cover):
		return false
	case needs.imported && !j.isImported(view, cover):
		return false
	}
	return j.isMerged(view, cover)
}

func (j *drainJudge) isHeard(view mirror.View, clusterID string) bool {
	_, beat := j.latestHeartbeat(view, clusterID)
	return beat.IsHeard()
}

// mayBeLeadersOutage is true while a cover's silence may be the leader's fault.
// Such a cover is enough to keep a drain, but not to begin one.
func (j *drainJudge) mayBeLeadersOutage() bool {
	return time.Now().Before(j.heartbeats.outageGraceUntil)
}

// coversConfirmedSilentAt is the local time from which the silence of the export's covers may end its drain.
// It is zero if there is no need to wait.
func (j *drainJudge) coversConfirmedSilentAt(view mirror.View, needs coverNeeds, accepts coverTest) (at time.Time) {
	if j.cluster.RecordsWriteTimes() {
		return at
	}
	needs.heard = false
	for cover := range j.exports.Under(view, needs.service) {
		watched := j.heartbeats.byMember[cover.ClusterID].WatchedUntil()
		if watched.After(at) && accepts(cover) && j.meets(view, needs, cover) {
			at = watched
		}
	}
	return at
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
	if !j.hasSharedAddress(view, export) {
		return ""
	}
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

// hasSharedAddress only counts, so that it takes no longer where many members export the Service.
func (j *drainJudge) hasSharedAddress(view mirror.View, export *antrea.Export) bool {
	// The export itself counts too, as it is now. That may be later than the version that is judged.
	ownReady := sets.New[antrea.Address]()
	current, exists := j.exports.Named(view, export.Namespace, export.Name)
	if exists && current.Serving != nil && !current.Terminating() && current.Offers == export.Offers {
		ownReady.Insert(current.Serving.Subsets.Ready()...)
	}
	return slices.ContainsFunc(export.Serving.Subsets.Addresses(), func(address antrea.Address) bool {
		others := j.exports.Count(view, antrea.ReadyAt(export.Offers, address))
		if ownReady.Has(address) {
			others--
		}
		return others > 0
	})
}

// isMerged reports whether Antrea follows changes to an Endpoints export. Antrea does so only if it finds the
// member's export of the Service, which it looks up by name.
func (j *drainJudge) isMerged(view mirror.View, export *antrea.Export) bool {
	name := antrea.ExportName(export.ClusterID, export.Offers.Namespace, export.Offers.Name, antrea.KindService)
	service, exists := j.exports.Named(view, export.Namespace, name)
	return exists && !service.Terminating() && !service.Conflicted
}

// isImported reports whether the export has an address that is ready in its import. If the imports cannot be read,
// that is taken to be so: no drain begins then, and none should end just because they are unreadable.
func (j *drainJudge) isImported(view mirror.View, export *antrea.Export) bool {
	return view.Err(j.imports.Collection) != nil || j.importHasAny(view, export.Offers, export.Serving.Subsets.Ready())
}

// stillGetsTraffic reports whether the import has an address of a drained export as ready.
func (j *drainJudge) stillGetsTraffic(view mirror.View, export *antrea.Export) bool {
	return j.importHasAny(view, export.Offers, export.Serving.Subsets.Addresses())
}

func (j *drainJudge) importHasAny(view mirror.View, key mirror.Key, addresses []antrea.Address) bool {
	for imported := range j.imports.Under(view, key) {
		if imported.ReadyAddresses().HasAny(addresses...) {
			return true
		}
	}
	return false
}
