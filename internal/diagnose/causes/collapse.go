package causes

import (
	"cmp"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// Collapse puts the problems in the order in which their remedies are safe to paste, and makes one of each Group.
func Collapse(problems []*Problem) (collapsed []Problem) {
	slices.SortStableFunc(problems, compareProblems)
	for len(problems) > 0 {
		first := *problems[0]
		others := 0
		for _, next := range problems[1:] {
			if !areOneGroup(&first, next) {
				break
			}
			first.Add(next.Impact)
			others++
		}
		if others > 0 {
			first.Message += " (and " + display.Count(others, "more "+first.Group.Noun) + ")"
		}
		collapsed = append(collapsed, first)
		problems = problems[others+1:]
	}
	return collapsed
}

func areOneGroup(a, b *Problem) bool {
	return a.Group.Key != "" && a.Group.Key == b.Group.Key && a.Reason == b.Reason && a.Cluster == b.Cluster
}

func compareProblems(a, b *Problem) int {
	return cmp.Or(
		cmp.Compare(stageOf(a), stageOf(b)),
		cmp.Compare(a.Severity, b.Severity),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Reason, b.Reason),
		cmp.Compare(a.Cluster, b.Cluster),
		cmp.Compare(a.Group.Key, b.Group.Key),
		cmp.Compare(kindSortKey(a.Kind), kindSortKey(b.Kind)),
		cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name),
	)
}

func stageOf(p *Problem) checks.Stage {
	if p.Severity == checks.SeverityWarning && p.Stage == checks.Reconnect {
		return checks.Optional
	}
	return p.Stage
}

// kindSortKey sorts a Service first, so that a collapsed problem names it and not the objects that go with it.
func kindSortKey(kind string) string {
	if kind == "Service" {
		return ""
	}
	return kind
}
