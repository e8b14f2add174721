package past

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/state/history"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// ErrUnknownID begins the error about an ID that no entry has.
var ErrUnknownID = errors.New("no history that was read has the ID")

// choose returns the entries that the IDs stand for, one for each object.
func choose(ctx context.Context, sources []*Source, ids []string) (chosen []*Entry, _ error) {
	for _, id := range ids {
		isMeant := func(e *history.Entry) bool { return e.ID == id || history.SweepOf(e.ID) == id }
		query := Query{withObjects: true, Picks: isMeant}
		query.Sweep = history.SweepOf(id)
		entries, failures := Read(ctx, sources, query)
		switch {
		case len(failures) > 0 && (len(entries) == 0 || query.Sweep == id):
			return nil, errors.New(failures[0].String())
		case len(entries) == 0 || query.Sweep == "":
			return nil, fmt.Errorf("%w %q: it has expired, or is another cluster's; "+
				"look it up with mcgc history --all-contexts, and pass that cluster's context", ErrUnknownID, id)
		}
		chosen = append(chosen, entries...)
	}
	parts, err := otherPartsOfServices(ctx, chosen)
	return oldestOfEach(append(chosen, parts...)), err
}

func isPartOfService(kind string) bool {
	return kind == "Service" || kind == "Endpoints" || kind == "ServiceImport"
}

func isDeletedPartOfService(e *history.Entry) bool {
	return e.Action == history.Deleted && isPartOfService(e.Kind)
}

// otherPartsOfServices finds what was deleted with each chosen Service, Endpoints or ServiceImport. Of one sweep or
// of several, the three serve only together.
func otherPartsOfServices(ctx context.Context, chosen []*Entry) (parts []*Entry, _ error) {
	bySource := map[*Source]map[types.NamespacedName]*Entry{}
	isChosen := map[stale.ObjectName]bool{}
	for _, e := range chosen {
		if !isDeletedPartOfService(&e.saved) {
			continue
		}
		if bySource[e.Source] == nil {
			bySource[e.Source] = map[types.NamespacedName]*Entry{}
		}
		bySource[e.Source][subjectOf(&e.saved)] = e
		isChosen[e.objectName()] = true
	}

	for source, services := range bySource {
		query := Query{withObjects: true, Picks: func(e *history.Entry) bool {
			if !isDeletedPartOfService(e) {
				return false
			}
			known := services[subjectOf(e)]
			return known != nil && known.Time.Sub(e.Time).Abs() < together
		}}
		entries, _, err := source.read(ctx, query) // a shard that is damaged must not block this
		if err != nil {
			return nil, err
		}
		distance := func(e *Entry) time.Duration { return services[subjectOf(&e.saved)].Time.Sub(e.Time).Abs() }
		slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Compare(distance(a), distance(b)) })
		for _, e := range entries {
			if !isChosen[e.objectName()] {
				isChosen[e.objectName()] = true
				parts = append(parts, e)
			}
		}
	}
	return parts, nil
}

// objectName is the same for all entries of one object, and differs between clusters.
func (e *Entry) objectName() stale.ObjectName {
	name := e.saved.ObjectName()
	name.Cluster += " of " + e.Source.Context + " " + e.Source.Namespace
	return name
}

// oldestOfEach undoes all the chosen writes to an object at once: it gets its oldest content, if it still is as the
// newest write has left it.
func oldestOfEach(entries []*Entry) (oldest []*Entry) {
	slices.SortStableFunc(entries, func(a, b *Entry) int { return a.Time.Compare(b.Time) })
	first := map[stale.ObjectName]*Entry{}
	for _, e := range entries {
		if earlier := first[e.objectName()]; earlier != nil {
			earlier.saved.Successor = e.saved.Successor
			continue
		}
		first[e.objectName()] = e
		oldest = append(oldest, e)
	}
	return oldest
}
