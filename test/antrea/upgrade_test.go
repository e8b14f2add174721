package antrea

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// TestNewToken follows the upgrade to v2.7. West follows it to the end, and
// east stops short of the restart.
func TestNewToken(t *testing.T) {
	set := start(t)
	steps := set.Runbook("Upgrade Antrea to v2.7")
	leader := set.Leader.StartMcgc(staleAfter, "--keep-members=east,west")
	east := set.East.StartMcgc()
	west := set.West.StartMcgc()
	before := set.East.Inventory()
	assert.Regexp(t, `east +protected`, set.Leader.Shell(0, steps[0]))

	set.East.Shell(0, `sed -i 's/\[leader-token\]/[leader-token, member-token]/' `+
		`manifests/member/token/kustomization.yaml`)
	set.East.IssueToken("member-token")
	set.West.IssueToken("member-token")
	set.East.Shell(0, steps[1])
	set.West.Shell(0, steps[1])
	set.East.UseToken("member-token")
	set.West.UseToken("member-token")
	set.West.Shell(0, steps[2])

	if set.East.Stalls() {
		east.AwaitMetric(1, "mcgc_heartbeat_stopped")
		east.AwaitLog("HeartbeatStopped")
		assert.Zero(t, west.Metric("mcgc_heartbeat_stopped"))
		status := set.Leader.Status(staleAfter, "--keep-members=east")
		assert.Equal(t, "protected Keep", status.Verdict(sandbox.NewAnnounce("east")))
		warnings := set.East.Status().Warnings
		require.Len(t, warnings, 1)
		assert.Contains(t, set.East.Shell(0, "mcgc status --role=member"), warnings[0].Remedy[0])
		set.East.Shell(0, strings.Join(warnings[0].Remedy, "\n"))
	}
	set.East.AwaitHeartbeat()
	set.West.AwaitHeartbeat()
	east.AwaitMetric(0, "mcgc_heartbeat_stopped")
	awaitAllClear(set)
	set.Shell(0, steps[3])
	assert.Subset(t, set.East.Inventory(), before)
	assertDeletedNothing(t, leader, east, west)
	assert.NotContains(t, east.Log.String()+west.Log.String(), "forbidden")
}
