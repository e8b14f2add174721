package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// rootCauses drops the problems that only follow from another.
func (c *clusterSet) rootCauses(problems []Problem) []Problem {
	problems = c.foldIntoEmptyLeader(problems)
	problems = c.dropEffects(problems)
	problems = c.foldIntoDisconnects(problems)
	return c.foldIntoMaintenance(problems)
}

// isPartOfJoining reports whether all that is wrong is that Antrea has yet to begin its work on a new member.
func (c *clusterSet) isPartOfJoining(p Problem) bool {
	if c.joining.Len() == 0 {
		return false
	}
	if p.Reason == Missing {
		return c.isJoining(p.Cluster)
	}
	if p.Reason != Unexplained {
		return false
	}
	return c.isJoining(p.Cluster) || slices.ContainsFunc(c.serversOf(p.subject()), c.isJoining)
}

func (p *Problem) isDifference() bool {
	return p.Reason == Stale || p.Reason == Outdated || p.Reason == Missing
}

// side tells a member's export of a Service from its import of the same Service, which fail apart from each other.
type side struct {
	memberTarget
	ofExport bool
}

// sideSet is a set in which a side on everyMember overlaps that side on each member.
type sideSet struct {
	exact sets.Set[side]
	// onAnyMember has the same sides, with everyMember in place of their members.
	onAnyMember sets.Set[side]
}

func newSideSet() sideSet { return sideSet{exact: sets.New[side](), onAnyMember: sets.New[side]()} }

func (s sideSet) insert(sides []side) {
	for _, at := range sides {
		s.exact.Insert(at)
		s.onAnyMember.Insert(side{at.onEveryMember(), at.ofExport})
	}
}

func (s sideSet) overlaps(at side) bool {
	if at.clusterID == everyMember {
		return s.onAnyMember.Has(at)
	}
	return s.exact.HasAny(at, side{at.onEveryMember(), at.ofExport})
}

// knownCauses is what a list of problems has that explains others.
type knownCauses struct {
	// blocked has what cannot be set right by a repair, and missing what is not there.
	blocked, missing sideSet
	// These two have Services and policies.
	outdatedImports, unclearExports sets.Set[target]
	// These two have members.
	duplicateIDs, awaitingRestart sets.Set[string]

	ipTypesDiffer bool
	// leaderDown is set if Antrea's leader controller is down. Its webhooks then refuse every heartbeat and export.
	leaderDown bool
}

// dropEffects drops each problem that another in the list explains.
func (c *clusterSet) dropEffects(problems []Problem) []Problem {
	causes := knownCauses{
		blocked:         newSideSet(),
		missing:         newSideSet(),
		outdatedImports: sets.New[target](),
		unclearExports:  sets.New[target](),
		duplicateIDs:    sets.New[string](),
		awaitingRestart: sets.New[string](),
	}
	for i := range problems {
		causes.add(&problems[i])
	}
	hasPendingImport := slices.ContainsFunc(problems, func(p Problem) bool { return p.Reason == ImportPending })
	causes.leaderDown = hasPendingImport && c.noneHeard()
	return slices.DeleteFunc(problems, causes.explain)
}

func (k *knownCauses) add(p *Problem) {
	isOfLeadersExport := p.Kind == "ResourceExport"
	switch {
	case p.Reason == Outdated && p.Kind == "ResourceImport":
		k.outdatedImports.Insert(p.subject())
	case p.Reason == PolicyConflict, p.Reason == PolicyRefused && isOfLeadersExport:
		k.unclearExports.Insert(p.subject())
	case slices.Contains([]string{NotExportable, TierMissing, PolicyRefused, member.LeaderBehind, NameTaken}, p.Reason):
		k.blocked.insert(p.sides())
	case p.Reason == Missing:
		k.missing.insert(p.sides())
	case p.Reason == DuplicateClusterID:
		k.duplicateIDs.Insert(p.Cluster)
	case p.Reason == RestartNeeded:
		k.awaitingRestart.Insert(p.Cluster)
	case p.Reason == SettingsMismatch && len(p.unreachable) > 0: // no other setting sets that field
		k.ipTypesDiffer = true
	}
}

// subject is the Service or policy of a problem that is about one, and is zero if it affects none.
func (p *Problem) subject() target {
	if len(p.affected) == 0 {
		return target{}
	}
	return p.affected[0].target
}

func (p *Problem) sides() (sides []side) {
	for _, at := range p.affected {
		sides = append(sides, side{at, p.ofExport})
	}
	return sides
}

func (k *knownCauses) explain(p Problem) bool {
	hasOtherAddresses := k.ipTypesDiffer || k.awaitingRestart.Has(p.Cluster)
	switch p.Reason {
	case MemberSilent, HeartbeatStopped, leader.FleetSilent:
		return k.leaderDown
	case stale.MassDeletion, NoGateway:
		return k.duplicateIDs.Has(p.Cluster)
	case RestartNeeded:
		return k.ipTypesDiffer && p.Kind == "ConfigMap"
	case Unroutable:
		return hasOtherAddresses || k.duplicateIDs.Has(p.Cluster)
	case ImportPending:
		return len(p.affected) > 0 && k.outdatedImports.Has(p.subject())
	case Stuck:
		return p.Kind == "ResourceExport" && k.unclearExports.Has(p.subject())
	case Stale, Outdated, Missing:
		isOfOtherType := p.obstacle == member.SettingsNotInEffect && hasOtherAddresses
		return isOfOtherType || k.explainDrift(&p)
	}
	return false
}

func (k *knownCauses) explainDrift(p *Problem) bool {
	switch {
	case p.obstacle == member.NameTooLong: // its exporter is NotExportable
		return true
	case p.Kind == "ResourceImport" && k.unclearExports.Has(p.subject()):
		return true
	case p.ofExport && k.leaderDown:
		return true
	case p.ofExport && k.duplicateIDs.Has(p.Cluster): // each of the two clusters finds the other's exports stale
		return true
	}
	return slices.ContainsFunc(p.sides(), func(at side) bool {
		followsFromMissing := p.Reason == Outdated && k.missing.overlaps(at)
		return k.blocked.overlaps(at) || followsFromMissing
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
