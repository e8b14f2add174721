package stale

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-logr/logr"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// DefaultConcurrency is what a Concurrency of zero stands for.
const DefaultConcurrency = 16

// Options are the guards and limits that every rule shares.
type Options struct {
	// Grace is how long a subject must stay stale. Zero acts at the first look.
	Grace time.Duration
	// MaxDeletePercent is the share above which MassDeletion holds. Zero is the strictest.
	MaxDeletePercent int
	// Force names the holds to go past.
	Force     []string
	SkipRules []string
	DryRun    bool
	// Concurrency is the number of writes in flight; QPS their rate, if not zero.
	Concurrency int
	QPS         float64
	// Backup, if set, saves each object before it is deleted or patched.
	Backup Backup
	// ForceCommand words the command that goes past the given holds, which are
	// separated by commas.
	ForceCommand func(holds string) string
	// Log gets one line for each write.
	Log logr.Logger
	// Wrote, if set, is told of each write as it is made, one at a time.
	Wrote func(report.Finding)
	// Progress, if set, is told what a long run is doing.
	Progress func(status string)
}

// Backup keeps copies of objects.
type Backup interface {
	// Save stores the objects durably. Calling discard removes what it stored.
	Save(ctx context.Context, objects []*kube.Meta) (discard func(), err error)
}

// Engine sweeps for one role. Its methods are for one goroutine.
type Engine struct {
	Options
	Role Role
	// Reader defaults to mirror.Direct.
	Reader Reader
	// Deprecated: it has no effect. No list needs to begin ahead of its sweep.
	HeadStarts bool

	// subjects has what the last look found stale, and flying what is being written.
	subjects, flying map[identity]*subject
	crew             *crew
	// closed is set once a one-shot run takes no new subjects.
	closed bool
}

// Result is the outcome of one sweep.
type Result struct {
	Report *report.Report
	// Wake is when a verdict changes, or a retry is due, if nothing else does.
	Wake Wake
	// Judging is the time that it took to judge, which an idle sweep consists of.
	Judging time.Duration
	// Planned is set if the role made a plan, and so has read all that it still needs.
	Planned bool

	// graceEnds is when the last subject that is in grace comes out of it.
	graceEnds time.Time
	// unsettled is set if something changed under the sweep, to be judged again.
	unsettled bool
	landed    []*attempt
}

func (r *Result) waitUntil(graceEnds time.Time, bound bool) {
	if !bound {
		r.lookAgain()
		return
	}
	if r.Wake.by(graceEnds); graceEnds.After(r.graceEnds) {
		r.graceEnds = graceEnds
	}
}

func (r *Result) lookAgain() {
	r.unsettled = true
	r.Wake.In(rejudgeDelay)
}

// Sweep looks once, sets right what has been stale for long enough, and returns when that is done.
func (e *Engine) Sweep(ctx context.Context) Result { return e.sweep(ctx, nil) }

// Look is a Sweep that does not wait for its writes. They go on until the context
// ends, and a later Look or Drain reports them. It calls ended, from another
// goroutine, when there is something to report; last is set for a look's last writes.
func (e *Engine) Look(ctx context.Context, ended func(last bool)) Result { return e.sweep(ctx, ended) }

// Drain waits for the writes that Look has begun, and reports those that no Look has.
func (e *Engine) Drain() *report.Report {
	result := e.begin()
	e.collect(true, &result)
	e.report(nil, nil, &result)
	result.Report.Finish()
	return result.Report
}

func (e *Engine) begin() Result {
	if e.crew == nil {
		e.subjects, e.flying, e.crew = map[identity]*subject{}, map[identity]*subject{}, newCrew()
	}
	if e.Reader == nil {
		e.Reader = mirror.Direct{}
	}
	if e.Role == nil {
		return Result{Report: report.New("", e.DryRun)}
	}
	return Result{Report: report.New(e.Role.Name(), e.DryRun)}
}

