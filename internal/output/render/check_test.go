package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/grid"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// gridOf prints so many Services by so many members, of which the given cells are outdated.
func gridOf(t *testing.T, services, members int, troubles ...[2]int) string {
	table := grid.Grid{Cell: func(service, member int) grid.Cell {
		for _, at := range troubles {
			if at == [2]int{service, member} {
				return grid.Cell{Text: checks.Outdated, Severity: check.SeverityProblem}
			}
		}
		return grid.Cell{Text: "ok"}
	}}
	for i := range services {
		table.Services = append(table.Services, fmt.Sprint("shop/s", i))
		table.ServedBy = append(table.ServedBy, []string{"m0"})
	}
	for i := range members {
		table.Members = append(table.Members, grid.Column{ID: fmt.Sprint("m", i)})
	}
	rows, columns := sets.New[int](), sets.New[int]()
	for _, at := range troubles {
		rows.Insert(at[0])
		columns.Insert(at[1])
	}
	table.WrongServices, table.WrongMembers = sets.List(rows), sets.List(columns)
	var text strings.Builder
	result := &check.Result{Sets: []check.Set{{Leader: "hub", LeaderMcgc: check.Unknown, Grid: table}}}
	require.NoError(t, render.Write(&text, render.Table, result, render.Check))
	shown := strings.TrimPrefix(text.String(), "ClusterSet, leader hub\n\n")
	return strings.TrimSuffix(shown, "\n0 checks passed. No packet was sent.\n")
}

func TestASmallGridIsWhole(t *testing.T) {
	assert.Equal(t, `SERVICE  SERVED BY  m0  m1
shop/s0  m0         ok  ok
shop/s1  m0         ok  Outdated
`, gridOf(t, 2, 2, [2]int{1, 1}))
}

func TestALargeGridHasOnlyWhatIsWrong(t *testing.T) {
	assert.Equal(t, "500 Services on 30 members, none with a problem of its own.\n", gridOf(t, 500, 30))
	assert.Equal(t, `500 Services on 30 members, of which 2 and 2 have something wrong:

SERVICE    SERVED BY  m3        m29
shop/s7    m0         ok        Outdated
shop/s412  m0         Outdated  ok
`, gridOf(t, 500, 30, [2]int{412, 3}, [2]int{7, 29}))
}

func TestAGridWithMuchWrongStillFits(t *testing.T) {
	var troubles [][2]int
	for i := range 500 {
		troubles = append(troubles, [2]int{i, i % 30}, [2]int{0, i % 30})
	}
	text := gridOf(t, 500, 30, troubles...)
	assert.Contains(t, text, "... and 480 more")
	assert.Contains(t, text, "m19")
	assert.Contains(t, text, "... and 10 more members")
	assert.Less(t, strings.Count(text, "\n"), 40)
	for line := range strings.Lines(text) {
		assert.LessOrEqual(t, len(line), 121)
	}
}

func printed(t *testing.T, result *check.Result) string {
	var text strings.Builder
	require.NoError(t, render.Write(&text, render.Table, result, render.Check))
	return text.String()
}

func TestWhatMembersShareIsPrintedOnce(t *testing.T) {
	stale := func(id string) check.Problem {
		return check.Problem{
			Severity: check.SeverityProblem,
			Reason:   checks.Stale,
			Cluster:  id,
			Message:  "on " + id + ", it is\x1b stale",
			Remedy:   "# first\nsweep --context=" + id,
		}
	}
	problems := []check.Problem{
		stale("east"),
		stale("west"),
		{Severity: check.SeverityWarning, Reason: checks.Parked, Cluster: "east", Message: "parked", Remedy: "evict"},
	}
	set := check.Set{Name: "set", Leader: "hub", LeaderMcgc: check.NoneSeen, Problems: problems}
	assert.Equal(t, `ClusterSet set, leader hub, mcgc: none seen

[FAIL] Stale on east, west
  on east, it is\x1b stale. The same goes for west.
    # first
    sweep --context=east
    sweep --context=west

[warn] Parked on east
  parked.
    evict

2 problems, 1 warning. 0 checks passed. No packet was sent.
`, printed(t, &check.Result{Problems: problems, Sets: []check.Set{set}}))
}

func TestWhatWasNotCheckedIsNamedOnce(t *testing.T) {
	assert.Equal(t, `Note: act on this.

Not checked: the Nodes of east, west (allow listing).
Not checked: all of north\x1b (add a context).

0 checks passed. No packet was sent.
`, printed(t, &check.Result{
		Notes:   []string{"act on this", "routine one", "routine two"},
		Routine: []string{"routine one", "routine two"},
		Unchecked: []checks.Unchecked{
			{Cluster: "east", What: "the Nodes", Message: "forbidden", Remedy: "allow listing"},
			{Cluster: "north\x1b", What: "all", Remedy: "add a context"},
			{Cluster: "west", What: "the Nodes", Message: "timed out", Remedy: "allow listing"},
		},
	}))
}

func TestStatusNamesAnObjectOfEachCount(t *testing.T) {
	sweep := report.New("member", true)
	for i := range 100 {
		old := report.Finding{Rule: "acnp", Name: fmt.Sprint("old", i), Outcome: report.WouldDelete}
		sweep.Findings = append(sweep.Findings, old)
	}
	sweep.Findings = append(sweep.Findings, report.Finding{Rule: "service", Name: "spared", Outcome: report.Protected})
	table := write(t, "table", sweep, render.Status)
	assert.Regexp(t, `(?s)would-delete .* old0 .*protected .* spared .*\.\.\. and 91 more`, table)
}
