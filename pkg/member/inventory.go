package member

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// The reasons of an Obstacle.
const (
	// NotExportable means that a ServiceExport's Service is missing, or is of a kind that Antrea does not export.
	NotExportable = "NotExportable"
	// NoEndpoints means that a ServiceExport's Service has no ready endpoint.
	NoEndpoints = "NoEndpoints"
	// NamespaceMissing means that this member lacks the namespace of an imported Service.
	NamespaceMissing = "NamespaceMissing"
	// TierMissing means that this member lacks the Tier of an imported policy.
	TierMissing = "TierMissing"
)

// NoPorts follows the name of a Service that Antrea exports, but whose import the leader's CRD refuses.
const NoPorts = "has no ports, and the leader imports no such Service"

// Obstacle is why Antrea is right not to export or import something that was asked for. No rule writes because of it.
type Obstacle struct {
	Reason string
	// NamespacedName is that of the Service or the policy.
	types.NamespacedName
	// Tier is the one that is missing.
	Tier string
	// LacksPorts is set if that is why the Service is NotExportable.
	LacksPorts bool
	Message    string
}

// Inventory is what the rules have seen of a member, beside their verdicts. What could not be read is left out.
type Inventory struct {
	ServiceExports []types.NamespacedName
	Tiers          []string
	Namespaces     sets.Set[string]
	HasGateway     bool
	Obstacles      []Obstacle
	// EndpointIPType is empty if the settings are unknown.
	EndpointIPType string
	Behind         Behind

	// Settings is nil if they are unknown, and SettingsErr then says why.
	Settings    *antrea.Settings
	SettingsErr error
	// SettingsNotInEffect is set if the member's exports contradict its endpointIPType.
	SettingsNotInEffect bool
	Gateways            []*antrea.Gateway
	// Offers has the Services that are to be exported, and InEffect what Antrea has made of the imports.
	Offers   []Offer
	InEffect InEffect
	// Incomplete is why Offers, InEffect, Gateways or Tiers may lack something, or is nil.
	Incomplete error
}

// Inventory returns what the rules have seen. Pass it the view of the latest sweep.
func (r *Role) Inventory(view mirror.View) (inventory Inventory) {
	if !r.hasLeader {
		return inventory
	}
	j := driftJudge{r.planner()}
	inventory.Behind = r.leaderConn.policies.behind(view)
	inventory.Settings, inventory.SettingsErr = antrea.ReadSettings(view, r.settings)
	if inventory.Settings != nil {
		inventory.EndpointIPType = inventory.Settings.EndpointIPType()
		inventory.SettingsNotInEffect = j.obstacleToAddresses(view) == settingsNotInEffect
	}
	inventory.Gateways = readable(view, r.gateways)
	inventory.HasGateway = len(inventory.Gateways) > 0
	for _, tier := range readable(view, r.tiers) {
		inventory.Tiers = append(inventory.Tiers, tier.Name)
	}
	inventory.Namespaces = sets.New[string]()
	for _, namespace := range readable(view, r.namespaces) {
		inventory.Namespaces.Insert(namespace.Name)
	}
	for _, source := range readable(view, r.serviceExports) {
		name := types.NamespacedName{Namespace: source.Namespace, Name: source.Name}
		inventory.ServiceExports = append(inventory.ServiceExports, name)
		inventory.Obstacles = append(inventory.Obstacles, j.obstacleToExport(view, source)...)
	}
	for _, imported := range readable(view, r.leaderConn.imports) {
		inventory.Obstacles = append(inventory.Obstacles, j.obstacleToImport(view, imported)...)
	}

	inventory.Incomplete = view.Err(r.ends()...)
	if inventory.Incomplete == nil {
		inventory.Offers = r.offers(view)
		inventory.InEffect = r.inEffect(view)
	}
	return inventory
}

// readable returns nil for a collection that could not be read.
func readable[T kube.Object](view mirror.View, collection mirror.Of[T]) []T {
	if view.Err(collection.Collection) != nil {
		return nil
	}
	return slices.Collect(collection.All(view))
}

