// Package checks has the checks of `mcgc check` and of the controllers. Each is a plain function from the model of a
// ClusterSet to problems. A check does no I/O, and reports all that it sees: package causes drops what only follows
// from another problem.
//
// # Add a check
//
// A check is one new file here, and a line in All. policy_exports.go is a short example.
//
//  1. In the file, declare its reasons, its Check and its function. The fields of Check and of Problem say what they
//     are for. Package remedy has the remedies, and remedy.Advice makes one of a sentence.
//  2. Add the Check to All.
//  3. Add a row for each reason to docs/reasons.md, and a case to test/recorded/problems_test.go. The recordings
//     there are healthy, and each case expects no other problem, so a check that fires on them is a false alarm.
package checks

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// All has every check, in the order in which they are printed.
var All = []*Check{
	connections,
	heartbeats,
	identities,
	addresses,
	gateways,
	settings,
	features,
	exportObstacles,
	policyExports,
	merges,
	importObstacles,
	findings,
	proxies,
	enforcement,
	ends,
	absences,
	controllers,
}

// Check is one question about a ClusterSet.
type Check struct {
	// Title says what is true if the check passes. It is printed if the check could not be made.
	Title string
	// InLeader and InMember say which controllers run it too, on what they have in their caches.
	InLeader, InMember bool

	// reasons has all that its problems can have.
	reasons []string
	// needs is what must have been read for a pass to mean anything; see needs.go. find is called either way.
	needs []need
	find  func(*model.Set) []*Problem
}

// Run returns the problems that the chosen checks find.
func Run(s *model.Set, isChosen func(*Check) bool) (problems []*Problem) {
	for line, check := range All {
		if !isChosen(check) {
			continue
		}
		for _, problem := range check.find(s) {
			problem.Severity = cmp.Or(problem.Severity, SeverityProblem)
			problem.Line = line
			problems = append(problems, problem)
		}
	}
	return problems
}

// Unchecked returns what the check needs, and could not be read.
func (c *Check) Unchecked(s *model.Set) (unchecked []Unchecked) {
	for _, need := range c.needs {
		unchecked = append(unchecked, need(s)...)
	}
	return unchecked
}

// Reasons lists those of all checks, in alphabetical order.
func Reasons() []string {
	reasons := sets.New[string]()
	for _, check := range All {
		reasons.Insert(check.reasons...)
	}
	return sets.List(reasons)
}
