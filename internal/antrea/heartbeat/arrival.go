package heartbeat

import (
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// Arrival is the last heartbeat of one member that this process has received. Its times are local.
type Arrival struct {
	// At is when it came in. For a member that was silent from the first look on, it comes from the records.
	At time.Time
	// UnchangedSince is At, or else the later time at which the silence may still have been the leader's fault.
	UnchangedSince time.Time

	value string
}

// With returns the arrival after seeing the member's announce, which may be nil.
func (a Arrival) With(announce *antrea.Announce) Arrival {
	if announce == nil || announce.Terminating() {
		return a
	}
	value := string(announce.UID) + announce.Heartbeat()
	if value == a.value {
		return a
	}
	return Arrival{At: announce.Read, UnchangedSince: announce.Read, value: value}
}

// IsHeard reports whether the member counts as heard now.
func (a Arrival) IsHeard() bool { return IsHeard(time.Since(a.At)) }
