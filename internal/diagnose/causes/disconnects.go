package causes

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// disconnectReasons are the reasons for which a member that lives may be cut off from its leader.
var disconnectReasons = []string{
	checks.HeartbeatStopped, checks.TokenRefused, checks.LeaderUntrusted, checks.LeaderUnreachable,
	checks.RestartNeeded, checks.ClusterSetMismatch,
}

func isDisconnect(s *model.Set, p *Problem) bool {
	return slices.Contains(disconnectReasons, p.Reason) && s.Member(p.Cluster).Unheard()
}

// foldIntoDisconnects replaces the drift on a disconnected member with a count, in the problem that says why it is
// disconnected. Antrea catches up on most of it once it reconnects, and the next check reports the rest.
func foldIntoDisconnects(s *model.Set, problems []*Problem) []*Problem {
	all, _ := partition(problems, func(p *Problem) bool { return isDisconnect(s, p) })
	disconnects := byCluster(all)
	effects, problems := partition(problems, func(p *Problem) bool {
		return isDrift(p) && disconnects[p.Cluster] != nil
	})
	for id, backlog := range byCluster(effects) {
		for _, cause := range disconnects[id] {
			cause.Message += "; it has fallen behind on " + display.Count(len(backlog), "object")
			for _, effect := range backlog {
				cause.Endangers = append(cause.Endangers, effect.Scopes()...)
			}
		}
	}
	return problems
}
