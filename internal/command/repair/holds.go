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
	leader.FleetSilent, leader.UnmergedPolicy, leader.PolicyWithoutExport,
}

// holdsOf returns the holds that only a cluster's controller knows of. Its settings may be nil.
func holdsOf(controller *published.Settings) (holds []stale.Hold) {
	if controller == nil || controller.Status == nil || controller.Health.State == published.Down {
		return nil
	}
	for _, hold := range controller.Status.Holds {
		if slices.Contains(foundByAnyRun, hold.Name) {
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
	case member.DuplicateClusterID:
		return slices.Contains(exportRules, rule)
	case stale.Contested:
		mayBeUnnamed := hold.IsCutShort() && verdict.Drift != ""
		return mayBeUnnamed || namesAWriteOf(hold, verdict)
	}
	return true
}

func namesAWriteOf(hold published.Hold, verdict *stale.Verdict) bool {
	for _, step := range verdict.Steps {
		for _, write := range step.Writes {
			o := objectOf(write.Object)
			if slices.Contains(hold.Objects, published.Object{Kind: o.kind, Namespace: o.namespace, Name: o.name}) {
				return true
			}
		}
	}
	return false
}
