package member

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// The member role's holds.
const (
	NoClusterSet  = "NoClusterSet"
	EmptyLeader   = "EmptyLeader"
	LeaderRebuilt = "LeaderRebuilt"
)

const (
	// lastServiceSize is what the last imported Service leaves behind: itself, its
	// Endpoints and its ServiceImport. That much may go while the leader is empty.
	lastServiceSize = 3
	// ageSlack is how much older than all that is on the leader an import may be
	// without suggesting that the leader has lost its past.
	ageSlack = time.Minute
)

func (r *Role) noClusterSet(view mirror.View) stale.Hold {
	message := fmt.Sprintf("namespace %s has no ClusterSet; check that this cluster has left its ClusterSet for good", r.options.Namespace)
	for set := range r.clusterSets.All(view) {
		message = fmt.Sprintf("namespace %s has no ClusterSet, and the one in %s is a leader's; pass --role=leader, unless this cluster was also a member and has left for good",
			r.options.Namespace, set.Namespace)
	}
	return stale.Hold{
		Name: NoClusterSet, Message: message, Standing: true,
		Covers: func(string, kube.Object, stale.Verdict) bool { return true },
	}
}

// importHolds returns the holds that doubt the leader. Each covers every import, and its repair.
func (r *Role) importHolds(view mirror.View, leader *link, tallies []stale.Tally) []stale.Hold {
	var rules []string
	var orphans []kube.Object
	for _, tally := range tallies {
		if tally.Rule.Family == importFamily {
			rules = append(rules, tally.Rule.Name)
			orphans = append(orphans, tally.StaleSubjects...)
		}
	}
	if len(orphans) == 0 && !r.options.Repair {
		return nil
	}
	holds := append(emptyLeader(view, leader, len(orphans)), r.leaderRebuilt(view, leader, orphans)...)
	for i := range holds {
		holds[i].Covers = func(rule string, _ kube.Object, _ stale.Verdict) bool { return slices.Contains(rules, rule) }
	}
	return holds
}

// emptyLeader stands if the leader looks wiped, or like the wrong one.
func emptyLeader(view mirror.View, leader *link, orphans int) []stale.Hold {
	if orphans <= lastServiceSize || leader.imports.Has(view, antrea.FromAnyMember) {
		return nil
	}
	return []stale.Hold{{Name: EmptyLeader, Message: fmt.Sprintf(
		"namespace %s on the leader has no ResourceImport from any member, yet %d objects here were imported; check that it is the right leader, and that it is not being rebuilt",
		leader.LeaderNamespace, orphans)}}
}

// leaderRebuilt stands for --settle after the leader has gone back or begun anew.
func (r *Role) leaderRebuilt(view mirror.View, leader *link, orphans []kube.Object) []stale.Hold {
	sign, age := "the leader's resourceVersion went back %s ago, as after a restore of its etcd", time.Since(leader.cluster.History.RolledBack())
	if memory := leader.memory(view, orphans); memory < age && slices.ContainsFunc(orphans, func(orphan kube.Object) bool {
		return view.Now.Sub(orphan.(*antrea.Local).Created)-ageSlack > memory
	}) {
		sign, age = "no export or import on the leader is older than %s, but objects here that lack their import are", memory
	}
	left := r.options.Settle - max(age, 0)
	if left <= 0 {
		return nil
	}
	return []stale.Hold{{Name: LeaderRebuilt, LiftsIn: left, Message: fmt.Sprintf(
		sign+"; check that every member has exported again, which they have %s more to do (--settle)", report.Span(age), report.Span(left))}}
}

// memory is the age of the oldest export or import, by the leader's clock. It
// is endless if there is none, or no orphan to hold it against.
func (l *link) memory(view mirror.View, orphans []kube.Object) time.Duration {
	if len(orphans) == 0 {
		return math.MaxInt64
	}
	var oldest time.Time
	consider := func(created time.Time) {
		if oldest.IsZero() || created.Before(oldest) {
			oldest = created
		}
	}
	for imported := range l.imports.All(view) {
		consider(imported.Created)
	}
	for export := range l.exports.All(view) {
		consider(export.Created)
	}
	return l.cluster.Now().Sub(oldest)
}
