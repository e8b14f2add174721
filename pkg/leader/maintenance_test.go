package leader_test

import (
	"testing"
	"testing/synctest"
	"time"

	state "github.com/multicluster-gc/mcgc/internal/state/store"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

var onlyWestWeb = []string{westWeb.Name}

// order only records the orders, and leaves the rest to the controller.
func (d *drains) order(clusterIDs ...string) {
	namespace := &state.Store{Cluster: d.Cluster, Namespace: leader.DefaultStateNamespace}
	store := orders.NewStore(namespace, fake.LeaderNamespace)
	for _, id := range clusterIDs {
		require.NoError(d.t, store.Give(d.t.Context(), orders.Drain, id))
	}
}

func (d *drains) undrain(clusterID string) {
	command := &leader.Maintenance{
		Role:    leader.New(d.Cluster, leader.Options{}),
		Members: []string{clusterID},
		Undrain: true,
	}
	engine := fake.Engine(command)
	engine.DryRun = true
	engine.Sweep(d.t.Context())
	require.NoError(d.t, command.Begin(d.t.Context()))
	require.Empty(d.t, fake.Engine(command).Once(d.t.Context()).Errors)
}

func startMaintenance(t *testing.T, options leader.Options) *drains {
	d := startDrains(t, options, ignoreImports)
	d.order("east")
	require.Equal(t, onlyEastWeb, d.drainedAfter(2500*time.Millisecond))
	return d
}

func TestMemberStaysDrainedByOrder(t *testing.T) {
	for name, c := range map[string]struct {
		options func(*leader.Options)
		happen  func(*drains)
	}{
		"through heartbeats":         {},
		"without --drain-after":      {options: func(o *leader.Options) { o.DrainAfter = 0 }},
		"in --keep-members":          {options: func(o *leader.Options) { o.KeepMembers = []string{"east"} }},
		"through a rewrite":          {happen: func(d *drains) { d.Put(eastWeb.Serving(fake.At("10.1.0.9")...)) }},
		"through a long silence":     {happen: func(d *drains) { d.silence["east"]() }},
		"while its cover is ordered": {happen: func(d *drains) { d.order("west") }},
		"while the orders are hidden": {happen: func(d *drains) {
			d.silence["east"]()
			d.Refuse("list", "ConfigMap", fake.Forbidden)
			d.Mute()
		}},
	} {
		fake.Run(t, name, func(t *testing.T) {
			options := draining()
			options.ParkFor = stale.None
			if c.options != nil {
				c.options(&options)
			}
			d := startMaintenance(t, options)
			if c.happen != nil {
				c.happen(d)
			}
			assert.Equal(t, onlyEastWeb, d.drainedAfter(2*time.Second))
			patches := len(d.Requests("patch"))
			assert.Equal(t, report.MemberMaintenance, states(d.After(2 * time.Hour))["east"])
			assert.Len(t, d.Requests("patch"), patches, "nothing flaps")
			assert.Empty(t, d.Deleted())
			assert.Equal(t, eastPay.Spec, d.Current(eastPay).Spec, "no other member serves it")
		})
	}
}

func TestOrderedDrainFollowsItsCover(t *testing.T) {
	fake.Run(t, "its export goes and returns", func(t *testing.T) {
		d := startMaintenance(t, draining())
		d.Remove(westWeb)
		assert.Empty(t, d.drainedAfter(time.Second))
		d.Put(westWeb)
		assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Second))
	})
	fake.Run(t, "it falls silent, and is heard again", func(t *testing.T) {
		d := startMaintenance(t, draining())
		d.silence["west"]()
		assert.Empty(t, d.drainedAfter(31*time.Second))
		assert.Empty(t, d.drainedAfter(5*time.Minute), "a member in maintenance covers for no silence")
		d.beat("west")
		assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Second))
	})
	fake.Run(t, "the cover cannot be read", func(t *testing.T) {
		d := startDrains(t, draining(), ignoreImports)
		d.Refuse("get", "ResourceExport", fake.WebhookDown)
		d.order("east")
		assert.Empty(t, d.drainedAfter(time.Minute), "the cover is read before the write")
	})
}

func TestOnlyTheOlderOfTwoOrdersDrains(t *testing.T) {
	for _, gap := range []time.Duration{0, 700 * time.Millisecond} {
		fake.Run(t, "the second comes after "+gap.String(), func(t *testing.T) {
			d := startDrains(t, draining(), ignoreImports)
			d.order("west")
			d.After(gap)
			d.order("east")
			assert.Equal(t, onlyWestWeb, d.drainedAfter(time.Minute))
			assert.Len(t, d.Requests("patch"), 1)
		})
	}
	fake.Run(t, "the newer one drains when the older ends", func(t *testing.T) {
		d := startDrains(t, draining(), ignoreImports)
		d.order("west")
		d.After(3 * time.Second)
		d.order("east")
		assert.Equal(t, onlyWestWeb, d.drainedAfter(time.Minute))
		d.undrain("west")
		assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Second))
	})
}

