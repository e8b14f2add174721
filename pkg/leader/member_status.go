package leader

import (
	"maps"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// describe adds each member's status to the report.
func (r *Role) describe(view mirror.View, members []*member, sweep *report.Report) {
	sweep.Members = r.memberStatuses(view, members)
	for _, m := range members {
		if r.savedByTimerRestart(m, view.Now) && r.memberStatus(view, m).State == report.MemberSilent {
			sweep.Note("a silence may have been the leader's fault, " +
				"so those still silent get a full --stale-after from when that was over")
		}
	}
	if view.Err(r.parked.Shards.Collection) == nil {
		for shard := range r.parked.Shards.All(view) {
			if shard.Problem != nil {
				sweep.Fail(shard.Problem.Error())
			}
		}
	}
	isHeld := func(m report.Member) bool { return m.State == report.MemberHeld }
	if !sweep.Holding(FleetSilent) && slices.ContainsFunc(sweep.Members, isHeld) {
		sweep.Note(fleetMessage(len(r.fleet.together), len(inService(members))))
	}
}

// memberStatuses also has the members of which only parked exports or an order are left. It is sorted by ID.
func (r *Role) memberStatuses(view mirror.View, members []*member) (statuses []report.Member) {
	described := map[string]report.Member{}
	for _, m := range members {
		described[m.Name] = r.memberStatus(view, m)
	}
	if len(members) > 0 {
		for export := range r.exports.Under(view, antrea.AnyDrained) {
			if m, known := described[export.ClusterID]; known {
				m.Drained++
				described[export.ClusterID] = m
			}
		}
	}
	r.describeOrdered(view, described)
	r.describeParked(view, described)
	for _, id := range slices.Sorted(maps.Keys(described)) {
		statuses = append(statuses, described[id])
	}
	return statuses
}

func (r *Role) describeOrdered(view mirror.View, described map[string]report.Member) {
	if view.Err(r.orders.Collection) != nil {
		return
	}
	for order := range r.orders.All(view) {
		_, known := described[order.ClusterID]
		if !known && order.Problem == nil && order.Action == orders.Drain {
			described[order.ClusterID] = report.Member{ClusterID: order.ClusterID, State: report.MemberMaintenance}
		}
	}
}

func (r *Role) describeParked(view mirror.View, described map[string]report.Member) {
	if view.Err(r.parked.Shards.Collection) != nil {
		return
	}
	for shard := range r.parked.Shards.All(view) {
		if shard.Problem != nil || !shard.Expires.After(view.Now) {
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
	case m.inMaintenance:
		status.State = report.MemberMaintenance
		return status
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
