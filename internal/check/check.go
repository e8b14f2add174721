// Package check says what is wrong with a ClusterSet: each problem once, by its cause, with a remedy.
// It does no I/O. It reads a survey, and takes what is stale or has drifted from the roles' reports there.
//
// # Add a check
//
// The function gateways, in identities.go, is a short example.
//
//  1. Add its reason to reasons.go, and a row for it to docs/reasons.md. A test compares the two.
//  2. Write a func(*clusterSet) []Problem, in the file of its topic or a new one. The leader may be unread
//     (see clusterSet.readable), and a member's Report may be nil. If clusterSet lacks a fact, have
//     internal/survey read it.
//  3. Give each Problem a Severity, Reason, Cluster, Message and Remedy; remedy.go has the helpers for the last.
//     Set mayBeTransient if a change in transit can look the same, so that it counts only if two looks see it.
//     Set affected if it breaks a Service or a policy, so that the grid and explain show it.
//  4. Add the function to checks, in check.go, with the title that the checklist is to print.
//     The README shows that list.
//  5. If its problem causes others, or follows from one, say so in dropEffects, in causes.go.
//  6. Add a case to TestEachProblemIsToldOnceByItsCause, in check_test.go.
package check

import (
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/published"
	"github.com/multicluster-gc/mcgc/internal/recheck"
	"github.com/multicluster-gc/mcgc/internal/survey"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// check is one line of the checklist.
type check struct {
	// title says what is true if the check passes.
	title string
	run   func(*clusterSet) []Problem
	// needsLeader and needsMember say what must have been read for a pass to mean anything.
	// They only mark the line as not checked: run is called either way.
	needsLeader, needsMember bool
}

// checks has every check, in the order in which they are printed.
var checks = []check{
	{title: "Members' tokens and CAs work", run: connections, needsMember: true},
	{title: "Members are heard", run: heartbeats, needsLeader: true},
	{title: "Cluster IDs and Service CIDRs are distinct", run: identities, needsLeader: true},
	{title: "Members that export have a Gateway", run: gateways, needsLeader: true},
	{title: "ServiceExports can be exported", run: exportObstacles, needsLeader: true, needsMember: true},
	{title: "The leader has merged every export", run: merges, needsLeader: true},
	{title: "Members can take every import", run: importObstacles, needsLeader: true, needsMember: true},
	{title: "Nothing is stale, outdated, missing, stuck or held", run: findings, needsLeader: true},
	{title: "No member is drained, parked, or gone with its access left", run: absences, needsLeader: true},
}

// Result is the answer. Its JSON is the report of `mcgc check`.
type Result struct {
	Clusters []Cluster        `json:"clusters"`
	Errors   []survey.Failure `json:"errors"`
	Problems []Problem        `json:"problems"`
	Notes    []string         `json:"notes,omitempty"`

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
	// Skipped is set if it found nothing, but had nothing to look at either.
	Skipped bool
}

// Run checks the survey's latest look. Given the result of the look before, it
// leaves out what only one of the two has seen.
func Run(surveyed *survey.Survey, earlier *Result) *Result {
	var seenEarlier *recheck.Filter[problemKey]
	if earlier != nil {
		seenEarlier = earlier.transient
	}
	result := &Result{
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
		problems := result.runChecks(c)
		result.addSet(c, collapse(c.rootCauses(problems)))
	}
	if len(result.Sets) == 0 && len(result.Errors) == 0 {
		result.Errors = append(result.Errors, survey.Failure{
			Message: "no context leads to a cluster that is in a ClusterSet; check the kubeconfig",
		})
	}
	return result
}

// runChecks runs every check on one ClusterSet, and returns the problems to report.
func (r *Result) runChecks(c *clusterSet) (problems []Problem) {
	for i, check := range checks {
		for _, problem := range check.run(c) {
			problem.checkIndex = i
			if !problem.mayBeTransient || r.transient.Observe(problem.key()) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

func (r *Result) addSet(c *clusterSet, problems []Problem) {
	set := Set{
		Name:      c.name(),
		Clusters:  c.clusters(),
		Checklist: c.checklist(problems),
		Grid:      c.grid(problems),
		Problems:  problems,
		indexed:   c,
	}
	r.Sets = append(r.Sets, set)
	r.reports = append(r.reports, c.Reports()...)
	r.Clusters = append(r.Clusters, set.Clusters...)
	r.Problems = append(r.Problems, problems...)
	r.Errors = append(r.Errors, c.failures()...)
	r.Notes = append(r.Notes, c.notes()...)
}

func (r *Result) skipContext(m *survey.Member, quietly bool) {
	if quietly {
		r.Notes = append(r.Notes, "context "+m.Context+" is skipped: it has no ClusterSet")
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

func (c *clusterSet) checklist(problems []Problem) []ChecklistItem {
	items := make([]ChecklistItem, len(checks))
	for i, check := range checks {
		lacksLeader := check.needsLeader && !c.readable()
		lacksMember := check.needsMember && len(c.Members) == 0
		items[i] = ChecklistItem{Title: check.title, Skipped: lacksLeader || lacksMember}
	}
	for _, problem := range problems {
		item := &items[problem.checkIndex]
		if item.Severity != SeverityProblem {
			item.Severity = problem.Severity
			item.Skipped = false
		}
	}
	return items
}
