package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// rootCauses drops the problems that only follow from another.
func (c *clusterSet) rootCauses(problems []Problem) []Problem {
	return c.foldIntoDisconnects(c.dropEffects(problems))
}

func (p *Problem) isDifference() bool {
	return p.Reason == Stale || p.Reason == Outdated || p.Reason == Missing
}

// dropEffects drops each problem that another in the list explains.
func (c *clusterSet) dropEffects(problems []Problem) []Problem {
	// A member's export of a Service and its import of the same Service fail apart from each other.
	type side struct {
		memberTarget
		ofExport bool
	}
	blocked := sets.New[side]()
	missing := sets.New[side]()
	duplicateIDs := sets.New[string]()
	hasPendingImport := false
	for _, p := range problems {
		switch p.Reason {
		case NotExportable, TierMissing, member.LeaderBehind, NameTaken:
			for _, t := range p.affected {
				blocked.Insert(side{t, p.ofExport})
			}
		case Missing:
			for _, t := range p.affected {
				missing.Insert(side{t, p.ofExport})
			}
		case DuplicateClusterID:
			duplicateIDs.Insert(p.Cluster)
		case ImportPending:
			hasPendingImport = true
		}
	}
	// While Antrea's leader controller is down, its webhooks refuse every heartbeat and every export.
	leaderDown := hasPendingImport && c.noneHeard()

	return slices.DeleteFunc(problems, func(p Problem) bool {
		switch p.Reason {
		case MemberSilent, HeartbeatStopped, leader.FleetSilent:
			return leaderDown
		case stale.MassDeletion, NoGateway:
			return duplicateIDs.Has(p.Cluster)
		}
		if !p.isDifference() {
			return false
		}
		// Of two clusters with one ID, each finds the other's exports stale.
		exportsAreExplained := duplicateIDs.Has(p.Cluster) || leaderDown
		if p.ofExport && exportsAreExplained {
			return true
		}
		return slices.ContainsFunc(p.affected, func(t memberTarget) bool {
			at := side{t, p.ofExport}
			followsFromMissing := p.Reason == Outdated && missing.Has(at)
			return blocked.Has(at) || followsFromMissing
		})
	})
}

// disconnectReasons are the reasons for which a member that lives may be cut off from its leader.
var disconnectReasons = []string{HeartbeatStopped, TokenRefused, LeaderUntrusted, LeaderUnreachable}

func (c *clusterSet) isDisconnect(p *Problem) bool {
	return slices.Contains(disconnectReasons, p.Reason) && c.unheard(p.Cluster)
}

// foldIntoDisconnects replaces the differences on a disconnected member with a count, in the problem that says why
// it is disconnected. Antrea catches up on most of them once it reconnects, and the next check reports the rest.
func (c *clusterSet) foldIntoDisconnects(problems []Problem) []Problem {
	type backlog struct {
		objects  int
		affected []memberTarget
	}
	backlogs := map[string]*backlog{}
	for i := range problems {
		if c.isDisconnect(&problems[i]) {
			backlogs[problems[i].Cluster] = &backlog{}
		}
	}
	problems = slices.DeleteFunc(problems, func(p Problem) bool {
		behind := backlogs[p.Cluster]
		if behind == nil || !p.isDifference() {
			return false
		}
		behind.objects++
		behind.affected = append(behind.affected, p.affected...)
		return true
	})
	for i := range problems {
		p := &problems[i]
		behind := backlogs[p.Cluster]
		if c.isDisconnect(p) && behind.objects > 0 {
			p.Message += "; it has fallen behind on " + display.Count(behind.objects, "object")
			p.affected = behind.affected
		}
	}
	return problems
}
