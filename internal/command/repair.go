package command

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/heap"
	"github.com/multicluster-gc/mcgc/internal/command/repair"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Repair sets whole ClusterSets right. Package repair has its plan and its stages.
type Repair struct {
	// Check picks the contexts, and says afterwards what is left.
	Check Check
}

// Validate implements Change.
func (c *Repair) Validate(r Request) error {
	return cmp.Or(
		c.Check.validate(),
		config.Require(r.DryRun || r.Role.Grace < r.Timeout, "--timeout must be longer than --grace"),
		r.canAsk("repair"),
	)
}

// Preview implements Change.
func (c *Repair) Preview(ctx context.Context, r Request) (Proposal, error) {
	heap.Use(heap.ForPerson)
	toCheck, err := c.Check.surveyRequest(ctx, r.Role, r.progress)
	if err != nil {
		return Proposal{}, err
	}
	toRepair := toCheck
	toRepair.Mode = r.mode
	surveyed := survey.Begin(ctx, toRepair)
	sets, skipped, err := setsToRepair(r, surveyed)
	if err != nil {
		return Proposal{}, fmt.Errorf("%w; nothing was changed", err)
	}
	plan := repair.Look(ctx, sets, r.progress.show)
	if ctx.Err() != nil {
		return Proposal{}, fmt.Errorf("%w; nothing was changed", context.Cause(ctx))
	}

	preview := render.Repairs{DryRun: r.DryRun, Repairs: plan.Preview(), Skipped: skipped}
	proposal := Proposal{Preview: c.outcome(preview, surveyed.Failures), Rights: plan.Rights()}
	if plan.Writes() > 0 {
		proposal.Question = "Write to " + display.Count(plan.Writes(), "object") + "?"
	}
	proposal.Apply = func(ctx context.Context) Outcome {
		plan.Apply(ctx, r.Role.Grace)
		r.limit.restart() // the check has as long as it would have by itself
		done := render.Repairs{Repairs: plan.Done(), Skipped: skipped}
		return c.checkWhatIsLeft(ctx, toCheck, r.limit, done, surveyed.Failures)
	}
	return proposal, nil
}

// setsToRepair also says which clusters it leaves out, and why.
func setsToRepair(r Request, surveyed *survey.Survey) (sets []repair.Set, skipped []string, _ error) {
	for _, set := range surveyed.Sets {
		participants, leftOut := set.Writable()
		skipped = append(skipped, leftOut...)
		toRepair := repair.Set{Doubt: surveyed.DoubtAboutSources(set)}
		for _, participant := range participants {
			cluster, err := clusterToRepair(r, participant, set)
			if err != nil {
				return nil, nil, err
			}
			toRepair.Clusters = append(toRepair.Clusters, cluster)
		}
		sets = append(sets, toRepair)
	}
	return sets, skipped, nil
}

func clusterToRepair(r Request, participant *survey.Participant, set *survey.Set) (*repair.Cluster, error) {
	name := set.NameOf(participant)
	if err := participant.PublishedErr; err != nil {
		return nil, fmt.Errorf("cannot tell what mcgc's controller on %s skips or holds: %w", name, err)
	}
	role, err := r.Role.ForParticipant(participant).Restricted(participant.Published)
	if err != nil {
		return nil, fmt.Errorf("the controller's settings in %s on %s cannot be read: %w; "+
			"restart that controller, or delete the ConfigMap", participant.Place, name, err)
	}
	role.Repair = true
	role.Grace = 0 // the repair waits once, for all clusters
	role.Namespace = participant.Namespace
	if role.BackupDir != "" {
		role.BackupDir = filepath.Join(role.BackupDir, role.Name+"-"+url.PathEscape(name))
	}
	options := oneShotOptions(role, r.progress)
	options.Progress = nil // the clusters are repaired side by side, and the plan speaks for all
	options.Log = options.Log.WithValues("on", display.Text(name))

	cluster := &repair.Cluster{
		Name:      name,
		Options:   options,
		Place:     participant.Place,
		Published: participant.Published,
		Record: func(ctx context.Context, sweep *report.Report) {
			recordEvents(ctx, participant.Cluster, participant.Namespace, options.Log, sweep)
		},
	}
	if role.Name == leader.Name {
		cluster.Role = leader.New(participant.Cluster, role.LeaderOptions())
		cluster.RecoverCommand = role.Program + " recover-policies, on a member"
		return cluster, nil
	}
	asMember := role.MemberOptions()
	if participant.LeaderLogin != (survey.Login{}) { // the member's token does not work from here
		asMember.LeaderCluster = set.Leader.Cluster
	}
	cluster.Role = member.New(participant.Cluster, asMember)
	cluster.RecoverCommand = role.RecoverCommand()
	return cluster, nil
}

// checkWhatIsLeft ends a repair. Unreached has the contexts that the repair could not read.
func (c *Repair) checkWhatIsLeft(
	ctx context.Context, request survey.Request, limit *timeLimit, done render.Repairs, unreached []survey.Failure,
) Outcome {
	if ctx.Err() != nil {
		return c.outcome(done, append(unreached, survey.Failure{Message: context.Cause(ctx).Error()}))
	}
	request.FailedWrites = failedWritesOf(done.Repairs)
	_, done.Result = c.Check.lookUntilItPasses(ctx, request, limit)
	// A context that only the check could read has not been repaired.
	for _, failure := range unreached {
		if !slices.Contains(done.Errors, failure) {
			failure.Message = "it was left out of the repair, so run again: " + failure.Message
			done.Errors = append(done.Errors, failure)
		}
	}
	return c.outcome(done, done.Errors)
}

// outcome exits as check does, and also fails for what the repair could not read or write.
func (c *Repair) outcome(repairs render.Repairs, failures []survey.Failure) Outcome {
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
	isStillWrong := repairs.Result != nil && c.Check.fails(repairs.Result)
	return outcomeOf(repairs, render.Repair).failingFor(failures, isStillWrong)
}

// failedWritesOf lets the check that follows a repair offer something else for what has just failed.
func failedWritesOf(repairs []repair.Report) func(*survey.Participant) []report.Finding {
	return func(participant *survey.Participant) (failed []report.Finding) {
		for _, done := range repairs {
			isThere := done.Role == participant.Role && done.Clusters[0].Server == participant.Cluster.Server
			for _, f := range done.Findings {
				if isThere && f.Outcome == report.Failed {
					failed = append(failed, f)
				}
			}
		}
		return failed
	}
}
