package e2e

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func (w *world) shards() []Object {
	return slices.DeleteFunc(w.all(leader, schema.GroupKind{Kind: "ConfigMap"}), func(configMap Object) bool {
		return configMap.GetLabels()["mcgc/parked-from"] == ""
	})
}

// parked names the parked exports. It follows docs/members.md, not mcgc's code.
func (w *world) parked() []string {
	var names []string
	for _, shard := range w.shards() {
		encoded := strings.NewReader(Field(shard, "binaryData", "exports.json.gz"))
		text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, encoded))
		require.NoError(w.t, err)
		var entries []struct{ Name string }
		require.NoError(w.t, json.NewDecoder(text).Decode(&entries))
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// silentEast is a leader with a live member and a silent one, whose exports it returns.
func silentEast(t *testing.T) (*world, []Object) {
	w := newWorld(t)
	exports := append(exportsOf("east", "a", "web"), ClusterInfoExport("east"))
	for _, export := range exports {
		Finalized(export, ExportFinalizer)
	}
	exports = append(exports, LabelExport("east", Label("a", "app=web")))
	w.live(Announce("west", 0), ClusterInfoExport("west"))
	w.garbage(append(exports, Announce("east", time.Hour))...)
	return w, exports
}

func (w *world) eastsExports() []Object {
	return slices.DeleteFunc(w.all(leader, Exports), func(export Object) bool {
		return Field(export, "spec", "clusterID") != "east"
	})
}

func (w *world) awaitEastGone() {
	w.t.Helper()
	w.await("east to be gone", func() bool {
		return len(w.eastsExports()) == 0 && w.current(NewAnnounce("east")) == nil
	})
}

// checkBack checks that the exports exist as they were.
func (w *world) checkBack(exports ...Object) {
	w.t.Helper()
	current := map[string]Object{}
	for _, export := range w.all(leader, Exports) {
		current[Name(export)] = export
	}
	for _, was := range exports {
		is := current[Name(was)]
		require.NotNil(w.t, is, "%s is not back", Name(was))
		assert.False(w.t, Terminating(is))
		assert.Equal(w.t, was.Object["spec"], is.Object["spec"])
		assert.Equal(w.t, was.GetLabels(), is.GetLabels())
		assert.Equal(w.t, was.GetFinalizers(), is.GetFinalizers())
		assert.Equal(w.t, is.GetUID() != was.GetUID(), is.GetAnnotations()["mcgc/restored"] != "")
	}
}

func (w *world) awaitUnparked() {
	w.t.Helper()
	w.await("nothing to be parked", func() bool { return len(w.shards()) == 0 })
}

func TestEvictRestartAndReturn(t *testing.T) {
	w, exports := silentEast(t)
	w.antrea()
	first := w.controller(leader, fiveMinutes)
	w.awaitEastGone()
	first.awaitMetric(4, "mcgc_parked_exports", `member="east"`)
	first.awaitMetric(-1, "mcgc_member_silence_seconds", `member="east"`)
	first.stop()
	assert.Len(t, w.parked(), len(exports))

	second := w.controller(leader, "--park-for=0", "--skip-rules=member")
	second.awaitMetric(1, "mcgc_parked_members")
	w.forgetRequests()
	returned := time.Now()
	w.live(NewAnnounce("east"))
	w.awaitUnparked()
	t.Logf("put back after %s", time.Since(returned))
	w.checkBack(exports...)
	second.awaitMetric(4, "mcgc_restored_exports_total")
	second.awaitMetric(-1, "mcgc_parked_exports")
	second.stop()
	assert.Subset(t, w.eventReasons(leader), []string{"ExportsRestored", "MemberEvicted", "Swept"})
}

func TestReturnWhileOldExportsTerminate(t *testing.T) {
	w, exports := silentEast(t)
	antrea := w.antrea()
	antrea.KeepsExports.Store(true)
	p := w.controller(leader, fiveMinutes)
	w.await("the announce to go", func() bool { return w.current(NewAnnounce("east")) == nil })
	w.live(NewAnnounce("east"))
	p.awaitMetric(3, "mcgc_parked_exports")
	w.checkBack(exports[3])

	antrea.KeepsExports.Store(false)
	w.awaitUnparked()
	w.checkBack(exports...)
}

