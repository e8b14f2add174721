package checks

import (
	"strings"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const (
	// HeartbeatStopped means that the member's cluster answers, but the leader does not hear it.
	HeartbeatStopped = report.HeartbeatStopped
	// MemberSilent means that the leader does not hear a member, and no context that answers shows why.
	MemberSilent = report.ReasonMemberSilent
	// ClockSkew means that the member's heartbeats bear a time far from the leader's.
	ClockSkew = report.ReasonClockSkew
)

var heartbeats = &Check{
	Title:    "Members are heard",
	InLeader: true,
	InMember: true,
	reasons:  []string{HeartbeatStopped, MemberSilent, ClockSkew, leader.FleetSilent, ClusterSetMismatch, TokenRefused},
	needs:    []need{needLeader},
	find:     findSilences,
}

// findSilences finds those that no broken connection explains, and the members whose clocks are off.
func findSilences(s *model.Set) (problems []*Problem) {
	if !s.Leader.Readable {
		return nil
	}
	var together []*model.Member
	for _, m := range s.Members {
		switch {
		case !m.Unheard():
		case m.Cluster != nil && brokenConnection(s, m.Cluster) != nil:
		case m.Held():
			together = append(together, m)
		default:
			problems = append(problems, silence(s, m))
		}
	}
	if len(together) == 1 {
		problems = append(problems, silence(s, together[0]))
	} else if len(together) > 1 {
		problems = append(problems, fleetSilence(s.Leader, together))
	}
	return append(problems, clockSkews(s.Leader)...)
}

func silence(s *model.Set, m *model.Member) *Problem {
	message := "the leader has not heard " + m.ID + " for " + display.Span(m.Silence())
	if !m.Announced {
		message = "the leader has no announce of " + m.ID
	}
	problem := &Problem{
		Reason:   HeartbeatStopped,
		Cluster:  m.ID,
		Object:   announceObject(s, m),
		Message:  message + evictionClause(s.Leader, m),
		Impact:   Impact{Endangers: servedBy(m.ID)},
		Evidence: stillThere,
	}
	c := m.Cluster
	if c == nil {
		problem.Reason = MemberSilent
		problem.Remedy = remedy.TakeOut(s.Leader, m)
		if m.DeadContext != "" {
			problem.Message += "; its context does not answer either"
		}
		return problem
	}

	complaint := c.ClusterSet.Disconnected
	switch {
	case strings.Contains(complaint, "Unknown ClusterSet ID"):
		problem.Reason = ClusterSetMismatch
		problem.Message += "; the leader has refused the name of its ClusterSet, " + c.ClusterSet.Name
		problem.Remedy = remedy.Advice("Add the leader's context to --contexts to compare the two ClusterSets.")
	case strings.Contains(complaint, "failed calling webhook") && s.NoneHeard:
		problem.Message += "; no member is heard, so the webhook of Antrea's leader controller may be down" +
			firstError(c)
		problem.Remedy = remedy.ReviveLeader(s.Leader)
	case strings.Contains(complaint, "denied the request"):
		problem.Reason = TokenRefused
		problem.Message += "; Antrea's webhook may not take its token" + firstError(c)
		problem.Remedy = remedy.NewToken(c)
	case complaint != "":
		problem.Message += "; the cluster lives" + firstError(c)
		advice := remedy.Advice("If that way is open, its controller has stopped, or runs with an old Secret:")
		problem.Remedy = remedy.Script(remedy.OpenNetwork(c), advice, remedy.Revive(c))
	default:
		problem.Message += "; the cluster lives, so its antrea-mc-controller is down, " +
			"or has stalled as it does when the ClusterSet's leader or Secret is edited"
		problem.Remedy = remedy.Revive(c)
	}
	return problem
}

// evictionClause ends a sentence on a silent member. It promises nothing in the name of a broken controller.
func evictionClause(l *model.Leader, m *model.Member) string {
	left, isKnown := m.TimeToEviction()
	switch {
	case m.Status.State == report.MemberProtected:
		return ", but it is protected from eviction"
	case !isKnown, l.ControllerIsBroken():
		return ""
	case left == 0:
		return ", and its eviction is due"
	}
	return ", and its eviction is due in " + display.Span(left)
}

func fleetSilence(l *model.Leader, members []*model.Member) *Problem {
	return &Problem{
		Reason:  leader.FleetSilent,
		Cluster: l.Name,
		Message: model.FirstFew(model.IDs(members)) + " fell silent together, so none is drained or evicted; " +
			"Antrea's leader controller may be down, and its webhook then fails every heartbeat",
		Remedy:   remedy.ReviveFleet(l, members),
		Evidence: stillThere,
	}
}

func clockSkews(l *model.Leader) (problems []*Problem) {
	for _, f := range l.Report.Findings {
		if f.Reason == ClockSkew {
			problems = append(problems, &Problem{
				Severity: SeverityWarning,
				Reason:   ClockSkew,
				Cluster:  f.Unit,
				Object:   Object{f.Kind, f.Namespace, f.Name},
				Message:  f.Message,
				Remedy:   remedy.Advice("Set the clocks of the Nodes of " + f.Unit + ", as with NTP."),
			})
		}
	}
	return problems
}
