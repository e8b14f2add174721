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

// DoubtAboutSources says why a repair of the set's Writable participants may miss a source. It is empty if
// every context was read and none is skipped, or if those that are left out are not the leader and not heard.
func (s *Survey) DoubtAboutSources(set *Set) string {
	if set.Leader != nil && set.Leader.announcesErr != nil {
		return "it is unknown which members the leader hears: " + set.Leader.announcesErr.Error()
	}
	participants, skipped := set.Writable()
	if len(skipped) == 0 && len(s.Failures) == 0 {
		return ""
	}
	leftOut := set.firstNotAmong(participants)
	if leftOut == "" {
		return ""
	}
	return leftOut + " cannot be repaired, since a source may be missing there; leave out its context to go on"
}

// firstNotAmong names the leader, or a member that it hears, if that is none of the participants. Else it is empty.
func (s *Set) firstNotAmong(participants []*Participant) string {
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
