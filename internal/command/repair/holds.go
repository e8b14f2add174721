package repair

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// foundByAnyRun are the holds that need no memory. A repair finds them by itself, and on newer evidence.
var foundByAnyRun = []string{
	stale.MassDeletion, member.NoClusterSet, member.EmptyLeader, member.LeaderBehind,
	leader.FleetSilent, leader.UnmergedPolicy,
}

// withControllersHolds adds the holds that only the cluster's controller knows of. Its settings may be nil.
func withControllersHolds(holds []stale.Hold, controller *published.Settings) []stale.Hold {
	if controller == nil || controller.Status == nil || controller.Health.State == published.Down {
		return holds
	}
	for _, hold := range controller.Status.Holds {
		isKnown := slices.ContainsFunc(holds, func(own stale.Hold) bool { return own.Name == hold.Name })
		if isKnown || slices.Contains(foundByAnyRun, hold.Name) {
			continue
		}
		holds = append(holds, stale.Hold{
			Name:      hold.Name,
			Message:   "the controller has this hold: " + hold.Message,
			NoCommand: true,
			Covers: func(rule string, _ kube.Object, verdict stale.Verdict) bool {
				return covers(hold, rule, &verdict)
			},
		})
	}
	return holds
}

// covers takes a hold of a later release, whose name it does not know, to cover everything.
func covers(hold published.Hold, rule string, verdict *stale.Verdict) bool {
	switch hold.Name {
	case member.LeaderRebuilt:
		return slices.Contains(importRules, rule)
	case stale.Contested:
		mayBeUnnamed := hold.IsCutShort() && verdict.Drift != ""
		return mayBeUnnamed || slices.ContainsFunc(writesOf(verdict), func(write *stale.Write) bool {
			o := objectOf(write.Object)
			return slices.Contains(hold.Objects, published.Object{Kind: o.kind, Namespace: o.namespace, Name: o.name})
		})
	}
	return true
}
