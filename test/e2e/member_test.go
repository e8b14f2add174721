package e2e

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// mixedMember has something live and some garbage for each rule but gateway.
func mixedMember(t *testing.T) *world {
	w := newMember(t)
	web := Label("a", "app=web")
	old := Label("a", "app=old")
	w.live(slices.Concat(importedWeb(), exportsOf("east", "a", "api"), exportsOf("west", "a", "gone"), []Object{
		PolicyImport("lockdown"), Policy("lockdown"),
		InfoImport("west"), ClusterInfoImport("west"),
		LabelImport(web), LabelIdentity(web),
		PlainService("a", "api"),
		With(ReadySlice("a", "api"), "endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}}]"),
		ServiceExport("a", "api"),
		Labelled(Pod("a", "web"), "app", "web"), LabelExport("east", web),
		PolicyExport("east", "lockdown"),
	})...)
	w.garbage(slices.Concat(localsOf("b", "web"), exportsOf("east", "a", "gone"), []Object{
		Policy("old"),
		ClusterInfoImport("north"),
		LabelIdentity(Label("b", "app=old")),
		LabelExport("east", old),
		ClusterInfoExport("east"),
	})...)
	return w
}

func (w *world) garbageNames() []string { return Names(slices.Collect(maps.Keys(w.fated(false)))) }

func TestMemberSweepDeletesWhatItsDryRunLists(t *testing.T) {
	w := mixedMember(t)

	dry := w.once(0, member, "--dry-run")
	assert.Equal(t, w.garbageNames(), dry.With("would-delete"))
	assert.Empty(t, w.requests((*Call).Writes))
	w.once(4, member, "--dry-run", "--exit-code")
	w.checkUntouched()

	swept := w.once(0, member, "--grace=300ms")
	assert.Equal(t, w.garbageNames(), swept.With("deleted"))
	assert.Len(t, w.requests(changes), len(w.garbageNames()), "one request for each delete")
	assert.Equal(t, Finding{
		Rule:    "acnp",
		Cluster: "member",
		Kind:    "ClusterNetworkPolicy",
		Name:    "antrea-mc-old",
		Outcome: "deleted",
		Reason:  "SourceGone",
		Message: "the leader has no ResourceImport for policy old",
	}, swept.On(Policy("old")))
	assert.Equal(t, "east", swept.Clusters[0].ClusterID)
	assert.Equal(t, w.proxies[leader].Config.Host, swept.Clusters[1].Server)
	w.checkClean()

	assert.Empty(t, w.once(0, member, "--dry-run", "--exit-code").Findings)
}

func TestEachMemberJudgesOnlyItsOwnExports(t *testing.T) {
	w := newMember(t)
	w.live(exportsOf("east-1", "a", "web")...)
	w.garbage(exportsOf("east", "a", "web")...)
	w.once(0, member)
	w.checkClean()

	complaint := w.once(1, member, "--cluster-id=east-1", "--force").Errors[0].Message
	assert.Contains(t, complaint, `--cluster-id says "east-1", but ClusterSet kube-system/set is that of "east"`)
}

func TestOthersObjectsStay(t *testing.T) {
	w := newMember(t)
	mesh, own := ServiceImport("a", "mesh"), PlainService("a", "antrea-mc-x")
	require.NoError(t, member.Add(ctx, mesh, client.FieldOwner("submariner")))
	w.expect(true, mesh)
	odd, unparsable := Export("east", "Widget", "a", "w"), LabelExport("east", "what is this")
	w.live(append(importedWeb(), own, odd, unparsable)...)

	swept := w.once(0, member)
	assert.Equal(t, Names([]Object{mesh, odd, unparsable}), swept.With("foreign"))
	w.checkLive()

	w.expect(false, mesh)
	w.once(0, member, "--service-imports=all")
	w.checkClean()
}

func TestServiceGoesLastAndVouchesForARestoredServiceImport(t *testing.T) {
	w := newMember(t)
	w.live(importedWeb()...)
	restored := ServiceImport("b", "web")
	require.NoError(t, member.Add(ctx, restored, client.FieldOwner("velero")))
	w.expect(false, restored)
	w.garbage(Service("b", "web"), Endpoints("b", "web"))

	w.once(0, member)
	w.checkClean()
	assert.Equal(t, "delete services antrea-mc-web", w.requests(changes)[2])
}

