package member

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// leaderRoute says how to reach the leader. It is what the ClusterSet says, with the flags applied.
type leaderRoute struct {
	antrea.Membership
	// declared is what the ClusterSet says without the flags. It is kept to notice when that changes.
	declared antrea.Membership
}

var errWhichMember = errors.New("it is unclear which member this is")

// findRoute returns nil if the cluster has neither a ClusterSet nor a leader given by flags.
func (r *Role) findRoute(
	ctx context.Context, reader stale.Reader, sweep *report.Report,
) (*leaderRoute, mirror.View, error) {
	view := reader.Read(ctx, []*kube.Collection{r.clusterSets.Collection})
	byFlags := r.options.leaderGiven()
	flagsSuffice := byFlags && r.options.LeaderNamespace != ""
	set, err := r.ownClusterSet(view)
	switch {
	case err != nil && flagsSuffice && !errors.Is(err, errWhichMember):
		sweep.Note("going by the flags alone: " + err.Error())
	case err != nil:
		return nil, view, err
	case set == nil:
		if err := r.checkNoClusterSet(view); err != nil || !byFlags {
			return nil, view, err
		}
	}

	var route leaderRoute
	if set != nil {
		route = leaderRoute{Membership: set.Membership, declared: set.Membership}
	}
	route.LeaderNamespace = cmp.Or(r.options.LeaderNamespace, route.LeaderNamespace)
	if set != nil && route.ClusterID == "" {
		route.ClusterID, err = r.claimedID(ctx, reader)
		if err != nil {
			flagStandsIn := r.options.ClusterID != "" && apierrors.IsForbidden(err)
			if !flagStandsIn {
				return nil, view, err
			}
		}
		idUnknown := route.ClusterID == "" && r.options.ClusterID == ""
		if idUnknown && !byFlags {
			// An upgrade may have moved the ID to a newer API version of the ClusterSet.
			r.clusterSets.Rediscover()
			if cache, cached := reader.(mirror.Refresher); cached {
				cache.Refresh(ctx, view, []*kube.Collection{r.clusterSets.Collection})
			}
		}
	}
	if given := r.options.ClusterID; given != "" && route.ClusterID != "" && given != route.ClusterID {
		return nil, view, fmt.Errorf(
			"%w: --cluster-id says %q, but %s is that of %q; leave the flag out, or check --context",
			errWhichMember, given, set, route.ClusterID)
	}
	route.ClusterID = cmp.Or(route.ClusterID, r.options.ClusterID)
	if byFlags {
		route.LeaderNamespace = cmp.Or(route.LeaderNamespace, antrea.LeaderNamespace)
		return &route, view, nil
	}
	return &route, view, route.checkComplete(set)
}

// ownClusterSet returns the ClusterSet in Antrea's namespace, or nil.
func (r *Role) ownClusterSet(view mirror.View) (*antrea.ClusterSet, error) {
	if err := view.Err(r.clusterSets.Collection); err != nil {
		return nil, err
	}
	if err := r.checkOneNamespace(view); err != nil {
		return nil, err
	}
	var own *antrea.ClusterSet
	for set := range r.clusterSets.All(view) {
		if set.Namespace != r.options.Namespace {
			continue
		}
		if own != nil {
			return nil, fmt.Errorf("namespace %s has more than one ClusterSet, so its leader is unclear; "+
				"delete the one that is not in use", set.Namespace)
		}
		own = set
	}
	if own != nil && !own.OfMember() && !r.options.leaderGiven() {
		return nil, fmt.Errorf("%s names no spec.leaders[0].server or secret, so it is a leader's; "+
			"pass --role=leader, or name the member's namespace with -n", own)
	}
	return own, nil
}

// checkOneNamespace refuses to assume the namespace while several have a member's
// ClusterSet. One of them may be a leftover, which leads to the wrong leader.
func (r *Role) checkOneNamespace(view mirror.View) error {
	namespaces := sets.New[string]()
	for set := range r.clusterSets.All(view) {
		if set.OfMember() {
			namespaces.Insert(set.Namespace)
		}
	}
	if r.namespaceAssumed && len(namespaces) > 1 {
		return fmt.Errorf("%w: namespaces %s each have a member's ClusterSet; "+
			"name the one in which Antrea runs with -n, or delete the ClusterSet that is not in use",
			errWhichMember, strings.Join(sets.List(namespaces), " and "))
	}
	return nil
}

func (r *Role) claimedID(ctx context.Context, reader stale.Reader) (string, error) {
	view := reader.Read(ctx, []*kube.Collection{r.claims.Collection})
	if err := view.Err(r.claims.Collection); err != nil {
		return "", err
	}
	ids := sets.New[string]()
	for claim := range r.claims.All(view) {
		if claim.Subject == antrea.IDClaim {
			ids.Insert(claim.Value)
		}
	}
	if len(ids) > 1 {
		return "", fmt.Errorf("%w: the ClusterClaims in namespace %s give it the IDs %q; "+
			"delete the one that is not in use", errWhichMember, r.options.Namespace, sets.List(ids))
	}
	id, _ := ids.PopAny()
	return id, nil
}

func (r leaderRoute) checkComplete(set *antrea.ClusterSet) error {
	switch {
	case r.Server == "":
		return fmt.Errorf("%s has no spec.leaders[0].server; set it, or pass --leader-kubeconfig", set)
	case r.Secret == "":
		return fmt.Errorf("%s has no spec.leaders[0].secret; set it, or pass --leader-kubeconfig", set)
	case r.LeaderNamespace == "":
		return fmt.Errorf("%s has no spec.namespace; set it, or pass --leader-namespace", set)
	case r.ClusterID == "":
		return fmt.Errorf("%s has no spec.clusterID, and no ClusterClaim %s stands beside it; "+
			"set one, or pass --cluster-id", set, antrea.IDClaim)
	}
	return nil
}

var errClusterSetChanged = errors.New("the ClusterSet changed during the sweep; the next sweep follows it")

func (r *Role) checkRouteUnchanged(view mirror.View, route leaderRoute) error {
	set, err := r.ownClusterSet(view)
	if err == nil && (set == nil || set.Membership != route.declared) {
		return errClusterSetChanged
	}
	return err
}

// checkNoClusterSet refuses to take a cluster for one that has left, while it has a
// member's ClusterSet in any namespace.
func (r *Role) checkNoClusterSet(view mirror.View) error {
	for set := range r.clusterSets.All(view) {
		if set.Namespace == r.options.Namespace {
			return errClusterSetChanged
		}
		if set.OfMember() {
			return fmt.Errorf("namespace %s has no ClusterSet, but namespace %s has a member's; pass -n %[2]s",
				r.options.Namespace, set.Namespace)
		}
	}
	return nil
}
