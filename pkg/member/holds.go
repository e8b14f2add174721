package member

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// The member role's holds.
const (
	// NoClusterSet holds everything while the cluster has no ClusterSet, which may have been deleted by mistake.
	NoClusterSet = "NoClusterSet"
	// EmptyLeader holds the imported objects while the leader has no import from any member.
	EmptyLeader = "EmptyLeader"
	// LeaderRebuilt holds the imported objects while the members fill a leader that was restored or rebuilt.
	LeaderRebuilt = "LeaderRebuilt"
)

const (
	// lastServiceSize is what the last imported Service leaves behind: itself, its
	// Endpoints and its ServiceImport. That much may go while the leader is empty.
	lastServiceSize = 3
	// ageSlack is how much older an imported object may be than everything on the leader, before that suggests
	// that the leader was rebuilt.
	ageSlack = time.Minute
)

func (r *Role) noClusterSet(view mirror.View) stale.Hold {
	message := fmt.Sprintf("namespace %s has no ClusterSet; check that this cluster has left its ClusterSet for good",
		r.options.Namespace)
	for set := range r.clusterSets.All(view) {
		message = fmt.Sprintf("namespace %s has no ClusterSet, and the one in %s is a leader's; "+
			"pass --role=leader, unless this cluster was also a member and has left for good",
			r.options.Namespace, set.Namespace)
	}
	return stale.Hold{
		Name:     NoClusterSet,
		Message:  message,
		Standing: true,
		Covers:   func(string, kube.Object, stale.Verdict) bool { return true },
	}
}

// importHolds returns the holds for a leader that may have lost its data. Each covers the deletion and the repair
// of every imported object.
func (r *Role) importHolds(view mirror.View, leader *leaderConn, tallies []stale.Tally) []stale.Hold {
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
	isImportRule := func(rule string, _ kube.Object, _ stale.Verdict) bool { return slices.Contains(rules, rule) }
	for i := range holds {
		holds[i].Covers = isImportRule
	}
	return holds
}

// emptyLeader returns its hold if the leader looks wiped, or looks like the wrong one.
func emptyLeader(view mirror.View, leader *leaderConn, orphans int) []stale.Hold {
	if orphans <= lastServiceSize || leader.imports.Has(view, antrea.FromAnyMember) {
		return nil
	}
	message := fmt.Sprintf(
		"namespace %s on the leader has no ResourceImport from any member, yet %d objects here were imported; "+
			"check that it is the right leader, and that it is not being rebuilt",
		leader.LeaderNamespace, orphans)
	return []stale.Hold{{Name: EmptyLeader, Message: message}}
}

// leaderRebuilt returns its hold for the time of --settle after the leader was restored or rebuilt.
func (r *Role) leaderRebuilt(view mirror.View, leader *leaderConn, orphans []kube.Object) []stale.Hold {
	sign := "the leader's resourceVersion went back %s ago, as after a restore of its etcd"
	age := time.Since(leader.cluster.Revisions.RolledBack())

	oldestOnLeader := leader.oldestObjectAge(view, orphans)
	predatesLeader := func(orphan kube.Object) bool {
		return view.Now.Sub(orphan.(*antrea.Local).Created())-ageSlack > oldestOnLeader
	}
	if oldestOnLeader < age && slices.ContainsFunc(orphans, predatesLeader) {
		sign = "no export or import on the leader is older than %s, but objects here that lack their import are"
		age = oldestOnLeader
	}
	left := r.options.Settle - max(age, 0)
	if left <= 0 {
		return nil
	}
	message := fmt.Sprintf(
		sign+"; check that every member has exported again, which they have %s more to do (--settle)",
		display.Span(age), display.Span(left))
	return []stale.Hold{{Name: LeaderRebuilt, LiftsIn: left, Message: message}}
}

// oldestObjectAge returns the age of the oldest export or import, by the leader's clock. It returns the longest
// possible duration if there is none, or if there is no orphan to compare it with.
func (l *leaderConn) oldestObjectAge(view mirror.View, orphans []kube.Object) time.Duration {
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
