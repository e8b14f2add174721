// Package repair is `mcgc repair`. It runs the roles' own rules on whole ClusterSets: first as a dry run, which
// shows what they would do, and after one grace period for real. It then lets through only what it has shown.
package repair

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// clustersAtOnce bounds the memory, since each member reads its own copy of the leader.
const clustersAtOnce = 8

// Cluster is one role of one cluster.
type Cluster struct {
	// Name is what the output calls it.
	Name string
	// Role has the option Repair. Options have no grace.
	Role    stale.Role
	Options stale.Options
	// Place is where its controller publishes, and Published what was there at the latest read.
	Place     published.Place
	Published *published.Settings
	// RecoverCommand saves the policies that a repair leaves.
	RecoverCommand string
	// Record, if set, is given the report of each stage's writes.
	Record func(context.Context, *report.Report)

	shown map[object]shownWrite
	// policies has the dry run's findings about the policies that it would have deleted.
	policies []report.Finding
	// wasForbiddenSources is set if a sweep has lacked a right that it takes to find a missing source.
	wasForbiddenSources        bool
	preview, latestStage, done *report.Report
}

// Set is the clusters of one ClusterSet.
type Set struct {
	Clusters []*Cluster
	// Doubt, if set, says why a source may be missing on a cluster that is not among them.
	Doubt string
}

// Report is what a repair would do on one cluster, or has done there.
type Report struct {
	Name string `json:"name"`
	*report.Report
	// Policies are the deletes of policies and of their imports, which a repair leaves to a person.
	Policies       []report.Finding `json:"policies,omitempty"`
	RecoverCommand string           `json:"recoverCommand,omitempty"`
}

// Plan is what a dry run has found in some ClusterSets.
type Plan struct {
	sets     []Set
	lookedAt time.Time
	progress func(status string)
}

// Look makes the dry run, on all clusters side by side.
// Progress is told what is going on, from the caller's goroutine.
func Look(ctx context.Context, clusterSets []Set, progress func(status string)) *Plan {
	p := &Plan{sets: clusterSets, progress: progress}
	progress("looking for what to repair")
	sideBySide(p.clusters(), func(c *Cluster) { c.look(ctx) })
	for _, set := range p.sets {
		set.spareDeletes()
	}
	p.lookedAt = time.Now()
	return p
}

func (p *Plan) clusters() (all []*Cluster) {
	for _, set := range p.sets {
		all = append(all, set.Clusters...)
	}
	return all
}

func sideBySide(clusters []*Cluster, do func(*Cluster)) {
	var group errgroup.Group
	group.SetLimit(clustersAtOnce)
	for _, c := range clusters {
		group.Go(func() error {
			do(c)
			return nil
		})
	}
	_ = group.Wait() // the reports have the errors
}

func (c *Cluster) engine() *stale.Engine {
	engine := &stale.Engine{Role: c.Role, Options: c.Options}
	engine.SkipEffects = []stale.Effect{stale.Evicts, stale.Drains}
	engine.Holds = holdsOf(c.Published)
	return engine
}

func (c *Cluster) look(ctx context.Context) {
	engine := c.engine()
	engine.DryRun = true
	engine.Withhold = withholdUnseen
	result := engine.Sweep(ctx)
	c.noteForbiddenSources(result)

	sweep := result.Report
	c.preview = only(sweep, func(f report.Finding) bool { return f.Outcome == report.Held })
	c.shown = map[object]shownWrite{}
	planned := map[object]stale.PlannedWrite{}
	for _, write := range result.Writes {
		planned[objectOf(write.Object)] = write
	}
	for _, f := range sweep.Findings {
		write, hasWrite := planned[objectOfFinding(f)]
		switch {
		case !hasWrite || !isPlanned(f):
		case deletesPolicy(write):
			c.policies = append(c.policies, blocked(f))
		default:
			c.remember(write)
			c.preview.Findings = append(c.preview.Findings, f)
		}
	}
	c.preview.Finish()
	c.preview.Holds = sweep.Holds
	c.done = report.New(sweep.Role, false)
	c.done.Clusters = sweep.Clusters
	c.done.LeaderReachable = sweep.LeaderReachable
	c.done.Holds = sweep.Holds
	c.done.Errors = slices.Clone(sweep.Errors)
	c.done.Finish()
}

