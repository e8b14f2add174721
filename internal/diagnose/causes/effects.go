package causes

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// dropEffects drops each problem that another in the list explains.
func dropEffects(s *model.Set, problems []*Problem) []*Problem {
	known := knownCauses{
		blocked:         sides{},
		missing:         sides{},
		drifted:         sides{},
		outdatedImports: sets.New[model.Target](),
		unclearExports:  sets.New[model.Target](),
		duplicateIDs:    sets.New[string](),
		awaitingRestart: sets.New[string](),
		ipTypesDiffer:   len(s.ExportersByIPType()) > 1,
	}
	for _, p := range problems {
		known.add(p)
	}
	hasPendingImport := slices.ContainsFunc(problems, func(p *Problem) bool { return p.Reason == checks.ImportPending })
	known.leaderDown = hasPendingImport && s.NoneHeard
	return slices.DeleteFunc(problems, known.explain)
}

// knownCauses is what a list of problems has that explains others.
type knownCauses struct {
	// blocked has what cannot be set right by a repair, and missing what is not there.
	blocked, missing sides
	// drifted has what a repair would make, rewrite or delete.
	drifted sides
	// These two have Services and policies.
	outdatedImports, unclearExports sets.Set[model.Target]
	// These two have members.
	duplicateIDs, awaitingRestart sets.Set[string]

	ipTypesDiffer bool
	// leaderDown is set if Antrea's leader controller is down. Its webhooks then refuse every heartbeat and export.
	leaderDown bool
}

func isDrift(p *Problem) bool {
	return p.Reason == checks.Stale || p.Reason == checks.Outdated || p.Reason == checks.Missing
}

func (k *knownCauses) add(p *Problem) {
	if isDrift(p) {
		k.drifted.add(p)
	}
	switch p.Reason {
	case checks.Outdated:
		if p.Kind == "ResourceImport" {
			k.outdatedImports.Insert(p.Subject())
		}
	case checks.PolicyConflict, checks.PolicyRefused:
		if p.Kind == "ResourceExport" {
			k.unclearExports.Insert(p.Subject())
		} else {
			k.blocked.add(p)
		}
	case checks.NotExportable, checks.TierMissing, checks.NameTaken, member.LeaderBehind:
		k.blocked.add(p)
	case checks.Missing:
		k.missing.add(p)
	case checks.DuplicateClusterID:
		k.duplicateIDs.Insert(p.Cluster)
	case checks.RestartNeeded:
		k.awaitingRestart.Insert(p.Cluster)
	}
}

func (k *knownCauses) explain(p *Problem) bool {
	hasOtherAddresses := k.ipTypesDiffer || k.awaitingRestart.Has(p.Cluster)
	switch p.Reason {
	case checks.MemberSilent, checks.HeartbeatStopped, leader.FleetSilent:
		return k.leaderDown
	case stale.MassDeletion, checks.NoGateway:
		return k.duplicateIDs.Has(p.Cluster)
	case checks.RestartNeeded:
		return k.ipTypesDiffer && p.Kind == "ConfigMap"
	case checks.Unroutable:
		return hasOtherAddresses || k.duplicateIDs.Has(p.Cluster)
	case checks.ImportPending:
		return !p.Subject().IsZero() && k.outdatedImports.Has(p.Subject())
	case checks.NotMirrored, checks.PolicyNotRealized: // that counts only for an object which is as it should be
		return p.Kind != "EndpointSlice" && k.drifted.overlap(p)
	case checks.Stuck:
		return p.Kind == "ResourceExport" && k.unclearExports.Has(p.Subject())
	case checks.Stale, checks.Outdated, checks.Missing:
		isOfOtherType := p.Obstacle == member.SettingsNotInEffect && hasOtherAddresses
		return isOfOtherType || k.explainDrift(p)
	}
	return false
}

func (k *knownCauses) explainDrift(p *Problem) bool {
	switch {
	case p.Obstacle == member.NameTooLong: // its exporter is NotExportable
		return true
	case p.Kind == "ResourceImport" && k.unclearExports.Has(p.Subject()):
		return true
	case p.OfExport && k.leaderDown:
		return true
	case k.duplicateIDs.Has(p.Cluster): // neither of the two is to be repaired until it is known which one stays
		return true
	case p.Kind == "ResourceImport" && p.Reason == checks.Outdated:
		return false // what a member lacks or refuses cannot be why the leader's import is wrong
	}
	followsFromMissing := p.Reason == checks.Outdated && k.missing.overlap(p)
	return followsFromMissing || k.blocked.overlap(p)
}

// side tells the exports of a Service from its imports, which fail apart from each other.
type side struct {
	target   model.Target
	ofExport bool
}

// sides has the members on which each side is broken. An empty ID stands for all.
type sides map[side]sets.Set[string]

func (s sides) add(p *Problem) {
	for _, scope := range p.Breaks {
		if scope.Target.IsZero() {
			continue
		}
		key := side{scope.Target, p.OfExport}
		if s[key] == nil {
			s[key] = sets.New[string]()
		}
		s[key].Insert(scope.Member)
	}
}

// overlap reports whether the problem breaks one of the same sides on one of the same members.
func (s sides) overlap(p *Problem) bool {
	return slices.ContainsFunc(p.Breaks, func(scope checks.Scope) bool {
		members := s[side{scope.Target, p.OfExport}]
		if scope.Member == "" {
			return members.Len() > 0
		}
		return members.HasAny(scope.Member, "")
	})
}
