package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// Stale means that an object's source is gone, so a sweep would delete it.
	Stale = "Stale"
	// Outdated means that an object is not what its source says.
	Outdated = report.ReasonOutdated
	// Missing means that an object's source exists, but the object does not.
	Missing = report.ReasonMissing
	// Stuck means that an object has been terminating for too long.
	Stuck = "Stuck"
	// LeftoverSlices means that an imported Service still has the EndpointSlice of a selector that is gone.
	LeftoverSlices = report.LeftoverSlices
)

// findings turns what the roles' own rules have found into problems. The name of a hold is its reason.
var findings = &Check{
	Title:    "Nothing is stale, outdated, missing, stuck or held",
	InLeader: true,
	InMember: true,
	reasons: []string{
		Stale, Outdated, Missing, Stuck, LeftoverSlices,
		member.NoClusterSet, member.EmptyLeader, member.LeaderRebuilt, member.LeaderBehind,
		member.DuplicateClusterID, leader.UnmergedPolicy, leader.PolicyWithoutExport,
		stale.MassDeletion, stale.Contested,
	},
	needs: []need{needMembers, needSettings, needLeaderRules},
	find:  findInReports,
}

func needLeaderRules(s *model.Set) []Unchecked {
	if s.Leader.Readable && len(s.Leader.SkippedRules) > 0 {
		return []Unchecked{skippedRules(&s.Leader.Cluster)}
	}
	return nil
}

func findInReports(s *model.Set) []*Problem {
	problems := findingsOnLeader(s)
	for _, c := range s.Clusters {
		problems = append(problems, findingsOnMember(s, c)...)
		problems = append(problems, leaderBehind(c)...)
		problems = append(problems, leftoverSlices(c)...)
	}
	return problems
}

func findingsOnLeader(s *model.Set) (problems []*Problem) {
	l, cluster := s.Leader, &s.Leader.Cluster
	collect := remedy.RepairLeader(l)
	for _, f := range l.Report.Findings {
		switch {
		case l.IsContested(f): // the check of the controllers reports that
		case f.Outcome == report.WouldDelete && f.Reason == report.ReasonMemberLeft:
			problem := fromFinding(s, cluster, f, Stale, remedy.ReviveLeader(l))
			problem.Group.Key = "left " + f.Unit
			problems = append(problems, problem)
		case f.Outcome == report.WouldDelete && f.Reason != MemberSilent:
			problems = append(problems, garbage(s, cluster, f, collect))
		case f.Reason == report.ReasonOutdated && isUnrepaired(f):
			// An import that is absent, or only lacks something, is left to merges.
			problems = append(problems, drifted(s, cluster, f, Outdated, remedy.RepairImport(l, f.Obstacle)))
		case f.Outcome == report.Stuck:
			problem := fromFinding(s, cluster, f, Stuck, remedy.ReviveLeader(l))
			problem.Group.Key = "leader"
			problems = append(problems, problem)
		}
	}
	force := func(hold report.Hold) string { return remedy.ForceOnLeader(s, hold) }
	return append(problems, holds(s, cluster, force)...)
}

func findingsOnMember(s *model.Set, c *model.MemberCluster) (problems []*Problem) {
	cluster := &c.Cluster
	collect := remedy.Collect(c)
	for _, f := range c.Report.Findings {
		switch {
		case c.IsContested(f): // the check of the controllers reports that
		case f.Outcome == report.WouldDelete, f.Outcome == report.Failed && f.Drift == "":
			problems = append(problems, garbage(s, cluster, f, collect))
		case f.Drift == report.Missing && isUnrepaired(f):
			problems = append(problems, drifted(s, cluster, f, Missing, remedy.Repair(s, c, f.Obstacle)))
		case f.Drift == report.Outdated && isUnrepaired(f):
			problems = append(problems, drifted(s, cluster, f, Outdated, remedy.Repair(s, c, f.Obstacle)))
		case f.Outcome == report.Stuck && f.Cluster != leader.Name: // the leader's report has its exports too
			advice := remedy.Advice("Start the controller that owns those finalizers.")
			problems = append(problems, fromFinding(s, cluster, f, Stuck, advice))
		}
	}
	force := func(hold report.Hold) string { return remedy.Force(c, hold) }
	return append(problems, holds(s, cluster, force)...)
}

// isUnrepaired reports whether drift has outlasted grace, and is neither held nor kept.
func isUnrepaired(f report.Finding) bool {
	outcomes := []report.Outcome{report.Missing, report.Outdated, report.WouldRepair, report.Failed}
	return slices.Contains(outcomes, f.Outcome)
}

func garbage(s *model.Set, c *model.Cluster, f report.Finding, remedy string) *Problem {
	problem := fromFinding(s, c, f, Stale, repairUnlessFailed(c, f, remedy))
	problem.Stage = CollectGarbage
	return problem
}

func drifted(s *model.Set, c *model.Cluster, f report.Finding, reason, remedy string) *Problem {
	problem := fromFinding(s, c, f, reason, repairUnlessFailed(c, f, remedy))
	problem.Obstacle = f.Obstacle
	switch {
	case f.Obstacle == member.NoExport:
		problem.Stage = CollectGarbage
	case problem.OfExport:
		problem.Stage = RestoreExports
	default:
		problem.Stage = RestoreImports
	}
	return problem
}

