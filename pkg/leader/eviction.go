package leader

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/park"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// memberRule judges each member as a whole. The exports are read before the
// announces, so an export of a member that has just joined is never seen alone.
func (r *Role) memberRule(rosterOf rosterFunc, judge func(mirror.View, *member) stale.Verdict) stale.Rule {
	return stale.Rule{
		Name:       memberRule,
		Effect:     stale.Evicts,
		Dependents: r.exports.Collection,
		Sources:    []*kube.Collection{r.exports.Collection, r.announces.Collection, r.orders.Collection},
		Optional:   []*kube.Collection{r.orders.Collection},
		NoMassHold: true, // FleetSilent does that job for evictions
		Subjects: func(view mirror.View) []kube.Object {
			roster := rosterOf(view)
			subjects := slices.Clone(roster.rest)
			for _, m := range roster.members {
				subjects = append(subjects, m)
			}
			return subjects
		},
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			m, isMember := subject.(*member)
			if !isMember {
				return judgeStray(subject)
			}
			verdict := judge(view, m)
			verdict.Objects = m.objects()
			verdict.Owner = m.Name
			verdict.Spared = func(view mirror.View) bool { return r.returned(view, m) || r.ordersChanged(view, m) }
			return verdict
		},
	}
}

// evictionRule evicts the members that are silent, or have left.
func (r *Role) evictionRule(rosterOf rosterFunc) stale.Rule {
	rule := r.memberRule(rosterOf, r.judgeSilence)
	if r.options.ParkFor > 0 {
		rule.Sources = append(rule.Sources, r.parked.Shards.Collection)
		// If the shards cannot be read, the rule still runs, and only its parking step fails.
		rule.Optional = append(rule.Optional, r.parked.Shards.Collection)
	}
	return rule
}

// judgeStray judges the objects that no eviction would delete.
func judgeStray(subject kube.Object) stale.Verdict {
	export, isExport := subject.(*antrea.Export)
	switch {
	case isExport && !export.Kind.IsExported():
		return notUnderstood(antrea.UnknownKind(export.Kind).Error())
	case isExport && (export.Kind.FromAdmin() || export.Terminating()):
		return stale.Verdict{State: stale.Live}
	}
	return notUnderstood("it names no cluster ID")
}

func notUnderstood(why string) stale.Verdict {
	return stale.Verdict{State: stale.Foreign, Reason: report.ReasonNotUnderstood, Message: why}
}

// evict is the verdict on a member that is to go: park, delete the announce,
// delete the exports, release the announce. Each step is safe to repeat.
// A later sweep knows an unfinished eviction by the terminating announce or, once that is gone, by what is parked.
func (r *Role) evict(view mirror.View, m *member, parking bool, reason, message string) stale.Verdict {
	if protection := r.protection(m); protection != "" {
		message += ", but " + protection
		return stale.Verdict{State: stale.Protected, Reason: report.ReasonKeep, Message: message}
	}

	var announces, finalized []*kube.Meta
	finalizer := antrea.AnnounceFinalizer(m.Name)
	for _, announce := range m.announces {
		if !announce.Terminating() {
			announces = append(announces, &announce.Meta)
		}
		if slices.Contains(announce.Finalizers, finalizer) {
			finalized = append(finalized, &announce.Meta)
		}
	}
	exports := m.exportMetas()

	var steps []stale.Step
	if parking && r.options.ParkFor > 0 && len(exports) > 0 {
		parkExports := func(ctx context.Context) error { return r.park(ctx, view, m) }
		steps = append(steps, stale.Step{Prepare: parkExports})
	}
	releases := stale.Release([]string{finalizer}, finalized...)
	for i := range releases {
		releases[i].MayBeDenied = true // a running Antrea denies this, and removes the finalizer itself
	}
	steps = append(steps,
		stale.Step{Writes: stale.Delete(announces...)},
		stale.Step{Writes: stale.Delete(exports...)},
		// Release it even if a delete failed: the member cannot return while its old announce is there.
		stale.Step{Writes: releases, DespiteFailures: true},
	)
	verdict := stale.Verdict{State: stale.Stale, Reason: reason, Message: message, Steps: steps}
	if m.announce != nil {
		verdict.Evidence = m.announce.Heartbeat()
		verdict.Finally = func(context.Context, func(*kube.Meta) bool) error {
			r.evictions.note(m.Name, eviction{judged: view.Now, parked: parking})
			return nil
		}
	} else if unfinished, _ := r.partlyEvicted(view, m); !unfinished {
		// An announce that others removed may have had a heartbeat that no sweep saw, so grace starts afresh.
		verdict.Evidence = "no announce"
	}
	return verdict
}

