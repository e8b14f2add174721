package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Change is a command that shows what it will write, and asks first.
type Change interface {
	// Validate returns a config.UsageError for what is wrong with the names and the command's own options.
	// It sends no request.
	Validate(Request) error
	// Preview finds out what there is to do, and refuses a name that the cluster does not know. It connects with
	// the Request's mode, and those clients cannot write until the Proposal's Apply is called. The context lasts until
	// the command ends.
	Preview(context.Context, Request) (Proposal, error)
}

// Request is one run of a Change.
type Request struct {
	Options
	// Names are the arguments that are no flags.
	Names       []string
	Contexts    kubeconfig.Selection
	DryRun, Yes bool

	mode     kube.Mode
	limit    *timeLimit
	progress *progressLine
}

// Proposal is what a preview has found.
type Proposal struct {
	// Preview is shown before the question. It is the command's outcome in a dry run, or if Apply is nil.
	Preview Outcome
	// Rights are what the writes take. Nothing is asked or written unless all are granted.
	Rights []kube.Right
	// Refusal, if set, makes a document of the error about those rights. Otherwise only the error is printed.
	Refusal func(error) Outcome
	// Question is empty if there is no need to ask.
	Question string
	// Apply makes the writes, and returns what came of them. It must keep to what was shown. An engine judges afresh,
	// so have its role remember whom it concerns, or pass the dry run's writes to stale.Options.Withhold.
	Apply func(context.Context) Outcome
}

// Run takes a Change through its steps: preview, check the rights, ask, apply, report.
func (r Request) Run(ctx context.Context, change Change) error {
	if err := cmp.Or(r.validate(), change.Validate(r)); err != nil {
		return err
	}
	ctx, r.limit = withTimeLimit(ctx, r.Timeout)
	defer r.limit.release()
	r.progress = newProgress()
	outcome, err := r.takeSteps(ctx, change)
	r.progress.clear()
	if err != nil {
		return err
	}
	return outcome.print(r.Output)
}

func (r Request) takeSteps(ctx context.Context, change Change) (Outcome, error) {
	var allowWrites func()
	r.mode, allowWrites = kube.ReadOnlyUntilAllowed()
	proposal, err := change.Preview(ctx, r)
	if err != nil || r.DryRun || proposal.Apply == nil {
		return proposal.Preview, err
	}

	if err := kube.RequireRights(ctx, proposal.Rights); err != nil {
		if proposal.Refusal != nil {
			return proposal.Refusal(err), nil
		}
		return Outcome{}, fmt.Errorf("%w; nothing was changed", err)
	}

	r.limit.pause()
	if err := r.ask(ctx, proposal); err != nil {
		return Outcome{}, err
	}
	r.limit.restart()

	allowWrites()
	return proposal.Apply(ctx), nil
}

// ask shows the preview on standard error, and returns nil if the user agrees to it, or has passed --yes.
func (r Request) ask(ctx context.Context, proposal Proposal) error {
	if r.Yes || proposal.Question == "" {
		return nil
	}
	if err := r.canAsk("this command"); err != nil {
		return err
	}
	r.progress.clear()
	if err := proposal.Preview.write(os.Stderr, render.Table); err != nil {
		return err
	}
	if !confirm(ctx, display.Text(proposal.Question)) {
		return errors.New("not confirmed, so nothing was changed")
	}
	return nil
}

// canAsk returns a usage error if a question could be neither asked nor skipped. Who begins its sentence.
// A Change that always asks calls it in Validate, to fail before the first request.
func (r Request) canAsk(who string) error {
	return config.Require(r.Yes || r.DryRun || isTerminal(os.Stdin),
		who+" asks first, and there is no terminal to ask on; look with --dry-run, then pass --yes")
}

// refusalOf is the Refusal of a command whose document is a report. It leaves out what would have been done.
func refusalOf(preview *report.Report, layout render.Layout) func(error) Outcome {
	return func(err error) Outcome {
		refused := report.New(preview.Role, false)
		refused.Clusters = preview.Clusters
		refused.LeaderReachable = preview.LeaderReachable
		refused.Members = preview.Members
		refused.Errors = preview.Errors
		refused.Fail(err.Error())
		refused.Note("Nothing was changed")
		refused.Finish()
		return reportOutcome(refused, layout)
	}
}