// repairUnlessFailed does not offer again what is known to fail.
func repairUnlessFailed(c *model.Cluster, f report.Finding, repair string) string {
	failed, hasFailed := c.FailedWrite(f)
	switch {
	case !hasFailed:
		return repair
	case failed.Reason == report.ReasonNotStored:
		return remedy.ExemptFromWebhook(c, f)
	}
	return remedy.RemoveCause(c, failed)
}

// fromFinding groups the objects of one Service or policy, and all others by their kind.
func fromFinding(s *model.Set, c *model.Cluster, f report.Finding, reason, remedy string) *Problem {
	problem := &Problem{
		Reason:  reason,
		Cluster: c.Name,
		Object:  Object{f.Kind, f.Namespace, f.Name},
		Message: fmt.Sprintf("%s is %s: %s", f.Object(), strings.ToLower(reason), f.Message),
		Changes: f.Changes,
		Remedy:  remedy,
		Impact:  impactOf(s, c, f),
		Group:   Group{Key: f.Kind, Noun: "object"},
	}
	if target := s.TargetOfFinding(c, f); !target.IsZero() {
		problem.Group.Key = fmt.Sprint(target, problem.OfExport)
	}
	return problem
}

func impactOf(s *model.Set, c *model.Cluster, f report.Finding) Impact {
	impact := Impact{OfExport: f.Kind == "ResourceExport" && !c.IsLeader}
	if c.IsLeader {
		impact.Breaks = everywhere(s.TargetOfFinding(c, f))
	} else {
		impact.Breaks = on(s.TargetOfFinding(c, f), c.Name)
	}

	// A fault in the way to a member breaks the Services that it serves.
	id, isClusterInfo := strings.CutSuffix(f.Name, antrea.ClusterInfoName(""))
	switch {
	case f.Kind == "Gateway":
		impact.Breaks = cutOff(c.Name)
	case !isClusterInfo:
	case f.Kind == "ClusterInfoImport":
		for _, export := range s.Member(id).Endpoints {
			impact.Breaks = append(impact.Breaks, on(model.TargetOf(export.Offers), c.Name)...)
		}
	case f.Kind == "ResourceExport", f.Kind == "ResourceImport":
		impact.Breaks = append(impact.Breaks, servedBy(id)...)
	}
	return impact
}

// holds returns a problem for each hold that is not worded elsewhere. force words the remedy.
func holds(s *model.Set, c *model.Cluster, force func(report.Hold) string) (problems []*Problem) {
	for _, hold := range c.Report.Holds {
		isSeenByContexts := hold.Name == DuplicateClusterID && len(s.Member(c.Name).Clusters) > 1
		if hold.Name == leader.FleetSilent || hold.Name == member.LeaderBehind || isSeenByContexts {
			continue
		}
		problem := &Problem{
			Reason:  hold.Name,
			Cluster: c.Name,
			Message: fmt.Sprintf("%s on %s are held: %s",
				display.Count(hold.Objects, "stale object"), c.Name, hold.Message),
			Remedy: force(hold),
			Stage:  ForceHolds,
			Group:  Group{Key: "hold", Noun: "rule"},
		}
		if hold.Objects == 0 {
			problem.Message = "on " + c.Name + ": " + hold.Message
		}
		if hold.Name == DuplicateClusterID {
			problem.Remedy = remedy.FindOtherCluster(c, hold.Command)
			problem.Stage = Reconnect
			problem.Breaks = servedBy(c.Name)
		}
		for _, f := range c.Report.Findings {
			if f.Reason == hold.Name {
				problem.Add(impactOf(s, c, f))
			}
		}
		problems = append(problems, problem)
	}
	return problems
}

// leaderBehind finds the policies whose last change the member has and the leader has lost.
func leaderBehind(c *model.MemberCluster) []*Problem {
	behind := c.Inventory.Behind
	if len(behind.Policies) == 0 {
		return nil
	}
	var policies []model.Target
	for _, name := range slices.Concat(behind.Policies, c.PoliciesWith(report.Held)) {
		policies = append(policies, model.Target{Name: name})
	}
	message := "on " + c.ID + ": " + behind.Message
	return []*Problem{{
		Reason:   member.LeaderBehind,
		Cluster:  c.ID,
		Object:   importedObject(policies[0]),
		Message:  message,
		Remedy:   remedy.RecoverPolicies(c),
		Stage:    RecoverPolicies,
		Impact:   Impact{Breaks: eachOn(policies, c.ID)},
		Evidence: message,
	}}
}

func leftoverSlices(c *model.MemberCluster) (problems []*Problem) {
	for _, slice := range c.LeftoverSlices {
		problems = append(problems, &Problem{
			Reason:   LeftoverSlices,
			Cluster:  c.ID,
			Object:   Object{"EndpointSlice", slice.Namespace, slice.Name},
			Message:  slice.Message,
			Remedy:   remedy.DeleteSlice(c.Commands, slice.Namespace, slice.Name),
			Stage:    RestoreImports,
			Impact:   Impact{Breaks: on(model.Target{Namespace: slice.Namespace, Name: slice.Service}, c.ID)},
			Evidence: stillThere,
		})
	}
	return problems
}
