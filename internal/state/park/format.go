// Package park keeps an evicted member's exports in ConfigMaps, so that they
// can be put back. docs/members.md describes the format.
package park

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/fastjson"
	"github.com/multicluster-gc/mcgc/internal/state/store"
)

const formatVersion = "1"

// The label that selects one ClusterSet's shards, and the keys of a shard.
const (
	namespaceLabel = "mcgc/parked-from"
	versionKey     = "version"
	namespaceKey   = "namespace"
	clusterIDKey   = "clusterID"
	expiresKey     = "expires"
	exportsKey     = "exports.json.gz"
)

// Entry is one parked export.
type Entry struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Finalizers  []string          `json:"finalizers,omitempty"`
	// Spec is kept as the server gave it, with any field that mcgc does not know.
	Spec json.RawMessage `json:"spec"`
	Times

	// Identity is read from Spec.
	Identity antrea.ExportSpec `json:"-"`
}

// Times is the times of an entry, all by the leader's clock.
type Times struct {
	// LastHeard is the member's last sign of life when it was parked.
	LastHeard time.Time `json:"lastHeard"`
	ParkedAt  time.Time `json:"parkedAt"`
	Expires   time.Time `json:"expires"`
}

// encode packs entries into as many ConfigMaps as it takes.
func encode(namespace, clusterID string, entries []Entry) (configMaps []*corev1.ConfigMap, _ error) {
	shards, err := store.Pack(entries)
	if err != nil {
		return nil, fmt.Errorf("an export cannot be parked: %w", err)
	}
	for _, shard := range shards {
		if len(shard.Packed) > store.MaxPacked {
			return nil, fmt.Errorf("export %s: it does not fit into a ConfigMap, even compressed; "+
				"delete it, or evict the member for good", shard.Entries[0].Name)
		}
		configMaps = append(configMaps, configMapOf(namespace, clusterID, shard))
	}
	return configMaps, nil
}

func configMapOf(namespace, clusterID string, shard store.Shard[Entry]) *corev1.ConfigMap {
	last := slices.MaxFunc(shard.Entries, func(a, b Entry) int { return a.Expires.Compare(b.Expires) })
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		// A cluster ID may be any text, so it is in neither the name nor a label.
		ObjectMeta: metav1.ObjectMeta{
			GenerateName: "mcgc-parked-",
			Labels:       map[string]string{namespaceLabel: namespace},
		},
		Data: map[string]string{
			versionKey:   formatVersion,
			namespaceKey: namespace,
			clusterIDKey: clusterID,
			expiresKey:   last.Expires.UTC().Format(time.RFC3339),
		},
		BinaryData: map[string][]byte{exportsKey: shard.Packed},
	}
}

// decode returns a shard's entries and its expiry, or why it cannot be trusted.
func decode(shard *corev1.ConfigMap, namespace string) ([]Entry, time.Time, error) {
	if version := shard.Data[versionKey]; version != formatVersion {
		return nil, time.Time{}, fmt.Errorf("it has format version %.20q, and this mcgc reads version %s; upgrade mcgc",
			version, formatVersion)
	}
	entries, expires, err := unpack(shard, namespace)
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("it is damaged: %w; repair or delete it", err)
	}
	return entries, expires, nil
}

func unpack(shard *corev1.ConfigMap, namespace string) (entries []Entry, expires time.Time, err error) {
	if shard.Data[namespaceKey] != namespace {
		return nil, expires, fmt.Errorf("its label says namespace %s, but its data says %.80q",
			namespace, shard.Data[namespaceKey])
	}
	expires, err = time.Parse(time.RFC3339, shard.Data[expiresKey])
	if err != nil {
		return nil, expires, fmt.Errorf("its %s is no time", expiresKey)
	}
	entries, err = store.Unpack(shard.BinaryData[exportsKey], func(entry *Entry) error {
		if err := entry.identify(shard.Data[clusterIDKey]); err != nil {
			return fmt.Errorf("entry %.80q: %w", entry.Name, err)
		}
		return nil
	})
	if err != nil {
		return nil, expires, fmt.Errorf("%s: %w", exportsKey, err)
	}
	return entries, expires, nil
}

var errOtherMember = errors.New("it was parked for another member")

// identify fills in Identity, and accepts only what the member itself could
// have exported.
func (e *Entry) identify(clusterID string) error {
	if err := fastjson.Unmarshal(e.Spec, &e.Identity); err != nil {
		return err
	}
	switch {
	case len(validation.IsDNS1123Subdomain(e.Name)) > 0:
		return errors.New("that is no object's name")
	case e.Expires.IsZero():
		return errors.New("it has no expiry")
	case !e.Identity.Kind.FromMember():
		return fmt.Errorf("no member exports the kind %.40q", e.Identity.Kind)
	case clusterID == "" || e.Identity.ClusterID != clusterID:
		return fmt.Errorf("%w: it has cluster ID %.80q, and not %.80q", errOtherMember, e.Identity.ClusterID, clusterID)
	}
	return nil
}
