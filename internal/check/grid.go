package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// Grid is Services by members.
type Grid struct {
	Members []Column
	// Services is sorted by name.
	Services []string
	// Cell says how a member stands with a Service. They are too many to be worth keeping.
	Cell func(service, member int) Cell
	// Troubles has each cell that has something wrong, in no order.
	Troubles [][2]int
}

// Column is a member. Trouble is the reason of a problem that concerns it as a whole, or is empty.
type Column struct{ ID, Trouble string }

// Cell has the reason of a problem, or else with no Severity, what the member does with the Service.
type Cell struct {
	Text     string
	Severity Severity
}

func (c *clusterSet) grid(problems []Problem) (grid Grid) {
	services, exported, wrong, troubles := map[thing]bool{}, map[touch]bool{}, map[touch]Cell{}, map[string]string{}
	for _, export := range c.exports {
		if export.Kind == antrea.KindService {
			services[thingOf(export.Offers)], exported[touch{thingOf(export.Offers), export.ClusterID}] = true, true
		}
	}
	for _, problem := range slices.Backward(problems) { // the first has the last word
		if len(problem.touches) == 0 && problem.cause == "" && problem.Severity == Fault && problem.unit == "" {
			troubles[problem.Cluster] = problem.Reason
		}
		for _, t := range problem.touches {
			if t.namespace != "" {
				services[t.thing], wrong[t] = true, Cell{problem.Reason, problem.Severity}
			}
		}
	}

	rows := slices.SortedFunc(maps.Keys(services), func(a, b thing) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	})
	rowOf := make(map[thing]int, len(rows))
	for i, service := range rows {
		grid.Services, rowOf[service] = append(grid.Services, service.String()), i
	}
	for _, id := range c.ids {
		grid.Members = append(grid.Members, Column{id, troubles[id]})
	}
	for t := range wrong {
		if column, isMember := slices.BinarySearch(c.ids, t.clusterID); isMember {
			grid.Troubles = append(grid.Troubles, [2]int{rowOf[t.thing], column})
		}
	}
	grid.Cell = func(service, member int) Cell {
		at := touch{rows[service], c.ids[member]}
		if cell, isWrong := wrong[at]; isWrong {
			return cell
		}
		switch m := c.contextOf(at.clusterID); {
		case exported[at]:
			return Cell{Text: "exports"}
		case m == nil || m.Report == nil || len(m.Report.Errors) > 0:
			return Cell{Text: "?"}
		case c.imports[antrea.KeyOf(antrea.KindServiceImport, at.namespace, at.name)] != nil:
			return Cell{Text: "imports"}
		}
		return Cell{Text: "-"}
	}
	return grid
}
