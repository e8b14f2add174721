// Package check says what is wrong with a ClusterSet: each problem once, by its cause, with a remedy. It does no I/O.
//
// It is the entry to the packages beside it, and takes a survey through them in this order:
//
//	model    reads the survey
//	checks   finds the problems; its comment says how to add a check
//	remedy   words what to do about each
//	causes   folds effects into their causes
//	grid     lays the problems out by Service and member
//	explain  follows one Service, policy or member from end to end
package check

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/causes"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/explain"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// What a caller needs of those packages.
type (
	Problem     = checks.Problem
	Severity    = checks.Severity
	Explanation = explain.Explanation
)

// The severities.
const (
	SeverityProblem = checks.SeverityProblem
	SeverityWarning = checks.SeverityWarning
)

// Reasons lists every reason that a problem can have, in alphabetical order.
func Reasons() []string { return checks.Reasons() }

// Count returns the number of problems with that severity.
func Count(problems []Problem, severity Severity) int { return checks.Count(problems, severity) }

// Run checks the survey's latest look. Given the result of the look before, it
// leaves out what only one of the two has seen.
func Run(surveyed *survey.Survey, earlier *Result, ignores ...Ignore) *Result {
	var seenEarlier *sightings
	if earlier != nil {
		seenEarlier = earlier.seen
	}
	look := model.Read(surveyed)
	result := newResult(look, newSightings(seenEarlier))
	everyCheck := func(*checks.Check) bool { return true }
	for _, s := range look.Sets {
		counted, ignored := setAside(diagnose(s, everyCheck, result.seen), ignores)
		result.add(s, causes.Collapse(counted), causes.Collapse(ignored))
	}
	return result
}

// sightings has the problems of one look that a change in transit can look like.
type sightings struct {
	// Filter goes by whole sightings, and anyEvidence by sightings that have none.
	*recheck.Filter[sighting]
	anyEvidence *recheck.Filter[sighting]
	// inTransit has the messages of the problems whose evidence has changed since the look before.
	inTransit []string
}

// newSightings takes those of the look before, or nil.
func newSightings(earlier *sightings) *sightings {
	earlier = cmp.Or(earlier, &sightings{})
	return &sightings{Filter: recheck.NewFilter(earlier.Filter), anyEvidence: recheck.NewFilter(earlier.anyEvidence)}
}

// confirm takes a problem that has Evidence, and reports whether it counts.
func (s *sightings) confirm(p *Problem) bool {
	isUnchanged := s.Observe(sighting{p.Reason, p.Cluster, p.Object, p.Evidence})
	wasThere := s.anyEvidence.Observe(sighting{p.Reason, p.Cluster, p.Object, ""})
	if wasThere && !isUnchanged {
		s.inTransit = append(s.inTransit, p.Message)
	}
	return isUnchanged
}

// sighting is equal for two looks that have seen the same problem, unchanged.
type sighting struct {
	reason, cluster string
	object          checks.Object
	evidence        string
}

// diagnose runs the chosen checks, and returns the problems to report.
func diagnose(s *model.Set, isChosen func(*checks.Check) bool, seen *sightings) []*Problem {
	problems := checks.Run(s, isChosen)
	unconfirmed := sets.New[*Problem]()
	for _, p := range problems {
		mayBeInTransit := p.Evidence != ""
		if mayBeInTransit && !seen.confirm(p) {
			unconfirmed.Insert(p)
		}
	}
	return causes.Fold(s, problems, unconfirmed)
}
