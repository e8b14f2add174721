package stale

import (
	"context"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

const (
	// listTime is a generous guess at the time per object of a list from etcd.
	listTime = 300 * time.Microsecond
	// shortList is a list that is not worth a head start.
	shortList = time.Second
	// headStartPatience is how long past its due time a head start may be used.
	headStartPatience = 2 * time.Second
)

// headStart is the fresh, watched list of a rule's dependents, begun so as to be
// complete when one of its units is due. Dependents are read before sources in
// any case, so the proof is still a list that is made after them, and on time.
type headStart struct {
	dependents *kube.Collection
	view       mirror.View
	listed     chan struct{}
	stop       context.CancelFunc
	expires    time.Time
	expiry     *time.Timer
}

// planHeadStart begins a head start if it is time for one, or asks for a sweep then.
func (e *Engine) planHeadStart(ctx context.Context, view mirror.View, d *decision, wake *Wake) {
	if e.early != nil && time.Now().After(e.early.expires) {
		e.early = nil
	}
	for _, l := range d.looks {
		if e.early != nil || l.rule.Subjects == nil {
			continue
		}
		due := e.nextDue(l)
		if due.IsZero() {
			continue
		}
		switch lead := time.Duration(len(view.Objects(l.rule.Dependents))) * listTime; {
		case lead < shortList:
		case time.Until(due) > lead:
			wake.by(due.Add(-lead))
		default:
			e.early = newHeadStart(ctx, l.rule.Dependents, due.Add(headStartPatience))
		}
	}
}

// nextDue is when the look's next subject is likely to be out of grace, or zero.
func (e *Engine) nextDue(l *look) time.Time {
	var due Wake
	if at := l.turnsStale.at; !at.IsZero() {
		due.by(at.Add(e.Grace))
	}
	for _, c := range l.stale {
		if at := c.memory.staleSince.Add(e.Grace); e.memories[c.identity()] != nil && time.Until(at) > 0 {
			due.by(at)
		}
	}
	return due.at
}

func newHeadStart(ctx context.Context, dependents *kube.Collection, expires time.Time) *headStart {
	ctx, stop := context.WithCancel(ctx)
	early := &headStart{dependents: dependents, listed: make(chan struct{}), stop: stop, expires: expires, expiry: time.AfterFunc(time.Until(expires), stop)}
	go func() {
		defer close(early.listed)
		only := []*kube.Collection{dependents}
		early.view = mirror.Direct{}.Confirm(ctx, mirror.Direct{}.Read(ctx, only), only)
	}()
	return early
}

// takeHeadStart returns the head start, watched until the context ends, if it
// is whole and none of the candidates has that collection as its proof.
func (e *Engine) takeHeadStart(ctx context.Context, due []*candidate) *headStart {
	early := e.early
	if early == nil || slices.ContainsFunc(due, func(c *candidate) bool { return c.look.rule.Dependents != early.dependents }) {
		return nil
	}
	e.early = nil
	if !early.expiry.Stop() {
		return nil
	}
	context.AfterFunc(ctx, early.stop)
	if <-early.listed; early.view.Err(early.dependents) != nil {
		return nil
	}
	return early
}