func TestKeepMarkOutlastsForce(t *testing.T) {
	w := newMember(t)
	service := Service("b", "web")
	endpoints := kept(Endpoints("b", "web"))
	policy := Annotated(Policy("old"), "mcgc/keep", "true")
	w.live(service, endpoints, policy)
	w.garbage(ServiceImport("b", "web"))

	swept := w.once(0, member, "--force")
	assert.Equal(t, Names([]Object{endpoints, policy}), swept.With("protected"))
	assert.Equal(t, "waiting Blocked", swept.Verdict(service), "the API server would delete the Endpoints with it")
	w.checkClean()
}

func TestTerminatingSourcesStillCount(t *testing.T) {
	w := newMember(t)
	pod, source := Labelled(Pod("a", "leaving"), "app", "web"), Finalized(PolicyImport("going"), "example.com/hold")
	w.add(pod, source)
	w.ok(member.Delete(ctx, pod))
	w.ok(leader.Delete(ctx, source))
	require.True(t, Terminating(w.current(pod)))
	w.live(
		Policy("going"),
		Pod("a", "bare"),
		Gateway("node"),
		ClusterInfoExport("east"),
		LabelExport("east", Label("a", "app=web")),
		LabelExport("east", Label("a", "")),
		LabelExport("east", Label("a", "<none>")),
	)
	w.garbage(LabelExport("east", Label("b", "")), LabelExport("east", Label("b", "app=web")))

	w.once(0, member)
	w.checkClean()
}

func TestTerminatingDependentIsNotDeletedAgain(t *testing.T) {
	w := newMember(t)
	policy := Finalized(Policy("old"), "example.com/hold")
	w.live(importedWeb()...)
	w.garbage(policy)
	w.once(0, member)
	w.checkClean()

	assert.Equal(t, "waiting Terminating", w.once(0, member).Verdict(policy))
	assert.Len(t, w.requests(changes), 1)
}

func TestPairThatAppearsBetweenTwoListsStays(t *testing.T) {
	for _, resource := range []string{"clusternetworkpolicies", "resourceimports"} {
		t.Run("before the list of "+resource, func(t *testing.T) {
			w := newMember(t)
			w.before("list", resource, func() {
				w.live(PolicyImport("new"))
				w.live(Policy("new"))
			})
			assert.Empty(t, w.once(0, member).Findings)
			assert.Len(t, w.fated(true), 2)
		})
	}
}

func TestObjectMadeAnewDuringASweepStays(t *testing.T) {
	w := newMember(t)
	old := Policy("old")
	w.garbage(old)
	w.before("delete", "clusternetworkpolicies", func() {
		w.remove(old)
		w.live(Policy("old"))
	})
	assert.Empty(t, w.once(0, member).With("deleted"))
	assert.Len(t, w.fated(true), 1)
}

func TestChangedObjectIsJudgedAgain(t *testing.T) {
	for patch, survives := range map[string]bool{
		`{"metadata":{"labels":{"mcgc/keep":"true"}}}`: true,
		`{"metadata":{"labels":{"team":"x"}}}`:         false,
	} {
		t.Run(patch, func(t *testing.T) {
			w := newMember(t)
			policy := Policy("old")
			w.live(append(importedWeb(), policy)...)
			w.expect(survives, policy)
			w.before("delete", "clusternetworkpolicies", func() { w.ok(member.Merge(ctx, policy, patch)) })
			w.once(0, member)
			w.checkClean()
		})
	}
}

func TestSourceThatReturnsDuringGraceSparesItsDependent(t *testing.T) {
	w := newMember(t)
	w.live(Policy("flapping"))
	w.garbage(Policy("old"))
	looks := 0
	w.intercept(func(call *Call) {
		if call.Is("list", "clusternetworkpolicies") {
			if looks++; looks == 2 {
				w.live(PolicyImport("flapping"))
			}
		}
	})
	w.once(0, member, "--grace=1s")
	w.checkClean()
}

