package check

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/internal/survey"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// ExplainMember follows a member from its ClusterSet to its announce, its exports and its imports.
func (r *Result) ExplainMember(id string) *Explanation {
	return r.explain("member "+id, func(set *Set) ([]Link, []Problem) {
		c := set.facts
		problems := only(set.Problems, func(p Problem) bool {
			return p.Cluster == id || p.Reason == leader.FleetSilent && isHeld(c.standings[id])
		})
		if !slices.Contains(c.ids, id) && len(problems) == 0 {
			return nil, nil
		}

		var chain []Link
		for _, m := range c.contexts[id] {
			membership := Link{Cluster: id, Kind: "ClusterSet", Namespace: m.Namespace, Name: m.Set.Name, State: Whole, Detail: "context " + m.Context + ", leader " + m.Link.Server}
			secret := Link{Cluster: id, Kind: "Secret", Namespace: m.Namespace, Name: m.Set.Secret, State: Whole, Detail: "the leader accepts its token"}
			if m.Link.Fault != survey.Sound {
				secret.State, secret.Detail = Unknown, m.Link.Err.Error()
			}
			chain = append(chain, blame(membership, problems, with(id, DuplicateClusterID, ClusterSetMismatch, LeaderUnreachable)), blame(secret, problems, with(id, TokenRefused, LeaderUntrusted)))
		}
		if c.readable() {
			chain = append(chain, c.standingOf(id, problems)...)
		}
		for _, m := range c.contexts[id] {
			if m.Report != nil {
				chain = append(chain, tally(Link{Cluster: id, Kind: "imports"}, imported(m.Report), problems, false))
			}
		}
		return chain, problems
	})
}

func (c *clusterSet) standingOf(id string, problems []Problem) []Link {
	standing, onLeader := c.standings[id], Link{Cluster: c.leaderName(), Namespace: c.Leader.Namespace, State: Absent}
	announce, gateway, exports := onLeader, onLeader, onLeader

	announce.Kind, announce.Name = antrea.AnnounceKind, antrea.AnnounceName(id)
	if c.announced.Has(id) {
		announce.State, announce.Detail = Whole, "heard "+seconds(standing.SilentSeconds)+" ago"
	}
	if c.unheard(id) {
		announce.State = Broken
	}
	announce.Next = c.prospect(id)

	gateway.Kind, gateway.Name = "ResourceImport", antrea.ClusterInfoName(id)
	if imported := c.importsNamed[gateway.Name]; imported != nil && imported.Content != nil && imported.Content.ClusterInfo != nil {
		gateway.State, gateway.Detail = Whole, "Service CIDR "+imported.Content.ClusterInfo.ServiceCIDR
		for _, address := range imported.Content.ClusterInfo.Gateways {
			gateway.Detail += ", Gateway " + address.IP
		}
	}

	exports.Kind, exports.Namespace = "exports", ""
	return []Link{announce, blame(gateway, problems, with(id, CIDROverlap, NoGateway)),
		tally(exports, fmt.Sprintf("%d standing, %d drained, %d parked", standing.Exports, standing.Drained, standing.Parked), problems, true)}
}

// tally is the link for all of a member's exports, or all of its imports.
func tally(link Link, detail string, problems []Problem, ofExport bool) Link {
	link.State, link.Detail = Whole, detail
	if faults := Count(only(problems, func(p Problem) bool {
		return (len(p.touches) > 0 || p.unit != "") && (p.ofExport || p.Reason == ExportConflict) == ofExport
	}), Fault); faults > 0 {
		link.State, link.Detail = Broken, detail+"; "+report.Count(faults, "problem")+" below"
	}
	return link
}

func imported(sweep *report.Report) string {
	live := 0
	for _, rule := range []string{"acnp", "service", "service-import", "endpoints", "cluster-info", "label-identity"} {
		live += sweep.Rules[rule][report.Live]
	}
	return report.Count(live, "object") + " in order"
}

// prospect says what the leader role will do about a member that is not heard, and when.
func (c *clusterSet) prospect(id string) string {
	standing, controller := c.standings[id], c.Leader.Published
	switch {
	case standing.Parked > 0 && !c.announced.Has(id):
		return "mcgc puts its exports back if it returns"
	case !standing.Silent:
		return ""
	case standing.State == report.MemberProtected:
		return "mcgc neither drains nor evicts it, as it was told"
	case isHeld(standing):
		return "mcgc neither drains nor evicts it while " + leader.FleetSilent + " holds"
	}
	when := "now"
	if left := standing.EvictionInSeconds; left != nil && *left > 0 {
		when = "in " + seconds(*left)
	}
	switch {
	case controller == nil:
		return fmt.Sprintf("no controller has published its settings here; one with --stale-after=%s evicts it %s", c.Leader.AsLeader.StaleAfter, when)
	case standing.Drained == 0 && controller.Flags["drain-after"] != "0s":
		return fmt.Sprintf("the controller drains what others can serve after %s of silence, and evicts it %s", controller.Flags["drain-after"], when)
	}
	return fmt.Sprintf("the controller evicts it %s, after a grace of %s", when, controller.Flags["grace"])
}
