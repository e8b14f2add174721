// Package member is mcgc's role on a member cluster. It collects the local objects whose import is gone from the
// leader (import_garbage.go), and the member's own exports whose local source is gone (export_garbage.go). It also
// finds those that are missing or outdated (import_drift.go, export_drift.go), and may repair them.
package member

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/multicluster-gc/mcgc/internal/state/history"
	"github.com/multicluster-gc/mcgc/internal/state/memory"
	"github.com/multicluster-gc/mcgc/internal/state/store"

	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Name is the role's name.
const Name = "member"

// DefaultSettle is what a Settle of zero stands for.
const DefaultSettle = 15 * time.Minute

// Options configure the member role. Their zero value has the defaults of `mcgc --role=member --once`.
type Options struct {
	// Namespace is Antrea's namespace on the member. If it is empty, that is
	// kube-system, and no other namespace may have a member's ClusterSet.
	Namespace string
	// Settle is how long LeaderRebuilt holds; stale.None turns it off.
	Settle time.Duration
	// AllServiceImports treats every ServiceImport as Antrea's.
	AllServiceImports bool
	// SkipNamespaces names namespaces to leave alone, as if they were marked keep.
	SkipNamespaces []string
	// Repair sets right what is missing or outdated. Without it, that is only reported.
	Repair bool
	// RepairExports, if set, takes the place of Repair for this member's own exports.
	RepairExports *bool
	// StateNamespace has the history and the member's memory; by default, mcgc-system.
	StateNamespace string
	// KeepHistory is how long what is deleted or overwritten stays there; stale.None saves nothing.
	KeepHistory time.Duration
	// InController adds the work that takes watching all the time. The role then saves each version of each policy,
	// and ends its own drain for silence if the leader hears it and no leader role does so.
	InController bool

	// Leader, LeaderNamespace and ClusterID stand in for the ClusterSet. The first
	// two override it; an ID that contradicts it is refused.
	Leader          *rest.Config
	LeaderNamespace string
	ClusterID       string
	// LeaderCluster is Leader, connected already. Several roles can share it.
	LeaderCluster *kube.Cluster
}

func (o Options) leaderGiven() bool {
	return o.Leader != nil || o.LeaderCluster != nil
}

func (o Options) repairsExports() bool {
	if o.RepairExports != nil {
		return *o.RepairExports
	}
	return o.Repair
}

// Role is the member role.
type Role struct {
	options Options
	local
	state   *store.Store
	history *history.Store
	memory  *memory.Store
	// recentSources has the ServiceExports that a controller has seen change in the last minutes.
	recentSources recentSources
	// recordedRollback is the leader's last rollback that the memory has, by the local clock.
	recordedRollback atomic.Pointer[time.Time]
	// counterRaised is when this process last raised the counter on the announce.
	counterRaised atomic.Pointer[time.Time]
	// leaderConn is the connection that was used last. It outlasts a plan that fails, and so do its caches.
	leaderConn *leaderConn
	// hasLeader is set if the latest plan was made with that connection. clusterSet is the one that it followed, or nil.
	hasLeader  bool
	clusterSet *antrea.ClusterSet
	// namespaceAssumed is set if the options name no namespace.
	namespaceAssumed bool
	// inMaintenance is what the leader's exports last showed. It stays while they cannot be read.
	inMaintenance bool
}

// local is what the role reads on the member.
type local struct {
	cluster *kube.Cluster

	clusterSets mirror.Of[*antrea.ClusterSet]
	claims      mirror.Of[*antrea.Claim]

	services, endpoints, serviceImports        mirror.Of[*antrea.Local]
	acnps, clusterInfoImports, labelIdentities mirror.Of[*antrea.Local]

	settings mirror.Of[*antrea.Settings]
	tiers    mirror.Of[*kube.Meta]

	gateways       mirror.Of[*antrea.Gateway]
	serviceExports mirror.Of[*antrea.ServiceExport]
	ownServices    mirror.Of[*antrea.OwnService]
	readySlices    mirror.Of[*antrea.Slice]
	namespaces     mirror.Of[*antrea.Namespace]
	pods           mirror.Counts
}

