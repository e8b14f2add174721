package leader_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

func TestFleetSilentThatLiftsBetweenTwoControllersSparesTheStraggler(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, first := start(t, fake.LeaderOptions(), east, fake.Heard("west", time.Hour))
		held := first.Sweep(t.Context()).Report
		require.True(t, held.Holding("FleetSilent"))

		hub.Put(fake.Heard("west", 0))
		assert.Equal(t, []string{stragglerNote}, successor(hub, *held.Timers, nil).Sweep(t.Context()).Report.Notes)
		assert.Empty(t, hub.Deleted())
	})
}

func TestNewControllerGivesACoverTimeToBeHeardAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drained := eastWeb.Drained(metav1.NewTime(fake.Ago(2 * time.Minute)))
		members := objects{fake.Heard("east", 2*time.Minute), fake.Heard("west", time.Minute), fake.Heard("north", 0)}
		hub := fake.NewServer(t, "leader", slices.Concat(shared, members, objects{drained})...)
		engine := successor(hub, report.Timers{WatchedUntil: fake.Ago(time.Minute)}, nil)
		engine.Sweep(t.Context())
		assert.Empty(t, hub.Requests("patch"))

		hub.Beat(t, "north")
		time.Sleep(21 * time.Second)
		engine.Sweep(t.Context())
		assert.Equal(t, eastWeb.Spec, hub.Current(eastWeb).Spec, "the cover has stayed silent")
	})
}
