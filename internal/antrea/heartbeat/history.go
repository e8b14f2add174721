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

// History is what repeated looks at a member's announce have shown. It runs on the local monotonic clock,
// so it outlasts the announce, and a wrong Date header cannot age it. Its zero value knows nothing.
type History struct {
	announce        *antrea.Announce
	heard, lookedAt time.Time
	// absent is set if the last look found no announce.
	absent bool
	// unchangedSince is the first look that found what the last one did.
	unchangedSince time.Time
}

// After returns the history after a look at the announce, which is nil if there is none.
func (h History) After(announce *antrea.Announce, serverNow time.Time) History {
	now := time.Now()
	if announce == nil {
		if !h.absent {
			h.absent = true
			h.unchangedSince = now
		}
		return h
	}

	recordedSilence := max(serverNow.Sub(announce.LastSignOfLife()), 0)
	next := History{announce: announce, heard: now.Add(-recordedSilence), lookedAt: now, unchangedSince: now}
	if h.announce != nil && h.announce.UID == announce.UID {
		isUnchanged := h.announce == announce || h.announce.Heartbeat() == announce.Heartbeat()
		looksOlderThanLastLook := next.heard.Before(h.lookedAt.Add(-clockSlack))
		switch {
		case isUnchanged:
			next.heard = h.heard
			next.unchangedSince = h.unchangedSince
		case looksOlderThanLastLook: // it came since the last look, whatever the clocks say
			next.heard = now
		}
	}
	if h.heard.After(next.heard) {
		next.heard = h.heard
	}
	return next
}

// LastHeard returns the sign of life that is on record, unless a look has seen a later one.
// All three times are the server's.
func (h History) LastHeard(recorded, serverNow time.Time) time.Time {
	seen := serverNow.Add(-time.Since(h.heard))
	if h.announce != nil && seen.After(recorded.Add(clockSlack)) {
		return seen
	}
	return recorded
}

// Silence returns how long the member of this announce has not been heard.
func (h History) Silence(announce *antrea.Announce, serverNow time.Time) time.Duration {
	lastHeard := h.After(announce, serverNow).LastHeard(announce.LastSignOfLife(), serverNow)
	return serverNow.Sub(lastHeard)
}

// WatchedUntil is when a silence has been watched for two heartbeats, by the local clock.
func (h History) WatchedUntil() time.Time { return h.unchangedSince.Add(twoHeartbeats) }
