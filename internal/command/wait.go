package command

import (
	"context"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/pace"
)

// waitPause is the time between two checks of --wait.
const waitPause = 2 * time.Second

// lookUntilItPasses is --wait. Each check begins afresh, since a token or a ClusterSet may have changed, and has the
// whole of --timeout. One that begins in time is finished. If it is interrupted, the check before it stands.
func (c Check) lookUntilItPasses(
	ctx context.Context, request survey.Request, limit *timeLimit,
) (*survey.Survey, *check.Result) {
	deadline := time.Now().Add(c.Wait)
	show := request.Progress
	surveyed, result := c.look(ctx, request)
	for c.awaited(result) != "" && time.Now().Before(deadline) && ctx.Err() == nil {
		awaited := c.awaited(result)
		request.Progress = func(string) {
			show(fmt.Sprintf("waiting up to %s more for: %s", display.Span(time.Until(deadline)), awaited))
		}
		request.Progress("")
		limit.restart()
		if !pace.Sleep(ctx, min(waitPause, time.Until(deadline))) {
			break
		}
		nextSurvey, nextResult := c.look(ctx, request)
		if ctx.Err() == nil {
			surveyed, result = nextSurvey, nextResult
		}
	}
	if inTransit := result.InTransit(); c.Wait > 0 && len(inTransit) > 0 {
		result.Notes = append(result.Notes, "--wait has ended while this was still changing: "+inTransit[0])
	}
	return surveyed, result
}

// awaited words the first thing that is worth waiting for, or is empty. A difference that lasts while it changes is,
// though it fails no check: a policy that reaches one Node after another is not in force yet.
func (c Check) awaited(result *check.Result) string {
	switch {
	case len(result.Errors) > 0:
		return result.Errors[0].String()
	case c.fails(result):
		return c.firstFault(result)
	case len(result.InTransit()) > 0:
		return result.InTransit()[0]
	}
	return ""
}
