package check

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/grid"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Result is the answer. Its JSON is the report of `mcgc check`.
type Result struct {
	// CheckedAt is by the local clock.
	CheckedAt time.Time          `json:"checkedAt"`
	Clusters  []Cluster          `json:"clusters"`
	Members   []Member           `json:"members"`
	Services  []Service          `json:"services"`
	Errors    []model.Failure    `json:"errors"`
	Problems  []Problem          `json:"problems"`
	Unchecked []checks.Unchecked `json:"unchecked"`
	// Ignored has the problems that an Ignore accepts. They are not among the Problems.
	Ignored []Problem `json:"ignored,omitempty"`
	Notes   []string  `json:"notes,omitempty"`

	// Routine has those of the Notes that ask nothing of the reader.
	Routine []string `json:"-"`
	// Sets has the same results grouped by ClusterSet, for the table output.
	Sets []Set `json:"-"`

	seen *sightings
	// reports are those of the roles, in all the Sets.
	reports []*report.Report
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
	Name string
	// Leader is what to call it, and LeaderMcgc what Member.Mcgc is of a member.
	Leader, LeaderMcgc string
	Members            []Member
	Checklist          []ChecklistItem
	Grid               grid.Grid
	Problems           []Problem

	model *model.Set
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

// Unsettled reports whether a second look might tell something else.
func (r *Result) Unsettled() bool {
	return r.seen.Unsettled() || slices.ContainsFunc(r.reports, (*report.Report).Unsettled)
}

// InTransit returns the messages of what both looks found wrong, but changing. That is no problem yet.
func (r *Result) InTransit() []string { return r.seen.inTransit }

// ConfirmDelay is how much later a second look must come to confirm all of this one.
func (r *Result) ConfirmDelay() (longest time.Duration) {
	for _, sweep := range r.reports {
		longest = max(longest, sweep.ConfirmDelay())
	}
	return longest
}

func newResult(look *model.Look, seen *sightings) *Result {
	return &Result{
		CheckedAt: time.Now().UTC().Truncate(time.Second),
		Clusters:  []Cluster{},
		Members:   []Member{},
		Services:  []Service{},
		Errors:    look.Errors,
		Problems:  []Problem{},
		Unchecked: []checks.Unchecked{},
		Notes:     look.Notes,
		Routine:   look.Routine,
		seen:      seen,
	}
}

func (r *Result) add(s *model.Set, problems, ignored []Problem) {
	checklist, unchecked := checklistOf(s, problems, ignored)
	set := Set{
		Name:       s.Name,
		Leader:     leaderName(s),
		LeaderMcgc: mcgcOn(&s.Leader.Cluster, s.Leader.HasContext),
		Members:    membersOf(s),
		Checklist:  checklist,
		Grid:       grid.New(s, slices.Concat(problems, ignored)),
		Problems:   problems,
		model:      s,
	}
	if s.Leader.Found {
		r.Clusters = append(r.Clusters, clusterOf(s, &s.Leader.Cluster, ""))
	}
	for _, c := range s.Clusters {
		r.Clusters = append(r.Clusters, clusterOf(s, &c.Cluster, c.ID))
	}
	for _, c := range s.AllClusters() {
		r.reports = append(r.reports, c.Report)
	}
	r.Sets = append(r.Sets, set)
	r.Members = append(r.Members, set.Members...)
	r.Services = append(r.Services, servicesOf(s)...)
	r.Problems = append(r.Problems, problems...)
	r.Ignored = append(r.Ignored, ignored...)
	r.Unchecked = append(r.Unchecked, unchecked...)
}

func clusterOf(s *model.Set, c *model.Cluster, id string) Cluster {
	return Cluster{
		Context:    c.Context,
		Role:       c.Role,
		ClusterSet: s.Name,
		ClusterID:  id,
		Server:     c.Server,
		Namespace:  c.Namespace,
		Controller: c.Controller,
	}
}

// checklistOf also returns what its checks lack, each thing once.
func checklistOf(s *model.Set, problems, ignored []Problem) (items []ChecklistItem, unchecked []checks.Unchecked) {
	listed := sets.New[checks.Unchecked]()
	for _, check := range checks.All {
		lacking := check.Unchecked(s)
		items = append(items, ChecklistItem{Title: check.Title, Skipped: len(lacking) > 0})
		for _, each := range lacking {
			if !listed.Has(each) {
				listed.Insert(each)
				unchecked = append(unchecked, each)
			}
		}
	}
	for _, problem := range problems {
		item := &items[problem.Line]
		if item.Severity != SeverityProblem {
			item.Severity = problem.Severity
			item.Skipped = false
		}
	}
	for _, problem := range ignored {
		items[problem.Line].Ignored = true
	}
	return items, unchecked
}
