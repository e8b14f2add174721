package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	repairAll      = "repair --contexts=hub,east --yes --grace=0s"
	priorityChange = "spec.priority: 99, should be 1"
)

func payExport() Object { return Export("east", "Endpoints", "a", "pay") }

// badNight has a fault for each stage of a repair, garbage, and a policy that has lost its import.
// The export that is lost leaves the import of pay looking like garbage, until it is made again.
func badNight(t *testing.T) *world {
	w := checkedWorld(t)
	w.keepBeating("east")
	w.ok(member.Add(ctx, Settings("endpointIPType: ClusterIP")))
	pay := PlainService("a", "pay")
	w.frozen(
		pay,
		ReadySlice("a", "pay"),
		ServiceExport("a", "pay"),
		Export("east", "Service", "a", "pay"),
		Policy("revoked"),
	)
	address := Field(pay, "spec", "clusterIP")
	w.frozen(Serving(Import("Endpoints", "a", "pay"), address), Serving(Endpoints("a", "pay"), address))
	w.frozen(kept(Service("a", "pay")), portsImport("pay")) // the mark spares the test its ServiceImport
	w.garbage(Service("b", "gone"), Import("Endpoints", "b", "old"))
	w.setPriority(99)
	return w
}

// setPriority edits the policy as a person does. A write by Antrea, if it came some seconds
// after the import's, would show that the leader is behind, and the policy would be held.
func (w *world) setPriority(priority int) {
	patch := fmt.Sprintf(`{"spec":{"priority":%d}}`, priority)
	w.ok(member.MergeAs(ctx, "kubectl-edit", Policy("lockdown"), patch))
}

func (w *world) priority() string { return JSON(w.current(Policy("lockdown")), "spec.priority") }

func (w *world) nightsContent() []string { return []string{w.priority()} }

var policyIsKept = move{name: "the policy is marked keep", do: func(w *world) {
	w.ok(member.Merge(ctx, Policy("lockdown"), `{"metadata":{"labels":{"mcgc/keep":"true"}}}`))
	w.freeze(w.current(Policy("lockdown")))
}}

func TestRepairCommand(t *testing.T) {
	w := badNight(t)
	assert.Contains(t, w.run(4, member, "check", "--recheck=0").stdout.String(), priorityChange)
	preview := w.run(0, member, "repair", "--all-contexts", "--dry-run", "-o=json").stdout.String()
	assert.Regexp(t, `"changes": \[\s*\{\s*"field": "spec.priority",\s*"actual": "99",\s*"wanted": "1"`, preview)
	asked := w.onTerminal(1, "n\n", member, "repair", "--all-contexts")
	const notDeleted = "not deleted: ClusterNetworkPolicy antrea-mc-revoked.*recover-policies"
	assert.Regexp(t, "(?s)"+priorityChange+".*"+notDeleted+".*Write to", asked)
	assert.Contains(t, w.run(2, member, "repair").stderr.String(), "no terminal to ask on")
	assert.Empty(t, w.requests(changes))

	backup := t.TempDir()
	done := w.diagnose(4, repairAll+" --backup-dir="+backup)
	assert.Equal(t, Names([]Object{Service("b", "gone"), Import("Endpoints", "b", "old")}), done.Written("deleted"))
	assert.Subset(t, done.Written("repaired"), Names([]Object{Policy("lockdown"), payExport()}))
	assert.Equal(t, "antrea-mc-revoked", done.Problem("Stale").Name)
	assert.Equal(t, "1", w.priority())
	w.checkClean()

	var written []string
	for _, request := range w.requests(changes) {
		written = append(written, strings.Fields(request)[1])
	}
	assert.Equal(t, []string{"resourceexports", "resourceimports"}, slices.Compact(written)[:2], "sources go first")
	saved, _ := filepath.Glob(filepath.Join(backup, "*", "*.yaml"))
	assert.Len(t, saved, 3)
	events := w.kubectl(member, "-n", MemberNamespace, "get", "events")
	assert.Contains(t, events, "antrea-mc-lockdown ("+priorityChange+")")
}

func TestRepairDoesNoMoreThanItShowed(t *testing.T) {
	w := badNight(t)
	w.before("create", "selfsubjectaccessreviews", func() { // between the dry run and the writes
		w.setPriority(98)
		w.frozen(Service("b", "new"))
	})
	done := w.diagnose(4, repairAll)
	assert.Equal(t, "98", w.priority())
	assert.Contains(t, done.Written("waiting"), Name(Policy("lockdown")))
	w.checkClean()
}

func TestRepairDeletesNothingAfterASourceCouldNotBeMade(t *testing.T) {
	w := badNight(t)
	w.refuse("create", "resourceexports", http.StatusUnprocessableEntity)
	done := w.diagnose(1, repairAll)
	assert.Equal(t, []string{Name(payExport())}, done.Written("failed"))
	assert.Equal(t, "1", w.priority())
	w.checkUntouched()
}

