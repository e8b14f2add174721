package member_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

const grace = 30 * time.Second

var editedEndpoints = webEndpoints.Serving(fake.At("192.0.2.66")...).EditedBy("argocd-controller")

func (c clusters) control(t *testing.T) *running.Controller {
	engine := c.driftEngine(true)
	engine.Grace = grace
	c.hub.Beat(t, "east")
	return running.Start(t, engine)
}

func TestGraceOfDriftFollowsTheObjectAndNotItsSource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, objects{editedEndpoints})
		controller := set.control(t)
		controller.After(grace - time.Second)
		set.east.Put(editedEndpoints.Serving(fake.At("192.0.2.67")...))
		for i := range 5 {
			controller.After(grace / 6)
			set.hub.Remove(addressesImport)
			set.hub.Put(addressesImport.Serving(fake.At(fmt.Sprint("10.3.0.", i))...))
			set.east.Put(set.east.Current(webEndpoints).Labelled("touched", fmt.Sprint(i)))
		}
		assert.Empty(t, set.writes())
		controller.After(grace/6 + time.Second)
		assert.Equal(t, []string{"patch Endpoints"}, set.writes())
		assert.Equal(t, fake.At("10.3.0.4"), set.east.Current(webEndpoints).Subsets)
	})
}

func TestRepairNeverWritesWhatItsSourceNoLongerSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, objects{editedEndpoints, policy.Ruling("ops", "[]")})
		set.east.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "patch" { // the policy goes first, and the Endpoints wait for their turn
				set.hub.Put(addressesImport.Serving(fake.At("10.3.0.1")...))
			}
			return nil
		}
		engine := set.driftEngine(true)
		engine.QPS, engine.Concurrency = 1, 1
		assert.Equal(t, fake.IDs(webEndpoints, policy), fake.Listed(engine.Once(t.Context()), report.Repaired))
		assert.Equal(t, []string{"patch ClusterNetworkPolicy", "patch Endpoints"}, set.writes())
		assert.Equal(t, fake.At("10.3.0.1"), set.east.Current(webEndpoints).Subsets)
	})
}

func TestContestedObjectIsLeftForAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, nil)
		controller := set.control(t)
		undo := func() *report.Report {
			set.east.Put(editedEndpoints)
			return controller.After(time.Minute)
		}
		for range 3 {
			assert.Empty(t, undo().Holds)
		}
		held := undo()
		assert.Len(t, set.writes(), 3)
		assert.True(t, held.Holding("Contested"))
		contested := webEndpoints.Is("endpoints", report.Held, "Contested",
			"its addresses or ports are not those of its ResourceImport "+
				"(its latest field manager is argocd-controller); held by Contested")
		assert.Equal(t, findings{contested}, fake.Findings(held))

		set.east.Remove(policy)
		controller.After(58 * time.Minute)
		assert.Equal(t, []string{"create ClusterNetworkPolicy"}, set.writes()[3:],
			"other objects are repaired meanwhile")
		assert.Empty(t, controller.After(3*time.Minute).Findings)
		assert.Len(t, set.writes(), 5)

		for range 3 {
			undo()
		}
		set.hub.Put(addressesImport.Serving(fake.At("10.3.0.1")...))
		assert.Empty(t, controller.After(time.Minute).Findings, "a new source is worth another try")
	})
}

func TestOnlyAMemberIsRepaired(t *testing.T) {
	for name, c := range map[string]struct {
		changed, gone objects
		why           string
	}{
		"evicted": {gone: objects{announce}, why: "the leader has no announce of this member"},
		"being evicted": {
			changed: objects{announce.Terminating(0)},
			why:     "the leader has no announce of this member",
		},
		"with no ClusterSet": {
			gone: objects{fake.ClusterSet("east")},
			why:  "this cluster has no ClusterSet that gives it an ID",
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := startHealthy(t, c.changed, append(c.gone, policy, payPorts)...)
			sweep := set.driftEngine(true).Once(t.Context())
			want := isMissing("acnp", policy, lacks("policy deny")+"; it cannot be repaired while "+c.why)
			assert.Contains(t, fake.Findings(sweep), want)
			assert.Contains(t, fmt.Sprint(sweep.Errors), c.why, "a run that was asked to repair, and cannot, fails")
			assert.Empty(t, set.writes())
		})
	}
}

