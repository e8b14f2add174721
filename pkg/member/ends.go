package member

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// This file reads what a member asks of the ClusterSet, and what is in effect on it. It looks at no import or
// export, so that a comparison of the two does not depend on anything between them.

// Offer is a Service that is to be exported.
type Offer struct {
	types.NamespacedName
	Ports antrea.Ports
	// ByClusterIP and ByPodIP are its ready addresses under each endpointIPType. A headless Service has no first.
	ByClusterIP, ByPodIP antrea.Subsets
}

// InEffect is the objects that are marked as imported. Their keys are without Antrea's prefix.
type InEffect struct {
	Services, Endpoints, Policies map[types.NamespacedName]*antrea.Local
	// ClusterInfos has the way to each other member, by its ID.
	ClusterInfos map[string]*antrea.ClusterInfo
	// Slices has the EndpointSlices in which the proxies find a ready address of each Service.
	Slices map[types.NamespacedName][]*antrea.Slice
	// MakesSlices is set if there is any sign that something on the cluster makes EndpointSlices.
	MakesSlices bool
}

// ends returns what offers and inEffect read, and what the obstacles to those are found in.
func (r *Role) ends() []*kube.Collection {
	return []*kube.Collection{
		r.serviceExports.Collection, r.ownServices.Collection, r.readySlices.Collection, r.gateways.Collection,
		r.services.Collection, r.endpoints.Collection, r.acnps.Collection, r.clusterInfoImports.Collection,
		r.namespaces.Collection, r.tiers.Collection,
	}
}

func (r *Role) offers(view mirror.View) (offers []Offer) {
	for source := range r.serviceExports.All(view) {
		desired := r.desiredExportOf(view, source.Namespace, source.Name)
		if desired.refusal == "" {
			offers = append(offers, Offer{
				NamespacedName: types.NamespacedName{Namespace: source.Namespace, Name: source.Name},
				Ports:          desired.service.Ports,
				ByClusterIP:    desired.byClusterIP,
				ByPodIP:        desired.byPodIP,
			})
		}
	}
	return offers
}

func (r *Role) inEffect(view mirror.View) InEffect {
	inEffect := InEffect{
		Services:     importedByName(view, r.services),
		Endpoints:    importedByName(view, r.endpoints),
		Policies:     importedByName(view, r.acnps),
		ClusterInfos: map[string]*antrea.ClusterInfo{},
		Slices:       map[types.NamespacedName][]*antrea.Slice{},
	}
	for slice := range r.readySlices.Under(view, antrea.OfAnyImport) {
		name := strings.TrimPrefix(slice.Service, antrea.ImportedPrefix)
		service := types.NamespacedName{Namespace: slice.Namespace, Name: name}
		inEffect.Slices[service] = append(inEffect.Slices[service], slice)
	}
	inEffect.MakesSlices = len(inEffect.Slices) > 0 || r.readySlices.Has(view, antrea.MadeByKubernetes)
	for local := range r.clusterInfoImports.All(view) {
		inEffect.ClusterInfos[local.Routing.ClusterInfo.ClusterID] = local.Routing.ClusterInfo
	}
	return inEffect
}

func importedByName(view mirror.View, objects mirror.Of[*antrea.Local]) map[types.NamespacedName]*antrea.Local {
	byName := map[types.NamespacedName]*antrea.Local{}
	for local := range objects.All(view) {
		name, hasPrefix := strings.CutPrefix(local.Name, antrea.ImportedPrefix)
		if local.Marked && hasPrefix {
			byName[types.NamespacedName{Namespace: local.Namespace, Name: name}] = local
		}
	}
	return byName
}

// LeaderView is what a member's caches have of its leader. Only its own exports have their content.
type LeaderView struct {
	Cluster *kube.Cluster
	// Err is why the leader cannot be reached with the member's token, or is nil.
	Err error
	// Readable is set if all of the rest could be read. It is empty otherwise.
	Readable bool
	// Announces has the member's own, if that exists. Silence is how long the leader has not heard it.
	Announces []*antrea.Announce
	Silence   time.Duration
	Exports   []*antrea.Export
	Imports   []*antrea.Import
}

// LeaderView returns what the rules have seen of the leader. Pass it the view of the latest sweep.
func (r *Role) LeaderView(view mirror.View) LeaderView {
	if !r.hasLeader {
		return LeaderView{}
	}
	leader := r.leaderConn
	seen := LeaderView{Cluster: leader.cluster}
	if !view.Reached(leader.imports.Collection) {
		seen.Err = view.Err(leader.imports.Collection)
	}
	if view.Err(leader.imports.Collection, leader.exports.Collection, leader.heartbeat.announces.Collection) != nil {
		return seen
	}
	seen.Readable = true
	seen.Announces = readable(view, leader.heartbeat.announces)
	seen.Silence, _ = leader.heartbeat.silence(view, 0)
	seen.Imports = readable(view, leader.imports)
	for export := range leader.exports.All(view) {
		seen.Exports = append(seen.Exports, &export.Export)
	}
	return seen
}
