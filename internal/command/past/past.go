// Package past is `mcgc history` and `mcgc undo`. It reads the histories of the clusters that a survey has found,
// and puts their objects back.
package past

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/history"
	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// together is how close in time two entries must be to tell of one event.
const together = 15 * time.Minute

// Source is the history of one role of one cluster.
type Source struct {
	// Name is a member's ID, or else the context.
	Name string
	*survey.Participant
	set   *survey.Set
	store *history.Store
}

// Sources returns one for each participant that has a context.
func Sources(surveyed *survey.Survey) (sources []*Source) {
	add := func(set *survey.Set, p *survey.Participant) {
		state := &store.Store{Cluster: p.Cluster, Namespace: p.Place.StateNamespace}
		sources = append(sources, &Source{
			Name:        cmp.Or(set.NameOf(p), p.Context),
			Participant: p,
			set:         set,
			store:       history.NewStore(state, p.Role, p.Namespace, history.DefaultKeep),
		})
	}
	for _, set := range surveyed.Sets {
		if set.Leader != nil && set.Leader.ViaMember == nil {
			add(set, &set.Leader.Participant)
		}
		for _, m := range set.Members {
			add(set, &m.Participant)
		}
	}
	return sources
}

// Entry is one object that was deleted or overwritten.
type Entry struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Cluster is the one whose history has it. A member's has its exports too.
	Cluster   string         `json:"cluster"`
	Action    history.Action `json:"action"`
	Kind      string         `json:"kind"`
	Namespace string         `json:"namespace"`
	Name      string         `json:"name"`
	Rule      string         `json:"rule,omitempty"`
	Reason    string         `json:"reason"`
	Message   string         `json:"message"`
	By        string         `json:"by,omitempty"`

	Source *Source `json:"-"`
	saved  history.Entry
}

// Object names the entry's object, as in "Service shop/antrea-mc-web".
func (e *Entry) Object() string {
	return e.Kind + " " + strings.TrimPrefix(e.Namespace+"/"+e.Name, "/")
}

// Describe says when the object was deleted, and why.
func (e *Entry) Describe() string {
	when := fmt.Sprintf("%s ago (%s)", display.Span(time.Since(e.Time)), e.Time.Format(time.RFC3339))
	if e.Reason == history.ReasonObserved {
		return fmt.Sprintf("%s went from %s %s, and not by mcgc", e.Object(), e.Cluster, when)
	}
	return fmt.Sprintf("mcgc on %s deleted %s %s, since %s", e.Cluster, e.Object(), when, e.Message)
}

// IDToUndo is that of the whole sweep for an announce, since what is put back of an eviction is the exports.
func (e *Entry) IDToUndo() string {
	if e.Kind == antrea.AnnounceKind {
		return history.SweepOf(e.ID)
	}
	return e.ID
}

// ServicesFirst orders the entries of each moment so that the one which stands for the others comes first.
func ServicesFirst(entries []*Entry) []*Entry {
	rank := func(e *Entry) int { return slices.Index([]string{"Service", antrea.AnnounceKind}, e.Kind) }
	return slices.SortedStableFunc(slices.Values(entries), func(a, b *Entry) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(rank(b), rank(a)))
	})
}

// Query picks entries. Its zero value picks all.
type Query struct {
	history.Query
	// Picks, if set, is the test that an entry must pass.
	Picks func(*history.Entry) bool
	// withObjects keeps each entry's object, which otherwise takes no memory.
	withObjects bool
}

// Named returns the test for a name as a person types it: with or without Antrea's prefix and its namespace.
// An ID passes for a name.
func Named(text string) func(*history.Entry) bool {
	namespace, name, hasNamespace := strings.Cut(text, "/")
	if !hasNamespace {
		name = text
	}
	name = strings.TrimPrefix(name, antrea.ImportedPrefix)
	return func(entry *history.Entry) bool {
		if entry.ID == text || history.SweepOf(entry.ID) == text {
			return true
		}
		about := subjectOf(entry)
		isAbout := about.Name == name && (!hasNamespace || about.Namespace == namespace)
		return isAbout || entry.Name == name && (!hasNamespace || entry.Namespace == namespace)
	}
}

// About returns the test for the objects of a Service, or with no namespace, of a policy or a member.
func About(namespace, name string) func(*history.Entry) bool {
	return func(entry *history.Entry) bool {
		return subjectOf(entry) == types.NamespacedName{Namespace: namespace, Name: name}
	}
}

func subjectOf(entry *history.Entry) types.NamespacedName {
	return antrea.SubjectOf(entry.Kind, entry.Namespace, entry.Name, entry.Object)
}

// Read returns the entries of all sources, the newest first, and what could not be read.
func Read(ctx context.Context, sources []*Source, query Query) (entries []*Entry, failures []survey.Failure) {
	var mu sync.Mutex
	var reads sync.WaitGroup
	for _, source := range sources {
		reads.Go(func() {
			found, errs, err := source.read(ctx, query)
			if err != nil {
				errs = append(errs, err)
			}
			mu.Lock()
			defer mu.Unlock()
			entries = append(entries, found...)
			for _, err := range errs {
				failures = append(failures, survey.Failure{Context: source.Context, Message: err.Error()})
			}
		})
	}
	reads.Wait()
	slices.SortFunc(entries, func(a, b *Entry) int {
		return cmp.Or(
			b.Time.Compare(a.Time),
			cmp.Compare(history.SweepOf(a.ID), history.SweepOf(b.ID)),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name),
		)
	})
	slices.SortFunc(failures, func(a, b survey.Failure) int { return cmp.Compare(a.String(), b.String()) })
	return entries, failures
}

