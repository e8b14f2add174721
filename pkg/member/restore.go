package member

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/internal/state/memory"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// A leader that was restored lacks a policy just as one does whose admin has revoked it. To tell them apart, a member
// that has seen a new policy or version raises a counter on its own announce, and then stores that counter. The same
// announce with a lower one proves that the leader has gone back.

// justHeard is how long after a heartbeat the counter may be written. Antrea's leader takes any write for a sign of
// life, and the member's next heartbeat must not meet it.
const justHeard = antrea.HeartbeatInterval / 2

// policyFacts is what one look shows of the policies.
type policyFacts struct {
	// here has the version of each policy on the member, by name.
	here map[string]string
	// isImported and isExported ask the leader.
	isImported, isExported func(name string) bool
	// rolledBack is set if the leader's resourceVersion has gone back since the memory was written.
	rolledBack bool
	now        time.Time
}

// policyFacts takes the leader to have every policy while they are not known.
func (p planner) policyFacts(view mirror.View) (_ policyFacts, areKnown bool) {
	always := func(string) bool { return true }
	facts := policyFacts{
		here:       map[string]string{},
		isImported: always,
		isExported: always,
		rolledBack: p.hasUnrecordedRollback(),
		now:        view.Now.UTC().Truncate(time.Second),
	}
	imports, exports := p.leader.imports, p.leader.exports
	hasFailed := view.Err(p.acnps.Collection, imports.Collection) != nil ||
		view.Err(exports.Collection) != nil && !view.Forbidden(exports.Collection)
	if hasFailed || p.options.Settle == stale.None {
		return facts, false
	}
	keyOf := func(name string) mirror.Key { return antrea.KeyOf(antrea.KindACNP, "", name) }
	facts.isImported = func(name string) bool { return imports.Has(view, keyOf(name)) }
	facts.isExported = func(name string) bool { return exports.Has(view, keyOf(name)) }
	if view.Forbidden(exports.Collection) {
		facts.isExported = facts.isImported
	}
	for _, policy := range p.importedPolicies(view) {
		facts.here[strings.TrimPrefix(policy.Name, antrea.ImportedPrefix)] = policy.Policy.Version
	}
	return facts, true
}

// vouchedFor returns the versions of the policies that both the member and the leader have.
func (f policyFacts) vouchedFor() map[string]string {
	both := maps.Clone(f.here)
	maps.DeleteFunc(both, func(name, _ string) bool { return !f.isImported(name) })
	return both
}

// counterIsLower takes an announce that may be nil. One that is new proves nothing.
func counterIsLower(stored memory.Memory, announce *antrea.Announce) bool {
	return announce != nil && announce.UID == stored.Announce && announce.Counter < stored.Counter
}

// followPolicies returns the next memory, and whether a policy or a version is new, so that the counter must be raised.
func followPolicies(
	stored memory.Memory, announce *antrea.Announce, facts policyFacts,
) (next memory.Memory, raisesCounter bool) {
	next = stored
	lost := sets.New(stored.Lost...)
	if facts.rolledBack || counterIsLower(stored, announce) {
		// Antrea may have deleted some by now, so those that the counter has vouched for count too.
		lost = lost.Union(sets.KeySet(stored.Policies)).Union(sets.KeySet(facts.here))
		next = memory.Memory{Restored: facts.now, Duplicate: stored.Duplicate}
	}
	next.Lost = slices.DeleteFunc(sets.List(lost), facts.isExported)
	if announce == nil || announce.Terminating() {
		return next, false
	}

	// Where the counter stands, a policy that has lost its import was revoked.
	next.Policies = maps.Clone(next.Policies)
	maps.DeleteFunc(next.Policies, func(name, _ string) bool { return !facts.isImported(name) })
	for name, version := range facts.vouchedFor() {
		raisesCounter = raisesCounter || announce.UID != next.Announce || next.Policies[name] != version
	}
	return next, raisesCounter
}

// isBeating reports whether a heartbeat is to be expected within a few seconds.
func isBeating(announce *antrea.Announce) bool {
	return announce != nil && !announce.Touched.IsZero() && !heartbeat.IsLate(silenceOf(announce))
}

func silenceOf(announce *antrea.Announce) time.Duration {
	return announce.Collection.Cluster.Now().Sub(announce.LastSignOfLife())
}

