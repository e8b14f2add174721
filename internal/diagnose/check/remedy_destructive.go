package check

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file has the remedies that can destroy something. A remedy has no hidden cost, so each of these says what is
// lost. Each also saves the policies first, and stops if that fails, since no member can export a policy again.

func savePolicies(m *survey.Member) string {
	return antrea.SavePolicies(m.ID, m.AsMember.RecoverCommand)
}

// withCleanup words commands after which the member's Antrea runs its own cleanup.
func withCleanup(m *survey.Member, commands ...string) (remedy []string) {
	cost := m.FollowUp.RestartCost
	if cost.String() != "" {
		remedy = lines(comment("On " + nameOf(m) + ", this has Antrea " + cost.String() + "."))
	}
	if cost.RisksPolicies() {
		commands = slices.Concat(lines(savePolicies(m)), commands)
	}
	return append(remedy, andThen(commands...))
}

// restartAfter restarts the member's Antrea once the commands have worked.
func restartAfter(m *survey.Member, commands ...string) []string {
	return withCleanup(m, slices.Concat(commands, kubectlOn(&m.Participant).Restart())...)
}

func revive(m *survey.Member) []string { return withCleanup(m, kubectlOn(&m.Participant).Revive()...) }

// exportAgain has the member's Antrea read its settings and its Nodes again, and write every export.
func exportAgain(m *survey.Member) []string {
	return withCleanup(m, kubectlOn(&m.Participant).ExportAgain(m.ClusterSet.Name)...)
}

// leave takes a member out of the ClusterSet.
func leave(m *survey.Member) []string {
	cost := comment("Context " + m.Context +
		" then loses its exports, and every Service and policy that it has imported.")
	command := kubectlOn(&m.Participant).Command("delete", "clustersets."+antrea.Group, m.ClusterSet.Name)
	return slices.Concat(lines(cost), withCleanup(m, command))
}

// collectOn words the delete of what is stale on a member. mcgc repair deletes no policy, so that takes a one-shot run.
func collectOn(m *survey.Member) string {
	policies := policiesOn(m, report.WouldDelete)
	if len(policies) == 0 {
		return m.RepairCommand
	}
	return deleting(policies, m, m.OnceCommand())
}

// collectOnLeader leaves out the rule for members, and so evicts nobody, whatever settings it lacks.
func (c *clusterSet) collectOnLeader() string {
	policies := c.policyImports(report.WouldDelete)
	if len(policies) == 0 {
		return c.repairLeader()
	}
	command := c.Leader.OnceCommand("--skip-rules=member")
	return script(c.leaderHint(), lines(deleting(policies, c.anyMember(), command)))
}

func (c *clusterSet) repairLeader() string {
	return script(c.leaderHint(), lines(c.Leader.RepairCommand))
}

// deleting words a command that deletes the policies. They are saved through the member, if there is one.
func deleting(policies []string, m *survey.Member, command string) string {
	if len(policies) == 0 {
		return command
	}
	cost := "This deletes " + antrea.NamePolicies(policies)
	if m == nil {
		return script(lines(comment(cost+" from every member. The log has each spec."), command))
	}
	return script(lines(comment(cost+". A copy is saved to a file first."), andThen(savePolicies(m), command)))
}

// policiesOn names the member's policies that have one of the outcomes.
func policiesOn(m *survey.Member, outcomes ...report.Outcome) (names []string) {
	if m.Report == nil {
		return nil
	}
	for _, f := range m.Report.Findings {
		if f.Kind == policyKind && f.UID != "" && slices.Contains(outcomes, f.Outcome) {
			names = append(names, strings.TrimPrefix(f.Name, antrea.ImportedPrefix))
		}
	}
	return names
}

// policyImports names the policies whose imports have one of the outcomes on the leader.
func (c *clusterSet) policyImports(outcomes ...report.Outcome) (names []string) {
	for _, f := range c.Leader.Report.Findings {
		imported := c.importsNamed[f.Name]
		isOfPolicy := f.Kind == "ResourceImport" && imported != nil && imported.Kind == antrea.KindACNP
		if isOfPolicy && slices.Contains(outcomes, f.Outcome) {
			names = append(names, imported.Needs.Name)
		}
	}
	return names
}

// anyMember returns a member that has been compared with the leader, or nil.
func (c *clusterSet) anyMember() *survey.Member {
	for _, m := range c.Members {
		if !m.FollowUp.RestartCost.Unknown {
			return m
		}
	}
	return nil
}

func (c *clusterSet) evict(id string) []string {
	cost := comment("If it is gone for good, this deletes its exports, and parks none:")
	return slices.Concat(lines(cost), c.leaderHint(), lines(c.Leader.LeaderCommand("evict", id)))
}
