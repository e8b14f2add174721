package leader

import (
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// alertAfter is the silence at which McgcMemberSilent begins to count.
	alertAfter = time.Minute
	// tolerableSkew is how far a member's clock may be off without a mention.
	tolerableSkew = 5 * time.Minute
)

// judgeSilence evicts a member that has been silent for too long, and finishes
// the eviction of one whose announce is terminating.
func (r *Role) judgeSilence(view mirror.View, m *member) stale.Verdict {
	silence := m.silence(view.Now)
	overdue := silence >= r.options.StaleAfter
	switch {
	case m.inMaintenance:
		return judgeClock(view, m)
	case m.leaving():
		// A member that is still heard of has left by itself, and is not parked.
		return r.evict(view, m, overdue, report.ReasonMemberLeft, announceDeleted(m))
	case !view.Now.Before(r.deadline(m)):
		message := fmt.Sprintf("member %s has been silent for %s", m.Name, display.Span(silence))
		if m.announce == nil {
			message = fmt.Sprintf("member %s has no announce, and has written nothing for %s",
				m.Name, display.Span(silence))
		}
		verdict := r.evict(view, m, true, report.ReasonMemberSilent, message)
		verdict.NotBefore = r.silenceConfirmedAt(m)
		return verdict
	}
	if unfinished, parked := r.partlyEvicted(view, m); unfinished {
		return r.evict(view, m, parked, report.ReasonMemberLeft, announceDeleted(m))
	}
	return judgeClock(view, m)
}

func announceDeleted(m *member) string {
	return fmt.Sprintf("the announce of member %s is deleted", m.Name)
}

// judgeClock is the verdict on a live member. It remarks on a clock that is far off.
func judgeClock(view mirror.View, m *member) stale.Verdict {
	verdict := stale.Verdict{State: stale.Live}
	if m.announce == nil || m.announce.Touched.IsZero() {
		return verdict
	}
	received := m.lastRecorded
	if !m.announce.IsOnRecord() {
		received = m.lastHeard
	}
	if received.After(view.Now) { // with no record of it, a stamp may lie in the future
		received = view.Now
	}
	if m.announce.Touched.Sub(received).Abs() > tolerableSkew {
		verdict.Reason = report.ReasonClockSkew
		verdict.Message = fmt.Sprintf(
			"member %s stamped its heartbeat %s, but the leader received it at %s; "+
				"set the member's clock, since Antrea's own cleanup believes the stamp",
			m.Name, m.announce.Touched.UTC().Format(time.RFC3339), received.UTC().Format(time.RFC3339))
	}
	return verdict
}

// deadline is when the member becomes stale, unless it is heard again.
func (r *Role) deadline(m *member) time.Time {
	from := r.fleet.timerStart(m)
	if m.undrainedAt.After(from) {
		from = m.undrainedAt
	}
	return from.Add(r.options.StaleAfter)
}

// savedByTimerRestart reports whether the member would be stale, had its timer not restarted after an outage.
func (r *Role) savedByTimerRestart(m *member, now time.Time) bool {
	restarted := r.fleet.timerRestarted[m.Name]
	return m.silence(now) >= r.options.StaleAfter && now.Before(restarted.Add(r.options.StaleAfter))
}

// silentAfter is how long a member goes unheard before it counts as silent.
func (o Options) silentAfter() time.Duration { return min(heartbeat.SilentAfter, o.StaleAfter/2) }

func (o Options) isSilent(m *member, now time.Time) bool { return m.silence(now) >= o.silentAfter() }

// milestones are the moments at which silence alone changes something.
func (r *Role) milestones(m *member) [5]time.Time {
	from := m.lastHeard
	return [...]time.Time{
		from.Add(r.options.silentAfter()),  // the member counts as silent
		from.Add(alertAfter),               // it is worth an alert
		from.Add(r.options.StaleAfter / 2), // it is half-way to its eviction
		r.deadline(m),                      // its eviction is due
		from.Add(fleetHoldLimit),           // it outlasts FleetSilent
	}
}

// wakeForMembers asks for a sweep at the next milestone.
func (r *Role) wakeForMembers(wake *stale.Wake, members []*member, now time.Time) {
	for _, m := range members {
		for _, at := range r.milestones(m) {
			if at.After(now) {
				wake.In(at.Sub(r.cluster.Now()))
			}
		}
	}
}

// relistAtMilestone has the announces listed afresh when a member seems to pass a
// milestone, since it may be the watch that is silent, and not the member.
func (r *Role) relistAtMilestone(members []*member, now time.Time) []*kube.Collection {
	for _, m := range members {
		for _, at := range r.milestones(m) {
			if at.After(r.announcesListed) && !at.After(now) {
				r.announcesListed = now
				return []*kube.Collection{r.announces.Collection}
			}
		}
	}
	return nil
}

// remember keeps what has been heard of each member, and forgets the clusters that are no longer members.
func (r *Role) remember(members []*member, sweep *report.Report) {
	r.histories = make(map[string]heartbeat.History, len(members))
	for _, m := range members {
		r.histories[m.Name] = m.history
		onRecord := m.announce != nil && m.announce.IsOnRecord()
		if onRecord && m.lastHeard.Sub(m.lastRecorded) > tolerableSkew {
			sweep.Note("heartbeats are arriving that look old by the Date header of the leader's replies; " +
				"set the clock of the proxy in front of its API server")
		}
	}
	r.evictions.keepOnly(r.histories)
}
