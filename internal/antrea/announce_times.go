package antrea

import (
	"fmt"
	"time"
)

// HeartbeatInterval is how often a member touches its announce.
const HeartbeatInterval = 10 * time.Second

// futureSlack is how far a member's clock may be ahead before its stamps count as being in the future.
const futureSlack = 3 * HeartbeatInterval

// IsOnRecord reports whether the leader records the time of each heartbeat, as Kubernetes does from 1.25.
func (a *Announce) IsOnRecord() bool {
	return a.Collection == nil || a.Collection.Cluster.RecordsWriteTimes()
}

// LastSignOfLife is the latest moment at which the announce shows that its member ran. That is by the
// API server's clock wherever that is on record, and else by the member's, unless that is in the future.
func (a *Announce) LastSignOfLife() time.Time {
	recorded := a.RecordedSign()
	if !a.IsOnRecord() && a.Touched.After(recorded) && !a.IsStampedInTheFuture() {
		return a.Touched
	}
	return recorded
}

// IsStampedInTheFuture compares the heartbeat with the leader's time when the announce was read,
// so that the answer does not change as time passes.
func (a *Announce) IsStampedInTheFuture() bool {
	readAt := a.Collection.Cluster.Now().Add(-time.Since(a.Read))
	return a.Touched.After(readAt.Add(futureSlack))
}

// RecordedSign is the last sign of life that the API server's records confirm.
func (a *Announce) RecordedSign() time.Time {
	switch {
	case a.TouchRecorded.After(a.Created):
		return a.TouchRecorded
	case a.Touched.IsZero():
		return a.Written
	case !a.TouchRecorded.IsZero() && a.Touched.After(a.TouchRecorded):
		return a.TouchRecorded
	}
	// The heartbeat came with the announce, as in a restore from backup, so the
	// server's record shows when it was copied, not when the member ran.
	return a.Touched
}

// DrainMark is the time to note on a drained export. The next heartbeat changes it.
func (a *Announce) DrainMark() time.Time {
	if a.IsOnRecord() || a.Touched.IsZero() {
		return a.RecordedSign()
	}
	return a.Touched
}

// IsNewerThanDrain reports whether there was a heartbeat after the one that gave an export its DrainMark.
// Where the mark cannot tell, the answer is whether the caller hears the member now.
func (a *Announce) IsNewerThanDrain(mark time.Time, isHeard bool) bool {
	switch {
	case !a.Touched.IsZero() && mark.Equal(a.Touched):
		// The mark is the member's own stamp. The leader may have been upgraded since it was made.
		return false
	case !mark.Equal(a.RecordedSign()):
		return true
	}
	// An earlier release of mcgc marked the export with a recorded time, which no heartbeat moves on an old leader.
	return !a.IsOnRecord() && isHeard
}

// Heartbeat is a text that changes with every heartbeat, and with nothing else.
func (a *Announce) Heartbeat() string {
	return fmt.Sprint(a.Touched.UnixNano(), a.TouchRecorded.Unix())
}
