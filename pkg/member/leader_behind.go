package member

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/recovery"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// LeaderBehind holds the policies of a member that has a later version of one than the leader.
const LeaderBehind = "LeaderBehind"

const policyRule = "acnp"

// Behind says for which policies the leader is, or may be, behind this member.
type Behind struct {
	// Policies is sorted, and is empty if the leader is not behind.
	Policies []string
	Message  string
	// Proven is set if nothing but a leader that has gone back explains the difference.
	Proven bool
}

// policyWatch looks for policies that are newer on the member than on the leader.
type policyWatch struct {
	recovery.Comparer
	policies mirror.Of[*antrea.Local]
	imports  mirror.Of[*antrea.Import]
	// examined has the resourceVersions of the policies that the last look found to be possibly newer.
	examined sets.Set[string]
}

// newerCopy is a policy that may be newer than its import.
type newerCopy struct {
	local    *antrea.Local
	imported *antrea.Import
}

func (w *policyWatch) newerCopies(view mirror.View) (copies []newerCopy) {
	if view.Err(w.policies.Collection, w.imports.Collection) != nil {
		return nil
	}
	for local := range w.policies.All(view) {
		name, isImported := strings.CutPrefix(local.Name, antrea.ImportedPrefix)
		if !isImported || local.Policy == nil || local.Terminating() {
			continue
		}
		for imported := range w.imports.Under(view, antrea.KeyOf(antrea.KindACNP, "", name)) {
			if w.Compare(local.Policy, imported.Content.Policy).MayBeNewer() {
				copies = append(copies, newerCopy{local, imported})
			}
		}
	}
	return copies
}

// needsRelist asks for a fresh list of the imports before a copy first counts as newer, because it may only be
// the cache of the imports that is behind.
func (w *policyWatch) needsRelist(view mirror.View) []*kube.Collection {
	for _, newer := range w.newerCopies(view) {
		if !w.examined.Has(newer.local.ResourceVersion) {
			return []*kube.Collection{w.imports.Collection}
		}
	}
	return nil
}

// examine asks the servers for their versions and the CRD's schema, but only if a policy differs.
func (w *policyWatch) examine(ctx context.Context, view mirror.View) {
	w.examined = sets.New[string]()
	for _, newer := range w.newerCopies(view) {
		w.examined.Insert(newer.local.ResourceVersion)
	}
	if len(w.examined) > 0 {
		w.Learn(ctx)
	}
}

func (w *policyWatch) behind(view mirror.View) Behind {
	names := sets.New[string]()
	proven := w.VersionDoubt == nil && w.SchemaDoubt == nil
	for _, newer := range w.newerCopies(view) {
		names.Insert(newer.imported.Needs.Name)
		// A user's edit that only removes fields leaves no record, and so looks like Antrea's.
		if newer.local.Policy.OnlyLacksFieldsOf(newer.imported.Content.Policy) {
			proven = false
		}
	}
	if len(names) == 0 {
		return Behind{}
	}

	policies := antrea.NamePolicies(sets.List(names))
	message := "this member has a later version of " + policies + " than the leader, as after a restore of the leader"
	if w.VersionDoubt != nil {
		message = "this member has another version of " + policies + " than the leader, " +
			"and the times cannot show which is later, since " + w.VersionDoubt.Error()
	}
	if w.SchemaDoubt != nil {
		message += "; a dropped field may be all of the difference, since " + w.SchemaDoubt.Error()
	}
	return Behind{Policies: sets.List(names), Message: message, Proven: proven}
}

// holds returns the LeaderBehind hold, if it applies. It also covers the deletion of every policy, because one
// that was exported after the restored snapshot was taken has no import.
func (w *policyWatch) holds(view mirror.View) []stale.Hold {
	behind := w.behind(view)
	if len(behind.Policies) == 0 {
		return nil
	}
	covers := func(rule string, subject kube.Object, verdict stale.Verdict) bool {
		name := strings.TrimPrefix(subject.Metadata().Name, antrea.ImportedPrefix)
		return rule == policyRule && (verdict.Deletes() || slices.Contains(behind.Policies, name))
	}
	return []stale.Hold{{Name: LeaderBehind, Message: behind.Message, Covers: covers}}
}

// deletingPolicy has the log keep the spec of a policy that the verdict deletes.
func deletingPolicy(policy *antrea.Local, verdict stale.Verdict) stale.Verdict {
	if verdict.State != stale.Stale {
		return verdict
	}
	verdict.Spec = "{}"
	if policy.Policy != nil {
		verdict.Spec = string(policy.Policy.Spec)
	}
	return verdict
}

// heldPolicies names the policies among the objects of a hold.
func (r *Role) heldPolicies(_ mirror.View, held []*kube.Meta) (policies []string) {
	for _, object := range held {
		exists := object.UID != ""
		if object.Collection == r.acnps.Collection && exists {
			policies = append(policies, strings.TrimPrefix(object.Name, antrea.ImportedPrefix))
		}
	}
	return policies
}

// warnOfLeaderBehind is for a run that has nothing to hold, since it neither repairs nor has a policy to delete.
func (r *Role) warnOfLeaderBehind(behind Behind, sweep *report.Report) {
	if len(behind.Policies) == 0 || r.options.Repair || sweep.Holding(LeaderBehind) {
		return
	}
	sweep.Warnings = append(sweep.Warnings, report.Warning{Reason: LeaderBehind, Message: behind.Message})
}
