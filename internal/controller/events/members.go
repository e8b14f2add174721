package events

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// repeatAfter spaces the Events of writes that come again with each Pod that is replaced. The log has them all.
const repeatAfter = time.Minute

// memberOutcomes are the writes that get an event for each member.
var memberOutcomes = []struct {
	outcome                       report.Outcome
	eventType, reason, verb, noun string
}{
	{report.Deleted, corev1.EventTypeWarning, reasonMemberEvicted, "deleted", "object"},
	{report.Restored, corev1.EventTypeNormal, reasonExportsRestored, "put back", "export"},
	{report.Drained, corev1.EventTypeWarning, reasonMemberDrained, "drained", "export"},
	{report.Undrained, corev1.EventTypeNormal, reasonMemberUndrained, "undrained", "export"},
}

// memberWrites tells what was done to each member. Its zero value is ready to use.
type memberWrites struct {
	// toldAt has the repeating writes that have had an Event within repeatAfter.
	toldAt map[memberWrite]time.Time
}

type memberWrite struct {
	clusterID string
	outcome   report.Outcome
}

func (w *memberWrites) events(sweep *report.Report) (events []event) {
	maps.DeleteFunc(w.toldAt, func(_ memberWrite, at time.Time) bool { return time.Since(at) >= repeatAfter })
	for _, kind := range memberOutcomes {
		byMember := findingsByMember(sweep, kind.outcome)
		for _, id := range slices.Sorted(maps.Keys(byMember)) {
			findings := byMember[id]
			if !w.isNews(findings) {
				continue
			}
			message := findings[0].Message + "; " + kind.verb + " " + display.Count(len(findings), kind.noun)
			message += nameObjects(findings, hasOutcome(kind.outcome))
			if findings[0].Reason == report.ReasonOrderVanished {
				events = append(events, event{corev1.EventTypeWarning, reasonOrderVanished, message})
			} else {
				events = append(events, event{kind.eventType, kind.reason, message})
			}
		}
	}
	return events
}

func findingsByMember(sweep *report.Report, outcome report.Outcome) map[string][]report.Finding {
	byMember := map[string][]report.Finding{}
	for _, f := range sweep.Findings {
		if f.Outcome == outcome && f.Unit != "" {
			byMember[f.Unit] = append(byMember[f.Unit], f)
		}
	}
	return byMember
}

// isNews takes one member's findings of one outcome, and remembers those that get an Event.
func (w *memberWrites) isNews(findings []report.Finding) bool {
	write := memberWrite{findings[0].Unit, findings[0].Outcome}
	if slices.ContainsFunc(findings, happensOnce) {
		// The member's state has changed, so its next drain is news too.
		delete(w.toldAt, memberWrite{write.clusterID, report.Drained})
		return true
	}
	if _, wasTold := w.toldAt[write]; wasTold {
		return false
	}
	if w.toldAt == nil {
		w.toldAt = map[memberWrite]time.Time{}
	}
	w.toldAt[write] = time.Now()
	return true
}

// happensOnce is false for the writes that can come again with each Pod: a drain, and an undrain for a lost cover.
func happensOnce(f report.Finding) bool {
	isDrain := f.Outcome == report.Drained && f.Reason != report.ReasonOrderVanished
	return !isDrain && f.Reason != report.ReasonNotCovered
}
