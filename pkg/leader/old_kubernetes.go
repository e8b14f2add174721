package leader

import (
	"time"

	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Before Kubernetes 1.25, the leader does not record when a heartbeat arrived. A single read then shows only the
// member's own timestamp, and a member's wrong clock must not get it evicted. So on such a leader, mcgc watches
// a silence for a while before it acts on it.

// silenceConfirmedAt is the local time from which the member's silence may be acted on.
// It is zero if there is no need to wait.
func (r *Role) silenceConfirmedAt(m *member) time.Time {
	if r.cluster.RecordsWriteTimes() {
		return time.Time{}
	}
	return m.liveness.WatchedUntil()
}

// askForSecondLook tells a command that only looks when the silences that it has seen can be confirmed.
func (r *Role) askForSecondLook(view mirror.View, members []*member, sweep *report.Report) {
	for _, m := range members {
		silent := r.options.isSilent(m, view.Now)
		wait := time.Until(r.silenceConfirmedAt(m))
		if silent && wait > 0 && r.versionDoubt != nil {
			sweep.ConfirmAfter(wait, r.versionDoubt)
		}
	}
}
