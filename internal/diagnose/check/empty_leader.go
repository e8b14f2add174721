package check

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// foldIntoEmptyLeader makes one problem of all that members report of a leader that has lost its exports and imports.
func (c *clusterSet) foldIntoEmptyLeader(problems []Problem) []Problem {
	isHold := func(p Problem) bool { return p.Reason == member.EmptyLeader && p.Cluster != c.leaderName() }
	exportsAnything := slices.ContainsFunc(c.exports, func(e *antrea.Export) bool { return e.Kind.FromMember() })
	if c.ofMemberController || exportsAnything || !slices.ContainsFunc(problems, isHold) {
		return problems
	}

	first := problems[slices.IndexFunc(problems, isHold)]
	empty := Problem{
		Severity:   SeverityProblem,
		Reason:     member.EmptyLeader,
		Cluster:    c.leaderName(),
		checkIndex: first.checkIndex,
		stage:      restoreExports,
	}
	var holders []string
	problems = slices.DeleteFunc(problems, func(p Problem) bool {
		if isHold(p) {
			holders = append(holders, p.Cluster)
		}
		isOtherHold := p.Reason == member.LeaderRebuilt || p.Reason == stale.MassDeletion
		follows := isHold(p) || isOtherHold || p.Reason == Missing && p.ofExport
		if follows {
			empty.absorb(&p)
		}
		return follows
	})
	empty.Message = "namespace " + c.Leader.Namespace + " on the leader has no export or import from any member, " +
		"as after a rebuild; mcgc holds what was imported on " + nameFirstFew(holders)
	empty.Remedy = script(c.refillLeader(c.contextOf(holders[0])))
	return append(problems, empty)
}

// refillLeader takes the policies from one member, which may be nil. It skips the rules for imports, and so
// deletes none of what is held.
func (c *clusterSet) refillLeader(source *survey.Member) []string {
	remedy := lines(
		comment("Check that this is the right leader. Restart no member's Antrea: it would delete what is held."),
	)
	if source != nil {
		remedy = append(remedy, c.applyPolicies(source, "This gives the leader every policy that "+source.ID+
			" has and the leader lacks. Then each member exports again.")...)
	}
	for _, m := range c.compared() {
		remedy = append(remedy, m.OnceCommand("--repair", "--skip-rules="+strings.Join(member.ImportRuleNames(), ",")))
	}
	return remedy
}
