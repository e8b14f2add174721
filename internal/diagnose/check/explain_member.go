package check

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// ExplainMember follows a member from its ClusterSet to its announce, its exports and its imports.
func (r *Result) ExplainMember(id string) *Explanation {
	return r.explain("member "+id, func(set *Set) ([]Link, []Problem) {
		c := set.indexed
		problems := filter(set.Problems, func(p Problem) bool {
			holdsMember := p.Reason == leader.FleetSilent && isHeld(c.statuses[id])
			return p.Cluster == id || holdsMember
		})
		if !slices.Contains(c.ids, id) && len(problems) == 0 {
			return nil, nil
		}

		var chain []Link
		for _, m := range c.contexts[id] {
			chain = append(chain, clusterSetLink(m, problems), secretLink(m, problems))
		}
		if c.readable() {
			chain = append(chain, c.announceLink(id), c.gatewayLink(id, problems), c.exportsLink(id, problems))
		}
		for _, m := range c.contexts[id] {
			if m.Report != nil {
				imports := Link{Cluster: id, Kind: "imports"}
				chain = append(chain, summaryLink(imports, countLiveImports(m.Report), problems, false))
			}
		}
		return chain, problems
	})
}

func clusterSetLink(m *survey.Member, problems []Problem) Link {
	link := Link{
		Cluster:   m.ID,
		Kind:      "ClusterSet",
		Namespace: m.Namespace,
		Name:      m.ClusterSet.Name,
		State:     OK,
		Detail:    "context " + m.Context + ", leader " + m.Connection.Server,
	}
	return withProblem(link, problems, hasReason(m.ID, DuplicateClusterID, ClusterSetMismatch, LeaderUnreachable))
}

func secretLink(m *survey.Member, problems []Problem) Link {
	link := Link{
		Cluster:   m.ID,
		Kind:      "Secret",
		Namespace: m.Namespace,
		Name:      m.ClusterSet.Secret,
		State:     OK,
		Detail:    "the leader accepts its token",
	}
	if m.Connection.State != survey.Connected {
		link.State = Unknown
		link.Detail = m.Connection.Err.Error()
	}
	return withProblem(link, problems, hasReason(m.ID, TokenRefused, LeaderUntrusted, RestartNeeded))
}

func (c *clusterSet) absentOnLeader(kind, name string) Link {
	return Link{Cluster: c.leaderName(), Kind: kind, Namespace: c.Leader.Namespace, Name: name, State: Absent}
}

func (c *clusterSet) announceLink(id string) Link {
	link := c.absentOnLeader(antrea.AnnounceKind, antrea.AnnounceName(id))
	if c.announced.Has(id) {
		link.State = OK
		link.Detail = "heard " + seconds(c.statuses[id].SilentSeconds) + " ago"
	}
	if c.unheard(id) {
		link.State = Broken
	}
	link.Next = c.nextForMember(id)
	return link
}

func (c *clusterSet) gatewayLink(id string, problems []Problem) Link {
	link := c.absentOnLeader("ResourceImport", antrea.ClusterInfoName(id))
	imported := c.importsNamed[link.Name]
	hasClusterInfo := imported != nil && imported.Content != nil && imported.Content.ClusterInfo != nil
	if hasClusterInfo {
		link.State = OK
		link.Detail = "Service CIDR " + imported.Content.ClusterInfo.ServiceCIDR
		for _, address := range imported.Content.ClusterInfo.Gateways {
			link.Detail += ", Gateway " + address.IP
		}
	}
	return withProblem(link, problems, hasReason(id, CIDROverlap, NoGateway))
}

func (c *clusterSet) exportsLink(id string, problems []Problem) Link {
	status := c.statuses[id]
	detail := fmt.Sprintf("%d standing, %d drained, %d parked", status.Exports, status.Drained, status.Parked)
	return summaryLink(Link{Cluster: c.leaderName(), Kind: "exports"}, detail, problems, true)
}

// summaryLink completes the link that stands for all of a member's exports, or for all of its imports.
func summaryLink(link Link, detail string, problems []Problem, ofExport bool) Link {
	relevant := filter(problems, func(p Problem) bool {
		isAboutObjects := len(p.affected) > 0 || p.noun != ""
		isAboutExports := p.ofExport || p.Reason == ExportConflict
		return isAboutObjects && isAboutExports == ofExport
	})
	link.State = OK
	link.Detail = detail
	if faults := Count(relevant, SeverityProblem); faults > 0 {
		link.State = Broken
		link.Detail += "; " + display.Count(faults, "problem") + " below"
	}
	return link
}

func countLiveImports(sweep *report.Report) string {
	live := 0
	for _, rule := range member.ImportRuleNames() {
		live += sweep.Rules[rule][report.Live]
	}
	return display.Count(live, "object") + " in order"
}

// nextForMember says what the leader role will do about a member that is not heard, and when.
func (c *clusterSet) nextForMember(id string) string {
	status := c.statuses[id]
	controller := c.Leader.Published
	isAway := status.Silent || status.Parked > 0
	switch {
	case status.State == report.MemberMaintenance:
		return "mcgc does not evict it until it is undrained"
	case isAway && controller != nil && controller.Health.Broken():
		return brokenControllerDoesNothing(controller)
	case status.Parked > 0 && !c.announced.Has(id):
		return "mcgc puts its exports back if it returns"
	case !status.Silent:
		return ""
	case status.State == report.MemberProtected:
		return "mcgc neither drains nor evicts it, as it was told"
	case isHeld(status):
		return "mcgc neither drains nor evicts it while " + leader.FleetSilent + " holds"
	}
	when := "now"
	if left := status.EvictionInSeconds; left != nil && *left > 0 {
		when = "in " + seconds(*left)
	}
	switch {
	case controller == nil:
		return fmt.Sprintf("no controller has published its settings here; one with --stale-after=%s evicts it %s, "+
			"and by default drains what others can serve before that", c.Leader.AsLeader.StaleAfter, when)
	case status.Drained == 0 && controller.Flags["drain-after"] != "0s":
		return fmt.Sprintf("the controller drains what others can serve after %s of silence, and evicts it %s",
			controller.Flags["drain-after"], when)
	}
	return fmt.Sprintf("the controller evicts it %s, after a grace of %s", when, controller.Flags["grace"])
}
