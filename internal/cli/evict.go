package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/render"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

func newEvict(program string) *cobra.Command {
	s := &settings{program: program}
	var order leader.Order
	var yes bool
	command := &cobra.Command{
		Use:   "evict CLUSTER... | --all",
		Short: "Remove members from the leader, now and for good",
		Long: `Remove members from the leader, now and for good.

This deletes their announces and exports, parks nothing, and drops what is
parked for them. It shows what it will remove, and asks first.`,
		Example: examples(program, `
# A cluster was destroyed without leaving
mcgc evict east

# Empty a leader from which Antrea Multi-cluster is uninstalled
mcgc evict --all --release-finalizers`),
		RunE: func(command *cobra.Command, members []string) error {
			s.role, s.grace, order.Members = cmp.Or(s.role, leader.Name), 0, members
			if err := cmp.Or(
				require(s.role == leader.Name, "evict works on the leader; leave --role out, and name the leader with --context"),
				s.validate(),
				require(order.All != (len(members) > 0), "name the members to evict, or pass --all, but not both"),
				require(yes || s.dryRun || isTerminal(os.Stdin), "evict asks first, and there is no terminal to ask on; look with --dry-run, then pass --yes"),
			); err != nil {
				return err
			}
			return s.runEvict(command.Context(), &order, yes)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&order.All, "all", false, "evict every member")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&order.Force, "force", false, "evict even a member heard in the last 30s; one that runs mcgc with --repair comes back, unless its token is revoked")
	flags.BoolVar(&order.ReleaseFinalizers, "release-finalizers", false,
		"where Antrea is uninstalled: release every terminating export, and delete the imports left without exports")
	s.bind(command, connectionFlags, actingFlags, oneShotFlags)
	flags.Lookup("role").Hidden = true
	return command
}

// runEvict always looks first, so that a refusal comes before any delete.
func (s *settings) runEvict(ctx context.Context, order *leader.Order, yes bool) error {
	cluster, err := s.connect()
	if err != nil {
		return failed(err)
	}
	order.Role = s.leaderRole(cluster)

	rehearsal := s.engine(order)
	rehearsal.DryRun = true
	preview := s.sweep(ctx, rehearsal, cluster)
	if preview.DryRun = s.dryRun; !s.dryRun && len(preview.Errors) > 0 {
		preview.Note("nothing was changed")
	}
	doomed := preview.Summary[report.WouldDelete]
	question := "Delete " + report.Count(doomed, "object") + " for good?"
	if order.ReleaseFinalizers {
		question = "Remove Antrea's finalizers, and delete " + report.Count(doomed, "object") + " for good?"
	}
	if s.dryRun || len(preview.Errors) > 0 || doomed == 0 && !order.ReleaseFinalizers {
		return s.conclude(preview, render.Sweep)
	}
	if !yes {
		if err := render.Write(os.Stderr, render.Table, preview, render.Sweep); err != nil {
			return failed(err)
		}
		if !confirm(ctx, question) {
			return failed(errors.New("not confirmed, so nothing was changed"))
		}
	}
	return s.conclude(s.sweep(ctx, s.engine(order), cluster), render.Sweep)
}
