package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// expectedInMaintenance are the reasons that an upgrade or a repair of a member may well give.
var expectedInMaintenance = []string{MemberSilent, HeartbeatStopped, LeaderUnreachable, NoGateway}

func (c *clusterSet) inMaintenance(id string) bool {
	if c.statuses[id].State == report.MemberMaintenance {
		return true
	}
	// A member's controller has only the marks on its exports to go by.
	m := c.contextOf(id)
	return c.ofMemberController && m != nil && m.Report != nil && m.Report.InMaintenance
}

// foldIntoMaintenance gives each member in maintenance one warning, in place of the problems that are to be expected.
func (c *clusterSet) foldIntoMaintenance(problems []Problem) []Problem {
	for _, id := range c.ids {
		if !c.inMaintenance(id) {
			continue
		}
		warning := c.maintenance(id)
		var meanwhile []string
		problems = slices.DeleteFunc(problems, func(p Problem) bool {
			isExpected := p.Cluster == id && slices.Contains(expectedInMaintenance, p.Reason)
			if isExpected {
				meanwhile = append(meanwhile, p.Message)
				warning.absorb(&p)
			}
			return isExpected
		})
		mayNotAnswer := len(meanwhile) > 0 || c.unheard(id)
		if mayNotAnswer && !c.ofMemberController {
			warning.atRisk = c.servedBy(id)
			if services := c.servedOnlyBy(id); len(services) > 0 {
				meanwhile = append(meanwhile, "no other member that is heard serves "+nameFirstFew(services))
			}
		}
		if dead := c.deadContexts[id]; dead != "" {
			meanwhile = append(meanwhile, "context "+dead+", which is taken to be its own, does not answer")
		}
		if len(meanwhile) > 0 {
			warning.Message += "; meanwhile " + strings.Join(meanwhile, "; ")
		}
		problems = append(problems, warning)
	}
	return problems
}

// servedOnlyBy names the Services that the member gets traffic for, and that no other member which is heard does.
func (c *clusterSet) servedOnlyBy(id string) (services []string) {
	covers := func(other *antrea.Export) bool {
		return other.ClusterID != id && getsTraffic(other) && c.heard(other.ClusterID)
	}
	for _, export := range c.endpoints[id] {
		if getsTraffic(export) && !slices.ContainsFunc(c.offering[export.Offers], covers) {
			services = append(services, targetOf(export.Offers).String())
		}
	}
	slices.Sort(services)
	return services
}

func (c *clusterSet) maintenance(id string) Problem {
	warning := Problem{
		Severity:   SeverityWarning,
		Reason:     Maintenance,
		Cluster:    id,
		Kind:       antrea.AnnounceKind,
		Name:       antrea.AnnounceName(id),
		Message:    id + " is in maintenance",
		checkIndex: slices.IndexFunc(checks, func(check check) bool { return check.title == nobodyIsAway }),
	}
	if c.ofMemberController {
		return warning
	}
	warning.Namespace = c.Leader.Namespace
	warning.Message += ", and gets no traffic for " + display.Count(c.statuses[id].Drained, "Service")
	advice := comment("When the work is done, this gives it its traffic back:")
	remedy := lines(advice, c.Leader.LeaderCommand("undrain", id))

	due := 0
	for _, f := range c.Leader.Report.Findings {
		if f.Unit == id && f.Outcome == report.WouldDrain {
			due++
		}
	}
	if due > 0 {
		warning.Message += fmt.Sprintf(", but still does for %d more that others serve", due)
		advice = comment("A leader controller keeps it drained. This drains it once more:")
		remedy = lines(advice, c.Leader.LeaderCommand("drain", id))
	}
	if c.lacksLeaderController() {
		warning.Message += "; no leader controller of mcgc runs, so this may have been forgotten when that was removed"
	}
	warning.Remedy = script(c.leaderHint(), remedy)
	return warning
}

// lacksLeaderController is false where that cannot be told, and in that controller's own checks.
func (c *clusterSet) lacksLeaderController() bool {
	l := c.Leader
	wasRead := l.Place.Cluster != nil && l.PublishedErr == nil
	return wasRead && (l.Published == nil || l.Published.Health.State == published.Down)
}

// claimDeadContexts returns the failures that no maintenance explains. A cluster that is down cannot say which member
// it is. So it counts as one in maintenance if it has that member's name, or if no other cluster lacks a context.
func (c *clusterSet) claimDeadContexts(failures []survey.Failure, isOnlySet bool) []survey.Failure {
	var away []string
	othersHaveContexts := isOnlySet && c.readable() && c.Leader.ViaMember == nil
	for _, id := range c.ids {
		switch {
		case c.contexts[id] != nil:
		case !c.announced.Has(id) && c.statuses[id].Exports == 0: // only its order is left
		case c.inMaintenance(id):
			away = append(away, id)
		default:
			othersHaveContexts = false
		}
	}

	c.deadContexts = map[string]string{}
	failures = slices.DeleteFunc(failures, func(f survey.Failure) bool {
		at := slices.Index(away, f.Context)
		if f.IsDown && at >= 0 {
			c.deadContexts[f.Context] = f.Context
			away = slices.Delete(away, at, at+1)
		}
		return f.IsDown && at >= 0
	})
	isDown := func(f survey.Failure) bool { return f.IsDown }
	down := slices.DeleteFunc(slices.Clone(failures), func(f survey.Failure) bool { return !f.IsDown })
	if !othersHaveContexts || len(down) > len(away) {
		return failures
	}
	for i, f := range down {
		c.deadContexts[away[i]] = f.Context
	}
	return slices.DeleteFunc(failures, isDown)
}

// offerDrain is for a member that is heard, and whose Services others cannot reach.
func (c *clusterSet) offerDrain(id string) []string {
	if c.Leader == nil || c.ofMemberController {
		return nil
	}
	// As a comment, since it is instead of the remedy above it, and not after that.
	return slices.Concat(c.leaderHint(), lines(
		comment("If it cannot have a Gateway soon: "+c.Leader.LeaderCommand("drain", id)),
		comment("mcgc does not do that by itself: "+id+" then sends its own clients to members that it cannot reach."),
	))
}
