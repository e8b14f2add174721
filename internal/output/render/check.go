package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// Check prints, for each ClusterSet, a line for each check, the grid, and the problems.
func Check(p *Page, result *check.Result) {
	for i := range result.Sets {
		set := &result.Sets[i]
		p.gap()
		p.styled(heading, strings.TrimSpace("ClusterSet "+set.Name))
		p.clusterList(set.Clusters)
		p.gap()
		for _, item := range set.Checklist {
			switch {
			case item.Ignored && item.Severity == "":
				p.marked(skipped, item.Title+" (ignored)")
			case item.Skipped:
				p.marked(skipped, item.Title+" (not checked)")
			default:
				p.marked(markOf(item.Severity), item.Title)
			}
		}
		p.grid(&set.Grid)
		p.problems(set.Problems)
	}
	p.notes(result.Notes, result.Routine)
	p.summary(result.Problems, len(result.Ignored), len(result.Errors), result.Unchecked)
}

func (p *Page) clusterList(clusters []check.Cluster) {
	var members []string
	for _, cluster := range clusters {
		switch {
		case cluster.ClusterID == "" && cluster.Context == "":
			p.line(fmt.Sprintf("  %s: %s, namespace %s", cluster.Role, cluster.Server, cluster.Namespace))
		case cluster.ClusterID == "":
			p.line(fmt.Sprintf("  %s: context %s, namespace %s", cluster.Role, cluster.Context, cluster.Namespace))
		case cluster.ClusterID == cluster.Context:
			members = append(members, cluster.ClusterID)
		default:
			members = append(members, cluster.ClusterID+" (context "+cluster.Context+")")
		}
	}
	if len(members) > 0 {
		p.line("  members: " + strings.Join(firstFew(members), ", "))
	}
}

// problems prints a remedy once, after all the problems of one reason that it mends.
func (p *Page) problems(problems []check.Problem) {
	type groupKey struct{ reason, remedy string }
	groups := map[groupKey][]check.Problem{}
	var order []groupKey
	for _, problem := range problems {
		key := groupKey{problem.Reason, problem.Remedy}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], problem)
	}
	for _, key := range order {
		group := groups[key]
		p.gap()
		p.marked(markOf(group[0].Severity), key.reason+" on "+strings.Join(slices.Compact(clustersOf(group)), ", "))
		for _, problem := range group[:min(len(group), shortList)] {
			p.line("  " + problem.Message + ".")
			for _, change := range problem.Changes.Lines() {
				p.line("      " + change)
			}
		}
		p.more("  ", len(group)-shortList)
		for line := range strings.Lines(key.remedy) {
			style := command
			if strings.HasPrefix(line, "#") {
				style = faint
			}
			p.styled(style, "    "+strings.TrimSuffix(line, "\n"))
		}
	}
}

func clustersOf(problems []check.Problem) (clusters []string) {
	for i := range problems {
		clusters = append(clusters, problems[i].Cluster)
	}
	return clusters
}

// notes folds the routine ones into a line.
func (p *Page) notes(notes, routine []string) {
	p.gap()
	for _, note := range notes {
		if len(routine) == 1 || !slices.Contains(routine, note) {
			p.styled(faint, "Note: "+note+".")
		}
	}
	if len(routine) > 1 {
		count := display.Count(len(routine), "note")
		p.styled(faint, "Note: -o json has "+count+" on which contexts and settings were used.")
	}
}

// summary prints the last line. It claims no more than was checked.
func (p *Page) summary(problems []check.Problem, ignored, failures int, unchecked []checks.Unchecked) {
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
	p.gap()
	verdict := cmp.Or(strings.Join(parts, ", "), "Nothing is wrong")
	if len(parts) == 0 && len(unchecked) > 0 {
		verdict += " in what was checked"
	}
	p.styled(heading, verdict+". "+notChecked(unchecked)+"No packet was sent.")
}

// notChecked names each thing once, with the clusters on which it is unknown.
func notChecked(unchecked []checks.Unchecked) string {
	if len(unchecked) == 0 {
		return ""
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
	var parts []string
	for _, key := range order {
		names := firstFew(clusters[key])
		parts = append(parts, fmt.Sprintf("%s of %s (%s)", key.What, strings.Join(names, ", "), key.Remedy))
	}
	return "Not checked: " + strings.Join(parts, "; ") + ". "
}

// firstFew shortens a long list, and counts the rest.
func firstFew(names []string) []string {
	if len(names) <= shortList {
		return names
	}
	return append(names[:shortList:shortList], fmt.Sprintf("and %d more", len(names)-shortList))
}
