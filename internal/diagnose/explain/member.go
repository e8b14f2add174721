package explain

import (
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Member follows a member from its ClusterSet to its announce, its exports and its imports.
func Member(s *model.Set, all []checks.Problem, id string) Trace {
	m := s.Member(id)
	problems := problemList(all).where(func(p *checks.Problem) bool {
		holdsMember := p.Reason == leader.FleetSilent && m.Held()
		return p.Cluster == id || holdsMember || s.Leader.IsDead && s.Has(id)
	})
	if !s.Has(id) && len(problems) == 0 {
		return Trace{}
	}

	var chain []Link
	for _, c := range m.Clusters {
		chain = append(chain, clusterSetLink(c, problems), secretLink(c, problems))
	}
	if l := s.Leader; l.Readable {
		chain = append(chain, announceLink(l, m), gatewayLink(l, m, problems), exportsLink(l, m, problems))
	}
	for _, c := range m.Clusters {
		if c.Judged {
			chain = append(chain, importsLink(c, problems))
		}
	}
	return Trace{Chain: chain, Problems: problems}
}

func clusterSetLink(c *model.MemberCluster, problems problemList) Link {
	link := Link{
		Cluster:   c.ID,
		Kind:      "ClusterSet",
		Namespace: c.Namespace,
		Name:      c.ClusterSet.Name,
		State:     OK,
		Detail:    "context " + c.Context + ", leader " + c.Connection.Server,
	}
	link.markProblem(problems.on(c.ID, checks.DuplicateClusterID, checks.ClusterSetMismatch, checks.LeaderUnreachable))
	return link
}

func secretLink(c *model.MemberCluster, problems problemList) Link {
	link := Link{
		Cluster:   c.ID,
		Kind:      "Secret",
		Namespace: c.Namespace,
		Name:      c.ClusterSet.Secret,
		State:     OK,
		Detail:    "the leader accepts its token",
	}
	if c.Connection.State != model.Connected {
		link.State = Unknown
		link.Detail = c.Connection.Err.Error()
	}
	link.markProblem(problems.on(c.ID, checks.TokenRefused, checks.LeaderUntrusted, checks.RestartNeeded))
	return link
}

func announceLink(l *model.Leader, m *model.Member) Link {
	link := leaderLink(l, antrea.AnnounceKind, antrea.AnnounceName(m.ID), Absent)
	if m.Announced {
		link.State = OK
		link.Detail = "heard " + display.Span(m.Silence()) + " ago"
	}
	if m.Unheard() {
		link.State = Broken
	}
	link.Next = nextForMember(l, m)
	return link
}

func gatewayLink(l *model.Leader, m *model.Member, problems problemList) Link {
	link := leaderLink(l, "ResourceImport", antrea.ClusterInfoName(m.ID), Absent)
	imported := l.ImportsByName[link.Name]
	hasClusterInfo := imported != nil && imported.Content != nil && imported.Content.ClusterInfo != nil
	if hasClusterInfo {
		link.State = OK
		link.Detail = "Service CIDR " + imported.Content.ClusterInfo.ServiceCIDR
		for _, address := range imported.Content.ClusterInfo.Gateways {
			link.Detail += ", Gateway " + address.IP
		}
	}
	link.markProblem(problems.on(m.ID, checks.CIDROverlap, checks.NoGateway))
	return link
}

func exportsLink(l *model.Leader, m *model.Member, problems problemList) Link {
	detail := fmt.Sprintf("%d standing, %d drained, %d parked", m.Status.Exports, m.Status.Drained, m.Status.Parked)
	ofExports := problems.where(func(p *checks.Problem) bool { return p.IsAboutObjects() && p.OfExport })
	return summaryLink(l.Name, "exports", detail, ofExports)
}

func importsLink(c *model.MemberCluster, problems problemList) Link {
	live := 0
	for _, rule := range member.ImportRuleNames() {
		live += c.Report.Rules[rule][report.Live]
	}
	ofImports := problems.where(func(p *checks.Problem) bool { return p.IsAboutObjects() && !p.OfExport })
	return summaryLink(c.ID, "imports", display.Count(live, "object")+" in order", ofImports)
}

// summaryLink stands for all of a member's exports, or for all of its imports.
func summaryLink(cluster, kind, detail string, problems problemList) Link {
	link := Link{Cluster: cluster, Kind: kind, State: OK, Detail: detail}
	if faults := checks.Count(problems, checks.SeverityProblem); faults > 0 {
		link.State = Broken
		link.Detail += "; " + display.Count(faults, "problem") + " below"
	}
	return link
}
