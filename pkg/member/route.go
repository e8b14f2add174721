package member

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// route is the way to the leader: what the ClusterSet says, with flags applied.
type route struct {
	antrea.Membership
	// declared is the ClusterSet's own word, to notice when it changes.
	declared antrea.Membership
}

// findRoute returns nil if the cluster has neither a ClusterSet nor a leader given by flags.
func (r *Role) findRoute(ctx context.Context, reader stale.Reader, sweep *report.Report) (*route, mirror.View, error) {
	view := reader.Read(ctx, []*kube.Collection{r.clusterSets.Collection})
	byFlags := r.options.Leader != nil
	set, err := r.ownClusterSet(view)
	switch {
	case err != nil && byFlags && r.options.LeaderNamespace != "":
		sweep.Note("going by the flags alone: " + err.Error())
	case err != nil:
		return nil, view, err
	case set == nil:
		if err := r.stillAlone(view); err != nil || !byFlags {
			return nil, view, err
		}
	}

	var way route
	if set != nil {
		way = route{Membership: set.Membership, declared: set.Membership}
	}
	way.LeaderNamespace = cmp.Or(r.options.LeaderNamespace, way.LeaderNamespace)
	way.ClusterID = cmp.Or(r.options.ClusterID, way.ClusterID)
	if set != nil && way.ClusterID == "" {
		if way.ClusterID, err = r.claimedID(ctx, reader); err != nil {
			return nil, view, err
		}
		if way.ClusterID == "" && !byFlags { // an upgrade may have moved it to a newer version of the ClusterSet
			r.clusterSets.Rediscover()
			r.clusterSets = antrea.ClusterSets(r.cluster, "")
		}
	}
	if byFlags {
		way.LeaderNamespace = cmp.Or(way.LeaderNamespace, antrea.LeaderNamespace)
		return &way, view, nil
	}
	return &way, view, way.complete(set)
}

// ownClusterSet returns the ClusterSet in Antrea's namespace, or nil.
func (r *Role) ownClusterSet(view mirror.View) (*antrea.ClusterSet, error) {
	if err := view.Err(r.clusterSets.Collection); err != nil {
		return nil, err
	}
	var own *antrea.ClusterSet
	for set := range r.clusterSets.All(view) {
		if set.Namespace != r.options.Namespace {
			continue
		}
		if own != nil {
			return nil, fmt.Errorf("namespace %s has more than one ClusterSet, so its leader is unclear; delete the one that is not in use", set.Namespace)
		}
		own = set
	}
	if own != nil && !own.OfMember() && r.options.Leader == nil {
		return nil, fmt.Errorf("%s names no spec.leaders[0].server or secret, so it is a leader's; pass --role=leader, or name the member's namespace with -n", own)
	}
	return own, nil
}

func (r *Role) claimedID(ctx context.Context, reader stale.Reader) (string, error) {
	view := reader.Read(ctx, []*kube.Collection{r.claims.Collection})
	if err := view.Err(r.claims.Collection); err != nil {
		return "", err
	}
	if claim, exists := r.claims.Named(view, r.options.Namespace, antrea.IDClaim); exists {
		return claim.Value, nil
	}
	return "", nil
}

func (w route) complete(set *antrea.ClusterSet) error {
	switch {
	case w.Server == "":
		return fmt.Errorf("%s has no spec.leaders[0].server; set it, or pass --leader-kubeconfig", set)
	case w.Secret == "":
		return fmt.Errorf("%s has no spec.leaders[0].secret; set it, or pass --leader-kubeconfig", set)
	case w.LeaderNamespace == "":
		return fmt.Errorf("%s has no spec.namespace; set it, or pass --leader-namespace", set)
	case w.ClusterID == "":
		return fmt.Errorf("%s has no spec.clusterID, and no ClusterClaim %s stands beside it; set one, or pass --cluster-id", set, antrea.IDClaim)
	}
	return nil
}

var errClusterSetChanged = errors.New("the ClusterSet changed during the sweep; the next sweep follows it")

func (r *Role) stillLeadsTo(view mirror.View, way route) error {
	set, err := r.ownClusterSet(view)
	if err == nil && (set == nil || set.Membership != way.declared) {
		return errClusterSetChanged
	}
	return err
}

// stillAlone refuses to take a cluster for one that has left, while it has a
// member's ClusterSet in any namespace.
func (r *Role) stillAlone(view mirror.View) error {
	for set := range r.clusterSets.All(view) {
		if set.Namespace == r.options.Namespace {
			return errClusterSetChanged
		}
		if set.OfMember() {
			return fmt.Errorf("namespace %s has no ClusterSet, but namespace %s has a member's; pass -n %[2]s", r.options.Namespace, set.Namespace)
		}
	}
	return nil
}
