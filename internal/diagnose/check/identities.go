package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// identities checks that each ID stands for one member.
func identities(c *clusterSet) (problems []Problem) {
	for _, id := range c.ids {
		if duplicates := c.contexts[id]; len(duplicates) > 1 {
			problems = append(problems, duplicateID(duplicates))
		}
	}
	return append(problems, c.ambiguousIDs()...)
}

// duplicateID asks all but the first cluster to leave. Leaving deletes the announce, and with it the exports of the
// cluster that stays, so the remedy ends with a repair there.
func duplicateID(duplicates []*survey.Member) Problem {
	byJoinTime := func(a, b *survey.Member) int { return a.ClusterSet.Created.Compare(b.ClusterSet.Created) }
	duplicates = slices.SortedStableFunc(slices.Values(duplicates), byJoinTime)
	first, last := duplicates[0], duplicates[len(duplicates)-1]

	contexts := []string{first.Context}
	remedy := lines(comment("Take out all but the first to join. Join them again with IDs and tokens of their own."))
	for _, later := range duplicates[1:] {
		contexts = append(contexts, later.Context)
		remedy = append(remedy, leave(later)...)
	}
	return Problem{
		Severity:  SeverityProblem,
		Reason:    DuplicateClusterID,
		Cluster:   first.ID,
		Kind:      "ClusterSet",
		Namespace: last.Namespace,
		Name:      last.ClusterSet.Name,
		Message: fmt.Sprintf("contexts %s are different clusters with the one ID %s, "+
			"so they overwrite and delete each other's exports", nameFirstFew(contexts), first.ID),
		Remedy:      script(remedy, lines("sleep 15", first.RepairCommand)),
		unreachable: []string{first.ID},
	}
}

// ambiguousIDs finds the members whose announce a v2.7 leader would not create again, though it takes its heartbeats.
func (c *clusterSet) ambiguousIDs() (problems []Problem) {
	for _, id := range sets.List(c.announced) {
		pairsWithID := func(account *antrea.Account) bool {
			other := account.ClusterID
			return other != "" && (strings.HasPrefix(other, id+"-") || strings.HasPrefix(id, other+"-"))
		}
		at := slices.IndexFunc(c.accounts(), pairsWithID)
		if at < 0 {
			continue
		}
		account := c.accounts()[at]
		problems = append(problems, Problem{
			Severity:  SeverityWarning,
			Reason:    AmbiguousID,
			Cluster:   id,
			Kind:      "ServiceAccount",
			Namespace: account.Namespace,
			Name:      account.Name,
			Message: fmt.Sprintf("%s could not return from an eviction: ServiceAccount %s is marked for %s, and "+
				"Antrea v2.7 refuses a new announce if one ID begins with the other and a dash",
				id, account.Name, account.ClusterID),
			Remedy: comment("Give one of the two another ID, or delete that ServiceAccount if it is not in use. " +
				"Until then, name " + id + " in --keep-members."),
		})
	}
	return problems
}
