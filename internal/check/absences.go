package check

import (
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// absences has what is left on the leader of members that are away.
func absences(c *clusterSet) (problems []Problem) {
	if !c.readable() {
		return nil
	}
	l := c.Leader
	warn := func(reason, id, message string, remedy ...string) Problem {
		return Problem{Severity: Warning, Reason: reason, Cluster: id, Kind: antrea.AnnounceKind, Namespace: l.Namespace, Name: antrea.AnnounceName(id),
			Message: message, Remedy: script(remedy[:1], c.leaderHint(), remedy[1:]), mayPass: true}
	}
	for _, id := range c.ids {
		standing := c.standings[id]
		if standing.Drained > 0 {
			problems = append(problems, warn(Drained, id, fmt.Sprintf("%s gets no traffic for %s that others serve", id, report.Count(standing.Drained, "Service")),
				comment("That ends with its next heartbeat. To end every drain now, stop the controller that drains, and run:"), l.Once("--undrain", "--skip-rules=member,resource-import")))
		}
		parked := fmt.Sprintf("%s of %s are parked until %s", report.Count(standing.Parked, "export"), id, standing.ParkedUntil.Format(time.RFC3339))
		if standing.Parked > 0 && c.heard(id) {
			problems = append(problems, warn(Parked, id, parked+", though it is back", comment("A leader controller puts them back at once. Without one:"), l.Once("--skip-rules=member,resource-import")))
		} else if standing.Parked > 0 {
			problems = append(problems, warn(Parked, id, parked, comment("They are put back if it returns. If it will not:"), l.Evict(id)))
		}
	}

	for _, account := range l.Accounts {
		if _, known := c.standings[account.ClusterID]; account.ClusterID != "" && !known && c.contexts[account.ClusterID] == nil {
			problems = append(problems, Problem{
				Severity: Warning, Reason: LeftoverAccess, Cluster: account.ClusterID, Kind: "ServiceAccount", Namespace: account.Namespace, Name: account.Name,
				Message: account.ClusterID + " is no member, but " + account.Leftover(), Remedy: script(lines(comment("Unless it has yet to join:")), kubectlOn(&l.Seat).Revoke(account)),
			})
		}
	}
	return problems
}
