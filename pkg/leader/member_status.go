package leader

import (
	"maps"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// describe adds each member's status to the report.
func (r *Role) describe(view mirror.View, members []*member, sweep *report.Report) {
	described := map[string]report.Member{}
	for _, m := range members {
		described[m.Name] = r.memberStatus(view, m)
		if described[m.Name].State == report.MemberSilent && r.savedByTimerRestart(m, view.Now) {
			sweep.Note("members that fell silent together are being heard again, " +
				"so those still silent get a full --stale-after from then")
		}
	}
	if len(members) > 0 {
		for export := range r.exports.Under(view, antrea.AnyDrained) {
			if m, known := described[export.ClusterID]; known {
				m.Drained++
				described[export.ClusterID] = m
			}
		}
	}
	if view.Err(r.parked.Shards.Collection) == nil {
		for shard := range r.parked.Shards.All(view) {
			if shard.Problem != nil {
				sweep.Fail(shard.Problem.Error())
				continue
			}
			if !shard.Expires.After(view.Now) {
				continue
			}
			m, known := described[shard.ClusterID]
			if !known {
				m = report.Member{ClusterID: shard.ClusterID, State: report.MemberEvicted}
			}
			m.Parked += shard.Exports
			if shard.Expires.After(m.ParkedUntil) {
				m.ParkedUntil = shard.Expires
			}
			described[shard.ClusterID] = m
		}
	}
	for _, id := range slices.Sorted(maps.Keys(described)) {
		sweep.Members = append(sweep.Members, described[id])
	}

	isHeld := func(m report.Member) bool { return m.State == report.MemberHeld }
	if !sweep.Holding(FleetSilent) && slices.ContainsFunc(sweep.Members, isHeld) {
		sweep.Note(fleetMessage(len(r.fleet.together), len(members)))
	}
}

func (r *Role) memberStatus(view mirror.View, m *member) report.Member {
	silence := max(m.silence(view.Now), 0)
	status := report.Member{
		ClusterID:     m.Name,
		State:         report.MemberLive,
		Exports:       len(m.exports),
		LastHeard:     m.lastHeard.UTC(),
		SilentSeconds: int64(silence / time.Second),
		Silent:        r.options.isSilent(m, view.Now),
	}
	deadline := r.deadline(m)
	switch {
	case r.protection(m) != "":
		status.State = report.MemberProtected
		return status
	case m.leaving():
		status.State = report.MemberLeaving
		deadline = view.Now
	case r.fleet.together.Has(m.Name) && silence < fleetHoldLimit:
		status.State = report.MemberHeld
		deadline = m.lastHeard.Add(max(fleetHoldLimit, r.options.StaleAfter))
	case status.Silent:
		status.State = report.MemberSilent
	}
	timeLeft := max(deadline.Sub(view.Now), 0)
	status.EvictionInSeconds = new(int64(timeLeft / time.Second))
	return status
}
