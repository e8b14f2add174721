package member_test

import (
	"cmp"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

func TestExportIsASecondWitness(t *testing.T) {
	const label = "ns:a=b&pod:c=d"
	pending := func(rule string, o fake.Object, what string) fake.Finding {
		return o.Is(rule, report.Waiting, "ImportPending",
			"the leader has an export for "+what+", but no ResourceImport yet; "+
				"if that lasts, restart antrea-mc-controller on the leader")
	}
	ofWest := fake.Export("west", "Service", "a", "b-c")
	runRules(t, map[string]ruleCase{
		"Service": {
			world: objects{service, serviceImport, ofWest},
			want: findings{
				pending("service", service, "Service a/b-c"),
				pending("service-import", serviceImport, "Service a/b-c"),
			},
		},
		"Endpoints": {
			world: objects{endpoints, fake.Export("west", "Endpoints", "a", "b-c")},
			want:  findings{pending("endpoints", endpoints, "the endpoints of a/b-c")},
		},
		"policy": {
			world: objects{fake.ACNP("deny"), fake.Export("", fake.ACNPKind, "", "deny")},
			want:  findings{pending("acnp", fake.ACNP("deny"), "policy deny")},
		},
		"ClusterInfo": {
			world: objects{fake.ClusterInfoImport("west"), fake.ClusterInfoExport("west")},
			want:  findings{pending("cluster-info", fake.ClusterInfoImport("west"), "ClusterInfo west-clusterinfo")},
		},
		"label": {
			world: objects{fake.LabelIdentity(label), fake.LabelExport("west-1", label)},
			want: findings{
				pending("label-identity", fake.LabelIdentity(label), "LabelIdentity "+fake.Hash(label)),
			},
		},
		"a terminating export":   {objects{service, ofWest.Terminating(0)}, findings{serviceGone}},
		"an export of a-b/c":     {objects{service, fake.Export("west", "Service", "a-b", "c")}, findings{serviceGone}},
		"an export of half only": {objects{endpoints, ofWest}, findings{endpointsGone}},
	})
}

func TestOnlyAMissingRightDoesWithoutTheExports(t *testing.T) {
	for verb, want := range map[string]objects{"list": {service, fake.ACNP("deny")}, "watch": {service}} {
		fake.Run(t, "no right to "+verb, func(t *testing.T) {
			east := fake.NewServer(t, "member", service, fake.ACNP("deny"))
			hub := fake.NewServer(t, "leader", fake.Export("", fake.ACNPKind, "", "deny"))
			hub.Refuse(verb, "ResourceExport", fake.Forbidden)
			sweep := fake.Engine(member.New(east.Cluster, fake.MemberOptions(hub))).Sweep(t.Context()).Report
			assert.Empty(t, sweep.Errors)
			assert.Equal(t, fake.IDs(want...), east.Deleted())
			assert.Contains(t, sweep.Notes[1], "the leader's imports are the only witness: cannot "+verb)
		})
	}
	fake.Run(t, "any other failure", func(t *testing.T) {
		set := start(t, service, anchor)
		set.hub.Refuse("list", "ResourceExport", fake.WebhookDown)
		assert.True(t, set.engine().Sweep(t.Context()).Report.Troubled())
		assert.Empty(t, set.east.Writes())
	})
}

func TestLeaderRebuilt(t *testing.T) {
	const minute, day = time.Minute, 24 * time.Hour
	policy := fake.Export("", fake.ACNPKind, "", "other")
	for name, c := range map[string]struct {
		leader         objects
		orphan, settle time.Duration
		// ahead is how far the member's clock is ahead of the leader's.
		ahead time.Duration
		held  bool
	}{
		"made anew": {objects{anchor.Created(minute)}, day, 15 * minute, 0, true},
		"a second short of --settle": {
			leader: objects{anchor.Created(15*minute - time.Second)},
			orphan: day,
			settle: 15 * minute,
			ahead:  0,
			held:   true,
		},
		"settled":    {objects{anchor.Created(15 * minute)}, day, 15 * minute, 0, false},
		"--settle=0": {objects{anchor.Created(0)}, day, 0, 0, false},
		"one old import": {
			leader: objects{anchor.Created(0), fake.LabelImport("ns:&pod:")},
			orphan: day,
			settle: 15 * minute,
			ahead:  0,
			held:   false,
		},
		"one old export":        {objects{anchor.Created(0), policy}, day, 15 * minute, 0, false},
		"only an export so far": {objects{policy.Created(0)}, day, 15 * minute, 0, true},
		"a young ClusterSet":    {objects{anchor.Created(minute)}, 2 * minute, 15 * minute, 0, false},
		"over a minute older": {
			leader: objects{anchor.Created(minute)},
			orphan: 2*minute + time.Second,
			settle: 15 * minute,
			ahead:  0,
			held:   true,
		},
		"young, on a member that is slow": {objects{anchor.Created(minute)}, minute, 15 * minute, -day, false},
		"old, on a member that is fast":   {objects{anchor.Created(minute)}, time.Hour, 15 * minute, day, true},
	} {
		fake.Run(t, name, func(t *testing.T) {
			unwanted := fake.Export("east", "Service", "a", "unwanted").Created(0)
			orphans := objects{service.Created(c.orphan - c.ahead), fake.ACNP("new").Created(-c.ahead)}
			set := start(t, slices.Concat(c.leader, orphans, objects{unwanted})...)
			set.east.SetAhead(c.ahead)
			options := fake.MemberOptions(set.hub)
			options.Settle = cmp.Or(c.settle, stale.None)
			sweep := fake.Engine(member.New(set.east.Cluster, options)).Sweep(t.Context()).Report

			assert.Equal(t, c.held, sweep.Holding("LeaderRebuilt"))
			assert.Equal(t, fake.IDs(unwanted), set.hub.Deleted(), "exports are not held")
			if c.held {
				orphans = nil
			}
			assert.Equal(t, fake.IDs(orphans...), set.east.Deleted())
		})
	}
}

func TestRestoreInAnyOrderIsSatOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		locals := many(9, func(name string) fake.Object { return fake.Service("a", name) })
		imports := many(9, func(name string) fake.Object { return fake.Import("ServiceImport", "a", name) })
		set := start(t, slices.Concat(locals, imports)...)
		engine := set.engine()
		engine.Grace = 10 * time.Second
		controller := running.Start(t, engine)

		assert.Empty(t, controller.After(time.Second).Findings)
		set.hub.Remove(imports...)
		for _, imported := range imports[:8] {
			assert.NotEmpty(t, controller.After(25*time.Second).Holds)
			set.hub.Put(imported.Created(fake.Epoch.Sub(set.hub.Time())))
		}
		assert.True(t, controller.After(10*time.Minute).Holding("LeaderRebuilt"))
		assert.Empty(t, set.east.Writes())

		assert.Empty(t, controller.After(2*time.Minute+20*time.Second).Holds)
		assert.Equal(t, fake.IDs(locals[8]), set.east.Deleted(), "the true orphan")
	})
}

