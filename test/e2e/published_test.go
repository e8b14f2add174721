package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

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
	assert.Regexp(t, `(?s)east +silent +2\dm ago +in \d+m.*taken from the controller \(version .*\): --stale-after=30m0s --skip-rules=resource-import`,
		w.run(0, leader, "status").stdout.String())
	assert.Regexp(t, `in [34]\dm`, w.run(0, leader, "status", "--stale-after=1h").stdout.String(), "a flag wins")

	w.ok(leader.Merge(ctx, leaderSettings, `{"data":{"stale-after":"5m"}}`))
	assert.Empty(t, w.once(0, leader).Findings, "a command that writes takes nothing from there")
	w.live(Announce("north", 20*time.Minute))
	assert.Contains(t, w.run(3, leader, "status", "--recheck=0").stdout.String(), "--force=FleetSilent --stale-after=5m0s --skip-rules=resource-import")

	w.ok(leader.Merge(ctx, leaderSettings, `{"data":{"stale-after":"-5m"}}`))
	assert.Contains(t, w.run(3, leader, "status").stdout.String(), "are not used: --stale-after must be above zero")
}

func TestAControllerThatMayNotPublishGoesOn(t *testing.T) {
	w := mixedMember(t)
	w.refuse("patch", "configmaps", http.StatusForbidden)
	p := w.controller(member)
	p.awaitLog("Going on without publishing")
	w.awaitClean()
}