// raiseCounter waits for a heartbeat. It goes on from the announce's own counter, and so adopts one that is higher
// or unknown. If no heartbeat comes, a later look tries again.
func (p planner) raiseCounter(ctx context.Context, view mirror.View, stored memory.Memory) error {
	announce, err := p.leader.heartbeat.read(ctx)
	for err == nil && isBeating(announce) && silenceOf(announce) >= justHeard {
		pace.Sleep(ctx, time.Second)
		announce, err = p.leader.heartbeat.read(ctx)
	}
	facts, areKnown := p.policyFacts(view)
	switch {
	case err != nil || !areKnown || !isBeating(announce):
		return err
	case counterIsLower(stored, announce): // a restore during the wait must be recorded, and not be written over
		return kube.ErrChanged
	}

	counter := announce.Counter + 1
	err = kube.Retry(ctx, func() error {
		_, err := kube.Patch(ctx, &announce.Meta, antrea.CounterChange(counter, p.set.UID))
		return err
	})
	if err != nil {
		return err
	}
	raised := time.Now()
	p.counterRaised.Store(&raised)
	return p.memory.Update(ctx, func(m *memory.Memory) {
		m.Announce = announce.UID
		m.Counter = counter
		m.Policies = facts.vouchedFor()
	})
}

// announceSinceLastRaise is nil while the view has one from before this process last raised the counter. The watch of
// the memory may bring that counter first, which would look like a restore.
func (p planner) announceSinceLastRaise(view mirror.View) *antrea.Announce {
	announce := p.leader.heartbeat.announceIn(view)
	raised := cmp.Or(p.counterRaised.Load(), &time.Time{})
	if announce == nil || !announce.Read.After(*raised) {
		return nil
	}
	return announce
}

// hasUnrecordedRollback is false in a dry run, which records none, and so would hold for ever.
func (p planner) hasUnrecordedRollback() bool {
	recorded := cmp.Or(p.recordedRollback.Load(), &time.Time{})
	isOn := !p.isDryRun && p.options.Settle != stale.None
	return isOn && p.leader.cluster.Revisions.RolledBack().After(*recorded)
}

// counterSeemsNewlyLower asks for a fresh list of the announce, since its cache may only be behind the memory's.
func (p planner) counterSeemsNewlyLower(view mirror.View) bool {
	wasLower := p.leader.counterWasLower
	p.leader.counterWasLower = counterIsLower(p.memory.In(view), p.leader.heartbeat.announceIn(view))
	return p.leader.counterWasLower && !wasLower
}

// restoreHolds returns LeaderRebuilt for a leader that is proven to have gone back. It holds the policies that were
// lost until they are exported again, and for the time of --settle the deletes of all else that was imported.
func (p planner) restoreHolds(view mirror.View) []stale.Hold {
	if !p.joined || view.Err(p.memory.Collection) != nil || p.options.Settle == stale.None {
		return nil
	}
	// While the policies are not known, their rule is stopped. The other rules must still wait for --settle.
	facts, _ := p.policyFacts(view)
	known, _ := followPolicies(p.memory.In(view), p.announceSinceLastRaise(view), facts)
	age := view.Now.Sub(known.Restored)
	timeLeft := max(p.options.Settle-age, 0)
	if len(known.Lost) == 0 && timeLeft == 0 {
		return nil
	}

	message := "the leader was found to have gone back " + display.Span(age) + " ago, as after a restore"
	if timeLeft > 0 {
		message += fmt.Sprintf("; the members have %s more to export again (--settle)", display.Span(timeLeft))
	}
	if len(known.Lost) > 0 {
		message += "; it has had no export of " + antrea.NamePolicies(known.Lost) + " since then"
	}
	importRules := ImportRuleNames()
	return []stale.Hold{{
		Name:     LeaderRebuilt,
		Message:  message,
		Standing: len(known.Lost) > 0,
		LiftsIn:  timeLeft,
		Covers: func(rule string, subject kube.Object, verdict stale.Verdict) bool {
			if rule == policyRule {
				name := strings.TrimPrefix(subject.Metadata().Name, antrea.ImportedPrefix)
				return verdict.Deletes() && slices.Contains(known.Lost, name)
			}
			return verdict.Deletes() && timeLeft > 0 && slices.Contains(importRules, rule)
		},
		Release: func(ctx context.Context) error {
			return p.memory.Update(ctx, func(m *memory.Memory) {
				m.Lost = nil
				m.Restored = time.Time{}
			})
		},
	}}
}