func TestWhatCannotBeToldIsANote(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(clusters)
		gone  fake.Object
		note  string
	}{
		"no settings": {
			spoil: func(c clusters) { c.east.Remove(fake.Settings("")) },
			gone:  identity,
			note:  "has no ConfigMap antrea-mc-controller-config",
		},
		"settings that are no YAML": {
			spoil: func(c clusters) { c.east.Put(fake.Settings("{")) },
			gone:  labelExport,
			note:  "antrea-mc-controller-config cannot be read",
		},
		"an unknown address type": {
			spoil: func(c clusters) { c.east.Put(fake.Settings(stretched + "\nendpointIPType: NodeIP")) },
			gone:  identity,
			note:  `has endpointIPType "NodeIP"`,
		},
		"no right to the settings": {
			spoil: func(c clusters) { c.east.Refuse("list", "ConfigMap", fake.Forbidden) },
			gone:  identity,
			note:  "labels are not checked for drift",
		},
		"no right to the Tiers": {
			spoil: func(c clusters) { c.east.Refuse("list", "Tier", fake.Forbidden) },
			gone:  policy,
			note:  "rule acnp cannot look for drift",
		},
		"Tiers are not served": {
			spoil: func(c clusters) { c.east.Unserved = []string{"Tier"} },
			gone:  policy,
			note:  "rule acnp cannot look for drift",
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := startHealthy(t, nil, c.gone)
			c.spoil(set)
			sweep := set.driftEngine(true).Once(t.Context())
			fake.Expect(t, sweep, nil, set.east, set.hub)
			assert.Contains(t, fmt.Sprint(sweep.Notes), c.note)
			assert.Empty(t, set.writes())
		})
	}
}

func TestFailedLookForDriftFailsOnlyARepair(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, nil)
		set.east.Refuse("list", "Tier", fake.WebhookDown)
		assert.Empty(t, set.driftEngine(false).Once(t.Context()).Errors)
		assert.Len(t, set.driftEngine(true).Once(t.Context()).Errors, 1)
	})
}

func TestHoldsOnRepairs(t *testing.T) {
	var outdatedPolicies, missingPolicies, renumbered, orphans objects
	for i := range 12 {
		name := fmt.Sprint("n", i)
		imported, label := fake.Import(fake.ACNPKind, "", name).Ruling("ops", ""), fake.AppLabel("shop", name)
		outdatedPolicies = append(outdatedPolicies, imported, fake.ACNP(name))
		missingPolicies = append(missingPolicies, imported)
		renumbered = append(renumbered, fake.LabelImport(label).WithID(20+i), fake.LabelIdentity(label).WithID(40+i))
		orphans = append(orphans, fake.ACNP(name))
	}
	for name, c := range map[string]struct {
		changed        objects
		repaired, held int
	}{
		"changes count towards MassDeletion": {outdatedPolicies, 1, 12},
		"creates do not":                     {missingPolicies, 13, 0},
		"nor do label IDs":                   {renumbered, 13, 0},
		"a hold on imports holds changes": {
			changed:  append(slices.Clone(orphans), editedEndpoints, identity.WithID(3)),
			repaired: 1,
			held:     14,
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := startHealthy(t, c.changed, payPorts)
			if len(c.changed) != 14 {
				reported := set.driftEngine(false).Once(t.Context())
				require.Empty(t, reported.Holds, "drift that is only reported holds nothing")
			}
			sweep := set.driftEngine(true).Once(t.Context())
			got := [2]int{sweep.Summary[report.Repaired], sweep.Summary[report.Held]}
			assert.Equal(t, [2]int{c.repaired, c.held}, got)
			assert.NotEmpty(t, set.hub.Current(payPorts).UID, "nothing holds the creation of an export")
		})
	}
}

func TestLeaderThatWentBackIsNotFollowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, nil, payPorts)
		restore := set.hub.Snapshot()
		set.hub.Put(payPorts, addressesImport.Serving(fake.At("10.3.0.1")...))
		set.east.Put(webEndpoints.Serving(fake.At("10.3.0.1")...))
		for range 50 {
			set.hub.Put(announce)
		}
		controller := set.control(t)
		assert.Empty(t, controller.After(time.Second).Findings)

		restore()
		assert.True(t, controller.After(10*time.Minute).Holding("LeaderRebuilt"))
		assert.Equal(t, []string{"create ResourceExport"}, set.writes())
	})
}

