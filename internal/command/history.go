package command

import (
	"cmp"
	"context"
	"time"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/command/past"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/render"
)

// History lists what was deleted or overwritten.
type History struct {
	Contexts kubeconfig.Selection
	// Since is zero for all that is kept.
	Since time.Duration
}

// Run takes at most one name.
func (h History) Run(ctx context.Context, o Options, names []string) error {
	if err := cmp.Or(o.validate(), config.Require(h.Since >= 0, "--since must not be negative")); err != nil {
		return err
	}
	progress := newProgress()
	request, err := Check{Contexts: h.Contexts}.surveyRequest(ctx, o.Role, progress)
	if err != nil {
		return err
	}
	ctx, limit := withTimeLimit(ctx, o.Timeout)
	defer limit.release()

	var query past.Query
	if h.Since > 0 {
		query.Since = time.Now().Add(-h.Since)
	}
	if len(names) > 0 {
		query.Picks = past.Named(names[0])
	}
	surveyed := survey.Begin(ctx, request)
	entries, failures := past.Read(ctx, past.Sources(surveyed), query)
	progress.clear()

	listing := render.Histories{
		Entries:  append([]*past.Entry{}, entries...),
		Errors:   append(append([]survey.Failure{}, surveyed.Failures...), failures...),
		Unfolded: len(names) > 0,
	}
	return outcomeOf(listing, render.History).failingFor(listing.Errors, false).print(o.Output)
}
