package controller

import (
	"errors"
	"maps"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// journal logs what a sweep has that the one before had not, so that an idle
// controller is silent. The engine logs writes itself, as they happen.
type journal struct {
	log     logr.Logger
	said    sets.Set[topic]
	members map[string]report.Member
	// errors has the messages of the last sweep, and outages the clusters that cannot be reached.
	errors, outages sets.Set[string]
}

// topic is what a line is about, without the words that change as time passes.
type topic struct {
	kind, subject, detail string
}

// findingLines has the log message of each outcome that is worth a line.
var findingLines = map[report.Outcome]string{
	report.WouldDelete: "Would delete",
	report.WouldRepair: "Would repair",
	report.WouldDrain:  "Would drain",
	report.Missing:     "Missing",
	report.Outdated:    "Outdated",
	report.Stuck:       "Stuck",
	report.Failed:      "Failed",
	report.Live:        "Live, with a remark",
}

func lineFor(f report.Finding) string {
	if f.Reason == stale.Contested { // the finding, unlike the hold, names the other writer
		return "Contested"
	}
	return findingLines[f.Outcome]
}

// write leaves out the errors of a sweep that was cut short by shutdown.
func (j *journal) write(sweep *report.Report, stopping bool) {
	said := sets.New[topic]()
	isNew := func(t topic) bool {
		said.Insert(t)
		return !j.said.Has(t)
	}

	for _, c := range sweep.Clusters {
		if isNew(topic{"cluster", c.Server, c.Name + c.Namespace + c.ClusterID}) {
			j.log.Info("Watching", "cluster", c.Name, "server", c.Server,
				"namespace", display.Text(c.Namespace), "dryRun", sweep.DryRun)
		}
	}
	for _, f := range sweep.Findings {
		line := lineFor(f)
		if line != "" && isNew(topic{line, f.Rule + "/" + f.Namespace + "/" + f.Name, string(f.UID)}) {
			log := j.log
			if f.Changes != nil {
				log = log.WithValues("changes", display.Text(strings.Join(f.Changes.Lines(), "; ")))
			}
			if f.Drift != "" && f.Obstacle == "" && f.Outcome == f.Drift && sweep.Repair != "" {
				log = log.WithValues("remedy", display.Text(sweep.Repair))
			}
			log.Info(line, "rule", f.Rule, "cluster", f.Cluster, "kind", f.Kind, "namespace", f.Namespace,
				"name", f.Name, "reason", f.Reason, "why", display.Text(f.Message))
		}
	}
	for _, hold := range sweep.Holds {
		if isNew(topic{"hold", hold.Name, hold.Rule}) {
			j.log.Info("Holding", "hold", hold.Name, "objects", hold.Objects,
				"why", display.Text(hold.Message), "command", display.Text(hold.Command))
		}
	}
	for _, warning := range sweep.Warnings {
		remedy := display.Text(strings.Join(warning.Remedy, "; "))
		if isNew(topic{"warning", warning.Reason, remedy}) { // the message may have a time in it
			j.log.Info("Warning", "reason", warning.Reason, "why", display.Text(warning.Message), "remedy", remedy)
		}
	}
	for _, p := range sweep.Problems {
		subject := strings.Join([]string{p.Cluster, p.Kind, p.Namespace, p.Name}, "/")
		problem := topic{"problem", subject, p.Reason}
		if !said.Has(problem) && isNew(problem) { // one check may find it twice, in other words
			j.log.Info("Problem", "reason", p.Reason, "severity", p.Severity, "cluster", display.Text(p.Cluster),
				"kind", display.Text(p.Kind), "namespace", display.Text(p.Namespace), "name", display.Text(p.Name),
				"why", display.Text(p.Message))
		}
	}
	j.followMembers(sweep)
	for _, note := range sweep.Notes {
		if isNew(topic{kind: "note", subject: note}) {
			j.log.Info("Note", "note", display.Text(note))
		}
	}
	if !stopping {
		j.followErrors(sweep)
	}
	j.said = said
}

// followErrors logs an error when it appears. It logs a cluster that cannot be reached only once,
// whatever the cause of each try, and once more when that is over.
func (j *journal) followErrors(sweep *report.Report) {
	if len(sweep.Errors) == 0 {
		if len(j.errors) > 0 {
			j.log.Info("Sweeps are complete again")
		}
		j.errors = nil
		j.outages = nil
		return
	}
	current := sets.New[string]()
	hasOutage := !sweep.LeaderReachable
	for _, failure := range sweep.Errors {
		isNew := !j.errors.Has(failure.Message)
		current.Insert(failure.Message)
		if outage, isOutage := kube.OutageIn(failure.Message); isOutage {
			hasOutage = true
			isNew = !j.outages.Has(outage)
			j.outages = sets.New(outage).Union(j.outages)
		}
		if isNew {
			j.log.Error(errors.New(display.Text(failure.Message)), "Sweep is incomplete", "rules", failure.Rules)
		}
	}
	if !hasOutage && len(j.outages) > 0 {
		j.log.Info("The outage is over, but sweeps are still incomplete")
		j.outages = nil
	}
	j.errors = current
}

// followMembers gives each turn in a member's story one line.
func (j *journal) followMembers(sweep *report.Report) {
	members := make(map[string]report.Member, len(sweep.Members))
	if len(sweep.Errors) > 0 { // what could not be read has not changed
		maps.Copy(members, j.members)
	}
	for _, m := range sweep.Members {
		was, id := j.members[m.ClusterID], display.Text(m.ClusterID)
		wasAway := was.Silent || was.State == report.MemberEvicted
		switch {
		case m.Silent && !wasAway:
			j.log.Info("Member is silent", "member", id, "lastHeard", m.LastHeard, "state", m.State)
		case wasAway && !m.Silent && m.State != report.MemberEvicted:
			j.log.Info("Member is heard again", "member", id)
		}
		if m.State == report.MemberMaintenance && was.State != m.State {
			j.log.Info("Member is in maintenance", "member", id)
		}
		if m.Parked > 0 && was.Parked == 0 {
			j.log.Info("Member is parked", "member", id, "until", m.ParkedUntil)
		}
		members[m.ClusterID] = m
	}
	j.members = members
}
