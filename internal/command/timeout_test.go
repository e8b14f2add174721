package command

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheTimeOfAPauseDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, limit := withTimeLimit(t.Context(), time.Minute)
		defer limit.release()
		limit.pause()
		time.Sleep(time.Hour)
		limit.restart()

		restarted := time.Now()
		<-ctx.Done()
		assert.Equal(t, time.Minute, time.Since(restarted))
		assert.ErrorContains(t, context.Cause(ctx), "--timeout of 1m0s ran out")
	})
}

func TestASignalEndsAPause(t *testing.T) {
	process, interrupt := context.WithCancel(t.Context())
	ctx, limit := withTimeLimit(process, time.Hour)
	defer limit.release()
	limit.pause()
	interrupt()
	<-ctx.Done()
	assert.ErrorContains(t, context.Cause(ctx), "interrupted")
}
