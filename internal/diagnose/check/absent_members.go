package check

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// absences finds what the leader still has of members that are away: drains, parked exports and ServiceAccounts.
func absences(c *clusterSet) []Problem {
	if !c.readable() {
		return nil
	}
	problems := c.stuckDrains()
	stuck := sets.New[string]()
	for _, problem := range problems {
		stuck.Insert(problem.Cluster)
	}
	for _, id := range c.ids {
		if c.statuses[id].Drained > 0 && !stuck.Has(id) && !c.inMaintenance(id) {
			problems = append(problems, c.drained(id))
		}
		if c.statuses[id].Parked > 0 {
			problems = append(problems, c.parked(id))
		}
	}
	return append(problems, c.leftoverAccess()...)
}

// stuckDrains finds the undrains that are due. A controller undrains at once, so an undrain that stays due shows
// that no controller is doing so.
func (c *clusterSet) stuckDrains() (problems []Problem) {
	due := map[string]string{}
	for _, f := range c.Leader.Report.Findings {
		if f.Reason == report.ReasonWouldUndrain {
			due[f.Name] = f.Message
		}
	}
	repair := script(
		lines(comment("Start mcgc's leader controller, or see in its log why it fails. This undrains once:")),
		lines(c.repairLeader()),
	)
	shared := c.sharedAddresses()
	for _, export := range c.Leader.Exports {
		why, isDue := due[export.Name]
		if !isDue && shared[export] == nil {
			continue
		}
		id, service := export.ClusterID, targetOf(export.Offers)
		problem := Problem{
			Severity:       SeverityProblem,
			Reason:         DrainStuck,
			Cluster:        id,
			Kind:           "ResourceExport",
			Namespace:      export.Namespace,
			Name:           export.Name,
			Message:        fmt.Sprintf("%s still gets no traffic for Service %s, though %s", id, service, why),
			Remedy:         repair,
			affected:       []memberTarget{{service, id}},
			cause:          "drain",
			noun:           "Service",
			ofExport:       true,
			mayBeTransient: true,
			evidence:       export.ResourceVersion,
		}
		if shared[export] != nil {
			problem.Message = fmt.Sprintf("Service %s gets no traffic at %s from any member: %s is drained, "+
				"and that outweighs the other members that export the same address",
				service, nameFirstFew(shared[export]), id)
			problem.affected = everywhere(service)
			problem.cause = "shared address"
		}
		if !isDue { // so a repair would leave it
			advice := comment("This gives " + id + " all its traffic back, and ends its maintenance if it is in one:")
			problem.Remedy = script(lines(advice), c.leaderHint(), lines(c.Leader.LeaderCommand("undrain", id)))
		}
		problems = append(problems, problem)
	}
	return problems
}

func (c *clusterSet) absence(reason, id, message string) Problem {
	return Problem{
		Severity: SeverityWarning, Reason: reason, Cluster: id,
		Kind: antrea.AnnounceKind, Namespace: c.Leader.Namespace, Name: antrea.AnnounceName(id),
		Message: message, mayBeTransient: true,
	}
}

func (c *clusterSet) drained(id string) Problem {
	services := display.Count(c.statuses[id].Drained, "Service")
	problem := c.absence(Drained, id, id+" gets no traffic for "+services+" that others serve")
	problem.Remedy = script(
		lines(
			comment("A running leader controller ends that with its next heartbeat."),
			comment("This sends traffic to it now, dead or not, until --drain-after drains it again:"),
		),
		c.leaderHint(),
		lines(c.Leader.LeaderCommand("undrain", id)),
	)
	return problem
}

func (c *clusterSet) parked(id string) Problem {
	status := c.statuses[id]
	problem := c.absence(Parked, id, fmt.Sprintf("%s of %s are parked until %s",
		display.Count(status.Parked, "export"), id, status.ParkedUntil.Format(time.RFC3339)))
	if !c.heard(id) {
		advice := comment("They are put back if it returns. If it will not, this discards them:")
		problem.Remedy = script(lines(advice), c.leaderHint(), lines(c.Leader.LeaderCommand("evict", id)))
		return problem
	}
	problem.Message += ", though it is back"
	problem.stage = restoreExports
	advice := comment("A leader controller puts them back at once. Without one:")
	problem.Remedy = script(lines(advice, c.repairLeader()))
	return problem
}

func (c *clusterSet) leftoverAccess() (problems []Problem) {
	for _, account := range c.Leader.Accounts {
		id := account.ClusterID
		_, isKnown := c.statuses[id]
		if id == "" || isKnown || c.contexts[id] != nil {
			continue
		}
		advice := lines(
			comment("If "+id+" is trying to join, add its context to --contexts to see why it cannot."),
			comment("If it is gone for good, this ends every token of that account:"),
		)
		problems = append(problems, Problem{
			Severity: SeverityWarning, Reason: LeftoverAccess, Cluster: id,
			Kind: "ServiceAccount", Namespace: account.Namespace, Name: account.Name,
			Message: id + " is no member, but " + account.Leftover(),
			Remedy:  script(advice, kubectlOn(&c.Leader.Participant).Revoke(account)),
		})
	}
	return problems
}
