package render

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/diagnose/explain"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

var linkMarks = map[explain.State]mark{
	explain.OK:      passed,
	explain.Broken:  broken,
	explain.Kept:    kept,
	explain.Absent:  skipped,
	explain.Unknown: unknown,
}

// Explain prints the chain, link by link, and then the problems that concern it.
func Explain(p *Page, explanation *explain.Explanation) {
	if len(explanation.Chain) == 0 {
		p.deletes(explanation.Deleted)
		return
	}
	for chain := explanation.Chain; len(chain) > 0; {
		name := chain[0].ClusterSet
		end := slices.IndexFunc(chain, func(link explain.Link) bool { return link.ClusterSet != name })
		if end < 0 {
			end = len(chain)
		}
		p.gap()
		p.styled(heading, strings.TrimSuffix(explanation.Subject+" in ClusterSet "+name, " in ClusterSet "))
		p.chain(chain[:end])
		chain = chain[end:]
	}
	p.ends(explanation.Ends)
	p.deletes(explanation.Deleted)
	p.problems(explanation.Problems, nil)
	p.notes(explanation.Notes, explanation.Routine)
	p.unchecked(explanation.Unchecked, nil)
	p.verdict(explanation.Problems, 0, len(explanation.Errors), allClear(explanation))
}

// allClear is empty if something is wrong.
func allClear(explanation *explain.Explanation) string {
	switch {
	case len(explanation.Problems)+len(explanation.Errors) > 0:
		return ""
	case len(explanation.Unchecked) > 0:
		return "Nothing is wrong in what was checked"
	}
	return "Nothing is wrong"
}

func (p *Page) deletes(sentences []string) {
	for _, sentence := range sentences {
		p.gap()
		p.line(sentence)
	}
}

// ends prints what was asked for, and below that what is in effect on each member.
func (p *Page) ends(ends []model.Ends) {
	for i, each := range ends {
		if i == 0 || each.Asked != ends[i-1].Asked {
			p.gap()
			p.line("Asked for: " + each.Asked)
		}
		sign := broken
		if each.Same {
			sign = passed
		}
		p.marked(sign, "In effect on "+each.Cluster+": "+each.InEffect)
	}
}

// chain prints a heading wherever the chain enters another cluster.
func (p *Page) chain(links []explain.Link) {
	for i, link := range links {
		if i == 0 || link.Cluster != links[i-1].Cluster {
			p.gap()
			p.line("On " + link.Cluster + ":")
		}
		text := strings.TrimSpace(link.Kind + " " + link.Name)
		switch {
		case link.Detail != "":
			text += ": " + link.Detail
		case link.State == explain.Absent:
			text += ": there is none"
		}
		p.marked(linkMarks[link.State], text)
		indent := strings.Repeat(" ", p.sign(passed).width()+1)
		if link.First {
			p.styled(broken.style, indent+"^ the first broken link")
		}
		if link.Next != "" {
			p.styled(faint, indent+"Next: "+link.Next+".")
		}
	}
}
