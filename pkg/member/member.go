// Package member is mcgc's role on a member cluster. It collects the local
// objects whose import is gone from the leader (imports.go), and the member's
// own exports whose local source is gone (exports.go).
package member

import (
	"context"
	"slices"

	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Name is the role's name.
const Name = "member"

// Options configure the member role.
type Options struct {
	// Namespace is Antrea's namespace on the member.
	Namespace string
	// AllServiceImports treats every ServiceImport as Antrea's.
	AllServiceImports bool

	// Leader, LeaderNamespace and ClusterID replace what the ClusterSet says.
	Leader          *rest.Config
	LeaderNamespace string
	ClusterID       string
}

// Role is the member role.
type Role struct {
	options Options
	local
	// link is the way to the leader that the last sweep used.
	link *link
}

// local is what the role reads on the member.
type local struct {
	cluster *kube.Cluster

	clusterSets mirror.Of[*antrea.ClusterSet]
	claims      mirror.Of[*antrea.Claim]

	services, endpoints, serviceImports        mirror.Of[*antrea.Local]
	acnps, clusterInfoImports, labelIdentities mirror.Of[*antrea.Local]

	gateways       mirror.Of[*antrea.Local]
	serviceExports mirror.Of[*antrea.ServiceExport]
	namespaces     mirror.Of[*antrea.Namespace]
	pods           mirror.Of[*antrea.Pod]
}

// New returns the role for a member cluster.
func New(cluster *kube.Cluster, options Options) *Role {
	r := &Role{options: options, local: local{
		cluster:            cluster,
		clusterSets:        antrea.ClusterSets(cluster, ""),
		claims:             antrea.Claims(cluster, options.Namespace),
		services:           antrea.Services(cluster),
		endpoints:          antrea.Endpoints(cluster),
		serviceImports:     antrea.ServiceImports(cluster),
		acnps:              antrea.ACNPs(cluster),
		clusterInfoImports: antrea.ClusterInfoImports(cluster, options.Namespace),
		labelIdentities:    antrea.LabelIdentities(cluster),
		gateways:           antrea.Gateways(cluster, options.Namespace),
		serviceExports:     antrea.ServiceExports(cluster),
		namespaces:         antrea.Namespaces(cluster),
		pods:               antrea.Pods(cluster),
	}}
	// With no ClusterSet to vouch for the namespace, a typo would read as "no Gateway".
	r.gateways.NeedsNamespace = options.Leader != nil
	r.gateways.IfMissing = "name Antrea's namespace on the member with -n, and check that its CRDs are installed"
	return r
}

// RuleNames lists the role's rules.
func RuleNames() []string {
	role := New(nil, Options{})
	leader := newLink(nil, route{})
	var names []string
	for _, rule := range slices.Concat(role.importRules(leader), role.exportRules(leader), []stale.Rule{role.gatewayRule(leader)}) {
		names = append(names, rule.Name)
	}
	return names
}

// Name implements stale.Role.
func (*Role) Name() string { return Name }

// Plan implements stale.Role. It follows the ClusterSet as it is now.
func (r *Role) Plan(ctx context.Context, reader stale.Reader, sweep *report.Report) (stale.Plan, error) {
	sweep.Clusters = append(sweep.Clusters, report.Cluster{Name: Name, Server: r.cluster.Server, Namespace: r.options.Namespace})
	way, view, err := r.findRoute(ctx, reader, sweep)
	if err != nil {
		r.link = nil
		return stale.Plan{}, err
	}
	if way == nil {
		r.link = nil
		return r.planWithoutLeader(view), nil
	}

	sweep.Clusters[0].ClusterID = way.ClusterID
	if r.link, err = r.connect(ctx, *way); err != nil {
		return stale.Plan{}, err
	}
	sweep.Clusters = append(sweep.Clusters, report.Cluster{Name: r.link.cluster.Name, Server: r.link.cluster.Server, Namespace: way.LeaderNamespace})
	return r.planWith(r.link, sweep), nil
}

func (r *Role) planWith(leader *link, sweep *report.Report) stale.Plan {
	rules := append(r.importRules(leader), r.gatewayRule(leader))
	if leader.ClusterID != "" {
		rules = append(rules, r.exportRules(leader)...)
	} else {
		sweep.Note("the export rules are skipped: give --cluster-id to say which exports are this member's")
	}
	if r.options.Leader == nil {
		r.guard(rules, func(view mirror.View) error { return r.stillLeadsTo(view, leader.route) })
	}

	return stale.Plan{
		Clock: r.cluster,
		Rules: rules,
		Holds: func(view mirror.View, tallies []stale.Tally) []stale.Hold { return emptyLeader(view, leader, tallies) },
		Reads: []*kube.Collection{leader.imports.Collection},
		End: func(view mirror.View) {
			sweep.LeaderReachable = view.Err(leader.imports.Collection) == nil
			sweep.MissingExports = r.missingExports(view, leader)
			leader.suspect = len(sweep.Errors) > 0 ||
				slices.ContainsFunc(sweep.Findings, func(f report.Finding) bool { return f.Outcome == report.Failed })
		},
	}
}

// planWithoutLeader is for a cluster that has left, or never joined. Everything
// imported is stale, and all of it is held.
func (r *Role) planWithoutLeader(view mirror.View) stale.Plan {
	rules := append(r.importRules(nil), r.gatewayRule(nil))
	for i := range rules {
		rules[i].NoMassHold = true // to force NoClusterSet is to ask for all of it
	}
	r.guard(rules, r.stillAlone)
	hold := r.noClusterSet(view)
	return stale.Plan{
		Clock: r.cluster,
		Rules: rules,
		Holds: func(mirror.View, []stale.Tally) []stale.Hold { return []stale.Hold{hold} },
	}
}

// guard makes the ClusterSets a source of every rule: which leader to believe
// needs fresh proof as much as what that leader says.
func (r *Role) guard(rules []stale.Rule, check func(mirror.View) error) {
	for i := range rules {
		rules[i].Sources = append(rules[i].Sources, r.clusterSets.Collection)
		rules[i].Check = check
	}
}
