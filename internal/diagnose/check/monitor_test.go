package check_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// When the leader merges nothing, each export is a problem on each member.
func TestMonitorsMemoryDoesNotGrowWithExportsTimesMembers(t *testing.T) {
	allocatedWith := func(members int) uint64 {
		w := newWorld(t)
		for i := range members {
			w.hub.Put(fake.Heard(fmt.Sprint("m", i), 0))
		}
		for i := range 1000 {
			w.hub.Put(fake.Export("m0", "Service", "shop", fmt.Sprint("app", i)).On(80))
		}
		surveyed := w.begin(t.Context())
		surveyed.Look(t.Context())
		var monitor check.Monitor
		monitor.Run(surveyed.Sets[0])

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		problems := monitor.Run(surveyed.Sets[0])
		runtime.ReadMemStats(&after)
		require.NotEmpty(t, problems)
		require.Equal(t, checks.ImportPending, problems[0].Reason)
		return after.TotalAlloc - before.TotalAlloc
	}
	assert.Less(t, allocatedWith(200), 2*allocatedWith(2))
}
