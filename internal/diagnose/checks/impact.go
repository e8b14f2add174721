package checks

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// Impact is what a problem does to the Services and the policies. The grid marks all of it, and explain shows the
// problem for each Service and policy in it.
type Impact struct {
	// Breaks accounts for the differences between the two ends there, which are then not reported as Unexplained.
	Breaks []Scope
	// Endangers has what it may break, and accounts for nothing.
	Endangers []Scope
	// OfExport is set if the fault is in what a member exports, and not in what it imports.
	OfExport bool
}

// Scope is a part of the grid of Services and policies by members. An empty field stands for any, so that the size
// of a problem does not grow with that of the ClusterSet.
type Scope struct {
	// Target is the Service or policy. If it is zero, the scope has Services only.
	Target model.Target
	// Member is where it is imported. With no Target, the scope has the Services that other members serve.
	Member string
	// Server is the member that gets the traffic. The scope is then on all other members.
	Server string
}

// on is one Service or policy on one member, or nothing if the target is zero.
func on(target model.Target, id string) []Scope {
	if target.IsZero() {
		return nil
	}
	return []Scope{{Target: target, Member: id}}
}

// eachOn is on for several targets.
func eachOn(targets []model.Target, id string) (scopes []Scope) {
	for _, target := range targets {
		scopes = append(scopes, on(target, id)...)
	}
	return scopes
}

// everywhere is those Services or policies on every member.
func everywhere(targets ...model.Target) []Scope { return eachOn(targets, "") }

// servedBy is the traffic from all other members to these.
func servedBy(ids ...string) (scopes []Scope) {
	for _, id := range ids {
		scopes = append(scopes, Scope{Server: id})
	}
	return scopes
}

// cutOff is the traffic between these members and all others, both ways.
func cutOff(ids ...string) (scopes []Scope) {
	for _, id := range ids {
		scopes = append(scopes, Scope{Server: id}, Scope{Member: id})
	}
	return scopes
}

// Subject is the first Service or policy that is broken by name, or is zero.
func (i *Impact) Subject() model.Target {
	for _, scope := range i.Breaks {
		if !scope.Target.IsZero() {
			return scope.Target
		}
	}
	return model.Target{}
}

// Scopes returns what is broken, and what is in danger.
func (i *Impact) Scopes() []Scope { return slices.Concat(i.Breaks, i.Endangers) }

// Add takes in the impact of another problem.
func (i *Impact) Add(other Impact) {
	i.Breaks = append(i.Breaks, other.Breaks...)
	i.Endangers = append(i.Endangers, other.Endangers...)
}

// Reaches reports whether the impact has the Service or policy on some member. The servers are the target's.
func (i *Impact) Reaches(target model.Target, servers []string) bool {
	return slices.ContainsFunc(i.Scopes(), func(scope Scope) bool {
		switch {
		case !scope.Target.IsZero():
			return scope.Target == target
		case scope.Server != "":
			return slices.Contains(servers, scope.Server)
		}
		return slices.ContainsFunc(servers, func(server string) bool { return server != scope.Member })
	})
}
