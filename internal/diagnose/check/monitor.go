package check

import (
	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Monitor runs the checks of one controller, again and again. Each run is the second look of the one before.
type Monitor struct {
	transient *recheck.Filter[problemKey]
}

// Run returns what is wrong: for a member on that member, and for the leader on the leader or between members.
func (m *Monitor) Run(set *survey.Set) (problems []report.Problem) {
	if m.transient == nil {
		m.transient = recheck.NewFilter[problemKey](nil) // it has seen nothing, and so confirms nothing
	}
	m.transient = recheck.NewFilter(m.transient)

	c := index(set)
	c.ofMemberController = len(set.Members) > 0
	isChosen := func(in controllers) bool {
		if c.ofMemberController {
			return in.member
		}
		return in.leader
	}
	for _, p := range collapse(c.runChecks(isChosen, m.transient)) {
		if c.ofMemberController && p.Cluster != nameOf(set.Members[0]) {
			continue
		}
		problems = append(problems, report.Problem{
			Severity:  string(p.Severity),
			Reason:    p.Reason,
			Cluster:   p.Cluster,
			Kind:      p.Kind,
			Namespace: p.Namespace,
			Name:      p.Name,
			Message:   p.Message,
		})
	}
	return problems
}
