package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Entries are written once there are so many, or they are so large. That bounds the memory, and a shard's results.
const (
	entriesPerShard = 1000
	bytesPerShard   = 2 << 20
)

// sweep writes the shards that share one ID.
type sweep struct {
	*Store
	id      string
	time    time.Time
	entries int
	shards  []*savedShard
	// unsaved has the entries that wait for their shard, those of policies apart.
	unsaved map[bool]*pending
	// losses is by the IDs of their entries.
	losses map[string]*stale.Loss
	// err is why a shard was refused. No other is tried then.
	err error
}

type pending struct {
	entries []Entry
	bytes   int
}

// savedShard is what is remembered of a shard until it is settled.
type savedShard struct {
	// configMaps ends with the one that has the results.
	configMaps []*kube.Meta
	ids        []string
}

func (s *Store) newSweep() *sweep {
	return &sweep{
		Store:   s,
		id:      rand.String(8),
		time:    s.now(),
		unsaved: map[bool]*pending{true: {}, false: {}},
		losses:  map[string]*stale.Loss{},
	}
}

// Save implements stale.History. It leaves Secrets out, since whoever may read a ConfigMap may not read those.
func (s *Store) Save(ctx context.Context, losses []*stale.Loss) (settle func(context.Context) error) {
	byCollection := map[*kube.Collection][]*stale.Loss{}
	for _, loss := range losses {
		collection := loss.Object.Collection
		if isSecret := collection.Group == "" && collection.Kind == "Secret"; !isSecret {
			byCollection[collection] = append(byCollection[collection], loss)
		}
	}
	s.forgetOldClusterIPs()
	sw := s.newSweep()
	for collection, losses := range byCollection {
		sw.read(ctx, collection, losses)
	}
	sw.flush(ctx, true)
	sw.flush(ctx, false)
	return sw.settle
}

// read saves the objects of one collection. One that is gone or replaced needs no entry: its write will not be made.
func (sw *sweep) read(ctx context.Context, collection *kube.Collection, losses []*stale.Loss) {
	unread := make(map[*kube.Meta]*stale.Loss, len(losses))
	for _, loss := range losses {
		unread[loss.Object] = loss
	}
	err := kube.Retry(ctx, func() error {
		version, err := collection.ServedVersion(ctx)
		if err != nil {
			return err
		}
		apiVersion := schema.GroupVersion{Group: collection.Group, Version: version}.String()
		objects := slices.Collect(maps.Keys(unread))
		return collection.ReadByName(ctx, objects, func(wanted, found *kube.Meta, raw []byte) error {
			if wanted.UID == found.UID {
				sw.add(ctx, unread[wanted], entryOf(found, apiVersion, raw))
			}
			delete(unread, wanted)
			return nil
		})
	})
	if err != nil {
		for _, loss := range unread {
			loss.Err = notSaved(err)
		}
	}
}

func notSaved(err error) error {
	return fmt.Errorf("it is left as it is, since it cannot be saved in the history: %w", err)
}

func entryOf(object *kube.Meta, apiVersion string, raw []byte) Entry {
	return Entry{
		Cluster:    object.Collection.Cluster.Name,
		APIVersion: apiVersion,
		Resource:   object.Collection.Plural,
		Kind:       object.Collection.Kind,
		Namespace:  object.Namespace,
		Name:       object.Name,
		UID:        object.UID,
		Version:    object.ResourceVersion,
		Object:     raw,
	}
}

func (sw *sweep) nextID() string {
	sw.entries++
	return sw.id + "-" + strconv.Itoa(sw.entries)
}

func (sw *sweep) add(ctx context.Context, loss *stale.Loss, entry Entry) {
	entry.ID = sw.nextID()
	entry.Time = sw.time
	entry.Action = Deleted
	if loss.IsOverwrite {
		entry.Action = Overwritten
	}
	entry.Rule = loss.Rule
	entry.Reason = loss.Reason
	entry.Message = loss.Message
	entry.By = whoRuns()
	sw.losses[entry.ID] = loss
	sw.noteClusterIP(&entry)

	isPolicy := antrea.HoldsPolicy(entry.Kind, entry.Object)
	unsaved := sw.unsaved[isPolicy]
	unsaved.entries = append(unsaved.entries, entry)
	unsaved.bytes += len(entry.Object)
	if len(unsaved.entries) >= entriesPerShard || unsaved.bytes >= bytesPerShard {
		sw.flush(ctx, isPolicy)
	}
}

