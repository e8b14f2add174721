package check

import (
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// notes returns what the roles have to say beside their findings. The reader may have to act on it.
func (c *clusterSet) notes() (notes []string) {
	add := func(name string, sweep *report.Report) {
		if sweep == nil {
			return
		}
		for _, note := range sweep.Notes {
			notes = append(notes, name+": "+note)
		}
		if kept := sweep.Summary[report.Protected]; kept > 0 {
			notes = append(notes, name+": "+display.Count(kept, "object")+
				" would be deleted or repaired but for a keep mark; mcgc status names them")
		}
	}
	if c.Leader != nil {
		add(c.leaderName(), c.Leader.Report)
	}
	for _, m := range c.Members {
		add(m.Context, m.Report)
	}
	return notes
}

// routineNotes returns those that ask nothing of the reader, or nothing beyond what Unchecked does.
func (c *clusterSet) routineNotes() (notes []string) {
	addOrigin := func(name string, participant *survey.Participant) {
		if participant.Origin != "" {
			notes = append(notes, name+": "+participant.Origin)
		}
	}
	if l := c.Leader; l != nil {
		addOrigin(c.leaderName(), &l.Participant)
		if l.ViaMember != nil {
			notes = append(notes, "the leader is read with the token of "+l.ViaMember.ID+
				", which cannot see what is parked or who has access; add the leader's context to --contexts")
		} else if l.Accounts == nil {
			notes = append(notes, c.leaderName()+
				": its ServiceAccounts cannot be listed, so access that is left over is not noticed")
		}
	}
	for _, m := range c.Members {
		addOrigin(m.Context, &m.Participant)
		notes = append(notes, c.connectionNotes(m)...)
	}
	return notes
}

func (c *clusterSet) connectionNotes(m *survey.Member) []string {
	// If the leader cannot be read, failures reports these two states as errors.
	isReportedAsError := m.Connection.State == survey.Untried || m.Connection.State == survey.Unreachable
	switch {
	case m.LeaderNamespace != "":
		return lines(m.Context + ": its imports and exports are not checked until its ClusterSet is right")
	case c.Leader == nil && m.ID != "" && !isReportedAsError:
		return lines(m.Context + ": its imports and exports are not checked; add the leader's context to --contexts")
	case c.Leader != nil && m.Connection.State == survey.Untried:
		return lines(m.Context + ": its token is not tried: " + m.Connection.Err.Error())
	case leaderNotReached(m.Connection) && c.heard(m.ID):
		return lines(fmt.Sprintf("%s: it reaches the leader at %s, which this machine cannot, "+
			"so its token is not tried", m.Context, m.Connection.Server))
	}
	return nil
}
