package stale

import "github.com/multicluster-gc/mcgc/pkg/report"

// Effect is what a rule's writes do. It decides what a report calls them, and lets a run leave such rules out.
type Effect uint8

const (
	// Corrects is the zero value: the rule deletes garbage, or repairs drift.
	Corrects Effect = iota
	// Evicts removes a member.
	Evicts
	// PutsBack undoes an eviction.
	PutsBack
	// Drains takes the traffic off a member.
	Drains
	// Undrains gives it back.
	Undrains
)

// wording is what a report calls a write.
type wording struct {
	done, dryRun report.Outcome
	// dryRunReason, if set, replaces the verdict's reason in a dry run.
	dryRunReason string
}

func (r *Rule) wording(w *Write) wording {
	switch {
	case r.Effect == PutsBack:
		return wording{done: report.Restored, dryRun: report.Waiting, dryRunReason: report.ReasonWouldRestore}
	case r.Effect == Drains:
		return wording{done: report.Drained, dryRun: report.WouldDrain}
	case r.Effect == Undrains:
		return wording{done: report.Undrained, dryRun: report.Waiting, dryRunReason: report.ReasonWouldUndrain}
	case w.deletes() && !r.judgesDrift():
		return wording{done: report.Deleted, dryRun: report.WouldDelete}
	}
	return wording{done: report.Repaired, dryRun: report.WouldRepair}
}
