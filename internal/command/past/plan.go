package past

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/history"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Outcome is what an undo does with one object.
type Outcome string

// The outcomes.
const (
	WouldRestore Outcome = "would-restore"
	Restored     Outcome = "restored"
	WouldPark    Outcome = "would-park"
	Parked       Outcome = "parked"
	// Unchanged is for an object that is back already, and Skipped for an announce.
	Unchanged Outcome = "unchanged"
	Skipped   Outcome = "skipped"
	Failed    Outcome = "failed"
)

// Step is the undo of one entry.
type Step struct {
	ID        string  `json:"id"`
	Cluster   string  `json:"cluster"`
	Kind      string  `json:"kind"`
	Namespace string  `json:"namespace"`
	Name      string  `json:"name"`
	Outcome   Outcome `json:"outcome"`
	// Keep is set if the object gets a keep mark.
	Keep    bool   `json:"keep,omitempty"`
	Message string `json:"message,omitempty"`

	entry      *Entry
	collection *kube.Collection
	// content is what the object is to have, and present is nil if there is none now.
	content *unstructured.Unstructured
	present *present
	// exporter is the member of an export that is to be parked.
	exporter *exporter
}

// Object names the step's object, as in "Service shop/antrea-mc-web".
func (s *Step) Object() string { return s.entry.Object() }

func (s *Step) writes() bool { return s.Outcome == WouldRestore || s.Outcome == WouldPark }

// Undo is what some IDs come to.
type Undo struct {
	Steps []*Step
}

// Plan finds out what to write. It returns an error that names the cause and the fix if any of it cannot be done.
// RoleOf returns the role that would judge a source's objects.
func Plan(
	ctx context.Context, sources []*Source, ids []string, roleOf func(*Source) (stale.Role, error),
) (*Undo, error) {
	entries, err := choose(ctx, sources, ids)
	if err != nil {
		return nil, err
	}
	undo := &Undo{}
	for _, source := range sources {
		isOfOther := func(e *Entry) bool { return e.Source != source }
		steps, err := source.plan(ctx, slices.DeleteFunc(slices.Clone(entries), isOfOther))
		if err == nil && slices.ContainsFunc(steps, func(s *Step) bool { return s.Outcome == WouldRestore }) {
			err = source.markWhatIsStale(ctx, steps, roleOf)
		}
		if err != nil {
			return nil, fmt.Errorf("on %s: %w", source.Name, err)
		}
		undo.Steps = append(undo.Steps, steps...)
	}
	return undo, nil
}

func (s *Source) plan(ctx context.Context, entries []*Entry) (steps []*Step, _ error) {
	if slices.ContainsFunc(entries, func(e *Entry) bool { return s.clusterOf(e) == nil }) {
		return nil, errors.New("its exports belong on the leader, which cannot be reached; " +
			"add the leader's context to --contexts")
	}
	present, err := s.readPresent(ctx, entries)
	if err != nil {
		return nil, err
	}
	for collection, entries := range s.collections(entries) {
		for _, e := range entries {
			step, err := newStep(e, collection, present[e])
			if err != nil {
				return nil, err
			}
			steps = append(steps, step)
		}
	}
	slices.SortFunc(steps, func(a, b *Step) int {
		return cmp.Or(cmp.Compare(a.stage(), b.stage()), cmp.Compare(a.Object(), b.Object()))
	})
	return steps, cmp.Or(checkNamespaces(ctx, steps), s.parkIfSilent(ctx, steps))
}

func newStep(e *Entry, collection *kube.Collection, now *present) (*Step, error) {
	step := &Step{
		ID:         e.ID,
		Cluster:    e.Cluster,
		Kind:       e.Kind,
		Namespace:  e.Namespace,
		Name:       e.Name,
		Outcome:    WouldRestore,
		entry:      e,
		collection: collection,
		present:    now,
	}
	if e.Kind == antrea.AnnounceKind {
		step.Outcome = Skipped
		step.Message = "only a member makes its announce, and does so by itself"
		return step, nil
	}
	var err error
	step.content, err = contentOf(e.Kind, e.saved.Object)
	if err != nil {
		return nil, fmt.Errorf("the entry %s is damaged: %w", e.ID, err)
	}
	if now == nil {
		return step, nil
	}
	return step, step.compareWithPresent()
}

// contentOf leaves out a drain, which is the leader role's to decide.
func contentOf(kind string, object []byte) (_ *unstructured.Unstructured, err error) {
	if kind == exportKind {
		object, err = antrea.Undrained(object)
	}
	if err != nil {
		return nil, err
	}
	return history.Content(object)
}

const exportKind = "ResourceExport"

