// Package recheck makes status, check and explain look twice before they report a difference, because a change
// that is still in transit looks like one. It decides whether to look again, how long to wait, and that only what
// both looks saw counts. Its callers say only how to look, and which differences may be in transit.
package recheck

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Result is what one look has seen.
type Result interface {
	// Unsettled reports whether a second look might tell something else.
	Unsettled() bool
	// ConfirmDelay is how much later a second look must come to confirm this one, or zero if any time will do.
	ConfirmDelay() time.Duration
}

// Options are the settings of Run.
type Options struct {
	// Delay is --recheck: the usual wait between the two looks. Zero means to look once.
	Delay time.Duration
	// Progress, if set, is told of the wait.
	Progress func(status string)
}

// Run calls look, and if the result is unsettled, waits and calls it once more. The first call gets the zero value
// as earlier, and the second gets the first result, to pass to Lasting or NewFilter.
//
// If the context ends during the wait, Run returns the first result, which is unconfirmed, and sets interrupted.
func Run[T Result](ctx context.Context, options Options, look func(earlier T) T) (_ T, interrupted bool) {
	var none T
	first := look(none)
	if options.Delay <= 0 || !first.Unsettled() {
		return first, false
	}

	delay := max(options.Delay, nextWholeSecond(first.ConfirmDelay()))
	if options.Progress != nil {
		options.Progress(fmt.Sprintf("looking again in %s, to tell what lasts from what is in transit", delay))
	}
	if !pace.Sleep(ctx, delay) {
		return first, true
	}
	return look(first), false
}

// nextWholeSecond returns the first whole second after the delay. It leaves a delay of under a second as it is.
func nextWholeSecond(delay time.Duration) time.Duration {
	if delay < time.Second {
		return delay
	}
	return delay.Truncate(time.Second) + time.Second
}

// Lasting drops from the latest report of an engine what its earlier report does not confirm, and returns it.
// Earlier is nil at the first look, and nothing is dropped then.
func Lasting(latest, earlier *report.Report) *report.Report {
	if earlier != nil {
		latest.KeepLasting(earlier)
	}
	return latest
}

// Filter does what Lasting does, for differences that are in no report. Each look has one of its own.
// Two looks have seen the same difference if they give it the same key.
type Filter[K comparable] struct {
	// earlier is nil at the first look.
	earlier, seen sets.Set[K]
}

// NewFilter returns the filter of one look. Earlier is that of the look before, or nil at the first.
func NewFilter[K comparable](earlier *Filter[K]) *Filter[K] {
	filter := &Filter[K]{seen: sets.New[K]()}
	if earlier != nil {
		filter.earlier = earlier.seen
	}
	return filter
}

// Observe records a difference that may be in transit, and reports whether it counts.
// Each one counts at the first look, since there may be no second.
func (f *Filter[K]) Observe(key K) (counts bool) {
	f.seen.Insert(key)
	return f.earlier == nil || f.earlier.Has(key)
}

// Unsettled reports whether this look has observed a difference that may be in transit.
func (f *Filter[K]) Unsettled() bool { return f.seen.Len() > 0 }
