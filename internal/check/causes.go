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
	problems = c.foldIntoEmptyLeader(problems)
	problems = c.dropEffects(problems)
	return c.foldIntoDisconnects(problems)
}

// isPartOfJoining reports whether all that is wrong is that Antrea has yet to begin its work on a new member.
func (c *clusterSet) isPartOfJoining(p Problem) bool {
	if p.Reason == Missing {
		return c.isJoining(p.Cluster)
	}
	if p.Reason != Unexplained {
		return false
	}
	return c.isJoining(p.Cluster) || slices.ContainsFunc(c.serversOf(p.affected[0].target), c.isJoining)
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
	outdatedImports := sets.New[target]()
	refusedPolicies := sets.New[memberTarget]()
	awaitingRestart := sets.New[string]()
	hasPendingImport := false
	ipTypesDiffer := false
	for _, p := range problems {
		switch p.Reason {
		case Outdated:
			if p.Kind == "ResourceImport" && len(p.affected) > 0 {
				outdatedImports.Insert(p.affected[0].target)
			}
		case PolicyRefused, PolicyConflict:
			refusedPolicies.Insert(p.affected...)
		case RestartNeeded:
			awaitingRestart.Insert(p.Cluster)
		case SettingsMismatch:
			ipTypesDiffer = ipTypesDiffer || len(p.unreachable) > 0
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
		case RestartNeeded:
			return ipTypesDiffer && p.Kind == "ConfigMap"
		case Unroutable:
			return ipTypesDiffer || awaitingRestart.Has(p.Cluster) || duplicateIDs.Has(p.Cluster)
		case ImportPending:
			return len(p.affected) > 0 && outdatedImports.Has(p.affected[0].target)
		}
		if p.obstacle == member.NameTooLong {
			return true
		}
		if p.obstacle == member.SettingsNotInEffect {
			return ipTypesDiffer || awaitingRestart.Has(p.Cluster)
		}
		isRefused := func(at memberTarget) bool { return refusedPolicies.Has(at) }
		if (p.isDifference() || p.Reason == Stuck) && slices.ContainsFunc(p.affected, isRefused) {
			return true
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
var disconnectReasons = []string{
	HeartbeatStopped, TokenRefused, LeaderUntrusted, LeaderUnreachable, RestartNeeded, ClusterSetMismatch,
}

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
		behind.affected = append(behind.affected, p.cells()...)
		return true
	})
	for i := range problems {
		p := &problems[i]
		behind := backlogs[p.Cluster]
		if c.isDisconnect(p) && behind.objects > 0 {
			p.Message += "; it has fallen behind on " + display.Count(behind.objects, "object")
			p.differing = append(p.differing, behind.affected...)
		}
	}
	return problems
}