// compareWithPresent returns an error unless the object that has the name now may be overwritten, or need not be.
func (s *Step) compareWithPresent() error {
	current, err := contentOf(s.Kind, s.present.raw)
	if err != nil {
		return err
	}
	asWritten, _ := history.Content(s.present.raw) // it has just been decoded
	successor := s.entry.saved.Successor
	isBack := history.FingerprintOf(current) == history.FingerprintOf(s.content)
	if successor == "" && s.entry.Action == history.Deleted {
		isBack = isSameButForAddress(current, s.content)
	}
	const fix = "to have the old one in its place, delete it, and run this again"
	switch {
	case s.present.Terminating():
		return fmt.Errorf("%s is still terminating; run this again once it is gone", s.Object())
	case isBack:
		s.Outcome = Unchanged
		s.Message = "it is as it was"
	case successor != "" && history.FingerprintOf(asWritten) == successor:
	case s.entry.Action == history.Deleted:
		return fmt.Errorf("another object has taken the name of %s; %s", s.Object(), fix)
	case successor == "":
		return fmt.Errorf("it is not known whether %s has changed since it was overwritten; %s", s.Object(), fix)
	default:
		return fmt.Errorf("%s has changed since it was overwritten; %s", s.Object(), fix)
	}
	return nil
}

// addressFields are those of a Service and a ServiceImport that an undo changes if the ClusterIP is taken.
var addressFields = []string{"clusterIP", "clusterIPs", "ips"}

func withoutAddress(object *unstructured.Unstructured) *unstructured.Unstructured {
	bare := object.DeepCopy()
	for _, field := range addressFields {
		unstructured.RemoveNestedField(bare.Object, "spec", field)
	}
	return bare
}

// isSameButForAddress also passes over the mark of an export that the leader role has put back.
func isSameButForAddress(a, b *unstructured.Unstructured) bool {
	fingerprint := func(object *unstructured.Unstructured) string {
		bare := withoutAddress(object)
		unstructured.RemoveNestedField(bare.Object, "metadata", "annotations", antrea.RestoredMark)
		return history.FingerprintOf(bare)
	}
	return fingerprint(a) == fingerprint(b)
}

// stage puts a Service before the objects that need its address or its keep mark. Antrea merges an Endpoints export
// only after its Service's.
func (s *Step) stage() int {
	if s.content == nil {
		return 0
	}
	exported, _, _ := unstructured.NestedString(s.content.Object, "spec", "kind")
	if s.Kind == "ServiceImport" || s.Kind == "Endpoints" || antrea.Kind(exported) == antrea.KindEndpoints {
		return 1
	}
	return 0
}

// checkNamespaces passes over the cluster whose Namespaces may not be listed, as the leader for a member's token.
func checkNamespaces(ctx context.Context, steps []*Step) error {
	needed := map[*kube.Cluster]sets.Set[string]{}
	for _, step := range steps {
		if cluster := step.collection.Cluster; step.writes() && step.Namespace != "" {
			needed[cluster] = sets.New(step.Namespace).Union(needed[cluster])
		}
	}
	for cluster, names := range needed {
		namespaces := antrea.Namespaces(cluster)
		view := mirror.Direct{}.Read(ctx, []*kube.Collection{namespaces.Collection})
		if view.Forbidden(namespaces.Collection) {
			continue
		}
		if err := view.Err(namespaces.Collection); err != nil {
			return err
		}
		for namespace := range namespaces.All(view) {
			if !namespace.Terminating() {
				names.Delete(namespace.Name)
			}
		}
		if len(names) > 0 {
			gone := display.FirstFew(sets.List(names), 5)
			return fmt.Errorf("namespace %s is gone; create it, and run this again", gone)
		}
	}
	return nil
}

// exporter is a member that the leader does not hear.
type exporter struct {
	id        string
	lastHeard time.Time
}

// parkIfSilent keeps a member that may be dead from getting traffic again.
func (s *Source) parkIfSilent(ctx context.Context, steps []*Step) error {
	isNewExport := func(step *Step) bool { return step.Kind == exportKind && step.writes() && step.present == nil }
	if !slices.ContainsFunc(steps, isNewExport) {
		return nil
	}
	l := s.set.Leader
	announces := antrea.Announces(l.Cluster, l.Namespace)
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{announces.Collection})
	if err := view.Err(announces.Collection); err != nil {
		return err
	}
	_ = l.Cluster.AskVersion(ctx) // without it, the members' own stamps count
	lastHeard := map[string]time.Time{}
	for announce := range announces.All(view) {
		if !announce.Terminating() {
			lastHeard[announce.ClusterID] = heartbeat.Later(lastHeard[announce.ClusterID], announce.LastSignOfLife())
		}
	}

	for _, step := range steps {
		if !isNewExport(step) {
			continue
		}
		id, _, _ := unstructured.NestedString(step.content.Object, "spec", "clusterID")
		if heartbeat.IsHeard(l.Cluster.Now().Sub(lastHeard[id])) {
			continue
		}
		if l.ViaMember != nil {
			return fmt.Errorf("the leader does not hear %s, so its exports are to be parked there; "+
				"add the leader's context to --contexts", id)
		}
		step.Outcome = WouldPark
		step.Message = "member " + id + " is silent, so the leader role puts it back once that is heard"
		step.exporter = &exporter{id, lastHeard[id]}
	}
	return nil
}
