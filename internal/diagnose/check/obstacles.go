package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

func obstacleOn(m *survey.Member, obstacle member.Obstacle) Problem {
	return Problem{
		Reason:         obstacle.Reason,
		Cluster:        m.ID,
		affected:       []memberTarget{{target{obstacle.Namespace, obstacle.Name}, m.ID}},
		mayBeTransient: true,
		evidence:       obstacle.String(),
	}
}

// exportObstacles finds the ServiceExports that Antrea cannot export, or that have no endpoints.
func exportObstacles(c *clusterSet) (problems []Problem) {
	for _, m := range c.Members {
		for _, obstacle := range m.Inventory.Obstacles {
			switch obstacle.Reason {
			case NoEndpoints:
				problems = append(problems, noEndpoints(m, obstacle))
			case NotExportable:
				problems = append(problems, c.notExportable(m, obstacle))
			}
		}
	}
	for _, export := range c.exports {
		if export.Kind == antrea.KindService && len(export.Offers.Name) > antrea.LongestImportableName {
			problems = append(problems, c.nameTooLong(export))
		}
	}
	return problems
}

func (c *clusterSet) nameTooLong(export *antrea.Export) Problem {
	service := targetOf(export.Offers)
	kubectl, hint := c.kubectlIn(export.ClusterID, service.namespace)
	return Problem{
		Severity:  SeverityProblem,
		Reason:    NotExportable,
		Cluster:   export.ClusterID,
		Kind:      "ServiceExport",
		Namespace: service.namespace,
		Name:      service.name,
		Message: fmt.Sprintf("%s exports Service %s, whose name has %d characters; no member can import one "+
			"that has over %d, since %s goes before it",
			export.ClusterID, service, len(service.name), antrea.LongestImportableName, antrea.ImportedPrefix),
		Remedy: script(hint, lines(
			comment("Export a Service with a shorter name, and withdraw this one:"),
			kubectl.Command("delete", "serviceexport", "--", service.name),
		)),
		affected: everywhere(service),
		ofExport: true,
		stage:    restoreExports,
	}
}

func exportObstacleOn(m *survey.Member, obstacle member.Obstacle) Problem {
	problem := obstacleOn(m, obstacle)
	problem.Kind = "ServiceExport"
	problem.Namespace = obstacle.Namespace
	problem.Name = obstacle.Name
	problem.Message = m.ID + " has a ServiceExport, but " + obstacle.Message
	problem.ofExport = true
	return problem
}

func noEndpoints(m *survey.Member, obstacle member.Obstacle) Problem {
	problem := exportObstacleOn(m, obstacle)
	problem.Severity = SeverityWarning
	problem.Remedy = script(lines(
		comment("Get one of its Pods ready. This shows which it selects:"),
		kubectlInNamespace(m, obstacle.Namespace).Command("describe", "service", obstacle.Name),
	))
	return problem
}

func (c *clusterSet) notExportable(m *survey.Member, obstacle member.Obstacle) Problem {
	problem := exportObstacleOn(m, obstacle)
	remedy := lines(
		comment("Give it a Service of that name with a ClusterIP, or else withdraw it:"),
		kubectlInNamespace(m, obstacle.Namespace).Command("delete", "serviceexport", obstacle.Name),
	)
	endpointsExport := antrea.ExportName(m.ID, obstacle.Namespace, obstacle.Name, antrea.KindEndpoints)
	if c.exportsNamed[endpointsExport] != nil {
		problem.Message += "; other members still send traffic to its old address"
		remedy = append(remedy, m.RepairCommand)
	}
	problem.Severity = SeverityProblem
	problem.Remedy = script(remedy)
	problem.stage = restoreExports
	return problem
}

// importObstacles finds what a member lacks, or has in the way, to take an import.
func importObstacles(c *clusterSet) (problems []Problem) {
	for _, m := range c.Members {
		for _, obstacle := range m.Inventory.Obstacles {
			switch obstacle.Reason {
			case NamespaceMissing:
				problems = append(problems, namespaceMissing(m, obstacle))
			case TierMissing:
				problems = append(problems, c.tierMissing(m, obstacle))
			}
		}
		problems = slices.Concat(problems, c.takenNames(m), c.refusedPolicies(m))
	}
	return problems
}

