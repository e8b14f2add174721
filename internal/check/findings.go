package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/internal/survey"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

const policyKind = "ClusterNetworkPolicy"

// findings words what the roles' own rules have found.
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
	subjects := subjects{c, c.leaderName(), nil}
	collect := c.sweepLeader()
	for _, f := range c.Leader.Report.Findings {
		switch {
		case f.Outcome == report.WouldDelete && f.Reason == "MemberLeft":
			problem := subjects.problem(f, Stale, script(c.reviveLeader()))
			problem.cause = "left " + f.Unit
			problems = append(problems, problem)
		case f.Outcome == report.WouldDelete && f.Reason != MemberSilent:
			problems = append(problems, subjects.stale(f, collect))
		case f.Outcome == report.Stuck:
			problem := subjects.problem(f, Stuck, script(c.reviveLeader()))
			problem.cause = "leader"
			problems = append(problems, problem)
		}
	}

	policies := c.policyImports(report.Held, report.WouldDelete)
	force := func(command string) string {
		return script(c.leaderHint(), lines(deleting(policies, c.anyMember(), command)))
	}
	return append(problems, subjects.holds(c.Leader.Report, force)...)
}

func (c *clusterSet) findingsOn(m *survey.Member) (problems []Problem) {
	subjects := c.subjectsOn(m)
	collect, repair := sweepMember(m), sweepMember(m, "--repair")
	for _, f := range m.Report.Findings {
		switch {
		case f.Outcome == report.WouldDelete:
			problems = append(problems, subjects.stale(f, collect))
		case f.Outcome == report.Missing:
			problems = append(problems, subjects.drifted(f, Missing, c.remedyOfDrift(m, f, repair)))
		case f.Outcome == report.Outdated:
			problems = append(problems, subjects.drifted(f, Outdated, c.remedyOfDrift(m, f, repair)))
		case f.Outcome == report.Stuck && f.Cluster != leader.Name: // the leader's report has its exports too
			problems = append(problems, subjects.problem(f, Stuck, comment("Start the controller that owns those finalizers.")))
		}
	}

	policies := policiesOn(m, report.Held, report.WouldDelete)
	force := func(command string) string { return deleting(policies, m, command) }
	return append(problems, subjects.holds(m.Report, force)...)
}

// remedyOfDrift offers no repair that would do nothing.
func (c *clusterSet) remedyOfDrift(m *survey.Member, f report.Finding, repair string) string {
	switch f.Obstacle {
	case "":
		return repair
	case member.NoExport:
		return script(lines(comment("Export it again if it is wanted. If not, collect its import:"), c.sweepLeader()))
	case member.SettingsNotInEffect:
		cost := comment("This has " + m.ID + " export addresses of the new endpointIPType, which all members must share.")
		return script(lines(cost), withCleanup(m, kubectlOn(&m.Seat).ExportAgain(m.Set.Name)...))
	}
	return comment("Remove what the message says is in the way, and check again.")
}

func (s subjects) stale(f report.Finding, remedy string) Problem {
	problem := s.problem(f, Stale, remedy)
	problem.stage = collectGarbage
	return problem
}

func (s subjects) drifted(f report.Finding, reason, remedy string) Problem {
	problem := s.problem(f, reason, remedy)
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

// holds has a problem for each hold that no other check explains. Force words the command that goes past one.
func (s subjects) holds(sweep *report.Report, force func(command string) string) (problems []Problem) {
	for _, hold := range sweep.Holds {
		if hold.Name == leader.FleetSilent || hold.Name == member.LeaderBehind {
			continue
		}
		problem := Problem{
			Severity: Fault, Reason: hold.Name, Cluster: s.cluster, cause: "hold", unit: "rule", stage: forceHolds,
			Message: fmt.Sprintf("%s on %s are held: %s", report.Count(hold.Objects, "stale object"), s.cluster, hold.Message),
			Remedy:  comment("No command goes past this hold. It ends with its cause."),
		}
		if hold.Command != "" {
			problem.Remedy = script(lines(comment("If all is as it should be:"), force(hold.Command)))
		}
		for _, f := range sweep.Findings {
			if f.Reason == hold.Name {
				problem.touches = append(problem.touches, s.problem(f, "", "").touches...)
			}
		}
		problems = append(problems, problem)
	}
	return problems
}

func leftoverSlices(m *survey.Member) (problems []Problem) {
	for _, slice := range m.Aftermath.LeftoverSlices {
		problems = append(problems, Problem{
			Severity: Fault, Reason: LeftoverSlices, Cluster: m.ID,
			Kind: "EndpointSlice", Namespace: slice.Namespace, Name: slice.Name,
			Message: slice.Message, Remedy: slice.Remedy,
			touches: []touch{{thing{slice.Namespace, slice.Service}, m.ID}}, stage: restoreImports, mayPass: true,
		})
	}
	return problems
}

// subjects tells which Service or policy the findings of one cluster are about.
type subjects struct {
	*clusterSet
	cluster string
	// wished has the Service for each name that a member's exports would have.
	wished map[string]thing
}

func (c *clusterSet) subjectsOn(m *survey.Member) subjects {
	s := subjects{c, nameOf(m), map[string]thing{}}
	if len(m.Report.Findings) > 0 {
		for _, source := range m.Inventory.ServiceExports {
			for _, kind := range []antrea.Kind{antrea.KindService, antrea.KindEndpoints} {
				s.wished[antrea.ExportName(m.ID, source.Namespace, source.Name, kind)] = thing{source.Namespace, source.Name}
			}
		}
	}
	return s
}

func (s subjects) of(f report.Finding) thing {
	switch export, imported := s.exportsNamed[f.Name], s.importsNamed[f.Name]; {
	case f.Kind == "Service", f.Kind == "Endpoints", f.Kind == policyKind:
		return thing{f.Namespace, strings.TrimPrefix(f.Name, antrea.ImportedPrefix)}
	case f.Kind == "ServiceImport":
		return thing{f.Namespace, f.Name}
	case f.Kind == "ResourceImport" && imported != nil:
		return thingOf(imported.Needs)
	case f.Kind == "ResourceExport" && export != nil && f.UID != "":
		return thingOf(export.Offers)
	case f.Kind == "ResourceExport":
		return s.wished[f.Name]
	}
	return thing{}
}

// problem gives one cause to the objects of one Service or policy, and to all others of one kind.
func (s subjects) problem(f report.Finding, reason, remedy string) Problem {
	problem := Problem{
		Severity: Fault, Reason: reason, Cluster: s.cluster, Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, Remedy: remedy,
		Message: fmt.Sprintf("%s is %s: %s", describe(f), strings.ToLower(reason), f.Message), cause: f.Kind, unit: "object", ofExport: f.Kind == "ResourceExport" && s.wished != nil,
	}
	if subject := s.of(f); subject != (thing{}) {
		problem.touches, problem.cause = []touch{{subject, s.cluster}}, fmt.Sprint(subject, problem.ofExport)
	}
	return problem
}

func describe(f report.Finding) string { return f.Kind + " " + thing{f.Namespace, f.Name}.String() }
