package leader

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/park"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// putBack is what is left of the last attempt to put a member's exports back.
// It saves the requests of an attempt that could only end the same way.
type putBack struct {
	// obstacles are the terminating exports whose names are needed.
	obstacles []*kube.Meta
	findings  []report.Finding
	err       error
	backoff   wait.Backoff
	retryAt   time.Time
}

// tendParked drops what has expired, and puts back the exports of members that
// have returned.
func (r *Role) tendParked(ctx context.Context, view mirror.View, sweep *report.Report, wake *stale.Wake) {
	if err := view.Err(r.parked.Shards.Collection, r.exports.Collection); err != nil {
		sweep.Fail(err.Error())
		return
	}
	parked := sets.New[string]()
	for shard := range r.parked.Shards.All(view) {
		switch {
		case shard.Problem != nil:
			sweep.Fail(shard.Problem.Error())
		case shard.Expires.After(view.Now):
			parked.Insert(shard.ClusterID)
			wake.In(shard.Expires.Sub(view.Now))
		case !sweep.DryRun:
			if err := shard.Drop(ctx); err != nil {
				sweep.Fail(err.Error())
			}
		}
	}

	unfinished := map[string]*putBack{}
	heard := r.heardLately(view)
	for _, id := range sets.List(parked) {
		if _, back := heard[id]; !back {
			continue
		}
		attempt := r.putBacks[id]
		if attempt == nil || attempt.worthRepeating(view, r.exports) {
			attempt = r.putBack(ctx, view, id, sweep.DryRun, attempt)
		}
		sweep.Findings = append(sweep.Findings, attempt.findings...)
		if attempt.err != nil {
			sweep.Fail(fmt.Sprintf("cannot put back the exports of member %s, which stay parked: %v", id, attempt.err))
		}
		attempt.findings = slices.DeleteFunc(attempt.findings, func(f report.Finding) bool { return f.Outcome == report.Restored })
		if len(attempt.findings) > 0 || attempt.err != nil {
			unfinished[id] = attempt
			wake.In(time.Until(attempt.retryAt))
		}
	}
	r.putBacks = unfinished
}

// heardLately returns the last sign of life of each member that has an announce
// which is neither silent nor terminating.
func (r *Role) heardLately(view mirror.View) map[string]time.Time {
	heard := map[string]time.Time{}
	for announce := range r.announces.All(view) {
		sign := announce.LastSignOfLife()
		lastHeard := r.hearings[announce.ClusterID].After(announce, view.Now).LastHeard(sign, view.Now)
		if !announce.Terminating() && view.Now.Sub(lastHeard) < r.options.StaleAfter && sign.After(heard[announce.ClusterID]) {
			heard[announce.ClusterID] = sign
		}
	}
	return heard
}

func (p *putBack) worthRepeating(view mirror.View, exports mirror.Of[*antrea.Export]) bool {
	return !time.Now().Before(p.retryAt) || slices.ContainsFunc(p.obstacles, func(obstacle *kube.Meta) bool {
		current, exists := exports.Named(view, obstacle.Namespace, obstacle.Name)
		return !exists || current.UID != obstacle.UID
	})
}

func (r *Role) putBack(ctx context.Context, view mirror.View, clusterID string, dryRun bool, previous *putBack) *putBack {
	attempt := &putBack{backoff: wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: 5 * time.Minute}}
	if previous != nil {
		attempt.backoff = previous.backoff
	}
	attempt.err = r.restoreLot(ctx, view, clusterID, dryRun, attempt)
	attempt.retryAt = time.Now().Add(max(attempt.backoff.Step(), kube.RetryAfter(attempt.err)))
	return attempt
}

