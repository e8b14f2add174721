// Package check says what is wrong with a ClusterSet: each problem once, by its cause, with a remedy.
// It does no I/O. It reads a survey, and takes what is stale or has drifted from the roles' reports there.
//
// # Add a check
//
// The function policyExports, in policies.go, is a short example.
//
//  1. Add its reason to reasons.go, twice, and a row for it to docs/reasons.md. A test compares the two.
//  2. Write a func(*clusterSet) []Problem, in the file of its topic or a new one. The leader may be unread
//     (see clusterSet.readable), and a member's Report may be nil. If clusterSet lacks a fact, have
//     internal/diagnose/survey read it.
//  3. Give each Problem a Severity, Reason, Cluster, Message and Remedy; remedy.go has the helpers for the last.
//     Set mayBeTransient if a change in transit can look the same, so that it counts only if two looks see it.
//     Say what it breaks in affected, unreachable or cutOff. The grid and explain then show it, and the
//     differences that it makes are not reported again as Unexplained.
//  4. Add the function to checks, in checklist.go: with the title that the checklist is to print, what must have been
//     read for it to pass (see unchecked.go), and the controllers that can run it. Then run `make picture`.
//  5. If its problem causes others, or follows from one, say so in knownCauses, in causes.go.
//  6. Add a case to test/recorded/problems_test.go.
package check

