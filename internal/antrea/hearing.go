package antrea

import (
	"fmt"
	"time"
)

// HeartbeatInterval is how often a member touches its announce.
const HeartbeatInterval = 10 * time.Second

// clockSlack covers the whole seconds of timestamps and Date headers.
const clockSlack = 2 * time.Second

// LastSignOfLife is the latest moment at which the announce shows that its
// member ran, by the API server's clock wherever that is on record.
func (a *Announce) LastSignOfLife() time.Time {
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
}

// After returns the hearing after a look at the announce, which is nil if there
// is none. Now is the server's time.
func (h Hearing) After(announce *Announce, now time.Time) Hearing {
	if announce == nil {
		return h
	}
	local := time.Now()
	heard := local.Add(-max(now.Sub(announce.LastSignOfLife()), 0))
	if h.announce != nil && h.announce.UID == announce.UID {
		switch {
		case h.announce == announce || h.announce.Heartbeat() == announce.Heartbeat():
			heard = h.heard
		case heard.Before(h.lookedAt.Add(-clockSlack)): // it came since the last look, whatever the clocks say
			heard = local
		}
	}
	if h.heard.After(heard) {
		heard = h.heard
	}
	return Hearing{announce: announce, heard: heard, lookedAt: local}
}

// LastHeard returns the sign of life that is on record, unless a later one was witnessed.
func (h Hearing) LastHeard(recorded, now time.Time) time.Time {
	if witnessed := now.Add(-time.Since(h.heard)); h.announce != nil && witnessed.After(recorded.Add(clockSlack)) {
		return witnessed
	}
	return recorded
}
