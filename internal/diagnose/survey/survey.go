// Package survey reads whole ClusterSets, for the commands that say what is wrong
// with one. It works out which cluster plays which role, and has the roles' own
// rules judge each in a dry run. Its clients cannot write, unless the Request has another Mode.
package survey

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Context is a way to a cluster. Err is why its Config could not be loaded.
type Context struct {
	// Name is what the output calls it. It stands for Login.Context, if that is empty.
	Name   string
	Login  Login
	Config *rest.Config
	Err    error
}

// Login is the flags that lead to a context. Kubeconfig is empty for kubectl's usual files.
type Login struct {
	Kubeconfig, Context string
}

// Request says what to survey.
type Request struct {
	Contexts []Context
	// Mode is that of the clients. Only a repair, which goes on to use them, sets it.
	Mode kube.Mode
	// IgnoreUnjoined passes over the contexts that are in no ClusterSet.
	IgnoreUnjoined bool
	// Namespace, if set, picks one of several in which a cluster plays the same role.
	Namespace      string
	StateNamespace string
	// FindsController has the state namespace of each cluster be that of its controller, if one is installed.
	FindsController bool
	// OptionsFor returns the options of a participant. It does no I/O.
	OptionsFor func(*Participant) Options
	// FailedWrites, if set, returns the field of that name for a participant.
	FailedWrites func(*Participant) []report.Finding
	// Progress, if set, is told what is going on, from one goroutine at a time.
	Progress func(status string)
}

// Options say how to judge one participant, and how to word commands for it.
type Options struct {
	Engine   stale.Options
	AsLeader leader.Options
	AsMember member.Options
	// OnceCommand returns the command line of a one-shot run with these options.
	OnceCommand func(flags ...string) string
	// RepairCommand and RecoverCommand are the command lines of mcgc repair and recover-policies for this participant.
	RepairCommand, RecoverCommand string
	// LeaderCommand returns the command line that evicts, drains or undrains members.
	LeaderCommand func(verb string, clusterIDs ...string) string
	// Origin says which settings are the controller's, or is empty.
	Origin string
}

// UnknownContext stands in commands for the context of a leader that is read through a member.
const UnknownContext = "LEADER"

// Participant is one role that one cluster plays.
type Participant struct {
	// Context is for people, and Login for commands.
	Context, Role, Namespace string
	Login                    Login
	Cluster                  *kube.Cluster
	// ClusterSet is nil for a leader that is known only by its announces, and for a cluster that has left.
	ClusterSet *antrea.ClusterSet
	// IsOneOfSeveral is set if the cluster plays this role in another namespace too.
	IsOneOfSeveral bool
	// Published is nil unless a controller has published its settings at Place. PublishedErr is why that is unknown.
	Published    *published.Settings
	PublishedErr error
	Place        published.Place
	// LeaderLogin is set for a member whose commands need it to reach the leader from here.
	LeaderLogin Login
	Options
	// FailedWrites are those of a repair that has just ended there.
	FailedWrites []report.Finding
	// Report is that of the latest look, or nil if there was none.
	Report *report.Report

	config *rest.Config
	engine *stale.Engine
}

// Set is one ClusterSet, as far as the contexts show it.
type Set struct {
	// Leader is nil if there is no way to read it.
	Leader *Leader
	// DeadContext is, for a set without a Leader, a context that has the leader's address or CA and does not answer.
	DeadContext string
	Members     []*Member
}

// Leader is a leader, and what the latest look has read there.
type Leader struct {
	Participant
	// ViaMember is the member whose token reads the leader. It is nil if the leader has a context of its own.
	ViaMember *Member
	leader.Inventory
	// announcesErr is why Begin could not list the announces.
	announcesErr error
	// Settings are those of Antrea's controller. They are nil if unknown, and SettingsErr is why, if they were tried.
	Settings    *antrea.Settings
	SettingsErr error
	// Accounts is nil if they could not be read.
	Accounts []*antrea.Account
	// BindsIDs is set if the leader is known to refuse a ServiceAccount that is not marked for the member.
	// It is looked up only if some member has such an account.
	BindsIDs bool

	shared *shared
}

// Member is a member that has a context.
type Member struct {
	Participant
	// ID is empty for a cluster that has no ClusterSet.
	ID         string
	Connection Connection
	Inventory  member.Inventory
	FollowUp   member.FollowUp
	Setup      Setup
	// LeaderNamespace is where its leader is, if its ClusterSet names another namespace. It is not looked at then.
	LeaderNamespace string

	role *member.Role
}

// AccountOf returns the ServiceAccount that the member's token was issued for, or nil.
func (l *Leader) AccountOf(m *Member) *antrea.Account {
	for _, account := range l.Accounts {
		if account.UID == m.Connection.Token.AccountUID {
			return account
		}
	}
	return nil
}

// Failure is something that could not be read.
type Failure struct {
	Context string `json:"context"`
	Message string `json:"message"`
	// IsDown is set if the context's server did not answer at all.
	IsDown bool `json:"-"`
}

func (f Failure) String() string {
	if f.Context == "" {
		return f.Message
	}
	return f.Context + ": " + f.Message
}

// Survey is what is known of the ClusterSets.
type Survey struct {
	Sets     []*Set
	Failures []Failure
	Notes    []string

	request Request
	mu      sync.Mutex
}

// Begin finds the ClusterSets. It reads none of their contents yet.
func Begin(ctx context.Context, request Request) *Survey {
	s := &Survey{request: request}
	found := make([]visit, len(request.Contexts))
	var visits sync.WaitGroup
	countOne := s.counter("reaching", len(found))
	for i, context := range request.Contexts {
		visits.Go(func() {
			found[i] = s.visit(ctx, context)
			countOne()
		})
	}
	visits.Wait()
	dropWeakerLogins(found)

	var leaders []*Leader
	var members []*Member
	var down []Context
	for i, v := range found {
		if v.isDown() {
			down = append(down, request.Contexts[i])
		}
		s.Failures = append(s.Failures, v.failures...)
		s.Notes = append(s.Notes, v.notes...)
		leaders = append(leaders, v.leaders...)
		members = append(members, v.members...)
	}
	s.Sets = s.group(ctx, distinct(ctx, s, leaders), distinct(ctx, s, members))
	for _, set := range s.Sets {
		set.DeadContext = set.findDeadLeader(down)
	}
	return s
}

// counter reports progress through a number of clusters. Each call of countOne counts one cluster as done.
func (s *Survey) counter(doing string, clusters int) (countOne func()) {
	done := -1
	countOne = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		done++
		if s.request.Progress != nil {
			s.request.Progress(fmt.Sprintf("%s clusters: %d of %d", doing, done, clusters))
		}
	}
	countOne()
	return countOne
}

// IgnoresUnjoined reports whether a context that is in no ClusterSet is no error.
func (s *Survey) IgnoresUnjoined() bool { return s.request.IgnoreUnjoined }
