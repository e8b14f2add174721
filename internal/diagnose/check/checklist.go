package check

import "k8s.io/apimachinery/pkg/util/sets"

// check is one line of the checklist.
type check struct {
	// title says what is true if the check passes.
	title string
	run   func(*clusterSet) []Problem
	// needs is what must have been read for a pass to mean anything. Run is called either way.
	needs []need
	// inController says which controllers run it too.
	inController controllers
}

// controllers is a set of roles.
type controllers struct{ leader, member bool }

var (
	onLeader = controllers{leader: true}
	onMember = controllers{member: true}
	onBoth   = controllers{leader: true, member: true}
)

const nobodyIsAway = "No member is drained, parked, or gone with its access left"

// checks has every check, in the order in which they are printed.
var checks = []check{{
	title:        "Members' ClusterSets, tokens and CAs work",
	run:          connections,
	needs:        []need{needTokens, needLeaderClusterSet},
	inController: onMember,
}, {
	title:        "Members are heard",
	run:          heartbeats,
	needs:        []need{needLeader},
	inController: onBoth,
}, {
	title:        "Cluster IDs are distinct",
	run:          identities,
	needs:        []need{needContexts, needAccounts},
	inController: onLeader,
}, {
	title:        "Addresses are distinct, and routed",
	run:          addressing,
	needs:        []need{needMembers, needConfig, needEndpointTypes, needRoutesToPods},
	inController: onBoth,
}, {
	title:        "Members have the Gateways that they need",
	run:          gateways,
	needs:        []need{needMembers, needNodes, needEndpointTypes},
	inController: onBoth,
}, {
	title:        "Antrea's settings agree, and are in effect",
	run:          settingsAgree,
	needs:        []need{needMembers, needSettings, needConfig, needLeaderSettings},
	inController: onBoth,
}, {
	title:        "The features that Services and policies need are on",
	run:          features,
	needs:        []need{needMembers, needSettings, needConfig, needLeaderSettings},
	inController: onMember,
}, {
	title:        "ServiceExports can be exported",
	run:          exportObstacles,
	needs:        []need{needMembers},
	inController: onBoth,
}, {
	title:        "Each policy has one export, with a spec",
	run:          policyExports,
	needs:        []need{needLeader},
	inController: onLeader,
}, {
	title:        "The leader has merged every export",
	run:          merges,
	needs:        []need{needLeader},
	inController: onLeader,
}, {
	title:        "Members can take every import",
	run:          importObstacles,
	needs:        []need{needMembers, needPolicyCRD},
	inController: onMember,
}, {
	title:        "Nothing is stale, outdated, missing, stuck or held",
	run:          findings,
	needs:        []need{needMembers, needSettings, needLeaderRules},
	inController: onBoth,
}, {
	title:        "Nothing else differs from what was asked for",
	run:          ends,
	needs:        []need{needMembers, needEndpointTypes},
	inController: onMember,
}, {
	title:        nobodyIsAway,
	run:          absences,
	needs:        []need{needAccounts},
	inController: onLeader,
}, {
	title: "No controller of mcgc is down, failing or contested",
	run:   ownControllers,
	needs: []need{needControllers},
}}

// checklist also returns what its lines lack, each thing once.
func (c *clusterSet) checklist(problems, ignored []Problem) (items []ChecklistItem, unchecked []Unchecked) {
	items = make([]ChecklistItem, len(checks))
	seen := sets.New[Unchecked]()
	for i, check := range checks {
		items[i].Title = check.title
		for _, need := range check.needs {
			for _, lacking := range need(c) {
				items[i].Skipped = true
				if !seen.Has(lacking) {
					unchecked = append(unchecked, lacking)
				}
				seen.Insert(lacking)
			}
		}
	}
	for _, problem := range problems {
		item := &items[problem.checkIndex]
		if item.Severity != SeverityProblem {
			item.Severity = problem.Severity
			item.Skipped = false
		}
	}
	for _, problem := range ignored {
		items[problem.checkIndex].Ignored = true
	}
	return items, unchecked
}
