package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Check prints, for each ClusterSet, its members, the grid, and the problems. It only counts the checks that pass.
func Check(p *Page, result *check.Result) {
	var checklist []check.ChecklistItem
	for i := range result.Sets {
		set := &result.Sets[i]
		p.gap()
		p.styled(heading, headline(set))
		p.memberTable(set.Members)
		p.grid(&set.Grid)
		p.problems(set.Problems, set.Members)
		checklist = append(checklist, set.Checklist...)
	}
	p.notes(result.Notes, result.Routine)
	p.unchecked(result.Unchecked, checklist)
	p.verdict(result.Problems, len(result.Ignored), len(result.Errors), countChecks(checklist))
}

func headline(set *check.Set) string {
	line := strings.TrimSpace("ClusterSet "+set.Name) + ", leader " + set.Leader
	switch set.LeaderMcgc {
	case check.Unknown:
		return line
	case check.NoneSeen:
		return line + ", mcgc: " + check.NoneSeen
	}
	return line + ", mcgc " + set.LeaderMcgc
}

// memberTable shows as many as fit on a screen, and of more those that are not simply live.
func (p *Page) memberTable(members []check.Member) {
	shown := members
	if len(members) > shortList {
		isLive := func(m check.Member) bool { return m.State == report.MemberLive && m.Drained == 0 }
		shown = slices.DeleteFunc(slices.Clone(members), isLive)
		p.gap()
		p.line(fmt.Sprintf("%d members, of which %d are live.", len(members), len(members)-len(shown)))
	}

	var rows [][]string
	for _, m := range shown[:min(len(shown), shortList)] {
		rows = append(rows, []string{m.ClusterID, heard(m), m.Gateway, m.Mcgc})
	}
	p.table([]string{"MEMBER", "HEARD", "GATEWAY", "MCGC"}, rows)
	p.more("", len(shown)-shortList)
}

func heard(m check.Member) string {
	var words []string
	if m.SilentSeconds != nil {
		words = append(words, seconds(*m.SilentSeconds)+" ago")
	}
	switch {
	case m.State != "" && m.State != report.MemberLive && m.State != report.MemberSilent:
		words = append(words, string(m.State))
	case m.Drained > 0:
		words = append(words, "drained")
	}
	return strings.Join(words, ", ")
}

// notes leaves out the routine ones, which are the same in every run. The JSON has them.
func (p *Page) notes(notes, routine []string) {
	p.gap()
	for _, note := range notes {
		if !slices.Contains(routine, note) {
			p.styled(faint, "Note: "+note+".")
		}
	}
}

// fewChecks is how many that could not be made are worth naming. More have one cause, which says it better.
const fewChecks = 3

// unchecked names each thing that is unknown once, with the clusters on which it is.
func (p *Page) unchecked(unchecked []checks.Unchecked, checklist []check.ChecklistItem) {
	p.gap()
	wasMade := func(item check.ChecklistItem) bool { return !item.Skipped }
	skippedChecks := slices.DeleteFunc(slices.Clone(checklist), wasMade)
	if len(skippedChecks) <= fewChecks {
		for _, item := range skippedChecks {
			p.marked(skipped, item.Title+"?")
		}
	}

	var order []checks.Unchecked
	clusters := map[checks.Unchecked][]string{}
	for _, each := range unchecked {
		key := checks.Unchecked{What: each.What, Remedy: each.Remedy}
		if clusters[key] == nil {
			order = append(order, key)
		}
		clusters[key] = append(clusters[key], each.Cluster)
	}
	for _, key := range order {
		where := display.FirstFew(clusters[key], shortList)
		p.line(fmt.Sprintf("Not checked: %s of %s (%s).", key.What, where, key.Remedy))
	}
}

// countChecks claims no more than was checked.
func countChecks(checklist []check.ChecklistItem) string {
	passedChecks, skippedChecks := 0, 0
	for _, item := range checklist {
		switch {
		case item.Skipped:
			skippedChecks++
		case item.Severity == "" && !item.Ignored:
			passedChecks++
		}
	}
	count := display.Count(passedChecks, "check") + " passed"
	if skippedChecks > 0 {
		count += fmt.Sprintf(", and %d could not be made in full", skippedChecks)
	}
	return count
}

// verdict prints the last line. Otherwise is what it says of all that is not wrong, and may be empty.
func (p *Page) verdict(problems []check.Problem, ignored, failures int, otherwise string) {
	var parts []string
	for _, severity := range []check.Severity{check.SeverityProblem, check.SeverityWarning} {
		if n := check.Count(problems, severity); n > 0 {
			parts = append(parts, display.Count(n, string(severity)))
		}
	}
	if failures > 0 {
		parts = append(parts, display.Count(failures, "error"))
	}
	if ignored > 0 {
		parts = append(parts, fmt.Sprint(ignored, " ignored"))
	}

	sentences := []string{strings.Join(parts, ", "), otherwise, "No packet was sent."}
	p.gap()
	p.styled(heading, strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), ". "))
}
