package checks

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const (
	// Drained means that the member gets no traffic for Services that others serve, because it was silent.
	Drained = "Drained"
	// Maintenance means that an operator has ordered the member to be drained.
	Maintenance = "Maintenance"
	// DrainStuck means that the member is due to be undrained, and no controller does so.
	DrainStuck = "DrainStuck"
	// Parked means that the member was evicted, and its exports are saved to be put back.
	Parked = "Parked"
	// LeftoverAccess means that the leader has a ServiceAccount for an ID that is no member.
	LeftoverAccess = report.LeftoverAccess
)

var absences = &Check{
	Title:    "No member is drained, parked, or gone with its access left",
	InLeader: true,
	InMember: true,
	reasons:  []string{Drained, Maintenance, DrainStuck, Parked, LeftoverAccess},
	needs:    []need{needAccounts},
	find:     findAbsences,
}

// findAbsences finds what the leader still has of members that are away.
func findAbsences(s *model.Set) []*Problem {
	if s.InMemberController {
		return ownMaintenance(s)
	}
	if !s.Leader.Readable {
		return nil
	}
	problems := stuckDrains(s)
	stuck := sets.New[string]()
	for _, problem := range problems {
		stuck.Insert(problem.Cluster)
	}
	toDrain := map[string]int{}
	for _, f := range s.Leader.Report.Findings {
		if f.Outcome == report.WouldDrain {
			toDrain[f.Unit]++
		}
	}

	for _, m := range s.Members {
		if m.InMaintenance {
			problems = append(problems, maintenance(s, m, toDrain[m.ID]))
		} else if m.Status.Drained > 0 && !stuck.Has(m.ID) {
			problems = append(problems, drained(s, m))
		}
		if m.Status.Parked > 0 {
			problems = append(problems, parked(s, m))
		}
	}
	return append(problems, leftoverAccess(s)...)
}

// stuckDrains finds the undrains that are due. A controller undrains at once, so an undrain that stays due shows
// that no controller is doing so.
func stuckDrains(s *model.Set) (problems []*Problem) {
	due := map[string]string{}
	for _, f := range s.Leader.Report.Findings {
		if f.Reason == report.ReasonWouldUndrain {
			due[f.Name] = f.Message
		}
	}
	shared := s.SharedAddresses()
	for _, export := range s.Leader.AllExports {
		why, isDue := due[export.Name]
		sharesAddress := len(shared[export]) > 0
		if !isDue && !sharesAddress {
			continue
		}
		id, service := export.ClusterID, model.TargetOf(export.Offers)
		problem := &Problem{
			Reason:   DrainStuck,
			Cluster:  id,
			Object:   exportObject(export),
			Message:  fmt.Sprintf("%s still gets no traffic for Service %s, though %s", id, service, why),
			Remedy:   remedy.EndDueDrains(s.Leader),
			Impact:   Impact{Breaks: on(service, id), OfExport: true},
			Group:    Group{Key: "drain", Noun: "Service"},
			Evidence: unchanged(export),
		}
		if sharesAddress {
			problem.Message = fmt.Sprintf("Service %s gets no traffic at %s from any member: %s is drained, "+
				"and that outweighs the other members that export the same address",
				service, model.FirstFew(shared[export]), id)
			problem.Breaks = everywhere(service)
			problem.Group.Key = "shared address"
		}
		if !isDue { // as when a member's token reads the leader, and so cannot see the orders
			problem.Remedy = remedy.Undrain(s.Leader, id)
		}
		problems = append(problems, problem)
	}
	return problems
}

func absence(s *model.Set, m *model.Member, reason, message string) *Problem {
	return &Problem{
		Severity: SeverityWarning,
		Reason:   reason,
		Cluster:  m.ID,
		Object:   announceObject(s, m),
		Message:  message,
	}
}

// maintenance takes the number of Services that the member is yet to be drained of.
// Package causes adds what is wrong with the member meanwhile.
func maintenance(s *model.Set, m *model.Member, toDrain int) *Problem {
	services := display.Count(m.Status.Drained, "Service")
	warning := absence(s, m, Maintenance, m.ID+" is in maintenance, and gets no traffic for "+services)
	warning.Remedy = remedy.EndMaintenance(s.Leader, m.ID)
	if toDrain > 0 {
		warning.Message += fmt.Sprintf(", but still does for %d more that others serve", toDrain)
		warning.Remedy = remedy.DrainAgain(s.Leader, m.ID)
	}
	if s.Leader.LacksController {
		warning.Message += "; no leader controller of mcgc runs, so this may have been forgotten when that was removed"
	}
	return warning
}

// ownMaintenance is all that a member's controller can know of an absence.
func ownMaintenance(s *model.Set) []*Problem {
	m := s.Clusters[0].Member
	if !m.InMaintenance {
		return nil
	}
	warning := absence(s, m, Maintenance, m.ID+" is in maintenance")
	warning.Namespace = "" // so that it is the same warning whether or not the leader could be read
	return []*Problem{warning}
}

func drained(s *model.Set, m *model.Member) *Problem {
	services := display.Count(m.Status.Drained, "Service")
	warning := absence(s, m, Drained, m.ID+" gets no traffic for "+services+" that others serve")
	warning.Remedy = remedy.EndDrain(s.Leader, m.ID)
	warning.Evidence = stillThere
	return warning
}

func parked(s *model.Set, m *model.Member) *Problem {
	warning := absence(s, m, Parked, fmt.Sprintf("%s of %s are parked until %s",
		display.Count(m.Status.Parked, "export"), m.ID, m.Status.ParkedUntil.Format(time.RFC3339)))
	warning.Remedy = remedy.DiscardParked(s.Leader, m.ID)
	warning.Evidence = stillThere
	if m.Heard() {
		warning.Message += ", though it is back"
		warning.Remedy = remedy.PutBack(s.Leader)
		warning.Stage = RestoreExports
	}
	return warning
}

func leftoverAccess(s *model.Set) (problems []*Problem) {
	for _, account := range s.Leader.Accounts {
		if account.ClusterID == "" || s.Has(account.ClusterID) {
			continue
		}
		problems = append(problems, &Problem{
			Severity: SeverityWarning,
			Reason:   LeftoverAccess,
			Cluster:  account.ClusterID,
			Object:   Object{"ServiceAccount", account.Namespace, account.Name},
			Message:  account.ClusterID + " is no member, but " + account.Leftover(),
			Remedy:   remedy.Revoke(s.Leader, account),
		})
	}
	return problems
}
