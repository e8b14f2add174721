// Package leader is mcgc's role on a leader cluster. It evicts members that
// have fallen silent (eviction.go), puts their exports back when they return
// (putback.go), takes their traffic off them before that (drain.go) or by
// order (maintenance.go), collects imports that no export backs (imports.go), and
// finds or repairs those that are missing or outdated (import_drift.go).
package leader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/state/history"
	"github.com/multicluster-gc/mcgc/internal/state/store"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/internal/state/park"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Name is the role's name.
const Name = "leader"

const (
	memberRule = "member"
	importRule = "resource-import"
	drainRule  = "drain"
)

// These rules are urgent, and so cannot be skipped.
const (
	undrainRule        = "undrain"
	orderedDrainRule   = "ordered-drain"
	orderedUndrainRule = "ordered-undrain"
	vanishedOrderRule  = "vanished-order"
	orderRule          = "order"
)

// RuleNames lists the role's rules.
func RuleNames() []string { return []string{memberRule, importRule, drainRule} }

// The defaults of options that are left empty.
const (
	DefaultStaleAfter     = 24 * time.Hour
	DefaultParkFor        = 7 * 24 * time.Hour
	DefaultStateNamespace = store.DefaultNamespace
)

// Options configure the leader role. Their zero value has the defaults of `mcgc --role=leader --once`.
type Options struct {
	// Namespace is Antrea's namespace on the leader; by default, antrea-multicluster.
	Namespace string
	// StaleAfter is the silence that makes a member stale.
	StaleAfter time.Duration
	// DrainAfter is the silence, watched by this very role, that takes a member's traffic off it; zero drains none.
	DrainAfter time.Duration
	// Undrain gives every drained member its traffic back, heard or not, and ends every order to drain.
	Undrain     bool
	KeepMembers []string
	// MaxDeletePercent is the share of members above which FleetSilent holds. Zero is the strictest.
	MaxDeletePercent int
	// ParkFor is how long exports stay parked in StateNamespace; stale.None parks nothing.
	ParkFor time.Duration
	// KeepHistory is how long what is deleted or overwritten stays there too; stale.None saves nothing.
	KeepHistory    time.Duration
	StateNamespace string
	// Repair sets right the imports that are missing or outdated. Without it, they are only reported.
	Repair bool
	// AlwaysReportFleetSilent makes FleetSilent a hold even while no eviction is due. It is for a run
	// that only looks: a controller may be holding drains, which no single look can see.
	AlwaysReportFleetSilent bool
	// EarlierTimers, if set, returns the Timers that the last controller has reported, or their zero value.
	// A member that it still heard then gets a full StaleAfter.
	EarlierTimers func(context.Context) (report.Timers, error)
}

func (o Options) validate() error {
	drainAfterInRange := o.DrainAfter >= MinDrainAfter && o.DrainAfter < o.StaleAfter
	switch {
	case o.StaleAfter < 0 || o.ParkFor < stale.None || o.KeepHistory < stale.None || o.MaxDeletePercent < 0:
		return errors.New("the options StaleAfter, ParkFor, KeepHistory and MaxDeletePercent must be zero or more")
	case o.DrainAfter != 0 && (!drainAfterInRange || o.Undrain):
		return fmt.Errorf("the option DrainAfter must be at least %s and less than StaleAfter, "+
			"and does not go with Undrain", MinDrainAfter)
	case o.StateNamespace == o.Namespace:
		return errors.New("the option StateNamespace must not be Antrea's namespace, where members can write")
	}
	return nil
}

// Role is the leader role.
type Role struct {
	options   Options
	cluster   *kube.Cluster
	announces mirror.Of[*antrea.Announce]
	exports   mirror.Of[*antrea.Export]
	imports   mirror.Of[*antrea.Import]
	state     *store.Store
	parked    *park.Store
	orders    *orders.Store
	history   *history.Store

	fleet      fleet
	evictions  evictions
	heartbeats heartbeatTracker
	// drainTargets is read by the watches, to ask for a sweep at once.
	drainTargets atomic.Pointer[drainTargets]
	// confirmedOrphans has the policies' imports that a fresh list has shown to lack an export.
	confirmedOrphans sets.Set[types.UID]
	// announcesListed is when relistAtMilestone last had the announces listed.
	announcesListed time.Time
	// roleChecked is set once the namespace is known not to be a member's.
	roleChecked bool
	// versionDoubt is why the leader may keep no record of heartbeats, or nil.
	versionDoubt error
}

