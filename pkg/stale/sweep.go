package stale

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// Options are the guards and limits that every rule shares.
type Options struct {
	Grace            time.Duration
	MaxDeletePercent int
	// Force names the holds to go past.
	Force     []string
	SkipRules []string
	DryRun    bool
	// Concurrency is the number of deletes in flight; QPS their rate, if not zero.
	Concurrency int
	QPS         float64
	// Backup, if set, saves each object before it is deleted.
	Backup Backup
	// ForceCommand words the command that goes past the given holds, which are
	// separated by commas.
	ForceCommand func(holds string) string
	// Log gets one line for each delete.
	Log logr.Logger
	// Progress, if set, is told what a long run is doing.
	Progress func(status string)
}

// Backup keeps copies of objects.
type Backup interface {
	// Save stores the objects durably. Calling discard removes what it stored.
	Save(ctx context.Context, objects []*kube.Meta) (discard func(), err error)
}

// Engine sweeps for one role. It is for one goroutine.
type Engine struct {
	Options
	Role   Role
	Reader Reader
	// HeadStarts lets a long list begin before the sweep that needs it. It is
	// for a Reader with a cache, and a context that outlasts each sweep.
	HeadStarts bool

	early    *headStart
	memories map[identity]*memory
	// closed is set once a one-shot run takes no new candidates.
	closed bool
}

// Result is the outcome of one sweep.
type Result struct {
	Report *report.Report
	// Wake is when a verdict changes, or a retry is due, if nothing else does.
	Wake Wake
	// Judging is the time that it took to judge, which an idle sweep consists of.
	Judging time.Duration

	graceEnds time.Time
	// unsettled is set if something changed under the sweep, to be judged again.
	unsettled bool
}

// Sweep looks once, and removes what has been stale for long enough.
func (e *Engine) Sweep(ctx context.Context) Result {
	result := Result{Report: report.New(e.Role.Name(), e.DryRun)}
	defer result.Report.Finish()

	plan, err := e.Role.Plan(ctx, e.Reader, result.Report)
	if err != nil {
		e.memories = nil
		result.Report.Fail(err.Error())
		return result
	}
	plan.Rules = slices.DeleteFunc(slices.Clone(plan.Rules), func(rule Rule) bool { return slices.Contains(e.SkipRules, rule.Name) })

	reads := slices.Clone(plan.Reads)
	for _, rule := range plan.Rules {
		reads = append(append(reads, rule.Dependents), rule.Sources...)
	}
	view := e.Reader.Read(ctx, readOrder(plan.Rules, reads))
	view.Now = plan.Clock.Now()
	if cache, cached := e.Reader.(*mirror.Cache); cached && plan.Doubts != nil {
		view = cache.Refresh(ctx, view, plan.Doubts(view))
	}
	if plan.Begin != nil {
		result.Wake = plan.Begin(ctx, view)
	}

	began := time.Now()
	looks := make([]*look, len(plan.Rules))
	for i := range plan.Rules {
		looks[i] = firstLook(&plan.Rules[i], view)
	}
	d := e.decide(plan, view, looks, nil, began)
	result.Judging = time.Since(began)

	switch {
	case len(d.due) == 0:
	case e.DryRun:
		e.act(ctx, d, &result)
	default:
		watching, stopWatching := context.WithCancel(ctx)
		d = e.confirm(watching, plan, view, d)
		e.act(ctx, d, &result)
		stopWatching()
		audit(ctx, plan, d, result.Report)
	}

	e.record(d, &result)
	if e.HeadStarts && !e.DryRun {
		e.planHeadStart(ctx, view, d, &result.Wake)
	}
	if plan.End != nil {
		plan.End(view)
	}
	return result
}

// confirm judges again by a fresh, watched list of the sources. The first
// decision only nominates: what goes must be due by both.
func (e *Engine) confirm(ctx context.Context, plan Plan, view mirror.View, first *decision) *decision {
	nominated := make(sets.Set[*memory], len(first.ripe))
	for _, c := range first.ripe {
		nominated.Insert(c.memory)
	}
	sources := sourcesOf(plan, first.ripe)
	if early := e.takeHeadStart(ctx, first.ripe); early != nil {
		view = view.With(early.view)
		sources = slices.DeleteFunc(sources, func(source *kube.Collection) bool { return source == early.dependents })
	}
	proof := e.Reader.Confirm(ctx, view, sources)
	proof.Now = plan.Clock.Now()

	first.due, first.ripe = nil, nil // do not hold two sets of candidates
	looks := first.looks
	for i, l := range looks {
		looks[i] = l.again(proof)
	}
	return e.decide(plan, proof, looks, nominated, time.Now())
}

func sourcesOf(plan Plan, candidates []*candidate) []*kube.Collection {
	var sources []*kube.Collection
	seen := sets.New[*Rule]()
	for _, c := range candidates {
		if rule := c.look.rule; !seen.Has(rule) {
			seen.Insert(rule)
			sources = append(sources, rule.Sources...)
		}
	}
	return readOrder(plan.Rules, sources)
}

func (e *Engine) record(d *decision, result *Result) {
	sweep := result.Report
	findings := 0
	for _, l := range d.looks {
		findings += len(l.findings) + len(l.stale)
	}
	sweep.Findings = slices.Grow(sweep.Findings, findings)
	for _, l := range d.looks {
		switch {
		case l.unserved:
			sweep.Note("rule " + l.rule.Name + " is skipped: the cluster does not serve " + l.rule.Dependents.String())
		case l.err != nil:
			sweep.Fail(l.err.Error(), l.rule.Name)
		default:
			sweep.CountLive(l.rule.Name, l.live)
		}
		sweep.Findings = append(sweep.Findings, l.findings...)
		for _, c := range l.stale {
			sweep.Findings = append(sweep.Findings, c.findings...)
		}
	}

	sweep.Holds = d.holds
	names := sets.New[string]()
	for _, hold := range sweep.Holds {
		names.Insert(hold.Name)
	}
	if len(names) > 0 && e.ForceCommand != nil {
		command := e.ForceCommand(strings.Join(sets.List(names.Insert(e.Force...)), ","))
		for i := range sweep.Holds {
			sweep.Holds[i].Command = command
		}
	}
	result.Wake.by(d.wake.at)
	result.graceEnds = d.graceEnds
}

func (e *Engine) progress(status string) {
	if e.Progress != nil {
		e.Progress(status)
	}
}
