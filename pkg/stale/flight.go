package stale

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// airspace is what the flights share with each other, and with the goroutine that looks.
type airspace struct {
	// lanes has the lane of the urgent rules, and that of the others.
	lanes   map[bool]*pace.Lane
	flights sync.WaitGroup

	mu    sync.Mutex
	ended []*attempt
}

// flight is the attempts that rest on one proof.
type flight struct {
	Options
	*airspace
	// proofs has each rule's part of the proof, which watches keep current.
	proofs map[*Rule]mirror.View
	// requests outlasts the sweep's context a little, to learn what became of the last writes.
	requests          context.Context
	deleted, toDelete int
}

// launch runs the attempts in the background, and then audits those that have deleted.
func (e *Engine) launch(ctx context.Context, plan Plan, proof mirror.View, attempts []*attempt, stopWatching func(), ended func(last bool)) {
	requests, release := kube.Linger(ctx)
	f := &flight{Options: e.Options, airspace: e.airspace, requests: requests, proofs: map[*Rule]mirror.View{}}
	byLane := map[*pace.Lane][]*attempt{}
	for _, a := range attempts {
		if _, known := f.proofs[a.rule]; !known {
			f.proofs[a.rule] = a.rule.narrow(proof)
		}
		a.lane = f.lanes[a.rule.Urgent]
		byLane[a.lane], f.toDelete = append(byLane[a.lane], a), f.toDelete+len(a.writes(func(w *Write) bool { return w.deletes() && w.reported() }))
	}
	handOver := func(last bool, attempts ...*attempt) {
		f.mu.Lock()
		f.ended = append(f.ended, attempts...)
		f.mu.Unlock()
		ended(last)
	}

	toAudit := make(chan *attempt, len(attempts))
	var lanes sync.WaitGroup
	for lane, attempts := range byLane {
		lanes.Go(func() {
			lane.Each(len(attempts), func(i int) {
				if f.run(ctx, attempts[i]); attempts[i].needsAudit {
					toAudit <- attempts[i]
				} else {
					handOver(false, attempts[i])
				}
			})
		})
	}
	f.flights.Go(func() {
		lanes.Wait()
		stopWatching()
		close(toAudit)
	})
	f.flights.Go(func() {
		defer release()
		for batch, last := range pace.Batches(toAudit, (*attempt).patience) {
			f.audit(plan, proof, batch)
			handOver(last, batch...)
		}
	})
}

// patience is how long the attempt's audit, and so its report and its retry, may wait for the rest of the flight.
func (a *attempt) patience() time.Duration {
	if a.err != nil {
		return time.Second
	}
	return time.Minute
}

// audit finds the deletes that a source overtook: it came back after the watch
// was consulted, or the watch was late with the news. A watch cannot show that
// it has caught up, so this takes one more list.
func (f *flight) audit(plan Plan, proof mirror.View, attempts []*attempt) {
	listed := map[*Rule][]*kube.Collection{}
	var sources, dependents []*kube.Collection
	for _, a := range attempts {
		if _, known := listed[a.rule]; !known { // of a rule's own dependents, what their watch heard is what counts
			listed[a.rule] = slices.DeleteFunc(slices.Clone(a.rule.Sources), func(c *kube.Collection) bool { return c == a.rule.Dependents })
			sources = append(sources, listed[a.rule]...)
		}
	}
	after := proof.Relist(f.requests, readOrder(plan.Rules, sources))
	views := map[*Rule]mirror.View{}
	for rule, sources := range listed {
		views[rule] = f.proofs[rule].With(after.Only(sources...))
	}

	var overtaken []*outcome
	for _, a := range attempts {
		if err := a.rule.provable(views[a.rule]); err != nil {
			a.troubles = append(a.troubles, fmt.Errorf("cannot tell whether a source came back during the deletes: %w", err))
		} else if now := a.again(views[a.rule]); now.State == Live || now.State == Pending || now.State == Stale && now.Goal != a.Goal {
			for i, o := range a.outcomes {
				if o.err == nil && o.deletes() {
					overtaken, dependents = append(overtaken, &a.outcomes[i]), append(dependents, o.Object.Collection)
				}
			}
		}
	}
	// A source that came back after the delete has had its dependent made anew.
	now := mirror.Direct{}.Read(f.requests, readOrder(nil, dependents))
	for _, o := range overtaken {
		if now.Err(o.Object.Collection) != nil || !now.Replaced(o.Object) {
			o.err = errOvertaken
		}
	}
}
