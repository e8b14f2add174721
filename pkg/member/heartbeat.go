package member

import (
	"context"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// heartbeatWarnAfter is how long this member may go unheard without a warning.
const heartbeatWarnAfter = time.Minute

// ownHeartbeat watches this member's own announce. Antrea's controller can stop
// touching it while all else works, and the leader then evicts a live member.
type ownHeartbeat struct {
	announces mirror.Of[*antrea.Announce]
	name      string
	liveness  heartbeat.Liveness
	// beating and stopped are what the last look found: a recent heartbeat, or a long silence.
	beating, stopped bool
	// lost is the local time at which an announce that was beating was found gone.
	lost time.Time
}

func newOwnHeartbeat(leader *kube.Cluster, route leaderRoute) *ownHeartbeat {
	name := antrea.AnnounceName(route.ClusterID)
	return &ownHeartbeat{announces: antrea.OneAnnounce(leader, route.LeaderNamespace, name), name: name}
}

// silence returns how long the leader has not heard this member. joined is how long the member has had its
// ClusterSet. If the announce is missing at the first look, that is the only measure there is.
func (h *ownHeartbeat) silence(view mirror.View, joined time.Duration) (silence time.Duration, announced bool) {
	now := h.announces.Cluster.Now()
	announce, announced := h.announces.Named(view, h.announces.Namespace, h.name)
	switch {
	case !announced && h.beating:
		return 0, false
	case !announced:
		return min(time.Since(h.lost), joined), false
	}
	return h.liveness.Silence(announce, now), true
}

// needsRelist asks for a fresh list before a silence is first reported, because it may be the watch that is silent.
func (h *ownHeartbeat) needsRelist(view mirror.View, joined time.Duration) bool {
	if h.stopped || view.Err(h.announces.Collection) != nil {
		return false
	}
	silence, _ := h.silence(view, joined)
	return silence >= heartbeatWarnAfter
}

// announceIn returns nil if the member has none, or if that could not be read.
func (h *ownHeartbeat) announceIn(view mirror.View) *antrea.Announce {
	if view.Err(h.announces.Collection) != nil {
		return nil
	}
	announce, _ := h.announces.Named(view, h.announces.Namespace, h.name)
	return announce
}

// check warns of a stopped heartbeat, and asks for the next look. The warning gets its remedy when the sweep ends.
func (h *ownHeartbeat) check(
	ctx context.Context, view mirror.View, joined time.Duration, sweep *report.Report,
) (wake stale.Wake) {
	if view.Err(h.announces.Collection) != nil {
		return wake
	}
	versionDoubt := h.announces.Cluster.AskVersion(ctx)
	silence, announced := h.silence(view, joined)
	announce, _ := h.announces.Named(view, h.announces.Namespace, h.name)
	h.liveness = h.liveness.After(announce, h.announces.Cluster.Now())
	if h.beating && !announced {
		h.lost = time.Now()
	}
	h.stopped = silence >= heartbeatWarnAfter
	h.beating = announced && !h.stopped
	if !h.stopped {
		wake.In(max(heartbeatWarnAfter-silence, antrea.HeartbeatInterval))
		return wake
	}

	unwatched := time.Until(h.liveness.WatchedUntil())
	if announced && versionDoubt != nil && unwatched > 0 {
		sweep.ConfirmAfter(unwatched, versionDoubt) // it may be this member's clock that is behind
	}
	message := fmt.Sprintf("the leader can be reached, but has not heard this member for %s, and will evict it",
		display.Span(silence))
	if !announced {
		message = "the leader can be reached, but has no announce of this member"
	}
	sweep.Warnings = append(sweep.Warnings, report.Warning{
		Reason: report.HeartbeatStopped,
		Message: message + "; antrea-mc-controller is down, is refused, or has stalled, " +
			"as it does when the ClusterSet's leader or Secret is edited",
	})
	wake.In(antrea.HeartbeatInterval)
	return wake
}

// read asks the server. It returns nil if the member has no announce.
func (h *ownHeartbeat) read(ctx context.Context) (*antrea.Announce, error) {
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{h.announces.Collection})
	return h.announceIn(view), view.Err(h.announces.Collection)
}
