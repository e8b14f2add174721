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
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// firstContact bounds the wait for a server that may be dead, or out of reach from here.
const firstContact = 8 * time.Second

// ErrNoAntrea means that a cluster has none of Antrea Multi-cluster's CRDs.
var ErrNoAntrea = errors.New(
	"the cluster does not serve the APIs of Antrea Multi-cluster; check that this is the right context")

// Discover returns the roles that a cluster plays, with their Role, Namespace and Set.
// One that has Antrea's CRDs and no ClusterSet counts as a member that has left.
// A namespace, if given, picks one of several for the same role.
func Discover(ctx context.Context, cluster *kube.Cluster, namespace string) ([]Seat, error) {
	if err := cluster.Reach(ctx, firstContact); err != nil {
		return nil, err
	}
	memberNamespace := cmp.Or(namespace, antrea.MemberNamespace)
	usual := []string{cmp.Or(namespace, antrea.LeaderNamespace), memberNamespace}
	sets, setsErr := anywhere(ctx, cluster, antrea.ClusterSets, usual)
	announces, announcesErr := anywhere(ctx, cluster, antrea.Announces, usual)

	leaders, members := map[string]*antrea.ClusterSet{}, map[string]*antrea.ClusterSet{}
	for _, announce := range announces {
		leaders[announce.Namespace] = nil
	}
	for _, set := range sets {
		if set.OfMember() {
			members[set.Namespace] = set
		} else {
			leaders[set.Namespace] = set
		}
	}
	seats := slices.Concat(seatsIn(leader.Name, leaders, namespace), seatsIn(member.Name, members, namespace))
	if len(seats) > 0 {
		return seats, nil
	}
	if setsErr != nil {
		return nil, setsErr
	}
	lacksLeaderCRDs := errors.Is(announcesErr, kube.ErrNotServed)
	if lacksLeaderCRDs && !serves(ctx, antrea.Gateways(cluster, memberNamespace).Collection) {
		return nil, ErrNoAntrea
	}
	return []Seat{{Role: member.Name, Namespace: memberNamespace}}, nil
}

func seatsIn(role string, sets map[string]*antrea.ClusterSet, wanted string) (seats []Seat) {
	_, hasWanted := sets[wanted]
	for _, namespace := range slices.Sorted(maps.Keys(sets)) {
		if !hasWanted || namespace == wanted {
			seats = append(seats, Seat{Role: role, Namespace: namespace, Set: sets[namespace]})
		}
	}
	return seats
}

// anywhere lists all namespaces. If that is forbidden, it lists the usual ones, and still returns the error.
func anywhere[T kube.Object](
	ctx context.Context,
	cluster *kube.Cluster,
	in func(*kube.Cluster, string) mirror.Of[T],
	usual []string,
) ([]T, error) {
	found, err := list(ctx, in(cluster, ""))
	if apierrors.IsForbidden(err) {
		for _, namespace := range slices.Compact(slices.Clone(usual)) {
			some, _ := list(ctx, in(cluster, namespace)) // the first error stands for it
			found = append(found, some...)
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

// visit is what one context has shown.
type visit struct {
	leaders  []*Leader
	members  []*Member
	failures []Failure
	notes    []string
}

func (s *Survey) visit(ctx context.Context, context Context) (v visit) {
	fail := func(err error) { v.failures = append(v.failures, Failure{context.Name, err.Error()}) }
	seats, err := s.seatsOf(ctx, context)
	if s.request.SkipStrangers && errors.Is(err, ErrNoAntrea) {
		v.notes = append(v.notes, "context "+context.Name+" is skipped: it has no Antrea Multi-cluster")
	} else if err != nil {
		fail(err)
	}

	memberSeats := 0
	for _, seat := range seats {
		if seat.Role == member.Name {
			memberSeats++
		}
	}
	for _, seat := range seats {
		place := published.Place{
			Cluster:        seat.Cluster,
			Role:           seat.Role,
			Namespace:      seat.Namespace,
			StateNamespace: s.request.StateNamespace,
		}
		seat.Published, err = place.Read(ctx)
		if err != nil {
			v.notes = append(v.notes, context.Name+": the controller's settings are unknown: "+err.Error())
		}
		if seat.Role == leader.Name {
			v.leaders = append(v.leaders, s.newLeader(ctx, seat, nil))
			continue
		}
		if m, err := s.newMember(ctx, seat, memberSeats > 1); err != nil {
			fail(err)
		} else {
			v.members = append(v.members, m)
		}
	}
	return v
}

func (s *Survey) seatsOf(ctx context.Context, context Context) ([]Seat, error) {
	if context.Err != nil {
		return nil, context.Err
	}
	credentials := "the kubeconfig's context " + context.Name
	cluster, err := kube.Connect(context.Name, credentials, context.Config)
	if err != nil {
		return nil, err
	}
	seats, err := Discover(ctx, cluster, s.request.Namespace)
	for i := range seats {
		seat := &seats[i]
		seat.Context = context.Name
		seat.config = context.Config
		seat.Cluster, err = kube.Connect(seat.Role, credentials, context.Config) // reports name a cluster by its role
		if err != nil {
			return nil, err
		}
	}
	return seats, err
}

// newLeader reads what it takes to tell which members are this leader's. A look reports what could not be read.
func (s *Survey) newLeader(ctx context.Context, seat Seat, through *Member) *Leader {
	l := &Leader{Seat: seat, Through: through}
	l.Judging = s.request.Tune(&l.Seat)
	l.Announces, _ = list(ctx, antrea.Announces(l.Cluster, l.Namespace))
	if through != nil {
		return l
	}
	accounts, err := list(ctx, antrea.Accounts(l.Cluster, l.Namespace))
	if err == nil {
		l.Accounts = append([]*antrea.Account{}, accounts...)
	}
	return l
}

func (s *Survey) newMember(ctx context.Context, seat Seat, ambiguous bool) (*Member, error) {
	m := &Member{Seat: seat}
	m.Aftermath.RestartCost.Unknown = true // until a look has compared it with its leader
	options := s.request.Tune(&m.Seat).AsMember
	if ambiguous { // without a namespace, the member role refuses the cluster and says why
		options.Namespace = ""
	}
	access, err := member.New(m.Cluster, options).Access(ctx)
	if err == nil && access != nil {
		m.ID = access.ClusterID
		m.Link = tryLink(ctx, access, "Secret "+m.Namespace+"/"+m.Set.Secret)
	}
	return m, err
}
