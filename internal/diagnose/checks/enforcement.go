package checks

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

const (
	// PolicyNotRealized means that Antrea's status says that a policy is not in force on all of a member's Nodes.
	PolicyNotRealized = "PolicyNotRealized"
	// ReferenceMissing means that a policy names a ClusterGroup, a Service or a ServiceAccount that a member lacks.
	ReferenceMissing = "ReferenceMissing"
)

var enforcement = &Check{
	Title:    "Policies are in force, with all that they name",
	InMember: true,
	reasons:  []string{PolicyNotRealized, ReferenceMissing},
	needs:    []need{needMembers, needReferents},
	find:     findUnenforcedPolicies,
}

var needReferents = needOfMembers("what policies name", allowList, func(c *model.MemberCluster) error {
	return c.Setup.ReferentsErr
})

func findUnenforcedPolicies(s *model.Set) (problems []*Problem) {
	for _, c := range s.Compared {
		for _, imported := range s.Leader.Policies {
			policy := model.TargetOf(imported.Needs)
			local := c.Policy(policy)
			if local == nil || local.Policy == nil {
				continue
			}
			if status := local.Policy.Status; status != nil && status.Fault != "" {
				problems = append(problems, notRealized(c, policy, local))
			}
			problems = append(problems, missingReferences(s, c, policy, imported.Content.Policy)...)
		}
	}
	return problems
}

func notRealized(c *model.MemberCluster, policy model.Target, local *antrea.Local) *Problem {
	status := local.Policy.Status
	problem := &Problem{
		Reason:   PolicyNotRealized,
		Cluster:  c.ID,
		Object:   importedObject(policy),
		Message:  fmt.Sprintf("on %s, %s %s", c.ID, policy.Describe(), status.Fault),
		Remedy:   remedy.ShowPolicyStatus(c, local),
		Stage:    RestoreImports,
		Impact:   Impact{Breaks: on(policy, c.ID)},
		Evidence: stillThere,
	}
	if status.IsUnderWay {
		problem.Evidence = local.Policy.Version + status.Fault // a status may be rewritten, and still say the same
	}
	return problem
}

// missingReferences also follows what the policy's ClusterGroups name on this member.
func missingReferences(
	s *model.Set, c *model.MemberCluster, policy model.Target, spec *antrea.Policy,
) (problems []*Problem) {
	named := slices.Clone(spec.References)
	seen := sets.New[antrea.Reference]()
	for ; len(named) > 0; named = named[1:] {
		reference := named[0]
		referent, isKnown := c.Setup.Referents[reference]
		switch {
		case !isKnown || seen.Has(reference):
		case referent != nil:
			named = append(named, referent.References...)
		default:
			problems = append(problems, &Problem{
				Severity: severityOfLack(c, reference),
				Reason:   ReferenceMissing,
				Cluster:  c.ID,
				Object:   Object(reference),
				Message:  fmt.Sprintf("%s has no %s, so that selects nothing in %s", c.ID, reference, policy.Describe()),
				Remedy:   remedy.ProvideReferent(s, c, reference),
				Stage:    RestoreImports,
				Impact:   Impact{Endangers: on(policy, c.ID)},
				Group:    Group{Key: "lacks " + reference.String(), Noun: "import"},
				Evidence: stillThere,
			})
		}
		seen.Insert(reference)
	}
	return problems
}

// severityOfLack is lower if the whole namespace is absent, as that of a workload which runs on other members is.
func severityOfLack(c *model.MemberCluster, reference antrea.Reference) Severity {
	if reference.Namespace != "" && c.Complete && !c.Inventory.Namespaces.Has(reference.Namespace) {
		return SeverityWarning
	}
	return SeverityProblem
}
