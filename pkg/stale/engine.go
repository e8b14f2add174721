package stale

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/go-logr/logr"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// The defaults of options that are left empty.
const (
	DefaultGrace       = 30 * time.Second
	DefaultConcurrency = 16
)

// MaxConcurrency is far more writes at once than an API server takes.
const MaxConcurrency = 10_000

// None turns off an option that is a length of time, here and in the roles. Zero stands for its default.
const None time.Duration = -1

// Options are the guards and limits that every rule shares.
type Options struct {
	// Grace is how long a subject must stay stale. None acts at the first look, and so does zero in a dry run.
	Grace time.Duration
	// MaxDeletePercent is the share above which MassDeletion holds. Zero is the strictest.
	MaxDeletePercent int
	// Force names the holds to go past.
	Force     []string
	SkipRules []string
	// SkipEffects leaves out the rules that have one of these effects, even the urgent ones.
	SkipEffects []Effect
	// Holds are known from elsewhere. Each applies unless the role has found one of its name.
	Holds []Hold
	// Withhold, if set, gets the writes of each stale subject, of which there may be none. If it
	// returns a reason, the subject waits. It does no I/O, and is called from the engine's goroutine.
	Withhold func(writes []PlannedWrite) (why string)
	DryRun   bool
	// Concurrency is the number of writes in flight; QPS their rate, if not zero.
	// The first sweep fixes both.
	Concurrency int
	QPS         float64
	// Backup, if set, saves each object before it is deleted or patched.
	Backup Backup
	// ForceCommand words the command that goes past the given holds, which are
	// separated by commas.
	ForceCommand func(holds string) string
	// Advise, if set, adds the remedies to the report of each sweep that has read something.
	Advise func(Role, mirror.View, *report.Report)
	// Log gets one line for each write.
	Log logr.Logger
	// Wrote, if set, is told of each write as it is made, one at a time.
	Wrote func(report.Finding)
	// Progress, if set, is told what a long run is doing.
	Progress func(status string)
}

func (o *Options) grace() time.Duration {
	if o.Grace == 0 && !o.DryRun {
		return DefaultGrace
	}
	return max(o.Grace, 0)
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

	// subjects has what the last look found stale, less what is being written.
	subjects map[identity]*subject
	// attempts has those whose results have not been recorded yet.
	attempts map[key]*attempt
	writers  *writers
	contests contests
	doubtful doubtfulDeletes
	// hasInherited is set once the history has been asked for the doubtful deletes of earlier runs.
	hasInherited bool
	// lookedAt starts the grace of all that one look finds, so that it falls due together and shares a proof.
	lookedAt time.Time
	// pastFirstLook is set while a one-shot run takes no new subjects.
	pastFirstLook bool
}

// Result is the outcome of one sweep.
type Result struct {
	Report *report.Report
	// Wake is when a verdict changes, or a retry is due, if nothing else does.
	Wake Wake
	// Judging is the time that it took to judge, which an idle sweep consists of.
	Judging time.Duration
	// View is what the rules have judged. It is nil if the role could make no plan, and so has not read
	// all that it still needs.
	View *mirror.View
	// Writes are those that a dry run would make. Other runs have none.
	Writes []PlannedWrite
	// Forbidden has the rules that could not judge for want of a right to read.
	Forbidden []*Rule

	// graceEnds is when the last subject that is in grace comes out of it.
	graceEnds time.Time
	// unsettled is set if something changed under the sweep, to be judged again.
	unsettled bool
}

func (r *Result) lookAgain() {
	r.unsettled = true
	r.Wake.In(rejudgeDelay)
}

func (r *Result) awaitGrace(ends time.Time) {
	r.Wake.by(ends)
	if ends.After(r.graceEnds) {
		r.graceEnds = ends
	}
}

// retryIfUrgent keeps an urgent rule whose proof has failed from waiting as long as other errors do.
func (r *Result) retryIfUrgent(rule *Rule, err error) {
	if rule.Urgent {
		r.Wake.In(max(longestUrgentBackoff, kube.RetryAfter(err)))
	}
}

// Sweep looks once, sets right what has been stale for long enough, and returns when that is done.
func (e *Engine) Sweep(ctx context.Context) Result { return e.sweep(ctx, nil) }

// Look is a Sweep that does not wait for its writes. They go on until the context ends, and a later
// Look or Drain reports them. If the Reader is a cache, Look does not wait for the proof either: that
// is read in the background, and the next Look begins the writes.
//
// It calls ended, from another goroutine, when another Look is worthwhile. Last is set
// if that should come at once: a proof has been read, or a look's last writes have ended.
func (e *Engine) Look(ctx context.Context, ended func(last bool)) Result { return e.sweep(ctx, ended) }

// Drain waits for the writes that Look has begun, and reports those that no Look has.
func (e *Engine) Drain() *report.Report {
	result := e.newResult()
	result.Report.Role = e.Role.Name()
	e.writers.dropNextProofs()
	e.writers.wait()
	e.report(e.recordResults(&result), nil, nil, result.Report)
	result.Report.Finish()
	return result.Report
}

// shrunk returns a copy that takes no more memory than it needs. A map never gives back that of deleted entries.
func shrunk[K comparable, V any](entries map[K]V) map[K]V { return maps.Collect(maps.All(entries)) }

// newResult also completes the engine, at its first use.
func (e *Engine) newResult() Result {
	if e.writers == nil {
		e.subjects = map[identity]*subject{}
		e.attempts = map[key]*attempt{}
		e.contests = contests{}
		e.doubtful = doubtfulDeletes{}
		e.writers = newWriters(cmp.Or(min(max(e.Concurrency, 0), MaxConcurrency), DefaultConcurrency), e.QPS)
	}
	if e.Reader == nil {
		e.Reader = mirror.Direct{}
	}
	return Result{Report: report.New("", e.DryRun)}
}
