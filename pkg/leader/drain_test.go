package leader_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

const drainAfter = 30 * time.Second

var (
	eastWeb      = fake.Export("east", "Endpoints", "shop", "web").Serving(fake.At("10.1.0.1")...)
	eastWebPorts = fake.Export("east", "Service", "shop", "web")
	westWeb      = fake.Export("west", "Endpoints", "shop", "web").Serving(fake.At("10.2.0.1")...)
	westWebPorts = fake.Export("west", "Service", "shop", "web")
	eastPay      = fake.Export("east", "Endpoints", "shop", "pay").Serving(fake.At("10.1.0.2")...)
	webImport    = fake.Import("Endpoints", "shop", "web").Serving(fake.At("10.1.0.1", "10.2.0.1")...)

	// shared has web served by east and west, and pay by east alone.
	shared = objects{
		eastWeb, eastWebPorts,
		westWeb, westWebPorts,
		eastPay, fake.Export("east", "Service", "shop", "pay"),
		webImport,
	}
)

func draining() leader.Options {
	options := parking()
	options.DrainAfter, options.StaleAfter = drainAfter, time.Hour
	return options
}

// drains is a leader with a controller, whose members beat until they are silenced.
type drains struct {
	*fake.Server
	*running.Controller
	t       *testing.T
	silence map[string]func()
}

func startDrains(t *testing.T, options leader.Options, prepare func(*stale.Engine), changed ...fake.Object) *drains {
	hub, engine := start(t, options, slices.Concat(shared, changed)...)
	engine.Grace = 30 * time.Second
	if prepare != nil {
		prepare(engine)
	}
	d := &drains{Server: hub, t: t, silence: map[string]func(){}}
	d.beat("west")
	time.Sleep(3 * time.Second)
	d.beat("east")
	d.Controller = running.Start(t, engine)
	d.After(20*time.Second + time.Millisecond) // east has just beaten
	return d
}

func (d *drains) beat(ids ...string) {
	for _, id := range ids {
		d.silence[id] = d.Beat(d.t, id)
	}
}

func (d *drains) drainedAfter(delay time.Duration) (drained []string) {
	d.After(delay)
	for _, export := range d.Objects("ResourceExport") {
		if export.Annotations["mcgc/drained"] != "" {
			drained = append(drained, export.Name)
		}
	}
	return drained
}

var onlyEastWeb = []string{eastWeb.Name}

// ignoreImports is for a test that lists all findings. No Antrea runs here, so the imports do not follow a drain.
func ignoreImports(engine *stale.Engine) {
	engine.SkipRules = append(engine.SkipRules, "resource-import")
}

func TestDrainAndUndrainAreOnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startDrains(t, draining(), ignoreImports)
		d.silence["east"]()
		before := fake.Versions(d.Server)
		assert.Empty(t, d.drainedAfter(drainAfter-time.Second))
		assert.Equal(t, onlyEastWeb, d.drainedAfter(2*time.Second))
		want := eastWeb.Drained(*d.Current(east).ManagedFields[0].Time)
		assert.Equal(t, want.Spec, d.Current(eastWeb).Spec)
		assert.Equal(t, want.Annotations, d.Current(eastWeb).Annotations)

		sweep := d.After(10 * time.Minute)
		notCovered := eastPay.Is("drain", report.Live, "NotCovered",
			"the heartbeat of member east has stood still for over 30s, but no other member can serve shop/pay")
		assert.Equal(t, findings{notCovered}, fake.Findings(sweep))
		assert.Equal(t, 1, sweep.Members[0].Drained)
		assert.Greater(t, sweep.Members[0].SilentSeconds, int64(600), "mcgc's patch is no sign of life")
		assert.Equal(t, fake.IDs(eastWeb, fake.Announce("west")), fake.Changed(before, fake.Versions(d.Server)))

		d.beat("east")
		assert.Empty(t, d.drainedAfter(time.Second))
		assert.Equal(t, eastWeb.Spec, d.Current(eastWeb).Spec)
		assert.Empty(t, d.After(time.Minute).Findings)
		assert.Equal(t, []string{"patch ResourceExport", "patch ResourceExport"}, d.Writes())
	})
}

