package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// eventReasons returns the reasons of the Events in Antrea's namespace, sorted.
func (w *world) eventReasons(cluster *Cluster) []string {
	var reasons []string
	for _, event := range w.all(cluster, schema.GroupKind{Kind: "Event"}) {
		if strings.HasPrefix(event.GetName(), "mcgc-") && event.GetNamespace() != stateNamespace {
			reasons = append(reasons, Field(event, "reason"))
		}
	}
	slices.Sort(reasons)
	return reasons
}

func TestMemberControllerKeepsCollecting(t *testing.T) {
	w := mixedMember(t)
	source, policy := PolicyImport("revoked"), Policy("revoked")
	w.live(source, policy)
	p := w.controller(member, "--grace=500ms")
	w.awaitClean()
	p.awaitMetric(10, "mcgc_deletions_total")
	assert.Equal(t, "ok", Fetch(p.probeURL+"/healthz"))
	assert.Equal(t, "ok", Fetch(p.probeURL+"/readyz"))

	w.expect(false, policy)
	w.remove(source)
	w.awaitClean()
	p.awaitMetric(2, "mcgc_deletions_total", `rule="acnp"`, `reason="SourceGone"`)
	p.stop()
	assert.Equal(t, 11, strings.Count(p.stderr.String(), `"Deleted"`), "one log line for each delete")
	assert.Equal(t, []string{"Swept", "Swept"}, w.eventReasons(member))
}

func TestControllerReadsEveryPage(t *testing.T) {
	w := mixedMember(t)
	var expired atomic.Bool
	w.intercept(func(call *Call) {
		switch query := call.Request.URL.Query(); {
		case call.Is("list", "resourceimports") && query.Has("continue") && expired.Load():
			call.Fail(http.StatusGone)
		case call.Verb == "list":
			call.SetQuery("limit", "1")
			call.SetQuery("resourceVersion", "")    // or the server would ignore the limit
			if call.Resource == "resourceimports" { // their first list expires after one page
				expired.Store(query.Has("resourceVersion"))
			}
		}
	})
	p := w.controller(member)
	w.awaitClean()
	p.stop()
	assert.NotContains(t, p.stderr.String(), "incomplete")
	assert.NotEmpty(t, w.requests(func(call *Call) bool { return call.Request.URL.Query().Has("continue") }))
}

func TestControllerWaitsOutGrace(t *testing.T) {
	w := newMember(t)
	w.live(Policy("old"))
	w.controller(member, "--grace=1h").awaitMetric(1, "mcgc_objects", `rule="acnp"`, `outcome="waiting"`)
	assert.Empty(t, w.requests(changes))
}

func TestReportOnlyControllerWritesNothing(t *testing.T) {
	w := mixedMember(t)
	p := w.controller(member, "--dry-run")
	p.awaitMetric(10, "mcgc_objects", `outcome="would-delete"`)
	p.stop()
	assert.Equal(t, 10, strings.Count(p.stderr.String(), `"Would delete"`))
	assert.Empty(t, w.requests((*Call).Writes))
	w.checkUntouched()
}

func TestIdleControllerIsSilent(t *testing.T) {
	w := newMember(t)
	w.live(importedWeb()...)
	p := w.controller(member)
	p.awaitGoodSweep()
	w.await("its settings", func() bool { return len(w.requests((*Call).Writes)) > 0 })
	w.forgetRequests()
	log := p.stderr.String()

	w.live(append(several(5, func(name string) Object { return Pod("a", name) }), InfoImport("new"))...)
	w.live(ClusterInfoImport("new"))
	p.awaitMetric(1, "mcgc_objects", `rule="cluster-info"`, `outcome="live"`)
	assert.Empty(t, w.requests(func(call *Call) bool { return !isSettings(call.Name) }))
	assert.Equal(t, log, p.stderr.String())
}

func TestLeaderControllerWakesForTheDeadline(t *testing.T) {
	w := newWorld(t)
	w.live(PolicyExport("", "lockdown"))
	// Nothing changes after the start, so only the deadline can wake it.
	w.garbage(Announce("east", 0), ClusterInfoExport("east"))
	p := w.controller(leader, "--stale-after=3s", "--grace=1s")
	w.awaitClean()
	p.stop()
	assert.Equal(t, []string{"EvictionApproaching", "MemberEvicted", "Swept"}, w.eventReasons(leader))
}

