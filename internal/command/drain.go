package command

import (
	"cmp"
	"context"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/maintenance"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// maintenancePageSize lets most lists do with one page, which a server can answer from its cache.
const maintenancePageSize = 25_000

// Drain puts members in maintenance.
type Drain struct{}

// Validate implements Change.
func (*Drain) Validate(r Request) error {
	return cmp.Or(
		config.Require(len(r.Names) > 0, "name the members to drain; mcgc status lists them"),
		r.canAsk("drain"),
	)
}

// Preview implements Change.
func (*Drain) Preview(ctx context.Context, r Request) (Proposal, error) {
	r.Role.Concurrency = 2 * stale.DefaultConcurrency // each patch waits for a read of its cover
	proposal, _, err := previewMaintenance(ctx, r, &leader.Maintenance{Members: r.Names})
	proposal.Question = "Drain " + strings.Join(r.Names, ", ") + "?"
	return proposal, err
}

// Undrain ends their maintenance, or a drain for silence.
type Undrain struct {
	All bool
}

// Validate implements Change.
func (u *Undrain) Validate(r Request) error {
	return config.Require(u.All != (len(r.Names) > 0), "name the members to undrain, or pass --all, but not both")
}

// Preview implements Change. It has a question only if the traffic may not be served.
func (u *Undrain) Preview(ctx context.Context, r Request) (Proposal, error) {
	order := &leader.Maintenance{Members: r.Names, All: u.All, Undrain: true}
	proposal, preview, err := previewMaintenance(ctx, r, order)
	if err != nil || proposal.Apply == nil {
		return proposal, err
	}
	doubts := strings.Join(maintenance.DoubtsOfUndrain(order, preview), ", and ")
	if doubts == "" {
		return proposal, nil
	}
	proposal.Question = "Give the traffic back, though " + doubts + "?"
	return proposal, r.canAsk(doubts + ", so undrain")
}

// previewMaintenance returns a proposal that lacks only its question, and the report of its dry run.
func previewMaintenance(ctx context.Context, r Request, order *leader.Maintenance) (Proposal, *report.Report, error) {
	cluster, role, err := r.connectToLeader(ctx)
	if err != nil {
		return Proposal{}, nil, err
	}
	cluster.PageSize = maintenancePageSize
	order.Role = leader.New(cluster, role.LeaderOptions())
	options := oneShotOptions(role, r.progress)
	run := maintenance.New(ctx, order, options, role.PublishedAt(cluster))

	preview := run.Preview(ctx)
	preview.DryRun = r.DryRun
	proposal := Proposal{Preview: reportOutcome(preview, render.Maintenance)}
	// An order that cannot be read is an error too, but leaves the members known, and stops nothing.
	if !order.HasRead() {
		return proposal, preview, nil
	}
	proposal.Rights = order.Rights()
	proposal.Refusal = refusalOf(preview, render.Maintenance)
	proposal.Apply = func(ctx context.Context) Outcome {
		sweep := run.Finish(ctx)
		recordEvents(ctx, cluster, role.AntreaNamespace(), options.Log, sweep)
		return reportOutcome(sweep, render.Maintenance)
	}
	return proposal, preview, nil
}