func TestWhatIsNeverDrained(t *testing.T) {
	for name, c := range map[string]struct {
		changed objects
		gone    objects
		options func(*leader.Options)
		engine  func(*stale.Engine)
	}{
		"draining is off":                      {options: func(o *leader.Options) { o.DrainAfter = 0 }},
		"a member in --keep-members":           {options: func(o *leader.Options) { o.KeepMembers = []string{"east"} }},
		"a kept export":                        {changed: objects{eastWeb.Kept()}},
		"a dry run":                            {engine: func(e *stale.Engine) { e.DryRun = true }},
		"the rule is skipped":                  {engine: func(e *stale.Engine) { e.SkipRules = []string{"drain"} }},
		"the cover has a conflict":             {changed: objects{westWebPorts.Conflicted()}},
		"the member has a conflict":            {changed: objects{eastWebPorts.Conflicted()}},
		"the cover lacks its other export":     {gone: objects{westWebPorts}},
		"only the member has a Gateway":        {changed: objects{fake.ClusterInfoExport("east")}},
		"the cover is terminating":             {changed: objects{westWeb.Terminating(0)}},
		"the cover has no address":             {changed: objects{westWeb.Serving()}},
		"the cover is not in the import":       {changed: objects{webImport.Serving(fake.At("10.1.0.1")...)}},
		"the cover is not ready in the import": {changed: objects{webImport.Drained(metav1.Now())}},
	} {
		fake.Run(t, name, func(t *testing.T) {
			options := draining()
			if c.options != nil {
				c.options(&options)
			}
			d := startDrains(t, options, c.engine, c.changed...)
			d.Remove(c.gone...)
			d.silence["east"]()
			sweep := d.After(2 * time.Minute)
			assert.Empty(t, d.Writes())
			assert.Equal(t, sweep.DryRun, sweep.Summary[report.WouldDrain] == 1)
		})
	}
}

func TestUndrainFollowsTheEndOfTheCover(t *testing.T) {
	for name, c := range map[string]struct {
		end   func(*drains)
		after time.Duration
	}{
		"it is unexported":  {func(d *drains) { d.Put(westWeb.Terminating(0)) }, 0},
		"it has a conflict": {func(d *drains) { d.Put(westWebPorts.Conflicted()) }, 0},
		"its member leaves": {func(d *drains) { d.silence["west"](); d.Remove(fake.Announce("west")) }, 0},
		"its member is silent, and the leader hears another": {
			end: func(d *drains) {
				d.beat("north")
				d.silence["west"]()
			},
			after: 30 * time.Second,
		},
		"its member is silent, and nobody is heard": {
			end:   func(d *drains) { d.silence["west"]() },
			after: 5*time.Minute + 20*time.Second,
		},
		"the export is marked keep": {func(d *drains) { d.Put(d.Current(eastWeb).Kept()) }, 0},
	} {
		fake.Run(t, name, func(t *testing.T) {
			d := startDrains(t, draining(), nil)
			d.silence["east"]()
			require.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
			c.end(d)
			assert.Empty(t, d.drainedAfter(c.after+time.Second))
			assert.Empty(t, d.drainedAfter(10*time.Minute), "the last member is not drained either")
			assert.Len(t, d.Requests("patch"), 2)
		})
	}
}

func TestDrainDoesNotFlap(t *testing.T) {
	for name, ahead := range map[string]time.Duration{
		"a proxy's clock is ahead": 40 * time.Minute,
		"it is behind":             -40 * time.Minute,
	} {
		fake.Run(t, name, func(t *testing.T) {
			d := startDrains(t, draining(), nil)
			d.SetAhead(ahead)
			assert.Empty(t, d.drainedAfter(5*time.Minute))
			d.silence["east"]()
			assert.Equal(t, onlyEastWeb, d.drainedAfter(5*time.Minute))
			d.silence["west"]()
			assert.Empty(t, d.drainedAfter(6*time.Minute))
			assert.Len(t, d.Writes(), 2)
		})
	}
	for outage := 5 * time.Second; outage < 2*time.Minute; outage += 7 * time.Second {
		name := fmt.Sprint("no heartbeat lands for ", outage, ", and east is slow to come back")
		fake.Run(t, name, func(t *testing.T) {
			d := startDrains(t, draining(), nil)
			d.silence["east"]()
			d.silence["west"]()
			d.After(outage + 7*time.Second)
			d.beat("west")
			d.After(15 * time.Second)
			d.beat("east")
			d.After(time.Minute)
			assert.Empty(t, d.Writes())
		})
	}
}

func TestFleetSilentHoldsDrains(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startDrains(t, draining(), nil)
		d.beat("north")
		d.After(time.Second)
		d.silence["east"]()
		d.silence["north"]()
		assert.True(t, d.After(5*time.Minute).Holding("FleetSilent"))
		d.beat("north")
		assert.Empty(t, d.drainedAfter(drainAfter-time.Second), "the wait begins anew")
		assert.Equal(t, onlyEastWeb, d.drainedAfter(3*time.Second))
	})
}