func (sw *sweep) flush(ctx context.Context, ofPolicies bool) {
	entries := sw.unsaved[ofPolicies].entries
	sw.unsaved[ofPolicies] = &pending{}
	if sw.err == nil {
		sw.err = sw.write(ctx, entries, ofPolicies, map[string]string{
			expiresAnnotation:   sw.time.Add(sw.keep).Format(time.RFC3339),
			unsettledAnnotation: "true",
		})
	}
	if sw.err != nil {
		for _, entry := range entries {
			sw.losses[entry.ID].Err = notSaved(sw.err)
		}
	}
}

func (sw *sweep) write(ctx context.Context, entries []Entry, ofPolicies bool, annotations map[string]string) error {
	shards, err := store.Pack(entries)
	if err != nil {
		return err
	}
	labels := map[string]string{namespaceLabel: sw.namespace, roleLabel: sw.role}
	if ofPolicies {
		labels[policiesLabel] = "true"
	}
	for _, shard := range shards {
		saved := &savedShard{}
		meta := metav1.ObjectMeta{Name: namePrefix + shard.Entries[0].ID, Labels: labels, Annotations: annotations}
		for _, configMap := range encode(meta, shard.Packed) {
			created, err := sw.state.CreateIfRoom(ctx, configMap)
			if errors.Is(err, kube.ErrExists) { // the reply to an earlier try was lost
				created, err = new(sw.state.ConfigMaps()).Current(ctx, sw.state.Namespace, configMap.Name)
			}
			if err != nil || created == nil {
				return cmp.Or(err, kube.ErrChanged)
			}
			saved.configMaps = append(saved.configMaps, created)
		}
		for _, entry := range shard.Entries {
			saved.ids = append(saved.ids, entry.ID)
		}
		sw.shards = append(sw.shards, saved)
		sw.pruning.add(len(shard.Packed))
	}
	return nil
}

// settle gives each shard its results, or deletes it if none of its writes was made.
func (sw *sweep) settle(ctx context.Context) error {
	var errs []error
	for _, shard := range sw.shards {
		known := results{}
		wrote, isSettled := false, true
		for _, id := range shard.ids {
			loss := sw.losses[id]
			if loss.Fate != stale.FateUnknown {
				known[id] = result{Fate: loss.Fate, Successor: loss.Successor}
			}
			wrote = wrote || loss.Fate != stale.FateUnwritten
			isSettled = isSettled && (loss.Fate == stale.FateWritten || loss.Fate == stale.FateUnwritten)
		}
		annotations := map[string]*string{}
		if isSettled {
			annotations[unsettledAnnotation] = nil
		}
		if wrote {
			errs = append(errs, putResults(ctx, shard.configMaps[len(shard.configMaps)-1], known, annotations))
		} else {
			errs = append(errs, drop(ctx, shard.configMaps))
		}
	}
	return errors.Join(errs...)
}

// putResults also sets the annotations, and removes those that are nil.
func putResults(ctx context.Context, head *kube.Meta, known results, annotations map[string]*string) error {
	text, err := json.Marshal(known)
	if err != nil {
		return err
	}
	var change struct {
		Metadata struct {
			Annotations map[string]*string `json:"annotations,omitempty"`
		} `json:"metadata"`
		Data map[string]string `json:"data"`
	}
	change.Metadata.Annotations = annotations
	change.Data = map[string]string{resultsKey: string(text)}
	return kube.Retry(ctx, func() error {
		_, err := kube.Patch(ctx, head, change)
		return err
	})
}

// drop takes the ConfigMaps of one shard. It deletes the last one first, since readers go by that.
func drop(ctx context.Context, configMaps []*kube.Meta) error {
	for _, configMap := range slices.Backward(configMaps) {
		if err := kube.Retry(ctx, func() error { return configMap.Delete(ctx) }); err != nil {
			return err
		}
	}
	return nil
}
