package stale

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// sweep is one call of Sweep or Look.
type sweep struct {
	*Engine
	plan Plan
	view mirror.View
	// looks has one for each rule of the plan.
	looks []*look
	// forced has the holds that this run goes past.
	holds, forced []Hold
	result        *Result
	// notify is Look's function ended.
	notify func(last bool)
}

// sweep waits for its writes unless it is given a way to tell of their end.
func (e *Engine) sweep(ctx context.Context, notify func(last bool)) Result {
	result := e.newResult()
	defer result.Report.Finish()
	ended := e.recordResults(&result)

	plan, err := e.makePlan(ctx, result.Report)
	if err != nil {
		clear(e.subjects)
		e.writers.dropNextProofs()
		result.Report.Fail(err.Error())
		e.report(ended, nil, nil, result.Report)
		return result
	}

	s := &sweep{Engine: e, plan: plan, result: &result, notify: notify}
	waits := notify == nil || e.DryRun // a dry run's writes take no time
	if waits {
		s.notify = func(bool) {}
	}
	s.inheritDoubtfulDeletes(ctx)
	s.read(ctx)
	s.judgeAll()

	_, isCached := e.Reader.(mirror.Refresher)
	switch {
	case e.DryRun:
		s.startWithoutProof(ctx)
	case isCached && !waits:
		s.proveInBackground(ctx)
	default:
		s.proveNow(ctx)
	}

	if waits {
		e.writers.wait()
		ended = append(ended, e.recordResults(&result)...)
		s.releaseForcedHolds(ctx)
	}
	s.pruneHistory(ctx)
	if waits {
		e.writers.wait()
	}
	e.report(ended, s.looks, s.holds, result.Report)
	if plan.End != nil {
		plan.End(s.view)
	}
	if e.Advise != nil {
		e.Advise(e.Role, s.view, result.Report)
	}
	result.View = new(s.view)
	result.Forbidden = s.forbiddenRules()
	if e.DryRun {
		result.Writes = plannedWrites(ended)
	}
	return result
}

func (s *sweep) forbiddenRules() (rules []*Rule) {
	for _, l := range s.looks {
		if apierrors.IsForbidden(l.err) {
			rules = append(rules, l.rule)
		}
	}
	return rules
}

func (e *Engine) makePlan(ctx context.Context, sweep *report.Report) (Plan, error) {
	if e.Role == nil {
		return Plan{}, errors.New("the engine has no Role")
	}
	if e.Grace < None || e.Concurrency < 0 || !(e.QPS >= 0) || e.MaxDeletePercent < 0 {
		return Plan{}, errors.New("the options Grace, Concurrency, QPS and MaxDeletePercent must be zero or more")
	}
	if e.Concurrency > MaxConcurrency {
		return Plan{}, fmt.Errorf("the option Concurrency must be at most %d", MaxConcurrency)
	}
	sweep.Role = e.Role.Name()
	plan, err := e.Role.Plan(ctx, e.Reader, sweep)
	if err != nil {
		return Plan{}, err
	}
	for _, rule := range plan.Rules {
		if err := rule.validate(); err != nil {
			return Plan{}, err
		}
		plan.Clock = cmp.Or(plan.Clock, rule.Dependents.Cluster)
	}
	plan.Clock = cmp.Or(plan.Clock, &kube.Cluster{})

	plan.Rules = slices.DeleteFunc(slices.Clone(plan.Rules), e.skips)
	return plan, nil
}

func (e *Engine) skips(rule Rule) bool {
	isNamed := !rule.Urgent && slices.Contains(e.SkipRules, rule.Name)
	return isNamed || slices.Contains(e.SkipEffects, rule.Effect)
}

func (p *Plan) reads() []*kube.Collection {
	reads := slices.Clone(p.Reads)
	for _, rule := range p.Rules {
		reads = append(reads, rule.reads()...)
	}
	return reads
}

func (s *sweep) read(ctx context.Context) {
	s.view = s.Reader.Read(ctx, readOrder(s.plan.Rules, s.plan.reads()))
	s.view.Now = s.plan.Clock.Now()
	if cache, isCached := s.Reader.(mirror.Refresher); isCached && s.plan.Doubts != nil {
		s.view = cache.Refresh(ctx, s.view, s.plan.Doubts(s.view))
	}
	if s.plan.Begin != nil {
		s.result.Wake.by(s.plan.Begin(ctx, s.view).at)
	}
}

// judgeAll has every rule judge the view, and gives each stale subject its phase. It does no I/O.
func (s *sweep) judgeAll() {
	began := time.Now()
	s.lookedAt = began
	for i := range s.plan.Rules {
		l := s.judge(&s.plan.Rules[i], s.view, nil)
		s.looks = append(s.looks, l)
		s.result.Wake.by(l.wake.at)
	}
	s.contests.forgetOld(began)
	s.doubtful.forgetOld()
	s.holds = s.findHolds(s.view)
	s.assignPhases()
	s.result.Judging = time.Since(began)
}

// inPhase returns the stale subjects of the lane's rules that are in one of the phases.
func (s *sweep) inPhase(lane *lane, phases ...phase) (subjects []*subject) {
	for _, l := range s.looks {
		if s.writers.laneOf(l.rule) != lane {
			continue
		}
		for _, subject := range l.stale {
			if slices.Contains(phases, subject.phase) {
				subjects = append(subjects, subject)
			}
		}
	}
	return subjects
}
