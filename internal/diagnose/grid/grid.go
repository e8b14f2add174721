// Package grid lays a ClusterSet's problems out in a table, with a row for each Service and a column for each member.
package grid

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// Grid is that table.
type Grid struct {
	Members []Column
	// Services is sorted by name. After them come the policies that have something wrong, which Policies counts.
	Services []string
	Policies int
	// ServedBy has, for each of the Services that is no policy, the members that get its traffic.
	ServedBy [][]string
	// WrongServices and WrongMembers have the rows and the columns with something wrong, in their order.
	WrongServices, WrongMembers []int
	// Cell says how a member stands with a Service. It is a function because the cells are too many to store.
	Cell func(service, member int) Cell
}

// Column is a member. Reason is that of a problem that concerns it as a whole, or is empty.
type Column struct {
	ID, Reason string
	// IsUnknown is set if it was not read what is in effect on the member.
	IsUnknown bool
}

// Cell has the reason of a problem, or else with no Severity, whether the member has the Service.
type Cell struct {
	Text     string
	Severity checks.Severity
}

// New gives each cell in which traffic or policy is wrong, or at risk, the first problem that makes it so.
func New(s *model.Set, problems []checks.Problem) Grid {
	targets := sets.New(s.Services()...)
	marks := newMarks(s, problems)
	wrongTargets, wrongMembers := marks.extent()
	rows := slices.SortedFunc(maps.Keys(targets.Union(wrongTargets)), model.CompareTargets)

	grid := Grid{Members: columns(s, problems)}
	for i, target := range rows {
		if target.IsPolicy() {
			grid.Services = append(grid.Services, target.Describe())
			grid.Policies++
		} else {
			grid.Services = append(grid.Services, target.String())
			grid.ServedBy = append(grid.ServedBy, s.ServersOf(target))
		}
		if wrongTargets.Has(target) {
			grid.WrongServices = append(grid.WrongServices, i)
		}
	}
	for i, m := range s.Members {
		if wrongMembers.Has(m.ID) {
			grid.WrongMembers = append(grid.WrongMembers, i)
		}
	}
	grid.Cell = func(service, member int) Cell {
		target, m := rows[service], s.Members[member]
		if first, isWrong := marks.at(target, m.ID); isWrong {
			return Cell{problems[first].Reason, problems[first].Severity}
		}
		switch {
		case !m.IsComplete():
			return Cell{Text: "?"}
		case m.Cluster.Imports(target):
			return Cell{Text: "ok"}
		}
		return Cell{Text: "-"}
	}
	return grid
}

func columns(s *model.Set, problems []checks.Problem) (columns []Column) {
	reasons := map[string]string{}
	for _, problem := range slices.Backward(problems) { // backwards, so that a member's first problem wins
		if problem.Severity == checks.SeverityProblem && !problem.IsAboutObjects() {
			reasons[problem.Cluster] = problem.Reason
		}
	}
	for _, m := range s.Members {
		columns = append(columns, Column{m.ID, reasons[m.ID], !m.IsComplete()})
	}
	return columns
}
