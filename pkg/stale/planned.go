package stale

import (
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// This file is for a command that shows its writes before it makes them. A dry run returns them in its Result,
// and Options.Withhold keeps the run that follows to those.

// PlannedWrite is a write, with the verdict that asks for it.
type PlannedWrite struct {
	*Write
	Rule    *Rule
	Subject kube.Object
	Verdict *Verdict

	// history is set in a dry run's Result, if the object would be saved there.
	history History
}

// Rights returns what it takes to make the write, beyond what a dry run needs: its verbs, the watches of its proof,
// and saving its object.
func (p PlannedWrite) Rights() (rights []kube.Right) {
	for _, verb := range p.Verbs() {
		rights = append(rights, kube.Right{Collection: p.Object.Collection, Verb: verb, Namespace: p.Object.Namespace})
	}
	if p.history != nil {
		rights = append(rights, kube.Right{Collection: p.Object.Collection, Verb: "get", Namespace: p.Object.Namespace})
		rights = append(rights, p.history.Rights()...)
	}
	for _, source := range p.Rule.Sources {
		if !slices.Contains(p.Rule.Optional, source) {
			rights = append(rights, source.Rights("watch")...)
		}
	}
	return rights
}

// Rights returns what it takes to make all the writes of a dry run.
func (r Result) Rights() (rights []kube.Right) {
	for _, write := range r.Writes {
		rights = append(rights, write.Rights()...)
	}
	return rights
}

func (j *judgement) planned(write *Write) PlannedWrite {
	return PlannedWrite{Write: write, Rule: j.rule, Subject: j.record, Verdict: &j.Verdict}
}

// plannedWrites returns the writes that the attempts of a dry run would have made.
func plannedWrites(attempts []*attempt) (writes []PlannedWrite) {
	for _, a := range attempts {
		for _, o := range a.outcomes {
			if o.err != nil {
				continue
			}
			write := a.planned(o.Write)
			if a.rule.losesObjects() && o.needsBackup() {
				write.history = a.batch.history
			}
			writes = append(writes, write)
		}
	}
	return writes
}

// withheld returns a stale judgement as Options.Withhold leaves it.
// Writes that wait stay stale, and so the holds count as they do in a run that withholds nothing.
func (e *Engine) withheld(j judgement) judgement {
	var writes []PlannedWrite
	for _, write := range j.writes(func(*Write) bool { return true }) {
		writes = append(writes, j.planned(write))
	}
	why := e.Withhold(writes)
	switch {
	case why == "":
	case j.Obstacle != nil: // the run was not to repair this, so it does not fail for it
		obstacle := *j.Obstacle
		obstacle.Noted = true
		j.Obstacle = &obstacle
	case len(writes) == 0: // there is only bookkeeping, and no object to report as waiting
		j.Verdict = Verdict{}
	default:
		for _, write := range writes {
			write.Wait = why
		}
	}
	return j
}
