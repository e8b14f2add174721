package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

var leaderSettings = New("v1", "ConfigMap", stateNamespace, "mcgc-leader."+LeaderNamespace, "")

func TestCommandsThatReadJudgeAsTheControllerDoes(t *testing.T) {
	w := newWorld(t)
	w.live(Announce("west", 0), Announce("east", 20*time.Minute), ClusterInfoExport("east"), InfoImport("east"))
	assert.Regexp(t, `(?s)in 23h.*times assume --stale-after=24h`, w.run(0, leader, "status").stdout.String())

	p := w.controller(leader, "--stale-after=30m", "--skip-rules=resource-import")
	w.await("the settings", func() bool { return w.current(leaderSettings) != nil })
	p.stop()
	const byPublishedSettings = `(?s)east +silent +2\dm ago +in \d+m.*` +
		`taken from the controller \(version .*\): --stale-after=30m0s --skip-rules=resource-import`
	assert.Regexp(t, byPublishedSettings, w.run(0, leader, "status").stdout.String())
	assert.Regexp(t, `in [34]\dm`, w.run(0, leader, "status", "--stale-after=1h").stdout.String(), "a flag wins")

	w.ok(leader.Merge(ctx, leaderSettings, `{"data":{"stale-after":"5m"}}`))
	assert.Empty(t, w.once(0, leader).Findings, "a command that writes takes nothing from there")
	w.live(Announce("north", 20*time.Minute))
	held := w.run(3, leader, "status", "--recheck=0").stdout.String()
	assert.Contains(t, held, "--force=FleetSilent --stale-after=5m0s --skip-rules=resource-import")

	w.ok(leader.Merge(ctx, leaderSettings, `{"data":{"stale-after":"-5m"}}`))
	assert.Contains(t, w.run(3, leader, "status").stdout.String(), "are not used: --stale-after must be above zero")
}

func TestAControllerThatMayNotPublishGoesOn(t *testing.T) {
	w := mixedMember(t)
	w.refuse("patch", "configmaps", http.StatusForbidden)
	p := w.controller(member)
	p.awaitLog("Going on without publishing")
	w.awaitClean()
	p.stop()
	assert.Equal(t, 1, strings.Count(p.stderr.String(), "Going on without publishing"))
}

var leaderLease = New("coordination.k8s.io/v1", "Lease", stateNamespace, "mcgc-leader-"+LeaderNamespace, "")

// status runs that command for the cluster's role, and expects exit code 0.
func (w *world) status(cluster *Cluster, flags ...string) string {
	w.t.Helper()
	return w.run(0, cluster, append([]string{"status", roleOf(cluster), "--recheck=0"}, flags...)...).stdout.String()
}

// backdateLease makes the Lease look as if its last write were that old. An empty holder has released it.
func (w *world) backdateLease(holder string, age time.Duration) {
	renewed := time.Now().Add(-age).UTC().Format(metav1.RFC3339Micro)
	const patch = `{"spec":{"holderIdentity":%q,"renewTime":%q}}`
	w.ok(leader.Merge(ctx, leaderLease, fmt.Sprintf(patch, holder, renewed)))
}

func TestStatusPromisesNothingForADeadController(t *testing.T) {
	const promise = `east +silent +2\dm ago +in \d+m`
	w := newWorld(t)
	w.live(Announce("west", 0), Announce("east", 20*time.Minute), ClusterInfoExport("east"), InfoImport("east"))
	p := w.controller(leader, append(w.install(leader, "leader"), "--stale-after=1h")...)
	w.await("the settings", func() bool { return w.current(leaderSettings) != nil })
	assert.Regexp(t, promise, w.status(leader))
	assert.Contains(t, w.status(leader, "-o=json"), `"state": "running"`)

	p.stop()
	assert.NotContains(t, p.stderr.String(), "forbidden")
	assert.Equal(t, "mcgc", w.all(leader, leases)[0].GetManagedFields()[0].Manager, "readers go by this entry's time")
	assert.Contains(t, w.status(leader), "another replica may be about to take it")

	w.backdateLease("", 10*time.Minute)
	assert.Regexp(t, `(?s)ago +controller down.*ControllerDown: .* its Lease was released \w+ ago`, w.status(leader))
	assert.Regexp(t, `(?s)"reason": "ControllerDown".*"evictionInSeconds"`, w.status(leader, "-o=json"))

	w.backdateLease("killed", 10*time.Minute)
	w.refuse("get", "leases", http.StatusForbidden)
	assert.Contains(t, w.status(leader), "its Lease ran out", "the right to list will do")

	w.intercept(func(call *Call) {
		if call.Resource == "leases" {
			call.Fail(http.StatusForbidden)
		}
	})
	assert.Regexp(t, promise, w.status(leader), "without the Lease, a fresh report counts")
	w.setClock(leader, 10*time.Minute)
	assert.Regexp(t, `is down: its last report is \w+ old`, w.status(leader))
}

func TestStatusOfAControllerWithoutALease(t *testing.T) {
	w := newWorld(t)
	w.ok(leader.Add(ctx, leaderLease.DeepCopy()))
	w.backdateLease("an earlier controller", time.Hour)
	w.intercept(func(call *Call) {
		if call.Resource == "resourceimports" {
			call.Fail(http.StatusForbidden)
		}
	})
	p := w.controller(leader)
	w.await("its error", func() bool {
		settings := w.current(leaderSettings)
		return settings != nil && strings.Contains(settings.GetAnnotations()["mcgc/status"], "failingSince")
	})
	p.stop()
	w.intercept(func(*Call) {})
	assert.Contains(t, w.status(leader, "-o=json"), `"state": "running"`, "neither that Lease nor a blip counts")

	w.setClock(leader, 2*time.Minute)
	assert.Regexp(t, `ControllerFailing: .* its sweeps have failed for \w+: .*resourceimports`, w.status(leader))
}

func TestStatusOfAControllerThatPublishesNoStatus(t *testing.T) {
	w := newWorld(t)
	w.kubectl(leader, "-n", stateNamespace, "create", "-f", Path("internal/state/published/testdata/settings-only.yaml"))
	assert.Regexp(t, `(?s)--stale-after=30m0s.*not known whether the controller runs`, w.status(leader))

	w.ok(leader.Add(ctx, leaderLease.DeepCopy()))
	w.backdateLease("killed", time.Hour)
	assert.Contains(t, w.status(leader), "ControllerDown")
}
