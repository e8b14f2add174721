package kube

import (
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// ErrRolledBack means that a server is at an earlier resource version than it
// once was, as after etcd is restored from a snapshot.
var ErrRolledBack = errors.New("the server's resourceVersion has gone back")

// History notices when a server's resource versions go back. It keeps them by
// resource, since each may have an etcd of its own.
type History struct {
	mu         sync.Mutex
	latest     map[string]string
	rolledBack time.Time
}

// RolledBack is the local time at which a rollback was last noticed, or zero.
func (h *History) RolledBack() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.rolledBack
}

func (h *History) latestOf(resource Resource) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.latest[resource.String()]
}

// note records a revision. For a consistent read, floor is the latest revision from before the request was sent,
// and a reply below it shows a rollback. For any other read, floor is empty, because its reply may well be behind.
func (h *History) note(resource Resource, revision, floor string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.latest == nil {
		h.latest = map[string]string{}
	}
	key := resource.String()
	if earlier(revision, floor) {
		h.rolledBack = time.Now()
	} else if earlier(revision, h.latest[key]) {
		return
	}
	h.latest[key] = revision
}

// earlier is false for revisions that cannot be compared.
func earlier(a, b string) bool {
	if b == "" {
		return false
	}
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order < 0
}