func TestExportWrittenAnewStaysAsItIs(t *testing.T) {
	w, exports := silentEast(t)
	w.antrea()
	w.once(0, leader, fiveMinutes)
	w.awaitEastGone()

	anew := Labelled(Export("east", "Service", "a", "web"), "generation", "new")
	w.live(NewAnnounce("east"), anew)
	w.once(0, leader, "--dry-run")
	assert.Len(t, w.eastsExports(), 1)
	assert.Equal(t, Names(exports[1:]), w.once(0, leader).With("restored"))
	w.checkBack(append(exports[1:], anew)...)
	assert.Empty(t, w.shards())
}

func TestServiceIsPutBackBeforeItsEndpoints(t *testing.T) {
	w := newWorld(t)
	exports := exportsOf("east", "a", "web")
	w.garbage(append(exports, Announce("east", time.Hour))...)
	w.once(0, leader, fiveMinutes)
	w.live(NewAnnounce("east"))

	w.refuse("create", "resourceexports", http.StatusForbidden)
	refused := w.once(1, leader)
	assert.Equal(t, "failed RequestFailed", refused.Verdict(exports[0]))
	assert.Equal(t, "waiting Blocked", refused.Verdict(exports[1]))
	assert.Len(t, w.parked(), 2)
}

func TestSecondEvictionMergesWithWhatIsParked(t *testing.T) {
	w := newWorld(t)
	first, second := ClusterInfoExport("east"), Export("east", "Service", "a", "web")
	for _, export := range []Object{first, second} {
		w.garbage(Announce("east", time.Hour), export)
		w.once(0, leader, fiveMinutes)
		w.checkClean()
	}
	assert.Len(t, w.shards(), 1)
	w.live(NewAnnounce("east"))
	w.once(0, leader)
	w.checkBack(first, second)
}

func TestOldAnnounceBringsNothingBack(t *testing.T) {
	w := newWorld(t)
	export := ClusterInfoExport("east")
	w.live(Announce("east", time.Hour))
	w.garbage(export)
	w.refuse("delete", "memberclusterannounces", http.StatusForbidden)
	w.once(1, leader, fiveMinutes)
	w.remove(export)

	assert.Equal(t, "waiting Blocked", w.once(0, leader).Verdict(export), "to this run, an hour is no silence")
	assert.Empty(t, w.eastsExports())
	assert.Len(t, w.parked(), 1)
}

func TestEvictionWaitsIfParkingFails(t *testing.T) {
	w, _ := silentEast(t)
	w.refuse("create", "configmaps", http.StatusForbidden)
	assert.Contains(t, w.once(1, leader, fiveMinutes).Findings[0].Message, "cannot be saved in the history")
	refused := w.once(1, leader, fiveMinutes, "--keep-history=0")
	assert.Contains(t, refused.Findings[0].Message, "waits until the exports are parked")
	w.checkUntouched()
}

func TestEvictionWithoutParking(t *testing.T) {
	w, _ := silentEast(t)
	w.once(0, leader, fiveMinutes, "--park-for=0")
	w.checkClean()
	assert.Empty(t, w.shards())
}

func TestEvictionParksWhereMcgcIsNotInstalled(t *testing.T) {
	w, exports := silentEast(t)
	notes := w.once(0, leader, fiveMinutes, "--state-namespace=absent").Notes
	assert.Contains(t, notes, "namespace absent was created for mcgc's state, since no controller is installed")
	w.checkClean()
	assert.Len(t, w.parked(), len(exports))
}

func TestParkedExportsExpire(t *testing.T) {
	w := newWorld(t)
	w.garbage(Announce("east", time.Hour), ClusterInfoExport("east"))
	w.once(0, leader, fiveMinutes, "--park-for=1h")
	w.garbage(Announce("north", time.Hour), ClusterInfoExport("north"))
	w.once(0, leader, fiveMinutes, "--park-for=3h")

	w.live(NewAnnounce("east"))
	w.advanceClock(2 * time.Hour)
	w.once(0, leader)
	assert.Equal(t, []string{"north-clusterinfo"}, w.parked())
	assert.Empty(t, w.eastsExports())
}

func TestTwoClusterSetsShareTheStateNamespace(t *testing.T) {
	w := newWorld(t)
	ours, theirs := Export("east", "Service", "a", "ours"), In("b", Export("east", "Service", "a", "theirs"))
	w.garbage(ours, theirs, Announce("east", time.Hour), In("b", Announce("east", time.Hour)))
	w.once(0, leader, fiveMinutes)
	w.once(0, leader, fiveMinutes, "-n=b")
	w.checkClean()

	w.live(NewAnnounce("east"))
	w.once(0, leader, "-n=b")
	w.once(0, leader)
	assert.Equal(t, []string{Name(ours)}, Names(w.eastsExports()))
	assert.Equal(t, []string{theirs.GetName()}, w.parked())
}

