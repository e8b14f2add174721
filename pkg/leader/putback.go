package leader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/park"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// parkedMember is a member that has exports parked. It has the key of the member
// itself, so its put-back and its eviction take turns.
type parkedMember struct {
	kube.Meta
	shards []*park.Shard
	// heard is the last sign of life in an announce that is neither silent nor terminating, or zero.
	heard time.Time
}

// putBackRule reads the shards before the announces: an older announce may be
// the very one that the eviction which wrote them went on to delete.
func (r *Role) putBackRule(dryRun bool) stale.Rule {
	return stale.Rule{
		Name:       memberRule,
		Urgent:     true,
		Effect:     stale.PutsBack,
		Dependents: r.parked.Shards.Collection,
		Sources:    []*kube.Collection{r.parked.Shards.Collection, r.announces.Collection},
		Hints:      []*kube.Collection{r.exports.Collection},
		Subjects:   r.parkedMembers,
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			return r.judgeParked(view, subject.(*parkedMember), dryRun)
		},
	}
}

func (r *Role) parkedMembers(view mirror.View) (subjects []kube.Object) {
	heard := map[string]time.Time{}
	for announce := range r.announces.All(view) {
		sign := announce.LastSignOfLife()
		silence := r.heartbeats.byMember[announce.ClusterID].Silence(announce, view.Now)
		if !announce.Terminating() && silence < r.options.StaleAfter && sign.After(heard[announce.ClusterID]) {
			heard[announce.ClusterID] = sign
		}
	}
	for id, shards := range r.parked.ByMember(view) {
		subjects = append(subjects, &parkedMember{Meta: kube.Meta{Name: id}, shards: shards, heard: heard[id]})
	}
	return subjects
}

func (r *Role) judgeParked(view mirror.View, m *parkedMember, dryRun bool) stale.Verdict {
	unexpired := func(shard *park.Shard) bool { return shard.Expires.After(view.Now) }
	expired := slices.DeleteFunc(slices.Clone(m.shards), unexpired)
	switch {
	case len(expired) > 0 && (m.heard.IsZero() || len(expired) == len(m.shards)):
		return expire(expired)
	case m.heard.IsZero():
		next := slices.MinFunc(m.shards, func(a, b *park.Shard) int { return a.Expires.Compare(b.Expires) })
		return stale.Verdict{State: stale.Live, StaleIn: next.Expires.Sub(view.Now)}
	}
	parked, err := r.parked.Open(m.Name, m.shards, view.Now)
	if err != nil {
		return stale.Verdict{} // it was readable when it was listed, so this does not happen
	}
	return r.putBack(view, m, parked, dryRun)
}

func expire(shards []*park.Shard) stale.Verdict {
	drop := func(ctx context.Context) error {
		var errs []error
		for _, shard := range shards {
			errs = append(errs, shard.Drop(ctx))
		}
		return errors.Join(errs...)
	}
	return stale.Verdict{
		State:  stale.Stale,
		Spared: func(mirror.View) bool { return false },
		Steps:  []stale.Step{{Prepare: drop}},
	}
}

// putBackWrites returns the creates of a put-back. Antrea merges an Endpoints export
// only once its Service's export is there, so the Endpoints exports are created after all others.
//
// There is a create even if the view shows that the export exists. A cache may show an export that is gone,
// so only the server's reply can take an entry out of the parked ones.
func (r *Role) putBackWrites(
	view mirror.View, m *parkedMember, parked *park.Exports, dryRun bool,
) (others, endpoints []stale.Write) {
	serviceWrites := map[mirror.Key]stale.Write{}
	for _, entry := range parked.Entries {
		if entry.Identity.Kind == antrea.KindEndpoints {
			continue
		}
		write, exists := r.createExport(view, m, entry)
		if dryRun && exists && write.Wait == "" {
			continue
		}
		others = append(others, write)
		if entry.Identity.Kind == antrea.KindService {
			serviceWrites[serviceKeyOf(entry)] = write
		}
	}
	for _, entry := range parked.Entries {
		if entry.Identity.Kind != antrea.KindEndpoints {
			continue
		}
		write, exists := r.createExport(view, m, entry)
		if dryRun && exists && write.Wait == "" {
			continue
		}
		if !exists {
			write = afterService(write, serviceWrites[serviceKeyOf(entry)])
		}
		endpoints = append(endpoints, write)
	}
	return others, endpoints
}

func serviceKeyOf(entry park.Entry) mirror.Key {
	return antrea.ServiceKey(entry.Identity.Namespace, entry.Identity.Name)
}

func (r *Role) createExport(view mirror.View, m *parkedMember, entry park.Entry) (write stale.Write, exists bool) {
	write = stale.Create(r.exports.Collection, entry.Export(r.exports.Collection))
	current, exists := r.exports.Named(view, r.options.Namespace, entry.Name)
	switch {
	case !m.heard.After(entry.LastHeard):
		// Another run, with a shorter --stale-after, may be evicting the member right now.
		write.Wait = "it stays parked until its member is heard again"
	case exists && current.Terminating():
		write.Wait = "it is put back once the old export of that name has finished terminating"
	}
	return write, exists
}

// afterService has the create of an Endpoints export wait for that of its Service's export, if there is one.
func afterService(endpoints, service stale.Write) stale.Write {
	endpoints.Needs = service.Object
	if service.Wait != "" && endpoints.Wait == "" {
		endpoints.Wait = "it is put back after the export of its Service"
	}
	return endpoints
}

func (r *Role) putBack(view mirror.View, m *parkedMember, parked *park.Exports, dryRun bool) stale.Verdict {
	others, endpoints := r.putBackWrites(view, m, parked, dryRun)
	writes := slices.Concat(others, endpoints)
	waits := 0
	for _, write := range writes {
		if write.Wait != "" {
			waits++
		}
	}

	return stale.Verdict{
		State:   stale.Stale,
		Reason:  report.ReasonMemberReturned,
		Message: "member " + m.Name + " is back",
		Owner:   m.Name,
		Steps:   []stale.Step{{Writes: others}, {Writes: endpoints, DespiteFailures: true}},
		// The evidence changes when a write stops waiting, so that write does not sit out the backoff of another.
		Evidence: fmt.Sprint(waits, " wait"),
		Spared:   func(view mirror.View) bool { return !r.announces.Has(view, antrea.Announced(m.Name)) },
		Finally: func(ctx context.Context, made func(*kube.Meta) bool) error {
			for _, write := range writes {
				if made(write.Object) {
					delete(parked.Entries, write.Object.Name)
				}
			}
			if err := parked.Save(ctx); err != nil {
				return fmt.Errorf("the exports of member %s are put back, but stay parked too: %w", m.Name, err)
			}
			return nil
		},
	}
}