func TestRepairDeletesNothingWhileASourceMayBeMissing(t *testing.T) {
	for name, c := range map[string]struct {
		resource   string
		code, exit int
		says       string
	}{
		"the member is not found": {"clustersets", http.StatusNotFound, 1, "member east cannot be repaired"},
		"its Services fail":       {"services", http.StatusNotFound, 1, "some of east cannot be read"},
		"a right is lacking":      {"serviceexports", http.StatusForbidden, 1, "some of east cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			w := badNight(t)
			w.intercept(func(call *Call) {
				if call.Cluster == member && call.Is("list", c.resource) {
					call.Fail(c.code)
				}
			})
			shown := w.run(c.exit, member, strings.Fields(repairAll+" --recheck=0")...).stdout.String()
			assert.Regexp(t, "waiting ResourceImport .*a-pay-endpoints.*nothing is deleted while "+c.says, shown)
			assert.Empty(t, w.requests(func(call *Call) bool { return call.Verb == "delete" }))
			w.checkUntouched()
		})
	}
}

func TestRepairDeletesNothingAfterARightIsLost(t *testing.T) {
	w := badNight(t)
	var hasAsked atomic.Bool
	w.intercept(func(call *Call) {
		if call.Is("create", "selfsubjectaccessreviews") { // that comes after the dry run
			hasAsked.Store(true)
		}
		if hasAsked.Load() && call.Is("list", "memberclusterannounces") {
			call.Fail(http.StatusForbidden)
		}
	})
	assert.Empty(t, w.diagnose(1, repairAll).Written("deleted"))
	w.checkUntouched()
}

func TestRepairGoesOnBesideAContextOfNoLiveMember(t *testing.T) {
	w := badNight(t)
	dead := w.newProxy(member)
	dead.Close()
	w.useContexts(map[string]*rest.Config{"dead": dead.Config})
	done := w.diagnose(1, repairAll+" --contexts=dead")
	assert.Len(t, done.Errors, 1)
	assert.Contains(t, done.Written("deleted"), Name(Service("b", "gone")))
	w.checkClean()
}

func TestRepairReachesTheLeaderByItsContextIfTheTokenIsRefused(t *testing.T) {
	w := badNight(t)
	w.intercept(func(call *Call) {
		if call.Request.Header.Get("Authorization") == "Bearer "+eastToken {
			call.Fail(http.StatusUnauthorized)
		}
	})
	done := w.diagnose(4, repairAll)
	assert.Subset(t, done.Written("repaired"), Names([]Object{Policy("lockdown"), payExport()}))
	w.checkClean()
}

func TestRepairFailsForAContextThatOnlyItsCheckCouldRead(t *testing.T) {
	w := badNight(t)
	const triesToReach = 3
	var requestsToHub atomic.Int32
	w.intercept(func(call *Call) {
		isOfHub := call.Cluster == leader && call.Request.Header.Get("Authorization") == ""
		if isOfHub && requestsToHub.Add(1) <= triesToReach {
			call.Fail(http.StatusTooManyRequests)
		}
	})
	done := w.diagnose(1, repairAll)
	require.Len(t, done.Errors, 1)
	assert.Equal(t, "hub", done.Errors[0].Context)
	assert.Contains(t, done.Errors[0].Message, "left out of the repair")
	assert.Empty(t, done.Written("deleted"))
	w.checkUntouched()
}

func TestRepairMakesAnExportWhoseServiceHasMovedOn(t *testing.T) {
	w := badNight(t)
	w.before("create", "selfsubjectaccessreviews", func() {
		w.forget(PlainService("a", "pay"))
		w.ok(member.Merge(ctx, PlainService("a", "pay"), `{"spec":{"ports":[{"port":81}]}}`))
	})
	assert.Contains(t, w.diagnose(4, repairAll).Written("repaired"), Name(payExport()))
	w.checkClean()
}

func TestRepairWritesNoPolicyThatItHasNotShown(t *testing.T) {
	w := badNight(t)
	w.before("create", "selfsubjectaccessreviews", func() {
		w.ok(leader.Merge(ctx, PolicyExport("", "lockdown"), `{"spec":{"clusterNetworkPolicy":{"priority":5}}}`))
		w.ok(leader.Merge(ctx, PolicyImport("lockdown"), `{"spec":{"clusternetworkpolicy":{"priority":5}}}`))
	})
	w.diagnose(4, repairAll)
	assert.Equal(t, "99", w.priority())
}

func TestRepairFollowsAnImportThatItHasRepaired(t *testing.T) {
	w := badNight(t)
	w.ok(leader.Merge(ctx, PolicyImport("lockdown"), `{"spec":{"clusternetworkpolicy":{"priority":5}}}`))
	w.diagnose(4, repairAll)
	assert.Equal(t, "1", w.priority())
}

