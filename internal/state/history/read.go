package history

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// shardsPerPage bounds a reply, since each shard may have a MiB.
const shardsPerPage = 50

// Query picks the shards to read. Its zero value picks all.
type Query struct {
	// Sweep is the ID of one, or empty.
	Sweep string
	// Since leaves out the shards that can have nothing from then on.
	Since        time.Time
	OnlyPolicies bool
}

// SweepOf returns the ID of the sweep in an entry's ID. That of a sweep stays as it is.
func SweepOf(id string) string {
	sweep, _, _ := strings.Cut(id, "-")
	return sweep
}

func (q Query) picks(shard *corev1.ConfigMap) bool {
	isOfSweep := q.Sweep == "" || strings.HasPrefix(shard.Name, namePrefix+q.Sweep+"-")
	// A policy's entry gets its time when that version ends, which may be long after its shard was made.
	mayBeRecent := !shard.CreationTimestamp.Time.Before(q.Since) || shard.Labels[policiesLabel] != ""
	return isOfSweep && mayBeRecent
}

type wholeShard struct {
	kube.Meta
	stored *corev1.ConfigMap
}

// Read visits each entry that has not expired, and whose write was made or may have been. An entry's Object must be
// kept no longer than it is needed. Damage says why each shard that cannot be read is left out.
func (s *Store) Read(ctx context.Context, query Query, visit func(*Entry)) (damage []error, _ error) {
	return s.readShards(ctx, query, func(_ *wholeShard, entries []Entry) {
		now := s.now()
		for _, entry := range entries {
			hasExpired := !entry.Expires.IsZero() && !entry.Expires.After(now)
			if !hasExpired && entry.Fate != stale.FateUnwritten {
				visit(&entry)
			}
		}
	})
}

// readShards keeps the shards packed, and unpacks one at a time.
func (s *Store) readShards(
	ctx context.Context, query Query, visit func(*wholeShard, []Entry),
) (damage []error, _ error) {
	configMaps := s.ownConfigMaps()
	configMaps.PageSize = shardsPerPage
	if query.OnlyPolicies {
		configMaps.Selector += "," + policiesLabel
	}
	shards := mirror.Define(configMaps, func(stored *corev1.ConfigMap) *wholeShard {
		return &wholeShard{kube.MetaOf(&stored.ObjectMeta), stored}
	}).Where(func(shard *wholeShard) bool { return query.picks(shard.stored) })
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{shards.Collection})
	if err := view.Err(shards.Collection); err != nil {
		return nil, err
	}

	parts := map[string][]byte{}
	for shard := range shards.All(view) {
		if shard.stored.Annotations[partOfAnnotation] != "" {
			parts[shard.Name] = shard.stored.BinaryData[entriesKey]
		}
	}
	for shard := range shards.All(view) {
		if _, isPart := parts[shard.Name]; isPart {
			continue
		}
		entries, err := decode(shard.stored, parts)
		if err != nil {
			damage = append(damage, fmt.Errorf("cannot read the history in %s: %w", &shard.Meta, err))
			continue
		}
		visit(shard, entries)
	}
	return damage, nil
}

func (s *Store) ownConfigMaps() kube.Collection {
	configMaps := s.state.ConfigMaps()
	configMaps.Selector = namespaceLabel + "=" + s.namespace + "," + roleLabel + "=" + s.role
	return configMaps
}
