package leader

import (
	"maps"
	"sync"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// evictions remembers the last eviction in which this role took away each member's announce.
type evictions struct {
	mu   sync.Mutex
	last map[string]eviction
}

type eviction struct {
	judged time.Time
	parked bool
}

func (e *evictions) note(clusterID string, last eviction) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.last == nil {
		e.last = map[string]eviction{}
	}
	e.last[clusterID] = last
}

func (e *evictions) of(clusterID string) eviction {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.last[clusterID]
}

func (e *evictions) keepOnly(members map[string]heartbeat.Liveness) {
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.DeleteFunc(e.last, func(clusterID string, _ eviction) bool {
		_, isMember := members[clusterID]
		return !isMember
	})
}

// partlyEvicted reports whether an eviction has taken the member's announce but
// left exports behind, with no sign of life since. A later run can tell that too, from what is parked.
func (r *Role) partlyEvicted(view mirror.View, m *member) (unfinished, parked bool) {
	if m.announce != nil {
		return false, false
	}
	if r.options.ParkFor > 0 && view.Err(r.parked.Shards.Collection) == nil {
		for shard := range r.parked.OfMember(view, m.Name) {
			parked = parked || !m.lastHeard.After(shard.ParkedAt)
		}
	}
	last := r.evictions.of(m.Name)
	if !parked && !m.lastHeard.After(last.judged) {
		return true, last.parked
	}
	return parked, parked
}
