package check

import (
	"encoding/json"
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/survey"
)

func mismatch(m *survey.Member, message string, remedy []string) Problem {
	return Problem{
		Severity: Fault, Reason: ClusterSetMismatch, Cluster: m.ID,
		Kind: "ClusterSet", Namespace: m.Namespace, Name: m.Set.Name,
		Message: message, Remedy: script(remedy),
	}
}

func wrongNamespace(m *survey.Member) Problem {
	message := fmt.Sprintf("the ClusterSet of %s has spec.namespace %s, but its ServiceAccount on the leader is in %s",
		m.ID, m.Link.Namespace, m.LeaderNamespace)
	namespace, _ := json.Marshal(m.LeaderNamespace) // a string always encodes
	patch := kubectlOn(&m.Participant).Command("patch", "clustersets."+antrea.Group, m.Set.Name,
		"--type=merge", "-p", `{"spec":{"namespace":`+string(namespace)+`}}`)
	return mismatch(m, message, restartAfter(m, patch))
}

// namesOtherSet reports whether the leader refuses the member's announce for the names in it. No token helps then.
func (c *clusterSet) namesOtherSet(m *survey.Member) bool {
	if c.Leader == nil || c.Leader.Set == nil || c.announced.Has(m.ID) {
		return false
	}
	return m.Set.Name != c.Leader.Set.Name || m.Set.LeaderID != c.Leader.Set.LeaderID
}

func (c *clusterSet) wrongSet(m *survey.Member) Problem {
	right := c.Leader.Set
	message := fmt.Sprintf("the ClusterSet of %s has metadata.name %s and spec.leaders[0].clusterID %s, "+
		"but the leader's has %s and %s", m.ID, m.Set.Name, m.Set.LeaderID, right.Name, right.LeaderID)
	return mismatch(m, message, lines(comment("Have "+m.ID+" join again, with the leader's values.")))
}
