package e2e

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// checkedWorld is a healthy ClusterSet. The kubeconfig has the contexts hub and east, and any others given.
func checkedWorld(t *testing.T) *world {
	w := newMember(t)
	const spec = "{priority: 1, tier: checked}"
	w.live(
		NewAnnounce("east"),
		With(PolicyExport("", "lockdown"), "spec: {clusterNetworkPolicy: "+spec+"}"),
		With(PolicyImport("lockdown"), "spec: {clusternetworkpolicy: "+spec+"}"),
		With(Policy("lockdown"), "spec: "+spec),
	)
	w.frozen(Tier("checked"))
	w.useContexts(nil)
	return w
}

func (w *world) useContexts(others map[string]*rest.Config) {
	contexts := map[string]*rest.Config{"hub": w.proxies[leader].Config, "east": w.proxies[member].Config}
	for name, config := range others {
		contexts[name] = config
	}
	w.kubeconfigs[member] = filepath.Join(w.t.TempDir(), "contexts")
	require.NoError(w.t, WriteContexts(w.kubeconfigs[member], "east", contexts))
}

// diagnose runs check or explain, with one look unless the line says otherwise.
func (w *world) diagnose(code int, line string) *Diagnosis {
	w.t.Helper()
	if !strings.Contains(line, "--recheck") {
		line += " --recheck=0"
	}
	var diagnosis Diagnosis
	printed := w.run(code, member, strings.Fields(line+" -o=json")...).stdout.String()
	require.NoError(w.t, json.Unmarshal([]byte(printed), &diagnosis))
	return &diagnosis
}

func rolesOf(diagnosis *Diagnosis) (roles []string) {
	for _, cluster := range diagnosis.Clusters {
		roles = append(roles, cluster.Context+" "+cluster.Role+" "+cluster.Namespace)
	}
	return roles
}

func TestCheckReadsTheLeaderOnceAndWritesNothing(t *testing.T) {
	w := checkedWorld(t)
	w.garbage(Policy("old"))
	diagnosis := w.diagnose(4, "check --contexts=hub,east")
	remedy := diagnosis.Problem("Stale").Remedy
	const recoverThenSweep = `(?s)^# This deletes policy old.*mcgc recover-policies --context=east.*` +
		`&&\s+mcgc --role=member --once --context=east$`
	assert.Regexp(t, recoverThenSweep, remedy)
	assert.Equal(t, []Problem{{
		Severity: "problem",
		Reason:   "Stale",
		Cluster:  "east",
		Kind:     "ClusterNetworkPolicy",
		Name:     "antrea-mc-old",
		Message:  "ClusterNetworkPolicy antrea-mc-old is stale: the leader has no ResourceImport for policy old",
		Remedy:   remedy,
	}}, diagnosis.Problems)
	for _, resource := range []string{"resourceexports", "resourceimports"} {
		assert.Len(t, w.requests(func(call *Call) bool { return call.Is("list", resource) }), 1, resource)
	}
	assert.Empty(t, w.requests((*Call).Writes))
	w.checkUntouched()
}

func TestWhatIsInTransitIsNotReported(t *testing.T) {
	for _, line := range []string{"check", "status"} {
		t.Run(line, func(t *testing.T) {
			w := checkedWorld(t)
			first, lasting := Policy("first"), Policy("lasting")
			w.add(first, lasting)
			var looks atomic.Int32
			w.intercept(func(call *Call) {
				if !call.Is("list", "clusternetworkpolicies") {
					return
				}
				look := looks.Add(1)
				if look == 2 {
					w.remove(first)
					w.add(Policy("second"))
				}
			})
			screen := w.run(map[string]int{"check": 4}[line], member, line, "--recheck=100ms").stdout.String()
			assert.Contains(t, screen, "antrea-mc-lasting")
			assert.NotRegexp(t, "antrea-mc-(first|second)", screen)
		})
	}
}

func TestCheckSortsOutAKubeconfig(t *testing.T) {
	w := checkedWorld(t)
	w.live(In("b", NewAnnounce("blue")))
	dead, stranger := w.newProxy(member), w.newProxy(member)
	dead.Close()
	w.intercept(func(call *Call) {
		toStranger := "https://"+call.Request.Host == stranger.Config.Host
		if toStranger && strings.Contains(call.Request.URL.Path, "antrea.io") {
			call.Fail(http.StatusNotFound)
		}
	})
	w.useContexts(map[string]*rest.Config{"again": member.Operator, "dead": dead.Config, "stranger": stranger.Config})

	all := w.diagnose(1, "check --all-contexts")
	assert.Equal(t, []string{"error dead"}, all.Causes())
	roles := []string{"hub leader antrea-multicluster", "again member kube-system", "hub leader b"}
	assert.Equal(t, roles, rolesOf(all))
	assert.Subset(t, all.Notes, []string{
		"context stranger is skipped: it has no Antrea Multi-cluster",
		"contexts again and east lead to the same member",
	})
	assert.Equal(t, []string{"error stranger"}, w.diagnose(1, "check --contexts=east,stranger").Causes())
	assert.Equal(t, []string{"hub leader b"}, rolesOf(w.diagnose(0, "check --context=hub -n=b")))
	complaint := w.run(2, member, "check", "--contexts=east,wets").stderr.String()
	assert.Contains(t, complaint, `no context "wets"; it has: again, dead, east, hub, stranger`)
}

