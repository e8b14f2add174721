package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const (
	// maxBytes is the size, packed, beyond which the oldest shards go early.
	maxBytes = 32 << 20
	// leastAge is how long a shard stays however large the history is. It is also the time between two prunings.
	leastAge = time.Hour
)

// shard is what the metadata says of one.
type shard struct {
	kube.Meta
	// configMaps has its parts, and then itself.
	configMaps []*kube.Meta
	created    time.Time
	// expires is zero while it has a policy that is in force.
	expires                 time.Time
	bytes                   int
	ofPolicies, isUnsettled bool
	partOf                  string
	// isForeign is set if it has a later format, is damaged or is marked to be kept. Such a shard is never deleted.
	isForeign bool
}

func shardOf(full *metav1.ObjectMeta) *shard {
	expires, expiryErr := expiryOf(full)
	bytes, bytesErr := strconv.Atoi(full.Annotations[bytesAnnotation])
	s := &shard{
		Meta:        kube.MetaOf(full),
		created:     full.CreationTimestamp.Time,
		expires:     expires,
		bytes:       bytes,
		ofPolicies:  full.Labels[policiesLabel] != "",
		isUnsettled: full.Annotations[unsettledAnnotation] != "",
		partOf:      full.Annotations[partOfAnnotation],
	}
	isDamaged := expiryErr != nil || bytesErr != nil
	s.isForeign = isDamaged || s.Keep || full.Annotations[versionAnnotation] != formatVersion
	return s
}

// list returns the shards that may be deleted some day, the least valuable first.
func list(ctx context.Context, configMaps kube.Collection) ([]*shard, error) {
	all := mirror.DefineByMetadata(configMaps, shardOf)
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{all.Collection})
	if err := view.Err(all.Collection); err != nil {
		return nil, err
	}
	var shards []*shard
	for each := range all.All(view) {
		if head, isPart := all.Named(view, each.Namespace, each.partOf); isPart {
			head.configMaps = append(head.configMaps, &each.Meta)
			head.bytes += each.bytes
			continue
		}
		if each.partOf != "" { // the run that was writing its shard was killed
			each.expires = each.created.Add(leastAge)
		}
		if !each.isForeign && !each.expires.IsZero() {
			shards = append(shards, each)
		}
	}
	for _, each := range shards {
		each.configMaps = append(each.configMaps, &each.Meta)
	}
	slices.SortStableFunc(shards, compareValue)
	return shards, nil
}

func compareValue(a, b *shard) int {
	switch {
	case a.ofPolicies && !b.ofPolicies:
		return 1
	case b.ofPolicies && !a.ofPolicies:
		return -1
	}
	return cmp.Or(a.expires.Compare(b.expires), a.created.Compare(b.created))
}

// toPrune takes the shards as list returns them.
func toPrune(shards []*shard, now time.Time) (doomed []*shard, bytesLeft int) {
	for _, each := range shards {
		if each.expires.After(now) {
			bytesLeft += each.bytes
		}
	}
	for _, each := range shards {
		switch {
		case !each.expires.After(now):
			doomed = append(doomed, each)
		case bytesLeft > maxBytes && now.Sub(each.created) >= leastAge:
			doomed = append(doomed, each)
			bytesLeft -= each.bytes
		}
	}
	return doomed, bytesLeft
}

// pruning says when the next one is due, so that an idle controller lists the shards only once an hour.
type pruning struct {
	mu sync.Mutex
	// next is by the local clock.
	next  time.Time
	bytes int
}

func (p *pruning) add(bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bytes += bytes
	if p.bytes > maxBytes {
		p.next = time.Time{}
	}
}

// listOwn also works out when the next pruning is due.
func (s *Store) listOwn(ctx context.Context) ([]*shard, error) {
	shards, err := list(ctx, s.ownConfigMaps())
	doomed, bytesLeft := toPrune(shards, s.now())
	s.pruning.mu.Lock()
	defer s.pruning.mu.Unlock()
	s.pruning.bytes = bytesLeft
	if len(doomed) == 0 {
		s.pruning.next = time.Now().Add(leastAge)
	}
	return shards, err
}

// PruneIfDue implements stale.History.
func (s *Store) PruneIfDue() func(context.Context) error {
	s.pruning.mu.Lock()
	defer s.pruning.mu.Unlock()
	if time.Now().Before(s.pruning.next) {
		return nil
	}
	s.pruning.next = time.Now().Add(leastAge)
	return s.prune
}

func (s *Store) prune(ctx context.Context) error {
	shards, err := s.listOwn(ctx)
	errs := []error{err}
	doomed, _ := toPrune(shards, s.now())
	for _, each := range doomed {
		errs = append(errs, drop(ctx, each.configMaps))
	}
	return errors.Join(errs...)
}

// MakeRoom is for store.Store. It deletes the least valuable shard of any role, since all share the quota.
// It leaves those whose writes may be under way.
func (s *Store) MakeRoom(ctx context.Context) (bool, error) {
	configMaps := s.state.ConfigMaps()
	configMaps.Selector = namespaceLabel
	shards, err := list(ctx, configMaps)
	for _, each := range shards {
		isInUse := (each.isUnsettled || each.partOf != "") && s.now().Sub(each.created) < stale.HealingTime
		if !isInUse {
			return true, drop(ctx, each.configMaps)
		}
	}
	return false, err
}
