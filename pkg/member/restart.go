package member

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

func (r *Role) kubectl() antrea.Kubectl {
	return antrea.Kubectl{Kubeconfig: r.options.Kubeconfig, Context: r.options.Context, Namespace: r.options.Namespace}
}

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

// savePoliciesFirst takes commands that restart Antrea's controller. If that puts policies at risk, it chains the
// commands so that none runs unless the policies have been saved.
func (r *Role) savePoliciesFirst(cost antrea.RestartCost, clusterID string, commands []string) []string {
	if !cost.RisksPolicies() {
		return commands
	}
	save := antrea.SavePolicies(clusterID, r.options.RecoverCommand)
	return []string{save + " && " + strings.Join(commands, " && ")}
}

// adviseRestart completes the report's remedies that restart Antrea's controller, and says what they cost.
func (r *Role) adviseRestart(view mirror.View, leader *leaderConn, set *antrea.ClusterSet, sweep *report.Report) {
	exportsAgain := len(sweep.MissingExports) > 0 && sweep.ExportAgain == nil
	if set == nil {
		return
	}
	needsRestart := exportsAgain || sweep.Warns(report.HeartbeatStopped)
	if !needsRestart {
		return
	}
	cost := r.restartCost(view, leader, sweep)
	if exportsAgain {
		sweep.ExportAgain = r.savePoliciesFirst(cost, leader.ClusterID, r.kubectl().ExportAgain(set.Name))
	}
	if exportsAgain && cost.String() != "" {
		sweep.Note("to export again takes a restart, which has Antrea " + cost.String())
	}
	for i := range sweep.Warnings {
		warning := &sweep.Warnings[i]
		if warning.Reason != report.HeartbeatStopped {
			continue
		}
		warning.Remedy = r.savePoliciesFirst(cost, leader.ClusterID, r.kubectl().Restart())
		if cost.String() != "" {
			warning.Message += "; a restart has Antrea " + cost.String()
		}
	}
}
