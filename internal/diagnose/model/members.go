package model

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// timeToJoin is generous. Antrea begins to export and import 10 to 30 s after a ClusterSet appears.
const timeToJoin = time.Minute

// index gathers what the leader and the member clusters show of each member.
func (s *Set) index(announces []*antrea.Announce) {
	s.byID = map[string]*Member{}
	s.requests = sync.OnceValue(s.findRequests)
	s.Name = s.findName()

	for _, c := range s.Clusters {
		c.Member = s.record(c.ID)
		c.Member.Clusters = append(c.Member.Clusters, c)
		c.indexExportNames()
		if s.Leader.Readable && c.Compared {
			s.Compared = append(s.Compared, c)
		}
	}
	if s.Leader.Readable {
		for _, status := range s.Leader.Report.Members {
			s.record(status.ClusterID).Status = status
		}
	}
	for id, m := range s.byID {
		if id != "" {
			s.Members = append(s.Members, m)
		}
	}
	slices.SortFunc(s.Members, compareIDs)

	for _, announce := range announces {
		if !announce.Terminating() {
			m := s.record(announce.ClusterID)
			m.Announced = true
			m.Joined = announce.Created
		}
	}
	for _, m := range s.Members {
		if len(m.Clusters) == 1 {
			m.Cluster = m.Clusters[0]
			m.Cluster.Complete = m.Cluster.wasReadWhole() && len(m.Cluster.Report.Errors) == 0
		}
		m.Joining = s.isJoining(m)
		m.InMaintenance = s.isInMaintenance(m)
	}
	s.NoneHeard = !slices.ContainsFunc(s.Members, (*Member).isOnTime)
	s.indexNetwork()
}

// record returns the member with that ID, and adds it if it is new.
func (s *Set) record(id string) *Member {
	if s.byID[id] == nil {
		s.byID[id] = &Member{ID: id}
	}
	return s.byID[id]
}

func compareIDs(a, b *Member) int { return cmp.Compare(a.ID, b.ID) }

func (s *Set) findName() string {
	if s.Leader.ClusterSet != nil {
		return s.Leader.ClusterSet.Name
	}
	if len(s.Clusters) > 0 && s.Clusters[0].ClusterSet != nil {
		return s.Clusters[0].ClusterSet.Name
	}
	return ""
}

func (s *Set) isJoining(m *Member) bool {
	if c := m.Cluster; c != nil {
		isNew := c.Now.Sub(c.ClusterSet.Created) < timeToJoin
		return isNew && !c.ClusterSet.Ready
	}
	return m.Announced && s.Leader.Now.Sub(m.Joined) < timeToJoin
}

func (s *Set) isInMaintenance(m *Member) bool {
	if s.InMemberController { // it has only the marks on its exports to go by
		return m.Cluster != nil && m.Cluster.Report.InMaintenance
	}
	return m.Status.State == report.MemberMaintenance
}

// Member returns the member with that ID. Of one that is unknown, it has only the ID.
func (s *Set) Member(id string) *Member {
	if m := s.byID[id]; m != nil {
		return m
	}
	return &Member{ID: id}
}

// Has reports whether the ID is that of one of the Members.
func (s *Set) Has(id string) bool {
	_, found := slices.BinarySearchFunc(s.Members, id, func(m *Member, id string) int { return cmp.Compare(m.ID, id) })
	return found
}

// AllClusters returns the leader, if it was found, and then the member clusters.
func (s *Set) AllClusters() (clusters []*Cluster) {
	if s.Leader.Found {
		clusters = append(clusters, &s.Leader.Cluster)
	}
	for _, c := range s.Clusters {
		clusters = append(clusters, &c.Cluster)
	}
	return clusters
}

func (m *Member) isOnTime() bool { return m.Announced && !heartbeat.IsLate(m.Silence()) }

// Silence is the time since the member's last heartbeat.
func (m *Member) Silence() time.Duration { return time.Duration(m.Status.SilentSeconds) * time.Second }

// Heard reports whether the leader is known to hear the member.
func (m *Member) Heard() bool { return m.Announced && !m.Status.Silent }

// Unheard is false for a member that has only just joined, or is leaving, or is gone for all that is known.
func (m *Member) Unheard() bool {
	switch {
	case m.Announced:
		return m.Status.Silent
	case m.Cluster != nil:
		return m.Cluster.Report.Warns(report.HeartbeatStopped)
	}
	return m.Status.Silent && m.Status.State != report.MemberLeaving
}

// Held reports whether FleetSilent keeps the member from being drained or evicted.
func (m *Member) Held() bool { return m.Status.State == report.MemberHeld }

// Gone reports whether the leader has at most an order or parked exports of the member.
func (m *Member) Gone() bool { return !m.Announced && m.Status.Exports == 0 }

// TimeToEviction is known only for a member that the leader role may evict.
func (m *Member) TimeToEviction() (left time.Duration, isKnown bool) {
	if m.Status.EvictionInSeconds == nil {
		return 0, false
	}
	return time.Duration(*m.Status.EvictionInSeconds) * time.Second, true
}

// Unread reports whether the member has a context, through which not all of its objects could be read.
func (m *Member) Unread() bool { return m.Cluster != nil && !m.Cluster.wasReadWhole() }

func (c *MemberCluster) wasReadWhole() bool { return c.Compared && c.Inventory.Incomplete == nil }

// LeaderNotReached reports whether nothing that answered from here, at the member's address for it, was the leader.
// A certificate that the leader's own CA does not pass is that of another server at the same address.
func (c *MemberCluster) LeaderNotReached() bool {
	isOtherServer := c.Connection.State == Untrusted && c.Connection.SameCA
	return c.Connection.State == Unreachable || isOtherServer
}

// ControllerIsBroken reports whether mcgc's controller on the cluster is known to be down or failing.
func (c *Cluster) ControllerIsBroken() bool {
	return c.Controller != nil && c.Controller.Health.Broken()
}

// IDs names the members.
func IDs(members []*Member) (ids []string) {
	for _, m := range members {
		ids = append(ids, m.ID)
	}
	return ids
}
