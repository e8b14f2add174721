package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

func newEvict(program string) *cobra.Command {
	s := &settings{program: program}
	var order leader.Order
	command := &cobra.Command{
		Use:   "evict CLUSTER... | --all",
		Short: "Remove a member, now and for good: mcgc evict east",
		Long: `Remove members from the leader, now and for good.

This deletes their announces and exports, parks nothing, drops what is parked
for them, and ends their maintenance. It shows what it will remove, and asks first.`,
		Example: examples(program, `
# A cluster was destroyed without leaving
mcgc evict east

# Empty a leader from which Antrea Multi-cluster is uninstalled
mcgc evict --all --release-finalizers`),
		ValidArgsFunction: s.completeNames(antrea.KindClusterInfo),
		RunE: func(command *cobra.Command, members []string) error {
			s.role = cmp.Or(s.role, leader.Name)
			s.grace = 0
			order.Members = members
			if err := cmp.Or(
				require(s.role == leader.Name,
					"evict works on the leader; leave --role out, and name the leader with --context"),
				s.validate(),
				require(order.All != (len(members) > 0), "name the members to evict, or pass --all, but not both"),
				s.canAsk("evict"),
			); err != nil {
				return err
			}
			return s.runEvict(command.Context(), &order)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&order.All, "all", false, "evict every member")
	flags.BoolVar(&order.Force, "force", false,
		"evict even a member heard in the last 30s; "+
			"one that runs mcgc with --repair comes back, unless its token is revoked")
	flags.BoolVar(&order.ReleaseFinalizers, "release-finalizers", false,
		"where Antrea is uninstalled: release every terminating export, and delete the imports left without exports")
	s.bind(command, yesFlag, roleFlag, connectionFlags, actingFlags, oneShotFlags)
	flags.Lookup("role").Hidden = true
	return command
}

// runEvict always does a dry run first, so that a refusal comes before any delete.
func (s *settings) runEvict(ctx context.Context, order *leader.Order) error {
	cluster, err := s.connect()
	if err != nil {
		return failed(err)
	}
	order.Role = leader.New(cluster.Cluster, s.leaderOptions())

	dryEngine := s.engine(order)
	dryEngine.DryRun = true
	preview := s.sweep(ctx, dryEngine, cluster, dryEngine.Once)
	preview.DryRun = s.dryRun
	if !s.dryRun && len(preview.Errors) > 0 {
		preview.Note("nothing was changed")
	}
	toDelete := preview.Summary[report.WouldDelete]
	question := "Delete " + display.Count(toDelete, "object") + " for good?"
	if order.ReleaseFinalizers {
		question = "Remove Antrea's finalizers, and delete " + display.Count(toDelete, "object") + " for good?"
	}
	nothingToDo := toDelete == 0 && !order.ReleaseFinalizers
	if s.dryRun || len(preview.Errors) > 0 || nothingToDo {
		return s.conclude(s.withAccessWarnings(ctx, cluster, preview), render.Sweep).orNil()
	}
	if err := askAbout(ctx, s, preview, render.Sweep, question); err != nil {
		return err
	}
	engine := s.engine(order)
	sweep := s.sweep(ctx, engine, cluster, engine.Once)
	return s.conclude(s.withAccessWarnings(ctx, cluster, sweep), render.Sweep).orNil()
}

// withAccessWarnings warns of each ServiceAccount that would let an evicted member back in.
func (s *settings) withAccessWarnings(ctx context.Context, cluster ownCluster, sweep *report.Report) *report.Report {
	evicted := sets.New[string]()
	for _, finding := range sweep.Findings {
		isDelete := finding.Outcome == report.Deleted || finding.Outcome == report.WouldDelete
		if finding.Unit != "" && isDelete {
			evicted.Insert(finding.Unit)
		}
	}
	if len(evicted) == 0 || len(sweep.Errors) > 0 {
		return sweep
	}
	accounts := antrea.Accounts(cluster.Cluster, s.namespace)
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{accounts.Collection})
	if err := view.Err(accounts.Collection); err != nil {
		sweep.Note("an evicted member's token still works until its ServiceAccount is deleted, " +
			"and those cannot be listed: " + err.Error())
		return sweep
	}
	kubectl := antrea.Kubectl{Kubeconfig: s.kubeconfig, Context: s.context, Namespace: s.namespace}
	byName := func(a, b *antrea.Account) int { return cmp.Compare(a.Name, b.Name) }
	for _, account := range slices.SortedFunc(accounts.All(view), byName) {
		if evicted.Has(account.ClusterID) {
			sweep.Warnings = append(sweep.Warnings, report.Warning{
				Reason:  report.LeftoverAccess,
				Message: account.Leftover(),
				Remedy:  kubectl.Revoke(account),
			})
		}
	}
	return sweep
}
