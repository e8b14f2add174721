// Package config is the configuration of a role: which clusters it reaches, what it finds stale, and how it writes.
// The flags fill it once. It is a plain value, so a command that needs a variant changes a copy.
//
// It does not say whether to write at all. That is up to each command, and to the kube.Mode that it connects with.
package config

import (
	"cmp"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/state/history"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Connection is the way to a cluster, as kubectl's flags of the same names give it.
type Connection struct {
	Kubeconfig, Context string
	As                  string
	AsGroups            []string
	RequestTimeout      string
}

// Role has a field for each flag of that name.
type Role struct {
	// Program is how the user types mcgc, for the commands that it prints.
	Program string
	// Name is leader or member. It is empty in a command that finds the roles by itself, and then calls For.
	Name string
	// Given names the flags that do not have their value by default. Printed commands repeat them,
	// and a controller's settings do not replace them. Copies share it, so it is never changed in place.
	Given sets.Set[string]

	Connection
	// Namespace is empty unless it was named. AntreaNamespace has the default too.
	Namespace      string
	StateNamespace string

	Repair           bool
	Grace            time.Duration
	MaxDeletePercent int
	SkipRules        []string
	KeepHistory      time.Duration
	BackupDir        string
	Concurrency      int
	QPS              float64

	// These are the leader's.
	StaleAfter, DrainAfter, ParkFor time.Duration
	KeepMembers                     []string
	Undrain                         bool

	// These are a member's.
	LeaderKubeconfig, LeaderContext, LeaderNamespace string
	ClusterID                                        string
	ServiceImports                                   string
	Settle                                           time.Duration
	SkipNamespaces                                   []string
	// RepairExports counts only if it was given, or in a controller.
	RepairExports bool
}

// The values of ServiceImports.
const (
	AntreasServiceImports = "antrea"
	AllServiceImports     = "all"
)

// Default is the configuration that no flag has changed.
func Default() Role {
	return Role{
		Program:          "mcgc",
		Connection:       Connection{RequestTimeout: "0"},
		StateNamespace:   leader.DefaultStateNamespace,
		Grace:            stale.DefaultGrace,
		MaxDeletePercent: 50,
		KeepHistory:      history.DefaultKeep,
		RepairExports:    true,
		Concurrency:      stale.DefaultConcurrency,
		StaleAfter:       leader.DefaultStaleAfter,
		ParkFor:          leader.DefaultParkFor,
		ServiceImports:   AntreasServiceImports,
		Settle:           member.DefaultSettle,
	}
}

// The flags that only one role has.
var (
	leaderFlags = []string{"keep-members", "stale-after", "park-for", "drain-after", "undrain"}
	memberFlags = []string{
		"leader-kubeconfig", "leader-context", "leader-namespace", "cluster-id",
		"service-imports", "settle", "skip-namespaces", "repair-exports",
	}
)

func flagsOfOtherRole(name string) []string {
	switch name {
	case leader.Name:
		return memberFlags
	case member.Name:
		return leaderFlags
	}
	return nil
}

// For returns the configuration of one role, without what was given for the other.
func (r Role) For(name string) Role {
	r.Name = name
	r.Given = r.Given.Clone().Delete(flagsOfOtherRole(name)...)
	rules := r.Rules()
	isOfOtherRole := func(rule string) bool { return !slices.Contains(rules, rule) }
	r.SkipRules = slices.DeleteFunc(slices.Clone(r.SkipRules), isOfOtherRole)
	return r
}

// In returns the configuration for the namespace in which the role was found, if one was. Printed commands name it,
// unless it is the role's default, the cluster's only one, and the user has not named it.
func (r Role) In(found *survey.Participant) Role {
	goesWithoutSaying := found.Namespace == r.defaultNamespace() && !found.IsOneOfSeveral
	if goesWithoutSaying && found.Namespace != r.Namespace {
		r.Namespace = ""
	} else {
		r.Namespace = cmp.Or(found.Namespace, r.Namespace)
	}
	r.markGiven("namespace", r.Namespace != "")
	return r
}

// Through returns the configuration that reaches its cluster by that login.
func (r Role) Through(login survey.Login) Role {
	r.Kubeconfig = login.Kubeconfig
	r.Context = login.Context
	r.markGiven("kubeconfig", r.Kubeconfig != "")
	r.markGiven("context", r.Context != "")
	return r
}

// KeepingStateIn returns the configuration for the namespace in which the controller was found, if one was.
func (r Role) KeepingStateIn(namespace string) Role {
	if namespace != "" && namespace != r.StateNamespace {
		r.StateNamespace = namespace
		r.markGiven("state-namespace", true)
	}
	return r
}

func (r *Role) markGiven(flag string, isGiven bool) {
	r.Given = r.Given.Clone().Delete(flag)
	if isGiven {
		r.Given.Insert(flag)
	}
}

// AntreaNamespace is the namespace that was named, or else the role's usual one.
func (r Role) AntreaNamespace() string { return cmp.Or(r.Namespace, r.defaultNamespace()) }

func (r Role) defaultNamespace() string {
	if r.Name == leader.Name {
		return antrea.LeaderNamespace
	}
	return antrea.MemberNamespace
}

// Rules names the rules of the role, or of both roles if it has no Name.
func (r Role) Rules() []string {
	switch r.Name {
	case leader.Name:
		return leader.RuleNames()
	case member.Name:
		return member.RuleNames()
	}
	return append(leader.RuleNames(), member.RuleNames()...)
}

// Holds names the holds of the role.
func (r Role) Holds() []string {
	if r.Name == leader.Name {
		return []string{
			stale.MassDeletion, leader.FleetSilent, leader.EmptyLeader, leader.UnmergedPolicy,
			leader.PolicyWithoutExport, stale.Contested,
		}
	}
	return []string{
		stale.MassDeletion, member.NoClusterSet, member.EmptyLeader,
		member.LeaderRebuilt, member.LeaderBehind, member.DuplicateClusterID, stale.Contested,
	}
}
