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

// Revisions notices when a server's resource versions go back. It keeps them by
// resource, since each may have an etcd of its own.
type Revisions struct {
	mu         sync.Mutex
	latest     map[string]string
	rolledBack time.Time
}

// RolledBack is the local time at which a rollback was last noticed, or zero.
func (r *Revisions) RolledBack() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rolledBack
}

func (r *Revisions) latestOf(resource Resource) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.latest[resource.String()]
}

// note records a revision. For a consistent read, floor is the latest revision from before the request was sent,
// and a reply below it shows a rollback. For any other read, floor is empty, because its reply may well be behind.
func (r *Revisions) note(resource Resource, revision, floor string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == nil {
		r.latest = map[string]string{}
	}
	key := resource.String()
	if earlier(revision, floor) {
		r.rolledBack = time.Now()
	} else if earlier(revision, r.latest[key]) {
		return
	}
	r.latest[key] = revision
}

// earlier is false for revisions that cannot be compared.
func earlier(a, b string) bool {
	if b == "" {
		return false
	}
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order < 0
}
