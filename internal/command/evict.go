package command

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Evict removes members from the leader, now and for good.
type Evict struct {
	All, Force, ReleaseFinalizers bool
}

// Validate implements Change.
func (e *Evict) Validate(r Request) error {
	return cmp.Or(
		config.Require(r.Role.Name == leader.Name,
			"evict works on the leader; leave --role out, and name the leader with --context"),
		config.Require(e.All != (len(r.Names) > 0), "name the members to evict, or pass --all, but not both"),
		r.canAsk("evict"),
	)
}

// Preview implements Change. A member that must stay is an error of the dry run, so it stops every delete.
func (e *Evict) Preview(ctx context.Context, r Request) (Proposal, error) {
	found, err := r.leaderToEmpty(ctx)
	if found.Cluster == nil {
		return Proposal{}, err
	}
	cluster := found.Cluster
	r.Role = found.role
	if err == nil {
		r.Role, err = besideController(ctx, cluster, r.Role)
	}
	if err != nil {
		return Proposal{Preview: reportOutcome(failedSweep(r.Role, cluster, err), render.Sweep)}, nil
	}
	order := &leader.Order{
		Role:              leader.New(cluster, r.Role.LeaderOptions()),
		Members:           r.Names,
		All:               e.All,
		Force:             e.Force,
		ReleaseFinalizers: e.ReleaseFinalizers,
	}
	options := oneShotOptions(r.Role, r.progress)
	options.Grace = stale.None

	dryRun := newEngine(cluster, order, options).SweepToEnd(ctx)
	preview := dryRun.Report
	preview.DryRun = r.DryRun
	warnOfAccess(ctx, cluster, r.Role, preview)
	isRefused := len(preview.Errors) > 0
	if isRefused && !r.DryRun {
		preview.Note("nothing was changed")
	}
	toDelete := preview.Summary[report.WouldDelete]
	if isRefused || toDelete == 0 && !e.ReleaseFinalizers {
		return Proposal{Preview: reportOutcome(preview, render.Sweep)}, nil
	}

	return Proposal{
		Preview:  reportOutcome(preview, render.Sweep),
		Rights:   dryRun.Rights(),
		Refusal:  refusalOf(preview, render.Sweep),
		Question: e.question(toDelete, order.ServicesLost()),
		Apply: func(ctx context.Context) Outcome {
			sweep := newEngine(cluster, order, options).Once(ctx)
			recordEvents(ctx, cluster, r.Role.AntreaNamespace(), options.Log, sweep)
			warnOfAccess(ctx, cluster, r.Role, sweep)
			return reportOutcome(sweep, render.Sweep)
		},
	}, nil
}

// leaderToEmpty falls back on the one context that it was given, in the namespace that is named or else the usual one.
// A leader from which Antrea is uninstalled shows no sign of being one. The Cluster is nil if there is no client.
func (r Request) leaderToEmpty(ctx context.Context) (foundLeader, error) {
	contexts, err := r.discoverContexts(ctx)
	if err != nil {
		return foundLeader{}, err
	}
	found, err := r.soleLeader(contexts)
	if err == nil || len(contexts) > 1 || contexts[0].cluster == nil {
		return found, err
	}

	only := contexts[0]
	found = foundLeader{survey.Participant{Cluster: only.cluster}, only.role}
	if kube.IsUnreachable(only.err) {
		return found, only.err
	}
	return found, nil
}

func (e *Evict) question(toDelete int, servicesLost []string) string {
	objects := display.Count(toDelete, "object")
	if len(servicesLost) > 0 {
		objects += ", and so " + display.Count(len(servicesLost), "Service") + ","
	}
	if e.ReleaseFinalizers {
		return "Remove Antrea's finalizers, and delete " + objects + " for good?"
	}
	return "Delete " + objects + " for good?"
}

// warnOfAccess warns of each ServiceAccount that would let an evicted member back in.
func warnOfAccess(ctx context.Context, cluster *kube.Cluster, role config.Role, sweep *report.Report) {
	evicted := sets.New[string]()
	for _, finding := range sweep.Findings {
		isDelete := finding.Outcome == report.Deleted || finding.Outcome == report.WouldDelete
		if finding.Unit != "" && isDelete {
			evicted.Insert(finding.Unit)
		}
	}
	if len(evicted) == 0 || len(sweep.Errors) > 0 {
		return
	}
	accounts := antrea.Accounts(cluster, role.AntreaNamespace())
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{accounts.Collection})
	if err := view.Err(accounts.Collection); err != nil {
		sweep.Note("an evicted member's token still works until its ServiceAccount is deleted, " +
			"and those cannot be listed: " + err.Error())
		return
	}
	byName := func(a, b *antrea.Account) int { return cmp.Compare(a.Name, b.Name) }
	for _, account := range slices.SortedFunc(accounts.All(view), byName) {
		if evicted.Has(account.ClusterID) {
			sweep.Warnings = append(sweep.Warnings, report.Warning{
				Reason:  report.LeftoverAccess,
				Message: account.Leftover() + ", so that member comes back if it is alive",
				Remedy:  role.Kubectl().Revoke(account),
			})
		}
	}
}
