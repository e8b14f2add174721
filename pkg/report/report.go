// Package report is the record of one sweep, with the fields that docs/cli.md
// describes. Its types are aliases: follow one for its fields and methods.
package report

import "github.com/multicluster-gc/mcgc/internal/report"

type (
	// Report says what a sweep looked at, found and did.
	Report = report.Report
	// Finding is what became of one object, and why.
	Finding = report.Finding
	// Outcome is what became of an object.
	Outcome = report.Outcome
	// Counts is a number of objects for each outcome.
	Counts = report.Counts
	// Cluster is a server and namespace that the sweep looked at.
	Cluster = report.Cluster
	// Hold is a reason to write nothing of a set of stale objects.
	Hold = report.Hold
	// Error is a failure that is not about one object, with the rules it stopped.
	Error = report.Error
	// Warning is trouble that stops no rule, and that mcgc cannot mend.
	Warning = report.Warning
	// Member is what the leader knew of one member when the sweep began.
	Member = report.Member
	// MemberState is how a member stands with the leader.
	MemberState = report.MemberState
)

// The outcomes.
const (
	Deleted     = report.Deleted
	WouldDelete = report.WouldDelete
	Restored    = report.Restored
	Repaired    = report.Repaired
	WouldRepair = report.WouldRepair
	Missing     = report.Missing
	Outdated    = report.Outdated
	Drained     = report.Drained
	WouldDrain  = report.WouldDrain
	Undrained   = report.Undrained
	Waiting     = report.Waiting
	Held        = report.Held
	Protected   = report.Protected
	Foreign     = report.Foreign
	Stuck       = report.Stuck
	Failed      = report.Failed
	Live        = report.Live
)

// The states of a member.
const (
	MemberLive      = report.MemberLive
	MemberSilent    = report.MemberSilent
	MemberLeaving   = report.MemberLeaving
	MemberHeld      = report.MemberHeld
	MemberProtected = report.MemberProtected
	MemberEvicted   = report.MemberEvicted
)

// New returns an empty report.
func New(role string, dryRun bool) *Report { return report.New(role, dryRun) }
