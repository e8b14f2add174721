package render

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// problems prints once what several members share: one reason, with a remedy that differs only in the member.
func (p *Page) problems(problems []check.Problem, members []check.Member) {
	names := memberNames{}
	for _, m := range members {
		names[m.ClusterID] = m.Context
	}

	type groupKey struct {
		reason   string
		severity check.Severity
		remedy   string
	}
	var groups [][]check.Problem
	places := map[groupKey]int{}
	for _, problem := range problems {
		exact := groupKey{problem.Reason, problem.Severity, problem.Remedy}
		alike := groupKey{problem.Reason, problem.Severity, names.withoutOwn(problem.Cluster, problem.Remedy)}
		place, exists := places[exact]
		if !exists {
			place, exists = places[alike]
		}
		if !exists {
			place = len(groups)
			groups = append(groups, nil)
		}
		places[exact] = place
		places[alike] = place
		groups[place] = append(groups[place], problem)
	}

	for _, group := range groups {
		p.gap()
		clusters := distinct(group, func(problem check.Problem) string { return problem.Cluster })
		p.marked(markOf(group[0].Severity), group[0].Reason+" on "+display.FirstFew(clusters, shortList))
		p.messages(group, names)
		p.remedies(distinct(group, func(problem check.Problem) string { return problem.Remedy }))
	}
}

// memberNames has the context of each member, by its ID.
type memberNames map[string]string

var nameLike = regexp.MustCompile(`[\w@.:/-]*\w`)

// withoutOwn takes the cluster's ID and context out of a text, so that it equals the same text about another.
func (n memberNames) withoutOwn(cluster, text string) string {
	return nameLike.ReplaceAllStringFunc(text, func(word string) string {
		if word == cluster || word == n[cluster] {
			return "\x00"
		}
		return word
	})
}

func distinct(problems []check.Problem, valueOf func(check.Problem) string) (values []string) {
	seen := sets.New[string]()
	for _, problem := range problems {
		if value := valueOf(problem); !seen.Has(value) {
			seen.Insert(value)
			values = append(values, value)
		}
	}
	return values
}

func (p *Page) messages(group []check.Problem, names memberNames) {
	var order []string
	alike := map[string][]check.Problem{}
	for _, problem := range group {
		text := names.withoutOwn(problem.Cluster, problem.Message) + strings.Join(problem.Changes.Lines(), "\n")
		if alike[text] == nil {
			order = append(order, text)
		}
		alike[text] = append(alike[text], problem)
	}

	for _, text := range order[:min(len(order), shortList)] {
		first := alike[text][0]
		message := first.Message + "."
		clusters := distinct(alike[text], func(problem check.Problem) string { return problem.Cluster })
		if len(clusters) > 1 {
			message += " The same goes for " + display.FirstFew(clusters[1:], shortList) + "."
		}
		p.line("  " + message)
		for _, change := range first.Changes.Lines() {
			p.line("      " + change)
		}
	}
	p.more("  ", len(order)-shortList)
}

// shortRemedy is how many lines of commands are worth printing once for each member.
const shortRemedy = 2

// remedies prints the first whole. The others differ from it only in the member, so it prints only their commands.
func (p *Page) remedies(remedies []string) {
	isComment := func(line string) bool { return strings.HasPrefix(line, "#") }
	commandsOf := func(remedy string) []string { return slices.DeleteFunc(strings.Split(remedy, "\n"), isComment) }

	lines := strings.Split(remedies[0], "\n")
	others := remedies[1:]
	if commands := commandsOf(remedies[0]); len(commands) > 0 && len(commands) <= shortRemedy {
		var more []string
		for _, other := range others[:min(len(others), shortList-1)] {
			more = append(more, commandsOf(other)...)
			others = others[1:]
		}
		lastCommand := slices.Index(lines, commands[len(commands)-1])
		lines = slices.Insert(lines, lastCommand+1, more...)
	}
	if len(others) > 0 {
		rest := display.Count(len(others), "more member")
		lines = append(lines, "# Do the same for "+rest+"; -o json has that for each.")
	}

	for _, line := range lines {
		style := command
		if isComment(line) {
			style = faint
		}
		p.styled(style, "    "+line)
	}
}
