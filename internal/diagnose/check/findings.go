package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const policyKind = "ClusterNetworkPolicy"

// findings turns what the roles' own rules have found into problems.
func findings(c *clusterSet) (problems []Problem) {
	if c.Leader != nil {
		problems = c.findingsOnLeader()
	}
	for _, m := range c.Members {
		if m.Report != nil {
			problems = slices.Concat(problems, c.findingsOn(m), c.leaderBehind(m), leftoverSlices(m))
		}
	}
	return problems
}

func (c *clusterSet) findingsOnLeader() (problems []Problem) {
	scope := findingScope{clusterSet: c, cluster: c.leaderName()}
	collect := c.collectOnLeader()
	for _, f := range c.Leader.Report.Findings {
		switch {
		case isContested(f, &c.Leader.Participant): // ownControllers reports that
		case f.Outcome == report.WouldDelete && f.Reason == report.ReasonMemberLeft:
			problem := scope.problem(f, Stale, script(c.reviveLeader()))
			problem.cause = "left " + f.Unit
			problems = append(problems, problem)
		case f.Outcome == report.WouldDelete && f.Reason != MemberSilent:
			problems = append(problems, scope.stale(f, collect))
		case f.Reason == report.ReasonOutdated && isUnrepaired(f):
			// An import that is absent, or only lacks something, is left to merges.
			problems = append(problems, scope.drifted(f, Outdated, c.remedyOfImport(f)))
		case f.Outcome == report.Stuck:
			problem := scope.problem(f, Stuck, script(c.reviveLeader()))
			problem.cause = "leader"
			problems = append(problems, problem)
		}
	}

	policies := c.policyImports(report.Held, report.WouldDelete)
	force := func(command string) string {
		return script(c.leaderHint(), lines(deleting(policies, c.anyMember(), command)))
	}
	return append(problems, scope.holds(c.Leader.Report, force)...)
}

func (c *clusterSet) findingsOn(m *survey.Member) (problems []Problem) {
	scope := c.scopeOf(m)
	collect := collectOn(m)
	for _, f := range m.Report.Findings {
		switch {
		case isContested(f, &m.Participant): // ownControllers reports that
		case f.Outcome == report.WouldDelete, f.Outcome == report.Failed && f.Drift == "":
			problems = append(problems, scope.stale(f, collect))
		case f.Drift == report.Missing && isUnrepaired(f):
			problems = append(problems, scope.drifted(f, Missing, c.remedyOfDrift(m, f)))
		case f.Drift == report.Outdated && isUnrepaired(f):
			problems = append(problems, scope.drifted(f, Outdated, c.remedyOfDrift(m, f)))
		case f.Outcome == report.Stuck && f.Cluster != leader.Name: // the leader's report has its exports too
			remedy := comment("Start the controller that owns those finalizers.")
			problems = append(problems, scope.problem(f, Stuck, remedy))
		}
	}

	policies := policiesOn(m, report.Held, report.WouldDelete)
	force := func(command string) string { return deleting(policies, m, command) }
	return append(problems, scope.holds(m.Report, force)...)
}

// isUnrepaired reports whether drift has outlasted grace, and is neither held nor kept.
func isUnrepaired(f report.Finding) bool {
	outcomes := []report.Outcome{report.Missing, report.Outdated, report.WouldRepair, report.Failed}
	return slices.Contains(outcomes, f.Outcome)
}

// remedyOfImport is for an import on the leader that is not what its exports say.
func (c *clusterSet) remedyOfImport(f report.Finding) string {
	if f.Obstacle != "" {
		return comment("Remove what the message says is in the way, and check again.")
	}
	return c.repairLeader()
}

// remedyOfDrift offers no repair that would do nothing.
func (c *clusterSet) remedyOfDrift(m *survey.Member, f report.Finding) string {
	// A controller that has only flags to go by has neither, and prints no remedy.
	knowsBothSides := c.Leader != nil && m.ClusterSet != nil
	switch {
	case f.Obstacle == "":
		return m.RepairCommand
	case f.Obstacle == member.NoExport && knowsBothSides:
		advice := comment("Export it again if it is wanted. If not, collect its import:")
		return script(lines(advice, c.collectOnLeader()))
	case f.Obstacle == member.SettingsNotInEffect && knowsBothSides:
		cost := comment("This has " + m.ID +
			" export addresses of the new endpointIPType, which all members must share.")
		return script(lines(cost), exportAgain(m))
	}
	return comment("Remove what the message says is in the way, and check again.")
}

func (s findingScope) stale(f report.Finding, remedy string) Problem {
	problem := s.problem(f, Stale, remedy)
	problem.stage = collectGarbage
	return problem
}

func (s findingScope) drifted(f report.Finding, reason, remedy string) Problem {
	problem := s.problem(f, reason, remedy)
	problem.obstacle = f.Obstacle
	switch {
	case f.Obstacle == member.NoExport:
		problem.stage = collectGarbage
	case problem.ofExport:
		problem.stage = restoreExports
	default:
		problem.stage = restoreImports
	}
	return problem
}

