package leader_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/fake"
)

// startDrained has east dead and drained, with west as its cover.
func startDrained(t *testing.T, changed ...fake.Object) *drains {
	d := startDrains(t, draining(), nil, changed...)
	d.silence["east"]()
	require.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
	return d
}

func TestDrainOutlastsAnOutageOfTheLeader(t *testing.T) {
	for _, outage := range []time.Duration{20 * time.Second, 40 * time.Second, 3 * time.Minute, 5 * time.Minute} {
		fake.Run(t, fmt.Sprint(outage, ", and the cover is the last to be heard again"), func(t *testing.T) {
			d := startDrained(t)
			d.beat("north")
			d.After(15 * time.Second)
			d.silence["west"]()
			d.silence["north"]()
			d.After(outage)
			d.beat("north")
			d.After(15 * time.Second)
			d.beat("west")
			assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
			assert.Len(t, d.Writes(), 1)
		})
	}
}

func TestCoverThatStaysSilentAfterAnOutageEndsTheDrain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startDrained(t)
		d.silence["west"]()
		d.After(time.Minute)
		d.beat("north")
		assert.Equal(t, onlyEastWeb, d.drainedAfter(19*time.Second))
		assert.Empty(t, d.drainedAfter(3*time.Second))
	})
}

func TestLossOfTheCoverEndsTheDrainAtOnce(t *testing.T) {
	westInfo := fake.ClusterInfoExport("west")
	for name, lost := range map[string]fake.Object{"its addresses": westWeb, "its Gateway": westInfo} {
		fake.Run(t, name+", even in an outage", func(t *testing.T) {
			d := startDrained(t, fake.ClusterInfoExport("east"), westInfo)
			d.silence["west"]()
			require.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
			d.Remove(lost)
			assert.Empty(t, d.drainedAfter(time.Second))
		})
	}
}

func TestFailedUndrainIsSoonTriedAgain(t *testing.T) {
	for failing := 10 * time.Minute; failing < 10*time.Minute+6*time.Second; failing += time.Second {
		fake.Run(t, fmt.Sprint("after ", failing), func(t *testing.T) {
			d := startDrained(t)
			d.Refuse("patch", "ResourceExport", fake.WebhookDown)
			d.beat("east")
			require.Equal(t, onlyEastWeb, d.drainedAfter(failing))
			d.Refuse("", "", nil)
			assert.Empty(t, d.drainedAfter(5*time.Second))
		})
	}
}

func TestFleetSilentIsShownToWhoeverLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := fake.LeaderOptions()
		options.AlwaysReportFleetSilent = true
		_, engine := start(t, options,
			fake.Heard("east", time.Minute), fake.Heard("north", time.Minute), fake.Heard("west", 0))
		engine.DryRun = true
		engine.ForceCommand = func(string) string { return "force" }
		holds := engine.Sweep(t.Context()).Report.Holds
		require.Len(t, holds, 1)
		assert.Equal(t, "FleetSilent", holds[0].Name)
		assert.Empty(t, holds[0].Command, "nobody is due for eviction, and one run cannot drain")
	})
}