func TestAClusterThatIsLeaderAndMember(t *testing.T) {
	w := newWorld(t)
	w.live(NewAnnounce("east"))
	w.ok(leader.Join(ctx, "east", w.withToken(leader, eastToken)))
	w.ok(leader.Add(ctx, Policy("old")))
	w.useContexts(nil)

	diagnosis := w.diagnose(4, "check --context=hub")
	assert.Equal(t, []string{"hub leader antrea-multicluster", "hub member kube-system"}, rolesOf(diagnosis))
	assert.Equal(t, []string{"problem Stale east"}, diagnosis.Causes())
	status := w.run(0, leader, "status", "--recheck=0").stdout.String()
	assert.Regexp(t, `(?s)MEMBER +STATE.*would-delete +acnp +ClusterNetworkPolicy +antrea-mc-old`, status)
}

func TestCheckGoesOnWithoutSomeRights(t *testing.T) {
	w := checkedWorld(t)
	w.garbage(Policy("old"))
	for resource, causes := range map[string][]string{
		"services":        {"error east"},
		"secrets":         nil,
		"tiers":           nil,
		"serviceaccounts": nil,
		"configmaps":      {"error hub"},
		"namespaces":      {"error east"},
	} {
		w.intercept(func(call *Call) {
			if call.Resource == resource {
				call.Fail(http.StatusForbidden)
			}
		})
		diagnosis := w.diagnose(map[bool]int{true: 4, false: 1}[causes == nil], "check --contexts=hub,east")
		assert.Equal(t, append(causes, "problem Stale east"), slices.Compact(diagnosis.Causes()), resource)
		mentions := len(diagnosis.Notes) + len(diagnosis.Errors)
		assert.True(t, mentions > 0, "nothing says that %s could not be read", resource)
	}
}

func TestExplainSaysWhyAnObjectIsKept(t *testing.T) {
	w := checkedWorld(t)
	w.live(Annotated(Service("a", "old"), "mcgc/keep", "true"), Endpoints("a", "old"))
	for _, link := range w.diagnose(0, "explain service a/antrea-mc-old").Chain {
		if link.Kind == "Endpoints" {
			assert.Equal(t, "kept", link.State)
			assert.Contains(t, link.Detail, "Service a/antrea-mc-old is marked mcgc/keep")
		}
	}
	for _, subject := range []string{"service a/nowhere", "policy nowhere", "member nowhere"} {
		assert.Contains(t, w.diagnose(1, "explain "+subject).Errors[0].Message, "check the name")
	}
}

func TestCheckOnATerminalAndInAPipe(t *testing.T) {
	w := checkedWorld(t)
	odd := Announce("odd", time.Hour)
	odd.Object["clusterID"] = "\x1b[2J'; touch x\n"
	w.live(odd)
	piped := w.run(4, member, "check", "--recheck=0").stdout.String()
	assert.Regexp(t, `\[FAIL\] MemberSilent on \\x1b`, piped)
	assert.NotContains(t, piped, "\x1b")
	assert.Contains(t, piped, `mcgc evict --context=LEADER $'\033[2J\047; touch x\012'`)

	shown := w.onTerminal(4, "", member, "check", "--recheck=1ms")
	assert.Regexp(t, "(?s)reaching clusters: 0 of 1.*\x1b\\[31m✗", shown)
	assert.NotContains(t, shown, "\x1b[2J")
	w.env = []string{"NO_COLOR=1"}
	assert.Regexp(t, "\n✗ MemberSilent", w.onTerminal(4, "", member, "check", "--recheck=0"))
}

func TestCompletion(t *testing.T) {
	w := checkedWorld(t)
	odd := NewAnnounce("odd")
	odd.Object["clusterID"] = "$(reboot)"
	w.live(append(importedWeb(), odd, ClusterInfoImport("west"), ServiceExport("b", "api"))...)
	for line, want := range map[string][]string{
		"check --context ":                 {"east", "hub"},
		"check --contexts hub,":            {"hub,east"},
		"explain service ":                 {"a/web", "b/api"},
		"explain service --contexts=hub ":  {"a/web"},
		"explain policy ":                  {"lockdown"},
		"explain member ":                  {"east", "west"},
		"evict --context=hub ":             {"east"},
		"explain member --context=absent ": {},
	} {
		offered := strings.Fields(w.run(0, member, strings.Split("__complete "+line, " ")...).stdout.String())
		assert.Equal(t, want, offered[:len(offered)-1], line)
	}
}
