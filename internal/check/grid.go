package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// Grid is a table with a row for each Service and a column for each member.
type Grid struct {
	Members []Column
	// Services is sorted by name.
	Services []string
	// Cell says how a member stands with a Service. It is a function because the cells are too many to store.
	Cell func(service, member int) Cell
	// ProblemCells has each cell that has something wrong, in no order.
	ProblemCells [][2]int
}

// Column is a member. Reason is that of a problem that concerns it as a whole, or is empty.
type Column struct{ ID, Reason string }

// Cell has the reason of a problem, or else with no Severity, what the member does with the Service.
type Cell struct {
	Text     string
	Severity Severity
}

func (c *clusterSet) grid(problems []Problem) (grid Grid) {
	services := map[target]bool{}
	exported := map[memberTarget]bool{}
	for _, export := range c.exports {
		if export.Kind == antrea.KindService {
			service := targetOf(export.Offers)
			services[service] = true
			exported[memberTarget{service, export.ClusterID}] = true
		}
	}

	wrong := map[memberTarget]Cell{}
	memberReasons := map[string]string{}
	for _, problem := range slices.Backward(problems) { // backwards, so that the first problem of a cell wins
		isAboutWholeMember := len(problem.affected) == 0 && problem.cause == "" && problem.noun == ""
		if isAboutWholeMember && problem.Severity == SeverityProblem {
			memberReasons[problem.Cluster] = problem.Reason
		}
		for _, t := range problem.affected {
			if t.namespace != "" {
				services[t.target] = true
				wrong[t] = Cell{problem.Reason, problem.Severity}
			}
		}
	}

	rows := slices.SortedFunc(maps.Keys(services), func(a, b target) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	})
	rowOf := make(map[target]int, len(rows))
	for i, service := range rows {
		grid.Services = append(grid.Services, service.String())
		rowOf[service] = i
	}
	for _, id := range c.ids {
		grid.Members = append(grid.Members, Column{id, memberReasons[id]})
	}
	for t := range wrong {
		if column, isMember := slices.BinarySearch(c.ids, t.clusterID); isMember {
			grid.ProblemCells = append(grid.ProblemCells, [2]int{rowOf[t.target], column})
		}
	}
	grid.Cell = func(service, member int) Cell {
		at := memberTarget{rows[service], c.ids[member]}
		if cell, isWrong := wrong[at]; isWrong {
			return cell
		}
		if exported[at] {
			return Cell{Text: "exports"}
		}
		return c.importCell(at)
	}
	return grid
}

// importCell is the cell of a member that neither exports the Service nor has a problem with it.
func (c *clusterSet) importCell(at memberTarget) Cell {
	m := c.contextOf(at.clusterID)
	wasRead := m != nil && m.Report != nil && len(m.Report.Errors) == 0
	if !wasRead {
		return Cell{Text: "?"}
	}
	if c.imports[antrea.KeyOf(antrea.KindServiceImport, at.namespace, at.name)] != nil {
		return Cell{Text: "imports"}
	}
	return Cell{Text: "-"}
}
