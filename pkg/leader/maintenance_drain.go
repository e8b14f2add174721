package leader

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// orderedDrainRule keeps the members in maintenance drained. They get traffic from each of Antrea's rewrites until
// the next patch, so it waits for no list. Its proof is a read of the order and of the cover's export.
func (j *drainJudge) orderedDrainRule() stale.Rule {
	rule := stale.NewRule(orderedDrainRule, j.exports, j.judgeOrderedDrain)
	rule.Urgent = true
	rule.Hints = []*kube.Collection{
		j.exports.Collection, j.imports.Collection, j.announces.Collection, j.orders.Collection,
	}
	rule.Effect = stale.Drains
	rule.Subjects = j.exportsOfOrderedMembers
	return rule
}

func (j *drainJudge) exportsOfOrderedMembers(view mirror.View) (subjects []kube.Object) {
	if view.Err(j.orders.Collection) != nil || len(view.Objects(j.orders.Collection))+len(j.proposed) == 0 {
		return nil
	}
	ordered := map[string]bool{}
	for export := range j.exports.All(view) {
		id := export.ClusterID
		if _, isKnown := ordered[id]; !isKnown {
			_, ordered[id] = j.rankOf(view, id)
		}
		if ordered[id] && export.Serving != nil && !export.Terminating() {
			subjects = append(subjects, export)
		}
	}
	return subjects
}

func (j *drainJudge) judgeOrderedDrain(view mirror.View, export *antrea.Export) stale.Verdict {
	id := export.ClusterID
	_, isOrdered := j.rankOf(view, id)
	getsTraffic := export.Serving.Subsets.HasReady()
	lacksMark := export.Serving.Drained && !export.Serving.ByOrder
	if !isOrdered || !getsTraffic && !lacksMark {
		return stale.Verdict{}
	}

	message := "the drain of member " + id + " is ordered"
	if export.Keep {
		message += ", but its export of " + serviceOf(export) + " is marked " + kube.KeepMark
		return stale.Verdict{State: stale.Protected, Owner: id, Reason: report.ReasonKeep, Message: message}
	}
	if err := view.Err(j.exports.Collection, j.imports.Collection, j.announces.Collection); err != nil {
		message += ", but it is not known who else serves " + serviceOf(export) + ": " + err.Error()
		return stale.Verdict{State: stale.Pending, Owner: id, Reason: report.ReasonBlocked, Message: message}
	}
	patch := func(lastSign time.Time) json.Marshaler {
		return export.Serving.DrainByOrder(lastSign, j.options.StateNamespace)
	}
	verdict, cover := j.drainIfCovered(view, export, report.ReasonOrdered, message, patch)
	if verdict.State != stale.Stale {
		return verdict
	}
	// Each rewrite starts afresh. Otherwise a patch that has lost the race to one would be a reason to back off.
	verdict.Evidence = export.ResourceVersion
	order := j.orders.Find(view, orders.Drain, id)
	verdict.Steps[0].Prepare = func(ctx context.Context) error {
		if err := j.confirmOrder(ctx, order); err != nil {
			return err
		}
		return j.confirmCover(ctx, cover)
	}
	return verdict
}

// orderReads lets the writes of one plan share a read of their order. Its zero value is ready to use.
type orderReads struct {
	mu      sync.Mutex
	results map[types.UID]error
}

// confirmOrder asks the server whether the order still stands. The order is nil if it has just gone.
func (j *drainJudge) confirmOrder(ctx context.Context, order *orders.Order) error {
	if order == nil {
		return kube.ErrChanged
	}
	if j.ordersAreFresh {
		return nil
	}
	reads := &j.orderReads
	reads.mu.Lock()
	defer reads.mu.Unlock()
	if err, wasRead := reads.results[order.UID]; wasRead {
		return err
	}
	current, err := j.orders.Fetch(ctx, order.Namespace, order.Name)
	if err == nil && current.UID != order.UID {
		err = kube.ErrChanged
	}
	if reads.results == nil {
		reads.results = map[types.UID]error{}
	}
	reads.results[order.UID] = err
	return err
}

// confirmCover asks the server whether the cover's export still has a ready address.
func (j *drainJudge) confirmCover(ctx context.Context, cover *antrea.Export) error {
	current, err := j.exports.Fetch(ctx, cover.Namespace, cover.Name)
	if err != nil {
		return err
	}
	serves := current.Serving != nil && current.Serving.Subsets.HasReady()
	if !serves || current.Terminating() {
		return kube.ErrChanged
	}
	return nil
}
