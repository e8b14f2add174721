package stale

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-logr/logr"

	request "github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/pace"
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
	// The first sweep fixes both.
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
	// Deprecated: it has no effect. A proof's lists begin when something is due.
	HeadStarts bool

	// subjects has what the last look found stale, and flying the attempts that have not landed.
	subjects map[identity]*subject
	flying   map[key]*attempt
	airspace *airspace
	contests contests
	// lookedAt starts the grace of all that one look finds, so that it falls due together and shares a proof.
	lookedAt time.Time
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
}

func (r *Result) lookAgain() {
	r.unsettled = true
	r.Wake.In(rejudgeDelay)
}

// retryIfUrgent keeps an urgent rule whose proof has failed from waiting as long as other errors do.
func (r *Result) retryIfUrgent(rule *Rule, err error) {
	if rule.Urgent {
		r.Wake.In(max(longestUrgentBackoff, request.RetryAfter(err)))
	}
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
	result.Report.Role = e.Role.Name()
	e.report(e.collect(true, &result), nil, nil, result.Report)
	result.Report.Finish()
	return result.Report
}

func (e *Engine) begin() Result {
	if e.airspace == nil {
		concurrency := cmp.Or(max(e.Concurrency, 0), DefaultConcurrency)
		e.subjects, e.flying, e.contests = map[identity]*subject{}, map[key]*attempt{}, contests{}
		e.airspace = &airspace{lanes: map[bool]*pace.Lane{true: pace.NewLane(concurrency, 0), false: pace.NewLane(concurrency, e.QPS)}}
	}
	if e.Reader == nil {
		e.Reader = mirror.Direct{}
	}
	return Result{Report: report.New("", e.DryRun)}
}

func (e *Engine) sweep(ctx context.Context, ended func(last bool)) Result {
	wait := ended == nil || e.DryRun // a dry run's writes take no time
	if wait {
		ended = func(bool) {}
	}
	result := e.begin()
	defer result.Report.Finish()
	landed := e.collect(false, &result)
	plan, err := e.plan(ctx, result.Report)
	if result.Planned = err == nil; err != nil {
		clear(e.subjects)
		result.Report.Fail(err.Error())
		e.report(landed, nil, nil, result.Report)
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
			proof = e.Reader.Confirm(watching, view, sourcesOf(plan, ripe))
			proof.Now = plan.Clock.Now()
			holds, ripe = e.decide(plan, proof, looks, &result)
		}
		if attempts := e.takeOff(ripe, &result); len(attempts) > 0 {
			e.launch(ctx, plan, proof, attempts, stopWatching, ended)
		} else {
			stopWatching()
		}
	}
	if wait {
		landed = append(landed, e.collect(true, &result)...)
	}
	e.report(landed, looks, holds, result.Report)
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
	sweep.Role = e.Role.Name()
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
	onProof := !slices.Contains(looks, nil)
	e.lookedAt = time.Now()
	for i, earlier := range looks {
		looks[i] = e.judge(&plan.Rules[i], view, earlier)
		result.Wake.by(looks[i].wake.at)
		if proofFailed := onProof && len(earlier.stale) > 0 && looks[i].err != nil; proofFailed {
			result.retryIfUrgent(earlier.rule, looks[i].err)
		}
	}
	e.contests.review(looks, onProof, e.lookedAt)
	holds = e.holds(plan, view, looks, &result.Wake)
	return holds, e.advance(looks, holds, onProof, result)
}

// collect lands the attempts that have ended, or with wait, all of them.
func (e *Engine) collect(wait bool, result *Result) (landed []*attempt) {
	if wait {
		e.airspace.flights.Wait()
	}
	e.airspace.mu.Lock()
	landed, e.airspace.ended = e.airspace.ended, nil
	e.airspace.mu.Unlock()
	e.lookedAt = time.Now()
	for _, a := range landed {
		e.land(a, result)
	}
	return landed
}

func sourcesOf(plan Plan, subjects []*subject) (sources []*kube.Collection) {
	for i, s := range subjects {
		if i == 0 || s.rule != subjects[i-1].rule {
			sources = append(sources, s.rule.Sources...)
		}
	}
	return readOrder(plan.Rules, sources)
}
