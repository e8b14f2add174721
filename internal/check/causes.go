package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// byCause drops the problems that only follow from another.
func (c *clusterSet) byCause(problems []Problem) []Problem {
	type side struct {
		touch
		ofExport bool
	}
	blocked, shared, pending := sets.New[side](), sets.New[string](), false
	for _, p := range problems {
		switch p.Reason {
		case member.NotExportable, member.TierMissing, NameTaken:
			for _, t := range p.touches {
				blocked.Insert(side{t, p.ofExport})
			}
		case DuplicateClusterID:
			shared.Insert(p.Cluster)
		case ImportPending:
			pending = true
		}
	}
	// While Antrea's leader controller is down, its webhooks refuse every heartbeat and every export.
	leaderDown := pending && c.noneHeard()

	return slices.DeleteFunc(problems, func(p Problem) bool {
		switch p.Reason {
		case MemberSilent, HeartbeatStopped, leader.FleetSilent:
			return leaderDown
		case stale.MassDeletion:
			return shared.Has(p.Cluster)
		case Stale, Outdated, Missing:
			if p.ofExport && (shared.Has(p.Cluster) || p.Reason != Stale && (leaderDown || !c.announced.Has(p.Cluster) && c.unheard(p.Cluster))) {
				return true // each twin finds the other's exports stale, and a member without an announce is not repaired
			}
			return len(p.touches) > 0 && blocked.Has(side{p.touches[0], p.ofExport})
		}
		return false
	})
}
