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
	slices.SortStableFunc(members, func(a, b *Member) int { return cmp.Compare(a.Link.Fault, b.Link.Fault) })
	for _, m := range members {
		set := placeOf(m, sets)
		if set == nil {
			set = &Set{}
			sets = append(sets, set)
		}
		if set.Leader == nil && m.ID != "" && m.Link.Fault == Sound {
			set.Leader = s.newLeader(ctx, Seat{
				Context: UnknownContext, Role: leader.Name, Namespace: m.Link.Namespace, Cluster: m.Link.cluster, config: m.Link.config,
			}, m)
		}
		set.Members = append(set.Members, m)
		m.LeaderNamespace = otherNamespace(m, set.Leader)
		m.Judging = s.request.Tune(&m.Seat)
	}
	for _, set := range sets {
		slices.SortStableFunc(set.Members, func(a, b *Member) int { return cmp.Compare(a.ID, b.ID) })
		if set.hasUnmarkedAccount() {
			webhooks, _ := list(ctx, antrea.Webhooks(set.Leader.Cluster)) // a member's own complaint may still show it
			set.Leader.BindsIDs = slices.ContainsFunc(webhooks, func(w *antrea.Webhook) bool { return w.BindsIDs })
		}
	}
	return sets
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
	link := m.Link
	switch {
	case l != nil && l.Namespace != link.Namespace:
		return l.Namespace
	case l == nil && link.Fault == Forbidden && link.Token.Namespace != link.Namespace:
		return link.Token.Namespace
	}
	return ""
}

// kinship is how sure it is that a leader is a member's.
type kinship int

const (
	unrelated kinship = iota
	// likely rests on names, which two ClusterSets may share. No command is worded on it.
	likely
	proven
)

// placeOf returns the member's ClusterSet, or nil if it is none of these or could be several.
func placeOf(m *Member, sets []*Set) *Set {
	var candidates []*Set
	for _, set := range sets {
		switch kin := kinshipOf(m, set); kin {
		case proven:
			if l := set.Leader; l != nil && l.Through == nil && m.Link.Fault != Sound {
				m.LeaderContext, m.Link.SameCA = l.Context, sameCA(m.Link.config, l.config)
			}
			return set
		case likely:
			candidates = append(candidates, set)
		}
	}
	if len(candidates) != 1 {
		return nil
	}
	m.Link.SameCA = sameCA(m.Link.config, candidates[0].Leader.config)
	return candidates[0]
}

func kinshipOf(m *Member, set *Set) kinship {
	l, link := set.Leader, &m.Link
	switch {
	case m.ID == "":
		return unrelated
	case l == nil:
		if other := set.Members[0].Link; other.Server == link.Server && other.Namespace == link.Namespace {
			return proven
		}
		return unrelated
	case link.Fault != Sound && l.AccountOf(m) != nil: // even if its ClusterSet names another namespace
		return proven
	case l.Namespace != link.Namespace:
		return unrelated
	case l.Cluster.Server == link.Server,
		l.AccountOf(m) != nil,
		slices.ContainsFunc(l.Announces, func(a *antrea.Announce) bool {
			return slices.ContainsFunc(link.announces, func(seen *antrea.Announce) bool { return seen.UID == a.UID })
		}):
		return proven
	case len(link.announces) > 0 && len(l.Announces) > 0, !namedAlike(m.Set, l):
		return unrelated
	case sameCA(link.config, l.config):
		return likely
	case l.Accounts != nil && link.Token.AccountUID != "": // another cluster has issued the token
		return unrelated
	case slices.ContainsFunc(l.Announces, func(a *antrea.Announce) bool { return a.ClusterID == m.ID }):
		return likely
	}
	return unrelated
}

// namedAlike holds nothing against a leader whose ClusterSet is unknown.
func namedAlike(own *antrea.ClusterSet, l *Leader) bool {
	other := l.Set
	if l.Through != nil {
		other = l.Through.Set
	}
	return other == nil || other.Name == own.Name && other.LeaderID == own.LeaderID
}

func sameCA(link, leader *rest.Config) bool {
	files := rest.CopyConfig(leader)
	return len(link.CAData) > 0 && rest.LoadTLSFiles(files) == nil && bytes.Equal(bytes.TrimSpace(files.CAData), link.CAData)
}
