// Package causes folds effects into their causes, so that one fault gives one problem.
//
// A new check needs nothing here to account for the differences that its problem makes: its Impact does that. If its
// problem causes another check's, or follows from one, say so in effects.go.
package causes

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// Problem is what all of this package is about.
type Problem = checks.Problem

// Fold returns the problems that follow from no other, with the impact of their effects. It leaves out those that are
// unconfirmed, since only this look has seen them.
func Fold(s *model.Set, problems []*Problem, unconfirmed sets.Set[*Problem]) []*Problem {
	problems = dropJoining(s, problems)
	problems = foldDifferences(s, problems) // a problem that is unconfirmed still accounts for a difference
	problems = slices.DeleteFunc(problems, unconfirmed.Has)
	problems = foldIntoEmptyLeader(s, problems)
	problems = dropEffects(s, problems)
	problems = foldIntoDisconnects(s, problems)
	return foldIntoMaintenance(s, problems)
}

// partition returns the problems that pass the test, and the others.
func partition(problems []*Problem, test func(*Problem) bool) (passed, others []*Problem) {
	for _, p := range problems {
		if test(p) {
			passed = append(passed, p)
		} else {
			others = append(others, p)
		}
	}
	return passed, others
}

func byCluster(problems []*Problem) map[string][]*Problem {
	clusters := map[string][]*Problem{}
	for _, p := range problems {
		clusters[p.Cluster] = append(clusters[p.Cluster], p)
	}
	return clusters
}

// dropJoining drops what is wrong only because Antrea has yet to begin its work on a new member.
func dropJoining(s *model.Set, problems []*Problem) []*Problem {
	isJoining := func(m *model.Member) bool { return m.Joining }
	if !slices.ContainsFunc(s.Members, isJoining) {
		return problems
	}
	return slices.DeleteFunc(problems, func(p *Problem) bool {
		switch p.Reason {
		case checks.Missing:
			return s.Member(p.Cluster).Joining
		case checks.Unexplained:
			return s.Member(p.Cluster).Joining || slices.ContainsFunc(s.ExportersOf(p.Subject()), isJoining)
		}
		return false
	})
}
