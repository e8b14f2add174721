package controller

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// checkingRole reports the problems that it is given, and fails to plan while it has none.
type checkingRole struct {
	stale.Role
	problems atomic.Pointer[[]report.Problem]
}

func (c *checkingRole) Plan(ctx context.Context, reader stale.Reader, sweep *report.Report) (stale.Plan, error) {
	problems := c.problems.Load()
	if problems == nil {
		return stale.Plan{}, errors.New("no plan")
	}
	sweep.Problems = *problems
	return c.Role.Plan(ctx, reader, sweep)
}

func TestProblemIsToldOnceAndOutlastsFailedSweeps(t *testing.T) {
	fake.Run(t, "leader", func(t *testing.T) {
		hub := fake.NewServer(t, "leader")
		engine := parking(hub)
		role := &checkingRole{Role: engine.Role}
		engine.Role = role
		r := run(t, hub.Cluster, engine)
		conflict := func(message string) *[]report.Problem {
			return &[]report.Problem{{Severity: "problem", Reason: "ExportConflict", Name: "web", Message: message}}
		}

		for _, step := range []struct {
			name        string
			problems    *[]report.Problem
			gauge, told int
		}{
			{"it appears", conflict("for 1m"), 1, 1},
			{"its message changes", conflict("for 3m"), 1, 1},
			{"sweeps fail", nil, 1, 1},
			{"sweeps work again", conflict("for 7m"), 1, 1},
			{"it is mended", new([]report.Problem), 0, 1},
			{"it returns", conflict("for 1m"), 1, 2},
		} {
			role.problems.Store(step.problems)
			time.Sleep(2 * time.Minute)
			assert.EqualValues(t, step.gauge, r.metric("mcgc_problems"), step.name)
			assert.Equal(t, step.told, r.lines("Problem"), step.name)
			assert.Equal(t, step.told, eventsOf(hub, "ExportConflict"), step.name)
		}
	})
}
