package survey

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// group puts each member with its leader. Addresses alone cannot tell: a member and
// an operator often reach one leader by different ones.
func (s *Survey) group(ctx context.Context, leaders []*Leader, members []*Member) (sets []*Set) {
	for _, l := range leaders {
		sets = append(sets, &Set{Leader: l})
	}
	// A token that works can stand in for the leader's context, also for the members whose own does not.
	connectedFirst := func(a, b *Member) int { return cmp.Compare(a.Connection.State, b.Connection.State) }
	slices.SortStableFunc(members, connectedFirst)
	for _, m := range members {
		set := findSet(m, sets)
		if set == nil {
			set = &Set{}
			sets = append(sets, set)
		}
		if set.Leader == nil && m.ID != "" && m.Connection.State == Connected {
			set.Leader = s.newLeader(ctx, Participant{
				Context:   UnknownContext,
				Login:     Login{Kubeconfig: m.Login.Kubeconfig, Context: UnknownContext},
				Role:      leader.Name,
				Namespace: m.Connection.Namespace,
				Cluster:   m.Connection.cluster,
				config:    m.Connection.config,
			}, m)
		}
		set.Members = append(set.Members, m)
		m.LeaderNamespace = otherNamespace(m, set.Leader)
		m.Options = s.request.OptionsFor(&m.Participant)
	}
	for _, set := range sets {
		slices.SortStableFunc(set.Members, func(a, b *Member) int { return cmp.Compare(a.ID, b.ID) })
		if set.hasUnmarkedAccount() {
			s.readWebhooks(ctx, set.Leader)
		}
	}
	return sets
}

// readWebhooks does without the right to list them: a member's own complaint may still show that the leader binds IDs.
func (s *Survey) readWebhooks(ctx context.Context, l *Leader) {
	webhooks, err := list(ctx, antrea.Webhooks(l.Cluster))
	l.BindsIDs = slices.ContainsFunc(webhooks, func(w *antrea.Webhook) bool { return w.BindsIDs })
	if unexpected(err) != nil {
		note := l.Context + ": it is unknown whether it requires a member's ID on its ServiceAccount: " + err.Error()
		s.Notes = append(s.Notes, note)
	}
}

func (s *Set) hasUnmarkedAccount() bool {
	return s.Leader != nil && slices.ContainsFunc(s.Members, func(m *Member) bool {
		account := s.Leader.AccountOf(m)
		return account != nil && account.ClusterID != m.ID
	})
}

// otherNamespace returns the namespace that the member's ClusterSet should name, if it does not.
// Antrea keeps a member's ServiceAccount in the leader's namespace, so the token shows that too.
func otherNamespace(m *Member, l *Leader) string {
	conn := m.Connection
	switch {
	case l != nil && l.Namespace != conn.Namespace:
		return l.Namespace
	case l == nil && conn.State == Forbidden && conn.Token.Namespace != conn.Namespace:
		return conn.Token.Namespace
	}
	return ""
}

// match is how sure it is that a leader is a member's.
type match int

const (
	unrelated match = iota
	// likely rests on names, which two ClusterSets may share, so no command is built on it.
	likely
	proven
)

// findSet returns the member's ClusterSet, or nil if it is none of these or could be several.
// It also records on the member what the match shows about its connection to the leader.
func findSet(m *Member, sets []*Set) *Set {
	var candidates []*Set
	for _, set := range sets {
		switch matchSet(m, set) {
		case proven:
			leaderHasContext := set.Leader != nil && set.Leader.ViaMember == nil
			if leaderHasContext && m.Connection.State != Connected {
				m.LeaderLogin = set.Leader.Login
				m.Connection.SameCA = sameCA(m.Connection.config, set.Leader.config)
			}
			return set
		case likely:
			candidates = append(candidates, set)
		}
	}
	if len(candidates) != 1 {
		return nil
	}
	m.Connection.SameCA = sameCA(m.Connection.config, candidates[0].Leader.config)
	return candidates[0]
}

func matchSet(m *Member, set *Set) match {
	if m.ID == "" {
		return unrelated
	}
	if set.Leader != nil {
		return matchLeader(m, set.Leader)
	}
	// No command reaches a leader that cannot be read, so names and a CA are proof enough here.
	other := set.Members[0]
	if other.ID == "" || other.Connection.Namespace != m.Connection.Namespace {
		return unrelated
	}
	hasSameNames := other.ClusterSet.Name == m.ClusterSet.Name && other.ClusterSet.LeaderID == m.ClusterSet.LeaderID
	hasSameServer := other.Connection.Server == m.Connection.Server
	if hasSameServer || hasSameNames && sameCA(m.Connection.config, other.Connection.config) {
		return proven
	}
	return unrelated
}

// findDeadLeader returns the set's DeadContext, or "".
func (s *Set) findDeadLeader(down []Context) string {
	if s.Leader != nil {
		return ""
	}
	for _, context := range down {
		leadsThere := func(m *Member) bool {
			conn := m.Connection
			return m.ID != "" && (conn.config.Host == context.Config.Host || sameCA(conn.config, context.Config))
		}
		if slices.ContainsFunc(s.Members, leadsThere) {
			return context.Name
		}
	}
	return ""
}

// matchLeader weighs the evidence from the strongest to the weakest.
func matchLeader(m *Member, l *Leader) match {
	conn := &m.Connection
	issuedToken := l.AccountOf(m) != nil
	bothShowAnnounces := len(conn.announces) > 0 && len(l.Announces) > 0
	switch {
	case len(conn.announces) == 0 && issuedToken: // even if its ClusterSet names another namespace
		return proven
	case l.Namespace != conn.Namespace:
		return unrelated
	case l.Cluster.Server == conn.Server, issuedToken, shareAnnounce(l.Announces, conn.announces):
		return proven
	case bothShowAnnounces, !namedAlike(m.ClusterSet, l):
		return unrelated
	case sameCA(conn.config, l.config):
		return likely
	case l.Accounts != nil && conn.Token.AccountUID != "": // another cluster has issued the token
		return unrelated
	case slices.ContainsFunc(l.Announces, func(a *antrea.Announce) bool { return a.ClusterID == m.ID }):
		return likely
	}
	return unrelated
}

// shareAnnounce reports whether two lists have an announce with the same UID, and so come from one cluster.
func shareAnnounce(these, those []*antrea.Announce) bool {
	return slices.ContainsFunc(these, func(a *antrea.Announce) bool {
		return slices.ContainsFunc(those, func(b *antrea.Announce) bool { return a.UID == b.UID })
	})
}

// namedAlike compares the names in two ClusterSets. It is true if the leader's ClusterSet is unknown.
func namedAlike(own *antrea.ClusterSet, l *Leader) bool {
	other := l.ClusterSet
	if l.ViaMember != nil {
		other = l.ViaMember.ClusterSet
	}
	if other == nil {
		return true
	}
	return other.Name == own.Name && other.LeaderID == own.LeaderID
}

func sameCA(conn, leader *rest.Config) bool {
	files := rest.CopyConfig(leader)
	if len(conn.CAData) == 0 {
		return false
	}
	if err := rest.LoadTLSFiles(files); err != nil {
		return false
	}
	return bytes.Equal(bytes.TrimSpace(files.CAData), conn.CAData)
}
