package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// explainDifferences drops each Unexplained difference that another problem accounts for, and counts its cell among
// that problem's. It also drops those that a sweep knows of and that are no problem: what is kept, or is in transit.
func (c *clusterSet) explainDifferences(problems []Problem) []Problem {
	isUnexplained := func(p Problem) bool { return p.Reason == Unexplained }
	differences := filter(problems, isUnexplained)
	if len(differences) == 0 {
		return problems
	}
	problems = slices.DeleteFunc(problems, isUnexplained)

	causes := c.indexCauses(problems)
	known := c.knownToSweeps()
	var left []Problem
	for _, difference := range differences {
		at := difference.affected[0]
		if i, isExplained := causes.of(at, c.serversOf); isExplained {
			problems[i].differing = append(problems[i].differing, at)
		} else if !known.HasAny(at, at.onEveryMember()) {
			left = append(left, difference)
		}
	}
	return append(problems, left...)
}

// causeIndex has the places in a list of the problems that can make a difference, by where they can.
type causeIndex struct {
	// inCell is for one Service or policy on one member, and upstream for one on every member.
	inCell   map[memberTarget]int
	upstream map[target]int
	// onMember is for all that a member imports, toMember for the Services among that, and fromMember for its own.
	onMember, toMember, fromMember map[string]int
	// anywhere is for a problem of the leader as a whole, or is -1.
	anywhere int
}

func (c *clusterSet) indexCauses(problems []Problem) causeIndex {
	index := causeIndex{
		inCell:     map[memberTarget]int{},
		upstream:   map[target]int{},
		onMember:   map[string]int{},
		toMember:   map[string]int{},
		fromMember: map[string]int{},
		anywhere:   -1,
	}
	for i, p := range slices.Backward(problems) { // backwards, so that the first problem wins
		// No other warning makes the ends differ, and one must not hide a difference that fails the check.
		isOptingOut := p.Reason == NamespaceMissing || p.Reason == NoGateway
		if p.Severity == SeverityWarning && !isOptingOut {
			continue
		}
		for _, at := range p.affected {
			index.inCell[at] = i
			if p.ofExport || p.Cluster == c.leaderName() {
				index.upstream[at.target] = i
			}
		}
		for _, id := range p.cutOff {
			index.toMember[id] = i
		}
		for _, id := range slices.Concat(p.cutOff, p.unreachable) {
			index.fromMember[id] = i
		}
		if c.isDisconnect(&p) || p.Reason == DuplicateClusterID {
			index.onMember[p.Cluster] = i
			index.fromMember[p.Cluster] = i
		}
		if p.stopsLeader {
			index.anywhere = i
		}
	}
	return index
}

// of returns the problem that is nearest to a difference. serversOf names the members that export a Service.
func (index causeIndex) of(at memberTarget, serversOf func(target) []string) (_ int, exists bool) {
	var inCell []int
	for _, cell := range []memberTarget{at, at.onEveryMember()} {
		if i, exists := index.inCell[cell]; exists {
			inCell = append(inCell, i)
		}
	}
	if len(inCell) > 0 {
		return slices.Min(inCell), true
	}
	if i, exists := index.upstream[at.target]; exists {
		return i, true
	}
	if i, exists := index.onMember[at.clusterID]; exists {
		return i, true
	}
	if i, exists := index.toMember[at.clusterID]; exists && !at.isPolicy() {
		return i, true
	}
	for _, id := range serversOf(at.target) {
		if i, exists := index.fromMember[id]; exists {
			return i, true
		}
	}
	return index.anywhere, index.anywhere >= 0
}

// serversOf names the members that export a Service, or are to.
func (c *clusterSet) serversOf(service target) (ids []string) {
	for _, export := range c.offering[antrea.KeyOf(antrea.KindEndpoints, service.namespace, service.name)] {
		ids = append(ids, export.ClusterID)
	}
	if r := c.asked()[service]; r != nil {
		for _, server := range r.servers {
			ids = append(ids, server.clusterID)
		}
	}
	return ids
}

// knownToSweeps returns the cells whose objects are kept on purpose, or are about to be set right.
func (c *clusterSet) knownToSweeps() sets.Set[memberTarget] {
	known := sets.New[memberTarget]()
	add := func(scope findingScope, sweep *report.Report) {
		for _, f := range sweep.Findings {
			if f.Outcome != report.Protected && f.Outcome != report.Waiting && !f.Outcome.IsWrite() {
				continue
			}
			at := memberTarget{scope.targetOfFinding(f), scope.cluster}
			if f.Kind == "ResourceExport" || f.Kind == "ResourceImport" {
				at = at.onEveryMember()
			}
			known.Insert(at)
		}
	}
	add(findingScope{clusterSet: c}, c.Leader.Report)
	for _, m := range c.compared() {
		add(c.scopeOf(m), m.Report)
	}
	return known
}
