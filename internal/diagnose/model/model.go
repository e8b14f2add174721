// Package model is what is known of a ClusterSet at one look, in the form in which the checks ask about it.
// It is read once from a survey, in read.go, and does no I/O.
//
// What could not be read is empty rather than nil, so a check need not guard against it. It must only not take
// an empty part for a healthy one. Leader.Readable, and a MemberCluster's Compared and Complete, say what is known.
package model

import (
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Set is one ClusterSet.
type Set struct {
	Name   string
	Leader *Leader
	// Members has every member that the leader or a context knows of, sorted by ID.
	Members []*Member
	// Clusters has the member clusters that were read, and Compared those that were compared with a readable leader.
	Clusters, Compared []*MemberCluster
	// Exporters has the members that export a Service, or are to, sorted by ID.
	Exporters []*Member
	// NoneHeard is set if every member's heartbeat is late.
	NoneHeard bool
	// InMemberController is set if all that is known is what one member's controller has in its caches.
	InMemberController bool

	// byID also has the members that are known only by an export, as all others are to a member's controller.
	byID map[string]*Member
	// clusterIPExporters has those of the Exporters whose addresses only a Gateway leads to.
	clusterIPExporters []*Member
	// requests is worked out at its first use, since the leader's controller needs none.
	requests func() requests
}

// Cluster is one role of one cluster that was read.
type Cluster struct {
	// Name is what a problem calls it: a member's ID, or the leader's context.
	Name     string
	IsLeader bool
	// Context is empty for a leader that was read through a member's token.
	Context, Role, Server string
	// Namespace is Antrea's.
	Namespace string
	// Now is the time by the cluster's own clock.
	Now time.Time
	// ClusterSet is nil for a leader that is known only by its announces, and for a cluster that has left.
	ClusterSet *antrea.ClusterSet

	// Report has what the role's rules have found. It is empty unless Judged is set.
	Report       *report.Report
	Judged       bool
	SkippedRules []string

	// Controller is what mcgc's controller there has published at ControllerPlace, or nil.
	// ControllerErr is why that is unknown.
	Controller      *published.Settings
	ControllerErr   error
	ControllerPlace published.Place

	Commands Commands

	// origin says which settings are the controller's, or is empty.
	origin       string
	failedWrites map[published.Object]report.Finding
	// exportTargets has the Service for each name that a member's exports would have.
	exportTargets map[string]Target
}

// Commands are the command lines that reach one cluster from here.
type Commands struct {
	Kubectl antrea.Kubectl
	// Repair is mcgc repair, and Recover a member's mcgc recover-policies.
	Repair, Recover string
	// Once returns a one-shot run of the cluster's role.
	Once func(flags ...string) string
	// Order returns the leader's command that evicts, drains or undrains members.
	Order func(verb string, clusterIDs ...string) string
}

// Leader is the leader of a ClusterSet. Its exports and imports are empty unless it is Readable.
type Leader struct {
	Cluster
	// Found is set if there is a way to it, and HasContext if that is not a member's token.
	Found, HasContext bool
	// IsDead is set if it is not Found, and is gone for its members too, as far as can be told.
	IsDead bool
	// Readable is set if all of its announces, exports and imports were read.
	Readable bool
	// LacksController is set if it is known that no leader controller of mcgc runs.
	LacksController bool
	// StaleAfter is the silence after which it was judged that a member is evicted.
	StaleAfter time.Duration

	// Settings are those of Antrea's controller. They are nil if unknown, and SettingsErr is why, if they were tried.
	Settings    *antrea.Settings
	SettingsErr error
	// Accounts is nil if they could not be read.
	Accounts []*antrea.Account
	// BindsIDs is set if it is known to refuse a ServiceAccount that is not marked for the member.
	BindsIDs bool

	// AllExports and the two maps by name include what is terminating. The fields below them do not.
	AllExports    []*antrea.Export
	ExportsByName map[string]*antrea.Export
	ImportsByName map[string]*antrea.Import

	Exports []*antrea.Export
	Imports map[mirror.Key]*antrea.Import
	// Offering has the exports behind each import, but for those of labels.
	Offering map[mirror.Key][]*antrea.Export
	// Policies has the imports that have a policy's spec, sorted by name.
	Policies  []*antrea.Import
	Stretched StretchedPolicies

	// viaMember is the ID of the member whose token reads it.
	viaMember string
}

// Member is all that goes by one cluster ID.
type Member struct {
	ID string
	// Clusters has those that claim the ID. Cluster is nil unless there is exactly one.
	Clusters []*MemberCluster
	Cluster  *MemberCluster
	// DeadContext is a context that does not answer, and is taken to be this member's.
	// MayHaveDeadContext is also set if it is not known which of several that is.
	DeadContext        string
	MayHaveDeadContext bool

	// Status is the leader role's word on the member.
	Status report.Member
	// Announced is set if it has an announce, which was created at Joined.
	Announced bool
	Joined    time.Time

	// ExportsServices is set if it exports a Service, or is to.
	ExportsServices bool
	// Endpoints has its Endpoints exports.
	Endpoints []*antrea.Export
	// Info is what its ClusterInfo export advertises, or nil.
	Info *antrea.ClusterInfo
	// HasGateway goes by the member's own objects where those were read, and else by its exports.
	HasGateway bool
	// IPType is the endpointIPType that is in effect. All members must share one, so that of the others
	// stands in for one that is unknown. It is empty if that is unknown too.
	IPType string

	// Joining is set while the member is new, and Antrea has yet to begin its work on it.
	Joining       bool
	InMaintenance bool

	// ownIPType is empty unless the member exports, and its own settings or exports show the type.
	ownIPType string
}

// MemberCluster is a member's own side, as its context shows it.
type MemberCluster struct {
	Cluster
	// ID is empty for a cluster that has no ClusterSet.
	ID     string
	Member *Member
	Leader *Leader
	// LeaderNamespace is where its leader is, if its ClusterSet names another namespace. It is not judged then.
	LeaderNamespace string

	Connection Connection
	// Account is the ServiceAccount on the leader that its token was issued for, or nil.
	Account   *antrea.Account
	Inventory member.Inventory
	Setup     Setup

	RestartCost    antrea.RestartCost
	LeftoverSlices []member.LeftoverSlice

	// Compared is set if the member's rules have judged it by its leader.
	Compared bool
	// Complete is set if both what it asks for and what is in effect on it are known.
	Complete bool

	surveyed objectsKey
}
