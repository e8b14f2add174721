package check

import (
	"github.com/multicluster-gc/mcgc/internal/diagnose/causes"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Monitor runs the checks of one controller, again and again. Each run is the second look of the one before.
type Monitor struct {
	seen *sightings
}

// Run returns what is wrong: for a member on that member, and for the leader on the leader or between members.
func (m *Monitor) Run(surveyed *survey.Set) (problems []report.Problem) {
	if m.seen == nil {
		m.seen = newSightings(nil) // it has seen nothing, and so confirms nothing
	}
	m.seen = newSightings(m.seen)

	s := model.ReadController(surveyed)
	isChosen := func(check *checks.Check) bool {
		if s.InMemberController {
			return check.InMember
		}
		return check.InLeader
	}
	for _, p := range causes.Collapse(diagnose(s, isChosen, m.seen)) {
		if s.InMemberController && p.Cluster != s.Clusters[0].Name {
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
