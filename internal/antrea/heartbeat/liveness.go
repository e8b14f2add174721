package heartbeat

import (
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

const (
	// clockSlack covers the whole seconds of timestamps and Date headers.
	clockSlack = 2 * time.Second
	// twoHeartbeats is how long an announce is watched where the leader keeps no record of heartbeats.
	twoHeartbeats = 2*antrea.HeartbeatInterval + time.Second
)

// Liveness is what repeated looks at one member's announce have shown. It runs on the local monotonic clock,
// so it outlasts the announce, and a wrong Date header cannot age it. Its zero value knows nothing.
type Liveness struct {
	announce            *antrea.Announce
	firstLook, lastLook time.Time
	// heard is the last sign of life by the leader's records, unless a look has seen a later one.
	heard time.Time
	// arrived is when this process received the last heartbeat. Until it has seen one change, that is heard.
	arrived time.Time
	// absent is set if the last look found no announce.
	absent bool
	// unchangedSince is the first look that found what the last one did.
	unchangedSince time.Time
}

// After returns the liveness after a look at the announce, which is nil if there is none.
func (l Liveness) After(announce *antrea.Announce, serverNow time.Time) Liveness {
	now := time.Now()
	next := l
	isFirstLook := l.firstLook.IsZero()
	if isFirstLook {
		next.firstLook = now
	}
	if announce == nil {
		if !l.absent {
			next.absent = true
			next.unchangedSince = now
		}
		return next
	}

	next.announce = announce
	next.lastLook = now
	next.absent = false
	isSameAnnounce := l.announce != nil && l.announce.UID == announce.UID
	if isSameAnnounce && (l.announce == announce || l.announce.Heartbeat() == announce.Heartbeat()) {
		return next
	}

	next.unchangedSince = now
	heard := now.Add(-max(serverNow.Sub(announce.LastSignOfLife()), 0))
	if isSameAnnounce && heard.Before(l.lastLook.Add(-clockSlack)) {
		heard = now // it came since the last look, whatever the clocks say
	}
	next.heard = Later(heard, l.heard)
	switch {
	case isFirstLook:
		next.arrived = heard
	case !announce.Terminating():
		next.arrived = announce.Read
	}
	return next
}

// LastHeard returns the sign of life that is on record, unless a look has seen a later one. All three times
// are the server's. A single look can use it, so evictions, put-backs and warnings do.
func (l Liveness) LastHeard(recorded, serverNow time.Time) time.Time {
	seen := serverNow.Add(-time.Since(l.heard))
	if l.announce != nil && seen.After(recorded.Add(clockSlack)) {
		return seen
	}
	return recorded
}

// Silence returns how long the member of this announce has not been heard.
func (l Liveness) Silence(announce *antrea.Announce, serverNow time.Time) time.Duration {
	lastHeard := l.After(announce, serverNow).LastHeard(announce.LastSignOfLife(), serverNow)
	return serverNow.Sub(lastHeard)
}

// Arrived is the local time of the last heartbeat. No other clock can skew it, so drains go by it.
func (l Liveness) Arrived() time.Time { return l.arrived }

// IsHeard reports whether a heartbeat has arrived recently enough for the member to count as heard.
func (l Liveness) IsHeard() bool { return IsHeard(time.Since(l.arrived)) }

// SilentSince is the local time since which this process has itself seen no heartbeat.
func (l Liveness) SilentSince() time.Time { return Later(l.arrived, l.firstLook) }

// WatchedUntil is when a silence has been watched for two heartbeats, by the local clock.
func (l Liveness) WatchedUntil() time.Time { return l.unchangedSince.Add(twoHeartbeats) }

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