func TestRotatedTokenIsFollowed(t *testing.T) {
	w := newWorld(t)
	oldToken := w.admit("east-old")
	require.NoError(t, member.Join(ctx, "east", w.withToken(leader, oldToken)))
	w.live(importedWeb()...)
	p := w.controller(member)
	p.awaitGoodSweep()

	w.ok(leader.Delete(ctx, New("rbac.authorization.k8s.io/v1", "RoleBinding", LeaderNamespace, "east-old", "")))
	w.ok(member.Update(ctx, TokenSecret(w.withToken(leader, eastToken))))
	w.garbage(Policy("old"))
	w.awaitClean()
	assert.NotContains(t, p.stderr.String(), oldToken)
}

func (w *world) pointClusterSetAt(server *Proxy) {
	set := w.all(member, schema.GroupKind{Group: Exports.Group, Kind: "ClusterSet"})[0]
	const patch = `{"spec":{"leaders":[{"clusterID":"hub","server":%q,"secret":"leader-token"}]}}`
	w.ok(member.Merge(ctx, set, fmt.Sprintf(patch, server.Config.Host)))
}

func TestLeaderOutageAndMove(t *testing.T) {
	w := newMember(t)
	w.live(importedWeb()...)
	p := w.controller(member)
	p.awaitMetric(1, "mcgc_leader_reachable")

	w.proxies[leader].Close()
	p.awaitMetric(0, "mcgc_leader_reachable")
	w.garbage(Policy("old"))
	p.awaitLog("cannot reach the leader cluster")
	assert.Equal(t, "ok", Fetch(p.probeURL+"/healthz"))
	w.checkUntouched()

	w.pointClusterSetAt(w.newProxy(leader))
	w.awaitClean()
	p.awaitMetric(1, "mcgc_leader_reachable")
	p.stop()
}

func TestServedVersionChangesUnderARunningController(t *testing.T) {
	w := newMember(t)
	probe := Policy("probe")
	require.NoError(t, member.Add(ctx, probe, client.DryRunAll))
	w.live(importedWeb()...)
	p := w.controller(member)
	p.awaitGoodSweep()

	const crdName = "clusternetworkpolicies.crd.antrea.io"
	crd := w.current(New("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", crdName, ""))
	uninstall := func() {
		w.ok(member.Purge(ctx, crd))
		w.await("the CRD to go", func() bool { return w.current(crd) == nil })
	}
	install := func(crd Object) {
		crd.SetResourceVersion("")
		w.add(crd)
		w.await("the CRD to be served", func() bool {
			return member.Rediscover() == nil && member.Add(ctx, Policy("probe"), client.DryRunAll) == nil
		})
	}
	uninstall()
	defer install(crd.DeepCopy())
	defer uninstall()
	p.awaitLog("rule acnp is skipped")

	other := map[string]string{"v1beta1": "v1alpha1", "v1alpha1": "v1beta1"}[probe.GroupVersionKind().Version]
	install(New(crd.GetAPIVersion(), crd.GetKind(), "", crd.GetName(), `spec:
  group: crd.antrea.io
  scope: Cluster
  names: {kind: ClusterNetworkPolicy, plural: clusternetworkpolicies}
  versions: [{name: `+other+`, served: true, storage: true, `+
		`schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`))
	w.garbage(Policy("old"))
	w.awaitClean()
}

func TestMissingClusterIDMakesTheControllerAskForVersionsAgain(t *testing.T) {
	w := newWorld(t)
	w.live(
		Policy("old"),
		TokenSecret(w.withToken(leader, eastToken)),
		ClusterSet(MemberNamespace, "east", w.proxies[leader].Config.Host, "leader-token"),
	)
	// Until the upgrade, the version in use has no spec.clusterID.
	var upgraded, rediscovered atomic.Bool
	w.intercept(func(call *Call) {
		switch {
		case call.Verb == "discover" && strings.HasSuffix(call.Name, "/v1alpha2") && upgraded.Load():
			rediscovered.Store(true)
		case call.Is("list", "clustersets"):
			reply := call.Absorb()
			withoutID := bytes.ReplaceAll(reply.Body.Bytes(), []byte(`"clusterID":"east",`), nil)
			call.Answer(reply.Code, "application/json", withoutID)
		}
	})
	w.controller(member).awaitLog("has no spec.clusterID")
	w.forgetRequests()
	upgraded.Store(true)
	w.await("a new list of ClusterSets", func() bool {
		return rediscovered.Load() && slices.Contains(w.requests(anyCall), "list clustersets")
	})
}

func TestLargeClusterTakesNoRequestPerLiveObject(t *testing.T) {
	w := newMember(t)
	w.garbage(Policy("first"))
	w.live(importedWeb()...)
	w.once(0, member)
	few := len(w.requests(anyCall))

	w.forgetRequests()
	w.garbage(Policy("second"))
	w.live(append(several(30, PolicyImport), several(30, Policy)...)...)
	w.once(0, member)
	w.checkClean()
	assert.Len(t, w.requests(anyCall), few)
}
