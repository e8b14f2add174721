package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

func (c *clusterSet) heard(id string) bool { return c.announced.Has(id) && !c.statuses[id].Silent }

// unheard is false for a member that has only just joined, or is leaving, or is gone for all that is known.
func (c *clusterSet) unheard(id string) bool {
	if c.announced.Has(id) {
		return c.statuses[id].Silent
	}
	if m := c.contextOf(id); m != nil {
		return m.Report != nil && m.Report.Warns(report.HeartbeatStopped)
	}
	return c.statuses[id].Silent && c.statuses[id].State != report.MemberLeaving
}

func (c *clusterSet) noneHeard() bool {
	return !slices.ContainsFunc(c.ids, func(id string) bool {
		silence := time.Duration(c.statuses[id].SilentSeconds) * time.Second
		return c.announced.Has(id) && !heartbeat.IsLate(silence)
	})
}

// heartbeats finds the silences that no broken connection explains, and the members whose clocks are off.
func heartbeats(c *clusterSet) (problems []Problem) {
	if !c.readable() {
		return nil
	}
	var together []string
	for _, id := range c.ids {
		if !c.unheard(id) {
			continue
		}
		if m := c.contextOf(id); m != nil {
			if _, broken := c.brokenConnection(m); broken {
				continue
			}
		}
		if isHeld(c.statuses[id]) {
			together = append(together, id)
		} else {
			problems = append(problems, c.silence(id))
		}
	}
	if len(together) == 1 {
		problems = append(problems, c.silence(together[0]))
	} else if len(together) > 1 {
		problems = append(problems, c.fleetSilence(together))
	}

	return append(problems, c.clockSkews()...)
}

func (c *clusterSet) clockSkews() (problems []Problem) {
	for _, f := range c.Leader.Report.Findings {
		if f.Reason == ClockSkew {
			problems = append(problems, Problem{
				Severity:  SeverityWarning,
				Reason:    ClockSkew,
				Cluster:   f.Unit,
				Kind:      f.Kind,
				Namespace: f.Namespace,
				Name:      f.Name,
				Message:   f.Message,
				Remedy:    comment("Set the clocks of the Nodes of " + f.Unit + ", as with NTP."),
			})
		}
	}
	return problems
}

func (c *clusterSet) silence(id string) Problem {
	status := c.statuses[id]
	problem := Problem{
		Severity:       SeverityProblem,
		Cluster:        id,
		Kind:           antrea.AnnounceKind,
		Namespace:      c.Leader.Namespace,
		Name:           antrea.AnnounceName(id),
		Message:        "the leader has not heard " + id + " for " + seconds(status.SilentSeconds),
		atRisk:         c.servedBy(id),
		mayBeTransient: true,
	}
	if !c.announced.Has(id) {
		problem.Message = "the leader has no announce of " + id
	}
	problem.Message += c.evictionSuffix(id)

	m := c.contextOf(id)
	if m == nil {
		advice := comment("If " + id + " lives, add its context to --contexts to see why.")
		problem.Reason = MemberSilent
		problem.Remedy = script(lines(advice), c.evict(id))
		return problem
	}

	complaint := m.ClusterSet.Disconnected
	switch {
	case strings.Contains(complaint, "Unknown ClusterSet ID"):
		problem.Reason = ClusterSetMismatch
		problem.Remedy = comment("Add the leader's context to --contexts to compare the two ClusterSets.")
		problem.Message += "; the leader has refused the name of its ClusterSet, " + m.ClusterSet.Name
	case strings.Contains(complaint, "failed calling webhook") && c.noneHeard():
		problem.Reason = HeartbeatStopped
		problem.Remedy = script(c.reviveLeader())
		problem.Message += "; no member is heard, so the webhook of Antrea's leader controller may be down" +
			firstError(m)
	case strings.Contains(complaint, "denied the request"):
		problem.Reason = TokenRefused
		problem.Remedy = script(c.newToken(m))
		problem.Message += "; Antrea's webhook may not take its token" + firstError(m)
	case complaint != "":
		advice := comment("If that way is open, its controller has stopped, or runs with an old Secret:")
		problem.Reason = HeartbeatStopped
		problem.Remedy = script(openNetwork(m), lines(advice), revive(m))
		problem.Message += "; the cluster lives" + firstError(m)
	default:
		problem.Reason = HeartbeatStopped
		problem.Remedy = script(revive(m))
		problem.Message += "; the cluster lives, so its antrea-mc-controller is down, " +
			"or has stalled as it does when the ClusterSet's leader or Secret is edited"
	}
	return problem
}

func (c *clusterSet) fleetSilence(ids []string) Problem {
	var reviveMembers []string
	for _, id := range ids {
		// A controller that reports a disconnect is running, and needs no restart.
		if m := c.contextOf(id); m != nil && m.ClusterSet.Disconnected == "" {
			reviveMembers = append(reviveMembers, revive(m)...)
		}
	}
	if len(reviveMembers) > 0 {
		advice := comment("If they are not heard within a minute, their own controllers have stopped:")
		reviveMembers = append(lines(advice), reviveMembers...)
	}
	ifDead := "For those that really are dead: " + c.Leader.LeaderCommand("drain", ids...)
	return Problem{
		Severity: SeverityProblem,
		Reason:   leader.FleetSilent,
		Cluster:  c.leaderName(),
		Remedy:   script(c.reviveLeader(), reviveMembers, lines(comment(ifDead))),
		Message: fmt.Sprintf("%s fell silent together, so none is drained or evicted; "+
			"Antrea's leader controller may be down, and its webhook then fails every heartbeat", nameFirstFew(ids)),
		stopsLeader:    true,
		mayBeTransient: true,
	}
}

func (c *clusterSet) evictionSuffix(id string) string {
	status := c.statuses[id]
	controller := c.Leader.Published
	left := status.EvictionInSeconds
	switch {
	case status.State == report.MemberProtected:
		return ", but it is protected from eviction"
	case left == nil, controller != nil && controller.Health.Broken():
		return ""
	case *left == 0:
		return ", and its eviction is due"
	default:
		return ", and its eviction is due in " + seconds(*left)
	}
}

func seconds(n int64) string { return display.Span(time.Duration(n) * time.Second) }

func nameFirstFew(names []string) string { return display.FirstFew(names, 5) }