// holds returns a problem for each hold that no other check explains.
// The force function builds the remedy from the command that overrides a hold.
func (s findingScope) holds(sweep *report.Report, force func(command string) string) (problems []Problem) {
	for _, hold := range sweep.Holds {
		if hold.Name == leader.FleetSilent || hold.Name == member.LeaderBehind {
			continue
		}
		problem := Problem{
			Severity: SeverityProblem,
			Reason:   hold.Name,
			Cluster:  s.cluster,
			Message: fmt.Sprintf("%s on %s are held: %s",
				display.Count(hold.Objects, "stale object"), s.cluster, hold.Message),
			Remedy: comment("No command goes past this hold. It ends with its cause."),
			cause:  "hold",
			noun:   "rule",
			stage:  forceHolds,
		}
		if hold.Command != "" {
			problem.Remedy = script(lines(comment("If all is as it should be:"), force(hold.Command)))
		}
		for _, f := range sweep.Findings {
			if f.Reason == hold.Name {
				problem.absorb(new(s.problem(f, "", "")))
			}
		}
		problems = append(problems, problem)
	}
	return problems
}

func leftoverSlices(m *survey.Member) (problems []Problem) {
	for _, slice := range m.FollowUp.LeftoverSlices {
		problems = append(problems, Problem{
			Severity:       SeverityProblem,
			Reason:         LeftoverSlices,
			Cluster:        m.ID,
			Kind:           "EndpointSlice",
			Namespace:      slice.Namespace,
			Name:           slice.Name,
			Message:        slice.Message,
			Remedy:         slice.Remedy,
			affected:       []memberTarget{{target{slice.Namespace, slice.Service}, m.ID}},
			stage:          restoreImports,
			mayBeTransient: true,
		})
	}
	return problems
}

// findingScope turns the findings of one cluster into problems, and knows which Service or policy each is about.
type findingScope struct {
	*clusterSet
	cluster string
	// exportTargets has the Service for each name that a member's exports would have. It is nil for the leader.
	exportTargets map[string]target
}

func (c *clusterSet) scopeOf(m *survey.Member) findingScope {
	s := findingScope{clusterSet: c, cluster: nameOf(m), exportTargets: map[string]target{}}
	if len(m.Report.Findings) > 0 {
		for _, source := range m.Inventory.ServiceExports {
			for _, kind := range []antrea.Kind{antrea.KindService, antrea.KindEndpoints} {
				name := antrea.ExportName(m.ID, source.Namespace, source.Name, kind)
				s.exportTargets[name] = target{source.Namespace, source.Name}
			}
		}
	}
	return s
}

// targetOfFinding is zero for a finding that is about no Service or policy.
func (s findingScope) targetOfFinding(f report.Finding) target {
	export := s.exportsNamed[f.Name]
	imported := s.importsNamed[f.Name]
	switch {
	case f.Kind == "Service", f.Kind == "Endpoints", f.Kind == policyKind:
		return target{f.Namespace, strings.TrimPrefix(f.Name, antrea.ImportedPrefix)}
	case f.Kind == "ServiceImport":
		return target{f.Namespace, f.Name}
	case f.Kind == "ResourceImport" && imported != nil:
		return targetOf(imported.Needs)
	case f.Kind == "ResourceExport" && export != nil && f.UID != "":
		return targetOf(export.Offers)
	case f.Kind == "ResourceExport":
		return s.exportTargets[f.Name]
	}
	return target{}
}

// problem gives one cause to the objects of one Service or policy, and to all others of one kind.
func (s findingScope) problem(f report.Finding, reason, remedy string) Problem {
	problem := Problem{
		Severity:  SeverityProblem,
		Reason:    reason,
		Cluster:   s.cluster,
		Kind:      f.Kind,
		Namespace: f.Namespace,
		Name:      f.Name,
		Message:   fmt.Sprintf("%s is %s: %s", f.Object(), strings.ToLower(reason), f.Message),
		Changes:   f.Changes,
		Remedy:    remedy,
		cause:     f.Kind,
		noun:      "object",
		ofExport:  f.Kind == "ResourceExport" && s.exportTargets != nil,
	}
	if subject := s.targetOfFinding(f); subject != (target{}) {
		problem.affected = []memberTarget{{subject, s.cluster}}
		problem.cause = fmt.Sprint(subject, problem.ofExport)
		if s.exportTargets == nil {
			problem.affected = everywhere(subject)
		}
	}
	s.addBrokenWay(&problem, f)
	return problem
}

// addBrokenWay records whose Services suffer if the finding is about a ClusterInfo.
func (s findingScope) addBrokenWay(problem *Problem, f report.Finding) {
	id, isClusterInfo := strings.CutSuffix(f.Name, antrea.ClusterInfoName(""))
	switch {
	case f.Kind == "Gateway":
		problem.cutOff = []string{s.cluster}
	case !isClusterInfo:
	case f.Kind == "ClusterInfoImport":
		for _, export := range s.endpoints[id] {
			problem.affected = append(problem.affected, memberTarget{targetOf(export.Offers), s.cluster})
		}
	case f.Kind == "ResourceExport", f.Kind == "ResourceImport":
		problem.unreachable = []string{id}
	}
}
