package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

const resourceExports = "resourceexports." + antrea.Group

// policyExports finds the policies whose exports do not say what is to be enforced.
func policyExports(c *clusterSet) (problems []Problem) {
	if !c.readable() {
		return nil
	}
	byPolicy := map[string][]*antrea.Export{}
	for _, export := range c.Leader.Exports { // also those that are terminating, since Antrea cannot finish one of two
		if export.Kind == antrea.KindACNP {
			byPolicy[export.Offers.Name] = append(byPolicy[export.Offers.Name], export)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byPolicy)) {
		exports := byPolicy[name]
		switch {
		case !slices.ContainsFunc(exports, isLive):
		case len(exports) > 1:
			problems = append(problems, c.policyConflict(exports))
		case exports[0].Content == nil:
			problems = append(problems, c.policyWithoutSpec(exports[0]))
		}
	}
	return problems
}

func isLive(export *antrea.Export) bool { return !export.Terminating() }

func (c *clusterSet) aboutPolicyExport(reason string, export *antrea.Export) Problem {
	return Problem{
		Severity:  SeverityProblem,
		Reason:    reason,
		Cluster:   c.leaderName(),
		Kind:      "ResourceExport",
		Namespace: export.Namespace,
		Name:      export.Name,
		affected:  everywhere(targetOf(export.Offers)),
		stage:     restoreExports,
	}
}

func (c *clusterSet) policyWithoutSpec(export *antrea.Export) Problem {
	problem := c.aboutPolicyExport(PolicyRefused, export)
	problem.Message = fmt.Sprintf("the export %s of policy %s has no spec.clusterNetworkPolicy, so nothing is enforced",
		export.Name, export.Offers.Name)
	problem.Remedy = comment("Give it one. The API server drops a field that is misspelled, without a word.")
	return problem
}

// policyConflict keeps the export whose spec is in force, so that its remedy changes no policy if it can.
func (c *clusterSet) policyConflict(exports []*antrea.Export) Problem {
	var inForce *antrea.Content
	if imported := c.imports[exports[0].Offers]; imported != nil {
		inForce = imported.Content
	}
	exports = slices.SortedFunc(slices.Values(exports), func(a, b *antrea.Export) int {
		return cmp.Or(
			trueFirst(isLive(a), isLive(b)),
			trueFirst(a.Content != nil, b.Content != nil),
			trueFirst(hasContent(a, inForce), hasContent(b, inForce)),
			a.Created.Compare(b.Created),
			cmp.Compare(a.Name, b.Name),
		)
	})
	kept, others := exports[0], exports[1:]

	problem := c.aboutPolicyExport(PolicyConflict, others[0])
	problem.Message = fmt.Sprintf("policy %s has the exports %s, and Antrea takes no change of it while it has several",
		kept.Offers.Name, nameFirstFew(namesOf(exports)))
	problem.Remedy = script(c.keepOnly(kept, others, inForce))
	problem.mayBeTransient = true
	isAmiss := func(export *antrea.Export) bool { return !isLive(export) || !hasContent(export, kept.Content) }
	switch {
	case !slices.ContainsFunc(others, isAmiss) && hasContent(kept, inForce):
		problem.Severity = SeverityWarning
		problem.Message += "; they are equal"
	case hasContent(kept, inForce):
		problem.Message += "; that of " + kept.Name + " is in force"
	}
	return problem
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func hasContent(export *antrea.Export, content *antrea.Content) bool {
	return export.Content != nil && content != nil && export.Content.Digest == content.Digest
}

func namesOf(exports []*antrea.Export) (names []string) {
	for _, export := range exports {
		names = append(names, export.Name)
	}
	return names
}

// disarmExport makes an export one of a kind that Antrea ignores. Antrea's controller panics when one of two
// exports of a policy is deleted, and its webhook puts the finalizer back on any export that has a policy.
const disarmExport = `{"metadata":{"finalizers":null,"labels":{"sourceKind":null}},` +
	`"spec":{"kind":"Withdrawn","clusterNetworkPolicy":null}}`

func (c *clusterSet) keepOnly(kept *antrea.Export, others []*antrea.Export, inForce *antrea.Content) []string {
	kubectl, hint := c.leaderKubectl(nil)
	remedy := slices.Concat(hint, lines(
		comment("This keeps "+kept.Name+", and saves each other export to a file before it removes it."),
		comment("Do not simply delete one: Antrea's controller crashes on that."),
	))
	for _, export := range others {
		get := kubectl.Command("get", resourceExports, export.Name, "-o", "yaml")
		remedy = append(remedy, andThen(
			get+" >> "+display.Command(export.Name+".yaml"),
			kubectl.Command("patch", resourceExports, export.Name, "--type=merge", "-p", disarmExport),
			kubectl.Command("delete", resourceExports, export.Name, "--ignore-not-found"),
		))
	}
	if !hasContent(kept, inForce) {
		remedy = append(remedy, comment("This puts the spec of "+kept.Name+" in force on every member."))
		remedy = append(remedy, kubectl.Restart()...)
	}
	return remedy
}

// refusedPolicies finds the policies that the member's CRD does not store whole.
func (c *clusterSet) refusedPolicies(m *survey.Member) (problems []Problem) {
	if m.Setup.PolicySchema == nil {
		return nil
	}
	for _, imported := range c.policies {
		policy, name := imported.Content.Policy, imported.Needs.Name
		problem := Problem{
			Severity: SeverityProblem,
			Reason:   PolicyRefused,
			Cluster:  m.ID,
			Kind:     policyKind,
			Name:     antrea.ImportedPrefix + name,
			affected: []memberTarget{{target{name: name}, m.ID}},
			stage:    restoreExports,
		}
		if refusals := policy.RefusedBy(m.Setup.PolicySchema); len(refusals) > 0 {
			problem.Message = fmt.Sprintf("the CRD of %s refuses policy %s: %s",
				m.ID, name, strings.Join(refusals, "; "))
			problem.Remedy = comment("Correct that in the policy's ResourceExport on the leader.")
			problems = append(problems, problem)
		} else if dropped := policy.DroppedBy(m.Setup.PolicySchema); len(dropped) > 0 {
			problem.Message = fmt.Sprintf("the CRD of %s drops %s from policy %s, so it enforces another policy",
				m.ID, nameFirstFew(dropped), name)
			problem.Remedy = comment("Do without that in the policy's ResourceExport on the leader, " +
				"or upgrade " + m.ID + " if a later Antrea has the field.")
			problems = append(problems, problem)
		}
	}
	return problems
}
