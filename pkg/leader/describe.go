package leader

import (
	"maps"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// describe adds each member's standing to the report.
func (r *Role) describe(view mirror.View, members []*member, sweep *report.Report) {
	described := map[string]report.Member{}
	for _, m := range members {
		described[m.Name] = r.standing(view, m)
		if described[m.Name].State == report.MemberSilent && r.onlyReprieved(m, view.Now) {
			sweep.Note("members that fell silent together are being heard again, so those still silent get a full --stale-after from then")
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

	if !sweep.Holding(FleetSilent) && slices.ContainsFunc(sweep.Members, func(m report.Member) bool { return m.State == report.MemberHeld }) {
		sweep.Note(fleetMessage(len(r.fleet.together), len(members)))
	}
}

func (r *Role) standing(view mirror.View, m *member) report.Member {
	silence := max(view.Now.Sub(m.lastHeard), 0)
	standing := report.Member{
		ClusterID: m.Name, State: report.MemberLive, Exports: len(m.exports),
		LastHeard: m.lastHeard.UTC(), SilentSeconds: int64(silence / time.Second), Silent: silence >= r.options.silentAfter(),
	}
	deadline := r.deadline(m)
	switch {
	case r.protection(m) != "":
		standing.State = report.MemberProtected
		return standing
	case m.leaving():
		standing.State, deadline = report.MemberLeaving, view.Now
	case r.fleet.together.Has(m.Name) && silence < fleetPatience:
		standing.State, deadline = report.MemberHeld, m.lastHeard.Add(max(fleetPatience, r.options.StaleAfter))
	case standing.Silent:
		standing.State = report.MemberSilent
	}
	standing.EvictionInSeconds = new(int64(max(deadline.Sub(view.Now), 0) / time.Second))
	return standing
}
