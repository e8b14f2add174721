package leader_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

func TestEmptyLeader(t *testing.T) {
	for name, c := range map[string]struct {
		orphans int
		exports objects
		force   []string
		held    bool
	}{
		"three":                  {3, nil, nil, false},
		"four":                   {4, nil, nil, true},
		"only an admin's export": {8, objects{fake.Export("", fake.ACNPKind, "", "deny")}, nil, true},
		"one export of a member": {8, namesake, nil, false},
		"forced":                 {8, nil, []string{"EmptyLeader"}, false},
	} {
		fake.Run(t, name, func(t *testing.T) {
			var orphans objects
			for i := range c.orphans {
				orphans = append(orphans, fake.Import("Endpoints", "a", fmt.Sprint(i)))
			}
			hub, engine := start(t, fake.LeaderOptions(), append(append(orphans, c.exports...), east)...)
			engine.Force = c.force
			assert.Equal(t, c.held, engine.Sweep(t.Context()).Report.Holding("EmptyLeader"))
			if c.held {
				orphans = nil
			}
			assert.Equal(t, fake.IDs(append(orphans, east)...), hub.Deleted(), "an eviction is not held")
		})
	}
}

func TestLostAnnounceDoesNotAgeASilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), fake.Heard("east", 0), eastService.Created(9*day))
		controller := running.Start(t, engine)
		controller.After(4 * time.Second)
		hub.Remove(east)
		assert.Equal(t, int64(4), controller.After(time.Second).Members[0].SilentSeconds)

		controller.After(4*time.Minute + 50*time.Second)
		assert.Empty(t, hub.Writes())
		controller.After(10 * time.Second)
		assert.Equal(t, fake.IDs(eastService), hub.Deleted())

		hub.Put(eastEndpoints.Created(9 * day))
		controller.After(time.Second)
		assert.Len(t, hub.Deleted(), 2, "what was heard goes with the last export")
	})
}

func TestHeartbeatOutweighsAnyClock(t *testing.T) {
	fake.Run(t, "once", func(t *testing.T) {
		hub, engine := start(t, parking(), eastService)
		hub.SetAhead(time.Hour)
		engine.Grace = 30 * time.Second
		hub.Beat(t, "east")
		sweep := engine.Once(t.Context())
		fake.Expect(t, sweep, nil, hub)
		assert.Equal(t, report.MemberLive, states(sweep)["east"])
		assert.Contains(t, sweep.Notes[0], "set the clock of the proxy")
	})
	fake.Run(t, "a controller", func(t *testing.T) {
		hub, engine := start(t, parking(), eastService)
		hub.SetAhead(time.Hour)
		engine.Grace = 30 * time.Second
		stop := hub.Beat(t, "east")
		controller := running.Start(t, engine)
		assert.Equal(t, report.MemberLive, states(controller.After(time.Hour))["east"])

		stop()
		controller.After(5*time.Minute + 15*time.Second)
		assert.Empty(t, hub.Writes())
		controller.After(20 * time.Second)
		assert.Equal(t, fake.IDs(east, eastService), hub.Deleted())

		hub.Beat(t, "east")
		controller.After(15 * time.Second)
		assert.Equal(t, fake.IDs(eastService), fake.IDs(hub.Objects("ResourceExport")...), "it is put back")
	})
	for name, run := range map[string]func(*testing.T, *fake.Server, *stale.Engine){
		"once": func(t *testing.T, _ *fake.Server, engine *stale.Engine) { engine.Once(t.Context()) },
		"behind silent watches": func(t *testing.T, hub *fake.Server, engine *stale.Engine) {
			time.AfterFunc(time.Second, hub.Mute)
			running.Start(t, engine).After(10 * time.Minute)
		},
	} {
		fake.Run(t, "the announce is lost just before the proof, "+name, func(t *testing.T) {
			hub, engine := start(t, parking(), eastService)
			hub.SetAhead(time.Hour)
			engine.Grace = 25 * time.Second
			hub.Beat(t, "east")
			time.AfterFunc(24*time.Second, func() { hub.Remove(east) })
			run(t, hub, engine)
			assert.Empty(t, hub.Writes())
		})
	}
	fake.Run(t, "one heartbeat early in a long grace", func(t *testing.T) {
		hub, engine := start(t, parking(), east, eastService)
		engine.Grace = 10 * time.Minute
		time.AfterFunc(time.Second, func() { hub.Put(fake.Heard("east", -time.Second)) })
		assert.Equal(t, fake.IDs(east, eastService), fake.Listed(engine.Once(t.Context()), report.Waiting))
		assert.Empty(t, hub.Writes())
	})
}

func TestSilentWatchIsNoSilentFleet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := parking()
		options.StaleAfter = 40 * time.Second
		hub, engine := start(t, options, east, eastService)
		hub.Beat(t, "west")
		hub.Beat(t, "north")
		controller := running.Start(t, engine)
		controller.After(time.Second)
		evicted := len(controller.Reports())

		for range 30 { // each new watch falls silent too
			hub.Mute()
			controller.After(10 * time.Second)
		}
		for _, sweep := range controller.Reports()[evicted:] {
			assert.Empty(t, sweep.Holds)
			want := map[string]report.MemberState{"west": "live", "north": "live", "east": "evicted"}
			assert.Equal(t, want, states(sweep))
		}

		hub.Mute()
		hub.Beat(t, "east")
		controller.After(3 * time.Minute)
		assert.Equal(t, fake.IDs(eastService), fake.IDs(hub.Objects("ResourceExport")...))
		assert.Empty(t, hub.Objects("ConfigMap"))
	})
}
