package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func (w *world) kubectl(cluster *Cluster, arguments ...string) string {
	w.t.Helper()
	command := cluster.Kubectl(ctx, arguments...)
	var complaints strings.Builder
	command.Stderr = &complaints
	text, err := command.Output()
	require.NoError(w.t, err, complaints.String())
	return string(text)
}

// onTerminal runs mcgc with a terminal on which the input has been typed, and
// returns what the terminal showed.
func (w *world) onTerminal(code int, input string, cluster *Cluster, arguments ...string) string {
	w.t.Helper()
	screen, terminal, err := pty.Open()
	require.NoError(w.t, err)
	defer screen.Close()
	p := w.prepare(cluster, arguments...)
	p.command.Stdin, p.command.Stdout, p.command.Stderr = terminal, terminal, terminal
	p.start()
	w.ok(terminal.Close())
	_, err = screen.WriteString(input)
	w.ok(err)
	shown, _ := io.ReadAll(screen) // it ends in an error when mcgc exits
	assert.Equal(w.t, code, p.wait(), "%s", shown)
	return string(shown)
}

func TestTerminalShowsProgressAndATable(t *testing.T) {
	w := mixedMember(t)
	shown := w.onTerminal(0, "", member, "--role=member", "--once", "--grace=1s")
	assert.Contains(t, shown, "10 waiting; looking again in")
	assert.Contains(t, shown, "deleted 1 of 10")
	const row = `deleted +acnp +ClusterNetworkPolicy +antrea-mc-old +the leader has no ResourceImport for policy old`
	assert.Regexp(t, row, shown)
	w.checkClean()
}

func TestYAMLSaysWhatJSONSays(t *testing.T) {
	w := mixedMember(t)
	var fromYAML Report
	printed := w.run(0, member, onceFlags(member, "--dry-run", "-o=yaml")...).stdout.String()
	require.NoError(t, yaml.Unmarshal([]byte(printed), &fromYAML))
	assert.Equal(t, w.once(0, member, "--dry-run"), &fromYAML)
}

func TestLeaderStatus(t *testing.T) {
	w := newWorld(t)
	w.garbage(Announce("gone", time.Hour), ClusterInfoExport("gone"))
	w.once(0, leader, fiveMinutes)
	w.live(Announce("west", 0), Announce("east", 20*time.Minute), ClusterInfoExport("east"))
	w.forgetRequests()

	screen := w.run(0, leader, "status", "--role=leader", "--recheck=0", "--stale-after=1h").stdout.String()
	assert.Regexp(t, `east +silent +2\dm ago +in [34]\dm +1 +-`, screen)
	assert.Regexp(t, `gone +evicted +- +- +0 +1 until 20`, screen)
	assert.Contains(t, screen, "Nothing is held.")

	w.live(Announce("north", 20*time.Minute))
	screen = w.run(3, leader, "status", "--role=leader", "--recheck=0", fiveMinutes).stdout.String()
	assert.Contains(t, screen, "To go on: mcgc --role=leader --once --force=FleetSilent --stale-after=5m0s")
	assert.Empty(t, w.requests((*Call).Writes))
}

func TestMemberStatus(t *testing.T) {
	w := mixedMember(t)
	refused := ServiceExport("a", "empty")
	w.live(ServiceExport("a", "lost"), PlainService("a", "lost"), ReadySlice("a", "lost"), refused)
	w.invalidate(refused, "ServiceNotFound")

	screen := w.run(0, member, "status", "--role=member", "--recheck=0").stdout.String()
	assert.Contains(t, screen, "leader: "+w.proxies[leader].Config.Host)
	assert.Regexp(t, `RULE +LIVE +STALE.*\nacnp +1 +1`, screen)
	assert.Contains(t, screen, "Missing on the leader (1 ServiceExport): a/lost\n")
	assert.NotContains(t, screen, "rollout")
	assert.Empty(t, w.requests((*Call).Writes))

	w.proxies[leader].Close()
	withoutLeader := w.run(1, member, "status", "--role=member", "--recheck=0").stdout.String()
	assert.Contains(t, withoutLeader, "The leader is not reachable.")
}

func TestEvictAsksFirst(t *testing.T) {
	w, exports := silentEast(t)
	w.antrea()
	shown := w.onTerminal(1, "n\n", leader, "evict", "east")
	const question = "Delete 5 objects, and so 1 Service, for good?"
	assert.Less(t, strings.Index(shown, exports[0].GetName()), strings.Index(shown, question))
	assert.Contains(t, shown, "every member loses 1 Service that no other exports: a/web")
	assert.Contains(t, shown, exports[0].GetName())
	w.checkUntouched()

	w.onTerminal(0, "y\n", leader, "evict", "east")
	w.awaitEastGone()
	assert.Empty(t, w.shards())
}

func TestEvictRefusals(t *testing.T) {
	w, _ := silentEast(t)
	misspelt := w.run(1, leader, "evict", "east", "eats", "--yes").stderr.String()
	assert.Contains(t, misspelt, `no member "eats"; the members are: east, west`)
	assert.Contains(t, w.run(1, leader, "evict", "--all", "--yes").stderr.String(), "pass --force")
	protected := w.run(1, leader, "evict", "east", "--yes", "--force", "--keep-members=east").stderr.String()
	assert.Contains(t, protected, "--keep-members")
	refused := w.run(1, leader, "evict", "west", "--yes").stdout.String()
	assert.Contains(t, refused, "nothing was changed")
	assert.NotContains(t, refused, "dry run")
	w.live(ClusterInfoExport("unannounced"))
	assert.Contains(t, w.run(1, leader, "evict", "unannounced", "--yes").stderr.String(), "pass --force")
	w.run(0, leader, "evict", "east", "--dry-run")
	assert.Empty(t, w.requests(changes))
	w.checkUntouched()
}

