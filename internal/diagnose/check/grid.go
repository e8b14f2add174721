package check

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// Grid is a table with a row for each Service and a column for each member.
type Grid struct {
	Members []Column
	// Services is sorted by name. After them come the policies that have something wrong, which Policies counts.
	Services []string
	Policies int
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
	subjects := sets.New[target]()
	exported := sets.New[memberTarget]()
	for _, export := range c.exports {
		if export.Kind == antrea.KindService {
			subjects.Insert(targetOf(export.Offers))
			exported.Insert(memberTarget{targetOf(export.Offers), export.ClusterID})
		}
	}
	wrong := c.wrongCells(problems)
	for at := range wrong {
		subjects.Insert(at.target)
	}

	rows := slices.SortedFunc(maps.Keys(subjects), compareRows)
	rowOf := make(map[target]int, len(rows))
	for i, subject := range rows {
		rowOf[subject] = i
		if subject.isPolicy() {
			grid.Services = append(grid.Services, subject.describe())
			grid.Policies++
		} else {
			grid.Services = append(grid.Services, subject.String())
		}
	}
	grid.Members = c.columns(problems)
	for at := range wrong {
		if column, isMember := slices.BinarySearch(c.ids, at.clusterID); isMember {
			grid.ProblemCells = append(grid.ProblemCells, [2]int{rowOf[at.target], column})
		}
	}
	grid.Cell = func(service, member int) Cell {
		at := memberTarget{rows[service], c.ids[member]}
		if cell, isWrong := wrong[at]; isWrong {
			return cell
		}
		if exported.Has(at) {
			return Cell{Text: "exports"}
		}
		return c.importCell(at)
	}
	return grid
}

func compareRows(a, b target) int {
	return cmp.Or(
		trueFirst(!a.isPolicy(), !b.isPolicy()),
		cmp.Compare(a.namespace, b.namespace),
		cmp.Compare(a.name, b.name),
	)
}

func (c *clusterSet) columns(problems []Problem) (columns []Column) {
	reasons := map[string]string{}
	for _, problem := range slices.Backward(problems) { // backwards, so that a member's first problem wins
		isAboutWholeMember := len(problem.affected) == 0 && problem.cause == "" && problem.noun == ""
		if isAboutWholeMember && problem.Severity == SeverityProblem {
			reasons[problem.Cluster] = problem.Reason
		}
	}
	for _, id := range c.ids {
		columns = append(columns, Column{id, reasons[id]})
	}
	return columns
}

// wrongCells gives each cell in which traffic or policy is wrong, or at risk, the first problem that makes it so.
func (c *clusterSet) wrongCells(problems []Problem) map[memberTarget]Cell {
	wrong := map[memberTarget]Cell{}
	for _, problem := range slices.Backward(problems) {
		for _, at := range c.cellsOf(&problem) {
			if at.target != (target{}) {
				wrong[at] = Cell{problem.Reason, problem.Severity}
			}
		}
	}
	return wrong
}

// cellsOf returns all that a problem breaks, or may break.
func (c *clusterSet) cellsOf(p *Problem) (cells []memberTarget) {
	for at := range sets.New(p.cells()...) {
		if at.clusterID == everyMember {
			cells = append(cells, c.onOtherMembers(at.target, "")...)
		} else {
			cells = append(cells, at)
		}
	}
	for _, id := range slices.Concat(p.unreachable, p.cutOff) {
		cells = append(cells, c.servedBy(id)...)
	}
	for _, id := range p.cutOff {
		for other, exports := range c.endpoints {
			for _, export := range exports {
				if other != id && getsTraffic(export) {
					cells = append(cells, memberTarget{targetOf(export.Offers), id})
				}
			}
		}
	}
	return cells
}

// servedBy returns the cells of the other members that send traffic to this one.
func (c *clusterSet) servedBy(id string) (cells []memberTarget) {
	for _, export := range c.endpoints[id] {
		if getsTraffic(export) {
			cells = append(cells, c.onOtherMembers(targetOf(export.Offers), id)...)
		}
	}
	return cells
}

func getsTraffic(export *antrea.Export) bool { return export.Serving != nil && !export.Serving.Drained }

// importCell is the cell of a member that neither exports the Service nor has a problem with it.
func (c *clusterSet) importCell(at memberTarget) Cell {
	m := c.contextOf(at.clusterID)
	if !c.hasEnds(m) {
		return Cell{Text: "?"}
	}
	if m.Inventory.InEffect.Services[at.key()] != nil || m.Inventory.InEffect.Policies[at.key()] != nil {
		return Cell{Text: "imports"}
	}
	return Cell{Text: "-"}
}
