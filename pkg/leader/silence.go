package leader

import (
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// missedHeartbeats is three of Antrea's heartbeats, which come every 10 s.
	missedHeartbeats = 30 * time.Second
	// tolerableSkew is how far a member's clock may be off without a mention.
	tolerableSkew = 5 * time.Minute
)

// judgeSilence evicts a member that has been silent for too long, and finishes
// the eviction of one whose announce is terminating.
func (r *Role) judgeSilence(view mirror.View, m *member) stale.Verdict {
	silence := view.Now.Sub(m.lastHeard)
	overdue := silence >= r.options.StaleAfter
	switch {
	case m.leaving():
		// A member that is still heard of has left by itself, and is not parked.
		return r.evict(m, overdue, "MemberLeft", fmt.Sprintf("the announce of member %s is deleted", m.Name))
	case !view.Now.Before(r.deadline(m)):
		message := fmt.Sprintf("member %s has been silent for %s", m.Name, report.Span(silence))
		if m.announce == nil {
			message = fmt.Sprintf("member %s has no announce, and has written nothing for %s", m.Name, report.Span(silence))
		}
		return r.evict(m, true, "MemberSilent", message)
	}

	verdict := stale.Verdict{State: stale.Live}
	if silence >= r.options.silentAfter() {
		verdict.StaleIn = r.deadline(m).Sub(view.Now)
	}
	received := view.Now.Add(-max(silence, 0)) // with no record of it, a stamp may lie in the future
	if m.announce != nil && !m.announce.Touched.IsZero() && m.announce.Touched.Sub(received).Abs() > tolerableSkew {
		verdict.Reason, verdict.Message = "ClockSkew", fmt.Sprintf(
			"member %s stamped its heartbeat %s, but the leader received it at %s; set the member's clock, since Antrea's own cleanup believes the stamp",
			m.Name, m.announce.Touched.UTC().Format(time.RFC3339), received.UTC().Format(time.RFC3339))
	}
	return verdict
}

// deadline is when the member becomes stale, unless it is heard again.
func (r *Role) deadline(m *member) time.Time {
	from := m.lastHeard
	if reprieved := r.fleet.reprieved[m.Name]; reprieved.After(from) {
		from = reprieved
	}
	return from.Add(r.options.StaleAfter)
}

// silentAfter is how long a member goes unheard before it counts as silent.
func (o Options) silentAfter() time.Duration { return min(missedHeartbeats, o.StaleAfter/2) }

// wakeForMembers asks for a sweep at the next moment at which silence alone
// changes something: a member falls silent, is half-way, is due, or outlasts a hold.
func (r *Role) wakeForMembers(wake *stale.Wake, members []*member, now time.Time) {
	for _, m := range members {
		for _, at := range []time.Time{
			m.lastHeard.Add(r.options.silentAfter()), m.lastHeard.Add(r.options.StaleAfter / 2), r.deadline(m), m.lastHeard.Add(fleetPatience),
		} {
			if at.After(now) {
				wake.In(at.Sub(r.cluster.Now()))
			}
		}
	}
}
