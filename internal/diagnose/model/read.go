package model

import (
	"cmp"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This is the only file of the diagnosis that knows how a survey is laid out.

// The parts of a survey that the model passes on as they are.
type (
	Failure      = survey.Failure
	Connection   = survey.Connection
	Setup        = survey.Setup
	Objects      = survey.Objects
	Found[T any] = survey.Found[T]
	// ObjectsByMember is what each member cluster has of one Service or policy.
	ObjectsByMember = map[objectsKey]*Objects

	objectsKey = *survey.Member
)

// The states of a Connection.
const (
	Connected    = survey.Connected
	Untried      = survey.Untried
	NoSecret     = survey.NoSecret
	NoToken      = survey.NoToken
	Unreachable  = survey.Unreachable
	Untrusted    = survey.Untrusted
	Misnamed     = survey.Misnamed
	Unauthorized = survey.Unauthorized
	Forbidden    = survey.Forbidden
)

// UnknownContext stands in commands for the context of a leader that has none here.
const UnknownContext = survey.UnknownContext

// Look is all that the latest look of a survey has read.
type Look struct {
	Sets []*Set
	// Errors has what could not be read.
	Errors []Failure
	// Routine has those of the Notes that ask nothing of the reader.
	Notes, Routine []string
}

// Read takes the survey's latest look.
func Read(surveyed *survey.Survey) *Look {
	look := &Look{Errors: append([]Failure{}, surveyed.Failures...)}
	look.addRoutine(surveyed.Notes...)
	for _, each := range surveyed.Sets {
		set := readSet(each, false)
		if set.isUnjoined() {
			look.skip(set.Clusters[0], surveyed.IgnoresUnjoined())
			continue
		}
		look.Errors = set.claimDeadContexts(look.Errors, len(surveyed.Sets) == 1)
		set.matchDeadContexts(look.Errors)
		look.add(set)
	}
	if len(look.Sets) == 0 && len(look.Errors) == 0 {
		look.fail("", "no context leads to a cluster that is in a ClusterSet; check the kubeconfig")
	}
	return look
}

// ReadController takes what a controller has in its caches: a leader alone, or one member with its leader.
func ReadController(surveyed *survey.Set) *Set { return readSet(surveyed, len(surveyed.Members) > 0) }

func readSet(surveyed *survey.Set, inMemberController bool) *Set {
	s := &Set{Leader: readLeader(surveyed.Leader), InMemberController: inMemberController}
	for _, m := range surveyed.Members {
		c := readMemberCluster(m, s.Leader)
		if s.Leader.Found {
			c.Account = surveyed.Leader.AccountOf(m)
		}
		s.Clusters = append(s.Clusters, c)
	}
	var announces []*antrea.Announce
	if s.Leader.Readable {
		announces = surveyed.Leader.Announces
	}
	s.index(announces)
	s.judgeAbsentLeader(surveyed.DeadContext)
	return s
}

// judgeAbsentLeader takes a context that is the leader's and does not answer, or "".
// One member alone cannot tell a dead leader from a fault of its own network.
func (s *Set) judgeAbsentLeader(deadContext string) {
	isElsewhere := func(c *MemberCluster) bool { return c.Connection.State != Unreachable }
	if s.Leader.Found || s.InMemberController || slices.ContainsFunc(s.Clusters, isElsewhere) {
		return
	}
	isContent := func(c *MemberCluster) bool { return c.ClusterSet.Disconnected == "" }
	allComplain := len(s.Clusters) > 1 && !slices.ContainsFunc(s.Clusters, isContent)
	s.Leader.IsDead = deadContext != "" || allComplain
	s.Leader.Context = deadContext
	s.Leader.Name = cmp.Or(deadContext, s.Leader.Name)
}

func readLeader(surveyed *survey.Leader) *Leader {
	if surveyed == nil {
		l := &Leader{Cluster: Cluster{Name: leader.Name, IsLeader: true, Report: &report.Report{}}}
		l.index(nil, nil)
		return l
	}
	l := &Leader{
		Cluster:     readCluster(&surveyed.Participant, surveyed.Context),
		Found:       true,
		HasContext:  surveyed.ViaMember == nil,
		Readable:    surveyed.Readable,
		StaleAfter:  surveyed.AsLeader.StaleAfter,
		Settings:    surveyed.Settings,
		SettingsErr: surveyed.SettingsErr,
		Accounts:    surveyed.Accounts,
		BindsIDs:    surveyed.BindsIDs,
	}
	l.IsLeader = true
	if !l.HasContext {
		l.Name = leader.Name
		l.Context = ""
		l.viaMember = surveyed.ViaMember.ID
	}
	// In the leader controller's own checks there is no place, since nothing published is read.
	lookedForController := surveyed.Place.Cluster != nil && l.ControllerErr == nil
	l.LacksController = lookedForController && (l.Controller == nil || l.Controller.Health.State == published.Down)
	if l.Readable {
		l.index(surveyed.Exports, surveyed.Imports)
	} else {
		l.index(nil, nil)
	}
	return l
}

func readMemberCluster(surveyed *survey.Member, l *Leader) *MemberCluster {
	c := &MemberCluster{
		Cluster:         readCluster(&surveyed.Participant, cmp.Or(surveyed.ID, surveyed.Context)),
		ID:              surveyed.ID,
		Leader:          l,
		LeaderNamespace: surveyed.LeaderNamespace,
		Connection:      surveyed.Connection,
		Inventory:       surveyed.Inventory,
		Setup:           surveyed.Setup,
		RestartCost:     surveyed.FollowUp.RestartCost,
		LeftoverSlices:  surveyed.FollowUp.LeftoverSlices,
		surveyed:        surveyed,
	}
	c.Compared = c.ID != "" && c.Report.LeaderReachable
	return c
}

func readCluster(surveyed *survey.Participant, name string) Cluster {
	cluster := Cluster{
		Name:            name,
		Context:         surveyed.Context,
		Role:            surveyed.Role,
		Namespace:       surveyed.Namespace,
		ClusterSet:      surveyed.ClusterSet,
		Report:          cmp.Or(surveyed.Report, &report.Report{}),
		Judged:          surveyed.Report != nil,
		SkippedRules:    surveyed.Engine.SkipRules,
		Controller:      surveyed.Published,
		ControllerErr:   surveyed.PublishedErr,
		ControllerPlace: surveyed.Place,
		origin:          surveyed.Origin,
		Commands: Commands{
			Kubectl: antrea.Kubectl{
				Kubeconfig: surveyed.Login.Kubeconfig,
				Context:    surveyed.Login.Context,
				Namespace:  surveyed.Namespace,
			},
			Repair:  surveyed.RepairCommand,
			Recover: surveyed.RecoverCommand,
			Once:    surveyed.OnceCommand,
			Order:   surveyed.LeaderCommand,
		},
	}
	cluster.indexFailedWrites(surveyed.FailedWrites)
	if surveyed.Cluster != nil { // a member's controller may have no client for its leader
		cluster.Server = surveyed.Cluster.Server
		cluster.Now = surveyed.Cluster.Now()
	}
	return cluster
}

// ObjectsIn picks this cluster's objects.
func (c *MemberCluster) ObjectsIn(all ObjectsByMember) *Objects { return all[c.surveyed] }