func TestUnreadableSourceStopsOnlyItsRules(t *testing.T) {
	for resource, rules := range map[string][]string{
		"serviceexports":  {"service-export"},
		"resourceimports": {"acnp", "service-import", "endpoints", "service", "cluster-info", "label-identity"},
	} {
		for _, code := range []int{http.StatusForbidden, http.StatusNotFound} {
			t.Run(resource+" "+http.StatusText(code), func(t *testing.T) {
				w := mixedMember(t)
				dry := w.once(0, member, "--dry-run")
				for object := range w.fated(false) {
					w.expect(slices.Contains(rules, dry.On(object).Rule), object)
				}
				require.NotEmpty(t, w.garbageNames())

				w.refuse("list", resource, code)
				swept := w.once(1, member)
				require.Len(t, swept.Errors, 1)
				isMemory := func(rule string) bool { return rule == "memory" }
				assert.ElementsMatch(t, rules, slices.DeleteFunc(swept.Errors[0].Rules, isMemory))
				assert.Contains(t, swept.Errors[0].Message, "cannot list "+resource)
				w.checkClean()
			})
		}
	}
}

func TestOneFailedDeleteStopsNoOther(t *testing.T) {
	w := mixedMember(t)
	w.refuse("delete", "clusternetworkpolicies", http.StatusInternalServerError)
	swept := w.once(1, member)
	assert.Equal(t, []string{Name(Policy("old"))}, swept.With("failed"))
	left, _ := w.standing(false)
	assert.Equal(t, swept.With("failed"), Names(left))
}

func TestFailureOutlastsASecondLookAtSomethingElse(t *testing.T) {
	w := newMember(t)
	refused, changing := Policy("old"), ClusterInfoImport("north")
	w.live(refused)
	w.garbage(changing)
	var once sync.Once
	w.intercept(func(call *Call) {
		if call.Is("delete", "clusternetworkpolicies") {
			call.Fail(http.StatusForbidden)
		} else if call.Verb == "delete" {
			once.Do(func() { w.ok(member.Merge(ctx, changing, `{"metadata":{"labels":{"team":"x"}}}`)) })
		}
	})
	assert.Equal(t, "failed RequestFailed", w.once(1, member).Verdict(refused))
	w.checkClean()
}

func TestSkippedRulesDeleteNothing(t *testing.T) {
	w := newMember(t)
	w.live(Policy("old"))
	w.garbage(ClusterInfoImport("north"))
	w.once(0, member, "--skip-rules=acnp,label-export")
	w.checkClean()
	assert.Empty(t, w.requests(func(call *Call) bool { return call.Resource == "pods" }))
}

func TestLeaderGivenByFlagsNeedsNoClusterSet(t *testing.T) {
	w := newWorld(t)
	export := ClusterInfoExport("east")
	w.live(append(importedWeb(), export, Gateway("node"))...)
	w.garbage(Policy("old"))
	flag := "--leader-kubeconfig=" + w.kubeconfigs[leader]
	assert.Contains(t, w.once(0, member, flag).Notes[0], "--cluster-id")
	w.checkClean()

	w.garbage(exportsOf("east", "a", "gone")...)
	w.once(0, member, flag, "--cluster-id=east")
	w.checkClean()
	assert.Contains(t, w.once(1, member, flag, "--cluster-id=east", "-n=typo").Errors[0].Message, "no such namespace")
}

func TestOneClusterIsLeaderAndMember(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, leader.Join(ctx, "east", w.withToken(leader, eastToken)))
	require.NoError(t, leader.Add(ctx, ClusterSet(LeaderNamespace, "hub", "", "")))
	for object, live := range map[Object]bool{Policy("lockdown"): true, Policy("old"): false} {
		w.ok(leader.Add(ctx, object))
		w.expectOn(leader, live, object)
	}
	w.live(PolicyExport("", "lockdown"), PolicyImport("lockdown"), NewAnnounce("east"))
	w.garbage(InfoImport("north"))

	assert.Equal(t, LeaderNamespace, w.once(0, leader).Clusters[0].Namespace)
	assert.Equal(t, MemberNamespace, w.once(0, leader, "--role=member").Clusters[0].Namespace)
	w.checkClean()
}

func (w *world) invalidate(source Object, reason string) {
	patch := `{"status":{"conditions":[{"type":"Valid","status":"False","reason":"` + reason +
		`","message":"-","lastTransitionTime":"2026-01-01T00:00:00Z"}]}}`
	w.ok(member.Status().Patch(ctx, source.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(patch))))
}