// New returns the role for a member cluster.
func New(cluster *kube.Cluster, options Options) *Role {
	assumed := options.Namespace == ""
	options.Namespace = cmp.Or(options.Namespace, antrea.MemberNamespace)
	options.Settle = cmp.Or(options.Settle, DefaultSettle)
	options.StateNamespace = cmp.Or(options.StateNamespace, store.DefaultNamespace)
	r := &Role{options: options, namespaceAssumed: assumed, local: local{
		cluster:            cluster,
		clusterSets:        antrea.ClusterSets(cluster, ""),
		claims:             antrea.Claims(cluster, options.Namespace),
		services:           antrea.Services(cluster),
		endpoints:          antrea.Endpoints(cluster),
		serviceImports:     antrea.ServiceImports(cluster),
		acnps:              antrea.ACNPs(cluster),
		clusterInfoImports: antrea.ClusterInfoImports(cluster, options.Namespace),
		labelIdentities:    antrea.LabelIdentities(cluster),
		settings:           antrea.SettingsIn(cluster, options.Namespace),
		tiers:              antrea.Tiers(cluster),
		gateways:           antrea.Gateways(cluster, options.Namespace),
		serviceExports:     antrea.ServiceExports(cluster),
		ownServices:        antrea.OwnServices(cluster),
		readySlices:        antrea.ReadySlices(cluster),
		namespaces:         antrea.Namespaces(cluster),
		pods:               antrea.Pods(cluster),
	}}
	r.state = &store.Store{Cluster: cluster, Namespace: options.StateNamespace}
	r.history = history.NewStore(r.state, Name, options.Namespace, options.KeepHistory)
	r.memory = memory.NewStore(r.state, options.Namespace)
	r.serviceExports.Watched = r.recentSources.note
	// With no ClusterSet to vouch for the namespace, a typo would read as "no Gateway".
	r.gateways.NeedsNamespace = options.leaderGiven()
	r.gateways.Advice.Missing = "name Antrea's namespace on the member with -n, and check that its CRDs are installed"
	return r
}

// Name implements stale.Role.
func (*Role) Name() string { return Name }

// Plan implements stale.Role. It follows the ClusterSet as it is now.
func (r *Role) Plan(ctx context.Context, reader stale.Reader, sweep *report.Report) (stale.Plan, error) {
	if r.cluster == nil {
		return stale.Plan{}, errors.New("the role has no cluster; make it with New and kube.Connect")
	}
	sweep.Clusters = append(sweep.Clusters, report.Cluster{
		Name:      Name,
		Server:    r.cluster.Server,
		Namespace: r.options.Namespace,
	})
	sweep.InMaintenance = r.inMaintenance
	r.hasLeader = false
	route, view, err := r.findRoute(ctx, reader, sweep)
	if err != nil {
		return stale.Plan{}, err
	}
	if route == nil {
		return r.planWithoutLeader(view, sweep), nil
	}

	sweep.Clusters[0].ClusterID = route.ClusterID
	leader, err := r.connect(ctx, *route)
	if err != nil {
		return stale.Plan{}, err
	}
	r.leaderConn = leader
	r.hasLeader = true
	sweep.Clusters = append(sweep.Clusters, report.Cluster{
		Name:      r.leaderConn.cluster.Name,
		Server:    r.leaderConn.cluster.Server,
		Namespace: route.LeaderNamespace,
	})
	r.clusterSet, _ = r.ownClusterSet(view) // findRoute has already dealt with the error
	p := r.planner()
	p.isDryRun = sweep.DryRun
	_, p.isCached = reader.(mirror.Refresher)
	return p.plan(ctx, sweep), nil
}

// planner is for a role that hasLeader.
func (r *Role) planner() planner {
	joined := r.clusterSet != nil && r.leaderConn.ClusterID != ""
	return planner{Role: r, leader: r.leaderConn, set: r.clusterSet, joined: joined}
}