func (s *Source) read(ctx context.Context, query Query) (entries []*Entry, damage []error, _ error) {
	if s.Published == nil && s.PublishedErr != nil {
		return nil, nil, s.PublishedErr // so it is not known where the history is
	}
	damage, err := s.store.Read(ctx, query.Query, func(saved *history.Entry) {
		isWanted := saved.Action != history.InForce && !saved.Time.Before(query.Since)
		if !isWanted || query.Picks != nil && !query.Picks(saved) {
			return
		}
		if !query.withObjects {
			saved.Object = nil
		}
		entries = append(entries, s.entryOf(saved))
	})
	if err != nil {
		return nil, nil, err
	}
	return s.withoutUnmade(ctx, withoutRepeats(entries)), damage, nil
}

func (s *Source) entryOf(saved *history.Entry) *Entry {
	return &Entry{
		ID:        saved.ID,
		Time:      saved.Time,
		Cluster:   s.Name,
		Action:    saved.Action,
		Kind:      saved.Kind,
		Namespace: saved.Namespace,
		Name:      saved.Name,
		Rule:      saved.Rule,
		Reason:    saved.Reason,
		Message:   saved.Message,
		By:        saved.By,
		Source:    s,
		saved:     *saved,
	}
}

// withoutRepeats keeps one entry for each event. A write that is tried again has been saved again, and the end of a
// policy that mcgc has deleted has been observed too.
func withoutRepeats(entries []*Entry) []*Entry {
	isObserved := func(e *Entry) bool { return e.Reason == history.ReasonObserved }
	own := map[types.UID][]*Entry{}
	for _, e := range entries {
		if !isObserved(e) {
			own[e.saved.UID] = append(own[e.saved.UID], e)
		}
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool {
		return slices.ContainsFunc(own[e.saved.UID], func(other *Entry) bool {
			if isObserved(e) {
				return other.Action == e.Action && other.Time.Sub(e.Time).Abs() < together
			}
			isSameVersion := e.Action == history.Deleted || other.saved.Version == e.saved.Version
			return other.Action == e.Action && isSameVersion && supersedes(other, e)
		})
	})
}

func hasKnownFate(e *Entry) bool { return e.saved.Fate != stale.FateUnknown }

// supersedes prefers the try that is known to have been made, and then the later one.
func supersedes(a, b *Entry) bool {
	if hasKnownFate(a) != hasKnownFate(b) {
		return hasKnownFate(a)
	}
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) > 0
}

// withoutUnmade asks the servers about the writes whose fate is unknown, and leaves out those that were not made.
// An entry stays if its object cannot be read.
func (s *Source) withoutUnmade(ctx context.Context, entries []*Entry) []*Entry {
	present, _ := s.readPresent(ctx, slices.DeleteFunc(slices.Clone(entries), hasKnownFate))
	return slices.DeleteFunc(entries, func(e *Entry) bool {
		now := present[e]
		if now == nil || now.UID != e.saved.UID {
			return false
		}
		return e.Action == history.Deleted && !now.Terminating() || now.ResourceVersion == e.saved.Version
	})
}

// present is the object that has an entry's name now.
type present struct {
	*kube.Meta
	raw []byte
}

// clusterOf returns the cluster that had the entry's object, or nil if there is no way to it.
func (s *Source) clusterOf(e *Entry) *kube.Cluster {
	switch {
	case e.saved.Cluster != leader.Name || s.Role == leader.Name:
		return s.Cluster
	case s.set.Leader != nil:
		return s.set.Leader.Cluster
	}
	return nil
}

// collections groups entries by where their objects belong. It leaves out those to whose cluster there is no way.
func (s *Source) collections(entries []*Entry) map[*kube.Collection][]*Entry {
	type place struct{ cluster, apiVersion, resource, namespace string }
	byPlace := map[place]*kube.Collection{}
	grouped := map[*kube.Collection][]*Entry{}
	for _, e := range entries {
		cluster := s.clusterOf(e)
		if cluster == nil {
			continue
		}
		at := place{e.saved.Cluster, e.saved.APIVersion, e.saved.Resource, e.Namespace}
		if byPlace[at] == nil {
			version := schema.FromAPIVersionAndKind(e.saved.APIVersion, e.Kind)
			resource := antrea.WithLaterVersions(kube.Resource{
				Kind:     e.Kind,
				Group:    version.Group,
				Plural:   at.resource,
				Versions: []string{version.Version},
			})
			byPlace[at] = &kube.Collection{Resource: resource, Cluster: cluster, Namespace: e.Namespace}
		}
		grouped[byPlace[at]] = append(grouped[byPlace[at]], e)
	}
	return grouped
}

// readPresent returns what it has found, even with an error.
func (s *Source) readPresent(ctx context.Context, entries []*Entry) (map[*Entry]*present, error) {
	found := map[*Entry]*present{}
	var errs []error
	for collection, entries := range s.collections(entries) {
		byName := map[string][]*Entry{}
		var names []*kube.Meta
		for _, e := range entries {
			byName[e.Name] = append(byName[e.Name], e)
			names = append(names, &kube.Meta{Namespace: e.Namespace, Name: e.Name})
		}
		err := kube.Retry(ctx, func() error {
			return collection.ReadByName(ctx, names, func(_, now *kube.Meta, raw []byte) error {
				for _, e := range byName[now.Name] {
					found[e] = &present{now, raw}
				}
				return nil
			})
		})
		errs = append(errs, err)
	}
	return found, cmp.Or(errs...)
}
