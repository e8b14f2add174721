package checks

import (
	"fmt"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const (
	// NamespaceMissing means that a member lacks the namespace of a Service, and so does not import it.
	NamespaceMissing = member.NamespaceMissing
	// TierMissing means that a member lacks the Tier of a policy, and so does not enforce it.
	TierMissing = member.TierMissing
	// NameTaken means that another object has the name that an export or an import needs.
	NameTaken = report.ReasonNameTaken
)

var importObstacles = &Check{
	Title:    "Members can take every import",
	InMember: true,
	reasons:  []string{NamespaceMissing, TierMissing, NameTaken, PolicyRefused},
	needs:    []need{needMembers, needPolicyCRD},
	find:     findImportObstacles,
}

var needPolicyCRD = needOfMembers("the policy CRD", "allow getting it", func(c *model.MemberCluster) error {
	return c.Setup.SchemaErr
})

// findImportObstacles finds what a member lacks, or has in the way, to take an import.
func findImportObstacles(s *model.Set) (problems []*Problem) {
	for _, c := range s.Clusters {
		for _, obstacle := range c.Inventory.Obstacles {
			switch obstacle.Reason {
			case NamespaceMissing:
				problems = append(problems, namespaceMissing(c, model.Target(obstacle.NamespacedName)))
			case TierMissing:
				problems = append(problems, tierMissing(s, c, model.Target(obstacle.NamespacedName), obstacle.Tier))
			}
		}
		problems = append(problems, takenNames(s, c)...)
		problems = append(problems, refusedPolicies(c)...)
	}
	return problems
}

func namespaceMissing(c *model.MemberCluster, service model.Target) *Problem {
	return &Problem{
		Severity: SeverityWarning,
		Reason:   NamespaceMissing,
		Cluster:  c.ID,
		Object:   Object{Kind: "Namespace", Name: service.Namespace},
		Message: fmt.Sprintf("%s has no namespace %s, so it does not import Service %s",
			c.ID, service.Namespace, service),
		Remedy:   remedy.CreateNamespace(c, service.Namespace),
		Impact:   Impact{Breaks: on(service, c.ID)},
		Group:    Group{Key: "lacks " + service.Namespace, Noun: "Service"},
		Evidence: service.Describe(),
	}
}

func tierMissing(s *model.Set, c *model.MemberCluster, policy model.Target, tier string) *Problem {
	return &Problem{
		Reason:   TierMissing,
		Cluster:  c.ID,
		Object:   Object{Kind: "Tier", Name: tier},
		Message:  fmt.Sprintf("%s has no Tier %q, so it does not enforce policy %s", c.ID, tier, policy.Name),
		Remedy:   remedy.ProvideTier(s, c, tier, policy.Name),
		Stage:    RestoreImports,
		Impact:   Impact{Breaks: on(policy, c.ID)},
		Group:    Group{Key: "lacks " + tier, Noun: "import"},
		Evidence: policy.Describe(),
	}
}

func takenNames(s *model.Set, c *model.MemberCluster) (problems []*Problem) {
	for _, f := range c.Report.Findings {
		if f.Reason == NameTaken {
			problem := fromFinding(s, &c.Cluster, f, NameTaken, remedy.FreeName(c, f))
			problem.Message = fmt.Sprintf("%s on %s: %s", f.Object(), c.ID, f.Message)
			problem.Stage = RestoreImports
			problems = append(problems, problem)
		}
	}
	return problems
}

// refusedPolicies finds the policies that the member's CRD does not store whole.
func refusedPolicies(c *model.MemberCluster) (problems []*Problem) {
	schema := c.Setup.PolicySchema
	if schema == nil {
		return nil
	}
	for _, imported := range c.Leader.Policies {
		policy, target := imported.Content.Policy, model.Target{Name: imported.Needs.Name}
		var message, advice string
		if refusals := policy.RefusedBy(schema); len(refusals) > 0 {
			message = fmt.Sprintf("the CRD of %s refuses policy %s: %s", c.ID, target, strings.Join(refusals, "; "))
			advice = "Correct that in the policy's ResourceExport on the leader."
		} else if dropped := policy.DroppedBy(schema); len(dropped) > 0 {
			message = fmt.Sprintf("the CRD of %s drops %s from policy %s, so it enforces another policy",
				c.ID, model.FirstFew(dropped), target)
			advice = "Do without that in the policy's ResourceExport on the leader, " +
				"or upgrade " + c.ID + " if a later Antrea has the field."
		} else {
			continue
		}
		problems = append(problems, &Problem{
			Reason:  PolicyRefused,
			Cluster: c.ID,
			Object:  importedObject(target),
			Message: message,
			Remedy:  remedy.Advice(advice),
			Stage:   RestoreExports,
			Impact:  Impact{Breaks: on(target, c.ID)},
		})
	}
	return problems
}
