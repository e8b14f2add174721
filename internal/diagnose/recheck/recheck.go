// Package recheck makes status, check and explain look twice before they report a difference, because a change
// that is still in transit looks like one. It decides whether to look again, how long to wait, and that only what
// both looks saw counts. Its callers say only how to look, and which differences may be in transit.
package recheck

import (
	"context"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/pace"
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
