package render

import (
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Maintenance is the report of drain and undrain: a row for each export, and what that comes to for each member.
func Maintenance(p *Page, sweep *report.Report) {
	p.clusters(sweep)
	var rows [][]string
	for _, f := range sweep.Findings {
		outcome := verbOf(f)
		if f.Outcome == report.Live || f.Outcome == report.Protected {
			outcome = "stays"
		}
		rows = append(rows, []string{outcome, f.Kind, f.Name, f.Message})
	}
	p.table([]string{"OUTCOME", "KIND", "NAME", "WHY"}, rows)
	p.gap()
	for _, note := range sweep.Notes {
		p.line(note + ".")
	}
	for _, warning := range sweep.Warnings {
		p.marked(warned, warning.Reason+": "+warning.Message+".")
	}
	if sweep.DryRun {
		p.line("(dry run: nothing was changed)")
	}
}
