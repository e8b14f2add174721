package check_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func (w *world) losePolicyChange() {
	imported := fake.Import(fake.ACNPKind, "", "deny").Ruling("ops", `[{"action":"Allow"}]`).Written(time.Hour, "")
	w.hub.Put(imported, fake.ExportBehind(imported))
	for _, server := range w.members {
		server.Put(fake.New("Tier", "", "ops"), fake.ACNP("deny").Ruling("ops", `[{"action":"Allow"}]`))
	}
	w.members["west"].Put(fake.ACNP("deny").Ruling("ops", `[{"action":"Drop"}]`).Written(time.Minute, ""))
}

func remedyOf(result *check.Result, reason string) string {
	for _, problem := range result.Problems {
		if problem.Reason == reason {
			return problem.Remedy
		}
	}
	return ""
}

func TestRemediesSavePoliciesFirst(t *testing.T) {
	const saves = `saved=policies-\w+-.* && recover \w+ >> "\$saved" &&\n  `
	stall := func(w *world) { w.hub.Put(fake.Heard("west", 2*time.Minute)) }
	for name, c := range map[string]struct {
		spoil          func(*world)
		reason, remedy string
	}{
		"a restart that costs nothing": {stall, checks.HeartbeatStopped, `^kubectl --context=west .* delete pod`},
		"a restart that deletes a kept policy": {
			func(w *world) {
				stall(w)
				w.members["west"].Put(fake.ACNP("mine").Kept())
			},
			checks.HeartbeatStopped,
			`^# On west, this has Antrea delete or overwrite policy mine.*\n` +
				saves + `kubectl .* delete pod`,
		},
		"a restart that deletes a kept Service": {
			func(w *world) {
				stall(w)
				w.members["west"].Put(fake.Service("shop", "mine").Kept())
			},
			checks.HeartbeatStopped, `^# .* 1 object that mcgc holds or keeps.\nkubectl`,
		},
		"a repair, which deletes no policy": {
			func(w *world) {
				w.members["west"].Put(fake.ACNP("old"))
				w.members["west"].Remove(fake.Endpoints("shop", "web"))
			},
			checks.Missing, `^repair west$`,
		},
		"the delete of a policy's import": {
			func(w *world) { w.hub.Put(fake.Import(fake.ACNPKind, "", "old")) },
			"PolicyWithoutExport", `# This deletes policy old.*\n` + saves + `sweep hub --force=PolicyWithoutExport$`,
		},
		"a hold that is forced": {
			func(w *world) {
				for i := range 12 {
					w.members["west"].Put(fake.ACNP(fmt.Sprint("old", i)))
				}
			},
			"MassDeletion", saves + `sweep west --force=MassDeletion$`,
		},
		"a leader that is behind": {
			spoil:  (*world).losePolicyChange,
			reason: member.LeaderBehind,
			remedy: saves + `if .* kubectl --context=hub .* apply`,
		},
		"a leader that may be behind is not written to": {
			func(w *world) {
				w.losePolicyChange()
				w.hub.Kubernetes = "v1.24.3"
			},
			member.LeaderBehind, saves + `cat "\$saved"\n# .* apply .*\n# .*--force=LeaderBehind$`,
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			w := newWorld(t, "east", "west")
			w.serve("web", "east")
			c.spoil(w)
			assert.Regexp(t, c.remedy, remedyOf(w.check(t.Context()), c.reason))
		})
	}
}

func TestProblemsAreInAnOrderThatIsSafeToPaste(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "east", "west")
		w.serve("web", "east", "west")
		w.losePolicyChange()
		w.hub.Put(fake.Heard("north", 2*time.Minute))
		w.hub.Remove(fake.Export("west", "Service", "shop", "web"))
		w.members["east"].Remove(fake.Endpoints("shop", "web"))
		w.members["east"].Put(fake.ClusterInfoImport("south"))

		var order []string
		for _, problem := range w.check(t.Context()).Problems {
			order = append(order, problem.Reason+" "+problem.Cluster)
		}
		assert.Equal(t, []string{
			"LeaderBehind west", "MemberSilent north", "NoGateway east", "NoGateway west",
			"Missing west", "Missing east", "Stale east", "NoGateway north",
		}, order)
	})
}

func TestServiceCIDRsMayOverlapWherePodsAreExported(t *testing.T) {
	const podIP = "endpointIPType: PodIP"
	gatewayIPs := map[string]string{"east": "192.0.2.1", "west": "192.0.2.2"}
	for name, c := range map[string]struct {
		settings, exported string
		overlaps           bool
	}{
		"ClusterIP":                    {"", "10.0.0.1", true},
		"PodIP":                        {podIP, "172.16.0.1", false},
		"PodIP, but not yet in effect": {podIP, "10.0.0.1", true},
	} {
		fake.Run(t, name, func(t *testing.T) {
			w := newWorld(t, "east", "west")
			w.serve("web", "east")
			w.hub.Put(fake.Export("east", "Endpoints", "shop", "web").Serving(fake.At(c.exported)...))
			for id, server := range w.members {
				server.Put(fake.Settings(c.settings))
				for _, info := range []fake.Object{fake.ClusterInfoExport(id), fake.ClusterInfoResourceImport(id)} {
					w.hub.Put(info.Via(id, gatewayIPs[id]).Advertising("10.0.0.0/16"))
				}
			}
			assert.Equal(t, c.overlaps, remedyOf(w.check(t.Context()), checks.CIDROverlap) != "")
		})
	}
}
