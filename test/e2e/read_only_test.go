package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	memberrole "github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// storesSomething picks every request but reads and access reviews. Events and Leases count too.
func storesSomething(call *Call) bool {
	return call.Writes() && call.Resource != "selfsubjectaccessreviews"
}

// dueForEveryWrite has something for each role to delete, to repair and to evict.
func dueForEveryWrite(t *testing.T) *world {
	w := badNight(t)
	w.frozen(Announce("west", 48*time.Hour), ClusterInfoExport("west"))
	return w
}

func TestWhatOnlyLooksSendsNoWrite(t *testing.T) {
	const noGuards = " --max-delete-percent=100 --recheck=1ms"
	const noGrace = " --once --dry-run --exit-code --grace=0s --force --repair"
	w := dueForEveryWrite(t)
	for _, c := range []struct {
		line, input string
		code        int
	}{
		{line: "check --all-contexts --stale-after=1m --settle=0" + noGuards, code: 4},
		{line: "explain policy revoked --all-contexts" + noGuards, code: 4},
		{line: "explain service b/gone --all-contexts" + noGuards, code: 4},
		{line: "explain member west --all-contexts" + noGuards, code: 4},
		{line: "status --context=hub --stale-after=1m" + noGuards},
		{line: "status --context=east --leader-context=hub" + noGuards},
		{line: "recover-policies --context=east"},
		{line: "--role=member" + noGrace, code: 4},
		{line: "--role=member --leader-context=hub" + noGrace, code: 4},
		{line: "--role=leader --context=hub --undrain" + noGrace, code: 4},
		{line: "repair --all-contexts --dry-run --yes --grace=0s"},
		{line: "drain west --context=hub --dry-run --yes"},
		{line: "undrain --all --context=hub --dry-run --yes"},
		{line: "evict --all --context=hub --dry-run --yes --force --release-finalizers"},
		{line: "repair --all-contexts --dry-run=false --grace=0s", input: "n\n", code: 1},
		{line: "drain west --context=hub --dry-run=false", input: "n\n", code: 1},
		{line: "evict west --context=hub --dry-run=false", input: "n\n", code: 1},
	} {
		w.forgetRequests()
		w.onTerminal(c.code, c.input, member, strings.Fields(c.line)...)
		assert.Empty(t, w.requests(storesSomething), c.line)
	}
	w.checkUntouched()
}

func TestAControllerInADryRunSendsNoWrite(t *testing.T) {
	w := dueForEveryWrite(t)
	for _, cluster := range []*Cluster{leader, member} {
		p := w.controller(cluster, "--dry-run", "--repair", "--leader-elect")
		p.awaitLog("Would delete")
		p.stop()
	}
	assert.Empty(t, w.requests(storesSomething))
	w.checkUntouched()
}

func TestTheCheckAfterARepairSendsNoWrite(t *testing.T) {
	w := checkedWorld(t)
	w.keepBeating("east")
	w.frozen(Policy("revoked"), Announce("west", 48*time.Hour))
	done := w.diagnose(4, repairAll+" --dry-run=false")
	assert.Contains(t, done.Causes(), "problem Stale east")
	assert.Empty(t, w.requests(storesSomething))
}

// No flag leads here, so this test runs the engine itself: as a real sweep, on a client that cannot write.
func TestAReadOnlyClientStopsARealSweepOnBothClusters(t *testing.T) {
	w := mixedMember(t)
	cluster, err := kube.ReadOnly().Connect(memberrole.Name, "the kubeconfig", w.proxies[member].Config)
	require.NoError(t, err)
	engine := stale.Engine{Role: memberrole.New(cluster, memberrole.Options{})}
	engine.Grace = time.Millisecond

	refusedOn := map[string]bool{}
	for _, finding := range engine.Once(t.Context()).Findings {
		if finding.Outcome == report.Failed {
			assert.Contains(t, finding.Message, kube.ErrReadOnly.Error())
			refusedOn[finding.Cluster] = true
		}
	}
	assert.Equal(t, map[string]bool{"leader": true, "member": true}, refusedOn)
	assert.Empty(t, w.requests((*Call).Writes))
	w.checkUntouched()
}
