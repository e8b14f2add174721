package checks

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/member"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

const (
	// DuplicateClusterID means that two of the contexts are different clusters with one ID, or that a member has
	// the hold of that name.
	DuplicateClusterID = member.DuplicateClusterID
	// AmbiguousID means that the leader would refuse a new announce of the member, for the ID of another.
	AmbiguousID = "AmbiguousID"
)

var identities = &Check{
	Title:    "Cluster IDs are distinct",
	InLeader: true,
	reasons:  []string{DuplicateClusterID, AmbiguousID},
	needs:    []need{needContexts, needAccounts},
	find:     findSharedIDs,
}

func findSharedIDs(s *model.Set) (problems []*Problem) {
	accounts := indexAccounts(s.Leader.Accounts)
	for _, m := range s.Members {
		if len(m.Clusters) > 1 {
			problems = append(problems, duplicateID(m))
		}
		if account := accounts.ambiguousWith(m.ID); account != nil && m.Announced {
			problems = append(problems, ambiguousID(m, account))
		}
	}
	return problems
}

func duplicateID(m *model.Member) *Problem {
	byJoinTime := func(a, b *model.MemberCluster) int { return a.ClusterSet.Created.Compare(b.ClusterSet.Created) }
	clusters := slices.SortedStableFunc(slices.Values(m.Clusters), byJoinTime)
	var contexts []string
	for _, c := range clusters {
		contexts = append(contexts, c.Context)
	}
	return &Problem{
		Reason:  DuplicateClusterID,
		Cluster: m.ID,
		Object:  clusterSetObject(clusters[len(clusters)-1]),
		Message: fmt.Sprintf("contexts %s are different clusters with the one ID %s, "+
			"so they overwrite and delete each other's exports", model.FirstFew(contexts), m.ID),
		Remedy: remedy.KeepOneCluster(clusters),
		Impact: Impact{Breaks: servedBy(m.ID)},
	}
}

// accountIndex has the ServiceAccounts that are marked for a member: by that ID, and by each of its dashPrefixes.
type accountIndex struct {
	byID, byPrefix map[string]*antrea.Account
}

func indexAccounts(accounts []*antrea.Account) accountIndex {
	index := accountIndex{map[string]*antrea.Account{}, map[string]*antrea.Account{}}
	for _, account := range slices.Backward(accounts) { // backwards, so that the first account wins
		index.byID[account.ClusterID] = account
		for _, prefix := range dashPrefixes(account.ClusterID) {
			index.byPrefix[prefix] = account
		}
	}
	return index
}

// dashPrefixes returns a and a-b for a-b-c.
func dashPrefixes(id string) (prefixes []string) {
	for i := 1; i < len(id); i++ {
		if id[i] == '-' {
			prefixes = append(prefixes, id[:i])
		}
	}
	return prefixes
}

// ambiguousWith returns an account for which a v2.7 leader would not create the member's announce again, or nil.
func (index accountIndex) ambiguousWith(id string) *antrea.Account {
	for _, prefix := range dashPrefixes(id) {
		if account := index.byID[prefix]; account != nil {
			return account
		}
	}
	return index.byPrefix[id]
}

func ambiguousID(m *model.Member, account *antrea.Account) *Problem {
	return &Problem{
		Severity: SeverityWarning,
		Reason:   AmbiguousID,
		Cluster:  m.ID,
		Object:   Object{"ServiceAccount", account.Namespace, account.Name},
		Message: fmt.Sprintf("%s could not return from an eviction: ServiceAccount %s is marked for %s, and "+
			"Antrea v2.7 refuses a new announce if one ID begins with the other and a dash",
			m.ID, account.Name, account.ClusterID),
		Remedy: remedy.Advice("Give one of the two another ID, or delete that ServiceAccount if it is not in use. " +
			"Until then, name " + m.ID + " in --keep-members."),
	}
}
