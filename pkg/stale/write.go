package stale

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Write is one change to one object. Delete, Release, Create, Patch and Replace make them.
type Write struct {
	// Object is the object as it was judged.
	Object *kube.Meta
	// Wait, if set, says why the write cannot be made yet. It is only reported.
	Wait string
	// Needs, if set, is the Object of a write in an earlier step that must have been made.
	Needs *kube.Meta
	// Takes, if set, is an object that the server deletes along with this one, and that no other write saves.
	Takes *kube.Meta
	// MayBeDenied makes an admission webhook's "no" a reason to wait, not a failure.
	MayBeDenied bool
	// Verify, if set, gets the JSON of the object as the server has stored it, and words how that
	// differs from the goal. Unless the answer is empty, the write has failed with reason NotStored.
	Verify func(stored []byte) string

	verb       verb
	finalizers []string
	// submit makes a create, a patch or a replacement, and returns what the server has stored.
	submit func(context.Context) ([]byte, error)
	// rehearse, if set, must succeed before the write is made.
	rehearse func(context.Context) error
	// loss is set if the history saves the object first.
	loss *Loss
}

type verb uint8

const (
	deleting verb = iota + 1
	releasing
	creating
	patching
	replacing
)

// Delete deletes each object at exactly the version that was judged.
func Delete(objects ...*kube.Meta) []Write {
	writes := make([]Write, len(objects))
	for i, object := range objects {
		writes[i] = Write{Object: object, verb: deleting}
	}
	return writes
}

// Release removes the finalizers from each object, which is terminating, or
// is deleted by an earlier step.
func Release(finalizers []string, objects ...*kube.Meta) []Write {
	writes := make([]Write, len(objects))
	for i, object := range objects {
		writes[i] = Write{Object: object, verb: releasing, finalizers: finalizers}
	}
	return writes
}

// Create creates the object, unless one of its name exists and is not terminating.
func Create[T metav1.Object](collection *kube.Collection, object T) Write {
	namespace := cmp.Or(object.GetNamespace(), collection.Namespace)
	meta := &kube.Meta{Collection: collection, Namespace: namespace, Name: object.GetName()}
	return Write{Object: meta, verb: creating, submit: func(ctx context.Context) ([]byte, error) {
		return kube.Ensure(ctx, collection, object)
	}}
}

// CreateOr is Create. If the server finds the object invalid, as when its address is taken, it creates the fallback.
func CreateOr[T metav1.Object](collection *kube.Collection, object, fallback T) Write {
	write := Create(collection, object)
	write.submit = func(ctx context.Context) ([]byte, error) {
		stored, err := kube.Ensure(ctx, collection, object)
		if apierrors.IsInvalid(err) {
			return kube.Ensure(ctx, collection, fallback)
		}
		return stored, err
	}
	return write
}

// Patch applies the JSON of change, as a merge patch, to exactly the version that was judged.
func Patch[T any](object *kube.Meta, change T) Write {
	return Write{Object: object, verb: patching, submit: func(ctx context.Context) ([]byte, error) {
		return kube.Patch(ctx, object, change)
	}}
}

// Replace deletes the object at exactly the version that was judged, and creates its successor.
// It deletes nothing unless the server accepts that create in a dry run.
func Replace[T metav1.Object](object *kube.Meta, successor T) Write {
	write := Write{Object: object, verb: replacing}
	write.rehearse = func(ctx context.Context) error {
		if err := kube.TryCreate(ctx, object.Collection, successor); err != nil {
			return fmt.Errorf("it stays, since it could not be made anew: %w", err)
		}
		return nil
	}
	write.submit = func(ctx context.Context) ([]byte, error) {
		if err := object.Delete(ctx); err != nil {
			return nil, err
		}
		return kube.Ensure(ctx, object.Collection, successor)
	}
	return write
}

// send returns what the server has stored for a create, a patch or a replacement.
func (w *Write) send(ctx context.Context) (stored []byte, err error) {
	switch w.verb {
	case deleting:
		return nil, w.Object.Delete(ctx)
	case releasing:
		return nil, w.Object.Release(ctx, w.finalizers)
	case creating, patching, replacing:
		stored, err = w.submit(ctx)
		if err != nil {
			return nil, err
		}
		return stored, w.verify(stored)
	}
	return nil, errors.New("its rule made the write without Delete, Release, Create, Patch or Replace")
}

// Verbs returns the API's verbs for the requests that the write makes, as RBAC names them.
func (w *Write) Verbs() []string {
	switch w.verb {
	case deleting:
		return []string{"delete"}
	case creating:
		return []string{"create"}
	case replacing:
		return []string{"delete", "create"}
	}
	return []string{"patch"}
}

// onlyDeletes reports whether the write deletes its object, and makes no other in its place.
func (w *Write) onlyDeletes() bool { return w.verb == deleting }

