package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/internal/survey"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

func obstacleOn(m *survey.Member, obstacle member.Obstacle) Problem {
	return Problem{Reason: obstacle.Reason, Cluster: m.ID, mayPass: true, evidence: obstacle.String(), touches: []touch{{thing{obstacle.Namespace, obstacle.Name}, m.ID}}}
}

// exportObstacles finds the ServiceExports that come to nothing.
func exportObstacles(c *clusterSet) (problems []Problem) {
	for _, m := range c.Members {
		for _, obstacle := range m.Inventory.Obstacles {
			problem, kubectl := obstacleOn(m, obstacle), kubectlOn(&m.Seat)
			problem.Kind, problem.Namespace, problem.Name, problem.ofExport = "ServiceExport", obstacle.Namespace, obstacle.Name, true
			problem.Message, kubectl.Namespace = m.ID+" has a ServiceExport, but "+obstacle.Message, obstacle.Namespace

			switch obstacle.Reason {
			case member.NoEndpoints:
				problem.Severity = Warning
				problem.Remedy = script(lines(comment("Get one of its Pods ready. This shows which it selects:"), kubectl.Command("describe", "service", obstacle.Name)))
			case member.NotExportable:
				remedy := lines(comment("Give it a Service of that name with a ClusterIP, or else withdraw it:"), kubectl.Command("delete", "serviceexport", obstacle.Name))
				if c.exportsNamed[antrea.ExportName(m.ID, obstacle.Namespace, obstacle.Name, antrea.KindEndpoints)] != nil {
					problem.Message, remedy = problem.Message+"; other members still send traffic to its old address", append(remedy, sweepMember(m, "--repair"))
				}
				problem.Severity, problem.Remedy = Fault, script(remedy)
				problem.stage = restoreExports
			default:
				continue
			}
			problems = append(problems, problem)
		}
	}
	return problems
}

// importObstacles finds what a member lacks, or has in the way, to take an import.
func importObstacles(c *clusterSet) (problems []Problem) {
	for _, m := range c.Members {
		for _, obstacle := range m.Inventory.Obstacles {
			problem := obstacleOn(m, obstacle)
			switch obstacle.Reason {
			case member.NamespaceMissing:
				problem.Severity, problem.Kind, problem.Name, problem.unit = Warning, "Namespace", obstacle.Namespace, "Service"
				problem.Message = fmt.Sprintf("%s has no namespace %s, so it does not import Service %s", m.ID, obstacle.Namespace, obstacle.NamespacedName)
				problem.Remedy = script(lines(comment("If its Pods need that:"), kubectlAcross(m).Command("create", "namespace", obstacle.Namespace), sweepMember(m, "--repair")))
			case member.TierMissing:
				problem.Severity, problem.Kind, problem.Name, problem.unit = Fault, "Tier", obstacle.Tier, "import"
				problem.Message = fmt.Sprintf("%s has no Tier %q, so it does not enforce policy %s", m.ID, obstacle.Tier, obstacle.Name)
				problem.Remedy, problem.stage = script(c.provideTier(m, obstacle)), restoreImports
			default:
				continue
			}
			problem.cause = "lacks " + problem.Name
			problems = append(problems, problem)
		}
		problems = append(problems, c.takenNames(m)...)
	}
	return problems
}

// provideTier never picks a Tier's priority: that decides which policy wins.
func (c *clusterSet) provideTier(m *survey.Member, obstacle member.Obstacle) []string {
	const tiers = "tiers.crd.antrea.io"
	if len(validation.IsDNS1123Subdomain(obstacle.Tier)) > 0 {
		return lines(comment(fmt.Sprintf("No Tier can have that name. In the ResourceExport of policy %s on the leader, set tier to one of: %s.",
			obstacle.Name, strings.Join(m.Inventory.Tiers, ", "))))
	}
	for _, other := range c.Members {
		if slices.Contains(other.Inventory.Tiers, obstacle.Tier) {
			return lines(kubectlAcross(other).Command("get", tiers, obstacle.Tier, "-o", "json")+" |\n  "+kubectlAcross(m).Command("create", "-f", "-"), sweepMember(m, "--repair"))
		}
	}
	return lines(comment("Create Tier "+obstacle.Tier+" on "+m.ID+", with the priority that it is to have. Then:"), sweepMember(m, "--repair"))
}

func (c *clusterSet) takenNames(m *survey.Member) (problems []Problem) {
	if m.Report == nil {
		return nil
	}
	subjects := c.subjectsOn(m)
	for _, f := range m.Report.Findings {
		if f.Reason != NameTaken {
			continue
		}
		problem := subjects.problem(f, NameTaken, "")
		problem.stage = restoreImports
		problem.Message = fmt.Sprintf("%s on %s: %s", describe(f), m.ID, f.Message)
		problem.Remedy = script(lines(comment("Do as the message says. Then:"), sweepMember(m, "--repair")))
		if kubectl := kubectlOn(&m.Seat); !problem.ofExport && f.UID != "" {
			resource := map[string]string{"Service": "service", "Endpoints": "endpoints", policyKind: "clusternetworkpolicies.crd.antrea.io"}[f.Kind]
			kubectl.Namespace = f.Namespace
			problem.Remedy = script(lines(comment("This saves it to a file, from which to create it under another name, and deletes it."),
				kubectl.Command("get", resource, f.Name, "-o", "yaml")+" >> "+report.Command(f.Name+".yaml")+" &&\n  "+kubectl.Command("delete", resource, f.Name), sweepMember(m, "--repair")))
		}
		problems = append(problems, problem)
	}
	return problems
}
