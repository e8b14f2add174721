package member

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// restartCost says what Antrea's own cleanup would take from this member, by the findings of a sweep.
func (r *Role) restartCost(view mirror.View, leader *leaderConn, sweep *report.Report) antrea.RestartCost {
	if view.Err(r.acnps.Collection, leader.imports.Collection) != nil {
		return antrea.RestartCost{Unknown: true}
	}
	policies := sets.New(leader.policies.behind(view).Policies...)
	for local := range r.acnps.All(view) {
		name := strings.TrimPrefix(local.Name, antrea.ImportedPrefix)
		if local.Marked && !leader.imports.Has(view, antrea.KeyOf(antrea.KindACNP, "", name)) {
			policies.Insert(name)
		}
	}

	var cost antrea.RestartCost
	for _, f := range sweep.Findings {
		isSpared := f.Outcome == report.Held || f.Outcome == report.Protected
		if !isSpared || f.UID == "" {
			continue
		}
		if f.Kind == r.acnps.Kind {
			policies.Insert(strings.TrimPrefix(f.Name, antrea.ImportedPrefix))
		} else {
			cost.OtherObjects++
		}
	}
	cost.Policies = sets.List(policies)
	return cost
}
