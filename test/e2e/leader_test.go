package e2e

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

const fiveMinutes = "--stale-after=5m"

// skipImports is for a test that lists all findings, and has no Antrea to import its exports.
const skipImports = "--skip-rules=resource-import"

func TestOnlyTheSilentMembersObjectsGo(t *testing.T) {
	w := newWorld(t)
	w.live(append(exportsOf("east-1", "a", "web"),
		Announce("east-1", time.Minute),
		NewAnnounce("new"),
		PolicyExport("", "lockdown"),
	)...)
	announce := Announce("east", time.Hour)
	w.garbage(append(exportsOf("east", "a", "web"),
		announce,
		ClusterInfoExport("east"),
		LabelExport("east", Label("a", "")),
		Export("east", "Service", "1-b", "web"),
	)...)

	assert.Empty(t, w.once(0, leader, skipImports).Findings, "the default is 24 h")
	assert.Equal(t, w.garbageNames(), w.once(0, leader, fiveMinutes, "--dry-run").With("would-delete"))
	assert.Empty(t, w.requests((*Call).Writes))

	swept := w.once(0, leader, fiveMinutes, "--concurrency=1")
	assert.Equal(t, w.garbageNames(), swept.With("deleted"))
	assert.Equal(t, "deleted MemberSilent", swept.Verdict(announce))
	w.checkClean()
	assert.Nil(t, w.current(announce), "its finalizer is removed")

	writes := w.requests(changes)
	firstWrites := []string{"create configmaps", "delete memberclusterannounces member-announce-from-east"}
	assert.Equal(t, firstWrites, writes[:2])
	assert.Equal(t, "patch memberclusterannounces member-announce-from-east", writes[len(writes)-1])
}

// nextSecond waits for the servers' timestamps, which have whole seconds, to move.
func nextSecond() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1100 * time.Millisecond)))
}

func TestMemberWithASlowClockStays(t *testing.T) {
	w := newWorld(t)
	announce := Announce("east", 48*time.Hour)
	w.live(announce)
	nextSecond()
	w.ok(leader.Touch(ctx, announce, time.Now().Add(-48*time.Hour)))
	beat := func(ctx context.Context) { _ = leader.Touch(ctx, NewAnnounce("east"), time.Now().Add(-48*time.Hour)) }
	go wait.UntilWithContext(t.Context(), beat, 5*time.Second)

	swept := w.once(0, leader, fiveMinutes)
	assert.Empty(t, swept.With("deleted"))
	if w.leaderRecordsHeartbeats() {
		assert.Equal(t, "live ClockSkew", swept.Verdict(announce))
	}
}

// leaderRecordsHeartbeats is false before Kubernetes 1.25, where a run watches a silence before it acts.
func (w *world) leaderRecordsHeartbeats() bool {
	release, err := discovery.NewDiscoveryClientForConfigOrDie(leader.Config).ServerVersion()
	require.NoError(w.t, err)
	return version.MustParse(release.GitVersion).AtLeast(version.MajorMinor(1, 25))
}

func TestHeartbeatBetweenLookAndDeleteSparesTheMember(t *testing.T) {
	for _, request := range [][2]string{
		{"watch", "memberclusterannounces"},
		{"create", "configmaps"},
		{"delete", "memberclusterannounces"},
	} {
		t.Run(request[0]+" "+request[1], func(t *testing.T) {
			w := newWorld(t)
			announce := Announce("east", time.Hour)
			w.live(append(exportsOf("east", "a", "web"), announce)...)
			w.before(request[0], request[1], func() { w.ok(leader.Touch(ctx, announce, time.Now())) })
			assert.Empty(t, w.once(0, leader, fiveMinutes).With("deleted"))
			assert.NotEmpty(t, w.requests(func(call *Call) bool { return call.Is(request[0], request[1]) }))

			w.once(0, leader, fiveMinutes)
			assert.Empty(t, w.parked(), "what was parked in vain is dropped")
		})
	}
}

// advanceClock makes the leader's replies say that it is so much later.
func (w *world) advanceClock(by time.Duration) { w.setClock(leader, by) }

func TestExportsWithNoAnnounceGoAfterDaysByTheServersClock(t *testing.T) {
	w := newWorld(t)
	w.live(PolicyExport("", "lockdown"))
	w.garbage(exportsOf("east", "a", "web")...)
	w.once(0, leader)
	w.checkUntouched()

	w.advanceClock(72 * time.Hour)
	w.once(0, leader)
	w.checkClean()
}

