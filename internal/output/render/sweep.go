package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Sweep lists every finding, and what it all comes to.
func Sweep(p *Page, sweep *report.Report) {
	p.clusters(sweep)
	p.findings(sweep.Findings)
	p.holdsAndNotes(sweep)

	var parts []string
	for _, outcome := range report.Outcomes {
		if n := sweep.Summary[outcome]; n > 0 || outcome == report.Live {
			parts = append(parts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	if len(sweep.Errors) > 0 {
		parts = append(parts, display.Count(len(sweep.Errors), "error"))
	}
	summary := strings.Join(parts, ", ")
	if sweep.DryRun {
		summary += " (dry run: nothing was changed)"
	}
	p.gap()
	p.line(summary)
}

func (p *Page) clusters(sweep *report.Report) {
	for _, cluster := range sweep.Clusters {
		line := fmt.Sprintf("%s: %s, namespace %s", cluster.Name, cluster.Server, cluster.Namespace)
		if cluster.ClusterID != "" {
			line += ", cluster ID " + cluster.ClusterID
		}
		p.line(line)
	}
}

func (p *Page) findings(findings []report.Finding) {
	rows := make([][]string, 0, len(findings))
	for _, f := range findings {
		name := strings.TrimPrefix(f.Namespace+"/"+f.Name, "/")
		rows = append(rows, []string{string(f.Outcome), f.Rule, f.Kind, name, f.Message})
		for _, change := range f.Changes.Lines() {
			rows = append(rows, []string{" ", " ", " ", " ", "  " + change})
		}
	}
	p.table([]string{"OUTCOME", "RULE", "KIND", "NAME", "WHY"}, rows)
}

func (p *Page) holdsAndNotes(sweep *report.Report) {
	p.gap()
	command := "" // every hold that has a command has the same one
	for _, hold := range sweep.Holds {
		command = cmp.Or(command, hold.Command)
		p.line(fmt.Sprintf("Hold %s (%s): %s.", hold.Name, display.Count(hold.Objects, "object"), hold.Message))
	}
	if command != "" {
		p.line("To go on: " + command)
	}
	if sweep.Repair != "" {
		p.line("To repair what is missing or outdated: " + sweep.Repair)
	}
	for _, warning := range sweep.Warnings {
		p.line(warning.Reason + ": " + warning.Message + ".")
		p.commands("To mend it:", warning.Remedy)
	}
	for _, note := range sweep.Notes {
		p.line("Note: " + note + ".")
	}
}
