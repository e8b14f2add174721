package survey

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/published"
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
			found := Participant{Role: role, Namespace: namespace, ClusterSet: sets[namespace]}
			participants = append(participants, found)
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

// visit is what one context has shown.
type visit struct {
	name, server string
	// refused is set if the login lacks a right to find the ClusterSet or the member's ID, or is not accepted at all.
	refused bool

	leaders  []*Leader
	members  []*Member
	failures []Failure
	notes    []string
}

func (s *Survey) visit(ctx context.Context, context Context) (v visit) {
	fail := func(err error) {
		isDown := kube.IsUnreachable(err) && !kube.IsUntrusted(err) && ctx.Err() == nil
		v.failures = append(v.failures, Failure{Context: context.Name, Message: err.Error(), IsDown: isDown})
		v.refused = v.refused || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err)
	}
	found, err := s.discover(ctx, context)
	participants := found.Participants
	if context.Config != nil {
		v.name, v.server = context.Name, context.Config.Host
	}
	if s.request.IgnoreUnjoined && errors.Is(err, ErrNoAntrea) {
		v.notes = append(v.notes, "context "+context.Name+" is skipped: it has no Antrea Multi-cluster")
	} else if err != nil {
		fail(err)
	}
	if found.Forbidden != nil {
		v.notes = append(v.notes, context.Name+": it may play further roles: "+found.Forbidden.Error())
	}

	memberRoles := 0
	for _, participant := range participants {
		if participant.Role == member.Name {
			memberRoles++
		}
	}
	for _, participant := range participants {
		s.readController(ctx, &participant)
		if err := participant.PublishedErr; err != nil {
			v.notes = append(v.notes, context.Name+": the controller's settings are unknown: "+err.Error())
		}
		if participant.Role == leader.Name {
			v.leaders = append(v.leaders, s.newLeader(ctx, participant, nil))
			continue
		}
		if m, err := s.newMember(ctx, participant, memberRoles > 1); err != nil {
			fail(err)
		} else {
			v.members = append(v.members, m)
		}
	}
	return v
}

func (s *Survey) readController(ctx context.Context, p *Participant) {
	p.Place = published.Place{
		Cluster:        p.Cluster,
		Role:           p.Role,
		Namespace:      p.Namespace,
		StateNamespace: s.request.StateNamespace,
	}
	p.Published, p.PublishedErr = p.Place.Read(ctx)
	if p.Published != nil || p.PublishedErr != nil || !s.request.FindsController {
		return
	}
	namespace, err := p.Place.FindStateNamespace(ctx)
	p.PublishedErr = err
	if err == nil && namespace != p.Place.StateNamespace {
		p.Place.StateNamespace = namespace
		p.Published, p.PublishedErr = p.Place.Read(ctx)
	}
}

// discover also connects each participant.
func (s *Survey) discover(ctx context.Context, context Context) (Discovery, error) {
	if context.Err != nil {
		return Discovery{}, context.Err
	}
	credentials := "the kubeconfig's context " + context.Name
	cluster, err := kube.ReadOnly().Connect(context.Name, credentials, context.Config)
	if err != nil {
		return Discovery{}, err
	}
	found, failure := Discover(ctx, cluster, s.request.Namespace)
	for i := range found.Participants {
		participant := &found.Participants[i]
		participant.Context = context.Name
		participant.Login = Login{context.Login.Kubeconfig, cmp.Or(context.Login.Context, context.Name)}
		participant.config = context.Config
		// Reports name a cluster by its role.
		participant.Cluster, err = connect(s.request.Mode, participant.Role, credentials, context.Config)
		if err != nil {
			return Discovery{}, err
		}
	}
	return found, failure
}

// newLeader reads what it takes to tell which members are this leader's. A look reports what could not be read.
func (s *Survey) newLeader(ctx context.Context, participant Participant, through *Member) *Leader {
	l := &Leader{Participant: participant, ViaMember: through}
	l.Options = s.request.OptionsFor(&l.Participant)
	l.Announces, l.announcesErr = list(ctx, antrea.Announces(l.Cluster, l.Namespace))
	if through != nil {
		return l
	}
	accounts, err := list(ctx, antrea.Accounts(l.Cluster, l.Namespace))
	if err == nil { // otherwise check lists them as not checked
		l.Accounts = append([]*antrea.Account{}, accounts...)
	}
	return l
}

func (s *Survey) newMember(ctx context.Context, participant Participant, ambiguous bool) (*Member, error) {
	m := &Member{Participant: participant}
	m.FollowUp.RestartCost.Unknown = true // until a look has compared it with its leader
	options := s.request.OptionsFor(&m.Participant).AsMember
	if ambiguous { // without a namespace, the member role refuses the cluster and says why
		options.Namespace = ""
	}
	access, err := member.New(m.Cluster, options).Access(ctx)
	if err == nil && access != nil && m.ClusterSet != nil { // one that was created just now waits for the next run
		m.ID = access.ClusterID
		access.Config.Timeout = m.Cluster.RequestTimeout
		m.Connection = tryConnection(ctx, access, "Secret "+m.Namespace+"/"+m.ClusterSet.Secret)
	}
	return m, err
}

// PageSize is larger than a controller's, since a person waits for the survey.
const PageSize = 2000

func connect(mode kube.Mode, name, credentials string, config *rest.Config) (*kube.Cluster, error) {
	cluster, err := mode.Connect(name, credentials, config)
	if err != nil {
		return nil, err
	}
	cluster.PageSize = PageSize
	return cluster, nil
}
