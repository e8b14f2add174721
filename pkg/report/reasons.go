package report

// Why an object is written, or would be.
const (
	// ReasonSourceGone means that what the object was made from no longer exists.
	ReasonSourceGone = "SourceGone"
	// ReasonMissing means that the object's source exists, but the object does not.
	ReasonMissing = "Missing"
	// ReasonOutdated means that the object is not what its source says.
	ReasonOutdated = "Outdated"
	// ReasonMemberSilent means that the leader has not heard the object's member for too long.
	ReasonMemberSilent = "MemberSilent"
	// ReasonMemberLeft means that the member's announce has been deleted.
	ReasonMemberLeft = "MemberLeft"
	// ReasonMemberReturned means that a member that was evicted or drained is heard again.
	ReasonMemberReturned = "MemberReturned"
	// ReasonOrdered means that an operator has asked for the eviction, the drain or the undrain.
	ReasonOrdered = "Ordered"
	// ReasonOrderVanished means that someone has deleted the order to drain a member that is silent.
	ReasonOrderVanished = "OrderVanished"
	// ReasonNotCovered means that no other member can serve the Service, so a drain ends, or does not begin.
	ReasonNotCovered = "NotCovered"
)

// Why an object is left alone. A held object has the name of its hold as its reason.
const (
	// ReasonKeep means that a keep mark, --keep-members or --skip-namespaces protects the object.
	ReasonKeep = "Keep"
	// ReasonNotAntreas means that nothing shows that Antrea made the object.
	ReasonNotAntreas = "NotAntreas"
	// ReasonNotUnderstood means that mcgc cannot tell what the object stands for.
	ReasonNotUnderstood = "NotUnderstood"
	// ReasonNameTaken means that someone else's object has the name that Antrea needs.
	ReasonNameTaken = "NameTaken"
	// ReasonStillHeard means that an operator has named a member for eviction whose heartbeat goes on.
	ReasonStillHeard = "StillHeard"
	// ReasonClockSkew means that the member is live, but its clock is far from the leader's.
	ReasonClockSkew = "ClockSkew"
)

// Why an object waits.
const (
	// ReasonGracePeriod means that the object has not been stale for long enough.
	ReasonGracePeriod = "GracePeriod"
	// ReasonBlocked means that the object has outlasted grace, but waits for another object.
	ReasonBlocked = "Blocked"
	// ReasonImportPending means that the object's import is missing, but on its way.
	ReasonImportPending = "ImportPending"
	// ReasonChanged means that the object or its source changed before the write, so it is judged again.
	ReasonChanged = "Changed"
	// ReasonInterrupted means that the run, the proof or an earlier step ended before the write.
	ReasonInterrupted = "Interrupted"
	// ReasonTerminating means that the object is deleted, and waits for its finalizers.
	ReasonTerminating = "Terminating"
	// ReasonWouldRestore means that a dry run has found an export that is due to be put back.
	ReasonWouldRestore = "WouldRestore"
	// ReasonWouldUndrain means that a dry run has found an undrain that is due.
	ReasonWouldUndrain = "WouldUndrain"
)

// Why an object is stuck, or its write has failed.
const (
	// ReasonFinalizers means that the controller that should remove the object's finalizers has not.
	ReasonFinalizers = "Finalizers"
	// ReasonRequestFailed means that the server refused the write, or did not answer.
	ReasonRequestFailed = "RequestFailed"
	// ReasonNotStored means that the server stored something else than it was sent.
	ReasonNotStored = "NotStored"
	// ReasonSourceReturned means that the object was deleted just as its source came back.
	ReasonSourceReturned = "SourceReturned"
)

// The reasons of warnings.
const (
	// HeartbeatStopped means that a member which runs is not heard.
	HeartbeatStopped = "HeartbeatStopped"
	// LeftoverAccess means that a member which is evicted can still write to the leader.
	LeftoverAccess = "LeftoverAccess"
	// LeftoverSlices means that an imported Service still has the addresses of a selector that is gone.
	LeftoverSlices = "LeftoverSlices"
	// NoController means that no leader controller is known to keep a member in maintenance drained.
	NoController = "NoController"
	// NoAdmissionPolicy means that nothing keeps Antrea from undoing a drain each time that a Pod is replaced.
	NoAdmissionPolicy = "NoAdmissionPolicy"
)
