package history

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	formatVersion = "1"
	namePrefix    = "mcgc-history-"
)

// The labels select shards. The annotations have what it takes to prune them without reading them.
const (
	namespaceLabel = "mcgc/history-of"
	roleLabel      = "mcgc/role"
	policiesLabel  = "mcgc/policies"

	versionAnnotation   = "mcgc/version"
	bytesAnnotation     = "mcgc/bytes"
	expiresAnnotation   = "mcgc/expires"
	unsettledAnnotation = "mcgc/unsettled"
	partOfAnnotation    = "mcgc/part-of"

	entriesKey = "entries.json.gz"
	partsKey   = "parts"
	resultsKey = "results.json"
)

// Action is what was done to an object.
type Action string

// The actions.
const (
	Deleted     Action = "deleted"
	Overwritten Action = "overwritten"
	// InForce is a version of a policy that has not been replaced yet.
	InForce Action = "in-force"
)

// Entry is one saved object.
type Entry struct {
	// ID is that of its sweep, a dash and a number.
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Action Action    `json:"action"`
	// Cluster is the role of the cluster that had the object. A member's exports are on the leader.
	Cluster    string    `json:"cluster"`
	APIVersion string    `json:"apiVersion"`
	Resource   string    `json:"resource"`
	Kind       string    `json:"kind"`
	Namespace  string    `json:"namespace,omitempty"`
	Name       string    `json:"name"`
	UID        types.UID `json:"uid"`
	// Version is the resourceVersion, or for a policy that was seen in force, a digest of its spec.
	Version string `json:"version"`
	Rule    string `json:"rule,omitempty"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	By      string `json:"by,omitempty"`
	// Object is kept as the server gave it, with any field that mcgc does not know.
	Object json.RawMessage `json:"object"`

	// The rest comes from the shard and its results.
	Fate      stale.Fate `json:"-"`
	Successor string     `json:"-"`
	// Expires is zero for a policy that is in force.
	Expires time.Time `json:"-"`
}

// result is what became of an entry after it was saved.
type result struct {
	Fate      stale.Fate `json:"fate"`
	Successor string     `json:"successor,omitempty"`
	// These are set for a policy that is no longer in force.
	Action  Action    `json:"action,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Expires time.Time `json:"expires,omitzero"`
}

// results is by the entries' IDs.
type results map[string]result

// encode returns the ConfigMaps of a shard. An entry that fits into none is cut into parts. The one that is named
// comes last, so that a reader never finds it without the others.
func encode(meta metav1.ObjectMeta, packed []byte) []*corev1.ConfigMap {
	head := &corev1.ConfigMap{ObjectMeta: *meta.DeepCopy()}
	var rest []*corev1.ConfigMap
	for part := range slices.Chunk(packed, store.MaxPacked) {
		configMap := head
		if head.BinaryData != nil {
			configMap = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
				Name:        partName(meta.Name, len(rest)+2),
				Labels:      meta.Labels,
				Annotations: map[string]string{partOfAnnotation: meta.Name},
			}}
			rest = append(rest, configMap)
		}
		configMap.BinaryData = map[string][]byte{entriesKey: part}
		metav1.SetMetaDataAnnotation(&configMap.ObjectMeta, versionAnnotation, formatVersion)
		metav1.SetMetaDataAnnotation(&configMap.ObjectMeta, bytesAnnotation, strconv.Itoa(len(part)))
	}
	if len(rest) > 0 {
		head.Data = map[string]string{partsKey: strconv.Itoa(len(rest) + 1)}
	}
	return append(rest, head)
}

func partName(head string, number int) string { return head + "-part" + strconv.Itoa(number) }

// decode returns a shard's entries with their results, or why it cannot be trusted. Parts is by their names.
func decode(head *corev1.ConfigMap, parts map[string][]byte) ([]Entry, error) {
	if version := head.Annotations[versionAnnotation]; version != formatVersion {
		return nil, fmt.Errorf("it has format version %.20q, and this mcgc reads version %s; upgrade mcgc",
			version, formatVersion)
	}
	entries, err := unpack(head, parts)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w; repair or delete it", err)
	}
	return entries, nil
}

func unpack(head *corev1.ConfigMap, parts map[string][]byte) ([]Entry, error) {
	packed, err := joinParts(head, parts)
	if err != nil {
		return nil, err
	}
	expires, err := expiryOf(&head.ObjectMeta)
	if err != nil {
		return nil, err
	}
	known, err := resultsOf(head)
	if err != nil {
		return nil, err
	}
	return store.Unpack(packed, func(entry *Entry) error {
		if entry.ID == "" || entry.Resource == "" || entry.Name == "" || len(entry.Object) == 0 {
			return errors.New("an entry lacks its ID, its resource, its name or its object")
		}
		entry.complete(known[entry.ID], expires)
		return nil
	})
}

// maxParts is enough for a shard that gzip cannot make smaller.
const maxParts = store.MaxUnpacked/store.MaxPacked + 1

func joinParts(head *corev1.ConfigMap, parts map[string][]byte) ([]byte, error) {
	count, err := strconv.Atoi(cmp.Or(head.Data[partsKey], "1"))
	if err != nil || count > maxParts {
		return nil, fmt.Errorf("its %s is no number up to %d", partsKey, maxParts)
	}
	packed := slices.Clip(head.BinaryData[entriesKey])
	for number := 2; number <= count; number++ {
		part, exists := parts[partName(head.Name, number)]
		if !exists {
			return nil, fmt.Errorf("ConfigMap %s is missing", partName(head.Name, number))
		}
		packed = append(packed, part...)
	}
	return packed, nil
}

// expiryOf is zero for a shard with a policy that is in force.
func expiryOf(shard *metav1.ObjectMeta) (time.Time, error) {
	text, expires := shard.Annotations[expiresAnnotation]
	if !expires {
		return time.Time{}, nil
	}
	expiry, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, fmt.Errorf("its %s is no time", expiresAnnotation)
	}
	return expiry, nil
}

func resultsOf(head *corev1.ConfigMap) (results, error) {
	known := results{}
	if err := json.Unmarshal([]byte(cmp.Or(head.Data[resultsKey], "{}")), &known); err != nil || known == nil {
		return nil, fmt.Errorf("%s is no JSON object", resultsKey)
	}
	return known, nil
}

func (e *Entry) complete(r result, shardExpires time.Time) {
	e.Fate = r.Fate
	e.Successor = r.Successor
	e.Action = cmp.Or(r.Action, e.Action)
	e.Time = cmp.Or(r.Time, e.Time)
	e.Expires = cmp.Or(r.Expires, shardExpires)
}
