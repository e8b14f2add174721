package leader_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// afterEviction returns a leader that has east parked, and a new run whose own
// flags would park nothing.
func afterEviction(t *testing.T) (*fake.Server, *stale.Engine) {
	hub, engine := start(t, parking(), east, eastService.Labelled("team", "shop"), eastEndpoints)
	engine.Sweep(t.Context())
	require.Equal(t, fake.IDs(east, eastService, eastEndpoints), hub.Deleted())
	return hub, fake.Engine(leader.New(hub.Cluster, fake.LeaderOptions()))
}

func TestPutBack(t *testing.T) {
	back := fake.Announce("east").Created(0)
	for name, c := range map[string]struct {
		world    objects
		restored objects
		shards   int
	}{
		"still away":             {nil, nil, 1},
		"back":                   {objects{back}, objects{eastService, eastEndpoints}, 0},
		"a namesake is back":     {objects{fake.Heard("east-1", 0)}, nil, 1},
		"a silent announce":      {objects{east}, nil, 1},
		"a terminating announce": {objects{back.Terminating(0)}, nil, 1},
		"one written anew":       {objects{back, eastService.Created(0)}, objects{eastEndpoints}, 0},
		"Endpoints terminating":  {objects{back, eastEndpoints.Terminating(0)}, objects{eastService}, 1},
		"Service terminating":    {objects{back, eastService.Terminating(0)}, nil, 1},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := afterEviction(t)
			hub.Put(c.world...)
			sweep := engine.Sweep(t.Context()).Report
			assert.Empty(t, sweep.Errors)
			assert.Equal(t, fake.IDs(c.restored...), fake.Listed(sweep, report.Restored))
			assert.Len(t, hub.Objects("ConfigMap"), c.shards)
		})
	}
}

func TestServicesArePutBackFirstAndMarked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := afterEviction(t)
		hub.Put(fake.Heard("east", 0))
		var created []string
		hub.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "create" {
				created = append(created, request.Name)
			}
			return nil
		}

		restored := all(report.Restored, "MemberReturned", "member east is back", eastService, eastEndpoints)
		assert.ElementsMatch(t, restored, fake.Findings(engine.Sweep(t.Context()).Report))
		require.Equal(t, []string{eastService.Name, eastEndpoints.Name}, created)
		service := hub.Objects("ResourceExport")[1]
		assert.Equal(t, eastService.Spec, service.Spec)
		assert.Equal(t, eastService.Labelled("team", "shop").Labels, service.Labels)
		assert.Contains(t, service.Annotations, "mcgc/restored")
	})
}

func TestParkedExportsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := afterEviction(t)
		time.Sleep(7*day - time.Minute)
		result := engine.Sweep(t.Context())
		evicted := report.Member{ClusterID: "east", State: "evicted", Parked: 2, ParkedUntil: fake.Epoch.Add(7 * day)}
		assert.Equal(t, []report.Member{evicted}, result.Report.Members)
		assert.Len(t, hub.Objects("ConfigMap"), 1)

		time.Sleep(result.Wake.Until(day))
		hub.Put(fake.Heard("east", -7*day))
		engine.Sweep(t.Context())
		assert.Empty(t, hub.Objects("ConfigMap"))
		assert.Empty(t, hub.Objects("ResourceExport"))
		assert.Len(t, hub.Objects("MemberClusterAnnounce"), 1)
	})
}

func TestShardMarkedKeepIsLeftAlone(t *testing.T) {
	fake.Run(t, "when its member returns", func(t *testing.T) {
		options := fake.LeaderOptions()
		options.ParkFor = day
		hub, engine := start(t, options, east, eastService)
		engine.Sweep(t.Context())
		hub.Put(hub.Objects("ConfigMap")[0].Kept(), fake.Heard("east", 0))

		assert.Contains(t, engine.Sweep(t.Context()).Report.Errors[0].Message, "remove the mark")
		assert.Len(t, hub.Objects("ConfigMap"), 1)
		assert.Empty(t, hub.Objects("ResourceExport"))
	})
}
