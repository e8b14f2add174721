package controller

import (
	"context"
	"errors"

	"github.com/go-logr/logr"
)

// leaseEnded is the error that controller-runtime makes of the end of leader election, even if that was asked for.
const leaseEnded = "leader election lost"

// withoutShutdownErrors returns a logger that, once the context has ended, drops the errors which only say so.
func withoutShutdownErrors(ctx context.Context, log logr.Logger) logr.Logger {
	if log.GetSink() == nil {
		return log
	}
	return log.WithSink(shutdownSink{log.WithCallDepth(1).GetSink(), ctx})
}

type shutdownSink struct {
	logr.LogSink
	running context.Context
}

// Info only adds the stack frame that Error adds, so that both name the right line.
func (s shutdownSink) Info(level int, message string, keysAndValues ...any) {
	s.LogSink.Info(level, message, keysAndValues...)
}

func (s shutdownSink) Error(err error, message string, keysAndValues ...any) {
	saysItStops := errors.Is(err, context.Canceled) || err != nil && err.Error() == leaseEnded
	if saysItStops && s.running.Err() != nil {
		return
	}
	s.LogSink.Error(err, message, keysAndValues...)
}

func (s shutdownSink) WithValues(keysAndValues ...any) logr.LogSink {
	return shutdownSink{s.LogSink.WithValues(keysAndValues...), s.running}
}

func (s shutdownSink) WithName(name string) logr.LogSink {
	return shutdownSink{s.LogSink.WithName(name), s.running}
}
