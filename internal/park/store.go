package park

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// Store is the parked exports of one ClusterSet.
type Store struct {
	Shards mirror.Of[*Shard]
	// namespace is Antrea's, where the exports belong.
	namespace string
}

// Shard is one ConfigMap of parked exports. It is kept packed.
type Shard struct {
	kube.Meta
	ClusterID string
	Exports   int
	Expires   time.Time
	// Problem is why the shard cannot be read. Such a shard is left in place.
	Problem error

	stored *corev1.ConfigMap
}

// NewStore returns the store in stateNamespace for Antrea's namespace.
func NewStore(leader *kube.Cluster, stateNamespace, namespace string) *Store {
	return &Store{namespace: namespace, Shards: mirror.Define(kube.Collection{
		Resource: kube.Core("ConfigMap", "configmaps"), Cluster: leader, Namespace: stateNamespace,
		Selector: namespaceLabel + "=" + namespace, PageSize: 10,
	}, func(stored *corev1.ConfigMap) *Shard {
		shard := &Shard{Meta: kube.MetaOf(&stored.ObjectMeta), ClusterID: stored.Data[clusterIDKey], stored: stored}
		entries, expires, err := decode(stored, namespace)
		if err == nil && shard.Keep {
			// If it could not be used up, it would bring back every export that its member deletes.
			err = errors.New("it is marked " + kube.KeepMark + ", so mcgc leaves it alone; remove the mark")
		}
		if err != nil {
			shard.Problem = fmt.Errorf("cannot read the exports parked for member %q in ConfigMap %s/%s: %w", shard.ClusterID, stored.Namespace, stored.Name, err)
		}
		shard.Exports, shard.Expires = len(entries), expires
		return shard
	})}
}

// Lot is what is parked for one member, as read at one moment.
type Lot struct {
	// Entries has the unexpired entries, by name.
	Entries map[string]Entry

	store     *Store
	clusterID string
	shards    []*Shard
}

// Open reads a member's readable shards afresh. Where a crash has left two
// entries of one name, the later one counts.
func (s *Store) Open(ctx context.Context, clusterID string, now time.Time) (*Lot, error) {
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{s.Shards.Collection})
	if err := view.Err(s.Shards.Collection); err != nil {
		return nil, err
	}
	lot := &Lot{Entries: map[string]Entry{}, store: s, clusterID: clusterID}
	for shard := range s.Shards.All(view) {
		if shard.ClusterID != clusterID || shard.Problem != nil {
			continue
		}
		entries, _, err := decode(shard.stored, s.namespace)
		if err != nil {
			return nil, err
		}
		lot.shards = append(lot.shards, shard)
		for _, entry := range entries {
			if entry.Expires.After(now) && !entry.ParkedAt.Before(lot.Entries[entry.Name].ParkedAt) {
				lot.Entries[entry.Name] = entry
			}
		}
	}
	return lot, nil
}

// Add parks an export, given as JSON, in place of any entry of its name.
func (l *Lot) Add(export []byte, stay Stay) error {
	var full exportJSON
	if err := json.Unmarshal(export, &full); err != nil {
		return err
	}
	entry := Entry{
		Name: full.Name, Labels: full.Labels, Annotations: full.Annotations, Finalizers: full.Finalizers,
		Spec: full.Spec, Stay: stay,
	}
	if entry.identify(l.clusterID) != nil {
		return kube.ErrChanged
	}
	l.Entries[entry.Name] = entry
	return nil
}

// Save replaces the shards that were read. The new ones are complete before an
// old one goes, so a crash leaves an entry twice rather than not at all.
func (l *Lot) Save(ctx context.Context) error {
	entries := slices.SortedFunc(maps.Values(l.Entries), func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	shards, err := encode(l.store.namespace, l.clusterID, entries)
	if err != nil {
		return err
	}
	for _, shard := range shards {
		if err := kube.Retry(ctx, func() error { return kube.Create(ctx, l.store.Shards.Collection, shard) }); err != nil {
			return err
		}
	}
	var errs []error
	for _, shard := range l.shards {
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

// Restore creates the entry's export again, marked as restored.
func (e Entry) Restore(ctx context.Context, exports *kube.Collection) error {
	export := &exportJSON{
		TypeMeta:   metav1.TypeMeta{APIVersion: exports.Group + "/" + exports.Versions[0], Kind: exports.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: e.Name, Labels: e.Labels, Annotations: maps.Clone(e.Annotations), Finalizers: e.Finalizers},
		Spec:       e.Spec,
	}
	metav1.SetMetaDataAnnotation(&export.ObjectMeta, antrea.RestoredMark, "true")
	return kube.Retry(ctx, func() error { return kube.Create(ctx, exports, export) })
}