// plan is that of a sweep against a leader.
func (p planner) plan(ctx context.Context, sweep *report.Report) stale.Plan {
	leader := p.leader
	if leader.ClusterID == "" {
		sweep.Note("the export rules are skipped: give --cluster-id to say which exports are this member's")
	}
	plan := stale.Plan{
		Clock:   p.cluster,
		Rules:   slices.Concat(p.garbageRules(), driftJudge{p}.rules()),
		History: p.history.IfKept(),
		Holds: func(view mirror.View, tallies []stale.Tally) []stale.Hold {
			return slices.Concat(
				leader.policies.holds(view),
				p.importHolds(view, leader, tallies),
				p.restoreHolds(view),
				p.duplicateHolds(view),
			)
		},
		LastCopies: p.heldPolicies,
		Reads:      []*kube.Collection{leader.imports.Collection},
		Doubts:     p.doubts,
		Begin: func(ctx context.Context, view mirror.View) stale.Wake {
			leader.policies.examine(ctx, view)
			if !p.joined { // without a ClusterSet, Antrea sends no heartbeat
				return stale.Wake{}
			}
			wake := leader.heartbeat.check(ctx, view, view.Now.Sub(p.set.Created), sweep)
			p.watchForDuplicate(ctx, view, &wake)
			return wake
		},
		End: func(view mirror.View) {
			sweep.LeaderReachable = view.Reached(leader.imports.Collection)
			p.noteMaintenance(view, leader, sweep)
			sweep.MissingExports = p.missingExports(view, leader)
			p.noteForbiddenSources(view, sweep)
			p.noteUnknownSettings(view, sweep)
			p.warnOfLeaderBehind(leader.policies.behind(view), sweep)
			p.warnOfLeftoverSlices(view, sweep)
			p.state.Tell(sweep)
			p.watchDuringGrace(ctx, sweep)
		},
	}
	if !p.joined {
		return plan
	}
	// The memory comes first: the counter is raised before it is stored, so a later announce never has a lower one.
	plan.Reads = append(plan.Reads, p.memory.Collection, leader.heartbeat.announces.Collection)
	if !p.isDryRun {
		plan.Rules = append(plan.Rules, p.memoryRule())
	}
	if p.options.InController {
		plan.Rules = append(plan.Rules, p.undrainRule())
	}
	if p.options.InController && plan.History != nil && !p.isDryRun {
		plan.Rules = append(plan.Rules, p.policyVersionsRule())
	}
	return plan
}

func (p planner) doubts(view mirror.View) []*kube.Collection {
	doubted := p.leader.policies.needsRelist(view)
	if !p.joined {
		return doubted
	}
	heartbeat := p.leader.heartbeat
	if heartbeat.needsRelist(view, view.Now.Sub(p.set.Created)) || p.counterSeemsNewlyLower(view) {
		doubted = append(doubted, heartbeat.announces.Collection)
	}
	return doubted
}

func (r *Role) noteMaintenance(view mirror.View, leader *leaderConn, sweep *report.Report) {
	if view.Err(leader.exports.Collection) == nil {
		r.inMaintenance = leader.exports.Has(view, antrea.DrainedByOrder(leader.ClusterID))
	}
	sweep.InMaintenance = r.inMaintenance
}

func (p planner) noteForbiddenSources(view mirror.View, sweep *report.Report) {
	exports := p.leader.exports.Collection
	if view.Forbidden(exports) && sweep.LeaderReachable {
		sweep.Note("the leader's imports are the only witness: " + view.Err(exports).Error())
	}
	announces := p.leader.heartbeat.announces.Collection
	if p.joined && view.Forbidden(announces) {
		sweep.Note("this member's heartbeat is not checked, and no counter is raised: " + view.Err(announces).Error())
	}
	if p.joined && p.canDoWithoutMemory() && view.Forbidden(p.memory.Collection) {
		sweep.Note("the holds that this member has stored are unknown: " + view.Err(p.memory.Collection).Error())
	}
}

// planWithoutLeader is for a cluster that has left, or never joined. Everything
// imported is stale, and all of it is held.
func (r *Role) planWithoutLeader(view mirror.View, sweep *report.Report) stale.Plan {
	hold := r.noClusterSet(view)
	return stale.Plan{
		Clock:      r.cluster,
		Rules:      planner{Role: r}.garbageRules(),
		Holds:      func(mirror.View, []stale.Tally) []stale.Hold { return []stale.Hold{hold} },
		LastCopies: r.heldPolicies,
		History:    r.history.IfKept(),
		End:        func(mirror.View) { r.state.Tell(sweep) },
	}
}
