package stale

import (
	"context"
	"errors"
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// History keeps the objects that a role's writes delete or overwrite. Its methods may be called side by side.
type History interface {
	// Save stores the objects, and sets the Err of each loss that it could not store.
	// Settle takes the fates, once they are all there is to know.
	Save(ctx context.Context, losses []*Loss) (settle func(context.Context) error)
	// Fingerprint stands for the content in an object's JSON.
	Fingerprint(object []byte) string
	// Unsettled names the objects that an earlier run may have deleted within HealingTime, as their source came back.
	Unsettled(ctx context.Context) ([]ObjectName, error)
	// PruneIfDue returns the function that drops what is old, or nil if nothing is.
	PruneIfDue() func(context.Context) error
	// Rights returns what it takes to save.
	Rights() []kube.Right
}

// Loss is an object that a write is about to delete or overwrite.
type Loss struct {
	Object                *kube.Meta
	IsOverwrite           bool
	Rule, Reason, Message string

	// Err is why it could not be saved. The write is then not made.
	Err  error
	Fate Fate
	// Successor is the fingerprint of what has overwritten it, by which an undo tells whether that has changed since.
	Successor string
}

// Fate is what became of the write that an object was saved for.
type Fate string

// The fates.
const (
	// FateUnknown is that of a write which got no answer or no audit, or whose run was killed.
	FateUnknown   Fate = ""
	FateWritten   Fate = "written"
	FateUnwritten Fate = "unwritten"
	// FateOvertaken is that of a delete whose source came back.
	FateOvertaken Fate = "overtaken"
)

// losesObjects is false of the rules whose writes are undone without history, and so never wait for it.
func (r *Rule) losesObjects() bool {
	return !r.Urgent && !r.OwnRecords && (r.Effect == Corrects || r.Effect == Evicts)
}

// listLosses returns what must be saved before the first write, and tells each write of its own.
func (j *judgement) listLosses() (losses []*Loss) {
	if !j.rule.losesObjects() {
		return nil
	}
	for _, write := range j.writes((*Write).needsBackup) {
		loss := Loss{Rule: j.rule.Name, Reason: j.Reason, Message: j.Message}
		own := loss
		own.Object = write.Object
		own.IsOverwrite = !write.onlyDeletes()
		write.loss = &own
		losses = append(losses, &own)
		if write.Takes != nil {
			loss.Object = write.Takes
			losses = append(losses, &loss)
		}
	}
	return losses
}

// unsaved returns why one of the attempt's objects is not in the history, or nil.
func (a *attempt) unsaved() error {
	for _, loss := range a.losses {
		if loss.Err != nil {
			return loss.Err
		}
	}
	return nil
}

// splitByHistory sets apart the attempts that must wait until their objects are saved, and those that may need them.
func (b *batch) splitByHistory(attempts []*attempt) (ready, unsaved []*attempt) {
	if b.history == nil || b.DryRun {
		return attempts, nil
	}
	for _, a := range attempts {
		a.losses = a.listLosses()
		mayNeedUnsaved := len(a.after) > 0 && len(unsaved) > 0
		if len(a.losses) > 0 || mayNeedUnsaved {
			unsaved = append(unsaved, a)
		} else {
			ready = append(ready, a)
		}
	}
	return ready, unsaved
}

func (b *batch) save(attempts []*attempt) {
	var losses []*Loss
	for _, a := range attempts {
		losses = append(losses, a.losses...)
	}
	b.settle = b.history.Save(b.ctx, losses)
}

// settleHistory only logs a failure. A fate that is not known does no harm: the object stays saved.
func (b *batch) settleHistory() {
	if b.settle == nil {
		return
	}
	if err := b.settle(b.requests); err != nil {
		b.Log.Info("Cannot note in the history which writes were made", "why", err.Error())
	}
}

// recordFates takes an attempt that has had its audit. Once one of its writes may have been made, the cluster may
// delete its other objects, so none of those counts as unwritten.
func (a *attempt) recordFates() {
	if len(a.losses) == 0 {
		return
	}
	if !slices.ContainsFunc(a.outcomes, outcome.mayHaveLostObject) {
		for _, loss := range a.losses {
			loss.Fate = FateUnwritten
		}
		return
	}
	for _, o := range a.outcomes {
		switch {
		case o.loss == nil:
		case errors.Is(o.err, errOvertaken):
			o.loss.Fate = FateOvertaken
		case o.err == nil && !a.auditHasFailed, isNotStored(o.err):
			o.loss.Fate = FateWritten
		}
	}
}

func (o outcome) mayHaveLostObject() bool {
	if o.sent && o.verb == replacing { // its delete may have been made, whatever became of its create
		return true
	}
	return errors.Is(o.err, errOvertaken) || o.mayHaveTakenEffect() && !kube.WasRefused(o.err)
}

// pruneHistory works in the background, so that no write waits for it.
func (s *sweep) pruneHistory(ctx context.Context) {
	if s.plan.History == nil || s.DryRun {
		return
	}
	prune := s.plan.History.PruneIfDue()
	if prune == nil {
		return
	}
	log := s.Log
	s.writers.busy.Go(func() {
		if err := prune(ctx); err != nil && ctx.Err() == nil {
			log.Info("Cannot drop the old history", "why", err.Error())
		}
	})
}
