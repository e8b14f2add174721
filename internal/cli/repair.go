package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/command/repair"
	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

func newRepair(program string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:   "repair [--contexts A,B,C | --all-contexts]",
		Short: "Set a ClusterSet right: mcgc repair --all-contexts",
		Long: `Set a ClusterSet right. It shows each change, and asks first.

It repairs what is missing or outdated, and deletes what has lost its source: the
members' exports first, then the leader's imports, then the members' imported objects.
It waits one grace period, honours every hold, and does no more than it showed.
It evicts and drains nobody, and deletes no policy. It ends with a check.

` + checkExitCodes + ` A write that fails is 1.`,
		Example: examples(program, `
# See what would change
mcgc repair --all-contexts --dry-run

# Repair one member, and keep a copy of each object
mcgc repair --context=west --backup-dir=./backup`),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := cmp.Or(
				s.validateForAnyRole(),
				require(s.grace >= 0, "--grace must not be negative"),
				require(s.dryRun || s.grace < s.timeout, "--timeout must be longer than --grace"),
				s.canAsk("repair"),
			); err != nil {
				return err
			}
			return s.runRepair(command.Context())
		},
	}
	s.bindSurvey(command, verdictFlags, actingFlags, graceFlag, yesFlag)
	return command
}

func (s *settings) runRepair(ctx context.Context) error {
	request, err := s.surveyRequest()
	if err != nil {
		return err
	}
	progress := newProgress()
	plan, repairs, unreached, err := s.planRepair(ctx, request, progress)
	progress.clear()
	if err != nil {
		return failed(fmt.Errorf("%w; nothing was changed", err))
	}
	if s.dryRun {
		repairs.DryRun = true
		return s.concludeRepair(repairs, unreached)
	}

	if writes := plan.Writes(); writes > 0 {
		question := "Write to " + display.Count(writes, "object") + "?"
		if err := askAbout(ctx, s, repairs, render.Repair, question); err != nil {
			return err
		}
		bounded, release := s.bounded(ctx)
		defer release()
		plan.Apply(bounded, s.grace)
		progress.clear()
	}
	repairs.Repairs = plan.Done()
	if ctx.Err() != nil {
		interrupted := survey.Failure{Message: "interrupted; run again to finish"}
		return s.concludeRepair(repairs, append(unreached, interrupted))
	}
	keepResult := func(_ context.Context, _ *survey.Survey, checked *check.Result) { repairs.Result = checked }
	if err := s.survey(ctx, keepResult); err != nil {
		unchecked := survey.Failure{Message: "what is left could not be checked: " + err.Error()}
		return s.concludeRepair(repairs, append(unreached, unchecked))
	}
	// A context that only the check could read has not been repaired.
	for _, failure := range unreached {
		if !slices.Contains(repairs.Errors, failure) {
			failure.Message = "it was left out of the repair, so run again: " + failure.Message
			repairs.Errors = append(repairs.Errors, failure)
		}
	}
	return s.concludeRepair(repairs, repairs.Errors)
}

// planRepair makes the dry run, and checks the rights for its writes. It also returns the contexts that it left out.
func (s *settings) planRepair(
	ctx context.Context, request survey.Request, progress *progressLine,
) (_ *repair.Plan, _ render.Repairs, unreached []survey.Failure, _ error) {
	ctx, release := s.bounded(ctx)
	defer release()
	request.Progress = progress.show
	request.Mode = kube.ReadWrite()
	surveyed := survey.Begin(ctx, request)

	var repairs render.Repairs
	var sets []repair.Set
	for _, set := range surveyed.Sets {
		participants, skipped := set.Writable()
		repairs.Skipped = append(repairs.Skipped, skipped...)
		toRepair := repair.Set{Doubt: surveyed.DoubtAboutSources(set)}
		for _, participant := range participants {
			cluster, err := s.clusterToRepair(participant, set)
			if err != nil {
				return nil, repairs, nil, err
			}
			toRepair.Clusters = append(toRepair.Clusters, cluster)
		}
		sets = append(sets, toRepair)
	}
	plan := repair.Look(ctx, sets, progress.show)
	repairs.Repairs = plan.Preview()
	if ctx.Err() != nil {
		return nil, repairs, nil, context.Cause(ctx)
	}
	if s.dryRun {
		return plan, repairs, surveyed.Failures, nil
	}
	return plan, repairs, surveyed.Failures, kube.RequireRights(ctx, plan.Rights())
}