func TestOrderAndSilence(t *testing.T) {
	fake.Run(t, "an order for the cover sends no traffic to a silent member", func(t *testing.T) {
		d := startDrains(t, draining(), ignoreImports)
		d.silence["east"]()
		require.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
		d.order("west")
		assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
		assert.Len(t, d.Requests("patch"), 1)
	})
	fake.Run(t, "an order takes over a drain for silence", func(t *testing.T) {
		d := startDrains(t, draining(), ignoreImports)
		d.silence["east"]()
		d.After(time.Minute)
		d.order("east")
		d.beat("east")
		assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
		assert.Equal(t, "mcgc-system", d.Current(eastWeb).Annotations["mcgc/drained-by-order"])
		assert.Len(t, d.Requests("patch"), 2)
	})
	fake.Run(t, "a member in maintenance does not count towards FleetSilent", func(t *testing.T) {
		d := startMaintenance(t, draining())
		d.beat("north")
		d.After(time.Second)
		d.silence["east"]()
		d.silence["north"]()
		d.After(time.Hour + time.Minute)
		assert.Equal(t, fake.IDs(fake.Announce("north")), d.Deleted())
	})
	fake.Run(t, "the time to eviction starts afresh, for any run", func(t *testing.T) {
		d := startMaintenance(t, parking())
		d.silence["east"]()
		d.After(time.Hour)
		d.undrain("east")
		assert.Empty(t, d.drainedAfter(4*time.Minute))
		fresh := fake.Engine(leader.New(d.Cluster, parking()))
		fresh.SkipRules = []string{"resource-import"}
		assert.Zero(t, fresh.Once(t.Context()).Summary.Writes())
		assert.NotEmpty(t, d.Current(eastWeb).UID)
		assert.Equal(t, report.MemberEvicted, states(d.After(3 * time.Minute))["east"])
		assert.Len(t, d.Objects("ConfigMap"), 1, "only what is parked is left")
	})
}

func TestWhatEndsAnOrder(t *testing.T) {
	for name, role := range map[string]func(*drains) stale.Role{
		"--undrain": func(d *drains) stale.Role { return leader.New(d.Cluster, leader.Options{Undrain: true}) },
		"evict": func(d *drains) stale.Role {
			return &leader.Order{Role: leader.New(d.Cluster, leader.Options{}), Members: []string{"east"}}
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			d := startMaintenance(t, parking())
			d.silence["east"]()
			d.After(time.Minute)
			assert.Empty(t, fake.Engine(role(d)).Once(t.Context()).Errors)
			assert.Empty(t, d.drainedAfter(time.Second))
			assert.NotEqual(t, report.MemberMaintenance, states(d.After(time.Minute))["east"])
			assert.Equal(t, westWeb.Spec, d.Current(westWeb).Spec)
		})
	}
	fake.Run(t, "not a run that cannot read the orders", func(t *testing.T) {
		d := startMaintenance(t, parking())
		d.Refuse("list", "ConfigMap", fake.Forbidden)
		sweep := fake.Engine(leader.New(d.Cluster, leader.Options{Undrain: true})).Once(t.Context())
		assert.NotEmpty(t, sweep.Errors)
		assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Second))
	})
}

func TestOrderThatCannotBeRead(t *testing.T) {
	fake.Run(t, "a run with another state namespace neither undrains nor evicts", func(t *testing.T) {
		d := startMaintenance(t, parking())
		d.silence["east"]()
		d.After(time.Hour)
		options := parking()
		options.StateNamespace = "other"
		engine := fake.Engine(leader.New(d.Cluster, options))
		ignoreImports(engine)
		sweep := engine.Once(t.Context())
		assert.Zero(t, sweep.Summary.Writes())
		assert.Contains(t, sweep.Notes[0], `drained by an order in namespace "mcgc-system"`)
		refused := fake.Engine(&leader.Maintenance{
			Role:    leader.New(d.Cluster, options),
			Members: []string{"east"},
			Undrain: true,
		})
		assert.Contains(t, refused.Once(t.Context()).Errors[0].Message, "pass that as --state-namespace")
	})
	fake.Run(t, "its undrain restarts the time to eviction all the same", func(t *testing.T) {
		d := startMaintenance(t, parking())
		d.silence["east"]()
		later := d.Objects("ConfigMap")[0]
		later.Data = map[string]string{"version": "2"}
		d.Put(later)
		assert.Equal(t, onlyEastWeb, d.drainedAfter(time.Hour))
		d.undrain("east")
		assert.Empty(t, d.drainedAfter(4*time.Minute))
		assert.NotEmpty(t, d.Current(eastWeb).UID)
	})
	fake.Run(t, "drain fails if its order does not stand", func(t *testing.T) {
		d := startMaintenance(t, parking())
		unlabelled := d.Objects("ConfigMap")[0]
		d.Remove(unlabelled)
		unlabelled.Labels = nil
		d.Put(unlabelled)
		command := &leader.Maintenance{Role: leader.New(d.Cluster, parking()), Members: []string{"east"}}
		dryRun := fake.Engine(command)
		dryRun.DryRun = true
		dryRun.Sweep(t.Context())
		require.NoError(t, command.Begin(t.Context()))
		failed := fake.Engine(command).Once(t.Context())
		assert.Contains(t, failed.Errors[0].Message, unlabelled.Name+" has lost its label")
	})
}

