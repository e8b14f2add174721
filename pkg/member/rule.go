package member

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// planner makes the rules of one sweep.
type planner struct {
	*Role
	// leader is nil if the cluster has no ClusterSet, and so no imports.
	leader *leaderConn
	// set is nil if only the options name the leader.
	set *antrea.ClusterSet
	// joined is set if the cluster has a ClusterSet and an ID.
	joined bool
	// isCached is set if watches keep the sweep's views current.
	isDryRun, isCached bool
}

// garbageRules returns the rules that delete what has lost its source.
func (p planner) garbageRules() []stale.Rule {
	rules := append(importJudge{p}.rules(), p.gatewayRule())
	if p.leader != nil && p.leader.ClusterID != "" {
		rules = append(rules, exportJudge{p}.rules()...)
	}
	return rules
}

// garbageRule declares a rule that deletes. The fields that stale.Rule has too mean the same here.
type garbageRule[T kube.Object] struct {
	name       string
	family     string
	dependents mirror.Of[T]
	subjects   func(mirror.View) []kube.Object
	judge      func(mirror.View, T) stale.Verdict

	sources, optional, hints []*kube.Collection
	keepMarks                keepMarks
	// hasStoredHolds is for a rule that a hold in the member's memory may cover.
	hasStoredHolds bool
}

// build adds what all of a member's garbage rules share: the keep marks, and the check of the ClusterSet.
func (g garbageRule[T]) build(p planner) stale.Rule {
	sources := g.sources
	check := p.clusterSetCheck()
	if check != nil {
		sources = append(slices.Clip(sources), p.clusterSets.Collection)
	}
	rule := stale.Rule{
		Name:       g.name,
		Family:     g.family,
		Dependents: g.dependents.Collection,
		Sources:    g.keepMarks.addTo(sources),
		Optional:   g.optional,
		Hints:      g.hints,
		Subjects:   g.subjects,
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			return g.keepMarks.protect(view, subject, g.judge(view, subject.(T)))
		},
		Check:      check,
		NoMassHold: p.leader == nil, // to force NoClusterSet is to ask for all of it
	}
	if g.hasStoredHolds {
		p.addMemory(&rule)
	}
	return rule
}

// clusterSetCheck stops a rule once the ClusterSet names another leader: the choice of leader needs fresh
// proof just as much as what that leader says. It is nil if the options name the leader.
func (p planner) clusterSetCheck() func(mirror.View) error {
	switch {
	case p.leader == nil:
		return p.checkNoClusterSet
	case p.options.leaderGiven():
		return nil
	}
	return p.checkSameLeader
}

func (p planner) checkSameLeader(view mirror.View) error {
	return p.checkRouteUnchanged(view, p.leader.leaderRoute)
}

// RuleNames lists the role's rules.
func RuleNames() []string {
	p := plannerForNames()
	return namesOf(slices.Concat(importJudge{p}.rules(), exportJudge{p}.rules(), []stale.Rule{p.gatewayRule()}))
}

// ImportRuleNames lists the rules that judge what Antrea has made of an import.
func ImportRuleNames() []string { return namesOf(importJudge{plannerForNames()}.rules()) }

// ExportRuleNames lists the rules that judge this member's exports.
func ExportRuleNames() []string { return namesOf(exportJudge{plannerForNames()}.rules()) }

// plannerForNames has no cluster, so its rules cannot run.
func plannerForNames() planner {
	role := New(nil, Options{})
	return planner{Role: role, leader: role.newLeaderConn(nil, leaderRoute{})}
}

func namesOf(rules []stale.Rule) (names []string) {
	for _, rule := range rules {
		names = append(names, rule.Name)
	}
	return names
}
