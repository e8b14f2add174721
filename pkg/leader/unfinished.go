package leader

import (
	"maps"
	"sync"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// evictions remembers when this role last took away each member's announce.
type evictions struct {
	mu sync.Mutex
	at map[string]time.Time
}

func (e *evictions) note(clusterID string, at time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.at == nil {
		e.at = map[string]time.Time{}
	}
	e.at[clusterID] = at
}

func (e *evictions) of(clusterID string) time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.at[clusterID]
}

func (e *evictions) keepOnly(members map[string]antrea.Hearing) {
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.DeleteFunc(e.at, func(clusterID string, _ time.Time) bool {
		_, isMember := members[clusterID]
		return !isMember
	})
}

// partlyEvicted reports whether an eviction has taken the member's announce but
// left exports behind, with no sign of life since. What is parked shows that to a later run too.
func (r *Role) partlyEvicted(view mirror.View, m *member) (unfinished, parked bool) {
	if m.announce != nil {
		return false, false
	}
	if r.options.ParkFor > 0 && view.Err(r.parked.Shards.Collection) == nil {
		for _, shard := range r.parked.ByMember(view)[m.Name] {
			parked = parked || !m.lastHeard.After(shard.ParkedAt)
		}
	}
	return parked || !m.lastHeard.After(r.evictions.of(m.Name)), parked
}
