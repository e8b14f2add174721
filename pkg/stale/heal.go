package stale

import (
	"context"
	"errors"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// A source may come back while its dependent's delete is on the way. The rule for drift then finds the dependent
// missing, and the engine takes that verdict's steps at once, even if the rule otherwise only reports.

// HealingTime is how long after such a delete that is done.
const HealingTime = 15 * time.Minute

// ObjectName names an object in a way that outlasts the process.
type ObjectName struct {
	Cluster, Kind, Namespace, Name string
}

func nameOf(object *kube.Meta) ObjectName {
	return ObjectName{object.Collection.Cluster.Name, object.Collection.Kind, object.Namespace, object.Name}
}

// doubtfulDeletes has the objects whose delete was overtaken, or may have been, and when that became known.
type doubtfulDeletes map[ObjectName]time.Time

// heals reports whether the verdict would make such an object again.
func (d doubtfulDeletes) heals(verdict *Verdict) bool {
	if len(d) == 0 || verdict.Drift != report.Missing {
		return false
	}
	return verdict.anyWrite(func(w *Write) bool {
		if w.lacksCollection() {
			return false
		}
		_, isDoubtful := d[nameOf(w.Object)]
		return isDoubtful
	})
}

// record takes an attempt that has ended, and reports whether it has left something to heal.
func (d doubtfulDeletes) record(a *attempt) (wasOvertaken bool) {
	for _, o := range a.outcomes {
		isUnaudited := o.err == nil && o.deletes() && a.auditHasFailed
		switch {
		case errors.Is(o.err, errOvertaken):
			d[nameOf(o.Object)] = time.Now()
			wasOvertaken = true
		case isUnaudited, o.deletes() && o.sent && isFailure(o.err) && !kube.WasRefused(o.err):
			d[nameOf(o.Object)] = time.Now()
		case o.err == nil && o.OnlyCreates():
			delete(d, nameOf(o.Object))
		}
	}
	return wasOvertaken
}

func (d doubtfulDeletes) forgetOld() {
	maps.DeleteFunc(d, func(_ ObjectName, at time.Time) bool { return time.Since(at) >= HealingTime })
}

// inheritDoubtfulDeletes asks the history, until that answers, what a run that was killed has left unaudited.
func (s *sweep) inheritDoubtfulDeletes(ctx context.Context) {
	if s.plan.History == nil || s.DryRun || s.hasInherited {
		return
	}
	objects, err := s.plan.History.Unsettled(ctx)
	s.hasInherited = err == nil || apierrors.IsForbidden(err) // without the right, the first write says so
	if !s.hasInherited {
		s.result.Report.Fail("it is not known whether an earlier run was killed as it deleted: " + err.Error())
	}
	for _, object := range objects {
		s.doubtful[object] = time.Now()
	}
}