// FollowUp is what a remedy must know of the member, beside the report of a sweep.
type FollowUp struct {
	// ClusterSet is nil if there is none.
	ClusterSet *antrea.ClusterSet
	ClusterID  string
	// CanRepair is set if a repair would work here, and CanExport if it would make the missing exports too.
	CanRepair, CanExport bool
	RestartCost          antrea.RestartCost
	LeftoverSlices       []LeftoverSlice
}

// FollowUp returns what follows from a sweep. Pass it the view and the report of the latest one.
func (r *Role) FollowUp(view mirror.View, sweep *report.Report) FollowUp {
	if !r.hasLeader {
		return FollowUp{RestartCost: antrea.RestartCost{Unknown: true}}
	}
	j := driftJudge{r.planner()}
	canRepair := j.obstacleToRepair(view) == nil
	return FollowUp{
		ClusterSet:     r.clusterSet,
		ClusterID:      r.leaderConn.ClusterID,
		CanRepair:      canRepair,
		CanExport:      canRepair && j.obstacleToAddresses(view) == nil,
		RestartCost:    r.restartCost(view, r.leaderConn, sweep),
		LeftoverSlices: r.leftoverSlices(view, sweep),
	}
}

func (j driftJudge) obstacleToExport(view mirror.View, source *antrea.ServiceExport) []Obstacle {
	if source.Terminating() || view.Err(j.ownServices.Collection) != nil {
		return nil
	}
	refusal := j.lastingRefusal(view, source)
	if refusal == "" {
		refusal, _ = j.refusalHere(view, source)
	}
	if refusal == "" {
		return nil
	}
	reason := NotExportable
	if refusal == noReadyEndpoint {
		reason = NoEndpoints
	}
	name := types.NamespacedName{Namespace: source.Namespace, Name: source.Name}
	return []Obstacle{{
		Reason:         reason,
		NamespacedName: name,
		LacksPorts:     refusal == NoPorts,
		Message:        fmt.Sprintf("Service %s %s", name, refusal),
	}}
}

// lastingRefusal says why the Service would not reach other members even with a ready Pod, or is empty.
func (j driftJudge) lastingRefusal(view mirror.View, source *antrea.ServiceExport) string {
	service, exists := j.ownServices.Named(view, source.Namespace, source.Name)
	settings, unknown := j.knownSettings(view)
	switch {
	case !exists || !service.Headless:
		return ""
	case unknown == nil && !settings.PodIPs:
		return noClusterIP
	case len(service.Ports) == 0:
		return NoPorts
	}
	return ""
}

func (j driftJudge) obstacleToImport(view mirror.View, imported *antrea.Import) []Obstacle {
	name := types.NamespacedName{Namespace: imported.Needs.Namespace, Name: imported.Needs.Name}
	if imported.Terminating() {
		return nil
	}
	if name.Namespace != "" && len(validation.IsDNS1123Label(name.Namespace)) > 0 {
		return nil // no cluster could have a namespace of that name
	}

	switch {
	case imported.Kind == antrea.KindServiceImport && view.Err(j.namespaces.Collection) == nil:
		service := slotOf(j.services.Collection, name.Namespace, name.Name, imported.Needs)
		if !j.namespaceIsActive(view, service) {
			message := "there is no namespace " + name.Namespace
			return []Obstacle{{Reason: NamespaceMissing, NamespacedName: name, Message: message}}
		}
	case imported.Kind == antrea.KindACNP && imported.Content != nil && view.Err(j.tiers.Collection) == nil:
		tier := imported.Content.Policy.Tier
		if _, exists := j.tiers.Named(view, "", tier); !exists {
			message := fmt.Sprintf("there is no Tier %q", tier)
			return []Obstacle{{Reason: TierMissing, NamespacedName: name, Tier: tier, Message: message}}
		}
	}
	return nil
}
