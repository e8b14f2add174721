package checks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

const (
	// PolicyConflict means that a policy has more than one export.
	PolicyConflict = "PolicyConflict"
	// PolicyRefused means that a policy's export has no spec, or that a member's CRD refuses or drops some of it.
	PolicyRefused = "PolicyRefused"
)

var policyExports = &Check{
	Title:    "Each policy has one export, with a spec",
	InLeader: true,
	reasons:  []string{PolicyConflict, PolicyRefused},
	needs:    []need{needLeader},
	find:     findUnclearPolicies,
}

// findUnclearPolicies finds those whose exports do not say what is to be enforced.
func findUnclearPolicies(s *model.Set) (problems []*Problem) {
	byPolicy := map[string][]*antrea.Export{}
	for _, export := range s.Leader.AllExports { // also those that terminate, since Antrea cannot finish one of two
		if export.Kind == antrea.KindACNP {
			byPolicy[export.Offers.Name] = append(byPolicy[export.Offers.Name], export)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byPolicy)) {
		exports := byPolicy[name]
		switch {
		case !slices.ContainsFunc(exports, isLive):
		case len(exports) > 1:
			problems = append(problems, policyConflict(s.Leader, exports))
		case exports[0].Content == nil:
			problems = append(problems, policyWithoutSpec(s.Leader, exports[0]))
		}
	}
	return problems
}

func isLive(export *antrea.Export) bool { return !export.Terminating() }

func policyWithoutSpec(l *model.Leader, export *antrea.Export) *Problem {
	return &Problem{
		Reason:  PolicyRefused,
		Cluster: l.Name,
		Object:  exportObject(export),
		Message: fmt.Sprintf("the export %s of policy %s has no spec.clusterNetworkPolicy, so nothing is enforced",
			export.Name, export.Offers.Name),
		Remedy: remedy.Advice("Give it one. The API server drops a field that is misspelled, without a word."),
		Stage:  RestoreExports,
		Impact: Impact{Breaks: everywhere(model.TargetOf(export.Offers))},
	}
}

// policyConflict keeps the export whose spec is in force, so that its remedy changes no policy if it can.
func policyConflict(l *model.Leader, exports []*antrea.Export) *Problem {
	slices.SortFunc(exports, func(a, b *antrea.Export) int {
		return cmp.Or(
			trueFirst(isLive(a), isLive(b)),
			trueFirst(a.Content != nil, b.Content != nil),
			trueFirst(l.IsInForce(a), l.IsInForce(b)),
			a.Created.Compare(b.Created),
			cmp.Compare(a.Name, b.Name),
		)
	})
	kept, others := exports[0], exports[1:]
	var names []string
	for _, export := range exports {
		names = append(names, export.Name)
	}

	problem := &Problem{
		Reason:  PolicyConflict,
		Cluster: l.Name,
		Object:  exportObject(others[0]),
		Message: fmt.Sprintf("policy %s has the exports %s, and Antrea takes no change of it while it has several",
			kept.Offers.Name, model.FirstFew(names)),
		Remedy:   remedy.KeepOneExport(l, kept, others),
		Stage:    RestoreExports,
		Impact:   Impact{Breaks: everywhere(model.TargetOf(kept.Offers))},
		Evidence: stillThere,
	}
	isAmiss := func(export *antrea.Export) bool { return !isLive(export) || !l.IsInForce(export) }
	switch {
	case !slices.ContainsFunc(exports, isAmiss):
		problem.Severity = SeverityWarning
		problem.Message += "; they are equal"
	case l.IsInForce(kept):
		problem.Message += "; that of " + kept.Name + " is in force"
	}
	return problem
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
