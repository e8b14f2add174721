package leader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/park"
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
		Wording:    &stale.Wording{Done: report.Restored, DryRun: report.Waiting, DryRunReason: report.ReasonWouldRestore},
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
		hearing := r.hearings[announce.ClusterID].After(announce, view.Now)
		silence := view.Now.Sub(hearing.LastHeard(sign, view.Now))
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
	drop := func(ctx context.Context) (string, error) {
		var errs []error
		for _, shard := range shards {
			errs = append(errs, shard.Drop(ctx))
		}
		return "", errors.Join(errs...)
	}
	return stale.Verdict{
		State:  stale.Stale,
		Spared: func(mirror.View) bool { return false },
		Steps:  []stale.Step{{Prepare: drop}},
	}
}

// putBack creates an export even if the view shows that it exists. A cache may show an export that is gone,
// so only the server's reply can take an entry out of the parked ones.
func (r *Role) putBack(view mirror.View, m *parkedMember, parked *park.Exports, dryRun bool) stale.Verdict {
	create := func(entry park.Entry) (write stale.Write, exists bool) {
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

	// Antrea merges an Endpoints export only once its Service's export is there.
	// So the second step creates the Endpoints exports, and the first step all others.
	steps := []stale.Step{{}, {DespiteFailures: true}}
	services := map[mirror.Key]stale.Write{}
	waits := 0
	for i, endpointsStep := range []bool{false, true} {
		for _, entry := range parked.Entries {
			isEndpoints := entry.Identity.Kind == antrea.KindEndpoints
			if isEndpoints != endpointsStep {
				continue
			}
			write, exists := create(entry)
			key := antrea.ServiceKey(entry.Identity.Namespace, entry.Identity.Name)
			if isEndpoints && !exists {
				service := services[key]
				write.Needs = service.Object
				if service.Wait != "" && write.Wait == "" {
					write.Wait = "it is put back after the export of its Service"
				}
			}
			if write.Wait != "" {
				waits++
			} else if dryRun && exists {
				continue
			}
			steps[i].Writes = append(steps[i].Writes, write)
			if entry.Identity.Kind == antrea.KindService {
				services[key] = write
			}
		}
	}

	return stale.Verdict{
		State:   stale.Stale,
		Reason:  report.ReasonMemberReturned,
		Message: "member " + m.Name + " is back",
		Owner:   m.Name,
		Steps:   steps,
		// The evidence changes when a write stops waiting, so that write does not sit out the backoff of another.
		Evidence: fmt.Sprint(waits, " wait"),
		Spared:   func(view mirror.View) bool { return !r.announces.Has(view, antrea.Announced(m.Name)) },
		Finally: func(ctx context.Context, made func(*kube.Meta) bool) error {
			for _, write := range slices.Concat(steps[0].Writes, steps[1].Writes) {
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
