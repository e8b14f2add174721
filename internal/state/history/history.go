// Package history keeps what mcgc deletes or overwrites, so that it can be put back. docs/history.md has the format.
//
// A sweep's objects are saved in shards before its first write (save.go). Afterwards each shard is told which writes
// were made. A member's controller also saves the versions of its policies (policies.go).
package history

import (
	"cmp"
	"os"
	"os/user"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// DefaultKeep is how long an entry stays.
const DefaultKeep = 7 * 24 * time.Hour

// Store is the history of one role in one ClusterSet. It is a stale.History.
type Store struct {
	state *store.Store
	// role and namespace, which is Antrea's, let several share the state namespace.
	role, namespace string
	keep            time.Duration

	pruning  pruning
	policies policyVersions

	mu sync.Mutex
	// clusterIPs has those of the Services that were saved in the last minutes.
	clusterIPs map[types.NamespacedName]savedIP
}

// NewStore returns a store whose new entries stay for that long, or for DefaultKeep if that is zero.
// From then on, the state namespace makes room for what matters more by deleting history.
func NewStore(state *store.Store, role, namespace string, keep time.Duration) *Store {
	s := &Store{
		state:      state,
		role:       role,
		namespace:  namespace,
		keep:       cmp.Or(keep, DefaultKeep),
		clusterIPs: map[types.NamespacedName]savedIP{},
	}
	state.MakeRoom = s.MakeRoom
	return s
}

// IfKept returns the store for a plan, or nil if it is to save nothing.
func (s *Store) IfKept() stale.History {
	if s.keep == stale.None {
		return nil
	}
	return s
}

// Rights implements stale.History.
func (s *Store) Rights() []kube.Right { return new(s.state.ConfigMaps()).Rights("create") }

// now is by the server's clock, as the expiry is.
func (s *Store) now() time.Time {
	return cmp.Or(s.state.Cluster.Now(), time.Now()).UTC().Truncate(time.Second)
}

// whoRuns is the local user and the host. In a Pod it is the Pod's name.
var whoRuns = sync.OnceValue(func() string {
	host, _ := os.Hostname() // an entry without it is still worth saving
	if account, err := user.Current(); err == nil {
		return account.Username + "@" + host
	}
	return host
})