func (e *Engine) sweep(ctx context.Context, ended func(last bool)) Result {
	result := e.begin()
	defer result.Report.Finish()
	e.collect(false, &result)
	plan, err := e.plan(ctx, result.Report)
	if result.Planned = err == nil; err != nil {
		clear(e.subjects)
		result.Report.Fail(err.Error())
		e.report(nil, nil, &result)
		return result
	}

	view := e.read(ctx, plan)
	if plan.Begin != nil {
		result.Wake.by(plan.Begin(ctx, view).at)
	}
	began, looks := time.Now(), make([]*look, len(plan.Rules))
	holds, ripe := e.decide(plan, view, looks, &result)
	result.Judging = time.Since(began)

	if slices.ContainsFunc(ripe, func(s *subject) bool { return s.phase == due }) {
		watching, stopWatching := context.WithCancel(ctx)
		proof := view
		if !e.DryRun { // a cache only nominates
			proof = e.Reader.Confirm(watching, view, sourcesOf(plan, rulesOf(ripe)))
			proof.Now = plan.Clock.Now()
			holds, ripe = e.decide(plan, proof, looks, &result)
		}
		e.launch(ctx, plan, proof, e.takeOff(ripe, &result), stopWatching, ended)
	}
	if ended == nil || e.DryRun {
		e.collect(true, &result)
	}
	e.report(looks, holds, &result)
	if plan.End != nil {
		plan.End(view)
	}
	return result
}

func (e *Engine) plan(ctx context.Context, sweep *report.Report) (Plan, error) {
	switch {
	case e.Role == nil:
		return Plan{}, errors.New("the engine has no Role")
	case e.Grace < 0 || e.Concurrency < 0 || !(e.QPS >= 0) || e.MaxDeletePercent < 0:
		return Plan{}, errors.New("the options Grace, Concurrency, QPS and MaxDeletePercent must be zero or more")
	}
	plan, err := e.Role.Plan(ctx, e.Reader, sweep)
	for _, rule := range plan.Rules {
		if err = cmp.Or(err, rule.validate()); err == nil {
			plan.Clock = cmp.Or(plan.Clock, rule.Dependents.Cluster)
		}
	}
	plan.Clock = cmp.Or(plan.Clock, &kube.Cluster{})
	plan.Rules = slices.DeleteFunc(slices.Clone(plan.Rules), func(rule Rule) bool { return !rule.Urgent && slices.Contains(e.SkipRules, rule.Name) })
	return plan, err
}

func (e *Engine) read(ctx context.Context, plan Plan) mirror.View {
	reads := slices.Clone(plan.Reads)
	for _, rule := range plan.Rules {
		reads = append(reads, rule.reads()...)
	}
	view := e.Reader.Read(ctx, readOrder(plan.Rules, reads))
	view.Now = plan.Clock.Now()
	if cache, cached := e.Reader.(mirror.Refresher); cached && plan.Doubts != nil {
		view = cache.Refresh(ctx, view, plan.Doubts(view))
	}
	return view
}

// decide judges the view, in place of the earlier looks if there are any.
func (e *Engine) decide(plan Plan, view mirror.View, looks []*look, result *Result) (holds []Hold, ripe []*subject) {
	onProof := false
	for i, earlier := range looks {
		looks[i], onProof = e.judge(&plan.Rules[i], view, earlier), earlier != nil
		result.Wake.by(looks[i].wake.at)
	}
	holds = e.holds(plan, view, looks, &result.Wake)
	return holds, e.advance(looks, holds, onProof, result)
}

// collect lands the attempts that have ended, or with wait, all of them.
func (e *Engine) collect(wait bool, result *Result) {
	for _, a := range e.crew.handOver(wait) {
		e.land(a, result)
		result.landed = append(result.landed, a)
	}
}

func rulesOf[T interface{ ruleOf() *Rule }](judged []T) (rules []*Rule) {
	for _, j := range judged {
		if !slices.Contains(rules, j.ruleOf()) {
			rules = append(rules, j.ruleOf())
		}
	}
	return rules
}

func (j *judgement) ruleOf() *Rule { return j.rule }

func sourcesOf(plan Plan, rules []*Rule) (sources []*kube.Collection) {
	for _, rule := range rules {
		sources = append(sources, rule.Sources...)
	}
	return readOrder(plan.Rules, sources)
}
