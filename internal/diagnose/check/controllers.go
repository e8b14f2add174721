package check

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// controllersHolds are those that take a controller's memory, or its --repair. A dry run finds all others by itself.
var controllersHolds = []string{stale.Contested, member.LeaderRebuilt, leader.UnmergedPolicy}

// ownControllers checks mcgc's own controllers, by what they have published.
func ownControllers(c *clusterSet) (problems []Problem) {
	if c.Leader != nil {
		problems = controllerProblems(findingScope{clusterSet: c, cluster: c.leaderName()}, &c.Leader.Participant)
	}
	for _, m := range c.Members {
		if m.Report != nil {
			problems = append(problems, controllerProblems(c.scopeOf(m), &m.Participant)...)
		}
	}
	return problems
}

func controllerProblems(scope findingScope, participant *survey.Participant) (problems []Problem) {
	controller := participant.Published
	if controller != nil && controller.Health.Broken() {
		problems = append(problems, brokenController(scope.cluster, participant))
	}
	for _, hold := range controller.StandingHolds() {
		isNews := slices.Contains(controllersHolds, hold.Name) && !participant.Report.Holding(hold.Name)
		if isNews && hold.Count > 0 {
			problems = append(problems, scope.publishedHold(hold))
		}
	}
	return problems
}

func brokenController(cluster string, participant *survey.Participant) Problem {
	health := participant.Published.Health
	kubectl := kubectlOn(participant)
	kubectl.Namespace = participant.Place.StateNamespace
	pods := "--selector=app.kubernetes.io/name=mcgc,app.kubernetes.io/component=" + participant.Role
	problem := Problem{
		Severity:  SeverityWarning,
		Reason:    ControllerFailing,
		Cluster:   cluster,
		Kind:      "ConfigMap",
		Namespace: participant.Place.StateNamespace,
		Name:      participant.Place.Name(),
		Message: fmt.Sprintf("mcgc's %s controller on %s is %s: %s",
			participant.Role, cluster, health.State, health.Message),
		Remedy: script(lines(comment("This shows its log:"), kubectl.Command("logs", "--tail=50", pods))),
	}
	if health.State == published.Down {
		problem.Reason = ControllerDown
		problem.Remedy = script(lines(
			comment("If it was uninstalled, delete "+participant.Place.String()+". If not, this shows its Pods:"),
			kubectl.Command("describe", "pods", pods),
		))
	}
	return problem
}

func (s findingScope) publishedHold(hold published.Hold) Problem {
	problem := Problem{
		Severity: SeverityProblem,
		Reason:   hold.Name,
		Cluster:  s.cluster,
		Message: fmt.Sprintf("mcgc's controller on %s holds %s: %s",
			s.cluster, display.Count(hold.Count, "object"), hold.Message),
		Remedy: comment(`See "Holds" in the runbook, before you paste what deletes or repairs.`),
		noun:   "object",
		stage:  recoverPolicies,
	}
	if hold.Name != stale.Contested {
		return problem
	}

	var names []string
	for _, object := range hold.Objects {
		names = append(names, object.String())
		finding := report.Finding{Kind: object.Kind, Namespace: object.Namespace, Name: object.Name}
		problem.absorb(new(s.problem(finding, "", "")))
	}
	problem.Message += " (" + nameFirstFew(names) + ")"
	problem.Remedy = comment("Stop the other writer, which the controller's log names. Until then no repair lasts.")
	problem.stage = restoreImports
	return problem
}

// isContested reports whether the participant's controller has given up repairing the object.
func isContested(f report.Finding, participant *survey.Participant) bool {
	for _, hold := range participant.Published.StandingHolds() {
		for _, object := range hold.Objects {
			if object == (published.Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}) {
				return true
			}
		}
	}
	return false
}

// needControllers names the controllers whose health is unknown. A cluster need not have one.
func needControllers(c *clusterSet) []Unchecked {
	unchecked := append(needLeaderContext(c), needContexts(c)...)
	add := func(cluster string, participant *survey.Participant) {
		const remedy = "allow reading its ConfigMap and its Lease, or check again in a minute"
		controller := participant.Published
		switch {
		case participant.PublishedErr != nil:
			unchecked = append(unchecked, Unchecked{cluster, theController, participant.PublishedErr.Error(), remedy})
		case controller != nil && controller.Health.State == published.HealthUnknown:
			unchecked = append(unchecked, Unchecked{cluster, theController, controller.Health.Message, remedy})
		}
	}
	if c.Leader != nil {
		add(c.leaderName(), &c.Leader.Participant)
	}
	for _, m := range c.Members {
		add(nameOf(m), &m.Participant)
	}
	return unchecked
}
