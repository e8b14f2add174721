package survey

import "slices"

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

// NameOf returns a member's ID, or the leader's context.
func (s *Set) NameOf(participant *Participant) string {
	for _, m := range s.Members {
		if &m.Participant == participant {
			return m.ID
		}
	}
	return participant.Context
}
