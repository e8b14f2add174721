package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command/maintenance"
	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/heap"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const drainExitCodes = `Exit codes: 0 the leader's imports show it; 1 something failed; 2 wrong usage.`

func newDrain(program string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:   "drain MEMBER...",
		Short: "Take the traffic off a member, for maintenance: mcgc drain west",
		Long: `Take the traffic off members, for maintenance. Run it on the leader.

It shows what it will do, and asks first. It then records the order, drains each Service
that another member serves, and waits until the leader's imports show that. A Service
that no other member serves keeps its traffic, and is listed.

Until undrain, mcgc's leader controller keeps the member drained, and does not evict it.

` + drainExitCodes,
		Example: examples(program, `
# Before an upgrade of west
mcgc drain west --context=hub

# Which Services would stay on it?
mcgc drain west --context=hub --dry-run`),
		ValidArgsFunction: s.completeNames(antrea.KindClusterInfo),
		RunE: func(command *cobra.Command, members []string) error {
			if err := cmp.Or(
				s.validateForAnyRole(),
				require(len(members) > 0, "name the members to drain; mcgc status lists them"),
				s.canAsk("drain"),
			); err != nil {
				return err
			}
			return s.runMaintenance(command.Context(), &leader.Maintenance{Members: members})
		},
	}
	s.bindMaintenance(command)
	return command
}

func newUndrain(program string) *cobra.Command {
	s := &settings{program: program}
	order := &leader.Maintenance{Undrain: true}
	command := &cobra.Command{
		Use:   "undrain MEMBER... | --all",
		Short: "Give a member its traffic back: mcgc undrain west",
		Long: `End the maintenance of members, and give them their traffic back. Run it on the leader.

It waits until the leader's imports show that. It asks first if a member is silent,
or has no Gateway where the members that serve its Services have one.

` + drainExitCodes,
		Example: examples(program, `
# After the upgrade of west
mcgc undrain west --context=hub

# Before you remove mcgc
mcgc undrain --all`),
		ValidArgsFunction: s.completeNames(antrea.KindClusterInfo),
		RunE: func(command *cobra.Command, members []string) error {
			order.Members = members
			if err := cmp.Or(
				s.validateForAnyRole(),
				require(order.All != (len(members) > 0), "name the members to undrain, or pass --all, but not both"),
			); err != nil {
				return err
			}
			return s.runMaintenance(command.Context(), order)
		},
	}
	command.Flags().BoolVar(&order.All, "all", false, "undrain every member")
	s.bindMaintenance(command)
	return command
}

func (s *settings) bindMaintenance(command *cobra.Command) {
	s.bind(command, yesFlag, dryRunFlag, connectionFlags, oneShotFlags)
	command.Flags().Lookup("keep-members").Hidden = true // it undoes no order
}

// maintenancePageSize lets most lists do with one page, which a server can answer from its cache.
const maintenancePageSize = 25_000

func (s *settings) runMaintenance(ctx context.Context, order *leader.Maintenance) error {
	s.role = leader.Name
	cluster, err := s.connect()
	if err != nil {
		return failed(err)
	}
	progress := newProgress()
	defer progress.clear()
	progress.show("reading the leader")
	bounded, release := s.bounded(ctx)
	defer release()
	if err := s.findLeaderNamespace(bounded, cluster); err != nil {
		progress.clear()
		return err
	}

	heap.Use(heap.ForPerson)
	cluster.PageSize = maintenancePageSize
	order.Role = leader.New(cluster.Cluster, s.leaderOptions())
	options := s.engineOptions()
	options.Progress = progress.show
	if !order.Undrain {
		options.Concurrency = 2 * stale.DefaultConcurrency // each patch waits for a read of its cover
	}
	if isTerminal(os.Stderr) {
		options.Log = logr.Discard() // the report follows at once, so a log is not needed
	}
	run := maintenance.New(ctx, order, options, s.publishedAt(cluster))
	defer run.Stop()

	preview := run.Preview(bounded)
	progress.clear()
	if s.dryRun || !run.MayBegin() {
		preview.DryRun = s.dryRun
		return s.conclude(preview, render.Maintenance).orNil()
	}
	if err := s.askBeforeMaintenance(ctx, order, preview); err != nil {
		return err
	}

	bounded, release = s.bounded(ctx) // the time to answer does not count
	defer release()
	sweep := run.Finish(bounded)
	progress.clear()
	recorder := events.NewRecorder(cluster.Cluster, s.namespace, options.Log)
	recorder.Record(sweep)
	recorder.Flush(ctx)
	return s.conclude(sweep, render.Maintenance).orNil()
}

func (s *settings) askBeforeMaintenance(ctx context.Context, order *leader.Maintenance, preview *report.Report) error {
	if !order.Undrain {
		return askAbout(ctx, s, preview, render.Maintenance, "Drain "+strings.Join(order.Members, ", ")+"?")
	}
	doubts := strings.Join(maintenance.DoubtsOfUndrain(order, preview), ", and ")
	if doubts == "" {
		return nil
	}
	if err := s.canAsk(doubts + ", so undrain"); err != nil {
		return err
	}
	return askAbout(ctx, s, preview, render.Maintenance, "Give the traffic back, though "+doubts+"?")
}

// findLeaderNamespace sets Antrea's namespace to that of the one leader which the cluster has.
func (s *settings) findLeaderNamespace(ctx context.Context, cluster ownCluster) error {
	found, err := survey.Discover(ctx, cluster.Cluster, s.namespace)
	if err != nil {
		return failed(fmt.Errorf("cannot tell which role the cluster plays: %w", err))
	}
	var namespaces []string
	for _, participant := range found {
		if participant.Role == leader.Name {
			namespaces = append(namespaces, participant.Namespace)
		}
	}
	list := strings.Join(namespaces, ", ")
	switch {
	case len(namespaces) == 0 && found[0].ClusterSet != nil:
		return failed(fmt.Errorf("this cluster is a member, and only its leader drains; "+
			"name the leader's context with --context (its ClusterSet has the leader at %s)",
			found[0].ClusterSet.Server))
	case len(namespaces) == 0:
		return failed(fmt.Errorf("the cluster at %s leads no ClusterSet; name the leader's context with --context",
			cluster.Server))
	case len(namespaces) > 1, s.namespace != "" && s.namespace != namespaces[0]:
		return fmt.Errorf("name the ClusterSet with -n and one of these namespaces: %s", list)
	}
	s.namespace = namespaces[0]
	return s.validate()
}
