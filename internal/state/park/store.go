package park

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Store is the parked exports of one ClusterSet.
type Store struct {
	Shards mirror.Of[*Shard]
	// namespace is Antrea's, where the exports belong.
	namespace string
	state     *store.Store
}

// Shard is one ConfigMap of parked exports. It is kept packed.
type Shard struct {
	kube.Meta
	ClusterID string
	Exports   int
	// Expires and ParkedAt are the latest of its entries'.
	Expires, ParkedAt time.Time
	// Problem is why the shard cannot be read. Such a shard is left in place.
	Problem error

	stored *corev1.ConfigMap
}

// IndexKeys files a readable shard under its member.
func (s *Shard) IndexKeys() []mirror.Key {
	if s.Problem != nil {
		return nil
	}
	return []mirror.Key{{Name: s.ClusterID}}
}

// NewStore returns the store for Antrea's namespace.
func NewStore(state *store.Store, namespace string) *Store {
	configMaps := state.ConfigMaps()
	configMaps.Selector = namespaceLabel + "=" + namespace
	configMaps.PageSize = 50
	shards := mirror.Define(configMaps, func(stored *corev1.ConfigMap) *Shard { return newShard(stored, namespace) })
	return &Store{namespace: namespace, state: state, Shards: shards}
}

// newShard makes the record of a ConfigMap. If that cannot be used, the record's Problem says why.
func newShard(stored *corev1.ConfigMap, namespace string) *Shard {
	shard := &Shard{Meta: kube.MetaOf(&stored.ObjectMeta), ClusterID: stored.Data[clusterIDKey], stored: stored}
	entries, expires, err := decode(stored, namespace)
	if err == nil && shard.Keep {
		// mcgc could not delete this shard after using it, so it would bring back every export that its member deletes.
		err = errors.New("it is marked " + kube.KeepMark + ", so mcgc leaves it alone; remove the mark")
	}
	if err != nil {
		shard.Problem = fmt.Errorf("cannot read the exports parked for member %.80q in ConfigMap %s/%s: %w",
			shard.ClusterID, stored.Namespace, stored.Name, err)
	}
	if errors.Is(err, errOtherMember) {
		shard.ClusterID = "" // or the eviction of one member would drop the exports of another
	}
	shard.Exports = len(entries)
	shard.Expires = expires
	for _, entry := range entries {
		if entry.ParkedAt.After(shard.ParkedAt) {
			shard.ParkedAt = entry.ParkedAt
		}
	}
	return shard
}

// Exports is what is parked for one member, as read at one moment.
type Exports struct {
	// Entries has the unexpired entries, by name.
	Entries map[string]Entry

	store     *Store
	clusterID string
	shards    []*Shard
}

// ByMember returns the view's readable shards, by cluster ID.
func (s *Store) ByMember(view mirror.View) map[string][]*Shard {
	shards := map[string][]*Shard{}
	for shard := range s.Shards.All(view) {
		if shard.Problem == nil {
			shards[shard.ClusterID] = append(shards[shard.ClusterID], shard)
		}
	}
	return shards
}

// OfMember yields one member's readable shards, in no order, without a look at the others.
func (s *Store) OfMember(view mirror.View, clusterID string) iter.Seq[*Shard] {
	return s.Shards.Under(view, mirror.Key{Name: clusterID})
}

// Open unpacks a member's readable shards. Where a crash has left two entries
// of one name, the later one counts.
func (s *Store) Open(clusterID string, shards []*Shard, now time.Time) (*Exports, error) {
	parked := &Exports{Entries: map[string]Entry{}, store: s, clusterID: clusterID, shards: shards}
	for _, shard := range shards {
		entries, _, err := decode(shard.stored, s.namespace)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.Expires.After(now) && !entry.ParkedAt.Before(parked.Entries[entry.Name].ParkedAt) {
				parked.Entries[entry.Name] = entry
			}
		}
	}
	return parked, nil
}

// Add parks an export, given as JSON, in place of any entry of its name.
func (e *Exports) Add(export []byte, times Times) error {
	var full exportJSON
	if err := json.Unmarshal(export, &full); err != nil {
		return err
	}
	entry := Entry{
		Name:        full.Name,
		Labels:      full.Labels,
		Annotations: full.Annotations,
		Finalizers:  full.Finalizers,
		Spec:        full.Spec,
		Times:       times,
	}
	if entry.identify(e.clusterID) != nil {
		return kube.ErrChanged
	}
	e.Entries[entry.Name] = entry
	return nil
}

// Save replaces the shards that were read. The new ones are complete before an
// old one goes, so a crash leaves an entry twice rather than not at all.
func (e *Exports) Save(ctx context.Context) error {
	byName := func(a, b Entry) int { return strings.Compare(a.Name, b.Name) }
	entries := slices.SortedFunc(maps.Values(e.Entries), byName)
	shards, err := encode(e.store.namespace, e.clusterID, entries)
	if err != nil {
		return err
	}
	for _, shard := range shards {
		if _, err := e.store.state.Create(ctx, shard); err != nil {
			return err
		}
	}
	var errs []error
	for _, shard := range e.shards {
		errs = append(errs, shard.Drop(ctx))
	}
	return errors.Join(errs...)
}

// Drop deletes the shard, which must have no Problem.
func (s *Shard) Drop(ctx context.Context) error {
	return kube.Retry(ctx, func() error { return s.Delete(ctx) })
}

type exportJSON struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              json.RawMessage `json:"spec"`
}

// Export returns the entry's export, marked as restored, to be created again.
func (e Entry) Export(exports *kube.Collection) metav1.Object {
	export := &exportJSON{
		TypeMeta: metav1.TypeMeta{APIVersion: exports.Group + "/" + exports.Versions[0], Kind: exports.Kind},
		ObjectMeta: metav1.ObjectMeta{
			Name:        e.Name,
			Labels:      e.Labels,
			Annotations: maps.Clone(e.Annotations),
			Finalizers:  e.Finalizers,
		},
		Spec: e.Spec,
	}
	metav1.SetMetaDataAnnotation(&export.ObjectMeta, antrea.RestoredMark, "true")
	return export
}