// OnlyCreates reports whether the write makes an object where there is none.
func (w *Write) OnlyCreates() bool { return w.verb == creating }

func (w *Write) deletes() bool { return w.verb == deleting || w.verb == releasing }

// destroys reports whether the object loses its UID by the write.
func (w *Write) destroys() bool { return w.deletes() || w.verb == replacing }

func (w *Write) isReady() bool { return w.Wait == "" }

func (w *Write) needsBackup() bool {
	return w.verb == patching || w.verb == replacing || w.verb == deleting && w.applies()
}

// lacksCollection is true of a write that could neither be sent nor reported.
func (w *Write) lacksCollection() bool {
	return w.Object == nil || !kube.Writable(w.Object.Collection)
}

// applies is false for a write that would only touch a terminating object again.
func (w *Write) applies() bool { return w.verb == releasing || !w.Object.Terminating() }

// reported is false for a release whose object has its finding from the delete before it.
func (w *Write) reported() bool { return w.verb != releasing || w.Object.Terminating() }

// removes reports whether the object is gone after the write.
func (w *Write) removes() bool {
	return w.deletes() && len(w.Object.FinalizersBeyond(w.finalizers)) == 0
}

// What can become of a write, other than success or a failed request.
var (
	errSpared     = errors.New("its source changed during the sweep")
	errGoalMoved  = errors.New("its source moved on during the sweep")
	errNotReached = errors.New("it waits for an earlier step")
	errDenied     = errors.New("an admission webhook has denied it")
	errOvertaken  = errors.New("it was deleted just as its source came back, so it is to be made again")
	errNeedless   = kube.ErrExists
)

type (
	// unproven is the error of a write whose rule has lost its proof.
	unproven struct{ error }
	// waiting is the error of a write that must wait for another object.
	waiting struct{ error }
)

// write makes one create, patch or delete of a step. Made has the objects that the earlier steps have written.
func (a *attempt) write(ctx context.Context, w *Write, made sets.Set[*kube.Meta]) error {
	switch {
	case !w.applies():
		return errNeedless
	case !w.isReady():
		return waiting{errors.New(w.Wait)}
	case w.Needs != nil && !made.Has(w.Needs):
		return waiting{fmt.Errorf("it waits for %s", w.Needs)}
	case a.batch.DryRun:
		return a.consult(ctx)
	}

	// The watches are consulted before each request.
	consult := func() error { return a.consult(ctx) }
	send := func(do func(context.Context) error) error {
		return a.lane.limits.Send(ctx, consult, func() error { return do(a.batch.requests) })
	}
	if w.rehearse != nil {
		if err := kube.Retry(ctx, func() error { return send(w.rehearse) }); err != nil {
			return err
		}
	}

	var failure error
	err := kube.Retry(ctx, func() error {
		err := send(func(ctx context.Context) error {
			stored, err := w.send(ctx)
			if stored != nil && w.loss != nil {
				w.loss.Successor = a.batch.history.Fingerprint(stored)
			}
			return err
		})
		switch {
		case w.MayBeDenied && kube.IsDenied(err):
			return errDenied
		case errors.Is(err, kube.ErrTerminating):
			return waiting{err}
		case isFailure(err) && !apierrors.IsTooManyRequests(err):
			failure = err
		}
		return err
	})
	switch {
	case err == nil:
		a.tellOfWrite(w)
	case !errors.Is(err, errNeedless):
		// A request that failed may still have taken effect, so that outweighs a later reason not to try.
		return cmp.Or(failure, err)
	}
	return err
}

// tellOfWrite logs a write as soon as it is made.
func (a *attempt) tellOfWrite(w *Write) {
	leavesFinalizers := w.verb == releasing && !w.removes()
	if !w.reported() || leavesFinalizers {
		return
	}
	b := a.batch
	done := a.finding(w.Object, a.rule.wording(w).done, a.Reason, a.Message)
	log := b.Log
	if a.Spec != "" {
		log = log.WithValues("spec", display.Text(a.Spec))
	}
	if done.Changes != nil {
		log = log.WithValues("changes", display.Text(strings.Join(done.Changes.Lines(), "; ")))
	}
	title := strings.ToUpper(string(done.Outcome[:1])) + string(done.Outcome[1:])
	log.Info(title, "rule", done.Rule, "cluster", done.Cluster, "kind", done.Kind, "namespace", done.Namespace,
		"name", done.Name, "uid", done.UID, "reason", done.Reason, "why", display.Text(done.Message))

	a.lane.writers.telling.Lock()
	defer a.lane.writers.telling.Unlock()
	if b.Wrote != nil {
		b.Wrote(done)
	}
	if b.Progress != nil && w.deletes() {
		b.deleted++
		b.Progress(fmt.Sprintf("deleted %d of %d", b.deleted, b.toDelete))
	}
}
