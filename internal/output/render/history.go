package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/command/past"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/history"
)

// foldedSweep is the number of entries from which a sweep has one line.
const foldedSweep = 10

// Histories is the report of `mcgc history`.
type Histories struct {
	Entries []*past.Entry    `json:"entries"`
	Errors  []survey.Failure `json:"errors"`
	// Unfolded gives each entry a line.
	Unfolded bool `json:"-"`
}

// History lists the entries, which come sweep by sweep.
func History(p *Page, listing Histories) {
	var rows [][]string
	hasFolded := false
	for entries := listing.Entries; len(entries) > 0; {
		first := entries[0]
		size := slices.IndexFunc(entries, func(e *past.Entry) bool {
			return history.SweepOf(e.ID) != history.SweepOf(first.ID) || !e.Time.Equal(first.Time)
		})
		if size < 0 {
			size = len(entries)
		}
		// A policy's versions are saved together, but each ends by itself.
		if size >= foldedSweep && !listing.Unfolded && first.Reason != history.ReasonObserved {
			rows = append(rows, sweepRow(entries[:size]))
			hasFolded = true
		} else {
			for _, e := range entries[:size] {
				rows = append(rows, []string{e.ID, ago(e.Time), e.Cluster, string(e.Action), e.Object(), e.Message})
			}
		}
		entries = entries[size:]
	}
	p.table([]string{"ID", "WHEN", "CLUSTER", "ACTION", "OBJECT", "WHY"}, rows)
	switch {
	case hasFolded:
		p.gap()
		p.line("mcgc history ID lists the objects of a sweep.")
	case len(rows) == 0 && len(listing.Errors) == 0:
		p.line("The history has no such entry.")
	}
}

func ago(moment time.Time) string { return display.Span(time.Since(moment)) + " ago" }

func sweepRow(entries []*past.Entry) []string {
	kinds, actions, reasons := map[string]int{}, sets.New[string](), sets.New[string]()
	for _, e := range entries {
		kinds[e.Kind]++
		actions.Insert(string(e.Action))
		reasons.Insert(e.Reason)
	}
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		counts = append(counts, fmt.Sprint(kind, " ", kinds[kind]))
	}
	first := entries[0]
	return []string{
		history.SweepOf(first.ID),
		ago(first.Time),
		first.Cluster,
		strings.Join(sets.List(actions), ", "),
		display.Count(len(entries), "object"),
		strings.Join(sets.List(reasons), ", ") + ": " + strings.Join(counts, ", "),
	}
}

// Undone is the report of `mcgc undo`.
type Undone struct {
	DryRun  bool         `json:"dryRun"`
	Objects []*past.Step `json:"objects"`
	// Release has the commands that remove the keep marks.
	Release []string `json:"release,omitempty"`
}

// Undo lists each object, and says how to remove the keep marks.
func Undo(p *Page, undone Undone) {
	var rows [][]string
	for _, step := range undone.Objects {
		note := step.Message
		if step.Keep && step.Outcome != past.Failed {
			note = strings.TrimPrefix(note+"; marked mcgc/keep", "; ")
		}
		rows = append(rows, []string{string(step.Outcome), step.Cluster, step.Object(), note})
	}
	p.table([]string{"OUTCOME", "CLUSTER", "OBJECT", "NOTE"}, rows)
	if len(undone.Release) > 0 {
		p.gap()
		p.line("What is marked would be collected or repaired again. Antrea's own cleanup ignores the mark.")
		p.commands("Once its source is back, or to let it go:", undone.Release)
	}
	if undone.DryRun {
		p.gap()
		p.line("(dry run: nothing was changed)")
	}
}
