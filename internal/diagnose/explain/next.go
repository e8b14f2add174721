package explain

import (
	"cmp"
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file says what mcgc will do, and when.

const noController = "no controller has published its settings here; "

func notCountedOn(c *model.Cluster) string {
	return "mcgc's controller is " + string(c.Controller.Health.State) + ", so it cannot be counted on"
}

// nextForObject is for an object that has a finding.
func nextForObject(c *model.Cluster, f report.Finding) string {
	switch {
	case f.Outcome == report.Held:
		return "mcgc keeps it while " + f.Reason + " holds"
	case c.IsContested(f):
		return "the controller has stopped repairing it, since someone keeps undoing that"
	case f.Outcome == report.Protected:
		return "mcgc leaves it alone, as it was told to"
	case f.Outcome == report.Foreign:
		return "mcgc never writes to what may be someone else's"
	case f.Reason == report.ReasonImportPending:
		return "mcgc keeps it while the leader has that export"
	case f.Reason == report.ReasonWouldUndrain:
		return "a leader controller undrains it at once, and so does the remedy"
	case f.Obstacle != "":
		return "mcgc cannot repair it"
	case f.Outcome == report.Waiting, f.Outcome == report.Stuck:
		return "mcgc waits"
	case c.ControllerIsBroken():
		return notCountedOn(c) + "; use the remedy"
	case f.Outcome == report.WouldDelete && c.Controller == nil:
		return noController + "one that runs deletes it after its --grace, and so does the remedy"
	case f.Outcome == report.WouldDelete:
		return "the controller deletes it within " + c.Controller.Flags["grace"] + " (--grace)"
	case c.Controller == nil:
		return noController + "mcgc repairs it only with --repair"
	case repairs(c, f):
		return "the controller repairs it within " + c.Controller.Flags["grace"] + " (--grace)"
	}
	return "the controller only reports it, since it runs without --repair"
}

// nextForMember is empty for a member that is in service and heard.
func nextForMember(l *model.Leader, m *model.Member) string {
	isAway := m.Status.Silent || m.Status.Parked > 0
	switch {
	case m.InMaintenance:
		return "mcgc does not evict it until it is undrained"
	case isAway && l.ControllerIsBroken():
		return notCountedOn(&l.Cluster)
	case m.Status.Parked > 0 && !m.Announced:
		return "mcgc puts its exports back if it returns"
	case !m.Status.Silent:
		return ""
	case m.Status.State == report.MemberProtected:
		return "mcgc neither drains nor evicts it, as it was told"
	case m.Held():
		return "mcgc neither drains nor evicts it while " + leader.FleetSilent + " holds"
	}

	when := "now"
	if left, _ := m.TimeToEviction(); left > 0 {
		when = "in " + display.Span(left)
	}
	if l.Controller == nil {
		return fmt.Sprintf(noController+"one with --stale-after=%s evicts it %s, "+
			"and by default drains what others can serve before that", l.StaleAfter, when)
	}
	drainAfter := l.Controller.Flags["drain-after"]
	if m.Status.Drained == 0 && drainAfter != "0s" {
		return fmt.Sprintf("the controller drains what others can serve after %s of silence, and evicts it %s",
			drainAfter, when)
	}
	return fmt.Sprintf("the controller evicts it %s, after a grace of %s", when, l.Controller.Flags["grace"])
}

// repairs reports whether the cluster's controller repairs the finding's object.
func repairs(c *model.Cluster, f report.Finding) bool {
	flags := c.Controller.Flags
	if f.Kind == "ResourceExport" {
		return cmp.Or(flags["repair-exports"], flags["repair"]) == "true"
	}
	return flags["repair"] == "true"
}
