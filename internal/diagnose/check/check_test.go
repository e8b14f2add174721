package check_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestEachProblemIsToldOnceByItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*world)
		want  []string
	}{
		"nothing is wrong": {spoil: func(*world) {}},
		"a Service is gone, and its ServiceImport has lost the address": {
			func(w *world) { w.members["west"].Remove(fake.Service("shop", "web"), fake.Endpoints("shop", "web")) },
			[]string{
				"Missing on west: Service shop/antrea-mc-web is missing: " +
					"the leader has a ResourceImport for Service shop/web, but it is not here (and 1 more object)",
			},
		},
		"many objects of one kind are stale": {
			func(w *world) {
				w.members["west"].Put(fake.ClusterInfoImport("north"), fake.ClusterInfoImport("south"))
			},
			[]string{
				"Stale on west: ClusterInfoImport kube-system/north-clusterinfo is stale: " +
					"the leader has no ResourceImport for ClusterInfo north-clusterinfo (and 1 more object)",
			},
		},
		"a conflict does not count as a merge that is pending": {
			func(w *world) {
				w.members["west"].Put(
					fake.New("ServiceExport", "shop", "web"),
					fake.New("Service", "shop", "web").On(81).WithIP("10.0.0.2"),
					fake.ReadySlice("shop", "web", "172.16.0.2"),
				)
				endpoints := fake.At("10.0.0.2")
				endpoints[0].Ports[0].Port = 81
				w.hub.Put(
					fake.Export("west", "Service", "shop", "web").On(81).Conflicted(),
					fake.Export("west", "Endpoints", "shop", "web").Serving(endpoints...),
				)
			},
			[]string{
				"ExportConflict on west: west exports Service shop/web with port 81, " +
					"but the ClusterSet has 80 from east",
			},
		},
		"the leader's controller is down, which silences every member": {
			func(w *world) {
				w.hub.Remove(fake.Import("ServiceImport", "shop", "web"), fake.Import("Endpoints", "shop", "web"))
				w.hub.Put(fake.Heard("east", 2*time.Minute), fake.Heard("west", 2*time.Minute))
			},
			[]string{
				"ImportPending on hub: Antrea's leader controller is down, or has missed something: " +
					"it has not merged the export of the endpoints of shop/web (and 1 more export)",
			},
		},
		"a member that has stalled falls behind": {
			func(w *world) {
				w.hub.Put(fake.Heard("west", 2*time.Minute))
				w.members["west"].Put(
					fake.ACNP("revoked"),
					fake.Endpoints("shop", "web").Serving(fake.At("10.9.9.9")...),
				)
			},
			[]string{
				"HeartbeatStopped on west: the leader has not heard west for 2m, and its eviction is due in 3m; " +
					"the cluster lives, so its antrea-mc-controller is down, " +
					"or has stalled as it does when the ClusterSet's leader or Secret is edited; " +
					"it has fallen behind on 2 objects",
			},
		},
		"a member without a context is silent": {
			func(w *world) { w.hub.Put(fake.Heard("north", 2*time.Minute)) },
			[]string{"MemberSilent on north: the leader has not heard north for 2m, and its eviction is due in 3m"},
		},
		"a member's clock is off": {
			func(w *world) { w.hub.Put(fake.Announce("west").Stamped(time.Hour).Recorded(0)) },
			[]string{"ClockSkew on west"},
		},
		"a member is heard, and still drained": {
			func(w *world) {
				export := w.hub.Current(fake.Export("east", "Endpoints", "shop", "web"))
				w.hub.Put(export.Drained(metav1.NewTime(fake.Ago(time.Hour))))
				drained := fake.Subset{NotReady: fake.At("10.0.0.1")[0].Ready, Ports: fake.At("")[0].Ports}
				w.hub.Put(fake.Import("Endpoints", "shop", "web").Serving(drained))
				for _, server := range w.members {
					server.Put(fake.Endpoints("shop", "web").Serving(drained))
				}
			},
			[]string{
				"DrainStuck on east: east still gets no traffic for Service shop/web, " +
					"though member east is heard again",
			},
		},
		"the leader has lost a change of a policy, and a policy": {
			func(w *world) {
				w.losePolicyChange()
				w.members["west"].Put(fake.ACNP("later"))
			},
			[]string{"LeaderBehind on west: on west: this member has a later version of policy deny"},
		},
		"an object is stuck": {
			func(w *world) {
				w.members["west"].Put(fake.ACNP("old").Finalized("example.com/hold").Terminating(time.Hour))
			},
			[]string{"Stuck on west"},
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			w := newWorld(t, "east", "west")
			w.serve("web", "east")
			c.spoil(w)
			result := w.check(t.Context())

			got := causes(result)
			require.Len(t, got, len(c.want), "%q", got)
			for i := range got {
				assert.Contains(t, got[i], c.want[i])
			}
			for _, problem := range result.Problems {
				assert.NotEmpty(t, problem.Remedy, problem.Reason)
			}
			assert.Empty(t, append(w.hub.Writes(), w.members["west"].Writes()...))
		})
	}
}

func TestAnExportThatKeepsChangingIsNotPending(t *testing.T) {
	for moves, want := range map[bool]int{true: 0, false: 1} {
		fake.Run(t, fmt.Sprint(moves), func(t *testing.T) {
			w := newWorld(t, "east")
			export := fake.Export("north", "AntreaClusterNetworkPolicy", "", "new")
			export.Spec.ClusterID = ""
			export.Spec.Policy = &fake.Spec{}
			export.Spec.Policy.Tier = "securityops"
			w.hub.Put(export)
			surveyed := w.begin(t.Context())
			surveyed.Look(t.Context())
			first := check.Run(surveyed, nil)
			require.True(t, first.Unsettled())
			if moves {
				w.hub.Put(export.Labelled("again", "true"))
			}
			surveyed.Look(t.Context())
			assert.Len(t, causes(check.Run(surveyed, first)), want)
		})
	}
}

// BenchmarkCheck is a whole check, on clusters in memory, of 500 Services that each member imports and
// of which each exports 50. Ten times the members may take at most twelve times as long.
func BenchmarkCheck(b *testing.B) {
	for _, members := range []int{10, 100} {
		b.Run(fmt.Sprint("members=", members), func(b *testing.B) {
			ids := make([]string, members)
			for i := range ids {
				ids[i] = fmt.Sprint("m", i)
			}
			w := newWorld(b, ids...)
			for i := range 500 {
				w.serve(fmt.Sprint("app", i), ids[i%10*members/10:(i%10+1)*members/10]...)
			}
			var result *check.Result
			for b.Loop() {
				w.beat(ids)
				surveyed := w.begin(b.Context())
				surveyed.Look(b.Context())
				result = check.Run(surveyed, nil)
			}
			require.Empty(b, causes(result))
		})
	}
}

func (w *world) beat(ids []string) {
	for _, id := range ids {
		w.hub.Put(fake.Heard(id, fake.Epoch.Sub(w.hub.Time())))
	}
}
