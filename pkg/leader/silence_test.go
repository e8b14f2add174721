package leader_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestLastSignOfLife(t *testing.T) {
	const hour = time.Hour
	announce := fake.Announce("east").Created(9 * hour)
	for name, c := range map[string]struct {
		world objects
		age   time.Duration
	}{
		"the server's record, for a slow clock": {objects{announce.Stamped(2 * day).Recorded(hour)}, hour},
		"the server's record, for a fast clock": {objects{announce.Stamped(-2 * day).Recorded(hour)}, hour},
		"no write but the heartbeat's": {
			world: objects{announce.Stamped(2*hour).Recorded(2*hour).Written(hour, "")},
			age:   2 * hour,
		},
		"the stamp, if it came with the announce": {objects{announce.Stamped(2 * day).Recorded(9 * hour)}, 2 * day},
		"that stamp, no later than its record":    {objects{announce.Stamped(-day).Recorded(9 * hour)}, 9 * hour},
		"the stamp, without a record":             {objects{announce.Stamped(3 * hour)}, 3 * hour},
		"the last write, without a stamp":         {objects{announce.Written(4*hour, "")}, 4 * hour},
		"the last write, for an unreadable stamp": {
			world: objects{announce.Annotated("touch-ts", "noon").Written(4*hour, "")},
			age:   4 * hour,
		},
		"the creation, without a write": {objects{announce}, 9 * hour},
		"the liveliest of several announces": {
			world: objects{announce, fake.Heard("east", hour).Named("b"), fake.Heard("east", day).Named("c")},
			age:   hour,
		},
		"the announce, though an export is fresher": {objects{announce, eastService.Written(hour, "")}, 9 * hour},
		"the last write to any export": {
			world: objects{eastService.Written(day, ""), eastEndpoints.Written(hour, "")},
			age:   hour,
		},
		"no write to an export's status": {
			world: objects{eastService.Written(day, "").Written(hour, "status")},
			age:   day,
		},
		"an export's creation": {objects{eastService.Created(hour)}, hour},
	} {
		fake.Run(t, name, func(t *testing.T) {
			_, engine := start(t, fake.LeaderOptions(), c.world...)
			engine.DryRun = true
			members := engine.Sweep(t.Context()).Report.Members
			require.Len(t, members, 1)
			assert.Equal(t, fake.Ago(c.age), members[0].LastHeard)
			assert.Equal(t, int64(c.age.Seconds()), members[0].SilentSeconds)
		})
	}
}

func TestSilence(t *testing.T) {
	skewed := func(stamp string) findings {
		return all(report.Live, "ClockSkew", "member east stamped its heartbeat "+stamp+
			", but the leader received it at 2040-03-01T12:00:00Z; "+
			"set the member's clock, since Antrea's own cleanup believes the stamp", east)
	}
	beating := fake.Announce("east").Recorded(0)
	nameless := fake.Heard("", day).Named("nameless")
	for name, c := range map[string]struct {
		world objects
		want  findings
	}{
		"a second short of stale": {objects{fake.Heard("east", 5*time.Minute-time.Second), eastService}, nil},
		"just stale": {objects{fake.Heard("east", 5*time.Minute), eastService},
			all(report.Deleted, "MemberSilent", "member east has been silent for 5m", east, eastService)},
		"new, with no heartbeat yet": {objects{fake.Announce("east").Created(5 * time.Second), eastService}, nil},
		"five minutes off":           {objects{beating.Stamped(5 * time.Minute)}, nil},
		"over five minutes behind": {
			world: objects{beating.Stamped(5*time.Minute + time.Second), eastService},
			want:  skewed("2040-03-01T11:54:59Z"),
		},
		"two days ahead": {objects{beating.Stamped(-2 * day)}, skewed("2040-03-03T12:00:00Z")},
		"dead with a fast clock": {
			world: objects{east.Stamped(-day)},
			want:  all(report.Deleted, "MemberSilent", eastSilent, east),
		},
		"one of two announces lives": {objects{east, fake.Heard("east", 0).Named("second"), eastService}, nil},
		"both announces are silent": {
			world: objects{east, east.Named("second")},
			want:  all(report.Deleted, "MemberSilent", eastSilent, east, east.Named("second")),
		},
		"fresh exports, no announce": {objects{eastService, eastEndpoints.Created(time.Minute)}, nil},
		"old exports, no announce": {
			world: objects{eastService.Written(3*day, "")},
			want: all(report.Deleted, "MemberSilent",
				"member east has no announce, and has written nothing for 3d", eastService),
		},
		"an admin's export makes no member": {objects{fake.Export("east", fake.ACNPKind, "", "deny")}, nil},
		"no cluster ID": {
			world: objects{nameless, fake.Export("", "Service", "a", "b")},
			want: all(report.Foreign, "NotUnderstood", "it names no cluster ID",
				nameless, fake.Export("", "Service", "a", "b")),
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, fake.LeaderOptions(), append(c.world, namesake...)...)
			fake.Expect(t, engine.Sweep(t.Context()).Report, c.want, hub)
		})
	}
}

func TestWakesWhenSilenceAloneChangesSomething(t *testing.T) {
	for name, c := range map[string]struct {
		world objects
		want  time.Duration
	}{
		"never, without members": {nil, 365 * day},
		"when it falls silent":   {objects{fake.Heard("east", 4*time.Second)}, 26 * time.Second},
		"half-way":               {objects{fake.Heard("east", time.Minute)}, 90 * time.Second},
		"when it is stale":       {objects{fake.Heard("east", 4*time.Minute)}, time.Minute},
		"for the first member": {
			world: objects{fake.Heard("east", 0), fake.Heard("west", 290*time.Second)},
			want:  10 * time.Second,
		},
		"when its grace ends":  {objects{east}, 30 * time.Second},
		"when a hold runs out": {objects{east, fake.Heard("west", time.Hour)}, 23 * time.Hour},
	} {
		fake.Run(t, name, func(t *testing.T) {
			_, engine := start(t, fake.LeaderOptions(), c.world...)
			engine.Grace = 30 * time.Second
			result := engine.Sweep(t.Context())
			assert.Equal(t, c.want, result.Wake.Until(365*day))
		})
	}
}

func TestStampInTheFutureIsSkewEvenWithNoRecordOfIt(t *testing.T) {
	fake.Run(t, "90 days", func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), fake.Announce("east").Stamped(-90*day))
		assert.Equal(t, "ClockSkew", engine.Sweep(t.Context()).Report.Findings[0].Reason)
		assert.Empty(t, hub.Writes())
	})
}
