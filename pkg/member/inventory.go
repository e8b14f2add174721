package member

import (
	"fmt"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// The reasons of an Obstacle.
const (
	NotExportable    = "NotExportable"
	NoEndpoints      = "NoEndpoints"
	NamespaceMissing = "NamespaceMissing"
	TierMissing      = "TierMissing"
)

// Obstacle is why Antrea is right not to export or import something that was asked for. No rule writes because of it.
type Obstacle struct {
	Reason string
	// NamespacedName is that of the Service or the policy.
	types.NamespacedName
	// Tier is the one that is missing.
	Tier    string
	Message string
}

// Inventory is what the rules have seen of a member, beside their verdicts. What could not be read is left out.
type Inventory struct {
	ServiceExports []types.NamespacedName
	Tiers          []string
	HasGateway     bool
	Obstacles      []Obstacle
}

// Inventory takes the view that the latest plan's End was given.
func (r *Role) Inventory(view mirror.View) (inventory Inventory) {
	if r.link == nil {
		return inventory
	}
	j := driftJudge{Role: r, leader: r.link}
	inventory.HasGateway = view.Err(r.gateways.Collection) == nil && len(view.Objects(r.gateways.Collection)) > 0
	if view.Err(r.tiers.Collection) == nil {
		for tier := range r.tiers.All(view) {
			inventory.Tiers = append(inventory.Tiers, tier.Name)
		}
	}
	if view.Err(r.serviceExports.Collection) == nil {
		for source := range r.serviceExports.All(view) {
			inventory.ServiceExports = append(inventory.ServiceExports, types.NamespacedName{Namespace: source.Namespace, Name: source.Name})
			inventory.Obstacles = append(inventory.Obstacles, j.obstacleToExport(view, source)...)
		}
	}
	if view.Err(r.link.imports.Collection) == nil {
		for imported := range r.link.imports.All(view) {
			inventory.Obstacles = append(inventory.Obstacles, j.obstacleToImport(view, imported)...)
		}
	}
	return inventory
}

func (j driftJudge) obstacleToExport(view mirror.View, source *antrea.ServiceExport) []Obstacle {
	if source.Terminating() || view.Err(j.ownServices.Collection) != nil {
		return nil
	}
	settings, unknown := j.knownSettings(view)
	reason, o := NotExportable, offer{refusal: j.unfit(view, source)}
	if o.refusal == "" && view.Err(j.readySlices.Collection) == nil {
		if o = j.offerOf(view, source); o.refusal != "" {
			reason = NoEndpoints
		} else if unknown == nil && o.subsets(settings) == nil {
			o.refusal = noClusterIP
		}
	}
	if o.refusal == "" {
		return nil
	}
	name := types.NamespacedName{Namespace: source.Namespace, Name: source.Name}
	return []Obstacle{{Reason: reason, NamespacedName: name, Message: fmt.Sprintf("Service %s %s", name, o.refusal)}}
}

func (j driftJudge) obstacleToImport(view mirror.View, imported *antrea.Import) []Obstacle {
	name := types.NamespacedName{Namespace: imported.Needs.Namespace, Name: imported.Needs.Name}
	switch {
	case imported.Terminating(), name.Namespace != "" && len(validation.IsDNS1123Label(name.Namespace)) > 0: // no cluster could have it
	case imported.Kind == antrea.KindServiceImport && view.Err(j.namespaces.Collection) == nil && !j.canHold(view, slotOf(j.services.Collection, name.Namespace, name.Name, imported.Needs)):
		return []Obstacle{{Reason: NamespaceMissing, NamespacedName: name, Message: "there is no namespace " + name.Namespace}}
	case imported.Kind == antrea.KindACNP && imported.Content != nil && view.Err(j.tiers.Collection) == nil:
		tier := imported.Content.Policy.Tier
		if _, exists := j.tiers.Named(view, "", tier); !exists {
			return []Obstacle{{Reason: TierMissing, NamespacedName: name, Tier: tier, Message: fmt.Sprintf("there is no Tier %q", tier)}}
		}
	}
	return nil
}