func namespaceMissing(m *survey.Member, obstacle member.Obstacle) Problem {
	problem := obstacleOn(m, obstacle)
	problem.Severity = SeverityWarning
	problem.Kind = "Namespace"
	problem.Name = obstacle.Namespace
	problem.Message = fmt.Sprintf("%s has no namespace %s, so it does not import Service %s",
		m.ID, obstacle.Namespace, obstacle.NamespacedName)
	problem.Remedy = script(lines(
		comment("If its Pods need that:"),
		kubectlAcross(m).Command("create", "namespace", obstacle.Namespace),
		m.RepairCommand,
	))
	problem.cause = "lacks " + problem.Name
	problem.noun = "Service"
	return problem
}

func (c *clusterSet) tierMissing(m *survey.Member, obstacle member.Obstacle) Problem {
	problem := obstacleOn(m, obstacle)
	problem.Severity = SeverityProblem
	problem.Kind = "Tier"
	problem.Name = obstacle.Tier
	problem.Message = fmt.Sprintf("%s has no Tier %q, so it does not enforce policy %s",
		m.ID, obstacle.Tier, obstacle.Name)
	problem.Remedy = script(c.provideTier(m, obstacle))
	problem.stage = restoreImports
	problem.cause = "lacks " + problem.Name
	problem.noun = "import"
	return problem
}

// provideTier never picks a Tier's priority: that decides which policy wins.
func (c *clusterSet) provideTier(m *survey.Member, obstacle member.Obstacle) []string {
	const tiers = "tiers.crd.antrea.io"
	if len(validation.IsDNS1123Subdomain(obstacle.Tier)) > 0 {
		return lines(comment(fmt.Sprintf("No Tier can have that name. "+
			"In the ResourceExport of policy %s on the leader, set tier to one of: %s.",
			obstacle.Name, strings.Join(m.Inventory.Tiers, ", "))))
	}
	for _, other := range c.Members {
		if slices.Contains(other.Inventory.Tiers, obstacle.Tier) {
			get := kubectlAcross(other).Command("get", tiers, obstacle.Tier, "-o", "json")
			create := kubectlAcross(m).Command("create", "-f", "-")
			return lines(get+" |\n  "+create, m.RepairCommand)
		}
	}
	return lines(
		comment("Create Tier "+obstacle.Tier+" on "+m.ID+", with the priority that it is to have. Then:"),
		m.RepairCommand,
	)
}

func (c *clusterSet) takenNames(m *survey.Member) (problems []Problem) {
	if m.Report == nil {
		return nil
	}
	scope := c.scopeOf(m)
	for _, f := range m.Report.Findings {
		if f.Reason != NameTaken {
			continue
		}
		problem := scope.problem(f, NameTaken, "")
		problem.stage = restoreImports
		problem.Message = fmt.Sprintf("%s on %s: %s", f.Object(), m.ID, f.Message)
		isLocalObject := !problem.ofExport && f.UID != ""
		if isLocalObject {
			problem.Remedy = saveAndDelete(m, f)
		} else {
			problem.Remedy = script(lines(comment("Do as the message says. Then:"), m.RepairCommand))
		}
		problems = append(problems, problem)
	}
	return problems
}

// resourceOfKind has kubectl's name for each kind of object that can take the name of an import.
var resourceOfKind = map[string]string{
	"Service":   "service",
	"Endpoints": "endpoints",
	policyKind:  "clusternetworkpolicies.crd.antrea.io",
}

// saveAndDelete is the remedy for an object that has the name which an import needs.
func saveAndDelete(m *survey.Member, f report.Finding) string {
	kubectl := kubectlInNamespace(m, f.Namespace)
	resource := resourceOfKind[f.Kind]
	save := kubectl.Command("get", resource, f.Name, "-o", "yaml") + " >> " + display.Command(f.Name+".yaml")
	return script(lines(
		comment("This saves it to a file, from which to create it under another name, and deletes it."),
		andThen(save, kubectl.Command("delete", resource, f.Name)),
		m.RepairCommand,
	))
}