func (s *settings) clusterToRepair(participant *survey.Participant, set *survey.Set) (*repair.Cluster, error) {
	name := set.NameOf(participant)
	if err := participant.PublishedErr; err != nil {
		return nil, fmt.Errorf("cannot tell what mcgc's controller on %s skips or holds: %w", name, err)
	}
	scoped := s.scopedTo(participant)
	if err := scoped.restrict(participant.Published); err != nil {
		return nil, fmt.Errorf("the controller's settings in %s on %s cannot be read: %w; "+
			"restart that controller, or delete the ConfigMap", participant.Place, name, err)
	}
	scoped.dryRun = false
	scoped.onlyLooks = false
	scoped.repair = true
	scoped.grace = 0 // the repair waits once, for all clusters
	scoped.namedNamespace = participant.Namespace
	if s.backupDir != "" {
		scoped.backupDir = filepath.Join(s.backupDir, participant.Role+"-"+url.PathEscape(name))
	}
	engine, err := scoped.engineFor(ownCluster{Cluster: participant.Cluster})
	if err != nil {
		return nil, err
	}
	engine.Log = engine.Log.WithValues("on", display.Text(name))
	if isTerminal(os.Stderr) {
		engine.Log = logr.Discard() // the report follows at once, so a log is not needed
	}

	recorder := events.NewRecorder(participant.Cluster, participant.Namespace, engine.Log)
	cluster := &repair.Cluster{
		Name:           name,
		Role:           engine.Role,
		Options:        engine.Options,
		Place:          participant.Place,
		Published:      participant.Published,
		RecoverCommand: scoped.recoverCommand(),
		Record: func(ctx context.Context, sweep *report.Report) {
			recorder.Record(sweep)
			recorder.Flush(ctx)
		},
	}
	if set.Leader != nil && participant == &set.Leader.Participant {
		cluster.RecoverCommand = s.program + " recover-policies, on a member"
	}
	return cluster, nil
}

// concludeRepair exits as check does, and also fails for what the repair could not read or write.
func (s *settings) concludeRepair(repairs render.Repairs, failures []survey.Failure) error {
	failures = slices.Clone(failures)
	add := func(context, message string) {
		if !slices.ContainsFunc(failures, func(f survey.Failure) bool { return f.Message == message }) {
			failures = append(failures, survey.Failure{Context: context, Message: message})
		}
	}
	for _, cluster := range repairs.Repairs {
		for _, failure := range cluster.Errors {
			add(cluster.Name, failure.Message)
		}
		if failed := cluster.Summary[report.Failed]; failed > 0 {
			add("", display.Count(failed, "write")+" failed on "+cluster.Name+"; remove the cause, and run again")
		}
	}
	if repairs.DryRun && len(repairs.Repairs)+len(failures) == 0 {
		add("", "no context leads to a cluster that can be repaired; mcgc check says why")
	}
	var problems []check.Problem
	if repairs.Result != nil {
		problems = repairs.Problems
	}
	return concludeCheck(s, repairs, render.Repair, failures, problems)
}

// repairCommand returns the short command that repairs one participant.
func (s *settings) repairCommand(participant *survey.Participant) string {
	flags := s.given("kubeconfig", "context")
	if leader := participant.LeaderLogin; leader != (survey.Login{}) { // the member's token does not work from here
		flags = s.given("kubeconfig")
		if leader.Kubeconfig != s.kubeconfig {
			flags = append(flags, "--kubeconfig="+leader.Kubeconfig)
		}
		flags = append(flags, "--contexts="+strings.Join(slices.Compact([]string{leader.Context, s.context}), ","))
	}
	return s.command("repair", append(flags, s.given(
		"as", "as-group", "namespace", "state-namespace",
		"service-imports", "settle", "skip-namespaces", "skip-rules", "max-delete-percent",
	)...))
}