import (
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Result is the answer. Its JSON is the report of `mcgc check`.
type Result struct {
	// CheckedAt is by the local clock.
	CheckedAt time.Time        `json:"checkedAt"`
	Clusters  []Cluster        `json:"clusters"`
	Errors    []survey.Failure `json:"errors"`
	Problems  []Problem        `json:"problems"`
	Unchecked []Unchecked      `json:"unchecked"`
	// Ignored has the problems that an Ignore accepts. They are not among the Problems.
	Ignored []Problem `json:"ignored,omitempty"`
	Notes   []string  `json:"notes,omitempty"`

	// Routine has those of the Notes that ask nothing of the reader.
	Routine []string `json:"-"`
	// Sets has the same results grouped by ClusterSet, for the table output.
	Sets []Set `json:"-"`

	// transient has the problems that a change in transit can look like.
	transient *recheck.Filter[problemKey]
	// reports are those of the roles, in all the Sets.
	reports []*report.Report
}

// Unsettled reports whether a second look might tell something else.
func (r *Result) Unsettled() bool {
	return r.transient.Unsettled() || slices.ContainsFunc(r.reports, (*report.Report).Unsettled)
}

// ConfirmDelay is how much later a second look must come to confirm all of this one.
func (r *Result) ConfirmDelay() (longest time.Duration) {
	for _, sweep := range r.reports {
		longest = max(longest, sweep.ConfirmDelay())
	}
	return longest
}

// Cluster is one role of one cluster that was read.
type Cluster struct {
	// Context is empty for a leader that was read through a member's token.
	Context    string `json:"context,omitempty"`
	Role       string `json:"role"`
	ClusterSet string `json:"clusterSet,omitempty"`
	ClusterID  string `json:"clusterID,omitempty"`
	Server     string `json:"server"`
	Namespace  string `json:"namespace"`
	// Controller is what mcgc's controller there has published, if anything.
	Controller *published.Settings `json:"controller,omitempty"`
}

// Set is the answer for one ClusterSet.
type Set struct {
	Name      string
	Clusters  []Cluster
	Checklist []ChecklistItem
	Grid      Grid
	Problems  []Problem

	indexed *clusterSet
}

// ChecklistItem is how one check went. Its Severity is empty if it passed.
type ChecklistItem struct {
	Title    string
	Severity Severity
	// Skipped is set if it found nothing, but could not read all that it needs.
	Skipped bool
	// Ignored is set if it found something that is ignored.
	Ignored bool
}

// Run checks the survey's latest look. Given the result of the look before, it
// leaves out what only one of the two has seen.
func Run(surveyed *survey.Survey, earlier *Result, ignores ...Ignore) *Result {
	var seenEarlier *recheck.Filter[problemKey]
	if earlier != nil {
		seenEarlier = earlier.transient
	}
	result := &Result{
		CheckedAt: time.Now().UTC().Truncate(time.Second),
		Unchecked: []Unchecked{},
		Routine:   slices.Clone(surveyed.Notes),
		Clusters:  []Cluster{},
		Problems:  []Problem{},
		Errors:    append([]survey.Failure{}, surveyed.Failures...),
		Notes:     slices.Clone(surveyed.Notes),
		transient: recheck.NewFilter(seenEarlier),
	}
	for _, set := range surveyed.Sets {
		c := index(set)
		if c.hasNoClusterSet() {
			result.skipContext(set.Members[0], surveyed.IgnoresUnjoined())
			continue
		}
		result.Errors = c.claimDeadContexts(result.Errors, len(surveyed.Sets) == 1)
		everyCheck := func(controllers) bool { return true }
		counted, ignored := setAside(c.runChecks(everyCheck, result.transient), ignores)
		result.addSet(c, collapse(counted), collapse(ignored))
	}
	if len(result.Sets) == 0 && len(result.Errors) == 0 {
		result.Errors = append(result.Errors, survey.Failure{
			Message: "no context leads to a cluster that is in a ClusterSet; check the kubeconfig",
		})
	}
	return result
}

// runChecks runs the chosen checks, and returns the problems to report.
func (c *clusterSet) runChecks(isChosen func(controllers) bool, transient *recheck.Filter[problemKey]) []Problem {
	var problems []Problem
	for i, check := range checks {
		if !isChosen(check.inController) {
			continue
		}
		for _, problem := range check.run(c) {
			problem.checkIndex = i
			problem.unconfirmed = problem.mayBeTransient && !transient.Observe(problem.key())
			problems = append(problems, problem)
		}
	}
	// A problem that only this look has seen is not reported, but still explains a difference.
	problems = c.explainDifferences(slices.DeleteFunc(problems, c.isPartOfJoining))
	problems = slices.DeleteFunc(problems, func(p Problem) bool { return p.unconfirmed })
	return c.rootCauses(problems)
}

func (r *Result) addSet(c *clusterSet, problems, ignored []Problem) {
	checklist, unchecked := c.checklist(problems, ignored)
	set := Set{
		Name:      c.name(),
		Clusters:  c.clusters(),
		Checklist: checklist,
		Grid:      c.grid(slices.Concat(problems, ignored)),
		Problems:  problems,
		indexed:   c,
	}
	r.Sets = append(r.Sets, set)
	r.reports = append(r.reports, c.Reports()...)
	r.Clusters = append(r.Clusters, set.Clusters...)
	r.Problems = append(r.Problems, problems...)
	r.Ignored = append(r.Ignored, ignored...)
	r.Errors = append(r.Errors, c.failures()...)
	r.Unchecked = append(r.Unchecked, unchecked...)
	r.Notes = append(r.Notes, c.notes()...)
	r.addRoutine(c.routineNotes()...)
}

func (r *Result) addRoutine(notes ...string) {
	r.Notes = append(r.Notes, notes...)
	r.Routine = append(r.Routine, notes...)
}

func (r *Result) skipContext(m *survey.Member, quietly bool) {
	if quietly {
		r.addRoutine("context " + m.Context + " is skipped: it has no ClusterSet")
	} else {
		r.Errors = append(r.Errors, survey.Failure{
			Context: m.Context,
			Message: "the cluster has no ClusterSet; check that this is the right context",
		})
	}
}

// Count returns the number of problems with that severity.
func Count(problems []Problem, severity Severity) (count int) {
	for i := range problems {
		if problems[i].Severity == severity {
			count++
		}
	}
	return count
}