func TestRebuiltClusterPrunesWhatCameBack(t *testing.T) {
	w := newMember(t)
	wanted := exportsOf("east", "a", "web")
	eastsExport := func(name string) Object { return Export("east", "Service", "a", name) }
	unwanted := append(several(12, eastsExport), exportsOf("east", "a", "empty")...)
	w.garbage(slices.Concat(wanted, unwanted, []Object{Announce("east", time.Hour)})...)
	w.once(0, leader, fiveMinutes)

	empty := ServiceExport("a", "empty")
	w.live(NewAnnounce("east"), ServiceExport("a", "web"), empty)
	w.invalidate(empty, "ServiceWithoutEndpoints")
	assert.Len(t, w.once(0, leader).With("restored"), len(wanted)+len(unwanted))
	assert.Equal(t, Names(unwanted), w.once(0, member).With("deleted"))
	w.checkBack(wanted...)
}

func TestUnreadableShardIsLeftAndBlocksNobody(t *testing.T) {
	var bomb bytes.Buffer
	compressor := gzip.NewWriter(&bomb)
	_, err := compressor.Write(make([]byte, 64<<20))
	require.NoError(t, err)
	require.NoError(t, compressor.Close())

	encodedBomb := base64.StdEncoding.EncodeToString(bomb.Bytes())
	for complaint, patch := range map[string]string{
		"upgrade mcgc":                  `{"data":{"version":"2"}}`,
		"it is damaged":                 `{"binaryData":{"exports.json.gz":"AAAA"}}`,
		"unpacks to more than":          `{"binaryData":{"exports.json.gz":"` + encodedBomb + `"}}`,
		"was parked for another member": `{"data":{"clusterID":"south"}}`,
	} {
		t.Run(complaint, func(t *testing.T) {
			w := newWorld(t)
			w.garbage(Announce("north", time.Hour), ClusterInfoExport("north"))
			w.once(0, leader, fiveMinutes)
			shard := w.shards()[0]
			w.ok(leader.Merge(ctx, shard, patch))
			w.expect(true, shard)

			export := ClusterInfoExport("east")
			w.live(NewAnnounce("north"), NewAnnounce("south"))
			w.garbage(Announce("east", time.Hour), export)
			message := w.once(1, leader, fiveMinutes).Errors[0].Message
			assert.Contains(t, message, complaint)
			assert.Contains(t, message, shard.GetName())
			w.checkClean()

			w.live(NewAnnounce("east"))
			assert.Equal(t, []string{Name(export)}, w.once(1, leader).With("restored"))
		})
	}
}

func TestFormatVersion1IsPutBack(t *testing.T) {
	w := newWorld(t)
	shards, err := leader.Load(ctx, Path("internal", "state", "park", "testdata", "v1.yaml"))
	require.NoError(t, err)
	require.Len(t, shards, 1)
	parked := w.parked()
	w.live(NewAnnounce("east"))
	assert.Len(t, w.once(0, leader).With("restored"), len(parked))
	assert.Len(t, w.eastsExports(), 4)
}

// TestLargeMember takes more than a page and more than a shard. With -full it
// has 20,000 exports.
func TestLargeMember(t *testing.T) {
	w := newWorld(t)
	count := sized(520, 20_000)
	exports := several(count, func(name string) Object {
		noise := make([]byte, 2<<20/count)
		_, _ = rand.Read(noise) // it never fails
		return Annotated(Export("east", "Service", "a", name), "noise", base64.StdEncoding.EncodeToString(noise))
	})
	w.live(Announce("west", 0), ClusterInfoExport("west"))
	w.add(append(exports, Announce("east", 48*time.Hour))...)

	assert.Equal(t, map[string]int{"deleted": count + 1, "live": 2}, w.once(0, leader, skipImports).Summary)
	assert.Greater(t, len(w.shards()), 1)
	assert.Empty(t, w.eastsExports())

	w.live(NewAnnounce("east"))
	assert.Equal(t, count, w.once(0, leader).Summary["restored"])
	w.checkBack(exports...)
	assert.Empty(t, w.shards())
}
