package member

import (
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// undrainAfter is how long the leader role gets to end a drain, once this member is heard again.
	undrainAfter = 20 * time.Second
	// heartbeatPoll is how often a drained member looks for its heartbeat, which causes no sweep by itself.
	heartbeatPoll = 2 * time.Second
)

// undrainRule gives this member its traffic back if it was drained for silence, and no leader role is there to do so.
func (p planner) undrainRule() stale.Rule {
	announces := p.leader.heartbeat.announces.Collection
	rule := stale.NewRule("undrain", p.leader.exports, p.judgeUndrain, announces)
	rule.Urgent = true
	rule.Optional = []*kube.Collection{announces}
	rule.Hints = []*kube.Collection{p.leader.exports.Collection}
	rule.Wording = &stale.Wording{
		Done:         report.Undrained,
		DryRun:       report.Waiting,
		DryRunReason: report.ReasonWouldUndrain,
	}
	rule.Subjects = p.exportsDrainedForSilence
	return rule
}

func (p planner) exportsDrainedForSilence(view mirror.View) (drained []kube.Object) {
	for export := range p.leader.exports.Under(view, antrea.OwnedBy(p.leader.ClusterID)) {
		serving := export.Serving
		if serving != nil && serving.Drained && !serving.ByOrder && !export.Terminating() {
			drained = append(drained, export)
		}
	}
	return drained
}

func (p planner) judgeUndrain(view mirror.View, export *antrea.RemoteExport) stale.Verdict {
	own := p.leader.heartbeat
	if view.Err(own.announces.Collection) != nil {
		return stale.Verdict{}
	}
	announce, exists := own.announces.Named(view, own.announces.Namespace, own.name)
	// This goes by when each heartbeat came in here, so no clock matters. One heartbeat does not outlast the wait.
	isHeard := exists && !announce.Terminating() && !heartbeat.IsLate(time.Since(announce.Read))
	if !isHeard || !announce.IsNewerThanDrain(export.Serving.LastSign, isHeard) {
		return stale.Verdict{State: stale.Live, StaleIn: heartbeatPoll}
	}
	return stale.Verdict{
		State:   stale.Stale,
		Owner:   export.ClusterID,
		Reason:  report.ReasonMemberReturned,
		Message: "member " + export.ClusterID + " is heard again, and no leader role has ended its drain",
		Grace:   undrainAfter,
		Steps:   []stale.Step{{Writes: []stale.Write{stale.Patch(&export.Meta, export.Serving.Undrain())}}},
	}
}
