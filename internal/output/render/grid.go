package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/multicluster-gc/mcgc/internal/diagnose/grid"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// The most Services and members that a grid shows, and the most members that it names as a Service's servers.
const (
	gridRows    = 20
	gridColumns = 20
	gridServers = 3
)

// grid shows all of a small ClusterSet, and of a large one only the rows and columns with something wrong.
func (p *Page) grid(g *grid.Grid) {
	if len(g.Services) == 0 || len(g.Members) == 0 {
		return
	}
	p.gap()
	saysNothing := func(member int) bool {
		_, isWrong := slices.BinarySearch(g.WrongMembers, member)
		return g.Members[member].IsUnknown && !isWrong && g.Members[member].Reason == ""
	}
	known := slices.DeleteFunc(upTo(len(g.Members)), saysNothing)
	if len(g.Services) <= gridRows && len(known) <= gridColumns {
		whole := p.cells(g, upTo(len(g.Services)), known)
		if whole.width() <= p.width {
			p.columns(whole)
			return
		}
	}

	rows, columns := g.WrongServices, g.WrongMembers
	size := display.Count(len(g.Services), "Service")
	if g.Policies > 0 {
		size = fmt.Sprint(len(g.Services), " Services and policies")
	}
	size += " on " + display.Count(len(g.Members), "member")
	if len(rows) == 0 {
		p.line(size + ", none with a problem of its own.")
		return
	}
	p.line(fmt.Sprintf("%s, of which %d and %d have something wrong:", size, len(rows), len(columns)))
	shown := rows[:min(len(rows), gridRows)]
	p.problemTables(g, shown, columns)
	p.more("", len(rows)-gridRows)
}

// problemTables prints the members that have a problem with one of the Services. Columns that do not fit the page go
// to a further table, and each table has only the rows with a problem in its own columns.
func (p *Page) problemTables(g *grid.Grid, services, members []int) {
	tableOf := func(columns []int) cells {
		rows := slices.DeleteFunc(slices.Clone(services), func(service int) bool {
			return !hasProblem(g, []int{service}, columns)
		})
		return p.cells(g, rows, columns)
	}
	left := slices.DeleteFunc(slices.Clone(members), func(member int) bool {
		return !hasProblem(g, services, []int{member})
	})
	leftOut := max(len(left)-gridColumns, 0)
	left = left[:len(left)-leftOut]
	for len(left) > 0 {
		fitting := 1
		for fitting < len(left) && tableOf(left[:fitting+1]).width() <= p.width {
			fitting++
		}
		p.gap()
		p.columns(tableOf(left[:fitting]))
		left = left[fitting:]
	}
	if leftOut > 0 {
		p.line("... and " + display.Count(leftOut, "more member"))
	}
}

// hasProblem reports whether any of the members has a problem with any of the Services.
func hasProblem(g *grid.Grid, services, members []int) bool {
	for _, service := range services {
		for _, member := range members {
			if g.Cell(service, member).Severity != "" {
				return true
			}
		}
	}
	return false
}

func upTo(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

func (p *Page) cells(g *grid.Grid, services, members []int) cells {
	header := []cell{{text: "SERVICE"}, {text: "SERVED BY"}}
	for _, member := range members {
		title := cell{text: g.Members[member].ID}
		if reason := g.Members[member].Reason; reason != "" {
			title = cell{title.text + " (" + reason + ")", broken.style}
		}
		header = append(header, title)
	}
	table := cells{header}
	for _, service := range services {
		row := []cell{{text: g.Services[service]}, {text: servedBy(g, service)}}
		for _, member := range members {
			if each := g.Cell(service, member); each.Severity == "" {
				row = append(row, cell{text: each.Text})
			} else {
				row = append(row, cell{each.Text, markOf(each.Severity).style})
			}
		}
		table = append(table, row)
	}
	return table
}

func servedBy(g *grid.Grid, service int) string {
	if isPolicy := service >= len(g.ServedBy); isPolicy {
		return "-"
	}
	return cmp.Or(display.FirstFew(g.ServedBy[service], gridServers), "none")
}

// cells is a table with colours, which a tabwriter would count as text.
type cells [][]cell

type cell struct {
	text  string
	style style
}

func (c cell) width() int { return utf8.RuneCountInString(display.Text(c.text)) }

const gutter = 2

func (c cells) widths() []int {
	widths := make([]int, len(c[0]))
	for _, row := range c {
		for i, each := range row {
			widths[i] = max(widths[i], each.width())
		}
	}
	return widths
}

func (c cells) width() int {
	total := -gutter
	for _, width := range c.widths() {
		total += width + gutter
	}
	return total
}

func (p *Page) columns(table cells) {
	widths := table.widths()
	for _, row := range table {
		var line strings.Builder
		for i, each := range row {
			line.WriteString(p.paint(each.style, each.text) + strings.Repeat(" ", widths[i]-each.width()+gutter))
		}
		p.text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}
