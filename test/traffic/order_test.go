//go:build traffic

package traffic

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/nodes"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// drainWest gives the order, and returns a stream to the Service that starts once only east answers.
func (w *world) drainWest(t *testing.T, service string) *stream {
	t.Helper()
	w.Leader.Shell(0, "mcgc drain west")
	w.awaitAddresses(service, podAddresses(t, w.East, service))
	trial := w.send(t, service)
	trial.awaitAnswersFrom("east")
	trial.stop()
	return w.send(t, service)
}

// undrainWest ends the order, and waits until the Service has the present Pods of both members.
func (w *world) undrainWest(t *testing.T, service string) {
	t.Helper()
	w.Leader.Shell(0, "mcgc undrain west")
	w.awaitServed(t, service)
}

// roll replaces a member's Pods of web by rolling updates, and checks that Antrea has rewritten their export.
func (w *world) roll(t *testing.T, member *clusterset.Member) {
	t.Helper()
	const updates = 3
	before := w.exportOf(member, "web")
	for update := range updates {
		member.Shell(0, fmt.Sprintf("kubectl -n shop set env deployment/web UPDATE=%d", update))
		w.awaitRollout(t, member.Site, shop, "web")
		w.awaitExported(t, member, "web")
	}
	after := w.exportOf(member, "web")
	assert.Equal(t, before.GetUID(), after.GetUID(), "some Pod was ready all along")
	assert.GreaterOrEqual(t, after.GetGeneration(), before.GetGeneration()+updates)
}

// awaitExported waits until the member's export has the address of each of its present Pods, ready or not.
func (w *world) awaitExported(t *testing.T, member *clusterset.Member, service string) {
	t.Helper()
	for _, address := range podAddresses(t, member, service) {
		w.Await("the export of "+address, func() bool {
			return strings.Contains(sandbox.JSON(w.exportOf(member, service), "spec"), strconv.Quote(address))
		})
	}
}

// The chart's admission policy keeps the export drained through each of Antrea's rewrites.
func (w *world) testDrainedPodsRoll(t *testing.T) {
	eastBefore := w.exportOf(w.East, "web")
	client := w.drainWest(t, "web")
	w.roll(t, w.West)
	client.awaitMore(runLength)

	sent := client.stop()
	t.Log(sent)
	assertServedBy(t, sent, "east")
	assert.Equal(t, eastBefore, w.exportOf(w.East, "web"), "the cover's export stays untouched")
	w.undrainWest(t, "web")
}

// Antrea deletes the export of a Service that has no ready Pod, and makes it anew. No admission policy can keep
// that drained, so west may answer until mcgc has patched it. The test logs how often.
func (w *world) testOnlyPodIsReplaced(t *testing.T) {
	w.serve("single", 1)
	w.awaitServed(t, "single")
	eastBefore := w.exportOf(w.East, "single")
	client := w.drainWest(t, "single")

	const replacements = 3
	for range replacements {
		w.West.Shell(0, "kubectl -n shop scale deployment single --replicas=0")
		w.Leader.AwaitAbsent(sandbox.Export("west", "Endpoints", shop, "single"))
		w.West.Shell(0, "kubectl -n shop scale deployment single --replicas=1")
		w.awaitRollout(t, w.West.Site, shop, "single")
		w.awaitExported(t, w.West, "single")
		client.awaitAnswersFrom("east")
	}

	sent := client.stop()
	t.Logf("the export was made anew %d times; %s", replacements, sent)
	assert.Zero(t, len(sent.failed()), sent.String())
	assert.Contains(t, w.exportOf(w.West, "single").GetAnnotations(), "mcgc/drained-by-order")
	assert.Equal(t, eastBefore, w.exportOf(w.East, "single"), "the cover's export stays untouched")
	w.undrainWest(t, "single")
}

func (w *world) testCoverRolls(t *testing.T) {
	client := w.drainWest(t, "web")
	drained := w.exportOf(w.West, "web")
	w.roll(t, w.East)
	client.awaitMore(runLength)

	sent := client.stop()
	t.Log(sent)
	assertServedBy(t, sent, "east")
	assert.Equal(t, drained, w.exportOf(w.West, "web"), "west's export stays untouched")
	w.undrainWest(t, "web")
}

// To a proxy, an address that is both ready and not ready is not ready. So to drain west's export of this
// Service would take it down on every member.
func (w *world) testSharedAddress(t *testing.T) {
	w.exportOutsideHost(t, "database")
	eastBefore := w.exportOf(w.East, "database")
	westBefore := w.exportOf(w.West, "database")
	client := w.send(t, "database")
	client.awaitAnswersFrom("database")

	ordered := time.Now()
	w.drainWest(t, "web").stop() // That web is drained shows that the order has taken effect.
	client.awaitMore(runLength)

	assertServedBy(t, client.stop().since(ordered), "database")
	var report sandbox.Report
	require.NoError(t, json.Unmarshal([]byte(w.Leader.Shell(0, "mcgc drain west -o json")), &report))
	assert.Equal(t, "NotCovered", report.On(westBefore).Reason)
	assert.Equal(t, westBefore, w.exportOf(w.West, "database"))
	assert.Equal(t, eastBefore, w.exportOf(w.East, "database"))
	w.undrainWest(t, "web")
}

// exportOutsideHost starts a server outside all clusters, and has both members export a Service for it.
func (w *world) exportOutsideHost(t *testing.T, name string) {
	t.Helper()
	host, err := nodes.StartHost(name)
	require.NoError(t, err)
	t.Cleanup(host.Stop)
	require.NoError(t, host.Launch(host.Command(built("workload"), name), os.Stderr))

	endpoint := fmt.Sprintf("{endpoints: [{addresses: [%s], conditions: {ready: true}}], ports: [{port: 8080}]}",
		host.Address)
	for _, member := range w.members() {
		member.Create(
			sandbox.PlainService(shop, name),
			sandbox.With(sandbox.ReadySlice(shop, name), endpoint),
			sandbox.ServiceExport(shop, name),
		)
	}
	w.Await("the import to have both exports", func() bool {
		imported := w.Leader.Find(sandbox.Import("Endpoints", shop, name))
		return strings.Count(sandbox.JSON(imported, "spec"), host.Address) == 2
	})
}
