package command

import (
	"context"
	"fmt"
	"time"
)

// timeLimit is --timeout. It is a timer and no deadline, since the time to answer a question does not count.
type timeLimit struct {
	length time.Duration
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

// withTimeLimit returns a context that ends with ctx, or when the time is up. It words the cause itself, because
// the cause ends up in the report.
func withTimeLimit(ctx context.Context, length time.Duration) (context.Context, *timeLimit) {
	limited, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { cancel(stopped("interrupted; run again to finish")) })
	timer := time.AfterFunc(length, func() {
		cancel(stopped(fmt.Sprintf("--timeout of %s ran out; run again to finish, or allow more", length)))
	})
	return limited, &timeLimit{length: length, timer: timer, cancel: cancel}
}

func (l *timeLimit) pause() { l.timer.Stop() }

func (l *timeLimit) restart() { l.timer.Reset(l.length) }

// release ends the context, and so the command's watches.
func (l *timeLimit) release() {
	l.timer.Stop()
	l.cancel(nil)
}

// stopped is why a one-shot run was cancelled.
type stopped string

func (s stopped) Error() string { return string(s) }
func (stopped) Unwrap() error   { return context.Canceled }
