package antrea

import (
	"fmt"
	"time"
)

// HeartbeatInterval is how often a member touches its announce.
const HeartbeatInterval = 10 * time.Second

const (
	// clockSlack covers the whole seconds of timestamps and Date headers.
	clockSlack = 2 * time.Second
	// futureSlack is how far a member's clock may be ahead before its stamps count as being in the future.
	futureSlack = 3 * HeartbeatInterval
	// twoHeartbeats is how long an announce is watched where the leader keeps no record of heartbeats.
	twoHeartbeats = 2*HeartbeatInterval + time.Second
)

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

// Heartbeat is a text that changes with every heartbeat, and with nothing else.
func (a *Announce) Heartbeat() string {
	return fmt.Sprint(a.Touched.UnixNano(), a.TouchRecorded.Unix())
}

// Hearing is what repeated looks at a member's announce have shown. It runs on
// the local monotonic clock, so it outlasts the announce, and a wrong Date header
// cannot age it. Its zero value knows nothing.
type Hearing struct {
	announce        *Announce
	heard, lookedAt time.Time
	// absent is set if the last look found no announce.
	absent bool
	// unchangedSince is the first look that found what the last one did.
	unchangedSince time.Time
}

// WatchedUntil is when a silence has been watched for two heartbeats, by the local clock.
func (h Hearing) WatchedUntil() time.Time { return h.unchangedSince.Add(twoHeartbeats) }

// After returns the hearing after a look at the announce, which is nil if there
// is none. Now is the server's time.
func (h Hearing) After(announce *Announce, now time.Time) Hearing {
	local := time.Now()
	if announce == nil {
		if !h.absent {
			h.absent = true
			h.unchangedSince = local
		}
		return h
	}

	next := Hearing{announce: announce, lookedAt: local, unchangedSince: local}
	next.heard = local.Add(-max(now.Sub(announce.LastSignOfLife()), 0))
	if h.announce != nil && h.announce.UID == announce.UID {
		switch {
		case h.announce == announce || h.announce.Heartbeat() == announce.Heartbeat():
			next.heard, next.unchangedSince = h.heard, h.unchangedSince
		case next.heard.Before(h.lookedAt.Add(-clockSlack)): // it came since the last look, whatever the clocks say
			next.heard = local
		}
	}
	if h.heard.After(next.heard) {
		next.heard = h.heard
	}
	return next
}

// LastHeard returns the sign of life that is on record, unless a later one was witnessed.
func (h Hearing) LastHeard(recorded, now time.Time) time.Time {
	witnessed := now.Add(-time.Since(h.heard))
	if h.announce != nil && witnessed.After(recorded.Add(clockSlack)) {
		return witnessed
	}
	return recorded
}
