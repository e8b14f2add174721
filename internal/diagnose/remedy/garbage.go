package remedy

import (
	"fmt"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file has the remedies for what the roles' own rules find: garbage, drift and holds.

// RepairLeader runs mcgc repair on the leader.
func RepairLeader(l *model.Leader) string { return Script(leaderHint(l), l.Commands.Repair) }

// Collect deletes what is stale on a member. mcgc repair deletes no policy, so that takes a one-shot run.
func Collect(c *model.MemberCluster) string {
	policies := c.PoliciesWith(report.WouldDelete)
	if len(policies) == 0 {
		return c.Commands.Repair
	}
	return deleting(policies, c, c.Commands.Once())
}

// Repair is for an object that has drifted on a member. It offers no repair that would do nothing.
func Repair(s *model.Set, c *model.MemberCluster, obstacle string) string {
	// A controller that has only flags to go by has neither, and prints no remedy.
	knowsBothSides := s.Leader.Found && c.ClusterSet != nil
	switch {
	case obstacle == "":
		return c.Commands.Repair
	case obstacle == member.NoExport && knowsBothSides:
		return Script(Advice("Export it again if it is wanted. If not, collect its import:"), collectImports(s))
	case obstacle == member.SettingsNotInEffect && knowsBothSides:
		cost := "This has " + c.ID + " export addresses of the new endpointIPType, which all members must share."
		return Script(Advice(cost), ExportAgain(c))
	}
	return removeObstacle
}

// collectImports deletes those that have no export. That of a policy goes only by force.
func collectImports(s *model.Set) string {
	for _, hold := range s.Leader.Report.Holds {
		if hold.Name == leader.PolicyWithoutExport {
			return ForceOnLeader(s, hold)
		}
	}
	return RepairLeader(s.Leader)
}

// RepairImport is for an import on the leader that is not what its exports say.
func RepairImport(l *model.Leader, obstacle string) string {
	if obstacle != "" {
		return removeObstacle
	}
	return RepairLeader(l)
}

var (
	removeObstacle = Advice("Remove what the message says is in the way, and check again.")
	awaitHold      = Advice("No command goes past this hold. It ends with its cause.")
	beforeForce    = Advice("If all is as it should be:")
)

// Force overrides a hold on a member.
func Force(c *model.MemberCluster, hold report.Hold) string {
	if hold.Command == "" {
		return awaitHold
	}
	return Script(beforeForce, deleting(c.PoliciesWith(report.Held, report.WouldDelete), c, hold.Command))
}

// ForceOnLeader overrides a hold on the leader.
func ForceOnLeader(s *model.Set, hold report.Hold) string {
	if hold.Command == "" {
		return awaitHold
	}
	policies := s.Leader.PoliciesWith(report.Held, report.WouldDelete)
	return Script(beforeForce, leaderHint(s.Leader), deleting(policies, anyCompared(s), hold.Command))
}

// deleting words a command that deletes the policies. They are saved through the member, if there is one.
func deleting(policies []string, c *model.MemberCluster, command string) string {
	if len(policies) == 0 {
		return command
	}
	cost := "This deletes " + antrea.NamePolicies(policies)
	if c == nil {
		return Script(Advice(cost+" from every member. The history keeps a copy."), command)
	}
	return Script(Advice(cost+". A copy is saved to a file first."), andThen(savePolicies(c), command))
}

// anyCompared returns a member that has been compared with the leader, or nil.
func anyCompared(s *model.Set) *model.MemberCluster {
	for _, c := range s.Clusters {
		if !c.RestartCost.Unknown {
			return c
		}
	}
	return nil
}

// ExemptFromWebhook is for an object whose repair the server has altered.
func ExemptFromWebhook(c *model.Cluster, f report.Finding) string {
	condition := fmt.Sprintf("object.metadata.name != %q", f.Name)
	if strings.HasPrefix(f.Name, antrea.ImportedPrefix) {
		condition = fmt.Sprintf("!object.metadata.name.startsWith(%q)", antrea.ImportedPrefix)
	}
	kubectl := c.Commands.Kubectl
	if f.Kind == "ResourceExport" && !c.IsLeader {
		return Advice("A mutating webhook on the leader undoes the repair. Add to its matchConditions: " + condition)
	}
	kubectl.Namespace = ""
	const columns = "custom-columns=NAME:.metadata.name,RESOURCES:.webhooks[*].rules[*].resources[*]"
	return Script(
		Advice("A mutating webhook on "+c.Name+" undoes the repair. This shows which are called for a "+f.Kind+":"),
		kubectl.Command("get", "mutatingwebhookconfigurations", "-o", columns),
		Advice("Add to the matchConditions of that one: "+condition),
		Advice("Only then: "+c.Commands.Repair),
	)
}

// RemoveCause is for an object whose repair the server has refused, as a webhook may. The failure says why.
func RemoveCause(c *model.Cluster, failed report.Finding) string {
	return Script(Advice("The repair has failed: "+failed.Message+"."), Advice("Only then: "+c.Commands.Repair))
}
