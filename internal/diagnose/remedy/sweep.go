package remedy

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Sweep has the remedies in the report of a sweep, for the cluster that the commands reach.
type Sweep model.Commands

// Advise adds them. It is for stale.Options.
func (s Sweep) Advise(role stale.Role, view mirror.View, sweep *report.Report) {
	asMember, isMember := role.(*member.Role)
	if !isMember {
		adviseSavingPolicies(sweep, "mcgc recover-policies on a member")
		s.adviseRepair(sweep)
		return
	}
	adviseSavingPolicies(sweep, s.Recover)
	facts := asMember.FollowUp(view, sweep)
	isOnlyCluster := !sweep.Holding(member.DuplicateClusterID)
	if facts.CanRepair && isOnlyCluster {
		s.adviseRepair(sweep)
	}
	if len(sweep.MissingExports) > 0 && isOnlyCluster {
		s.adviseExportingAgain(facts, sweep)
	}
	for i := range sweep.Warnings {
		s.adviseOnWarning(facts, &sweep.Warnings[i])
	}
}

func adviseSavingPolicies(sweep *report.Report, recoverCommand string) {
	for i, hold := range sweep.Holds {
		if len(hold.LastCopies) == 0 {
			continue
		}
		policies := slices.Compact(slices.Sorted(slices.Values(hold.LastCopies)))
		sweep.Holds[i].Message += "; it covers " + antrea.NamePolicies(policies) +
			", which no member can export again: save what the leader lacks first, with " + recoverCommand
	}
}

func (s Sweep) adviseRepair(sweep *report.Report) {
	isRepairable := func(f report.Finding) bool {
		drifted := f.Outcome == report.Missing || f.Outcome == report.Outdated
		return drifted && f.Obstacle == ""
	}
	if slices.ContainsFunc(sweep.Findings, isRepairable) {
		sweep.Repair = s.Repair
	}
}

func (s Sweep) adviseExportingAgain(facts member.FollowUp, sweep *report.Report) {
	switch {
	case facts.CanExport:
		sweep.ExportAgain = []string{s.Repair}
	case facts.ClusterSet != nil:
		sweep.ExportAgain = s.savingPoliciesFirst(facts, s.Kubectl.ExportAgain(facts.ClusterSet.Name))
		if cost := facts.RestartCost.String(); cost != "" {
			sweep.Note("to export again takes a restart, which has Antrea " + cost)
		}
	}
}

func (s Sweep) adviseOnWarning(facts member.FollowUp, warning *report.Warning) {
	switch warning.Reason {
	case report.HeartbeatStopped:
		warning.Remedy = s.savingPoliciesFirst(facts, s.Kubectl.Restart())
		if cost := facts.RestartCost.String(); cost != "" {
			warning.Message += "; a restart has Antrea " + cost
		}
	case member.LeaderBehind:
		warning.Message += "; this prints the exports to apply there"
		warning.Remedy = []string{s.Recover}
	case report.LeftoverSlices:
		warning.Remedy = []string{DeleteSlice(model.Commands(s), warning.Object.Namespace, warning.Object.Name)}
	}
}

// savingPoliciesFirst takes commands that restart Antrea's controller. If that puts policies at risk, it chains the
// commands so that none runs unless the policies have been saved.
func (s Sweep) savingPoliciesFirst(facts member.FollowUp, commands []string) []string {
	if !facts.RestartCost.RisksPolicies() {
		return commands
	}
	save := savePoliciesOf(facts.ClusterID, model.Commands(s))
	return []string{save + " && " + strings.Join(commands, " && ")}
}
