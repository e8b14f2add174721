// Package store writes the ConfigMaps in which mcgc keeps its state: parked exports, orders, history and a member's
// memory. It also packs the entries of parking and history into shards.
package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// DefaultNamespace is where the manifests install mcgc.
const DefaultNamespace = "mcgc-system"

const (
	// Kubernetes counts a quota's use again a moment after a delete, so each try to make room ends with a wait.
	quotaRecount    = time.Second
	triesToMakeRoom = 10
)

// Store is the state namespace of one cluster.
type Store struct {
	Cluster   *kube.Cluster
	Namespace string
	// MakeRoom, if set, deletes something that matters less. It reports whether there was anything.
	MakeRoom func(context.Context) (bool, error)

	hasCreatedNamespace atomic.Bool
}

// ConfigMaps returns a collection of all that are in the namespace, to be narrowed and defined.
func (s *Store) ConfigMaps() kube.Collection {
	resource := kube.Core("ConfigMap", "configmaps")
	resource.Advice.Forbidden = "mcgc keeps its state there, so grant that with RBAC; if you have upgraded mcgc, " +
		"upgrade its Helm release, or apply its manifests again"
	return kube.Collection{Resource: resource, Cluster: s.Cluster, Namespace: s.Namespace}
}

// Create is CreateIfRoom for what must be stored: if a quota refuses it, room is made.
func (s *Store) Create(ctx context.Context, configMap *corev1.ConfigMap) (*kube.Meta, error) {
	created, err := s.CreateIfRoom(ctx, configMap)
	hasMadeRoom := false
	for try := 0; try < triesToMakeRoom && kube.IsOverQuota(err) && s.MakeRoom != nil; try++ {
		deleted, roomErr := s.MakeRoom(ctx)
		hasMadeRoom = hasMadeRoom || deleted
		if !hasMadeRoom || !pace.Sleep(ctx, quotaRecount) {
			return nil, errors.Join(err, roomErr)
		}
		created, err = s.CreateIfRoom(ctx, configMap)
	}
	return created, err
}

// CreateIfRoom creates the ConfigMap, and first the namespace if that is missing.
// It returns kube.ErrExists if the name is taken.
func (s *Store) CreateIfRoom(ctx context.Context, configMap *corev1.ConfigMap) (*kube.Meta, error) {
	created, err := s.create(ctx, configMap)
	if !kube.IsNamespaceGone(err) {
		return created, err
	}
	if err := s.createNamespace(ctx); err != nil {
		return nil, fmt.Errorf("namespace %s does not exist; create it, or name another with --state-namespace: %w",
			s.Namespace, err)
	}
	return s.create(ctx, configMap)
}

func (s *Store) create(ctx context.Context, configMap *corev1.ConfigMap) (*kube.Meta, error) {
	configMaps := new(s.ConfigMaps())
	var stored []byte
	err := kube.Retry(ctx, func() (err error) {
		stored, err = kube.Ensure(ctx, configMaps, configMap)
		return err
	})
	if err != nil {
		return nil, err
	}
	return configMaps.MetaIn(stored)
}

func (s *Store) createNamespace(ctx context.Context) error {
	namespaces := &kube.Collection{Resource: kube.Core("Namespace", "namespaces"), Cluster: s.Cluster}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
	err := kube.Retry(ctx, func() error { return kube.Create(ctx, namespaces, namespace) })
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	if err == nil {
		s.hasCreatedNamespace.Store(true)
	}
	return err
}

// Note says that the store has created its namespace. It is empty if it has not.
func (s *Store) Note() string {
	if !s.hasCreatedNamespace.Load() {
		return ""
	}
	return "namespace " + s.Namespace + " was created for mcgc's state, since no controller is installed"
}

// Tell puts that note in a report.
func (s *Store) Tell(sweep *report.Report) {
	if note := s.Note(); note != "" {
		sweep.Note(note)
	}
}
