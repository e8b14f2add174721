package leader_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// onOldLeader is an announce whose managedFields have stood still since its first heartbeat, a day ago.
func onOldLeader(id string, stampAge time.Duration) fake.Object {
	return fake.Announce(id).Recorded(day).Stamped(stampAge)
}

func startOld(t *testing.T, world ...fake.Object) (*fake.Server, *stale.Engine) {
	hub, engine := start(t, fake.LeaderOptions(), slices.Concat(world, objects{onOldLeader("west", 0)})...)
	hub.Kubernetes = "v1.24.3"
	return hub, engine
}

// stamp has east beat until the test ends, by a clock that is so far behind.
func stamp(t *testing.T, hub *fake.Server, behind time.Duration) {
	go func() {
		for {
			select {
			case <-t.Context().Done():
				return
			case <-time.After(10 * time.Second):
				hub.Put(onOldLeader("east", fake.Epoch.Sub(hub.Time())+behind))
			}
		}
	}()
}

func TestOldLeaderGoesByTheStamp(t *testing.T) {
	for name, c := range map[string]struct {
		stampAge time.Duration
		want     report.MemberState
	}{
		"a fresh one":       {5 * time.Second, report.MemberLive},
		"an old one":        {time.Minute, report.MemberSilent},
		"one in the future": {-time.Hour, report.MemberSilent},
	} {
		fake.Run(t, name, func(t *testing.T) {
			_, engine := startOld(t, onOldLeader("east", c.stampAge))
			engine.DryRun = true
			assert.Equal(t, c.want, states(engine.Sweep(t.Context()).Report)["east"])
		})
	}
}

func TestOnAnOldLeaderAClockEvictsNobody(t *testing.T) {
	for name, behind := range map[string]time.Duration{
		"it is right":  0,
		"it is behind": time.Hour,
		"it is ahead":  -time.Hour,
	} {
		fake.Run(t, name+", in one run without grace", func(t *testing.T) {
			hub, engine := startOld(t, onOldLeader("east", behind), eastService)
			stamp(t, hub, behind)
			engine.Once(t.Context())
			assert.Empty(t, hub.Writes())
		})
		fake.Run(t, name+", by order", func(t *testing.T) {
			hub, _ := startOld(t, onOldLeader("east", behind), eastService)
			stamp(t, hub, behind)
			order := &leader.Order{Role: leader.New(hub.Cluster, fake.LeaderOptions()), Members: []string{"east"}}
			fake.Engine(order).Once(t.Context())
			assert.Empty(t, hub.Writes())
		})
	}
}

func TestOldLeaderEvictsOnceItHasWatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := startOld(t, onOldLeader("east", time.Hour), eastService)
		began := time.Now()
		engine.Once(t.Context())
		assert.Equal(t, fake.IDs(east, eastService), hub.Deleted())
		assert.GreaterOrEqual(t, time.Since(began), 20*time.Second)
	})
}

func TestOnAnOldLeaderAnyNewStampEndsADrain(t *testing.T) {
	drained := eastWeb.Drained(metav1.NewTime(fake.Ago(time.Minute)))
	for stampAge, undrains := range map[time.Duration]int{time.Minute: 0, 0: 1, time.Hour: 1, -time.Hour: 1} {
		fake.Run(t, stampAge.String(), func(t *testing.T) {
			hub, engine := startOld(t, slices.Concat(shared, objects{onOldLeader("east", stampAge), drained})...)
			engine.SkipRules = []string{"member"}
			assert.Equal(t, undrains, engine.Once(t.Context()).Summary[report.Undrained])
			assert.Len(t, hub.Writes(), undrains)
		})
	}
}
