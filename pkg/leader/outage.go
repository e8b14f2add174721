package leader

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// fleet remembers the outages of the leader, so that the members which are slow to come back
// from one are not evicted the moment that it ends. Its times are the server's.
type fleet struct {
	// together names the members under FleetSilent.
	together sets.Set[string]
	// timerRestarted is when an outage ended, for the members that were still silent then.
	// Their StaleAfter counts from that time.
	timerRestarted map[string]time.Time

	// watchedUntil is when the heartbeats were last read, by this role or by the controller before it.
	watchedUntil time.Time
	// interrupted is set if they could not be read since then.
	interrupted bool
	// hasInherited is set once the earlier controller's timers have been asked for.
	hasInherited bool
}

// inheritTimers takes over from the controller that ran before, at the first look that has the members.
func (r *Role) inheritTimers(ctx context.Context, members []*member, now time.Time, sweep *report.Report) {
	if r.fleet.hasInherited || r.options.EarlierTimers == nil {
		return
	}
	timers, err := r.options.EarlierTimers(ctx)
	if err != nil {
		sweep.Note("it is not known whom the last controller heard, so every member gets a full --stale-after: " +
			err.Error())
		timers = report.Timers{Restarts: []report.TimerRestart{{At: now}}}
	}
	r.fleet.inherit(timers, members)
	// The covers get the same time to be heard again as after an outage that one controller has seen whole.
	r.heartbeats.noneHeard = !timers.WatchedUntil.IsZero()
}

func (f *fleet) inherit(timers report.Timers, members []*member) {
	f.hasInherited = true
	f.interrupted = true
	f.watchedUntil = timers.WatchedUntil
	f.timerRestarted = map[string]time.Time{}
	for _, restart := range timers.Restarts {
		for _, m := range members {
			applies := !m.lastHeard.Before(restart.HeardSince)
			if applies && restart.At.After(f.timerRestarted[m.Name]) {
				f.timerRestarted[m.Name] = restart.At
			}
		}
	}
}

// observe takes in a look that has read the heartbeats.
func (f *fleet) observe(members []*member, now time.Time, options Options) {
	together := silentTogether(members, now, options)
	timerRestarted := map[string]time.Time{}
	for _, m := range members {
		holdLifted := f.together.Has(m.Name) && !together.Has(m.Name)
		outageEnded := holdLifted && !holdRunsOut(m, now) || f.wasHeardWhenInterrupted(m)
		earlier := f.timerRestarted[m.Name]
		switch {
		case outageEnded && options.isSilent(m, now):
			timerRestarted[m.Name] = now
		case earlier.After(m.lastHeard):
			timerRestarted[m.Name] = earlier
		}
	}
	f.together = together
	f.timerRestarted = timerRestarted
	f.watchedUntil = now
	f.interrupted = false
}

// holdRunsOut reports whether the first member of a group may have outlasted FleetSilent. That breaks the group up,
// but ends no outage.
func holdRunsOut(m *member, now time.Time) bool { return m.silence(now) >= fleetHoldLimit-fleetWindow }

// wasHeardWhenInterrupted counts a restart of the timer as a sign of life, since one outage may follow another.
func (f *fleet) wasHeardWhenInterrupted(m *member) bool {
	if !f.interrupted || f.watchedUntil.IsZero() {
		return false
	}
	return heartbeat.IsHeard(f.watchedUntil.Sub(f.timerStart(m)))
}

// timerStart is the time from which the member's silence counts.
func (f *fleet) timerStart(m *member) time.Time {
	return heartbeat.Later(m.lastHeard, f.timerRestarted[m.Name])
}

// timers names no member, so that its size does not grow with their number.
func (f *fleet) timers(members []*member, now time.Time) *report.Timers {
	heardSince := map[time.Time]time.Time{}
	for _, m := range members {
		at, wasRestarted := f.timerRestarted[m.Name]
		earliest, isKnown := heardSince[at]
		if wasRestarted && (!isKnown || m.lastRecorded.Before(earliest)) {
			heardSince[at] = m.lastRecorded
		}
	}
	timers := &report.Timers{WatchedUntil: f.watchedUntil.UTC()}
	for _, m := range members {
		// While FleetSilent holds, the outage goes on, and it began when those members were last heard.
		isHeld := f.together.Has(m.Name) && !holdRunsOut(m, now)
		if isHeld && m.lastRecorded.Before(timers.WatchedUntil) {
			timers.WatchedUntil = m.lastRecorded.UTC()
		}
	}
	for at, since := range heardSince {
		timers.Restarts = append(timers.Restarts, report.TimerRestart{HeardSince: since.UTC(), At: at.UTC()})
	}
	slices.SortFunc(timers.Restarts, func(a, b report.TimerRestart) int { return a.At.Compare(b.At) })
	return timers
}