func TestEvictFindsMissingRightsBeforeItsFirstDelete(t *testing.T) {
	w, _ := silentEast(t)
	w.allowReaders()
	p := w.run(1, leader, "evict", "east", "--yes", "--as=reader", "--as-group=readers", "-o=json")
	const lacking = "may not create configmaps.*, delete memberclusterannounces.*, delete resourceexports"
	assert.Regexp(t, lacking, p.stderr.String())
	assert.Len(t, p.report().Errors, 1)
	assert.Empty(t, p.report().Findings)
	assert.Empty(t, w.requests(storesSomething))
	w.checkUntouched()
}

func TestEvictDropsWhatIsParked(t *testing.T) {
	w := newWorld(t)
	w.garbage(
		Announce("east", time.Hour), ClusterInfoExport("east"),
		Announce("north", 2*time.Hour), ClusterInfoExport("north"),
	)
	w.once(0, leader, fiveMinutes)
	w.run(0, leader, "evict", "east", "--yes")
	assert.Equal(t, []string{"north-clusterinfo"}, w.parked())
}

func TestEvictAllWhereAntreaIsUninstalled(t *testing.T) {
	w := newWorld(t)
	leftover := Finalized(ClusterInfoExport("left"), "resourceexport.finalizers.antrea.io")
	foreign := Finalized(ClusterInfoExport("west"), ExportFinalizer, "example.com/hold")
	w.live(PolicyExport("", "lockdown"), PolicyImport("lockdown"), InfoImport("west"))
	w.garbage(
		Announce("east", 0),
		Finalized(Export("east", "Service", "a", "web"), ExportFinalizer),
		Import("ServiceImport", "a", "web"),
		leftover,
		InfoImport("left"),
		foreign,
	)
	w.ok(leader.Delete(ctx, leftover.DeepCopy()))

	w.run(0, leader, "evict", "--all", "--yes", "--force", "--release-finalizers")
	w.checkClean()
	assert.Equal(t, Names([]Object{PolicyExport("", "lockdown"), foreign}), Names(w.all(leader, Exports)))
	assert.Equal(t, []string{"example.com/hold"}, w.current(foreign).GetFinalizers())
	assert.Empty(t, w.all(leader, Announces))

	shared := Finalized(PolicyExport("", "shared"), ExportFinalizer, "example.com/hold")
	w.garbage(shared)
	w.ok(leader.Delete(ctx, shared.DeepCopy()))
	w.run(0, leader, "evict", "--all", "--yes", "--release-finalizers")
	assert.Equal(t, []string{"example.com/hold"}, w.current(shared).GetFinalizers())
}

// checkRestored checks that the objects are there again, as they were.
func (w *world) checkRestored(objects []Object) {
	w.t.Helper()
	for _, was := range objects {
		is := w.current(was)
		require.NotNil(w.t, is, Name(was))
		assert.Equal(w.t, was.Object["spec"], is.Object["spec"])
		assert.Equal(w.t, was.Object["subsets"], is.Object["subsets"])
		assert.Equal(w.t, was.GetAnnotations(), is.GetAnnotations())
	}
}

func TestKubectlRestoresAMembersBackup(t *testing.T) {
	w := mixedMember(t)
	garbage, _ := w.standing(false)
	dir := t.TempDir()
	w.once(0, member, "--backup-dir="+dir)
	w.checkClean()
	w.kubectl(member, "create", "-f", dir)
	w.kubectl(leader, "create", "-f", filepath.Join(dir, "leader"))
	w.checkRestored(garbage)

	w.once(0, member, "--backup-dir="+dir)
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	require.NoError(t, err)
	assert.Len(t, files, 12, "the second sweep overwrote nothing")
}

func TestKubectlRestoresAnEvictionsBackup(t *testing.T) {
	w, exports := silentEast(t)
	w.antrea()
	dir := t.TempDir()
	w.run(0, leader, "evict", "east", "--yes", "--backup-dir="+dir)
	w.awaitEastGone()

	w.kubectl(leader, "create", "-f", dir)
	w.checkRestored(exports)
	hasFinalizer := func(export Object) bool { return len(export.GetFinalizers()) > 0 }
	assert.True(t, slices.ContainsFunc(w.eastsExports(), hasFinalizer))
	announces, err := os.ReadDir(filepath.Join(dir, "announces"))
	require.NoError(t, err)
	assert.Len(t, announces, 1)
}

func TestDeleteWhoseReplyIsLostKeepsItsBackup(t *testing.T) {
	w := newMember(t)
	policy := Policy("old")
	w.live(importedWeb()...)
	w.garbage(policy)
	w.intercept(func(call *Call) {
		if call.Verb == "delete" {
			call.Absorb()
			w.proxies[leader].DropWatches()
			time.Sleep(watchLag)
			call.Fail(http.StatusBadGateway)
		}
	})
	dir := t.TempDir()
	assert.Equal(t, "failed RequestFailed", w.once(1, member, "--backup-dir="+dir).Verdict(policy))
	w.checkClean()
	w.kubectl(member, "create", "-f", dir)
	w.checkRestored([]Object{policy})
}

func TestNoBackupNoDelete(t *testing.T) {
	w := mixedMember(t)
	unwritable := filepath.Join(w.kubeconfigs[member], "below-a-file")
	assert.Contains(t, w.once(1, member, "--backup-dir="+unwritable).Findings[0].Message, "name a writable directory")
	w.checkUntouched()
}
