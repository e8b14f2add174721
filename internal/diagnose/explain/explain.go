// Package explain follows one Service, policy or member from end to end, as a chain of objects.
// It marks the links with the problems that check has found, and says what mcgc will do about each. It does no I/O.
package explain

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// Explanation is the answer. Its JSON is the report of `mcgc explain`.
type Explanation struct {
	Subject string `json:"subject"`
	Chain   []Link `json:"chain"`
	// Ends has what was asked for and what is in effect, for each member of a Service or a policy.
	Ends      []model.Ends       `json:"ends,omitempty"`
	Errors    []model.Failure    `json:"errors"`
	Problems  []checks.Problem   `json:"problems"`
	Unchecked []checks.Unchecked `json:"unchecked"`
	Notes     []string           `json:"notes,omitempty"`
	// Deleted says when the subject's objects were deleted, and why.
	Deleted []string `json:"deleted,omitempty"`
	// Routine has those of the Notes that ask nothing of the reader.
	Routine []string `json:"-"`
}

// Trace is what one ClusterSet has of the subject. Its Chain is empty if that is nothing.
type Trace struct {
	Chain    []Link
	Ends     []model.Ends
	Problems []checks.Problem
}

// Add takes in the trace through one ClusterSet.
func (e *Explanation) Add(s *model.Set, trace Trace) {
	for i := range trace.Chain {
		trace.Chain[i].ClusterSet = s.Name
	}
	if first := slices.IndexFunc(trace.Chain, func(link Link) bool { return link.State == Broken }); first >= 0 {
		trace.Chain[first].First = true
	}
	e.Chain = append(e.Chain, trace.Chain...)
	e.Ends = append(e.Ends, trace.Ends...)
	e.Problems = append(e.Problems, trace.Problems...)
}

// LacksSomething reports whether the subject is nowhere, or some link of its chain may be gone.
func (e *Explanation) LacksSomething() bool {
	isGone := func(link Link) bool { return link.State == Absent || link.State == Broken }
	return len(e.Chain) == 0 || slices.ContainsFunc(e.Chain, isGone)
}

// AddDeletes takes sentences from the history. For a subject that is nowhere, they show that its name is right.
func (e *Explanation) AddDeletes(deletes []string) {
	e.Deleted = deletes
	if len(deletes) > 0 && len(e.Chain) == 0 {
		e.Errors[len(e.Errors)-1].Message = "no cluster that could be read has " + e.Subject + " any more"
	}
}

// problemList is the problems that concern the subject.
type problemList []checks.Problem

func (l problemList) where(test func(*checks.Problem) bool) (passed problemList) {
	for i := range l {
		if test(&l[i]) {
			passed = append(passed, l[i])
		}
	}
	return passed
}

// on returns those of one cluster that have one of the reasons.
func (l problemList) on(cluster string, reasons ...string) problemList {
	return l.where(func(p *checks.Problem) bool { return p.Cluster == cluster && slices.Contains(reasons, p.Reason) })
}
