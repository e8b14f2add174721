package leader_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// successor returns the engine of a controller that takes over these timers. It evicts after five minutes.
func successor(hub *fake.Server, timers report.Timers, err error) *stale.Engine {
	options := fake.LeaderOptions()
	options.EarlierTimers = func(context.Context) (report.Timers, error) { return timers, err }
	return fake.Engine(leader.New(hub.Cluster, options))
}

func TestWhoGetsAFullStaleAfterFromANewController(t *testing.T) {
	watchedUntil := func(age time.Duration) report.Timers { return report.Timers{WatchedUntil: fake.Ago(age)} }
	for name, c := range map[string]struct {
		timers   report.Timers
		err      error
		isSpared bool
	}{
		"it was heard to the end":            {timers: watchedUntil(time.Hour - 29*time.Second), isSpared: true},
		"it was heard after the last report": {timers: watchedUntil(time.Hour + time.Minute), isSpared: true},
		"it was silent already":              {timers: watchedUntil(time.Hour - 30*time.Second)},
		"a first start":                      {},
		"the timers cannot be read":          {err: errors.New("no answer"), isSpared: true},
	} {
		for size, others := range map[string]objects{"alone": nil, "among others": namesake} {
			fake.Run(t, name+", "+size, func(t *testing.T) {
				hub := fake.NewServer(t, "leader", append(objects{east}, others...)...)
				engine := successor(hub, c.timers, c.err)
				engine.Sweep(t.Context())
				if c.isSpared {
					time.Sleep(5*time.Minute - time.Second)
					hub.Beat(t, "east-1")
					engine.Sweep(t.Context())
					require.Empty(t, hub.Deleted())
					time.Sleep(time.Second)
					engine.Sweep(t.Context())
				}
				assert.Equal(t, fake.IDs(east), hub.Deleted())
			})
		}
	}
}

func TestRestartedTimerOutlastsTheNextControllerToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		longDead := fake.Heard("north", 2*time.Hour)
		hub := fake.NewServer(t, "leader", east)
		second := successor(hub, report.Timers{WatchedUntil: fake.Ago(time.Hour)}, nil)
		second.Sweep(t.Context())
		time.Sleep(2 * time.Minute)
		timers := second.Sweep(t.Context()).Report.Timers

		time.Sleep(time.Minute)
		hub.Put(longDead)
		third := successor(hub, *timers, nil)
		sweep := third.Sweep(t.Context()).Report
		assert.Equal(t, fake.IDs(longDead), hub.Deleted())
		assert.Equal(t, new(int64(120)), sweep.Members[0].EvictionInSeconds, "a restart of mcgc adds no time")
	})
}

func TestOutageThatTheControllerOutlivesEvictsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), fake.Heard("east", 0))
		engine.Sweep(t.Context())
		hub.Refuse("list", "MemberClusterAnnounce", fake.WebhookDown)
		time.Sleep(time.Hour)
		assert.Nil(t, engine.Sweep(t.Context()).Report.Timers)

		hub.Refuse("", "", nil)
		assert.Equal(t, []string{stragglerNote}, engine.Sweep(t.Context()).Report.Notes)
		assert.Empty(t, hub.Deleted())
		time.Sleep(5 * time.Minute)
		engine.Sweep(t.Context())
		assert.Equal(t, fake.IDs(east), hub.Deleted())
	})
}
