package causes

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// foldDifferences drops each Unexplained difference that another problem accounts for, and adds it to that problem's
// impact. It also drops those that a sweep knows of and that are no problem: what is kept, or is in transit.
func foldDifferences(s *model.Set, problems []*Problem) []*Problem {
	differences, problems := partition(problems, func(p *Problem) bool { return p.Reason == checks.Unexplained })
	if len(differences) == 0 {
		return problems
	}
	index := indexCauses(s, problems)
	known := knownToSweeps(s)
	for _, difference := range differences {
		cell := difference.Breaks[0]
		if place, exists := index.nearest(cell, s.ExportersOf); exists {
			cause := problems[place]
			cause.Endangers = append(cause.Endangers, cell)
		} else if !known.HasAny(cell, checks.Scope{Target: cell.Target}) {
			problems = append(problems, difference)
		}
	}
	return problems
}

// causeIndex has the place in a list of the first problem that can make a difference, by where it can.
type causeIndex struct {
	// breaking has what the problems break. The zero Scope is for a problem of the leader as a whole.
	breaking map[checks.Scope]int
	// upstream is for a fault in an export or on the leader, which reaches every member.
	upstream map[model.Target]int
	// importing is for a member that takes no import at all.
	importing map[string]int
}

func indexCauses(s *model.Set, problems []*Problem) causeIndex {
	index := causeIndex{
		breaking:  map[checks.Scope]int{},
		upstream:  map[model.Target]int{},
		importing: map[string]int{},
	}
	for place, p := range slices.Backward(problems) { // backwards, so that the first problem wins
		// No other warning makes the ends differ, and one must not hide a difference that fails the check.
		isOptingOut := p.Reason == checks.NamespaceMissing || p.Reason == checks.NoGateway
		if p.Severity == checks.SeverityWarning && !isOptingOut {
			continue
		}
		isUpstream := p.OfExport || p.Cluster == s.Leader.Name
		for _, scope := range p.Breaks {
			index.breaking[scope] = place
			if isUpstream && !scope.Target.IsZero() {
				index.upstream[scope.Target] = place
			}
		}
		if isDisconnect(s, p) || p.Reason == checks.DuplicateClusterID {
			index.importing[p.Cluster] = place
			index.breaking[checks.Scope{Server: p.Cluster}] = place
		}
		if p.Reason == leader.FleetSilent {
			index.breaking[checks.Scope{}] = place
		}
	}
	return index
}

// nearest returns the place of the problem that is nearest to the difference in a cell, if there is one.
func (index causeIndex) nearest(cell checks.Scope, exportersOf func(model.Target) []*model.Member) (int, bool) {
	inCell, isInCell := index.breaking[cell]
	inRow, isInRow := index.breaking[checks.Scope{Target: cell.Target}]
	switch {
	case isInCell && isInRow:
		return min(inCell, inRow), true
	case isInCell:
		return inCell, true
	case isInRow:
		return inRow, true
	}
	if place, exists := index.upstream[cell.Target]; exists {
		return place, true
	}
	if place, exists := index.importing[cell.Member]; exists {
		return place, true
	}
	if place, exists := index.breaking[checks.Scope{Member: cell.Member}]; exists && !cell.Target.IsPolicy() {
		return place, true
	}
	for _, exporter := range exportersOf(cell.Target) {
		if place, exists := index.breaking[checks.Scope{Server: exporter.ID}]; exists {
			return place, true
		}
	}
	place, exists := index.breaking[checks.Scope{}]
	return place, exists
}

// knownToSweeps returns where objects are kept on purpose, or are about to be set right.
func knownToSweeps(s *model.Set) sets.Set[checks.Scope] {
	known := sets.New[checks.Scope]()
	for _, c := range s.AllClusters() {
		for _, f := range c.Report.Findings {
			if f.Outcome != report.Protected && f.Outcome != report.Waiting && !f.Outcome.IsWrite() {
				continue
			}
			scope := checks.Scope{Target: s.TargetOfFinding(c, f), Member: c.Name}
			if f.Kind == "ResourceExport" || f.Kind == "ResourceImport" {
				scope.Member = "" // it reaches every member
			}
			known.Insert(scope)
		}
	}
	return known
}
