package member

import (
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// This file remembers what watches have brought between two sweeps, for the signs of another cluster.

const (
	// phaseSlack is how far a heartbeat may be from its time. The server's record of it has whole seconds.
	phaseSlack = 1500 * time.Millisecond
	// phasesLast is how long two phases count after they were last seen.
	phasesLast = 2 * antrea.HeartbeatInterval
	// longestFollow ends a one-shot run's watch, whose context may never end.
	longestFollow = 10 * time.Minute
	// sourceMemory is how long a ServiceExport is remembered.
	sourceMemory = 10 * time.Minute
)

// duplicateWatch follows this member's announce.
type duplicateWatch struct {
	mu   sync.Mutex
	last *antrea.Announce
	// beats has the times of the last four heartbeats.
	beats []time.Time
	// twoPhasesSeen is by the local clock.
	twoPhasesSeen time.Time
	// raised is when the counter last changed, by the leader's clock, and raisedBy is who says that it did so.
	raised   time.Time
	raisedBy types.UID
	// since is when a controller's caches last became whole, by the leader's clock, or zero.
	since time.Time
	// followedUntil is when the watch of a one-shot run ends.
	followedUntil time.Time
}

func (w *duplicateWatch) noteAnnounce(object kube.Object) {
	announce := object.(*antrea.Announce)
	w.mu.Lock()
	defer w.mu.Unlock()
	last := w.last
	if last != nil && !announce.Read.After(last.Read) { // a sweep's view may be behind the watch
		return
	}
	w.last = announce
	if last == nil || last.UID != announce.UID {
		w.beats = nil
		return
	}
	if announce.Counter > last.Counter {
		w.raised = announce.Collection.Cluster.Now().Truncate(time.Second)
		w.raisedBy = announce.RaisedBy
	}
	if announce.Heartbeat() == last.Heartbeat() {
		return
	}
	beat := announce.Read
	if announce.IsOnRecord() {
		beat = announce.TouchRecorded
	}
	w.beats = append(w.beats[max(len(w.beats)-3, 0):], beat)
	if areTwoPhases(w.beats) {
		w.twoPhasesSeen = time.Now()
	}
}

// areTwoPhases reports whether four heartbeats in a row come from two senders, each of which keeps its interval.
// One sender that restarts, or is late once, does not look like that.
func areTwoPhases(beats []time.Time) bool {
	keepsInterval := func(first, second time.Time) bool {
		return (second.Sub(first) - antrea.HeartbeatInterval).Abs() <= phaseSlack
	}
	return len(beats) == 4 && keepsInterval(beats[0], beats[2]) && keepsInterval(beats[1], beats[3])
}

// twoPhasesFor is how much longer two phases count, or not above zero.
func (w *duplicateWatch) twoPhasesFor() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return phasesLast - time.Since(w.twoPhasesSeen)
}

// raisedByOtherThan returns when the counter last changed, or zero if that was by the cluster with this ClusterSet.
func (w *duplicateWatch) raisedByOtherThan(own types.UID) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.raisedBy == own {
		return time.Time{}
	}
	return w.raised
}

func (w *duplicateWatch) begin(now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.since.IsZero() {
		w.since = now
	}
}

func (w *duplicateWatch) interrupt() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.since = time.Time{}
}

// wasWatchingAt allows for an export whose ServiceExport went just before the watch began.
func (w *duplicateWatch) wasWatchingAt(at time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.since.IsZero() && at.Sub(w.since) > exportDelay
}

// followHeartbeats has a one-shot run watch the announce while it waits out grace.
func (w *duplicateWatch) followHeartbeats(ctx context.Context, announces *kube.Collection) {
	w.mu.Lock()
	isFollowing := time.Now().Before(w.followedUntil)
	if !isFollowing {
		w.followedUntil = time.Now().Add(longestFollow)
	}
	w.mu.Unlock()
	if isFollowing {
		return
	}
	following, stop := context.WithCancel(ctx)
	time.AfterFunc(longestFollow, stop)
	mirror.NewCache(following, func(bool) {}).Read(following, []*kube.Collection{announces})
}

// recentSources has the time at which each ServiceExport last changed or went, by the local clock.
type recentSources struct {
	mu      sync.Mutex
	changed map[types.NamespacedName]time.Time
}

func (s *recentSources) note(source kube.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = map[types.NamespacedName]time.Time{}
	}
	s.changed[types.NamespacedName{Namespace: source.Metadata().Namespace, Name: source.Metadata().Name}] = time.Now()
}

func (s *recentSources) has(namespace, name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, exists := s.changed[types.NamespacedName{Namespace: namespace, Name: name}]
	return exists
}

func (s *recentSources) forgetOld() {
	s.mu.Lock()
	defer s.mu.Unlock()
	isOld := func(_ types.NamespacedName, at time.Time) bool { return time.Since(at) >= sourceMemory }
	maps.DeleteFunc(s.changed, isOld)
}