// New returns the role for a leader cluster.
func New(cluster *kube.Cluster, options Options) *Role {
	options.Namespace = cmp.Or(options.Namespace, antrea.LeaderNamespace)
	options.StaleAfter = cmp.Or(options.StaleAfter, DefaultStaleAfter)
	options.ParkFor = cmp.Or(options.ParkFor, DefaultParkFor)
	options.StateNamespace = cmp.Or(options.StateNamespace, DefaultStateNamespace)
	state := &store.Store{Cluster: cluster, Namespace: options.StateNamespace}
	r := &Role{
		options:   options,
		cluster:   cluster,
		announces: antrea.Announces(cluster, options.Namespace),
		exports:   antrea.Exports(cluster, options.Namespace),
		imports:   antrea.Imports(cluster, options.Namespace),
		state:     state,
		parked:    park.NewStore(state, options.Namespace),
		orders:    orders.NewStore(state, options.Namespace),
		history:   history.NewStore(state, Name, options.Namespace, options.KeepHistory),
	}
	r.announces.NeedsNamespace = true
	r.exports.NeedsNamespace = true
	r.announces.Pressing = r.mayChangeDrain
	r.exports.Pressing = r.mayChangeDrain
	r.imports.Pressing = r.mayChangeDrain
	const advice = "on a leader, name Antrea's namespace with -n and check that its CRDs are installed; " +
		"on a member, pass --role=member"
	r.announces.Advice.Missing = advice
	r.exports.Advice.Missing = advice
	r.imports.Advice.Missing = advice
	return r
}

// Name implements stale.Role.
func (*Role) Name() string { return Name }

// Plan implements stale.Role.
func (r *Role) Plan(ctx context.Context, _ stale.Reader, sweep *report.Report) (stale.Plan, error) {
	if err := r.prepare(ctx, sweep); err != nil {
		return stale.Plan{}, err
	}
	var members []*member
	rosterOf := r.rosters()
	drains := &drainJudge{Role: r}
	rules := []stale.Rule{r.putBackRule(sweep.DryRun), r.evictionRule(rosterOf), r.importRule(), r.importDriftRule()}
	return stale.Plan{
		Clock:   r.cluster,
		Rules:   append(rules, drains.rules()...),
		History: r.history.IfKept(),
		Holds: func(view mirror.View, tallies []stale.Tally) []stale.Hold {
			return slices.Concat(
				r.fleetSilent(view, rosterOf, tallies),
				r.emptyLeader(view, tallies),
				r.unmergedPolicy(view),
				policyWithoutExport(),
			)
		},
		LastCopies: r.heldPolicies,
		Doubts: func(view mirror.View) []*kube.Collection {
			if view.Err(r.announces.Collection, r.exports.Collection) != nil {
				return nil
			}
			return append(r.relistAtMilestone(rosterOf(view).members, view.Now), r.relistForOrphanedPolicy(view)...)
		},
		Reads: []*kube.Collection{
			r.exports.Collection, r.announces.Collection, r.parked.Shards.Collection, r.orders.Collection,
		},
		Begin: func(ctx context.Context, view mirror.View) (wake stale.Wake) {
			sweep.LeaderReachable = view.Reached(r.announces.Collection)
			if err := view.Err(r.announces.Collection, r.exports.Collection); err != nil {
				sweep.Fail(err.Error())
				r.heartbeats.leaderSuspect = true
				r.heartbeats.noneHeard = true
				r.fleet.interrupted = true
			} else {
				members = rosterOf(view).members
				r.askForSecondLook(view, members, sweep)
				r.inheritTimers(ctx, members, view.Now, sweep)
				r.fleet.observe(inService(members), view.Now, r.options)
				sweep.Timers = r.fleet.timers(members, view.Now)
				r.wakeForMembers(&wake, members, view.Now)
				r.remember(members, sweep)
				r.scheduleDrainChecks(&wake, view, members)
			}
			drains.heartbeats = r.heartbeats
			return wake
		},
		End: func(view mirror.View) {
			r.describe(view, members, sweep)
			drains.reportUnreadOrders(view, sweep)
			r.state.Tell(sweep)
		},
	}, nil
}

// prepare names the cluster in the report, refuses a member's namespace, and asks for the version of Kubernetes.
func (r *Role) prepare(ctx context.Context, sweep *report.Report) error {
	if r.cluster == nil {
		return errors.New("the role has no cluster; make it with New and kube.Connect")
	}
	if err := r.options.validate(); err != nil {
		return err
	}
	sweep.Clusters = append(sweep.Clusters, report.Cluster{
		Name:      Name,
		Server:    r.cluster.Server,
		Namespace: r.options.Namespace,
	})
	if err := r.refuseMemberNamespace(ctx); err != nil {
		return err
	}
	r.versionDoubt = r.cluster.AskVersion(ctx)
	return nil
}

func (r *Role) refuseMemberNamespace(ctx context.Context) error {
	if r.roleChecked {
		return nil
	}
	clusterSets := antrea.ClusterSets(r.cluster, r.options.Namespace)
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{clusterSets.Collection})
	err := view.Err(clusterSets.Collection)
	if kube.IsUnreachable(err) {
		return err
	}
	// Other errors are ignored. No rule rests on this check, so it should need no permission of its own.
	if err == nil {
		for set := range clusterSets.All(view) {
			if set.OfMember() && !r.hasAnnounces(ctx) {
				return fmt.Errorf("%s is a member's; pass --role=member, or name the leader's namespace with -n", set)
			}
		}
	}
	r.roleChecked = true
	return nil
}

func (r *Role) hasAnnounces(ctx context.Context) bool {
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{r.announces.Collection})
	return view.Err(r.announces.Collection) == nil && len(view.Objects(r.announces.Collection)) > 0
}
