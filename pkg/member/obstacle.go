package member

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// The reasons why drift cannot be repaired. A finding has one as its Obstacle.
const (
	// NotAMember means that this cluster has no ID, or no announce on the leader.
	NotAMember = "NotAMember"
	// NoExport means that the object's import has no export, and so is garbage itself.
	NoExport = "NoExport"
	// SettingsUnknown means that the settings of Antrea's controller cannot be read.
	SettingsUnknown = "SettingsUnknown"
	// SettingsNotInEffect means that this member's exports contradict its endpointIPType.
	SettingsNotInEffect = "SettingsNotInEffect"
	// GatewayUnclear means that the Gateways do not say what to export.
	GatewayUnclear = "GatewayUnclear"
	// EndpointsAtRisk means that a Service must be made anew, and its Endpoints would be lost with it.
	EndpointsAtRisk = "EndpointsAtRisk"
	// NameTooLong means that a Service's name leaves no room for the prefix of an imported one.
	NameTooLong = "NameTooLong"
)

var (
	notJoined    = &stale.Obstacle{Reason: NotAMember, Message: "this cluster has no ClusterSet that gives it an ID"}
	notAnnounced = &stale.Obstacle{Reason: NotAMember, Message: "the leader has no announce of this member"}
	noExport     = &stale.Obstacle{Reason: NoExport, Message: "the leader has no export for that ResourceImport"}

	settingsUnknown = &stale.Obstacle{
		Reason: SettingsUnknown, Message: "the settings of antrea-mc-controller are unknown", Noted: true,
	}
	settingsNotInEffect = &stale.Obstacle{
		Reason: SettingsNotInEffect,
		Message: "this member's exports contradict its endpointIPType, which Antrea reads only at its start; " +
			`follow "Export everything again" in docs/operations.md`,
	}

	severalGateways = &stale.Obstacle{Reason: GatewayUnclear, Message: "there is more than one Gateway"}
	noServiceCIDR   = &stale.Obstacle{
		Reason: GatewayUnclear, Message: "neither the Gateway nor the settings have a serviceCIDR",
	}
	nameTooLong = &stale.Obstacle{
		Reason:  NameTooLong,
		Message: "the Service's name is too long to have " + antrea.ImportedPrefix + " before it",
	}
	endpointsAtRisk = &stale.Obstacle{
		Reason:  EndpointsAtRisk,
		Message: "its Endpoints, which would be deleted with it, are kept, are someone else's, or have no import",
	}
)

// withObstacle takes the repair out of a verdict if the obstacle is not nil. The drift is then only reported.
func withObstacle(obstacle *stale.Obstacle, verdict stale.Verdict) stale.Verdict {
	if obstacle != nil && len(verdict.Steps) > 0 {
		verdict.Steps = nil
		verdict.After = nil
		verdict.Obstacle = obstacle
		verdict.Message += "; it cannot be repaired while " + obstacle.Message
	}
	return verdict
}

// obstacleToRepair returns why nothing may be repaired here, or nil.
func (j driftJudge) obstacleToRepair(view mirror.View) *stale.Obstacle {
	if !j.joined {
		return notJoined
	}
	announces := j.leader.heartbeat.announces
	if view.Err(announces.Collection) != nil || !announces.Has(view, antrea.Announced(j.leader.ClusterID)) {
		return notAnnounced
	}
	return nil
}

// obstacleIfNameTooLong returns an obstacle if the import is of a Service that no member can create.
func obstacleIfNameTooLong(imported *antrea.Import) *stale.Obstacle {
	isOfService := imported.Kind == antrea.KindServiceImport || imported.Kind == antrea.KindEndpoints
	if isOfService && len(imported.Needs.Name) > antrea.LongestImportableName {
		return nameTooLong
	}
	return nil
}

// obstacleIfNoExport returns an obstacle if the import has no export. It returns nil if the exports may not be listed.
func (j driftJudge) obstacleIfNoExport(view mirror.View, imported *antrea.Import) *stale.Obstacle {
	exports := j.leader.exports
	if view.Err(exports.Collection) == nil && !exports.Has(view, imported.Backing()) {
		return noExport
	}
	return nil
}

// obstacleToAddresses returns why it is unknown which addresses Antrea would export, or nil.
// The settings are only a hint: the addresses that Antrea has exported show which settings it runs with.
func (j driftJudge) obstacleToAddresses(view mirror.View) *stale.Obstacle {
	settings, unknown := j.knownSettings(view)
	if unknown != nil {
		return unknown
	}
	if view.Err(j.leader.exports.Collection, j.ownServices.Collection, j.readySlices.Collection) != nil {
		return settingsUnknown
	}

	contradicted := false
	for export := range j.leader.exports.Under(view, antrea.OwnedBy(j.leader.ClusterID)) {
		if export.Kind != antrea.KindEndpoints || export.Terminating() {
			continue
		}
		desired := j.desiredExportOf(view, export.Offers.Namespace, export.Offers.Name)
		if sharesAddress(export, desired.subsets(settings.PodIPs)) {
			return nil
		}
		contradicted = contradicted || sharesAddress(export, desired.subsets(!settings.PodIPs))
	}
	if contradicted {
		return settingsNotInEffect
	}
	return nil
}

func sharesAddress(export *antrea.RemoteExport, subsets antrea.Subsets) bool {
	isExported := func(address antrea.Address) bool { return slices.Contains(export.Own.Addresses, address) }
	return slices.ContainsFunc(subsets.Ready(), isExported)
}