// protection says why the member must not be evicted, or is empty.
func (r *Role) protection(m *member) string {
	if slices.Contains(r.options.KeepMembers, m.Name) {
		return "it is in --keep-members"
	}
	if slices.ContainsFunc(m.announces, func(a *antrea.Announce) bool { return a.Keep }) {
		return "its announce is marked " + kube.KeepMark
	}
	if m.protectedBy != "" {
		return "Antrea would delete export " + m.protectedBy +
			" with it, which is marked " + kube.KeepMark + " or is not of a member's kind"
	}
	return ""
}

// returned reports whether anything has come up, since the member was judged,
// that must stop its eviction: a heartbeat, another announce, an export that
// protects it, or one that it has written and that would not be parked.
func (r *Role) returned(view mirror.View, m *member) bool {
	unchanged := 0
	for _, judged := range m.announces {
		current, exists := r.announces.Named(view, judged.Namespace, judged.Name)
		if !exists || current.UID != judged.UID || current.Terminating() {
			continue
		}
		if current.Heartbeat() == judged.Heartbeat() && !current.LastSignOfLife().After(m.lastRecorded) {
			unchanged++
		}
	}
	isNewerExport := func(e *antrea.Export) bool { return e.ClusterID == m.Name && e.Written.After(m.lastExported) }
	return r.announces.Count(view, antrea.Announced(m.Name)) > unchanged ||
		r.exports.Has(view, antrea.Protected(m.Name)) ||
		r.exports.Heard(view, isNewerExport)
}

// ordersChanged reports whether an operator has drained or undrained the member since it was judged.
func (r *Role) ordersChanged(view mirror.View, m *member) bool {
	newlyOrdered := !m.inMaintenance && r.inMaintenance(view, m.Name)
	return newlyOrdered || r.undrainedAt(view, m.Name).After(m.undrainedAt)
}

// park is the step that saves a member's exports. A failure stops the eviction.
func (r *Role) park(ctx context.Context, view mirror.View, m *member) error {
	if err := r.saveExports(ctx, view, m); err != nil {
		return fmt.Errorf("the eviction waits until the exports are parked: %w", err)
	}
	return nil
}

// saveExports saves a member's exports, whole, beside what is parked for it already.
func (r *Role) saveExports(ctx context.Context, view mirror.View, m *member) error {
	now := r.cluster.Now().UTC()
	times := park.Times{
		LastHeard: m.lastRecorded.UTC(),
		ParkedAt:  now,
		Expires:   now.Add(r.options.ParkFor).Truncate(time.Second),
	}
	if err := view.Err(r.parked.Shards.Collection); err != nil {
		return err
	}
	parked, err := r.parked.Open(m.Name, slices.Collect(r.parked.OfMember(view, m.Name)), now)
	if err != nil {
		return err
	}
	add := func(_ *kube.Meta, whole []byte) error {
		undrained, err := antrea.Undrained(whole)
		if err != nil {
			return err
		}
		return parked.Add(undrained, times)
	}
	if err := kube.Retry(ctx, func() error { return r.exports.ReadWhole(ctx, m.exportMetas(), add) }); err != nil {
		return err
	}
	return parked.Save(ctx)
}
