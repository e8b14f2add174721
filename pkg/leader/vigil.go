package leader

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

const (
	// lateBeat is the age at which a member's heartbeat has been missed once.
	lateBeat = antrea.HeartbeatInterval + 3*time.Second
	// longestOutage is how long drains outlast a leader that hears nobody. An outage of
	// 5 minutes is a silence that begins up to one heartbeat earlier, and ends up to one later.
	longestOutage = 5*time.Minute + 2*antrea.HeartbeatInterval
	// recoveryTime is how long the other members get to be heard, once the first one is again.
	recoveryTime = 2 * antrea.HeartbeatInterval
)

// vigil is what this role has itself watched of the heartbeats, by its own
// monotonic clock. Each look makes a new one, so writes in flight can read theirs.
type vigil struct {
	pulses map[string]pulse
	// steadyUntil is when most of the members that were heard lately are late, unless they beat again.
	steadyUntil time.Time
	// disturbed is set while silence may be the leader's fault: most members are late, or the look failed.
	disturbed bool
	held      sets.Set[string]

	// lastHeard is when the latest heartbeat of any member came in.
	lastHeard time.Time
	// noneHeard is set while every member is late, or the look failed.
	noneHeard bool
	// excusedUntil is how long a cover's silence may be the leader's fault, and so ends no drain.
	excusedUntil time.Time
}

// pulse is what has been watched of one member.
type pulse struct {
	beat string
	// heard is when the last heartbeat came in. At a first look, it is what the records imply.
	heard time.Time
	// stillSince is since when the heartbeat has been watched to stand still, with nothing to excuse that.
	stillSince time.Time
}

// with returns the pulse after seeing the member's announce, which may be nil.
func (p pulse) with(announce *antrea.Announce) pulse {
	if announce == nil || announce.Terminating() || beatOf(announce) == p.beat {
		return p
	}
	return pulse{beat: beatOf(announce), heard: announce.Read, stillSince: announce.Read}
}

func beatOf(announce *antrea.Announce) string { return string(announce.UID) + announce.Heartbeat() }

// after returns the vigil after a look. Held names the members under FleetSilent.
func (v vigil) after(members []*member, serverNow time.Time, held sets.Set[string]) vigil {
	now, next := time.Now(), vigil{pulses: make(map[string]pulse, len(members)), held: held}
	var lately []time.Time
	for _, m := range members {
		p, known := v.pulses[m.Name]
		if p = p.with(m.announce); !known {
			p.heard, p.stillSince = now.Add(-max(serverNow.Sub(m.lastHeard), 0)), now
		}
		if next.pulses[m.Name] = p; m.announce != nil && now.Sub(p.heard) < missedHeartbeats {
			lately = append(lately, p.heard)
		}
	}
	if slices.SortFunc(lately, time.Time.Compare); len(lately) > 0 {
		next.steadyUntil = lately[len(lately)/2].Add(lateBeat)
	}
	next.disturbed = !now.Before(next.steadyUntil)
	next.followOutage(v, members, now)

	for id, p := range next.pulses {
		if v.disturbed || next.disturbed || v.held.Has(id) && !held.Has(id) {
			p.stillSince = now
			next.pulses[id] = p
		}
	}
	return next
}

// followOutage works out whether the leader is hearing anybody, and so how long covers are excused.
func (v *vigil) followOutage(earlier vigil, members []*member, now time.Time) {
	for _, m := range members {
		if heard := v.pulses[m.Name].heard; m.announce != nil && heard.After(v.lastHeard) {
			v.lastHeard = heard
		}
	}
	v.noneHeard = now.Sub(v.lastHeard) >= lateBeat
	switch {
	case v.noneHeard:
		v.excusedUntil = v.lastHeard.Add(longestOutage)
	case earlier.noneHeard:
		v.excusedUntil = v.lastHeard.Add(recoveryTime)
	default:
		v.excusedUntil = earlier.excusedUntil
	}
}
