package survey

import (
	"context"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file makes the Set that a controller has in its caches. It sends no request to the leader.

// LeaderController makes the Sets of a leader's controller.
type LeaderController struct {
	Self Participant
	Role *leader.Role
}

// Pending completes a Set. It does not touch the role, so it may run beside the next sweep.
type Pending func(context.Context) (*Set, error)

// Take begins a Set with a leader and no member. The view is nil if the sweep has failed before it read anything.
func (c *LeaderController) Take(view *mirror.View, sweep *report.Report) Pending {
	l := &Leader{Participant: c.Self}
	l.Report = sweep
	if view != nil {
		l.Inventory = c.Role.Inventory(*view)
	}
	return func(context.Context) (*Set, error) { return &Set{Leader: l}, nil }
}

// MemberController makes the Sets of a member's controller, one at a time.
type MemberController struct {
	Self Participant
	Role *member.Role

	// setup outlasts a check, so that the CRD's schema is not read for each.
	setup Setup
}

// Take begins a Set with that one member. Completing it reads the member's Secret and its Setup.
// The view is nil if the sweep has failed before it read anything.
func (c *MemberController) Take(view *mirror.View, sweep *report.Report) Pending {
	m := &Member{Participant: c.Self, Setup: c.setup}
	m.FollowUp.RestartCost.Unknown = true
	m.Report = sweep
	var seen member.LeaderView
	if view != nil {
		seen = c.Role.LeaderView(*view)
	}
	if seen.Readable {
		m.Inventory = c.Role.Inventory(*view)
		m.FollowUp = c.Role.FollowUp(*view, sweep)
	}
	return func(ctx context.Context) (*Set, error) { return c.complete(ctx, m, seen) }
}

func (c *MemberController) complete(ctx context.Context, m *Member, seen member.LeaderView) (*Set, error) {
	set := &Set{Members: []*Member{m}}
	access, err := c.Role.Access(ctx)
	if err != nil {
		return nil, err
	}
	if access == nil || access.ClusterSet == nil {
		// Without a ClusterSet nothing is asked of Antrea, so only the sweep's findings count.
		m.Inventory = member.Inventory{}
		return set, nil
	}

	m.ID = access.ClusterID
	m.ClusterSet = access.ClusterSet
	m.Connection = untriedConnection(access)
	if seen.Cluster == nil { // the sweep has failed, or the ClusterSet was made after it
		return set, nil
	}
	if access.SecretErr == nil {
		m.Connection.record(seen.Err)
	}
	set.Leader = leaderOf(m, seen)
	if seen.Readable {
		m.readSetup(ctx, seen.Imports)
		c.setup = m.Setup
	}
	return set, nil
}

// leaderOf has a report in which the member is the only one, since it knows of no other's heartbeat.
func leaderOf(m *Member, seen member.LeaderView) *Leader {
	sweep := report.New(leader.Name, true)
	sweep.Members = []report.Member{{
		ClusterID:     m.ID,
		SilentSeconds: int64(seen.Silence.Seconds()),
		Silent:        m.Report.Warns(report.HeartbeatStopped),
	}}
	return &Leader{
		Participant: Participant{
			Context:   UnknownContext,
			Role:      leader.Name,
			Namespace: m.Connection.Namespace,
			Cluster:   seen.Cluster,
			Options:   m.Options,
			Report:    sweep,
		},
		ViaMember: m,
		Inventory: leader.Inventory{
			Readable:  seen.Readable,
			Announces: seen.Announces,
			Exports:   seen.Exports,
			Imports:   seen.Imports,
		},
	}
}
