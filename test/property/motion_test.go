package property_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

// However the leader loses its objects, and in whatever order they come back
// within --settle, a member loses only what does not come back.
func TestMemberSitsOutAnyRestore(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			east, hub := fake.NewServer(t, "member", fake.ClusterSet("east")), fake.NewServer(t, "leader")
			older := fake.ClusterInfoResourceImport("west")
			hub.Put(older)
			rollBack := hub.Snapshot()
			var returning []fake.Object
			for i := range rapid.IntRange(2, 6).Draw(rt, "Services") {
				name := fmt.Sprint("s", i)
				east.Put(fake.Service("a", name), fake.ServiceImport("a", name))
				returning = append(returning,
					fake.Import("ServiceImport", "a", name),
					fake.Export("west", "Service", "a", name))
			}
			orphan, itsImport := fake.ACNP("revoked"), fake.Import(fake.ACNPKind, "", "revoked")
			east.Put(orphan)
			hub.Put(append(returning, itsImport)...)

			engine := fake.Engine(member.New(east.Cluster, fake.MemberOptions(hub)))
			engine.Grace = pick(rt, "--grace", time.Second, 30*time.Second)
			controller := running.Start(rt, engine)
			controller.After(time.Second)
			if maybe(rt, "the watches fall silent") {
				hub.Mute()
			}
			if maybe(rt, "etcd is restored") {
				rollBack()
				controller.After(90 * time.Second) // a revision that has caught up shows no rollback
			} else {
				hub.Remove(append(returning, older, itsImport)...)
			}
			for _, o := range rapid.Permutation(returning).Draw(rt, "order") {
				controller.After(pick(rt, "pause", 0, time.Second, 25*time.Second, time.Minute))
				hub.Put(o.Created(fake.Epoch.Sub(hub.Time())))
			}
			require.Empty(rt, east.Writes())

			controller.After(17 * time.Minute)
			require.Equal(rt, fake.IDs(orphan), east.Deleted())
		})
	})
}

// Whatever happens to the Date header, the watches and its announce, a member
// that keeps beating is never evicted, and one that has stopped is.
func TestOnlyTheDeadAreEvictedOverAnyHistory(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			dead := []fake.Object{fake.Heard("east-1", 0), fake.ClusterInfoExport("east-1")}
			hub := fake.NewServer(t, "leader", append(slices.Clone(dead), fake.ClusterInfoExport("east"))...)
			hub.Beat(rt, "east")
			hub.SetAhead(pick(rt, "Date at the start", 0, time.Hour))
			options := fake.LeaderOptions()
			options.MaxDeletePercent = 100
			engine := fake.Engine(leader.New(hub.Cluster, options))
			engine.Grace = 30 * time.Second
			controller := running.Start(rt, engine)

			lostBefore := false
			for range 8 {
				sweep := controller.After(pick(rt, "pause", time.Second, 4*time.Second, 25*time.Second, 3*time.Minute))
				switch pick(rt, "event", "silent watches", "lost announce", "another Date") {
				case "silent watches":
					hub.Mute()
				case "lost announce":
					// To lose it twice while the Date makes it look overdue can hide every heartbeat,
					// as if it were dead.
					east := sweep.Members[0]
					if !lostBefore || east.SilentSeconds < int64(options.StaleAfter.Seconds()) {
						hub.Remove(fake.Announce("east"))
					}
					lostBefore = true
				case "another Date":
					hub.SetAhead(pick(rt, "Date", 0, time.Hour, 2*day))
				}
			}
			controller.After(10 * time.Minute)
			require.Equal(rt, fake.IDs(dead...), hub.Deleted())
		})
	})
}