func TestOlderOrderDoesNotCoverForAMemberThatIsHeardAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startDrains(t, draining(), ignoreImports)
		d.silence["east"]()
		d.After(time.Minute)
		d.order("west")
		d.After(3 * time.Second)
		d.order("east")
		d.beat("east")
		assert.Equal(t, onlyWestWeb, d.drainedAfter(5*time.Second))
	})
}

func TestOrderThatVanishes(t *testing.T) {
	reasonsOfWrites := func(d *drains, since int) (reasons []string) {
		for _, sweep := range d.Reports()[since:] {
			for _, f := range sweep.Findings {
				if f.Outcome.IsWrite() {
					reasons = append(reasons, string(f.Outcome)+" "+f.Reason)
				}
			}
		}
		return reasons
	}
	for name, c := range map[string]struct {
		drainAfter time.Duration
		isSilent   bool
		want       string
	}{
		"a silent member stays drained":            {drainAfter, true, "drained OrderVanished"},
		"without --drain-after, it gets traffic":   {0, true, "undrained OrderVanished"},
		"for one that is heard, the order is over": {drainAfter, false, "undrained Ordered"},
	} {
		fake.Run(t, name, func(t *testing.T) {
			options := draining()
			options.DrainAfter = c.drainAfter
			d := startMaintenance(t, options)
			if c.isSilent {
				d.silence["east"]()
			}
			d.After(time.Minute)
			before := len(d.Reports())
			d.Remove(d.Objects("ConfigMap")...)
			d.After(time.Minute)
			assert.Equal(t, []string{c.want}, reasonsOfWrites(d, before))

			d.beat("east")
			assert.Empty(t, d.drainedAfter(time.Second))
			assert.Equal(t, eastWeb.Spec, d.Current(eastWeb).Spec)
		})
	}
	fake.Run(t, "mcgc undrain is not that", func(t *testing.T) {
		d := startMaintenance(t, draining())
		d.silence["east"]()
		d.After(time.Minute)
		d.undrain("east")
		d.After(time.Minute)
		assert.NotContains(t, reasonsOfWrites(d, 0), "drained OrderVanished")
	})
}

func TestEvictOfAMemberInMaintenance(t *testing.T) {
	announce := fake.Heard("east", time.Hour)
	begin := func(t *testing.T) (*fake.Server, *stale.Engine) {
		hub := fake.NewServer(t, "leader", announce, eastWeb, eastWebPorts, westWeb)
		namespace := &state.Store{Cluster: hub.Cluster, Namespace: leader.DefaultStateNamespace}
		store := orders.NewStore(namespace, fake.LeaderNamespace)
		require.NoError(t, store.Give(t.Context(), orders.Drain, "east"))
		order := &leader.Order{Role: leader.New(hub.Cluster, fake.LeaderOptions()), Members: []string{"east"}}
		return hub, fake.Engine(order)
	}
	fake.Run(t, "an export that stays keeps the order, but not the announce", func(t *testing.T) {
		hub, engine := begin(t)
		hub.Intercept(func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "delete" && request.Name == eastWeb.Name {
				return fake.Forbidden
			}
			return nil
		})
		assert.True(t, engine.Once(t.Context()).Troubled())
		assert.Empty(t, hub.Current(announce).UID, "the member could not return while that is there")
		assert.Len(t, hub.Objects("ConfigMap"), 1, "without it, the export would get its traffic back")
	})
	fake.Run(t, "the order goes even if Antrea denies the release", func(t *testing.T) {
		hub, engine := begin(t)
		hub.Refuse("patch", "MemberClusterAnnounce", fake.Denied)
		assert.False(t, engine.Once(t.Context()).Troubled())
		assert.Empty(t, hub.Objects("ConfigMap"))
		assert.Len(t, hub.Objects("ResourceExport"), 1, "that of west")
	})
}