func TestExportWrittenWhileParkingIsParkedToo(t *testing.T) {
	w := newWorld(t)
	w.live(Announce("west", 0), ClusterInfoExport("west"))
	w.garbage(Announce("east", time.Hour), ClusterInfoExport("east"))
	nextSecond()
	w.before("create", "configmaps", func() {
		w.garbage(Export("east", "Service", "a", "new"))
		time.Sleep(watchLag)
	})
	w.once(0, leader, fiveMinutes)
	if !w.leaderRecordsHeartbeats() { // the run was past its first look, and so has left the rest to the next
		w.once(0, leader, fiveMinutes)
	}
	w.checkClean()
	assert.Equal(t, []string{"east-a-new-service", "east-clusterinfo"}, w.parked())
}

func TestStatusWriteIsNoSignOfLife(t *testing.T) {
	w := newWorld(t)
	export := ClusterInfoExport("east")
	w.live(PolicyExport("", "lockdown"))
	w.garbage(export)
	nextSecond()
	nextSecond()
	status := []byte(`{"status":{"conditions":[{"type":"Succeeded","status":"False"}]}}`)
	w.ok(leader.Status().Patch(ctx, export.DeepCopy(), client.RawPatch(types.MergePatchType, status)))
	w.once(0, leader, "--stale-after=2s")
	w.checkClean()
}

func TestProtectedMembersStay(t *testing.T) {
	w := newWorld(t)
	var announces []Object
	for i, id := range []string{"listed", "marked", "admin"} {
		announces = append(announces, Announce(id, time.Duration(i+1)*time.Hour))
		w.live(exportsOf(id, "a", "web")...)
	}
	w.live(append(announces, kept(ClusterInfoExport("marked")), PolicyExport("admin", "lockdown"))...)
	want := Names(announces)
	assert.Equal(t, want, w.once(0, leader, fiveMinutes, "--keep-members=listed", "--force").With("protected"))
}

func TestImportWithoutAnExportGoes(t *testing.T) {
	w := newWorld(t)
	label := Label("a", "app=web")
	w.live(slices.Concat(exportsOf("east", "a-b", "c"), importsOf("a-b", "c"), []Object{
		NewAnnounce("east"),
		ClusterInfoExport("east"), InfoImport("east"),
		LabelExport("east", label), LabelImport(label),
		PolicyExport("", "lockdown"), PolicyImport("lockdown"),
		Import("Widget", "a", "w"),
	})...)
	ambiguous := Import("ServiceImport", "a", "b-c")
	ambiguous.SetName("other")
	w.garbage(ambiguous, InfoImport("north"), LabelImport(Label("a", "")))
	assert.Equal(t, []string{Name(Import("Widget", "a", "w"))}, w.once(0, leader).With("foreign"))
	w.checkClean()
}

func TestTerminatingAnnounceGetsTheRemainingSteps(t *testing.T) {
	w := newWorld(t)
	announce := Announce("east", 0)
	w.live(ClusterInfoExport("west"))
	w.garbage(append(exportsOf("east", "a", "web"), announce)...)
	w.ok(leader.Delete(ctx, announce.DeepCopy()))
	w.once(0, leader)
	w.checkClean()
	assert.Nil(t, w.current(announce))
	assert.Empty(t, w.parked(), "a member that leaves by itself is not parked")
}

func TestFinalizerPatchFailures(t *testing.T) {
	t.Run("a webhook's denial is harmless", func(t *testing.T) {
		w := newWorld(t)
		w.antrea().Idle.Store(true)
		announce := Announce("east", time.Hour)
		w.live(Announce("west", 0))
		w.garbage(announce, ClusterInfoExport("east"))
		w.once(0, leader, fiveMinutes)
		w.checkClean()
		assert.Contains(t, w.requests(changes), "patch memberclusterannounces member-announce-from-east")
		assert.Equal(t, "waiting Terminating", w.once(0, leader, fiveMinutes).Verdict(announce))

		w.advanceClock(6 * time.Minute)
		stuck := w.once(1, leader).On(announce)
		assert.Equal(t, "stuck", stuck.Outcome)
		assert.Contains(t, stuck.Message, announce.GetFinalizers()[0])
	})
	t.Run("an RBAC refusal is a failure", func(t *testing.T) {
		w := newWorld(t)
		w.live(Announce("west", 0))
		w.garbage(Announce("east", time.Hour))
		w.refuse("patch", "memberclusterannounces", http.StatusForbidden)
		swept := w.once(1, leader, fiveMinutes)
		require.Len(t, swept.With("failed"), 1)
		assert.Contains(t, swept.Findings[0].Message, "grant patch")
	})
}

func TestWebhookThatIsDownStopsAnEviction(t *testing.T) {
	w := newWorld(t)
	announce := Announce("east", time.Hour)
	w.live(announce, ClusterInfoExport("east"))
	w.antrea().Crash()
	assert.Contains(t, w.once(1, leader, fiveMinutes).On(announce).Message, "bring that webhook back")
}
