package history

import (
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file has what it takes to make an object again that was deleted just as its source came back.

// Unsettled implements stale.History.
func (s *Store) Unsettled(ctx context.Context) (objects []stale.ObjectName, _ error) {
	shards, err := s.listOwn(ctx)
	if err != nil {
		return nil, err
	}
	since := s.now().Add(-stale.HealingTime)
	mayNeedHealing := func(shard *shard) bool { return shard.isUnsettled && shard.created.After(since) }
	if !slices.ContainsFunc(shards, mayNeedHealing) {
		return nil, nil
	}
	// A shard that is damaged must not block the others. mcgc history reports it.
	_, err = s.Read(ctx, Query{Since: since}, func(entry *Entry) {
		if entry.Fate != stale.FateWritten && entry.Action != InForce && entry.Time.After(since) {
			objects = append(objects, entry.ObjectName())
			s.noteClusterIP(entry)
		}
	})
	return objects, err
}

// ObjectName names the entry's object as the engine does.
func (e *Entry) ObjectName() stale.ObjectName {
	return stale.ObjectName{Cluster: e.Cluster, Kind: e.Kind, Namespace: e.Namespace, Name: e.Name}
}

type savedIP struct {
	address string
	saved   time.Time
}

// ClusterIP returns that of a Service which was deleted in the last minutes, or "". It does no I/O.
func (s *Store) ClusterIP(namespace, name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	ip := s.clusterIPs[types.NamespacedName{Namespace: namespace, Name: name}]
	if time.Since(ip.saved) >= stale.HealingTime {
		return ""
	}
	return ip.address
}

// noteClusterIP passes over a Service that a repair overwrites, since its address may be what is wrong with it.
func (s *Store) noteClusterIP(entry *Entry) {
	if entry.Kind != "Service" || entry.Action != Deleted {
		return
	}
	var service struct {
		Spec struct {
			ClusterIP string `json:"clusterIP"`
		} `json:"spec"`
	}
	if fastjson.Unmarshal(entry.Object, &service) != nil || service.Spec.ClusterIP == corev1.ClusterIPNone {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	name := types.NamespacedName{Namespace: entry.Namespace, Name: entry.Name}
	s.clusterIPs[name] = savedIP{service.Spec.ClusterIP, time.Now()}
}

func (s *Store) forgetOldClusterIPs() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.clusterIPs, func(_ types.NamespacedName, ip savedIP) bool {
		return time.Since(ip.saved) >= stale.HealingTime
	})
}