func TestRollbackIsHeldForSettle(t *testing.T) {
	for name, hide := range map[string]func(*fake.Server){
		"under a watch":         func(*fake.Server) {},
		"behind a silent watch": (*fake.Server).Mute,
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := start(t, anchor)
			restore := set.hub.Snapshot()
			set.hub.Put(ofService)
			set.east.Put(service)
			controller := running.Start(t, set.engine())
			assert.Empty(t, controller.After(time.Second).Findings)

			hide(set.hub)
			restore()
			held := controller.After(3 * time.Minute)
			assert.Equal(t, fake.IDs(service), fake.Listed(held, report.Held))
			assert.Contains(t, held.Holds[0].Message, "the leader's resourceVersion went back")
			assert.True(t, controller.After(12*time.Minute).Holding("LeaderRebuilt"))
			assert.Empty(t, set.east.Writes())

			assert.Empty(t, controller.After(2*time.Minute).Holds)
			assert.Equal(t, fake.IDs(service), set.east.Deleted())
		})
	}
}

func TestImportRulesCountTogether(t *testing.T) {
	imported := func(n int) (locals, imports objects) {
		for _, named := range many(n, func(name string) fake.Object { return fake.New("", "", name) }) {
			name := named.Name
			locals = append(locals, fake.Service("a", name), fake.Endpoints("a", name), fake.ServiceImport("a", name))
			imports = append(imports, fake.Import("ServiceImport", "a", name), fake.Import("Endpoints", "a", name))
		}
		return locals, imports
	}
	for name, c := range map[string]struct {
		services, live int
		holds          []string
	}{
		"nine objects":              {3, 0, nil},
		"eight Services":            {8, 0, []string{""}},
		"half is not over half":     {8, 4, nil},
		"just over half":            {9, 4, []string{""}},
		"each rule is held already": {10, 0, []string{"service-import", "endpoints", "service"}},
	} {
		fake.Run(t, name, func(t *testing.T) {
			locals, imports := imported(c.services)
			world := slices.Concat(locals, imports[:2*c.live], objects{anchor, fake.ClusterInfoExport("east")})
			set := start(t, world...)
			var rules []string
			for _, hold := range set.engine().Sweep(t.Context()).Report.Holds {
				assert.Equal(t, "MassDeletion", hold.Name)
				rules = append(rules, hold.Rule)
			}
			assert.Equal(t, c.holds, rules)
			assert.Len(t, set.hub.Deleted(), 1, "exports are not held")
			if c.holds != nil {
				assert.Empty(t, set.east.Deleted())
			} else {
				assert.Equal(t, fake.IDs(locals[3*c.live:]...), set.east.Deleted())
			}
		})
	}
}

func TestGarbageBehindASilentWatchIsCollected(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := start(t, anchor, service, ofService, fake.ACNP("deny"), fake.Import(fake.ACNPKind, "", "deny"))
		controller := running.Start(t, set.engine())
		controller.After(time.Second)
		set.hub.Mute()
		set.east.Mute()
		set.hub.Remove(ofService)
		set.east.Put(fake.ACNP("old"))

		controller.After(3 * time.Minute)
		assert.Equal(t, fake.IDs(service, fake.ACNP("old")), set.east.Deleted())
	})
}
