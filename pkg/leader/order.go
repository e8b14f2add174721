package leader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/state/park"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Order is an operator's order to evict members now, and for good. It is a
// stale.Role. Its first plan fixes whom it concerns, so that a real run after a
// dry one evicts no member that was not shown.
type Order struct {
	Role *Role
	// Members names whom to evict, unless All is set.
	Members []string
	All     bool
	// Force evicts members that are still heard.
	Force bool
	// ReleaseFinalizers also does the part of an Antrea that is uninstalled.
	ReleaseFinalizers bool

	ordered sets.Set[string]
	// servicesLost is nil until a sweep has read the exports.
	servicesLost []string
}

// Name implements stale.Role.
func (*Order) Name() string { return Name }

// Plan implements stale.Role.
func (o *Order) Plan(ctx context.Context, reader stale.Reader, sweep *report.Report) (stale.Plan, error) {
	r := o.Role
	if r == nil {
		return stale.Plan{}, errors.New("the order has no Role; make one with New")
	}
	if err := r.prepare(ctx, sweep); err != nil {
		return stale.Plan{}, err
	}
	if o.ordered == nil {
		if err := o.resolve(ctx, reader); err != nil {
			return stale.Plan{}, err
		}
	}

	rosterOf := r.rosters()
	eviction := r.memberRule(rosterOf, o.judgeWithOrders)
	// Grace would start afresh with each heartbeat, and a one-shot run would then leave the member for the next run.
	eviction.NoGrace = true
	everyone := eviction.Subjects
	eviction.Subjects = func(view mirror.View) []kube.Object {
		return slices.DeleteFunc(everyone(view), func(subject kube.Object) bool {
			_, isMember := subject.(*member)
			return !isMember || !o.ordered.Has(subject.Metadata().Name)
		})
	}
	drains := &drainJudge{Role: r, evicting: o.ordered}
	plan := stale.Plan{
		Clock:   r.cluster,
		History: r.history.IfKept(),
		End:     func(mirror.View) { r.state.Tell(sweep) },
		Rules: []stale.Rule{
			eviction, o.shardRule(rosterOf), o.leftoverOrderRule(rosterOf),
			drains.undrainRule(), drains.orderedUndrainRule(),
		},
		Begin: func(_ context.Context, view mirror.View) stale.Wake {
			sweep.LeaderReachable = view.Reached(r.announces.Collection)
			if view.Err(r.exports.Collection, r.announces.Collection) == nil {
				members := slices.Clone(rosterOf(view).members) // refuse sorts them
				r.remember(members, sweep)
				drains.heartbeats = r.heartbeats
				o.refuse(view, members, sweep)
				o.noteServicesLost(view, members, sweep)
			}
			return stale.Wake{}
		},
	}
	if o.ReleaseFinalizers {
		o.addFinalizerRelease(&plan)
	}
	return plan, nil
}

// refuse makes an error of each ordered member that must stay.
func (o *Order) refuse(view mirror.View, members []*member, sweep *report.Report) {
	slices.SortFunc(members, func(a, b *member) int { return strings.Compare(a.Name, b.Name) })
	for _, m := range members {
		if !o.ordered.Has(m.Name) {
			continue
		}
		verdict := o.judge(view, m)
		namedButProtected := verdict.State == stale.Protected && !o.All
		if verdict.State == stale.Live || namedButProtected {
			sweep.Fail("member " + m.Name + " is not evicted: " + verdict.Message)
		} else if verdict.State == stale.Stale && stillHeard(view, m) {
			sweep.Note("member " + m.Name + " is still heard; if it runs mcgc's controller, " +
				"it returns with all its exports, unless its token is revoked")
		}
	}
}

// resolve checks the names against the members and what is parked.
func (o *Order) resolve(ctx context.Context, reader stale.Reader) error {
	r := o.Role
	reads := []*kube.Collection{r.exports.Collection, r.announces.Collection, r.parked.Shards.Collection}
	view := reader.Read(ctx, append(reads, r.orders.Collection))
	if err := view.Err(reads...); err != nil {
		return err
	}
	known := r.knownMembers(view)
	for shard := range r.parked.Shards.All(view) {
		known.Insert(shard.ClusterID)
	}
	ordered, err := r.chooseMembers(known, o.Members, o.All)
	o.ordered = ordered
	return err
}

func (o *Order) judge(view mirror.View, m *member) stale.Verdict {
	verdict := o.Role.evict(view, m, false, report.ReasonOrdered, "the eviction of member "+m.Name+" is ordered")
	if verdict.State == stale.Stale && stillHeard(view, m) && !o.Force {
		silence := display.Span(m.silence(view.Now))
		return stale.Verdict{
			State:   stale.Live,
			Reason:  report.ReasonStillHeard,
			Message: fmt.Sprintf("it was heard %s ago; stop its antrea-mc-controller first, or pass --force", silence),
		}
	}
	if !o.Force && !m.leaving() {
		verdict.NotBefore = o.Role.silenceConfirmedAt(m)
	}
	return verdict
}

func stillHeard(view mirror.View, m *member) bool {
	return !m.leaving() && heartbeat.IsHeard(m.silence(view.Now))
}

// orderedShard is a shard that is parked for an ordered member.
// Its member is nil if that member has no announce or export left.
type orderedShard struct {
	*park.Shard
	member *member
}

// shardRule drops what is parked for the ordered members, readable or not, unless the member stays.
func (o *Order) shardRule(rosterOf rosterFunc) stale.Rule {
	r := o.Role
	shards := r.parked.Shards.Collection
	return stale.Rule{
		Name:       "parked",
		Dependents: shards,
		Sources:    []*kube.Collection{r.exports.Collection, r.announces.Collection, r.orders.Collection},
		Optional:   []*kube.Collection{r.orders.Collection},
		Hints:      []*kube.Collection{shards},
		NoMassHold: true,
		NoGrace:    true,
		OwnRecords: true,
		Subjects:   func(view mirror.View) []kube.Object { return o.orderedShards(view, rosterOf(view)) },
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			return o.judgeShard(view, subject.(*orderedShard))
		},
	}
}

func (o *Order) orderedShards(view mirror.View, roster roster) (shards []kube.Object) {
	members := roster.byID()
	for shard := range o.Role.parked.Shards.All(view) {
		id := shard.ClusterID
		if o.ordered.Has(id) && !slices.Contains(o.Role.options.KeepMembers, id) {
			shards = append(shards, &orderedShard{shard, members[id]})
		}
	}
	return shards
}

func (o *Order) judgeShard(view mirror.View, shard *orderedShard) stale.Verdict {
	verdict := o.goesWith(view, shard.member, shard, "it has exports parked for member "+shard.ClusterID+",")
	m := cmp.Or(shard.member, &member{Meta: kube.Meta{Name: shard.ClusterID}})
	verdict.Spared = func(view mirror.View) bool {
		return o.Role.isMarkedKeep(view, m.Name) || !o.Force && o.Role.returned(view, m)
	}
	return verdict
}

// isMarkedKeep reports whether the member's announce, or one of its exports, protects it.
func (r *Role) isMarkedKeep(view mirror.View, clusterID string) bool {
	for announce := range r.announces.Under(view, antrea.Announced(clusterID)) {
		if announce.Keep {
			return true
		}
	}
	return r.exports.Has(view, antrea.Protected(clusterID))
}