func TestSkippedRuleIsNotRepaired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, nil, policy, webService, webServiceImport)
		engine := set.driftEngine(true)
		engine.SkipRules = []string{"acnp", "service"}
		blocked := webServiceImport.Is("service-import", report.Waiting, "Blocked",
			lacks("Service shop/web")+"; it waits until Service shop/antrea-mc-web is made")
		fake.Expect(t, engine.Once(t.Context()), findings{blocked})
		assert.Empty(t, set.writes())
	})
}

func TestRepairedExports(t *testing.T) {
	fake.Run(t, "a drained one stays drained", func(t *testing.T) {
		set := startHealthy(t, objects{payAddresses.Drained(announce.CreationTimestamp), payService.WithIP("10.1.0.6")})
		set.driftEngine(true).Once(t.Context())
		want := payAddresses.Serving(fake.At("10.1.0.6")...).Drained(announce.CreationTimestamp)
		assert.Equal(t, want.Spec, set.hub.Current(want).Spec)
		assert.Equal(t, want.Annotations, set.hub.Current(want).Annotations)
	})
	fake.Run(t, "the finalizer has the spelling that every leader removes", func(t *testing.T) {
		set := startHealthy(t, objects{eastInfo.Finalized(fake.ExportFinalizer)}, payPorts)
		set.driftEngine(true).Once(t.Context())
		assert.Equal(t, []string{"resourceexport.finalizers.antrea.io"}, set.hub.Current(payPorts).Finalizers)
	})
	fake.Run(t, "a Gateway without a Service CIDR leaves the export's", func(t *testing.T) {
		set := startHealthy(t, objects{gateway.Via("east", "192.0.2.9").Advertising("")})
		set.driftEngine(true).Once(t.Context())
		want := eastInfo.Via("east", "192.0.2.9").Advertising("10.1.0.0/16").Spec
		assert.Equal(t, want, set.hub.Current(eastInfo).Spec)
	})
	fake.Run(t, "of two Services with one export name, the first gets it", func(t *testing.T) {
		var world objects
		for namespace, name := range map[string]string{"a": "b-c", "a-b": "c"} {
			world = append(world,
				fake.New("ServiceExport", namespace, name),
				fake.New("Service", namespace, name).On(80).WithIP("10.1.0.7"),
				fake.ReadySlice(namespace, name, "172.16.0.9"),
			)
		}
		set := startHealthy(t, world)
		set.driftEngine(true).Once(t.Context())
		for _, kind := range []string{"Service", "Endpoints"} {
			assert.Equal(t, "a", set.hub.Current(fake.Export("east", kind, "a", "b-c")).Spec.Namespace)
		}
		assert.Equal(t, 2, set.driftEngine(true).Once(t.Context()).Summary[report.Foreign])
		assert.Len(t, set.writes(), 2)
	})
}

func TestWhatWasRepairedIsCollectedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		made := objects{webService, webServiceImport, webEndpoints, policy}
		set := startHealthy(t, nil, made...)
		set.driftEngine(true).Once(t.Context())
		for _, imported := range (objects{portsImport, addressesImport, policyImport}) {
			set.hub.Remove(imported, fake.ExportBehind(imported))
		}
		set.east.Remove(webService)
		assert.Equal(t, fake.IDs(made[1:]...), fake.Listed(set.driftEngine(false).Once(t.Context()), report.Deleted))
	})
}

func TestRepairDoesNotDeleteTheImportOfWhatItExports(t *testing.T) {
	imported := objects{fake.Service("shop", "pay"), fake.ServiceImport("shop", "pay"), fake.Endpoints("shop", "pay")}
	for name, c := range map[string]struct {
		changed, gone  objects
		repair, spared bool
	}{
		"it is exported again":       {repair: true, spared: true},
		"without --repair":           {},
		"it has no ready endpoint":   {repair: true, gone: objects{paySlice}},
		"the member has no announce": {repair: true, gone: objects{announce}},
		"its ServiceExport is kept":  {repair: true, changed: objects{fake.New("ServiceExport", "shop", "pay").Kept()}},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := startHealthy(t, slices.Concat(imported, c.changed), append(c.gone, payPorts, payAddresses)...)
			sweep := set.driftEngine(c.repair).Once(t.Context())
			if c.spared {
				assert.Equal(t, fake.IDs(imported...), fake.Listed(sweep, report.Waiting))
				assert.Equal(t, []string{"create ResourceExport", "create ResourceExport"}, set.writes())
			} else {
				assert.Equal(t, fake.IDs(imported...), fake.Listed(sweep, report.Deleted))
				assert.Empty(t, set.hub.Writes())
			}
		})
	}
}
