package check

import (
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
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
	// LeaderUntrusted means that the CA in the member's Secret is not the leader's.
	LeaderUntrusted = "LeaderUntrusted"
	// LeaderUnreachable means that the member, or this machine, cannot reach the address in the member's ClusterSet.
	LeaderUnreachable = "LeaderUnreachable"
	// HeartbeatStopped means that the member's cluster answers, but the leader does not hear it.
	HeartbeatStopped = report.HeartbeatStopped
	// MemberSilent means that the leader does not hear a member, and there is no context to see why.
	MemberSilent = report.ReasonMemberSilent
	// ClockSkew means that the member's heartbeats bear a time far from the leader's.
	ClockSkew = report.ReasonClockSkew
)

// The reasons that concern a member as a whole.
const (
	// DuplicateClusterID means that two of the contexts are different clusters with one ID.
	DuplicateClusterID = "DuplicateClusterID"
	// CIDROverlap means that the Service CIDRs of two members overlap, and traffic is routed by them.
	CIDROverlap = "CIDROverlap"
	// NoGateway means that the member exports Services, but has no Gateway.
	NoGateway = "NoGateway"
	// Drained means that the member gets no traffic for Services that others serve, because it was silent.
	Drained = "Drained"
	// DrainStuck means that the member is due to be undrained, and no controller does so.
	DrainStuck = "DrainStuck"
	// Parked means that the member was evicted, and its exports are saved to be put back.
	Parked = "Parked"
	// LeftoverAccess means that the leader has a ServiceAccount for an ID that is no member.
	LeftoverAccess = report.LeftoverAccess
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
)
