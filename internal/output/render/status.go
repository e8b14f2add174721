package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// shortList is how many items of a list the status shows, to stay on one screen.
const shortList = 10

// ClusterStatus is a dry run in one role, with what that role's controller has published.
type ClusterStatus struct {
	*report.Report
	// Controller is nil if none has published its settings.
	Controller *published.Settings `json:"controller,omitempty"`
}

// Status is Cluster for a cluster that has no controller.
func Status(p *Page, sweep *report.Report) { Cluster(p, ClusterStatus{Report: sweep}) }

// Cluster is the summary of a dry run: who is silent, what is stale, what to do.
func Cluster(p *Page, status ClusterStatus) {
	sweep := status.Report
	var health published.Health
	if status.Controller != nil {
		health = status.Controller.Health
	}

	p.clusters(sweep)
	if !sweep.LeaderReachable && len(sweep.Errors) > 0 { // a cluster with no ClusterSet has no leader to reach
		p.line("The leader is not reachable.")
	}
	p.members(sweep.Members, health)
	p.rules(sweep)

	p.findings(sample(sweep.Findings))
	p.more("", len(sweep.Findings)-shortList)

	if missing := sweep.MissingExports; len(missing) > 0 {
		p.gap()
		names := strings.Join(missing[:min(len(missing), shortList)], ", ")
		p.line(fmt.Sprintf("Missing on the leader (%s): %s", display.Count(len(missing), "ServiceExport"), names))
		p.commands("To export them again:", sweep.ExportAgain)
	}

	p.gap()
	isHeld := len(sweep.Holds) > 0
	for _, hold := range status.Controller.StandingHolds() {
		if !sweep.Holding(hold.Name) {
			isHeld = true
			p.controllerHold(hold)
		}
	}
	p.holdsAndNotes(sweep)
	if health.State == published.HealthUnknown {
		p.line("Note: it is not known whether the controller runs: " + health.Message + ".")
	}
	if !isHeld && len(sweep.Errors) == 0 {
		p.line("Nothing is held.")
	}
}

// controllerHold shows a hold that a dry run cannot find, since it rests on what the controller remembers.
func (p *Page) controllerHold(hold published.Hold) {
	count := display.Count(hold.Count, "object")
	p.line(fmt.Sprintf("Hold %s (%s), in the controller: %s.", hold.Name, count, hold.Message))
	for _, object := range hold.Objects[:min(len(hold.Objects), shortList)] {
		p.line("  " + object.String())
	}
	if len(hold.Objects) > shortList {
		p.line("  ... and more; the controller's log has them all")
	}
}

// sample takes findings of each outcome and rule in turn, so that each such group shows one before any shows two.
func sample(findings []report.Finding) []report.Finding {
	turns := make([]int, len(findings))
	picked := upTo(len(findings))
	for i := 1; i < len(findings); i++ {
		if findings[i].Outcome == findings[i-1].Outcome && findings[i].Rule == findings[i-1].Rule {
			turns[i] = turns[i-1] + 1
		}
	}
	slices.SortStableFunc(picked, func(a, b int) int { return cmp.Compare(turns[a], turns[b]) })
	var shown []report.Finding
	for _, i := range slices.Sorted(slices.Values(picked[:min(len(picked), shortList)])) {
		shown = append(shown, findings[i])
	}
	return shown
}

// members shows as many as fit, the longest silent first, and counts the rest.
func (p *Page) members(members []report.Member, controller published.Health) {
	longestSilentFirst := func(a, b report.Member) int { return cmp.Compare(memberRank(b), memberRank(a)) }
	members = slices.SortedStableFunc(slices.Values(members), longestSilentFirst)
	var rows [][]string
	for _, m := range members[:min(len(members), shortList)] {
		rows = append(rows, memberRow(m, controller))
	}
	p.table([]string{"MEMBER", "STATE", "HEARD", "EVICTION", "EXPORTS", "PARKED"}, rows)

	rest := map[report.MemberState]int{}
	for _, m := range members[len(rows):] {
		rest[m.State]++
	}
	var counts []string
	for _, state := range slices.Sorted(maps.Keys(rest)) {
		counts = append(counts, fmt.Sprint(rest[state], " ", state))
	}
	if len(counts) > 0 {
		p.line("... and " + strings.Join(counts, ", ") + "; -o json has them all")
	}
}

func memberRow(m report.Member, controller published.Health) []string {
	var heard, parked string
	state := string(m.State)
	if m.Drained > 0 {
		state += ", drained of " + display.Count(m.Drained, "Service")
	}
	if !m.LastHeard.IsZero() {
		heard = seconds(m.SilentSeconds) + " ago"
	}
	if m.Parked > 0 {
		parked = fmt.Sprintf("%d until %s", m.Parked, m.ParkedUntil.Format(time.RFC3339))
	}
	return []string{m.ClusterID, state, heard, eviction(m, controller), strconv.Itoa(m.Exports), parked}
}

func eviction(m report.Member, controller published.Health) string {
	switch {
	case m.EvictionInSeconds == nil:
		return ""
	case controller.Broken():
		return "controller " + string(controller.State)
	case *m.EvictionInSeconds > 0:
		return "in " + seconds(*m.EvictionInSeconds)
	}
	return "due"
}

func memberRank(m report.Member) int64 {
	if m.State == report.MemberLive && m.Parked+m.Drained == 0 {
		return 0
	}
	return 1 + m.SilentSeconds
}

// notLive has the outcomes of a dry run that are worth a column, with their titles.
var notLive = []struct {
	outcome report.Outcome
	title   string
}{
	{report.WouldDelete, "STALE"},
	{report.Missing, "MISSING"},
	{report.Outdated, "OUTDATED"},
	{report.Held, "HELD"},
	{report.Waiting, "WAITING"},
	{report.Protected, "PROTECTED"},
	{report.Foreign, "FOREIGN"},
	{report.Stuck, "STUCK"},
}

// rules has a row and a column only for what is not live, or else one line that counts all.
func (p *Page) rules(sweep *report.Report) {
	header := []string{"RULE", "LIVE"}
	var outcomes []report.Outcome
	for _, column := range notLive {
		if sweep.Summary[column.outcome] > 0 {
			header = append(header, column.title)
			outcomes = append(outcomes, column.outcome)
		}
	}

	var rows [][]string
	for _, rule := range slices.Sorted(maps.Keys(sweep.Rules)) {
		counts := sweep.Rules[rule]
		if !slices.ContainsFunc(outcomes, func(outcome report.Outcome) bool { return counts[outcome] > 0 }) {
			continue
		}
		row := []string{rule, countUnlessZero(counts[report.Live])}
		for _, outcome := range outcomes {
			row = append(row, countUnlessZero(counts[outcome]))
		}
		rows = append(rows, row)
	}

	if len(rows) == 0 && len(sweep.Rules) > 0 {
		p.gap()
		p.line("Live: " + display.Count(sweep.Summary[report.Live], "object") + ".")
	}
	p.table(header, rows)
}

func countUnlessZero(count int) string {
	if count == 0 {
		return ""
	}
	return strconv.Itoa(count)
}

func seconds(n int64) string { return display.Span(time.Duration(n) * time.Second) }
