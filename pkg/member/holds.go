package member

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// The member role's holds.
const (
	NoClusterSet = "NoClusterSet"
	EmptyLeader  = "EmptyLeader"
)

// lastServiceSize is what the last imported Service leaves behind: itself, its
// Endpoints and its ServiceImport. That much may go while the leader is empty.
const lastServiceSize = 3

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

// emptyLeader holds every import if the leader looks wiped, or like the wrong one.
func emptyLeader(view mirror.View, leader *link, tallies []stale.Tally) []stale.Hold {
	if view.Err(leader.imports.Collection) != nil || leader.imports.Has(view, antrea.FromAnyMember) {
		return nil
	}
	var rules []string
	imported := 0
	for _, tally := range tallies {
		if slices.Contains(tally.Rule.Sources, leader.imports.Collection) {
			rules = append(rules, tally.Rule.Name)
			imported += tally.Stale
		}
	}
	if imported <= lastServiceSize {
		return nil
	}
	return []stale.Hold{{
		Name: EmptyLeader,
		Message: fmt.Sprintf("namespace %s on the leader has no ResourceImport from any member, yet %d objects here were imported; check that it is the right leader, and that it is not being rebuilt",
			leader.LeaderNamespace, imported),
		Covers: func(rule string, _ kube.Object, _ stale.Verdict) bool { return slices.Contains(rules, rule) },
	}}
}
