package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// missedOne is a silence, in seconds, that no member whose heartbeats get through has.
const missedOne = int64(antrea.HeartbeatInterval/time.Second) + 3

func (c *clusterSet) heard(id string) bool { return c.announced.Has(id) && !c.standings[id].Silent }

// unheard is false for a member that has only just joined, or is leaving, or is gone for all that is known.
func (c *clusterSet) unheard(id string) bool {
	if c.announced.Has(id) {
		return c.standings[id].Silent
	}
	if m := c.contextOf(id); m != nil {
		return m.Report != nil && m.Report.Warns(report.HeartbeatStopped)
	}
	return c.standings[id].Silent && c.standings[id].State != report.MemberLeaving
}

func (c *clusterSet) noneHeard() bool {
	return !slices.ContainsFunc(c.ids, func(id string) bool { return c.announced.Has(id) && c.standings[id].SilentSeconds < missedOne })
}

// heartbeats has the silences that no broken link explains.
func heartbeats(c *clusterSet) (problems []Problem) {
	if !c.readable() {
		return nil
	}
	var together []string
	for _, id := range c.ids {
		if m := c.contextOf(id); !c.unheard(id) {
			continue
		} else if m != nil {
			if _, broken := c.brokenLink(m); broken {
				continue
			}
		}
		if isHeld(c.standings[id]) {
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

	for _, f := range c.Leader.Report.Findings {
		if f.Reason == ClockSkew {
			problems = append(problems, Problem{Severity: Warning, Reason: ClockSkew, Cluster: f.Unit, Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, Message: f.Message,
				Remedy: comment("Set the clocks of the Nodes of " + f.Unit + ", as with NTP.")})
		}
	}
	return problems
}

func (c *clusterSet) silence(id string) Problem {
	standing := c.standings[id]
	problem := Problem{
		Severity: Fault, Cluster: id, Kind: antrea.AnnounceKind, Namespace: c.Leader.Namespace, Name: antrea.AnnounceName(id),
		Message: "the leader has not heard " + id + " for " + seconds(standing.SilentSeconds) + fate(standing), mayPass: true,
	}
	if !c.announced.Has(id) {
		problem.Message = "the leader has no announce of " + id + fate(standing)
	}
	switch m := c.contextOf(id); {
	case m == nil:
		problem.Reason = MemberSilent
		problem.Remedy = script(lines(comment("If "+id+" lives, add its context to --contexts to see why.")), c.evict(id))
	case strings.Contains(m.Set.Disconnected, "failed calling webhook"):
		problem.Reason, problem.Remedy = HeartbeatStopped, script(c.reviveLeader())
		problem.Message += "; it gets through, but the webhook of Antrea's leader controller does not answer"
	case m.Set.Disconnected != "":
		problem.Reason, problem.Remedy = TokenRefused, script(c.newToken(m))
		problem.Message += "; its heartbeats are refused: " + m.Set.Disconnected
	default:
		problem.Reason, problem.Remedy = HeartbeatStopped, script(revive(m))
		problem.Message += "; the cluster lives, so its antrea-mc-controller is down, or has stalled as it does when the ClusterSet's leader or Secret is edited"
	}
	return problem
}

func (c *clusterSet) fleetSilence(ids []string) Problem {
	var members []string
	for _, id := range ids {
		if m := c.contextOf(id); m != nil && m.Set.Disconnected == "" { // one that complains is running
			members = append(members, revive(m)...)
		}
	}
	if len(members) > 0 {
		members = append(lines(comment("If they are not heard within a minute, their own controllers have stopped:")), members...)
	}
	return Problem{
		Severity: Fault, Reason: leader.FleetSilent, Cluster: c.leaderName(), Remedy: script(c.reviveLeader(), members), mayPass: true,
		Message: fmt.Sprintf("%s fell silent together, so none is drained or evicted; Antrea's leader controller may be down, and its webhook then fails every heartbeat", some(ids)),
	}
}

func fate(standing report.Member) string {
	switch left := standing.EvictionInSeconds; {
	case standing.State == report.MemberProtected:
		return ", but it is protected from eviction"
	case left == nil:
		return ""
	case *left == 0:
		return ", and its eviction is due"
	default:
		return ", and its eviction is due in " + seconds(*left)
	}
}

func seconds(n int64) string { return report.Span(time.Duration(n) * time.Second) }

// some names the first few, and counts the rest.
func some(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
