package leader

import (
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// EmptyLeader holds the imports while no member exports anything, as in a
// restore that brings the imports back first.
const EmptyLeader = "EmptyLeader"

// lastMemberSize is what a last member with one Service leaves behind: two
// imports for that, and its ClusterInfo. That much may go while the leader is empty.
const lastMemberSize = 3

// importRule collects the imports that no export backs.
func (r *Role) importRule() stale.Rule {
	return stale.NewRule(importRule, r.imports, r.judgeImport, r.exports.Collection)
}

func (r *Role) judgeImport(view mirror.View, imported *antrea.Import) stale.Verdict {
	if err := antrea.Understood(imported.Needs); err != nil {
		return notUnderstood(err.Error())
	}
	if r.exports.Has(view, imported.Needs) {
		return stale.Verdict{State: stale.Live}
	}
	verdict := stale.Gone(imported, "there is no ResourceExport for "+antrea.Describe(imported.Needs))
	verdict.Spec = policySpecOf(imported)
	return verdict
}

// policySpecOf is empty for an import of anything else.
func policySpecOf(imported *antrea.Import) string {
	if imported.Kind != antrea.KindACNP || imported.Content == nil {
		return ""
	}
	return string(imported.Content.Policy.Spec)
}

func (r *Role) emptyLeader(view mirror.View, tallies []stale.Tally) []stale.Hold {
	for _, tally := range tallies {
		manyStaleImports := tally.Rule.Name == importRule && tally.Stale > lastMemberSize
		if manyStaleImports && !r.exports.Has(view, antrea.FromAnyMember) {
			return []stale.Hold{{
				Name: EmptyLeader,
				Message: fmt.Sprintf("namespace %s has no ResourceExport from any member, "+
					"yet %d imports that lack one; check that the leader is not being restored",
					r.options.Namespace, tally.Stale),
				Covers: func(rule string, _ kube.Object, _ stale.Verdict) bool { return rule == importRule },
			}}
		}
	}
	return nil
}

// heldPolicies names the policies whose imports are held. Antrea deletes or overwrites a policy on every member
// along with its import.
func (r *Role) heldPolicies(view mirror.View, held []*kube.Meta) (policies []string) {
	for _, object := range held {
		if object.Collection.Kind != r.imports.Kind {
			continue
		}
		imported, exists := r.imports.Named(view, object.Namespace, object.Name)
		if exists && imported.Kind == antrea.KindACNP {
			policies = append(policies, imported.Needs.Name)
		} else if !exists {
			policies = append(policies, r.policiesImportedAs(view, object.Name)...)
		}
	}
	return policies
}
