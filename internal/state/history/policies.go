package history

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Antrea deletes some policies by itself, so a member's controller saves each version while it is in force.

// ReasonObserved is that of a policy's version which mcgc has seen in force.
const ReasonObserved = "Observed"

type policyVersion struct {
	uid    types.UID
	digest string
}

func versionOf(policy *antrea.Local) policyVersion {
	return policyVersion{policy.UID, policy.Policy.Version}
}

func versionsOf(policies []*antrea.Local) sets.Set[policyVersion] {
	versions := make(sets.Set[policyVersion], len(policies))
	for _, policy := range policies {
		versions.Insert(versionOf(policy))
	}
	return versions
}

type policyVersions struct {
	// following lets one goroutine at a time write.
	following sync.Mutex
	// saved has the versions that the shards have as in force. It is nil until they have been read.
	saved atomic.Pointer[sets.Set[policyVersion]]
}

// HasPolicies reports whether exactly these are known to be saved as in force. It does no I/O.
func (s *Store) HasPolicies(inForce []*antrea.Local) bool {
	saved := s.policies.saved.Load()
	return saved != nil && saved.Equal(versionsOf(inForce))
}

// FollowPolicies saves the versions that are new, and then starts the time of those that are no longer in force.
func (s *Store) FollowPolicies(ctx context.Context, inForce []*antrea.Local) error {
	s.policies.following.Lock()
	defer s.policies.following.Unlock()
	current := versionsOf(inForce)
	present := sets.New[string]()
	for _, policy := range inForce {
		present.Insert(policy.Name)
	}

	saved := sets.New[policyVersion]()
	var ends []func() error
	// What a damaged shard has is saved again. mcgc history reports the shard.
	_, err := s.readShards(ctx, Query{OnlyPolicies: true}, func(shard *wholeShard, entries []Entry) {
		ended, staying := results{}, 0
		for _, entry := range entries {
			version := policyVersion{entry.UID, entry.Version}
			switch {
			case entry.Action != InForce:
			case current.Has(version):
				saved.Insert(version)
				staying++
			default:
				ended[entry.ID] = s.endOf(present.Has(entry.Name))
			}
		}
		if len(ended) > 0 {
			ends = append(ends, func() error { return s.endVersions(ctx, shard, ended, staying == 0) })
		}
	})
	if err == nil {
		isSaved := func(policy *antrea.Local) bool { return saved.Has(versionOf(policy)) }
		err = s.saveVersions(ctx, slices.DeleteFunc(slices.Clone(inForce), isSaved))
	}
	for i := 0; i < len(ends) && err == nil; i++ {
		err = ends[i]()
	}
	if err != nil {
		return fmt.Errorf("cannot save the policies that are in force in the history: %w", err)
	}
	s.policies.saved.Store(&current)
	return nil
}

func (s *Store) endOf(hasSuccessor bool) result {
	end := result{Fate: stale.FateWritten, Action: Deleted, Time: s.now(), Expires: s.now().Add(s.keep)}
	if hasSuccessor {
		end.Action = Overwritten
	}
	return end
}

func (s *Store) endVersions(ctx context.Context, shard *wholeShard, ended results, areTheLast bool) error {
	known, err := resultsOf(shard.stored)
	if err != nil {
		return err
	}
	maps.Copy(known, ended)
	annotations := map[string]*string{}
	if areTheLast {
		annotations[expiresAnnotation] = new(s.now().Add(s.keep).Format(time.RFC3339))
	}
	return putResults(ctx, &shard.Meta, known, annotations)
}

func (s *Store) saveVersions(ctx context.Context, policies []*antrea.Local) error {
	sw := s.newSweep()
	for some := range slices.Chunk(policies, entriesPerShard) {
		var entries []Entry
		for _, policy := range some {
			entry, err := entryOfVersion(ctx, policy)
			if err != nil {
				return err
			}
			entry.ID = sw.nextID()
			entry.Time = sw.time
			entries = append(entries, entry)
		}
		if err := sw.write(ctx, entries, true, nil); err != nil {
			return err
		}
	}
	return nil
}

// entryOfVersion does not ask the server for the policy, which Antrea may have deleted by now.
func entryOfVersion(ctx context.Context, policy *antrea.Local) (Entry, error) {
	version, err := policy.Collection.ServedVersion(ctx)
	if err != nil {
		return Entry{}, err
	}
	raw, err := json.Marshal(policy.AsImportedPolicy())
	entry := entryOf(&policy.Meta, schema.GroupVersion{Group: policy.Collection.Group, Version: version}.String(), raw)
	entry.Version = policy.Policy.Version
	entry.Action = InForce
	entry.Reason = ReasonObserved
	entry.Message = "this version was in force until then; Antrea ended that, or someone else"
	return entry, err
}
