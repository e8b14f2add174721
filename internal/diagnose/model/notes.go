package model

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file says how the reading went: what failed, and what else the reader may want to know.

// isUnjoined is true of a cluster that has no ClusterSet, and nothing left of one.
func (s *Set) isUnjoined() bool {
	if s.Leader.Found || s.Clusters[0].ID != "" {
		return false
	}
	sweep := s.Clusters[0].Report
	return len(sweep.Errors) == 0 && sweep.Summary[report.Held] == 0
}

func (l *Look) skip(unjoined *MemberCluster, quietly bool) {
	if quietly {
		l.addRoutine("context " + unjoined.Context + " is skipped: it has no ClusterSet")
	} else {
		l.fail(unjoined.Context, "the cluster has no ClusterSet; check that this is the right context")
	}
}

func (l *Look) add(s *Set) {
	l.Sets = append(l.Sets, s)
	l.addErrors(s)

	l.addRoleNotes(s.Leader.Name, s.Leader.Report)
	for _, c := range s.Clusters {
		l.addRoleNotes(c.Context, c.Report)
	}
	l.addRoutineOf(s.Leader.Name, s.Leader.origin)
	if s.Leader.Found && !s.Leader.HasContext {
		l.addRoutine("the leader is read with the token of " + s.Leader.viaMember +
			", which cannot see what is parked or who has access; add the leader's context to --contexts")
	}
	if s.Leader.HasContext && s.Leader.Accounts == nil {
		l.addRoutineOf(s.Leader.Name,
			"its ServiceAccounts cannot be listed, so access that is left over is not noticed")
	}
	for _, c := range s.Clusters {
		l.addRoutineOf(c.Context, c.origin)
		l.addRoutineOf(c.Context, c.connectionNote())
	}
}

func (l *Look) fail(context, message string) {
	l.Errors = append(l.Errors, Failure{Context: context, Message: message})
}

// addErrors does not repeat for each member an error that the leader's report has.
func (l *Look) addErrors(s *Set) {
	leaderErrors := sets.New[string]()
	for _, failure := range s.Leader.Report.Errors {
		leaderErrors.Insert(failure.Message)
		l.fail(s.Leader.Name, failure.Message)
	}
	if s.Leader.IsDead && s.Leader.Context == "" { // otherwise its context has an error already
		l.fail(s.Leader.Name, "it could not be read, so no import or export is checked")
	}
	for _, c := range s.Clusters {
		switch {
		case s.Leader.IsDead:
		case c.Judged:
			for _, failure := range c.Report.Errors {
				if !leaderErrors.Has(failure.Message) {
					l.fail(c.Context, failure.Message)
				}
			}
		case c.Connection.State == Untried:
			l.fail(c.Context, c.Connection.Err.Error()+"; or add the leader's context to --contexts")
		case c.Connection.State == Unreachable:
			l.fail(c.Context, "its leader could not be read, so its imports and exports are not checked")
		}
	}
}

// addRoleNotes adds what a role has to say beside its findings. The reader may have to act on it.
func (l *Look) addRoleNotes(name string, sweep *report.Report) {
	for _, note := range sweep.Notes {
		l.Notes = append(l.Notes, name+": "+note)
	}
	if kept := sweep.Summary[report.Protected]; kept > 0 {
		l.Notes = append(l.Notes, name+": "+display.Count(kept, "object")+
			" would be deleted or repaired but for a keep mark; mcgc status names them")
	}
}

func (l *Look) addRoutine(notes ...string) {
	l.Notes = append(l.Notes, notes...)
	l.Routine = append(l.Routine, notes...)
}

// addRoutineOf passes over a note that is empty.
func (l *Look) addRoutineOf(name, note string) {
	if note != "" {
		l.addRoutine(name + ": " + note)
	}
}

// connectionNote is empty if there is nothing to say.
func (c *MemberCluster) connectionNote() string {
	// If the leader cannot be read, these two states are errors.
	isReportedAsError := c.Connection.State == Untried || c.Connection.State == Unreachable
	switch {
	case c.LeaderNamespace != "":
		return "its imports and exports are not checked until its ClusterSet is right"
	case !c.Leader.Found && c.ID != "" && !isReportedAsError:
		return "its imports and exports are not checked; add the leader's context to --contexts"
	case c.Leader.Found && c.Connection.State == Untried:
		return "its token is not tried: " + c.Connection.Err.Error()
	case c.LeaderNotReached() && c.Member.Heard():
		return fmt.Sprintf("it reaches the leader at %s, which this machine cannot, so its token is not tried",
			c.Connection.Server)
	}
	return ""
}
