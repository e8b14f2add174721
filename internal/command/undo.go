package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/command/past"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Undo puts back what was deleted or overwritten. Package past has its plan.
type Undo struct{}

// Validate implements Change.
func (*Undo) Validate(r Request) error {
	return cmp.Or(config.Require(len(r.Names) > 0, "name the IDs to undo; mcgc history lists them"), r.canAsk("undo"))
}

// Preview implements Change.
func (u *Undo) Preview(ctx context.Context, r Request) (Proposal, error) {
	request, err := Check{Contexts: r.Contexts}.surveyRequest(ctx, r.Role, r.progress)
	if err != nil {
		return Proposal{}, err
	}
	request.Mode = r.mode
	if _, err := kubeconfig.LoadLeader(ctx, r.Role); err != nil { // its login comes before any progress is shown
		return Proposal{}, err
	}
	surveyed := survey.Begin(ctx, request)
	roleOf := func(source *past.Source) (stale.Role, error) { return u.roleOf(ctx, r.Role, source) }
	undo, err := past.Plan(ctx, past.Sources(surveyed), r.Names, roleOf)
	if errors.Is(err, past.ErrUnknownID) && len(surveyed.Failures) > 0 {
		err = errors.New(surveyed.Failures[0].String())
	}
	if err != nil {
		return Proposal{}, fmt.Errorf("%w; nothing was changed", err)
	}

	proposal := Proposal{Preview: undoOutcome(undo, r.DryRun)}
	if undo.Writes() == 0 {
		return proposal, nil
	}
	proposal.Rights = undo.Rights()
	proposal.Question = "Put back " + display.Count(undo.Writes(), "object") + "?"
	proposal.Apply = func(ctx context.Context) Outcome {
		undo.Apply(ctx)
		return undoOutcome(undo, false)
	}
	return proposal, nil
}

// roleOf judges as the source's controller does. It has the leader that a sweep with these flags would have.
func (*Undo) roleOf(ctx context.Context, given config.Role, source *past.Source) (stale.Role, error) {
	role, _ := given.ForParticipant(source.Participant).Adopting(source.Published)
	if given.LeaderKubeconfig != "" || given.LeaderContext != "" {
		role.LeaderKubeconfig = given.LeaderKubeconfig
		role.LeaderContext = given.LeaderContext
	}
	asMember := role.MemberOptions()
	asMember.Namespace = source.Namespace
	return newRole(ctx, role, source.Cluster, role.LeaderOptions(), asMember)
}

func undoOutcome(undo *past.Undo, isDryRun bool) Outcome {
	outcome := outcomeOf(render.Undone{DryRun: isDryRun, Objects: undo.Steps, Release: undo.Release()}, render.Undo)
	if slices.ContainsFunc(undo.Steps, func(step *past.Step) bool { return step.Outcome == past.Failed }) {
		outcome.errors = []string{"not all is back; remove the cause, and run this again"}
		outcome.code = ExitFailed
	}
	return outcome
}