func TestEveryRunUndrains(t *testing.T) {
	lastSign := metav1.NewTime(fake.Ago(time.Minute))
	silent, west := fake.Heard("east", time.Minute), fake.Heard("west", 0)
	undrained := func(reason, message string) findings {
		return findings{eastWeb.Is("undrain", report.Undrained, reason, message)}
	}
	for name, c := range map[string]struct {
		world   objects
		options leader.Options
		want    findings
	}{
		"nothing has changed": {world: objects{silent, west}},
		"it is heard": {
			world: objects{fake.Heard("east", 0), west},
			want:  undrained("MemberReturned", "member east is heard again"),
		},
		"nobody is heard": {world: objects{silent, fake.Heard("west", 31*time.Second)}},
		"its cover is silent": {world: objects{silent, fake.Heard("west", 31*time.Second), fake.Heard("north", 0)},
			want: undrained("NotCovered", "member east is silent, but no other member can serve shop/web any more")},
		"it is kept": {world: objects{silent, west}, options: leader.Options{KeepMembers: []string{"east"}},
			want: undrained("Keep", "member east is silent, but it is in --keep-members")},
		"by order": {
			world:   objects{silent, west},
			options: leader.Options{Undrain: true},
			want:    undrained("Ordered", "the undrain of member east is ordered"),
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, c.options, slices.Concat(shared, c.world, objects{eastWeb.Drained(lastSign)})...)
			engine.Grace, engine.SkipRules, engine.DryRun = time.Hour, []string{"drain", "undrain"}, true
			ignoreImports(engine)
			assert.Equal(t, len(c.want), engine.Once(t.Context()).Summary[report.Waiting])
			assert.Empty(t, hub.Writes())
			engine.DryRun = false
			fake.Expect(t, engine.Once(t.Context()), c.want, hub)
			assert.Len(t, hub.Writes(), len(c.want))
		})
	}

	fake.Run(t, "its cover is evicted by order", func(t *testing.T) {
		hub := fake.NewServer(t, "leader", slices.Concat(shared, objects{silent, west, eastWeb.Drained(lastSign)})...)
		order := &leader.Order{Role: leader.New(hub.Cluster, leader.Options{}), Members: []string{"west"}, Force: true}
		sweep := fake.Engine(order).Once(t.Context())
		assert.Equal(t, fake.IDs(eastWeb), fake.Listed(sweep, report.Undrained))
		note := "member west is still heard; if it runs mcgc's controller, " +
			"it returns with all its exports, unless its token is revoked"
		assert.Equal(t, []string{note}, sweep.Notes)
	})
}

func TestDrainedExportIsParkedUndrained(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startDrains(t, draining(), nil)
		d.silence["east"]()
		d.After(time.Hour + time.Minute)
		require.Empty(t, d.Current(eastWeb).UID)
		d.beat("east")
		assert.Empty(t, d.drainedAfter(time.Second))
		assert.Equal(t, eastWeb.Spec, d.Current(eastWeb).Spec)
		assert.Len(t, d.Requests("patch"), 2, "the drain, and the release of the announce")
	})
}

// TestDrainUnderFaults has the world move, or a request fail, at each request from the moment that a drain is due.
func TestDrainUnderFaults(t *testing.T) {
	const requests = 12
	for name, c := range map[string]struct {
		do   func(*drains) *apierrors.StatusError
		ends []string
	}{
		"500":               {func(*drains) *apierrors.StatusError { return fake.WebhookDown }, onlyEastWeb},
		"403":               {func(*drains) *apierrors.StatusError { return fake.Forbidden }, onlyEastWeb},
		"a heartbeat lands": {func(d *drains) *apierrors.StatusError { d.Beat(d.t, "east"); return nil }, nil},
		"the cover leaves":  {func(d *drains) *apierrors.StatusError { d.Remove(westWeb); return nil }, nil},
	} {
		for at := range requests {
			fake.Run(t, fmt.Sprint(name, " at ", at), func(t *testing.T) {
				d := startDrains(t, draining(), nil)
				d.silence["east"]()
				d.After(drainAfter - 2*time.Second)
				var seen atomic.Int32
				d.Intercept(func(fake.Request) *apierrors.StatusError {
					if int(seen.Add(1)) == at+1 {
						return c.do(d)
					}
					return nil
				})
				assert.Equal(t, c.ends, d.drainedAfter(3*time.Minute))
				assert.Greater(t, int(seen.Load()), at)
				assert.LessOrEqual(t, len(d.Writes()), 2, "at most one retry, or one undrain")
			})
		}
	}
}
