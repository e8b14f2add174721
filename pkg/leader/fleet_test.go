package leader_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestFleetSilent(t *testing.T) {
	const second, minute, hour = time.Second, time.Minute, time.Hour
	type silences = []time.Duration
	for name, c := range map[string]struct {
		staleAfter time.Duration
		percent    int
		silences   silences
		// want has a letter for each member: held, evicted, or a dot for neither.
		want string
	}{
		"one alone":                {5 * minute, 0, silences{hour}, "e"},
		"two of two":               {5 * minute, 50, silences{hour, hour}, "hh"},
		"two of three":             {5 * minute, 50, silences{hour, hour, 0}, "hh."},
		"half is not over half":    {5 * minute, 50, silences{hour, hour, 0, 0}, "ee.."},
		"half is over 49 percent":  {5 * minute, 49, silences{hour, hour, 0, 0}, "hh.."},
		"100 percent turns it off": {5 * minute, 100, silences{hour, hour}, "ee"},
		"two minutes apart":        {5 * minute, 50, silences{hour, hour + 2*minute}, "hh"},
		"over two minutes apart":   {5 * minute, 50, silences{hour, hour + 2*minute + second}, "ee"},
		"a chain is no group": {
			staleAfter: 5 * minute,
			percent:    50,
			silences:   silences{hour, hour + 2*minute, hour + 4*minute, hour + 6*minute},
			want:       "eeee",
		},
		"an earlier death is not held":  {5 * minute, 50, silences{hour, hour, 5 * hour}, "hhe"},
		"those not yet stale count":     {5 * minute, 50, silences{5 * minute, 4 * minute}, "h."},
		"unheard for 30 s is silent":    {2 * minute, 50, silences{2 * minute, 30 * second}, "h."},
		"unheard for 29 s is not":       {2 * minute, 50, silences{2 * minute, 29 * second}, "e."},
		"half of a short --stale-after": {20 * second, 50, silences{20 * second, 10 * second}, "h."},
		"less than that half":           {20 * second, 50, silences{20 * second, 9 * second}, "e."},
		"each is held for 24 h":         {5 * minute, 50, silences{day, day - second}, "eh"},
	} {
		fake.Run(t, name, func(t *testing.T) {
			options := fake.LeaderOptions()
			options.StaleAfter, options.MaxDeletePercent = c.staleAfter, c.percent
			hub, engine := start(t, options)
			want := map[byte]objects{}
			for i, silence := range c.silences {
				announce := fake.Heard(fmt.Sprint("m", i), silence)
				hub.Put(announce)
				want[c.want[i]] = append(want[c.want[i]], announce)
			}

			sweep := engine.Sweep(t.Context()).Report
			assert.Equal(t, fake.IDs(want['e']...), hub.Deleted())
			assert.Equal(t, fake.IDs(want['h']...), fake.Listed(sweep, report.Held))
			assert.Equal(t, len(want['h']) > 0, sweep.Holding("FleetSilent"))
		})
	}
}

func TestFleetSilentSaysWhyAndCanBeForced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		west := fake.Heard("west", time.Hour)
		hub, engine := start(t, fake.LeaderOptions(), append(namesake, east, eastService, west)...)

		sweep := engine.Sweep(t.Context()).Report
		eastHeld := all(report.Held, "FleetSilent", eastSilent+"; held by FleetSilent", east, eastService)
		westHeld := all(report.Held, "FleetSilent", "member west has been silent for 60m; held by FleetSilent", west)
		fake.Expect(t, sweep, append(eastHeld, westHeld...), hub)
		assert.Equal(t, []report.Hold{{
			Name:    "FleetSilent",
			Objects: 3,
			Message: "2 of 3 members fell silent within 2 minutes of each other; " +
				"check that they can reach the leader, and that its webhook accepts their heartbeats",
		}}, sweep.Holds)
		assert.Equal(t, map[string]report.MemberState{"east": "held", "west": "held", "east-1": "live"}, states(sweep))

		engine.Force = []string{"FleetSilent"}
		assert.Empty(t, engine.Sweep(t.Context()).Report.Holds)
		assert.Equal(t, fake.IDs(east, eastService, west), hub.Deleted())
	})
}

const stragglerNote = "a silence may have been the leader's fault, " +
	"so those still silent get a full --stale-after from when that was over"

func TestStragglerGetsAFullStaleAfterOnceTheFleetIsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), east, fake.Heard("west", time.Hour))
		sweepAfter := func(delay time.Duration) *report.Report {
			time.Sleep(delay)
			hub.Put(fake.Heard("west", fake.Epoch.Sub(hub.Time())))
			return engine.Sweep(t.Context()).Report
		}
		assert.True(t, engine.Sweep(t.Context()).Report.Holding("FleetSilent"))

		lifted := sweepAfter(time.Minute)
		assert.Empty(t, lifted.Holds)
		assert.Equal(t, []string{stragglerNote}, lifted.Notes)
		assert.Equal(t, new(int64(300)), lifted.Members[0].EvictionInSeconds)
		sweepAfter(5*time.Minute - time.Second)
		assert.Empty(t, hub.Deleted())

		assert.Empty(t, sweepAfter(time.Second).Notes)
		assert.Equal(t, fake.IDs(east), hub.Deleted())
	})
}

// The others' return is news that it was an outage, which whoever forced the hold did not have.
func TestFleetThatIsBackWithinGraceSparesTheStragglerAndSaysWhy(t *testing.T) {
	for name, force := range map[string][]string{"held": nil, "forced": {"FleetSilent"}} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, fake.LeaderOptions(), east, eastService, fake.Heard("west", time.Hour))
			engine.Grace, engine.Force = 10*time.Second, force
			time.AfterFunc(5*time.Second, func() { hub.Put(fake.Heard("west", fake.Epoch.Sub(hub.Time()))) })

			sweep := engine.Once(t.Context())
			assert.Empty(t, hub.Writes())
			assert.Equal(t, force == nil, sweep.Holding("FleetSilent"))
			assert.Equal(t, force != nil, slices.Contains(sweep.Notes, stragglerNote))
		})
	}
}
