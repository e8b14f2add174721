package check

import (
	"fmt"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/internal/survey"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// findings words what the roles' own rules have found.
func findings(c *clusterSet) (problems []Problem) {
	if l := c.Leader; l != nil {
		// Without the rule for members, a sweep evicts nobody, whatever settings it lacks.
		problems = c.reported(&l.Seat, subjects{c, c.leaderName(), nil}, c.leaderHint(), l.Once("--skip-rules=member"))
	}
	for _, m := range c.Members {
		if m.Report != nil {
			problems = append(problems, c.reported(&m.Seat, c.subjectsOn(m), nil, m.Once())...)
		}
	}
	return problems
}

func (c *clusterSet) reported(seat *survey.Seat, subjects subjects, hint []string, sweep string) (problems []Problem) {
	collect, repair := script(hint, lines(sweep)), seat.Once("--repair")
	for _, f := range seat.Report.Findings {
		switch {
		case f.Outcome == report.WouldDelete && f.Reason == "MemberLeft":
			problem := subjects.problem(f, Stale, script(c.reviveLeader()))
			problem.cause = "left " + f.Unit
			problems = append(problems, problem)
		case f.Outcome == report.WouldDelete && f.Reason != MemberSilent:
			problems = append(problems, subjects.problem(f, Stale, collect))
		case f.Outcome == report.Missing:
			problems = append(problems, subjects.problem(f, Missing, repair))
		case f.Outcome == report.Outdated:
			problems = append(problems, subjects.problem(f, Outdated, repair))
		case f.Outcome == report.Stuck && f.Cluster != leader.Name:
			problems = append(problems, subjects.problem(f, Stuck, comment("Start the controller that owns those finalizers.")))
		case f.Outcome == report.Stuck && seat.Role == leader.Name: // a member's report has its own exports again
			problem := subjects.problem(f, Stuck, script(c.reviveLeader()))
			problem.cause = "leader"
			problems = append(problems, problem)
		}
	}

	for _, hold := range seat.Report.Holds {
		if hold.Name == leader.FleetSilent { // the heartbeats' family tells its cause
			continue
		}
		problem := Problem{
			Severity: Fault, Reason: hold.Name, Cluster: subjects.cluster, cause: "hold", unit: "rule",
			Message: fmt.Sprintf("%s on %s are held: %s", report.Count(hold.Objects, "stale object"), subjects.cluster, hold.Message),
			Remedy:  script(lines(comment("If all is as it should be:")), hint, lines(hold.Command)),
		}
		for _, f := range seat.Report.Findings {
			if f.Reason == hold.Name {
				problem.touches = append(problem.touches, subjects.problem(f, "", "").touches...)
			}
		}
		problems = append(problems, problem)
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
	case f.Kind == "Service", f.Kind == "Endpoints", f.Kind == "ClusterNetworkPolicy":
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
