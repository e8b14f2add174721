package command

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/heap"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/render"
)

// DefaultRecheck is the usual wait between the two looks of a command that only reads.
const DefaultRecheck = 5 * time.Second

// The values of Check.FailOn. A problem fails the check whatever that has.
const (
	FailOnProblem   = string(check.SeverityProblem)
	FailOnWarning   = string(check.SeverityWarning)
	FailOnUnchecked = "unchecked"
)

// FailOnValues lists them.
var FailOnValues = []string{FailOnProblem, FailOnWarning, FailOnUnchecked}

// Check says what is wrong with some ClusterSets. Explain and Repair make one too.
type Check struct {
	Contexts      kubeconfig.Selection
	Recheck, Wait time.Duration
	FailOn        []string
	Ignore        []check.Ignore
}

// DefaultCheck is the one that no flag has changed.
func DefaultCheck() Check {
	return Check{Recheck: DefaultRecheck, FailOn: []string{FailOnProblem}}
}

// Run prints the problems.
func (c Check) Run(ctx context.Context, o Options) error {
	return c.answer(ctx, o, func(_ context.Context, _ *survey.Survey, result *check.Result) Outcome {
		return outcomeOf(result, render.Check).failingFor(result.Errors, c.fails(result))
	})
}

// answer makes the check, and prints what the function makes of it. That may read more, within --timeout.
func (c Check) answer(
	ctx context.Context, o Options, conclude func(context.Context, *survey.Survey, *check.Result) Outcome,
) error {
	if err := cmp.Or(o.validate(), c.validate()); err != nil {
		return err
	}
	heap.Use(heap.ForPerson)
	progress := newProgress()
	request, err := c.surveyRequest(ctx, o.Role, progress)
	if err != nil {
		return err
	}
	ctx, limit := withTimeLimit(ctx, o.Timeout)
	defer limit.release()
	surveyed, result := c.lookUntilItPasses(ctx, request, limit)
	outcome := conclude(ctx, surveyed, result)
	progress.clear()
	return outcome.print(o.Output)
}

func (c Check) validate() error {
	return cmp.Or(
		config.OneOf("fail-on", FailOnValues, c.FailOn...),
		config.Require(len(c.FailOn) > 0, "--fail-on is empty; name some of "+strings.Join(FailOnValues, ", ")),
		config.Require(c.Wait >= 0, "--wait must not be negative; 0 does not wait"),
		validateRecheck(c.Recheck),
	)
}

func validateRecheck(delay time.Duration) error {
	return config.Require(delay >= 0, "--recheck must not be negative; 0 looks once")
}

// surveyRequest returns one whose clients cannot write.
func (c Check) surveyRequest(ctx context.Context, role config.Role, progress *progressLine) (survey.Request, error) {
	contexts, err := c.Contexts.Contexts(ctx, role.Connection)
	return survey.Request{
		Contexts:        contexts,
		IgnoreUnjoined:  c.Contexts.All,
		Namespace:       role.Namespace,
		StateNamespace:  role.StateNamespace,
		FindsController: !role.Given.Has("state-namespace"),
		OptionsFor:      func(p *survey.Participant) survey.Options { return role.SurveyOptions(p, c.Recheck) },
		Progress:        progress.show,
	}, err
}

// look surveys the contexts and checks them, twice if something may be in transit.
func (c Check) look(ctx context.Context, request survey.Request) (*survey.Survey, *check.Result) {
	surveyed := survey.Begin(ctx, request)
	look := func(earlier *check.Result) *check.Result {
		surveyed.Look(ctx)
		return check.Run(surveyed, earlier, c.Ignore...)
	}
	result, interrupted := recheck.Run(ctx, recheck.Options{Delay: c.Recheck, Progress: request.Progress}, look)
	if interrupted {
		result = look(result) // its reads fail at once, and so the result says why for each cluster
	}
	return surveyed, result
}

// fails reports whether the result has something that --fail-on names.
func (c Check) fails(result *check.Result) bool { return c.firstFault(result) != "" }

// firstFault words the first such thing, or is empty.
func (c Check) firstFault(result *check.Result) string {
	for _, problem := range result.Problems {
		if problem.Severity == check.SeverityProblem || slices.Contains(c.FailOn, FailOnWarning) {
			return problem.Reason + " on " + problem.Cluster
		}
	}
	for _, unchecked := range result.Unchecked {
		if !unchecked.NeedsPackets && slices.Contains(c.FailOn, FailOnUnchecked) {
			return "not checked: " + unchecked.What + " of " + unchecked.Cluster
		}
	}
	return ""
}