func (r *Role) restoreLot(ctx context.Context, view mirror.View, clusterID string, dryRun bool, attempt *putBack) error {
	// The announce is read after the shards: a cached one may be the very
	// announce that the eviction which wrote them went on to delete.
	lot, err := r.parked.Open(ctx, clusterID, view.Now)
	if err != nil {
		return err
	}
	fresh := mirror.Direct{}.Read(ctx, []*kube.Collection{r.announces.Collection})
	fresh.Now = r.cluster.Now()
	if err := fresh.Err(r.announces.Collection); err != nil {
		return err
	}
	lastHeard, back := r.heardLately(fresh)[clusterID]
	if !back {
		return nil
	}

	// Antrea merges an Endpoints export only once its Service's is there.
	var first, endpoints []park.Entry
	for entry := range maps.Values(lot.Entries) {
		if entry.Identity.Kind == antrea.KindEndpoints {
			endpoints = append(endpoints, entry)
		} else {
			first = append(first, entry)
		}
	}
	parked := len(lot.Entries)
	lateServices := sets.New[types.NamespacedName]()
	for _, wave := range [][]park.Entry{first, endpoints} {
		results := make([]restoration, len(wave))
		workqueue.ParallelizeUntil(context.WithoutCancel(ctx), r.options.Concurrency, len(wave), func(i int) {
			if !lastHeard.After(wave[i].LastHeard) {
				// Another run, with a shorter --stale-after, may be evicting the member right now.
				results[i] = restoration{outcome: report.Waiting, reason: "Blocked", message: "it stays parked until its member is heard again"}
				return
			}
			results[i] = r.restore(ctx, view, wave[i], lateServices, dryRun)
		})
		for i, result := range results {
			entry := wave[i]
			if result.settled {
				delete(lot.Entries, entry.Name)
			} else if entry.Identity.Kind == antrea.KindService && !dryRun {
				lateServices.Insert(serviceOf(entry))
			}
			attempt.add(r.exports.Collection, entry, result)
		}
	}
	if dryRun || parked > 0 && len(lot.Entries) == parked {
		return nil
	}
	return lot.Save(ctx)
}

func serviceOf(entry park.Entry) types.NamespacedName {
	return types.NamespacedName{Namespace: entry.Identity.Namespace, Name: entry.Identity.Name}
}

// restoration is what became of one entry.
type restoration struct {
	// settled is set once an export of that name exists and is not terminating.
	settled  bool
	obstacle *kube.Meta
	// outcome is empty if there is nothing to report.
	outcome         report.Outcome
	reason, message string
}

func (r *Role) restore(ctx context.Context, view mirror.View, entry park.Entry, lateServices sets.Set[types.NamespacedName], dryRun bool) restoration {
	cached, exists := r.exports.Named(view, r.options.Namespace, entry.Name)
	switch {
	case exists && cached.Terminating():
		return obstructed(&cached.Meta)
	case entry.Identity.Kind == antrea.KindEndpoints && !exists && lateServices.Has(serviceOf(entry)):
		return restoration{outcome: report.Waiting, reason: "Blocked", message: "it is put back after the export of its Service"}
	case dryRun && exists:
		return restoration{}
	case dryRun:
		return restoration{outcome: report.Waiting, reason: "WouldRestore", message: "its member is back, so a real run puts it back"}
	}

	// Only the server's word settles an entry: a cache may show an export that is gone.
	err := entry.Restore(ctx, r.exports.Collection)
	if err == nil {
		return restoration{settled: true, outcome: report.Restored, reason: "MemberReturned", message: "member " + entry.Identity.ClusterID + " is back"}
	}
	if apierrors.IsAlreadyExists(err) {
		var current *kube.Meta
		switch current, err = r.exports.Current(ctx, r.options.Namespace, entry.Name); {
		case err != nil:
		case current == nil:
			err = errors.New("an export of that name was just going; it is tried again")
		case current.Terminating():
			return obstructed(current)
		default:
			return restoration{settled: true}
		}
	}
	return restoration{outcome: report.Failed, reason: "RequestFailed", message: "it stays parked: " + err.Error()}
}

func obstructed(by *kube.Meta) restoration {
	return restoration{obstacle: by, outcome: report.Waiting, reason: "Blocked", message: "it is put back once the old export of that name has finished terminating"}
}

func (p *putBack) add(exports *kube.Collection, entry park.Entry, result restoration) {
	if result.obstacle != nil {
		p.obstacles = append(p.obstacles, result.obstacle)
	}
	if result.outcome != "" {
		p.findings = append(p.findings, report.Finding{
			Rule: memberRule, Cluster: exports.Cluster.Name, Kind: exports.Kind, Namespace: exports.Namespace, Name: entry.Name,
			Unit: entry.Identity.ClusterID, Outcome: result.outcome, Reason: result.reason, Message: result.message,
		})
	}
}
