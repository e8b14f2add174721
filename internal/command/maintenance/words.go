package maintenance

import (
	"context"
	"fmt"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file has the sentences that sum a command up.

func (r *Run) describePreview(ctx context.Context, controllerDoubt <-chan string) {
	sweep := r.preview
	if r.order.Undrain {
		r.describeUndrain(sweep, "would get its traffic back")
		r.undrainCosts = undrainCosts(r.order, sweep)
		sweep.Notes = append(sweep.Notes, r.undrainCosts...)
		return
	}
	toDrain := countByMember(sweep, report.WouldDrain)
	for _, m := range sweep.Members {
		wouldDrain := toDrain[m.ClusterID]
		if m.State == report.MemberMaintenance && wouldDrain == 0 {
			sweep.Note(m.ClusterID + " is drained already")
		} else {
			sweep.Note(m.ClusterID + " would lose the traffic of " + display.Count(wouldDrain, "Service"))
		}
		r.describeStaying(sweep, m.ClusterID)
	}
	sweep.Note(antreaEvicts)
	r.warnOfPodAddresses(ctx)
	if doubt := <-controllerDoubt; doubt != "" {
		sweep.Warnings = append(sweep.Warnings, report.Warning{
			Reason: report.NoController,
			Message: doubt + "; without one, the member gets traffic again " +
				"for each export that Antrea rewrites or adds, and a Service stays drained if it loses its cover",
		})
	}
}

const antreaEvicts = "mcgc evicts no member in maintenance, but Antrea itself does after 24 h of silence"

// doubtOfController is empty if a controller is known to keep members drained.
func doubtOfController(controller *published.Settings, err error) string {
	switch {
	case err != nil:
		return "it is not known whether a leader controller runs: " + err.Error()
	case controller == nil:
		return "no leader controller is running, or it has another --state-namespace"
	case controller.Health.State != published.Running:
		return fmt.Sprintf("the leader controller is %s: %s", controller.Health.State, controller.Health.Message)
	case controller.Status != nil && !controller.Status.KeepsOrders:
		return "the leader controller will undo the drain, since it has --undrain"
	}
	return ""
}

func (r *Run) describeResult(sweep *report.Report) {
	if r.order.Undrain {
		r.describeUndrain(sweep, "has its traffic back, as the leader's imports show")
		sweep.Notes = append(sweep.Notes, r.undrainCosts...)
		return
	}
	wasInMaintenance := map[string]bool{}
	for _, m := range r.preview.Members {
		wasInMaintenance[m.ClusterID] = m.State == report.MemberMaintenance
	}
	drained := countByMember(sweep, report.Drained)
	for _, m := range sweep.Members {
		verb := " is drained of "
		if wasInMaintenance[m.ClusterID] && drained[m.ClusterID] == 0 {
			verb = " is already drained of "
		}
		sweep.Note(m.ClusterID + verb + display.Count(m.Drained, "Service") + ", as the leader's imports show")
		r.describeStaying(sweep, m.ClusterID)
	}
	sweep.Note(antreaEvicts)
	if r.podNote != "" {
		sweep.Note(r.podNote)
	}
	sweep.Warnings = r.preview.Warnings
}

func (r *Run) describeStaying(sweep *report.Report, clusterID string) {
	if staying := r.order.Facts(clusterID).Staying; len(staying) > 0 {
		sweep.Note(clusterID + " keeps the traffic of " + nameFirstFew(staying))
	}
}

// describeUndrain goes by the members as the preview found them.
func (r *Run) describeUndrain(sweep *report.Report, outcome string) {
	for _, m := range r.preview.Members {
		switch {
		case isDrained(m) && m.Silent:
			sweep.Note(m.ClusterID + " " + strings.TrimSuffix(outcome, ", as the leader's imports show"))
		case isDrained(m):
			sweep.Note(m.ClusterID + " " + outcome)
		case !r.order.All:
			sweep.Note(m.ClusterID + " is not drained")
		}
	}
	if len(sweep.Notes) == 0 {
		sweep.Note("No member is drained")
	}
}

func isDrained(m report.Member) bool { return m.Drained > 0 || m.State == report.MemberMaintenance }

func countByMember(sweep *report.Report, outcome report.Outcome) map[string]int {
	counts := map[string]int{}
	for _, f := range sweep.Findings {
		if f.Outcome == outcome {
			counts[f.Unit]++
		}
	}
	return counts
}

func nameFirstFew(names []string) string { return display.FirstFew(names, 10) }
