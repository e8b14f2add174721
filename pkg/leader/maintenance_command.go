package leader

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Maintenance is an operator's command to drain members, or to undrain them. It is a stale.Role. Sweep once as
// a dry run, call Begin, and then sweep until nothing is Pending. The first plan fixes whom it concerns.
type Maintenance struct {
	Role *Role
	// Members names whom it concerns. With Undrain, All stands for every member and every order.
	Members []string
	All     bool
	// Undrain ends the maintenance, and any drain for silence too.
	Undrain bool

	members sets.Set[string]
	// ending has the orders that an undrain found at first. One that is given later stands.
	ending sets.Set[types.UID]
	// drainedAtFirst has the resourceVersion of each export that an undrain found drained.
	drainedAtFirst map[types.UID]string
	// view is that of the latest sweep.
	view     mirror.View
	begun    bool
	hasRead  bool
	progress maintenanceProgress
}

// Name implements stale.Role.
func (*Maintenance) Name() string { return Name }

// Plan implements stale.Role.
func (c *Maintenance) Plan(ctx context.Context, reader stale.Reader, sweep *report.Report) (stale.Plan, error) {
	r := c.Role
	if r == nil {
		return stale.Plan{}, errors.New("the maintenance has no Role; make one with New")
	}
	c.hasRead = false
	if err := r.prepare(ctx, sweep); err != nil {
		return stale.Plan{}, err
	}
	reads := []*kube.Collection{r.exports.Collection, r.imports.Collection, r.orders.Collection, r.announces.Collection}
	if c.members == nil {
		if err := c.resolve(reader.Read(ctx, reads), reads); err != nil {
			return stale.Plan{}, err
		}
	}

	drains := c.judge()
	var members []*member
	return stale.Plan{
		Clock:  r.cluster,
		Rules:  c.rules(drains),
		Reads:  reads,
		Doubts: c.doubts,
		Begin: func(_ context.Context, view mirror.View) stale.Wake {
			sweep.LeaderReachable = view.Reached(r.announces.Collection)
			if err := view.Err(reads...); err != nil {
				sweep.Fail(err.Error())
				return stale.Wake{}
			}
			members = r.roster(view).members
			r.remember(members, sweep)
			drains.heartbeats = r.heartbeats
			return stale.Wake{}
		},
		End: func(view mirror.View) {
			r.state.Tell(sweep)
			c.view = view
			c.hasRead = view.Err(reads...) == nil
			if c.hasRead {
				c.describe(view, drains, members, sweep)
			}
		},
	}, nil
}

// doubts has the orders listed again at each sweep, since a cache may not show yet that one was given or ended.
// Only the dry run of a drain goes without, since an API server may take 100 ms to start a current list.
func (c *Maintenance) doubts(mirror.View) []*kube.Collection {
	if c.Undrain || c.begun {
		return []*kube.Collection{c.Role.orders.Collection}
	}
	return nil
}

func (c *Maintenance) judge() *drainJudge {
	judge := &drainJudge{Role: c.Role, ordersAreFresh: c.begun}
	if c.Undrain {
		judge.undraining = c.members
		judge.ending = c.ending
	} else if !c.begun {
		judge.proposed = c.members
	}
	return judge
}

// rules write only to the exports of the members that the command names.
func (c *Maintenance) rules(drains *drainJudge) []stale.Rule {
	isNamed := func(export *antrea.Export) bool { return c.members.Has(export.ClusterID) }
	if !c.Undrain {
		// Where no controller runs, an earlier drain may have lost its cover since.
		isYetToDrain := func(export *antrea.Export) bool { return isNamed(export) && !c.progress.wasDrained(export) }
		return []stale.Rule{
			narrowed(drains.orderedDrainRule(), isYetToDrain),
			narrowed(drains.orderedUndrainRule(), isNamed),
		}
	}
	// A controller with --drain-after drains a silent member again, and the command must not fight that.
	isAsFound := func(export *antrea.Export) bool { return c.drainedAtFirst[export.UID] == export.ResourceVersion }
	return []stale.Rule{
		narrowed(drains.orderRule(), drains.ends),
		narrowed(drains.orderedUndrainRule(), isNamed),
		narrowed(drains.undrainRule(), isAsFound),
	}
}

// narrowed returns the rule with only those of its subjects that pass the test.
func narrowed[T kube.Object](rule stale.Rule, test func(T) bool) stale.Rule {
	all := rule.Subjects
	rule.Subjects = func(view mirror.View) []kube.Object {
		return slices.DeleteFunc(all(view), func(subject kube.Object) bool { return !test(subject.(T)) })
	}
	return rule
}

func (c *Maintenance) resolve(view mirror.View, reads []*kube.Collection) error {
	r := c.Role
	if err := view.Err(reads...); err != nil {
		return err
	}
	members, err := r.chooseMembers(r.knownMembers(view), c.Members, c.All && c.Undrain)
	if err != nil {
		return err
	}
	for export := range r.exports.Under(view, antrea.AnyDrained) {
		if members.Has(export.ClusterID) && r.isOrderedElsewhere(export) {
			return errors.New(wordOrderElsewhere(export))
		}
	}
	c.members = members
	c.progress.drained = sets.New[memberService]()
	c.ending = sets.New[types.UID]()
	if c.All {
		for order := range r.orders.All(view) {
			c.ending.Insert(order.UID)
		}
	}
	for _, id := range c.Members {
		for _, action := range []orders.Action{orders.Drain, orders.Undrain} {
			if order := r.orders.Find(view, action, id); order != nil {
				c.ending.Insert(order.UID)
			}
		}
	}
	c.drainedAtFirst = map[types.UID]string{}
	for export := range r.exports.Under(view, antrea.AnyDrained) {
		if members.Has(export.ClusterID) {
			c.drainedAtFirst[export.UID] = export.ResourceVersion
		}
	}
	return nil
}

// Rights returns what it takes to go on after the dry run.
func (c *Maintenance) Rights() []kube.Right {
	r := c.Role
	rights := r.orders.Rights("watch", "create")
	if c.Undrain {
		rights = append(rights, r.orders.Rights("delete")...)
	}
	return slices.Concat(rights, r.exports.Rights("get", "patch"), r.announces.Rights("watch"))
}

// Begin stores the orders. It gives them in the order of the IDs, which is how the dry run has ranked them.
func (c *Maintenance) Begin(ctx context.Context) error {
	r := c.Role
	c.begun = true
	if c.Undrain {
		return c.restartTimers(ctx)
	}
	for _, id := range sets.List(c.members) {
		if err := r.orders.Give(ctx, orders.Drain, id); err != nil {
			return err
		}
	}
	return nil
}

// restartTimers is for the members that were drained for their silence alone. The end of an order does the same.
func (c *Maintenance) restartTimers(ctx context.Context) error {
	r := c.Role
	drained := sets.New[string]()
	for export := range r.exports.Under(c.view, antrea.AnyDrained) {
		drained.Insert(export.ClusterID)
	}
	for _, id := range sets.List(drained.Intersection(c.members)) {
		if r.orders.Find(c.view, orders.Drain, id) != nil {
			continue
		}
		if err := r.restartTimerIfSilent(ctx, c.view, id); err != nil {
			return err
		}
	}
	return nil
}

// HasRead reports whether the latest sweep has found its members, and has read all that it needs.
func (c *Maintenance) HasRead() bool { return c.hasRead }
