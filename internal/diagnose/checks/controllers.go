package checks

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// ControllerDown means that mcgc's own controller on the cluster no longer runs.
	ControllerDown = published.ReasonControllerDown
	// ControllerFailing means that the sweeps of mcgc's own controller on the cluster fail.
	ControllerFailing = published.ReasonControllerFailing
)

// controllersHolds are those that take a controller's memory, or its --repair. A dry run finds all others by itself.
var controllersHolds = []string{stale.Contested, member.LeaderRebuilt, member.DuplicateClusterID, leader.UnmergedPolicy}

var controllers = &Check{
	Title:   "No controller of mcgc is down, failing or contested",
	reasons: append([]string{ControllerDown, ControllerFailing}, controllersHolds...),
	needs:   []need{needLeaderContext, needContexts, needControllers},
	find:    findBrokenControllers,
}

// findBrokenControllers checks mcgc's own controllers, by what they have published.
func findBrokenControllers(s *model.Set) (problems []*Problem) {
	for _, c := range s.AllClusters() {
		if !c.Judged {
			continue
		}
		if c.ControllerIsBroken() {
			problems = append(problems, brokenController(c))
		}
		for _, hold := range c.Controller.StandingHolds() {
			isSeenByContexts := hold.Name == DuplicateClusterID && len(s.Member(c.Name).Clusters) > 1
			isNews := slices.Contains(controllersHolds, hold.Name) && !c.Report.Holding(hold.Name) && !isSeenByContexts
			if isNews && (hold.Count > 0 || hold.Name == DuplicateClusterID) {
				problems = append(problems, publishedHold(s, c, hold))
			}
		}
	}
	return problems
}

func brokenController(c *model.Cluster) *Problem {
	health := c.Controller.Health
	problem := &Problem{
		Severity: SeverityWarning,
		Reason:   ControllerFailing,
		Cluster:  c.Name,
		Object:   Object{"ConfigMap", c.ControllerPlace.StateNamespace, c.ControllerPlace.Name()},
		Message:  fmt.Sprintf("mcgc's %s controller on %s is %s: %s", c.Role, c.Name, health.State, health.Message),
		Remedy:   remedy.ShowControllerLog(c),
	}
	if health.State == published.Down {
		problem.Reason = ControllerDown
		problem.Remedy = remedy.ShowControllerPods(c)
	}
	return problem
}

func publishedHold(s *model.Set, c *model.Cluster, hold published.Hold) *Problem {
	problem := &Problem{
		Reason:  hold.Name,
		Cluster: c.Name,
		Message: fmt.Sprintf("mcgc's controller on %s holds %s: %s",
			c.Name, display.Count(hold.Count, "object"), hold.Message),
		Remedy: remedy.Advice(`See "Holds" in docs/safety.md, before you paste what deletes or repairs.`),
		Stage:  RecoverPolicies,
		Group:  Group{Noun: "object"},
	}
	if hold.Name == DuplicateClusterID {
		problem.Message = "mcgc's controller on " + c.Name + " holds its exports: " + hold.Message
		problem.Remedy = remedy.FindOtherCluster(c, "")
	}
	if hold.Name != stale.Contested {
		return problem
	}

	var names []string
	for _, object := range hold.Objects {
		names = append(names, object.String())
		problem.Add(impactOf(s, c, report.Finding{Kind: object.Kind, Namespace: object.Namespace, Name: object.Name}))
	}
	problem.Message += " (" + model.FirstFew(names) + ")"
	problem.Remedy = remedy.Advice("Stop the other writer, which the controller's log names. " +
		"Until then no repair lasts.")
	problem.Stage = RestoreImports
	return problem
}

// needControllers names the controllers whose health is unknown. A cluster need not have one.
func needControllers(s *model.Set) (unchecked []Unchecked) {
	const what = "mcgc's controller"
	const remedy = "allow reading its ConfigMap and its Lease, or check again in a minute"
	for _, c := range s.AllClusters() {
		switch {
		case c.ControllerErr != nil:
			unchecked = append(unchecked, unread(c.Name, what, c.ControllerErr.Error(), remedy))
		case c.Controller != nil && c.Controller.Health.State == published.HealthUnknown:
			unchecked = append(unchecked, unread(c.Name, what, c.Controller.Health.Message, remedy))
		}
	}
	return unchecked
}
