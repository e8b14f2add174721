// Package memory stores what a member must know after a restart: which policies its leader once had, and the holds
// that only a running process could see the cause of. docs/history.md has the format.
package memory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

const (
	formatVersion = "1"
	versionKey    = "version"
	memoryKey     = "memory.json"
)

// Memory is that of one member. Its zero value knows nothing.
type Memory struct {
	// Counter is what the announce with that UID is known to have had.
	Announce types.UID `json:"announce,omitempty"`
	Counter  int64     `json:"counter,omitempty"`
	// Policies has the version of each policy that the counter vouches for, by name.
	Policies map[string]string `json:"policies,omitempty"`

	// Restored is when the leader was last proven to have gone back, by the member's clock.
	Restored time.Time `json:"restored,omitzero"`
	// Lost names the policies that have had no export since such a proof. It is sorted.
	Lost []string `json:"lost,omitempty"`

	// Duplicate is zero unless another cluster was seen to have this member's ID.
	Duplicate Duplicate `json:"duplicate,omitzero"`
}

// Duplicate is the latest sign of another cluster.
type Duplicate struct {
	// Seen is by the leader's clock.
	Seen time.Time `json:"seen"`
	// Announce is the one that the member had then.
	Announce types.UID `json:"announce"`
	Sign     string    `json:"sign"`
}

// Equal reports whether both would be stored alike.
func (m Memory) Equal(other Memory) bool { return m.text() == other.text() }

func (m Memory) text() string {
	text, _ := json.Marshal(m) // it has nothing that could fail to encode
	return string(text)
}

// Record is the ConfigMap.
type Record struct {
	kube.Meta
	Memory
}

// Store is the memory of the member whose Antrea is in one namespace.
type Store struct {
	mirror.Of[*Record]
	state *store.Store
}

// NewStore returns that store. A memory that cannot be read is an error of its collection, since it may have a hold.
func NewStore(state *store.Store, antreaNamespace string) *Store {
	configMaps := state.ConfigMaps()
	configMaps.Only = "mcgc-member-memory." + antreaNamespace
	configMaps.Decode = decode
	return &Store{Of: mirror.Of[*Record]{Collection: &configMaps}, state: state}
}

func decode(raw []byte) (kube.Object, error) {
	var stored corev1.ConfigMap
	if err := json.Unmarshal(raw, &stored); err != nil {
		return nil, err
	}
	record := &Record{Meta: kube.MetaOf(&stored.ObjectMeta)}
	if isBookmark := stored.Name == ""; isBookmark {
		return record, nil
	}
	if version := stored.Data[versionKey]; version != formatVersion {
		return nil, fmt.Errorf("%s has format version %.20q, and this mcgc reads version %s; upgrade mcgc",
			stored.Name, version, formatVersion)
	}
	if err := json.Unmarshal([]byte(stored.Data[memoryKey]), &record.Memory); err != nil {
		return nil, fmt.Errorf("%s is damaged: %.200s; repair it, or delete it, which lifts the holds that it has",
			stored.Name, err.Error())
	}
	return record, nil
}

// In returns the memory that a view has. It is zero if there is none, or if it could not be read.
func (s *Store) In(view mirror.View) Memory {
	if view.Err(s.Collection) != nil {
		return Memory{}
	}
	if record, exists := s.Named(view, s.Namespace, s.Only); exists {
		return record.Memory
	}
	return Memory{}
}

// Read asks the server. Its record has no UID if nothing is stored.
func (s *Store) Read(ctx context.Context) (*Record, error) {
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{s.Collection})
	if record, exists := s.Named(view, s.Namespace, s.Only); exists {
		return record, nil
	}
	return &Record{}, view.Err(s.Collection)
}

// Replace stores the next memory, or returns kube.ErrChanged if the record is no longer what is stored.
func (s *Store) Replace(ctx context.Context, record *Record, next Memory) error {
	data := map[string]string{versionKey: formatVersion, memoryKey: next.text()}
	if record.UID != "" {
		return kube.Retry(ctx, func() error {
			_, err := kube.Patch(ctx, &record.Meta, map[string]map[string]string{"data": data})
			return err
		})
	}
	_, err := s.state.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: s.Only}, Data: data})
	if errors.Is(err, kube.ErrExists) {
		return kube.ErrChanged
	}
	return err
}

// Update changes what is stored now.
func (s *Store) Update(ctx context.Context, change func(*Memory)) error {
	isConflict := func(err error) bool { return errors.Is(err, kube.ErrChanged) }
	return retry.OnError(retry.DefaultRetry, isConflict, func() error {
		record, err := s.Read(ctx)
		if err != nil {
			return err
		}
		next := record.Memory
		change(&next)
		if next.Equal(record.Memory) {
			return nil
		}
		return s.Replace(ctx, record, next)
	})
}
