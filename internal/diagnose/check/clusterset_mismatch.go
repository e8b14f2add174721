package check

import (
	"encoding/json"
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

func mismatch(m *survey.Member, message string, remedy []string) Problem {
	problem := aboutClusterSet(m, ClusterSetMismatch)
	problem.Message = message
	problem.Remedy = script(remedy)
	return problem
}

// leaderClusterSet finds a ClusterSet that names no way to a leader, and does not make its cluster the leader either.
func (c *clusterSet) leaderClusterSet() []Problem {
	if c.Leader == nil || c.Leader.ClusterSet == nil {
		return nil
	}
	set := c.Leader.ClusterSet
	hasOwnID := set.ClusterID != "" // up to v1.12 a ClusterClaim has it
	if set.LeaderID != "" && (!hasOwnID || set.ClusterID == set.LeaderID) {
		return nil
	}
	return []Problem{{
		Severity:  SeverityProblem,
		Reason:    ClusterSetMismatch,
		Cluster:   c.leaderName(),
		Kind:      "ClusterSet",
		Namespace: set.Namespace,
		Name:      set.Name,
		Message: fmt.Sprintf("%s has spec.clusterID %q and spec.leaders[0].clusterID %q, so it is no leader's; "+
			"it has no server and no secret, so it is no member's", set, set.ClusterID, set.LeaderID),
		Remedy: comment("Create it again. A leader's has its own ID in both; a member's has a server and a secret."),
	}}
}

func wrongNamespace(m *survey.Member) Problem {
	message := fmt.Sprintf("the ClusterSet of %s has spec.namespace %s, but its ServiceAccount on the leader is in %s",
		m.ID, m.Connection.Namespace, m.LeaderNamespace)
	namespace, _ := json.Marshal(m.LeaderNamespace) // a string always encodes
	patch := kubectlOn(&m.Participant).Command("patch", "clustersets."+antrea.Group, m.ClusterSet.Name,
		"--type=merge", "-p", `{"spec":{"namespace":`+string(namespace)+`}}`)
	return mismatch(m, message, restartAfter(m, patch))
}

// namesOtherSet reports whether the leader refuses the member's announce for the names in it. No token helps then.
func (c *clusterSet) namesOtherSet(m *survey.Member) bool {
	if c.Leader == nil || c.Leader.ClusterSet == nil {
		return false
	}
	return m.ClusterSet.Name != c.Leader.ClusterSet.Name || m.ClusterSet.LeaderID != c.Leader.ClusterSet.LeaderID
}

func (c *clusterSet) wrongSet(m *survey.Member) Problem {
	right := c.Leader.ClusterSet
	message := fmt.Sprintf("the ClusterSet of %s has metadata.name %s and spec.leaders[0].clusterID %s, "+
		"but the leader's has %s and %s", m.ID, m.ClusterSet.Name, m.ClusterSet.LeaderID, right.Name, right.LeaderID)
	return mismatch(m, message, lines(comment("Have "+m.ID+" join again, with the leader's values.")))
}
