package grid

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// marks says which problem each cell has, by its place in their list. It stores no more than the problems' scopes
// and the exports, since the cells that those cover can be millions.
type marks struct {
	set *model.Set
	// inCell has the first problem of each scope that names a member: one cell, or all that the member imports.
	inCell map[checks.Scope]int
	// inRow has the problems that run along a row, the first one first.
	inRow map[model.Target][]rowMark
	// servers has the members that get each Service's traffic.
	servers map[model.Target][]string
}

// rowMark is on every member of a row but the server, which may be empty.
type rowMark struct {
	place  int
	server string
}

func newMarks(s *model.Set, problems []checks.Problem) *marks {
	m := &marks{
		set:     s,
		inCell:  map[checks.Scope]int{},
		inRow:   map[model.Target][]rowMark{},
		servers: map[model.Target][]string{},
	}
	if len(problems) == 0 {
		return m
	}
	for _, export := range s.Leader.Exports {
		if model.GetsTraffic(export) {
			service := model.TargetOf(export.Offers)
			m.servers[service] = append(m.servers[service], export.ClusterID)
		}
	}
	seen := sets.New[checks.Scope]()
	for place := range problems {
		for _, scope := range problems[place].Scopes() {
			if !seen.Has(scope) {
				seen.Insert(scope)
				m.add(scope, place)
			}
		}
	}
	return m
}

func (m *marks) add(scope checks.Scope, place int) {
	switch {
	case scope.Member != "":
		m.inCell[scope] = place
	case !scope.Target.IsZero():
		m.inRow[scope.Target] = append(m.inRow[scope.Target], rowMark{place, scope.Server})
	default:
		for _, export := range m.set.Member(scope.Server).Endpoints {
			if model.GetsTraffic(export) {
				m.add(checks.Scope{Target: model.TargetOf(export.Offers), Server: scope.Server}, place)
			}
		}
	}
}

// at returns the first problem of a cell.
func (m *marks) at(target model.Target, id string) (first int, isWrong bool) {
	var places []int
	if place, exists := m.inCell[checks.Scope{Target: target, Member: id}]; exists {
		places = append(places, place)
	}
	if place, exists := m.inCell[checks.Scope{Member: id}]; exists && differ(m.servers[target], []string{id}) {
		places = append(places, place)
	}
	row := m.inRow[target]
	if i := slices.IndexFunc(row, func(mark rowMark) bool { return mark.server != id }); i >= 0 {
		places = append(places, row[i].place)
	}
	if len(places) == 0 {
		return 0, false
	}
	return slices.Min(places), true
}

// extent returns the rows and the columns in which at finds a problem, without asking it of each cell.
func (m *marks) extent() (targets sets.Set[model.Target], members sets.Set[string]) {
	targets, members = sets.New[model.Target](), sets.New[string]()
	var cutOff []string
	for scope := range m.inCell {
		switch {
		case !m.set.Has(scope.Member):
		case scope.Target.IsZero():
			cutOff = append(cutOff, scope.Member)
		default:
			targets.Insert(scope.Target)
			members.Insert(scope.Member)
		}
	}

	var allServers []string
	for service, servers := range m.servers {
		allServers = append(allServers, servers...)
		if differ(servers, cutOff) {
			targets.Insert(service)
		}
	}
	for _, id := range cutOff {
		if differ(allServers, []string{id}) {
			members.Insert(id)
		}
	}

	ids := model.IDs(m.set.Members)
	var markedServers []string
	for target, row := range m.inRow {
		for _, mark := range row {
			markedServers = append(markedServers, mark.server)
			if differ(ids, []string{mark.server}) {
				targets.Insert(target)
			}
		}
	}
	for _, id := range ids {
		if differ(markedServers, []string{id}) {
			members.Insert(id)
		}
	}
	return targets, members
}

// differ reports whether some ID of one list is not the same as some ID of the other.
func differ(these, those []string) bool {
	return slices.ContainsFunc(those, func(that string) bool {
		return slices.ContainsFunc(these, func(this string) bool { return this != that })
	})
}
