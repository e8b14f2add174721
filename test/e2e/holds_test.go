package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// passHold checks that the hold stops every delete, and that the command which
// it gives goes on.
func (w *world) passHold(hold string, cluster *Cluster, flags ...string) {
	w.t.Helper()
	held := w.once(3, cluster, flags...)
	require.Equal(w.t, []string{hold}, held.HoldNames())
	assert.Equal(w.t, w.garbageNames(), held.With("held"))
	w.checkUntouched()

	w.run(0, cluster, append(strings.Fields(held.Holds[0].Command)[1:], "--grace=0s")...)
	w.checkClean()
}

func TestNoClusterSetHold(t *testing.T) {
	w := newWorld(t)
	w.live(PlainService("a", "mine"), ServiceExport("a", "mine"), kept(Policy("wanted")))
	w.garbage(slices.Concat(
		localsOf("a", "web"),
		several(12, Policy),
		[]Object{Gateway("node"), ClusterInfoImport("west")},
	)...)
	assert.NotContains(t, w.run(3, member, "status", "--role=member", "--recheck=0").stdout.String(), "not reachable")
	w.passHold("NoClusterSet", member)
	assert.Empty(t, w.requests(func(call *Call) bool { return call.Cluster == leader }))
}

func TestClusterSetInAnotherNamespaceIsRefusedEvenWithForce(t *testing.T) {
	w := newMember(t)
	w.live(localsOf("a", "web")...)
	assert.Contains(t, w.once(1, member, "-n=a", "--force").Errors[0].Message, "pass -n kube-system")
	w.live(ClusterInfoExport("east"), Gateway("node"))
	refused := w.once(1, member, "-n=a", "--leader-kubeconfig="+w.kubeconfigs[leader], "--cluster-id=east")
	assert.Contains(t, refused.Errors[0].Message, "pass -n kube-system")
}

func TestEmptyLeaderHold(t *testing.T) {
	w := newMember(t)
	w.live(PolicyImport("lockdown"), Policy("lockdown"))
	w.garbage(append(localsOf("a", "web"), Policy("old"))...)
	w.passHold("EmptyLeader", member)

	w.garbage(localsOf("a", "last")...)
	w.once(0, member)
	w.checkClean()
}

func TestMassDeletionHold(t *testing.T) {
	w := newMember(t)
	w.live(append(importedWeb(), PolicyImport("lockdown"), Policy("lockdown"))...)
	w.garbage(several(10, Policy)...)
	w.once(3, member, "--force=EmptyLeader")
	w.passHold("MassDeletion", member)
}

func TestFleetSilentHold(t *testing.T) {
	w := newWorld(t)
	w.live(Announce("west", 0))
	w.garbage(Announce("east", time.Hour), Announce("north", time.Hour+time.Minute), ClusterInfoExport("east"))
	w.passHold("FleetSilent", leader, "--stale-after=5m")
}

func TestHoldLiftsByItself(t *testing.T) {
	w := newMember(t)
	w.garbage(append(localsOf("a", "old"), Policy("old"))...)
	p := w.controller(member)
	p.awaitMetric(1, "mcgc_hold", "EmptyLeader")
	w.checkUntouched()

	w.live(InfoImport("west"))
	w.awaitClean()
	p.awaitMetric(0, "mcgc_hold", "EmptyLeader")
	p.stop()
	assert.Equal(t, []string{"EmptyLeader", "Swept"}, w.eventReasons(member))
}
