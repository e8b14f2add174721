package antrea

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

var errorLine = regexp.MustCompile(`(?m)^E\d{4} .*$`)

func TestMemberLogsAnOutageOnce(t *testing.T) {
	set := start(t)
	west := set.West.StartMcgc()
	set.West.CutOff()
	west.AwaitMetric(0, "mcgc_leader_reachable")
	time.Sleep(40 * time.Second)
	set.West.Reconnect()
	west.AwaitLog("Sweeps are complete again")
	west.Terminate()

	log := west.Log.String()
	assert.Len(t, errorLine.FindAllString(log, -1), 1)
	assert.Equal(t, 1, strings.Count(log, "Sweeps are complete again"))
	assert.LessOrEqual(t, strings.Count(log, "cannot reach"), 2, "the error, and the problem that the checks find")
	assertDeletedNothing(t, west)
}

func TestOutageOfTheLeaderEvictsNobody(t *testing.T) {
	set := start(t)
	const staleAfter = "--stale-after=50s"
	first := set.Leader.StartMcgc(staleAfter)
	announce := set.Leader.Find(sandbox.NewAnnounce("west"))
	set.West.CutOff()
	assert.NoError(t, set.Leader.WhileDown(func() {
		first.AwaitLog("leader election lost")
		first.Terminate()
		time.Sleep(45 * time.Second)
	}))

	// With FleetSilent off, only what the first controller has published can spare the slow member.
	second := set.Leader.StartMcgc(staleAfter, "--max-delete-percent=100")
	second.AwaitLog("get a full --stale-after")
	time.Sleep(5 * time.Second) // that is over its grace
	set.West.Reconnect()
	set.West.AwaitHeartbeat()
	awaitWhole(set)
	assert.Equal(t, announce.GetUID(), set.Leader.Find(announce).GetUID())
	assertDeletedNothing(t, second)
}
