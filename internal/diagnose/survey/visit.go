package survey

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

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

func (v *visit) isDown() bool {
	return slices.ContainsFunc(v.failures, func(f Failure) bool { return f.IsDown })
}

func (s *Survey) visit(ctx context.Context, context Context) (v visit) {
	fail := func(err error) {
		hasAnotherCause := kube.IsUntrusted(err) || kube.IsLoginFailure(err) || ctx.Err() != nil
		isDown := kube.IsUnreachable(err) && !hasAnotherCause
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
		if s.request.FailedWrites != nil {
			participant.FailedWrites = s.request.FailedWrites(&participant)
		}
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
	cluster, err := kube.ReadOnly().Connect("", credentials, context.Config)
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
