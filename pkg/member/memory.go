package member

import (
	"context"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/memory"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file has the rules that write only mcgc's own records: the member's memory, and its policies' versions.

// canDoWithoutMemory lets a run go on that needs no other right in the state namespace.
func (p planner) canDoWithoutMemory() bool { return p.isDryRun || p.options.KeepHistory == stale.None }

// addMemory stops a rule while the holds in the memory are unknown. The announce is what the memory is compared with.
func (p planner) addMemory(rule *stale.Rule) {
	if !p.joined {
		return
	}
	announces := p.leader.heartbeat.announces.Collection
	if !slices.Contains(rule.Sources, announces) {
		rule.Optional = append(slices.Clip(rule.Optional), announces)
	}
	if p.canDoWithoutMemory() {
		rule.Optional = append(slices.Clip(rule.Optional), p.memory.Collection)
	}
	rule.Sources = append(slices.Clip(rule.Sources), p.memory.Collection, announces)

	ownCheck := rule.Check
	rule.Check = func(view mirror.View) error {
		if err := p.checkCounterIsComparable(view); err != nil || ownCheck == nil {
			return err
		}
		return ownCheck(view)
	}
}

// checkCounterIsComparable needs the announce once a counter is stored.
// Without it, a policy that a restore has lost would pass for revoked.
func (p planner) checkCounterIsComparable(view mirror.View) error {
	if p.options.Settle == stale.None || p.memory.In(view).Counter == 0 {
		return nil
	}
	return view.Err(p.leader.heartbeat.announces.Collection)
}

// ownRecordRule makes a rule with one subject, which stands for a record of mcgc's.
func (p planner) ownRecordRule(name string, judge func(mirror.View) stale.Verdict) stale.Rule {
	return stale.Rule{
		Name:       name,
		Urgent:     true,
		Dependents: p.clusterSets.Collection,
		Subjects:   func(mirror.View) []kube.Object { return []kube.Object{&kube.Meta{Name: name}} },
		Judge:      func(view mirror.View, _ kube.Object) stale.Verdict { return judge(view) },
	}
}

// update is the verdict on a record that must be written.
func update(write func(context.Context) error) stale.Verdict {
	return stale.Verdict{State: stale.Stale, Steps: []stale.Step{{Prepare: write}}}
}

func (p planner) policyVersionsRule() stale.Rule {
	rule := p.ownRecordRule("policy-versions", func(view mirror.View) stale.Verdict {
		if view.Err(p.acnps.Collection) != nil {
			return stale.Verdict{}
		}
		inForce := p.importedPolicies(view)
		if p.history.HasPolicies(inForce) {
			return stale.Verdict{}
		}
		return update(func(ctx context.Context) error { return p.history.FollowPolicies(ctx, inForce) })
	})
	rule.Hints = []*kube.Collection{p.acnps.Collection}
	return rule
}

func (r *Role) importedPolicies(view mirror.View) (policies []*antrea.Local) {
	for _, local := range importedByName(view, r.acnps) {
		if local.Policy != nil {
			policies = append(policies, local)
		}
	}
	return policies
}

// memoryRule keeps the memory current. The ServiceExports need proof, since a sign of a duplicate rests on them.
func (p planner) memoryRule() stale.Rule {
	rule := p.ownRecordRule("memory", p.judgeMemory)
	rule.Sources = []*kube.Collection{p.memory.Collection, p.serviceExports.Collection}
	rule.Optional = []*kube.Collection{p.serviceExports.Collection}
	if p.canDoWithoutMemory() {
		rule.Optional = rule.Sources
	}
	rule.Hints = []*kube.Collection{
		p.leader.heartbeat.announces.Collection, p.leader.imports.Collection, p.leader.exports.Collection,
		p.acnps.Collection, p.ownServices.Collection, p.readySlices.Collection, p.gateways.Collection,
	}
	return rule
}

func (p planner) judgeMemory(view mirror.View) stale.Verdict {
	if view.Err(p.memory.Collection, p.leader.heartbeat.announces.Collection) != nil {
		return stale.Verdict{}
	}
	stored := p.memory.In(view)
	announce := p.leader.heartbeat.announceIn(view)
	next, raisesCounter := p.nextMemory(view, stored, announce)
	switch {
	case !next.Equal(stored), p.hasUnrecordedRollback(), raisesCounter && isBeating(announce):
		return update(func(ctx context.Context) error { return p.updateMemory(ctx, view) })
	case raisesCounter: // a heartbeat causes no sweep by itself
		return stale.Verdict{State: stale.Live, StaleIn: antrea.HeartbeatInterval}
	}
	return stale.Verdict{}
}

// nextMemory returns what is to be stored without a write to the announce, and whether its counter is to be raised.
func (p planner) nextMemory(
	view mirror.View, stored memory.Memory, announce *antrea.Announce,
) (next memory.Memory, raisesCounter bool) {
	next = stored
	if facts, areKnown := p.policyFacts(view); areKnown {
		next, raisesCounter = followPolicies(stored, announce, facts)
	}
	next.Duplicate = p.nextDuplicate(view, stored.Duplicate, announce)
	return next, raisesCounter
}

// updateMemory goes by fresh reads of the memory and then of the announce, which no cache can have in that order.
func (p planner) updateMemory(ctx context.Context, view mirror.View) error {
	rolledBack := p.leader.cluster.Revisions.RolledBack()
	hadRollback := p.hasUnrecordedRollback()
	record, err := p.memory.Read(ctx)
	if err != nil {
		return err
	}
	announce, err := p.leader.heartbeat.read(ctx)
	if err != nil {
		return err
	}
	if len(record.Lost) > 0 || counterIsLower(record.Memory, announce) || hadRollback {
		view, err = p.withFreshLeader(ctx, view)
	}
	if err != nil {
		return err
	}
	if _, areKnown := p.policyFacts(view); hadRollback && !areKnown {
		return view.Err(p.acnps.Collection)
	}

	next, raisesCounter := p.nextMemory(view, record.Memory, announce)
	hasChanged := !next.Equal(record.Memory)
	if hasChanged {
		if err := p.memory.Replace(ctx, record, next); err != nil {
			return err
		}
	}
	p.recordedRollback.Store(&rolledBack)
	switch {
	case raisesCounter:
		return p.raiseCounter(ctx, view, next)
	case !hasChanged && !hadRollback:
		return kube.ErrChanged // the view was behind, so the engine looks again
	}
	return nil
}

// withFreshLeader is for a leader that may have gone back, which its caches need not show yet.
func (p planner) withFreshLeader(ctx context.Context, view mirror.View) (mirror.View, error) {
	imports, exports := p.leader.imports.Collection, p.leader.exports.Collection
	view = view.With(view.Relist(ctx, []*kube.Collection{imports, exports}))
	if view.Forbidden(exports) {
		return view, view.Err(imports)
	}
	return view, view.Err(imports, exports)
}