// only returns a report with the sweep's errors, and those of its findings that pass the test.
func only(sweep *report.Report, test func(report.Finding) bool) *report.Report {
	part := report.New(sweep.Role, sweep.DryRun)
	part.Clusters = sweep.Clusters
	part.Errors = sweep.Errors
	part.LeaderReachable = sweep.LeaderReachable
	for _, f := range sweep.Findings {
		if test(f) {
			part.Findings = append(part.Findings, f)
		}
	}
	part.Finish()
	return part
}

// isPlanned reports whether a finding of a dry run tells of a write.
func isPlanned(f report.Finding) bool {
	undoesOwnWrite := f.Reason == report.ReasonWouldRestore || f.Reason == report.ReasonWouldUndrain
	return f.Outcome == report.WouldRepair || f.Outcome == report.WouldDelete || undoesOwnWrite
}

// blocked returns the finding of a dry run for a write that is taken out of the plan.
func blocked(f report.Finding) report.Finding {
	f.Outcome = report.Waiting
	f.Reason = report.ReasonBlocked
	return f
}

// Preview returns what the dry run has found, for each cluster.
func (p *Plan) Preview() []Report {
	return p.reports(func(c *Cluster) *report.Report { return c.preview })
}

// Done returns what Apply has written, or has failed to write.
func (p *Plan) Done() []Report { return p.reports(func(c *Cluster) *report.Report { return c.done }) }

func (p *Plan) reports(pick func(*Cluster) *report.Report) []Report {
	reports := []Report{}
	for _, c := range p.clusters() {
		each := Report{Name: c.Name, Report: pick(c), Policies: c.policies}
		if len(each.Policies) > 0 {
			each.RecoverCommand = c.RecoverCommand
		}
		reports = append(reports, each)
	}
	return reports
}

// Writes counts the objects that Apply may write.
func (p *Plan) Writes() (writes int) {
	for _, c := range p.clusters() {
		writes += len(c.shown)
	}
	return writes
}

// Rights returns what those writes take, beyond what the dry run has needed.
func (p *Plan) Rights() (rights []kube.Right) {
	for _, c := range p.clusters() {
		for _, write := range c.shown {
			rights = append(rights, write.rights...)
		}
	}
	return rights
}

// Apply waits until grace has passed since the dry run, and then goes through the stages.
func (p *Plan) Apply(ctx context.Context, grace time.Duration) {
	if p.Writes() == 0 {
		return
	}
	ends := p.lookedAt.Add(grace)
	for left := time.Until(ends); left > 0; left = time.Until(ends) {
		p.progress(fmt.Sprintf("writing in %s what is still wrong then (--grace)", left.Round(time.Second)))
		if !pace.Sleep(ctx, min(left, time.Second)) {
			break
		}
	}
	outcomes := make([]earlierStages, len(p.sets))
	for i := range outcomes {
		outcomes[i].repairedImports = sets.New[types.NamespacedName]()
	}
	for _, stage := range stages {
		p.progress("repairing " + string(stage))
		p.applyStage(ctx, stage, outcomes)
	}
}

// applyStage takes what the earlier stages have come to in each ClusterSet, and adds to that.
func (p *Plan) applyStage(ctx context.Context, stage stage, outcomes []earlierStages) {
	var due []*Cluster
	outcomeOf := map[*Cluster]*earlierStages{}
	for i, set := range p.sets {
		for _, c := range set.Clusters {
			if len(c.shownIn(stage)) > 0 {
				due = append(due, c)
				outcomeOf[c] = &outcomes[i]
			}
		}
	}
	sideBySide(due, func(c *Cluster) { c.record(ctx, c.applyStage(ctx, stage, outcomeOf[c])) })
	for _, c := range due {
		outcomeOf[c].add(c, stage)
	}
}

// record takes the report of a stage.
func (c *Cluster) record(ctx context.Context, sweep *report.Report) {
	c.latestStage = sweep
	if c.Record != nil {
		c.Record(ctx, sweep)
	}
	c.done.Findings = append(c.done.Findings, sweep.Findings...)
	for _, failure := range sweep.Errors {
		c.done.Fail(failure.Message, failure.Rules...)
	}
	c.done.Finish()
}

// readControllerAgain takes in the holds that have begun since the dry run.
func (c *Cluster) readControllerAgain(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	now, err := c.Place.Read(ctx)
	if err != nil || now == nil {
		return err
	}
	if c.Published == nil || !maps.Equal(now.Flags, c.Published.Flags) {
		return fmt.Errorf("the controller's settings in %s have changed since the dry run; run again", c.Place)
	}
	c.Published = now
	return nil
}
