package property_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// An import is deleted by the first sweep after a whole grace period in which every sweep found it stale.
// That holds however its export comes and goes, and whichever sweeps fail.
func TestGraceOverAnyHistory(t *testing.T) {
	const grace = 30 * time.Second
	export := fake.Export("east", "Endpoints", "a", "web")
	imported := fake.Import("Endpoints", "a", "web")
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			hub := fake.NewServer(t, "leader",
				imported,
				fake.Import("Endpoints", "a", "web-2"),
				fake.Export("east", "Endpoints", "a", "web-2"),
				fake.Heard("east", 0).Kept(),
			)
			engine := fake.Engine(leader.New(hub.Cluster, fake.LeaderOptions()))
			engine.Grace = grace

			var staleSince time.Time
			for range 12 {
				time.Sleep(pick(rt, "pause", time.Second, grace/2, grace-time.Second, grace))
				hub.Before = nil
				hub.Remove(export)
				event := pick(rt, "event", "nothing", "nothing", "update", "export", "failure", "replacement")
				switch event {
				case "update":
					hub.Put(imported)
				case "export":
					hub.Put(export)
				case "failure":
					hub.Refuse("list", pick(rt, "kind", "ResourceExport", "ResourceImport"), fake.Forbidden)
				case "replacement":
					hub.Remove(imported)
					hub.Put(imported)
				}
				if event == "export" || event == "failure" {
					staleSince = time.Time{}
				} else if event == "replacement" || staleSince.IsZero() {
					staleSince = time.Now()
				}

				due := !staleSince.IsZero() && time.Since(staleSince) >= grace
				engine.Sweep(rt.Context())
				if due {
					require.Equal(rt, fake.IDs(imported), hub.Deleted())
					return
				}
				require.Empty(rt, hub.Deleted())
			}
		})
	})
}
