package events

import "github.com/multicluster-gc/mcgc/pkg/report"

// The reasons of Events. The Event of a hold has the hold's name, and that of a problem has the problem's reason.
const (
	// reasonEvictionApproaching means that a member has been silent for half the time that makes it stale.
	reasonEvictionApproaching = "EvictionApproaching"
	// reasonMemberEvicted means that a member's objects were deleted from the leader.
	reasonMemberEvicted = "MemberEvicted"
	// reasonExportsRestored means that the parked exports of a member that has returned were put back.
	reasonExportsRestored = "ExportsRestored"
	// reasonMemberDrained means that traffic was taken off a member that is silent, or in maintenance.
	reasonMemberDrained = "MemberDrained"
	// reasonMemberUndrained means that a drained member was given its traffic back.
	reasonMemberUndrained = "MemberUndrained"
	// reasonOrderVanished means that someone has deleted the order to drain a member that is silent.
	reasonOrderVanished = report.ReasonOrderVanished
	// reasonDriftFound means that objects are missing or outdated, where the sweep before had none.
	reasonDriftFound = "DriftFound"
	// reasonRepaired means that a sweep has set right objects that were missing or outdated.
	reasonRepaired = "Repaired"
	// reasonSwept means that a sweep has deleted stale objects.
	reasonSwept = "Swept"
)
