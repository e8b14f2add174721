package check

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// leaderBehind finds the policies whose last change the member has and the leader has lost.
func (c *clusterSet) leaderBehind(m *survey.Member) []Problem {
	behind := m.Inventory.Behind
	if len(behind.Policies) == 0 {
		return nil
	}
	problem := Problem{
		Severity:       SeverityProblem,
		Reason:         member.LeaderBehind,
		Cluster:        m.ID,
		Kind:           policyKind,
		Name:           antrea.ImportedPrefix + behind.Policies[0],
		Message:        "on " + m.ID + ": " + behind.Message,
		Remedy:         script(c.recovery(m, behind.Proven)),
		stage:          recoverPolicies,
		noun:           "policy",
		mayBeTransient: true,
		evidence:       behind.Message,
	}
	for _, name := range slices.Concat(behind.Policies, policiesOn(m, report.Held)) {
		problem.affected = append(problem.affected, memberTarget{target{name: name}, m.ID})
	}
	return []Problem{problem}
}

// recovery writes to the leader only if it is proven which side has the later policy.
func (c *clusterSet) recovery(m *survey.Member, proven bool) []string {
	if proven {
		return c.applyPolicies(m, "This gives the leader the later versions, and every policy that "+m.ID+
			" has and the leader lacks.")
	}
	leader, hint := c.leaderKubectl(m)
	return append(hint,
		andThen(savePolicies(m), `cat "$saved"`),
		comment("If what that shows is right: "+applySaved(leader)),
		comment("If the leader is right: "+m.OnceCommand("--repair", "--force="+member.LeaderBehind)),
	)
}

func applySaved(leader antrea.Kubectl) string { return leader.Command("apply", "-f") + ` "$saved"` }

func (c *clusterSet) applyPolicies(m *survey.Member, advice string) []string {
	leader, hint := c.leaderKubectl(m)
	return append(hint,
		comment(advice),
		// Another member's remedy may have brought all of them back, and kubectl refuses a file that has none.
		andThen(savePolicies(m), `if grep -q '^kind:' "$saved"; then `+applySaved(leader)+"; fi"),
	)
}