func TestRepairHeedsTheController(t *testing.T) {
	publish := func(w *world, data, holds string) {
		settings := New("v1", "ConfigMap", "mcgc-system", "mcgc-member.kube-system", "data: "+data)
		status := `{"time": "2999-01-01T00:00:00Z", "holds": [` + holds + `]}`
		w.ok(member.Add(ctx, Annotated(settings, "mcgc/status", status)))
	}
	const contested = `{"name": "Contested", "count": 1, ` +
		`"objects": [{"kind": "ClusterNetworkPolicy", "name": "antrea-mc-lockdown"}]}`
	for name, c := range map[string]struct {
		data, holds, priority string
		keepsGarbage          bool
		code                  int
	}{
		"a rule that it skips": {
			data:     "{skip-rules: acnp}",
			priority: "99",
			code:     0,
		},
		"a namespace that it skips": {
			data:         "{skip-namespaces: b}",
			priority:     "1",
			keepsGarbage: true,
			code:         4,
		},
		"an object that it holds": {
			data:     "{}",
			holds:    contested,
			priority: "99",
			code:     4,
		},
		"a hold of a later release": {
			data:         "{}",
			holds:        `{"name": "Later", "count": 1}`,
			priority:     "99",
			keepsGarbage: true,
			code:         4,
		},
		"a value that is damaged": {
			data:         "{settle: soon}",
			priority:     "99",
			keepsGarbage: true,
			code:         1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := badNight(t)
			publish(w, c.data, c.holds)
			w.run(c.code, member, strings.Fields(repairAll+" --recheck=0")...)
			assert.Equal(t, c.priority, w.priority())
			assert.Equal(t, c.keepsGarbage, w.current(Service("b", "gone")) != nil)
		})
	}
}

// readOnly returns a login to the member that can read the given resources, and write nothing.
func (w *world) readOnly(name, resources string) *rest.Config {
	const rbac = "rbac.authorization.k8s.io/v1"
	role := `rules: [{apiGroups: ["*"], resources: [` + resources + `], verbs: [get, list, watch]}]`
	binding := "roleRef: {kind: ClusterRole, name: " + name + "}\n" +
		"subjects: [{kind: ServiceAccount, namespace: default, name: " + name + "}]"
	for _, object := range []Object{
		New(rbac, "ClusterRole", "", name, role),
		New(rbac, "ClusterRoleBinding", "", name, binding),
		New("v1", "ServiceAccount", "default", name, ""),
	} {
		w.ok(client.IgnoreAlreadyExists(member.Add(ctx, object)))
	}
	login, err := member.Token(ctx, "default", name)
	require.NoError(w.t, err)
	return w.withToken(member, login.BearerToken)
}

func TestRepairFindsMissingRightsBeforeItsFirstWrite(t *testing.T) {
	w := badNight(t)
	w.useContexts(map[string]*rest.Config{"east": w.readOnly("viewer", `"*"`)})
	complaint := w.run(1, member, strings.Fields(repairAll)...).stderr.String()
	const missingRights = "context east may not .*delete services in namespace b, patch clusternetworkpolicies"
	assert.Regexp(t, missingRights+".*nothing was changed", complaint)
	assert.Empty(t, w.requests(changes))
}

func TestTheStrongerOfTwoLoginsIsUsed(t *testing.T) {
	w := checkedWorld(t)
	w.useContexts(map[string]*rest.Config{
		"a-weak":    w.readOnly("weak", "clustersets, clusterclaims"),
		"a-weaker":  w.readOnly("weaker", "clustersets"), // up to Antrea v1.12, that hides the member's ID
		"a-weakest": w.readOnly("weakest", "pods"),
	})
	diagnosis := w.diagnose(0, "check --all-contexts")
	assert.Equal(t, []string{"hub leader " + LeaderNamespace, "east member " + MemberNamespace}, rolesOf(diagnosis))
	assert.Contains(t, diagnosis.Notes, "contexts a-weak and east lead to the same member, and east can read more")
}

func TestEachKubeconfigIsReadByItself(t *testing.T) {
	w := checkedWorld(t)
	w.add(Service("b", "gone"))
	hub, east := w.kubeconfigs[leader], w.kubeconfig(w.proxies[member].Config)
	diagnosis := w.diagnose(4, "check --kubeconfig="+hub+" --kubeconfig="+east)
	require.Len(t, diagnosis.Clusters, 2)
	remedy := strings.Fields(diagnosis.Problem("Stale").Remedy)
	assert.Equal(t, []string{"mcgc", "repair", "--kubeconfig=" + east}, remedy[:3])
	w.run(0, member, append(remedy[1:], "--yes", "--grace=0s")...)

	w.kubeconfigs[member] = hub + string(os.PathListSeparator) + east
	complaint := w.run(2, member, "check", "--all-contexts").stderr.String()
	assert.Regexp(t, "both have a cluster .*its own --kubeconfig", complaint)
	w.kubeconfigs[member] = hub + string(os.PathListSeparator) + hub
	w.diagnose(0, "check --all-contexts")
}

func TestRequestTimeoutLimitsRequestsButNoWatch(t *testing.T) {
	w := newMember(t)
	p := w.controller(member, "--request-timeout=2s")
	p.awaitGoodSweep()
	w.forgetRequests()
	time.Sleep(3 * time.Second)
	assert.Empty(t, w.requests(func(call *Call) bool { return call.Is("watch", "services") }))
	p.stop()

	w.intercept(func(call *Call) {
		if call.Is("list", "labelidentities") {
			call.Hang()
		}
	})
	assert.Contains(t, w.once(1, member, "--request-timeout=1").Errors[0].Message, "not this one in time (1s)")
}
