//go:build traffic

package traffic

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	// defaultDrainAfter is the silence after which mcgc drains a member, if nothing else is set.
	defaultDrainAfter = 30 * time.Second
	// drainTime is how long a drain may take to reach east's proxy. The stand-in alone takes up to 2 s of that,
	// kube-proxy 1 s, and a heartbeat's time is rounded down to the second.
	drainTime = 8 * time.Second
)

func (w *world) testDeath(t *testing.T) {
	westBefore := w.exportOf(w.West, "web")
	eastBefore := w.exportOf(w.East, "web")
	imported := w.East.Find(sandbox.Service(shop, "web"))
	client := w.send(t, "web")
	assertServedBy(t, client.awaitMore(runLength), "east", "west")

	died := time.Now()
	w.West.Kill()
	time.Sleep(defaultDrainAfter) // A heartbeat that was under way has landed by then.
	lastHeartbeat, err := time.Parse(time.RFC3339, w.West.Heartbeat())
	require.NoError(t, err)
	deadline := lastHeartbeat.Add(defaultDrainAfter + drainTime)
	time.Sleep(time.Until(deadline))
	client.awaitMore(50)

	whileDead := client.ended().since(died)
	failed := whileDead.failed()
	require.NotEmpty(t, failed, "west must have died for its clients too")
	t.Logf("the last failed request was sent %.1f s after west's last heartbeat; %s",
		failed[len(failed)-1].sent.Sub(lastHeartbeat).Seconds(), whileDead)
	assertServedBy(t, whileDead.since(deadline), "east")

	w.West.Revive()
	client.awaitAnswersFrom("east", "west")
	afterwards := client.awaitMore(100)
	assert.InDelta(t, 0.5, float64(len(afterwards.answeredBy("west")))/float64(len(afterwards)), 0.25,
		"west has half of the Pods; %s", afterwards)
	assertServedBy(t, client.stop().since(deadline), "east", "west")

	assert.Equal(t, sandbox.JSON(westBefore, "spec"), sandbox.JSON(w.exportOf(w.West, "web"), "spec"))
	assert.Equal(t, eastBefore, w.exportOf(w.East, "web"), "the cover's export stays untouched")
	assert.Equal(t, imported.GetUID(), w.East.Find(imported).GetUID(), "the Service keeps its ClusterIP")
}

// Without the leader role, only west's own mcgc can end the drain.
func (w *world) testLeaderRoleIsRemoved(t *testing.T) {
	westBefore := w.exportOf(w.West, "web")
	eastBefore := w.exportOf(w.East, "web")
	w.West.Kill()
	w.awaitAddresses("web", podAddresses(t, w.East, "web"))
	w.uninstall(t, w.Leader)
	client := w.send(t, "web")
	client.awaitAnswersFrom("east")

	returned := time.Now()
	lastHeartbeat := w.West.Heartbeat()
	w.West.Revive()
	w.Await("west to be heard", func() bool { return w.West.Heartbeat() != lastHeartbeat })
	heard := time.Now()
	client.awaitAnswersFrom("east", "west")
	firstAnswer := client.ended().answeredBy("west")[0]
	t.Logf("west answered %.1f s after it was heard", firstAnswer.ended.Sub(heard).Seconds())
	assert.Contains(t, w.mcgcOn(w.West.Site, readmeNamespace).log(t), `"Undrained"`)
	assert.Equal(t, sandbox.JSON(westBefore, "spec"), sandbox.JSON(w.exportOf(w.West, "web"), "spec"))
	assert.Equal(t, eastBefore, w.exportOf(w.East, "web"), "the cover's export stays untouched")

	w.East.Shell(0, "kubectl -n shop scale deployment web --replicas=0")
	client.awaitAnswersFrom("west")
	w.East.Shell(0, "kubectl -n shop wait pods -l app=web --for=delete --timeout=2m")
	assertServedBy(t, client.awaitMore(runLength), "west")
	t.Log("since west returned,", client.stop().since(returned))

	w.East.Shell(0, "kubectl -n shop scale deployment web --replicas=2")
	w.installByReadme(t, w.Leader)
	w.awaitServed(t, "web")
}
