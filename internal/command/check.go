package command

import (
	"cmp"
	"context"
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

// Severities are the values of Check.FailOn.
var Severities = []string{string(check.SeverityProblem), string(check.SeverityWarning)}

// Check says what is wrong with some ClusterSets. Explain and Repair make one too.
type Check struct {
	Contexts kubeconfig.Selection
	Recheck  time.Duration
	FailOn   string
	Ignore   []check.Ignore
}

// DefaultCheck is the one that no flag has changed.
func DefaultCheck() Check {
	return Check{Recheck: DefaultRecheck, FailOn: string(check.SeverityProblem)}
}

// Run prints the problems.
func (c Check) Run(ctx context.Context, o Options) error {
	return c.answer(ctx, o, func(_ context.Context, _ *survey.Survey, result *check.Result) Outcome {
		return c.withCode(outcomeOf(result, render.Check), result.Errors, result.Problems)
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
	request, err := c.surveyRequest(o.Role, progress)
	if err != nil {
		return err
	}
	ctx, limit := withTimeLimit(ctx, o.Timeout)
	defer limit.release()
	surveyed, result := c.look(ctx, request)
	outcome := conclude(ctx, surveyed, result)
	progress.clear()
	return outcome.print(o.Output)
}

func (c Check) validate() error {
	return cmp.Or(config.OneOf("fail-on", Severities, c.FailOn), validateRecheck(c.Recheck))
}

func validateRecheck(delay time.Duration) error {
	return config.Require(delay >= 0, "--recheck must not be negative; 0 looks once")
}

// surveyRequest returns one whose clients cannot write.
func (c Check) surveyRequest(role config.Role, progress *progressLine) (survey.Request, error) {
	contexts, err := c.Contexts.Contexts(role.Connection)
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

// withCode adds the errors and the exit code of an answer that comes of a check.
func (c Check) withCode(outcome Outcome, failures []survey.Failure, problems []check.Problem) Outcome {
	for _, failure := range failures {
		outcome.errors = append(outcome.errors, failure.String())
	}
	switch {
	case len(failures) > 0:
		outcome.code = ExitFailed
	case check.Count(problems, check.SeverityProblem) > 0:
		outcome.code = ExitProblem
	case c.FailOn == string(check.SeverityWarning) && len(problems) > 0:
		outcome.code = ExitProblem
	}
	return outcome
}
