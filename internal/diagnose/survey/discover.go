package survey

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// reachTimeout bounds the wait for a server that may be dead, or out of reach from here.
const reachTimeout = 8 * time.Second

// ErrNoAntrea means that a cluster has none of Antrea Multi-cluster's CRDs.
var ErrNoAntrea = errors.New(
	"the cluster does not serve the APIs of Antrea Multi-cluster; check that this is the right context")

// Discovery is what Discover has found.
type Discovery struct {
	// Participants are the roles that the cluster plays, with their Role, Namespace and ClusterSet.
	Participants []Participant
	// Forbidden is set if RBAC hides some of the ClusterSets, so that the cluster may play further roles.
	Forbidden error
}

// Discover finds the roles that a cluster plays. One that has Antrea's CRDs and no ClusterSet counts as a member
// that has left. A namespace, if given, picks one of several for the same role.
//
// If a list fails, it returns the error beside the roles that the other lists have shown.
func Discover(ctx context.Context, cluster *kube.Cluster, namespace string) (Discovery, error) {
	if err := cluster.Reach(ctx, reachTimeout); err != nil {
		return Discovery{}, err
	}
	memberNamespace := cmp.Or(namespace, antrea.MemberNamespace)
	usual := []string{cmp.Or(namespace, antrea.LeaderNamespace), memberNamespace}
	sets, setsErr := anywhere(ctx, cluster, antrea.ClusterSets, usual)
	announces, announcesErr := anywhere(ctx, cluster, antrea.Announces, usual)
	failure := cmp.Or(unexpected(setsErr), unexpected(announcesErr))

	leaders, members := map[string]*antrea.ClusterSet{}, map[string]*antrea.ClusterSet{}
	for _, announce := range announces {
		leaders[announce.Namespace] = nil
	}
	for _, set := range sets {
		completed, err := withClaimedID(ctx, cluster, set)
		failure = cmp.Or(failure, unexpected(err))
		if completed.OfMember() {
			members[set.Namespace] = set
		} else {
			leaders[set.Namespace] = set
		}
	}
	found := Discovery{Participants: slices.Concat(
		participantsIn(leader.Name, leaders, namespace),
		participantsIn(member.Name, members, namespace),
	)}
	if len(found.Participants) > 0 {
		if apierrors.IsForbidden(setsErr) {
			found.Forbidden = setsErr
		}
		return found, failure
	}
	if err := cmp.Or(setsErr, failure); err != nil {
		return Discovery{}, err
	}
	lacksLeaderCRDs := errors.Is(announcesErr, kube.ErrNotServed)
	if lacksLeaderCRDs && !serves(ctx, antrea.Gateways(cluster, memberNamespace).Collection) {
		return Discovery{}, ErrNoAntrea
	}
	return Discovery{Participants: []Participant{{Role: member.Name, Namespace: memberNamespace}}}, nil
}

// unexpected returns nil for the errors that a healthy cluster gives too: it has only its own role's CRDs,
// and its users have only that role's rights.
func unexpected(err error) error {
	if apierrors.IsForbidden(err) || errors.Is(err, kube.ErrNotServed) {
		return nil
	}
	return err
}

// withClaimedID fills in the ID that a ClusterClaim has up to v1.12, where that decides the cluster's role.
func withClaimedID(ctx context.Context, cluster *kube.Cluster, set *antrea.ClusterSet) (*antrea.ClusterSet, error) {
	mayLeadItself := set.ClusterID == "" && set.Namespace == set.LeaderNamespace && set.OfMember()
	if !mayLeadItself {
		return set, nil
	}
	completed := *set
	claims, err := list(ctx, antrea.Claims(cluster, set.Namespace))
	for _, claim := range claims {
		if claim.Subject == antrea.IDClaim {
			completed.ClusterID = claim.Value
		}
	}
	return &completed, err
}

func participantsIn(role string, sets map[string]*antrea.ClusterSet, wanted string) (participants []Participant) {
	_, hasWanted := sets[wanted]
	for _, namespace := range slices.Sorted(maps.Keys(sets)) {
		if !hasWanted || namespace == wanted {
			participants = append(participants, Participant{
				Role:           role,
				Namespace:      namespace,
				ClusterSet:     sets[namespace],
				IsOneOfSeveral: len(sets) > 1,
			})
		}
	}
	return participants
}

// anywhere lists all namespaces. If that is forbidden, it lists the usual ones, and still returns an error.
func anywhere[T kube.Object](
	ctx context.Context,
	cluster *kube.Cluster,
	in func(*kube.Cluster, string) mirror.Of[T],
	usual []string,
) ([]T, error) {
	found, err := list(ctx, in(cluster, ""))
	if apierrors.IsForbidden(err) {
		for _, namespace := range slices.Compact(slices.Clone(usual)) {
			some, namespaceErr := list(ctx, in(cluster, namespace))
			found = append(found, some...)
			err = cmp.Or(unexpected(namespaceErr), err)
		}
	}
	return found, err
}

func list[T kube.Object](ctx context.Context, collection mirror.Of[T]) ([]T, error) {
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{collection.Collection})
	return slices.Collect(collection.All(view)), view.Err(collection.Collection)
}

func serves(ctx context.Context, collection *kube.Collection) bool {
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{collection})
	return !errors.Is(view.Err(collection), kube.ErrNotServed)
}
