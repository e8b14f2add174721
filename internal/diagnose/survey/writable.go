package survey

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
)

// Writable returns the participants that a repair may write to. It also says why it leaves out the others.
func (s *Set) Writable() (participants []*Participant, skipped []string) {
	if s.Leader != nil && s.Leader.ViaMember == nil {
		participants = append(participants, &s.Leader.Participant)
	}
	for _, m := range s.Members {
		hasSameID := func(other *Member) bool { return other != m && other.ID == m.ID }
		var why string
		switch {
		case m.ID == "": // it is in no ClusterSet
			continue
		case slices.ContainsFunc(s.Members, hasSameID):
			why = "another cluster has its ID too, and each would delete the other's exports"
		case m.LeaderNamespace != "":
			why = "its ClusterSet names another namespace than its leader's"
		case m.Connection.State != Connected && m.LeaderLogin == (Login{}):
			why = "its leader cannot be read with its token, and no context is known to be that leader's"
		default:
			participants = append(participants, &m.Participant)
			continue
		}
		skipped = append(skipped, "context "+m.Context+" is not repaired: "+why)
	}
	return participants, skipped
}

// FirstNotAmong names the leader, or a member that it hears, if that is none of the participants. Else it is empty.
func (s *Set) FirstNotAmong(participants []*Participant) string {
	if s.Leader == nil || !slices.Contains(participants, &s.Leader.Participant) {
		return "the leader"
	}
	for _, announce := range s.Leader.Announces {
		isAmong := slices.ContainsFunc(s.Members, func(m *Member) bool {
			return m.ID == announce.ClusterID && slices.Contains(participants, &m.Participant)
		})
		silence := s.Leader.Cluster.Now().Sub(announce.LastSignOfLife())
		if heartbeat.IsHeard(silence) && !isAmong {
			return "member " + announce.ClusterID
		}
	}
	return ""
}

// NameOf returns a member's ID, or the leader's context.
func (s *Set) NameOf(participant *Participant) string {
	for _, m := range s.Members {
		if &m.Participant == participant {
			return m.ID
		}
	}
	return participant.Context
}
