package past

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/state/history"
	"github.com/multicluster-gc/mcgc/internal/state/park"
	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Writes counts the objects that Apply would write.
func (u *Undo) Writes() (writes int) {
	for _, step := range u.Steps {
		if step.writes() {
			writes++
		}
	}
	return writes
}

// Rights returns what that takes.
func (u *Undo) Rights() (rights []kube.Right) {
	parkings := map[*survey.Leader]bool{}
	for _, step := range u.Steps {
		l := step.entry.Source.set.Leader
		switch {
		case step.Outcome == WouldPark && !parkings[l]:
			parkings[l] = true
			rights = append(rights, new(stateOf(l).ConfigMaps()).Rights("create", "delete")...)
		case step.Outcome != WouldRestore:
		case step.present == nil:
			rights = append(rights, step.collection.Rights("create")...)
		case step.wasReplaced():
			rights = append(rights, step.collection.Rights("delete", "create")...)
		default:
			rights = append(rights, step.collection.Rights("patch")...)
		}
	}
	return rights
}

func stateOf(l *survey.Leader) *store.Store {
	return &store.Store{Cluster: l.Cluster, Namespace: l.Place.StateNamespace}
}

// wasReplaced is true of an object that a repair has made anew, since no patch could change it.
func (s *Step) wasReplaced() bool { return s.present != nil && s.present.UID != s.entry.saved.UID }

// Apply makes the writes, and gives each step its outcome. One that fails stops no other.
func (u *Undo) Apply(ctx context.Context) {
	addresses := &newAddresses{}
	for stage := range 2 {
		var writes errgroup.Group
		writes.SetLimit(stale.DefaultConcurrency)
		for _, step := range u.Steps {
			if step.Outcome == WouldRestore && step.stage() == stage {
				writes.Go(func() error {
					step.end(Restored, step.restore(ctx, addresses))
					return nil
				})
			}
		}
		_ = writes.Wait() // the steps have the errors
	}
	u.park(ctx)
}

func (s *Step) end(outcome Outcome, err error) {
	s.Outcome = outcome
	if err != nil {
		s.Outcome = Failed
		s.Message = err.Error()
	}
}

// newAddresses has the ClusterIPs of the Services that could not have their old ones, for their ServiceImports.
type newAddresses struct{ sync.Map }

type serviceOn struct {
	source *Source
	types.NamespacedName
}

func (s *Step) restore(ctx context.Context, addresses *newAddresses) error {
	object := s.content.DeepCopy()
	if s.Keep {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{kube.KeepMark: "true"}))
	}
	service := serviceOn{s.entry.Source, subjectOf(&s.entry.saved)}
	if address, isNew := addresses.Load(service); isNew && s.Kind == "ServiceImport" {
		_ = unstructured.SetNestedStringSlice(object.Object, []string{address.(string)}, "spec", "ips") // it has a spec
	}
	if s.present != nil && !s.wasReplaced() {
		return s.overwrite(ctx, object)
	}
	if s.wasReplaced() {
		if err := kube.Retry(ctx, func() error { return s.present.Delete(ctx) }); err != nil {
			return err
		}
	}

	_, err := s.create(ctx, object)
	if s.Kind != "Service" || !apierrors.IsInvalid(err) {
		return err
	}
	stored, err := s.create(ctx, withoutAddress(object))
	if err == nil {
		addresses.Store(service, clusterIPOf(stored))
		s.Message = "its ClusterIP " + clusterIPOf(object) + " is taken, so it has " + clusterIPOf(stored)
	}
	return err
}

func clusterIPOf(service *unstructured.Unstructured) string {
	address, _, _ := unstructured.NestedString(service.Object, "spec", "clusterIP")
	return address
}

// create returns what the server has. An object that is there by now is no failure if it has the same content,
// since the reply to an earlier try may have been lost.
func (s *Step) create(ctx context.Context, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	var stored []byte
	err := kube.Retry(ctx, func() (err error) {
		stored, err = kube.Ensure(ctx, s.collection, object)
		if errors.Is(err, kube.ErrExists) || apierrors.IsInvalid(err) {
			if existing, getErr := s.collection.Get(ctx, s.Namespace, s.Name); getErr == nil {
				stored, err = existing, nil
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return verified(stored, object)
}

func verified(stored []byte, wanted *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	content, err := history.Content(stored)
	if err != nil {
		return nil, err
	}
	sent := wanted.DeepCopy()
	delete(sent.Object, "apiVersion")
	delete(sent.Object, "kind")
	if !isSameButForAddress(content, sent) {
		return nil, errors.New("the server has something else under that name now: " +
			"someone has made it meanwhile, or a CRD or an admission webhook has changed it")
	}
	return content, nil
}

func (s *Step) overwrite(ctx context.Context, object *unstructured.Unstructured) error {
	current, err := history.Content(s.present.raw)
	if err != nil {
		return err
	}
	object.SetFinalizers(current.GetFinalizers())
	from, _ := json.Marshal(current.Object) // both have been decoded before
	to, _ := json.Marshal(object.Object)
	patch, err := jsonpatch.CreateMergePatch(from, to)
	if err != nil {
		return err
	}
	var stored []byte
	err = kube.Retry(ctx, func() (err error) {
		stored, err = kube.Patch(ctx, s.present.Meta, json.RawMessage(patch))
		return err
	})
	if err == nil {
		_, err = verified(stored, object)
	}
	return err
}

// park stores each silent member's exports at once.
func (u *Undo) park(ctx context.Context) {
	type member struct {
		leader *survey.Leader
		exporter
	}
	byMember := map[member][]*Step{}
	for _, step := range u.Steps {
		if step.Outcome == WouldPark {
			m := member{step.entry.Source.set.Leader, *step.exporter}
			byMember[m] = append(byMember[m], step)
		}
	}
	for m, steps := range byMember {
		err := parkExports(ctx, m.leader, m.exporter, steps)
		for _, step := range steps {
			step.end(Parked, err)
		}
	}
}

func parkExports(ctx context.Context, l *survey.Leader, of exporter, steps []*Step) error {
	parking := park.NewStore(stateOf(l), l.Namespace)
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{parking.Shards.Collection})
	if err := view.Err(parking.Shards.Collection); err != nil {
		return err
	}
	now := l.Cluster.Now().UTC()
	parked, err := parking.Open(of.id, parking.ByMember(view)[of.id], now)
	if err != nil {
		return err
	}
	times := park.Times{
		LastHeard: of.lastHeard.UTC(),
		ParkedAt:  now,
		Expires:   now.Add(leader.DefaultParkFor).Truncate(time.Second),
	}
	for _, step := range steps {
		export, _ := json.Marshal(step.content.Object) // it has been decoded before
		if err := parked.Add(export, times); err != nil {
			return fmt.Errorf("%s is no export that member %s could have made", step.Object(), of.id)
		}
	}
	return parked.Save(ctx)
}
