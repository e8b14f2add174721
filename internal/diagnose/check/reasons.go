package check

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file has every reason of a Problem, but for those of holds: a hold's name is its reason.
// Each has a row in docs/reasons.md, which groups them in the same way.

// The reasons that concern a member's connection to its leader.
const (
	// TokenRefused means that the member has no token, or that the leader does not accept it or gives it no rights.
	TokenRefused = "TokenRefused"
	// TokenExpiring means that the member's token expires within expiryNotice.
	TokenExpiring = "TokenExpiring"
	// ClusterSetMismatch means that the member's ClusterSet has another namespace, name or leader ID than the leader's.
	ClusterSetMismatch = "ClusterSetMismatch"
	// LeaderUntrusted means that the member's CA is not the leader's, or that the certificate lacks the address.
	LeaderUntrusted = "LeaderUntrusted"
	// LeaderUnreachable means that the member, or this machine, cannot reach the address in the member's ClusterSet.
	LeaderUnreachable = "LeaderUnreachable"
	// RestartNeeded means that Antrea's controller on the member runs with an older Secret or older settings.
	RestartNeeded = "RestartNeeded"
	// HeartbeatStopped means that the member's cluster answers, but the leader does not hear it.
	HeartbeatStopped = report.HeartbeatStopped
	// MemberSilent means that the leader does not hear a member, and there is no context to see why.
	MemberSilent = report.ReasonMemberSilent
	// ClockSkew means that the member's heartbeats bear a time far from the leader's.
	ClockSkew = report.ReasonClockSkew
)

// The reasons that concern a cluster as a whole.
const (
	// DuplicateClusterID means that two of the contexts are different clusters with one ID.
	DuplicateClusterID = "DuplicateClusterID"
	// AmbiguousID means that the leader would refuse a new announce of the member, for the ID of another.
	AmbiguousID = "AmbiguousID"
	// CIDROverlap means that two members have addresses in common, by which traffic is routed.
	CIDROverlap = "CIDROverlap"
	// Unroutable means that the member exports a ClusterIP outside the Service CIDR that it advertises.
	Unroutable = "Unroutable"
	// NoGateway means that the member needs a Gateway, or is meant to have one, and has none that works.
	NoGateway = "NoGateway"
	// SettingsMismatch means that clusters differ in a setting that they must share.
	SettingsMismatch = "SettingsMismatch"
	// FeatureOff means that a setting which a Service or a policy needs is off, or points elsewhere.
	FeatureOff = "FeatureOff"
	// Drained means that the member gets no traffic for Services that others serve, because it was silent.
	Drained = "Drained"
	// Maintenance means that an operator has ordered the member to be drained.
	Maintenance = "Maintenance"
	// DrainStuck means that the member is due to be undrained, and no controller does so.
	DrainStuck = "DrainStuck"
	// Parked means that the member was evicted, and its exports are saved to be put back.
	Parked = "Parked"
	// LeftoverAccess means that the leader has a ServiceAccount for an ID that is no member.
	LeftoverAccess = report.LeftoverAccess
	// ControllerDown means that mcgc's own controller on the cluster no longer runs.
	ControllerDown = published.ReasonControllerDown
	// ControllerFailing means that the sweeps of mcgc's own controller on the cluster fail.
	ControllerFailing = published.ReasonControllerFailing
)

// The reasons that concern a Service, a policy or another object.
const (
	// NotExportable means that a ServiceExport's Service is missing, or is of a kind that Antrea does not export.
	NotExportable = member.NotExportable
	// NoEndpoints means that an exported Service has no ready endpoint.
	NoEndpoints = member.NoEndpoints
	// ExportConflict means that a member exports a Service with other ports than the ClusterSet has for it.
	ExportConflict = "ExportConflict"
	// ImportPending means that Antrea's leader controller has not merged an export into its import.
	ImportPending = report.ReasonImportPending
	// PolicyConflict means that a policy has more than one export.
	PolicyConflict = "PolicyConflict"
	// PolicyRefused means that a policy's export has no spec, or that a member's CRD refuses or drops some of it.
	PolicyRefused = "PolicyRefused"
	// NamespaceMissing means that a member lacks the namespace of a Service, and so does not import it.
	NamespaceMissing = member.NamespaceMissing
	// TierMissing means that a member lacks the Tier of a policy, and so does not enforce it.
	TierMissing = member.TierMissing
	// NameTaken means that another object has the name that an export or an import needs.
	NameTaken = report.ReasonNameTaken
	// LeftoverSlices means that an imported Service still has the EndpointSlice of a selector that is gone.
	LeftoverSlices = report.LeftoverSlices
	// Stale means that an object's source is gone, so a sweep would delete it.
	Stale = "Stale"
	// Outdated means that an object is not what its source says.
	Outdated = report.ReasonOutdated
	// Missing means that an object's source exists, but the object does not.
	Missing = report.ReasonMissing
	// Stuck means that an object has been terminating for too long.
	Stuck = "Stuck"
	// Unexplained means that what is in effect on a member is not what was asked for, and that no cause is known.
	Unexplained = "Unexplained"
)

// Reasons lists all of the above, and the holds, in alphabetical order.
func Reasons() []string {
	reasons := []string{
		TokenRefused, TokenExpiring, ClusterSetMismatch, LeaderUntrusted, LeaderUnreachable, RestartNeeded,
		HeartbeatStopped, MemberSilent, ClockSkew, DuplicateClusterID, AmbiguousID, CIDROverlap, Unroutable,
		NoGateway, SettingsMismatch, FeatureOff, Drained, Maintenance, DrainStuck, Parked, LeftoverAccess,
		ControllerDown, ControllerFailing, NotExportable, NoEndpoints, ExportConflict, ImportPending,
		PolicyConflict, PolicyRefused, NamespaceMissing, TierMissing, NameTaken, LeftoverSlices, Stale, Outdated,
		Missing, Stuck, Unexplained,

		member.NoClusterSet, member.EmptyLeader, member.LeaderRebuilt, member.LeaderBehind,
		leader.FleetSilent, leader.UnmergedPolicy, stale.MassDeletion, stale.Contested,
	}
	slices.Sort(reasons)
	return reasons
}
