package leader

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
)

const (
	// longestOutage is how long drains stay in place while the leader hears nobody. It allows for an outage of
	// 5 minutes, which shows as a silence that begins up to one heartbeat earlier and ends up to one later.
	longestOutage = 5*time.Minute + 2*antrea.HeartbeatInterval
	// recoveryTime is how long the other members get to be heard after an outage, once the first one is.
	recoveryTime = 2 * antrea.HeartbeatInterval
)

// heartbeatTracker is what this role has itself seen of the heartbeats, timed by its own monotonic clock.
// Each sweep makes a new tracker, so that writes in flight can go on reading the one that they began with.
type heartbeatTracker struct {
	byMember map[string]heartbeat.Liveness
	// majorityLateAt is when most of the recently heard members will be late, unless they are heard again.
	majorityLateAt time.Time
	// leaderSuspect is set while a silence may be the leader's fault: most members are late, or the read failed.
	leaderSuspect bool
	// held names the members under FleetSilent.
	held sets.Set[string]
	// suspectUntil is the last look at which, or just before which, the leader was suspect.
	// holdLifted is when FleetSilent let go of each member. No time before either counts towards a drain.
	suspectUntil time.Time
	holdLifted   map[string]time.Time

	// lastHeard is when the latest heartbeat of any member came in.
	lastHeard time.Time
	// noneHeard is set while every member is late, or the read failed.
	noneHeard bool
	// outageGraceUntil is the time until which a cover's silence may be the leader's fault, and so ends no drain.
	outageGraceUntil time.Time
}

// after returns the tracker after a sweep has read the members. Held names the members under FleetSilent.
func (t heartbeatTracker) after(members []*member, held sets.Set[string]) heartbeatTracker {
	now := time.Now()
	next := heartbeatTracker{
		byMember:     make(map[string]heartbeat.Liveness, len(members)),
		held:         held,
		suspectUntil: t.suspectUntil,
		holdLifted:   map[string]time.Time{},
	}
	var recentlyHeard []time.Time
	for _, m := range members {
		next.byMember[m.Name] = m.liveness
		if m.announce != nil && m.liveness.IsHeard() {
			recentlyHeard = append(recentlyHeard, m.liveness.Arrived())
		}
		if t.held.Has(m.Name) && !held.Has(m.Name) {
			next.holdLifted[m.Name] = now
		} else if lifted, wasHeld := t.holdLifted[m.Name]; wasHeld {
			next.holdLifted[m.Name] = lifted
		}
	}
	slices.SortFunc(recentlyHeard, time.Time.Compare)
	if len(recentlyHeard) > 0 {
		median := recentlyHeard[len(recentlyHeard)/2]
		next.majorityLateAt = median.Add(heartbeat.LateAfter)
	}
	next.leaderSuspect = !now.Before(next.majorityLateAt)
	next.trackOutage(t, members, now)
	if t.leaderSuspect || next.leaderSuspect {
		next.suspectUntil = now
	}
	return next
}

// trackOutage works out whether the leader hears anybody, and from that, how long a silent cover still counts.
func (t *heartbeatTracker) trackOutage(previous heartbeatTracker, members []*member, now time.Time) {
	for _, m := range members {
		heard := m.liveness.Arrived()
		if m.announce != nil && heard.After(t.lastHeard) {
			t.lastHeard = heard
		}
	}
	t.noneHeard = heartbeat.IsLate(now.Sub(t.lastHeard))
	switch {
	case t.noneHeard:
		t.outageGraceUntil = t.lastHeard.Add(longestOutage)
	case previous.noneHeard:
		t.outageGraceUntil = t.lastHeard.Add(recoveryTime)
	default:
		t.outageGraceUntil = previous.outageGraceUntil
	}
}

// drainTimerStart is the local time from which the member's silence counts towards its drain.
func (t heartbeatTracker) drainTimerStart(clusterID string, liveness heartbeat.Liveness) time.Time {
	leaderCleared := heartbeat.Later(t.suspectUntil, t.holdLifted[clusterID])
	return heartbeat.Later(liveness.SilentSince(), leaderCleared)
}

// silentFor names the members whose drain timer has run for that long. A limit of zero names none.
func (t heartbeatTracker) silentFor(limit time.Duration) sets.Set[string] {
	silent := sets.New[string]()
	for id, liveness := range t.byMember {
		if limit > 0 && time.Since(t.drainTimerStart(id, liveness)) >= limit {
			silent.Insert(id)
		}
	}
	return silent
}
