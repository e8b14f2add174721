package causes

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// foldIntoEmptyLeader makes one problem of all that members report of a leader that has lost its exports and imports.
func foldIntoEmptyLeader(s *model.Set, problems []*Problem) []*Problem {
	isHold := func(p *Problem) bool { return p.Reason == member.EmptyLeader && p.Cluster != s.Leader.Name }
	firstHold := slices.IndexFunc(problems, isHold)
	isFromMember := func(export *antrea.Export) bool { return export.Kind.FromMember() }
	if firstHold < 0 || s.InMemberController || slices.ContainsFunc(s.Leader.Exports, isFromMember) {
		return problems
	}

	empty := &Problem{
		Severity: checks.SeverityProblem,
		Reason:   member.EmptyLeader,
		Cluster:  s.Leader.Name,
		Stage:    checks.RestoreExports,
		Line:     problems[firstHold].Line,
	}
	effects, problems := partition(problems, func(p *Problem) bool {
		isOtherHold := p.Reason == member.LeaderRebuilt || p.Reason == stale.MassDeletion
		isLostExport := p.Reason == checks.Missing && p.OfExport
		return isHold(p) || isOtherHold || isLostExport
	})
	var holders []string
	for _, effect := range effects {
		empty.Add(effect.Impact)
		if isHold(effect) {
			holders = append(holders, effect.Cluster)
		}
	}
	empty.Message = "namespace " + s.Leader.Namespace + " on the leader has no export or import from any member, " +
		"as after a rebuild; mcgc holds what was imported on " + model.FirstFew(holders)
	empty.Remedy = remedy.RefillLeader(s, s.Member(holders[0]).Cluster)
	return append(problems, empty)
}
