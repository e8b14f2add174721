package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestCheckGatesAPipeline(t *testing.T) {
	w := checkedWorld(t)
	w.add(ClusterInfoImport("north"), ClusterInfoImport("south"))
	left := w.diagnose(4, "check --ignore=Stale:east/*north*")
	assert.Equal(t, "south-clusterinfo", left.Problems[0].Name, "what is ignored hides nothing of the same cause")
	assert.Equal(t, "north-clusterinfo", left.Ignored[0].Name)
	shown := w.run(0, member, "check", "--recheck=0", "--ignore=Stale").stdout.String()
	assert.Contains(t, shown, "\n1 ignored. ")

	// An account that has outlived its member is a warning.
	w.admit("departed")
	w.diagnose(0, "check --all-contexts --ignore=Stale")
	w.diagnose(4, "check --all-contexts --ignore=Stale --fail-on=warning")
	w.diagnose(0, "check --all-contexts --ignore=Stale --fail-on=warning --ignore=LeftoverAccess")

	for flag, says := range map[string]string{
		"--ignore=Stail":   `no reason "Stail"; use one of: AmbiguousID`,
		"--ignore=Stale:[": `"\[" is no glob`,
		"--ignore=Stale:":  `"" is no glob`,
		"--fail-on=all":    "use one of: problem, warning, unchecked",
	} {
		assert.Regexp(t, says, w.run(2, member, "check", flag).stderr.String())
	}
}

// wholeWorld is a checkedWorld in which nothing is left unchecked.
func wholeWorld(t *testing.T) *world {
	w := checkedWorld(t)
	w.keepBeating("east")
	const ready = `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`
	w.ok(member.Status().Patch(ctx, w.all(member, ClusterSets)[0], client.RawPatch(types.MergePatchType, []byte(ready))))
	config := AntreaConfig("")
	w.ok(member.Add(ctx, config))
	t.Cleanup(func() { w.ok(member.Delete(ctx, config)) })
	w.ok(member.Add(ctx, Settings("")))
	w.ok(leader.Add(ctx, In(LeaderNamespace, Settings(""))))
	w.ok(leader.Add(ctx, ClusterSet(LeaderNamespace, "hub", "", "")))
	return w
}

const strictCheck = "check --all-contexts --fail-on=warning,unchecked"

func TestWhatIsUncheckedFailsOnlyIfAskedTo(t *testing.T) {
	w := wholeWorld(t)
	assert.Empty(t, w.diagnose(0, strictCheck).Gaps())
	w.diagnose(4, "check --context=hub --fail-on=unchecked")

	w.refuse("list", "nodes", http.StatusForbidden)
	assert.Equal(t, []string{"the Nodes of east"}, w.diagnose(4, strictCheck).Gaps())
	w.diagnose(0, "check --all-contexts --fail-on=warning")
	assert.Empty(t, w.requests(storesSomething))
}

func TestWait(t *testing.T) {
	w := wholeWorld(t)
	old := Policy("old")
	w.add(old)
	shown := w.onTerminal(4, "", member, "check", "--all-contexts", "--recheck=0", "--wait=3s")
	assert.Regexp(t, "waiting up to .* more for: Stale on east", shown)
	assert.Equal(t, 1, strings.Count(shown, "No packet was sent"), "only the last result is printed")

	var checks atomic.Int32
	w.intercept(func(call *Call) {
		if call.Is("list", "clusternetworkpolicies") && checks.Add(1) == 2 {
			w.remove(old)
		}
	})
	assert.Empty(t, w.diagnose(0, strictCheck+" --wait=3m").Causes())
	assert.EqualValues(t, 2, checks.Load(), "it stops as soon as one passes")
	assert.Empty(t, w.requests(storesSomething))
}

func TestAPolicyOnItsWayIsInTransit(t *testing.T) {
	w := wholeWorld(t)
	const nodes = 6
	var realized atomic.Int32
	w.intercept(func(call *Call) {
		if !call.Is("list", "clusternetworkpolicies") {
			return
		}
		phase, count := "Realizing", min(realized.Add(1), nodes)
		if count == nodes {
			phase = "Realized"
		}
		const status = `{"status": {"phase": %q, "currentNodesRealized": %d, "desiredNodesRealized": %d}}`
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, status, phase, count, nodes))
		w.ok(member.Status().Patch(ctx, w.current(Policy("lockdown")), patch))
	})

	assert.Empty(t, w.diagnose(0, strictCheck+" --recheck=10ms").Causes())
	assert.Less(t, int(realized.Load()), nodes)
	w.diagnose(0, strictCheck+" --recheck=10ms --wait=3m")
	assert.GreaterOrEqual(t, int(realized.Load()), nodes, "--wait lasts until it is in force")
}

func TestTheRoleForCheckSuffices(t *testing.T) {
	w := wholeWorld(t)
	logins := map[string]*rest.Config{}
	for name, cluster := range map[string]*Cluster{"hub": leader, "east": member} {
		w.kubectl(cluster, "apply", "-k", Path("manifests", "check"))
		w.ok(client.IgnoreAlreadyExists(cluster.Add(ctx, New("v1", "ServiceAccount", "default", "pipeline", ""))))
		const binding = "roleRef: {kind: ClusterRole, name: mcgc-check}\n" +
			"subjects: [{kind: ServiceAccount, namespace: default, name: pipeline}]"
		object := New("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "", "pipeline", binding)
		w.ok(client.IgnoreAlreadyExists(cluster.Add(ctx, object)))
		login, err := cluster.Token(ctx, "default", "pipeline")
		require.NoError(t, err)
		logins[name] = w.withToken(cluster, login.BearerToken)
	}
	w.useContexts(logins)

	assert.Equal(t, []string{"the token of east"}, w.diagnose(0, "check --all-contexts --wait=1m").Gaps())
	w.diagnose(0, "explain policy lockdown --all-contexts")
	w.run(0, member, "history", "--all-contexts")
	w.run(0, member, "status", "--context=hub", "--recheck=0")
}

func TestADeadLeaderIsOneProblem(t *testing.T) {
	w := wholeWorld(t)
	w.proxies[leader].Close()
	diagnosis := w.diagnose(1, "check --all-contexts")
	assert.Equal(t, []string{"error hub", "problem LeaderUnreachable hub"}, diagnosis.Causes())
	assert.Contains(t, diagnosis.Problems[0].Remedy, `"The leader is down" in docs/operations.md`)
	shown := w.run(1, member, "check", "--all-contexts", "--recheck=0").stdout.String()
	assert.Equal(t, 1, strings.Count(shown, "ClusterSet set"))
	assert.Less(t, strings.Count(shown, "\n"), 16, shown)
}
