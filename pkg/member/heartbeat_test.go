package member_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

func stopped(sweep *report.Report) bool { return sweep.Warns("HeartbeatStopped") }

func TestHeartbeatStopped(t *testing.T) {
	for name, c := range map[string]struct {
		world objects
		says  string
	}{
		"heard 59 s ago": {objects{fake.Heard("east", 59*time.Second), fake.Heard("east-1", time.Hour)}, ""},
		"heard a minute ago": {
			world: objects{fake.Heard("east", time.Minute), fake.Heard("east-1", 0)},
			says:  "has not heard this member for 60s",
		},
		"evicted for it":         {nil, "has no announce of this member"},
		"about to announce":      {objects{fake.ClusterSet("east").Created(5 * time.Second)}, ""},
		"its own clock is wrong": {objects{fake.Announce("east").Stamped(time.Hour).Recorded(0)}, ""},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := start(t, c.world...)
			engine := fake.Engine(member.New(set.east.Cluster, fake.MemberOptions(set.hub)))
			engine.Advise = remedy.Sweep{Kubectl: antrea.Kubectl{Context: "my east", Namespace: "kube-system"}}.Advise
			sweep := engine.Sweep(t.Context()).Report
			assert.False(t, sweep.Troubled())
			if c.says == "" {
				assert.Empty(t, sweep.Warnings)
				return
			}
			require.True(t, stopped(sweep))
			assert.Contains(t, sweep.Warnings[0].Message, c.says)
			const restart = "kubectl --context='my east' -n kube-system delete pod -l component=antrea-mc-controller"
			assert.Equal(t, []string{restart}, sweep.Warnings[0].Remedy)
		})
	}
}

func TestNoRightToTheAnnounceIsANote(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := start(t, anchor, service)
		set.hub.Refuse("list", "MemberClusterAnnounce", fake.Forbidden)
		sweep := set.engine().Sweep(t.Context()).Report
		fake.Expect(t, sweep, findings{serviceGone}, set.east)
		assert.Empty(t, sweep.Warnings)
		assert.Contains(t, sweep.Notes[0], "this member's heartbeat is not checked")
	})
}

func TestControllerWarnsOnlyOfATrueSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := start(t)
		stop := set.hub.Beat(t, "east")
		controller := running.Start(t, set.engine())
		controller.After(58 * time.Second)
		set.hub.Remove(fake.Announce("east")) // the next heartbeat makes it anew
		controller.After(5 * time.Second)
		set.hub.Mute()
		controller.After(5 * time.Minute)
		assert.False(t, slices.ContainsFunc(controller.Reports(), stopped))

		stop()
		assert.False(t, stopped(controller.After(50*time.Second)))
		assert.True(t, stopped(controller.After(20*time.Second)))
		set.hub.Beat(t, "east")
		assert.False(t, stopped(controller.After(11*time.Second)))
	})
}
