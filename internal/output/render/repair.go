package render

import (
	"fmt"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/command/repair"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Repairs is the report of `mcgc repair`.
type Repairs struct {
	DryRun  bool            `json:"dryRun"`
	Repairs []repair.Report `json:"repairs"`
	// Skipped says which clusters are left out, and why.
	Skipped []string `json:"skipped,omitempty"`
	// Result is the check that has followed the writes. It is nil before them.
	*check.Result
}

// Repair lists the writes on each cluster, and then what the check has found to be left.
func Repair(p *Page, repairs Repairs) {
	for _, cluster := range repairs.Repairs {
		p.repairsOn(cluster)
	}
	p.gap()
	for _, skipped := range repairs.Skipped {
		p.styled(faint, "Note: "+skipped+".")
	}
	p.gap()
	p.styled(heading, repairSummary(repairs))
	if repairs.Result != nil {
		Check(p, repairs.Result)
	}
}

func (p *Page) repairsOn(cluster repair.Report) {
	if len(cluster.Findings)+len(cluster.Policies)+len(cluster.Holds) == 0 {
		return
	}
	p.gap()
	p.styled(heading, fmt.Sprintf("%s (%s)", cluster.Name, cluster.Role))
	for _, f := range cluster.Findings {
		if f.Outcome == report.Held && cluster.DryRun {
			continue // its hold counts it
		}
		p.line(fmt.Sprintf("  %s %s: %s", verbOf(f), f.Object(), f.Message))
		for _, change := range f.Changes.Lines() {
			p.styled(command, "      "+change)
		}
	}
	for _, hold := range cluster.Holds {
		p.line(fmt.Sprintf("  Hold %s (%s): %s.", hold.Name, display.Count(hold.Objects, "object"), hold.Message))
	}
	for _, f := range cluster.Policies {
		p.line(fmt.Sprintf("  not deleted: %s: %s", f.Object(), f.Message))
	}
	if len(cluster.Policies) > 0 {
		p.line("  repair deletes no policy, which may be the last copy. To save them: " + cluster.RecoverCommand)
	}
}

// verbOf is the outcome, unless a dry run has only a reason to tell the write by.
func verbOf(f report.Finding) string {
	switch f.Reason {
	case report.ReasonWouldRestore:
		return "would-restore"
	case report.ReasonWouldUndrain:
		return "would-undrain"
	}
	return string(f.Outcome)
}

func repairSummary(repairs Repairs) string {
	counts := map[string]int{}
	var verbs []string
	for _, cluster := range repairs.Repairs {
		for _, f := range cluster.Findings {
			if counts[verbOf(f)] == 0 {
				verbs = append(verbs, verbOf(f))
			}
			counts[verbOf(f)]++
		}
	}
	var parts []string
	for _, verb := range verbs {
		parts = append(parts, fmt.Sprint(counts[verb], " ", verb))
	}
	summary := strings.Join(parts, ", ")
	if len(parts) == 0 && repairs.Result == nil {
		summary = "There is nothing that repair can write"
	} else if len(parts) == 0 {
		summary = "Nothing was written"
	}
	if repairs.DryRun {
		summary += " (dry run: nothing was changed)"
	}
	return summary + "."
}
