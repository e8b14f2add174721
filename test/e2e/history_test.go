package e2e

import (
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

const expired = `{"metadata":{"annotations":{"mcgc/expires":"2001-01-01T00:00:00Z"}}}`

func (w *world) history(code int, cluster *Cluster, arguments ...string) *History {
	w.t.Helper()
	var history History
	printed := w.run(code, cluster, append([]string{"history", "-o=json"}, arguments...)...).stdout.String()
	require.NoError(w.t, json.Unmarshal([]byte(printed), &history))
	return &history
}

func (w *world) historyShards(cluster *Cluster) []Object {
	return slices.DeleteFunc(w.all(cluster, schema.GroupKind{Kind: "ConfigMap"}), func(configMap Object) bool {
		return configMap.GetLabels()["mcgc/history-of"] == ""
	})
}

// checkSaved checks that the history has all the garbage that is gone. It follows docs/history.md, not mcgc's code.
func (w *world) checkSaved() {
	w.t.Helper()
	var saved []types.UID
	for _, shard := range append(w.historyShards(leader), w.historyShards(member)...) {
		encoded := strings.NewReader(Field(shard, "binaryData", "entries.json.gz"))
		text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, encoded))
		require.NoError(w.t, err)
		var entries []struct {
			ID     string
			Object struct{ Metadata struct{ UID types.UID } }
		}
		require.NoError(w.t, json.NewDecoder(text).Decode(&entries))
		for _, entry := range entries {
			isSaidToStay := strings.Contains(Field(shard, "data", "results.json"), `"`+entry.ID+`":{"fate":"unwritten"`)
			if !isSaidToStay {
				saved = append(saved, entry.Object.Metadata.UID)
			}
		}
	}
	_, gone := w.standing(false)
	for _, object := range gone {
		assert.Contains(w.t, saved, object.GetUID(), "%s is gone, and the history lacks it", Name(object))
	}
}

func sweepOf(entry HistoryEntry) string {
	sweep, _, _ := strings.Cut(entry.ID, "-")
	return sweep
}

// swept is a member from which mcgc has deleted the policy old and the Service b/web. It returns those as they were.
func swept(t *testing.T) (*world, []Object) {
	w := importingMember(t)
	w.frozen(PolicyExport("", "lockdown"), PolicyImport("lockdown"), Policy("lockdown"))
	service := Service("b", "web")
	w.garbage(service)
	serviceImport := With(ServiceImport("b", "web"), "spec: {ips: "+JSON(service, "spec.clusterIPs")+"}")
	others := []Object{Endpoints("b", "web"), serviceImport, With(Policy("old"), "spec: "+dropRule)}
	w.garbage(others...)
	w.once(0, member)
	w.checkClean()
	return w, append([]Object{service}, others...)
}

func (w *world) checkUndone(objects ...Object) {
	w.t.Helper()
	for _, object := range objects {
		now := w.current(object)
		require.NotNil(w.t, now, Name(object))
		for _, field := range []string{"spec", "subsets", "metadata.annotations"} {
			assert.Equal(w.t, JSON(object, field), JSON(now, field), "%s of %s", field, Name(object))
		}
	}
}

func TestHistoryAndUndo(t *testing.T) {
	w, deleted := swept(t)
	service, policy := deleted[0], deleted[3]
	history := w.history(0, member)
	require.Len(t, history.Entries, len(deleted))
	entry := history.On(policy)
	assert.Equal(t, []string{"east", "deleted", "SourceGone"}, []string{entry.Cluster, entry.Action, entry.Reason})
	assert.Equal(t, "the leader has no ResourceImport for policy old", entry.Message)
	assert.NotEmpty(t, entry.By)
	assert.WithinDuration(t, time.Now(), entry.Time, time.Hour)
	assert.Len(t, w.history(0, member, "b/web").Entries, 3)
	assert.Empty(t, w.history(0, member, "--since=1ns").Entries)

	explained := w.run(1, member, "explain", "policy", "old", "--recheck=0")
	assert.Regexp(t, `(?s)mcgc on east deleted .*antrea-mc-old.* ago.*no ResourceImport.*undo .*`+entry.ID,
		explained.stdout.String()+explained.stderr.String())

	ids := []string{"undo", entry.ID, history.On(service).ID}
	w.forgetRequests()
	assert.Contains(t, w.run(0, member, append(ids, "--dry-run")...).stdout.String(), "would-restore")
	assert.Contains(t, w.onTerminal(1, "n\n", member, ids...), "Put back 4 objects?")
	assert.Empty(t, w.requests(changes))

	shown := w.run(0, member, append(ids, "--yes")...).stdout.String()
	w.checkUndone(deleted...)
	assert.Equal(t, 4, w.once(0, member).Summary["protected"])
	w.forgetRequests()
	assert.Equal(t, 4, strings.Count(w.run(0, member, append(ids, "--yes")...).stdout.String(), "unchanged"))
	assert.Empty(t, w.requests(changes))

	for line := range strings.Lines(shown) {
		if arguments, isCommand := strings.CutPrefix(strings.TrimSpace(line), "kubectl "); isCommand {
			isLogin := func(word string) bool { return strings.HasPrefix(word, "--context") }
			w.kubectl(member, slices.DeleteFunc(strings.Fields(arguments), isLogin)...)
		}
	}
	assert.Equal(t, 4, w.once(0, member).Summary["deleted"], "once they are released")
}

func TestUndoMarksNothingWhoseSourceIsBack(t *testing.T) {
	w, deleted := swept(t)
	policy := deleted[3]
	w.frozen(Tier("ops"), PolicyExport("", "old"))
	w.frozen(With(PolicyImport("old"), "spec: {clusternetworkpolicy: "+dropRule+"}"))
	w.run(0, member, "undo", "--yes", w.history(0, member).On(policy).ID)
	w.checkUndone(policy)
	assert.Empty(t, w.current(policy).GetLabels())
	assert.Nil(t, w.current(deleted[0]))
}

func TestUndoOfARepair(t *testing.T) {
	w := importingMember(t)
	edited := Serving(Endpoints("a", "web"), "192.0.2.99")
	w.add(Service("a", "web"), edited)
	w.once(0, member, "--repair")
	entry := w.history(0, member).On(edited)
	assert.Equal(t, "overwritten", entry.Action)
	repaired := JSON(w.current(edited), "subsets")

	w.ok(member.Merge(ctx, edited, `{"subsets":[{"addresses":[{"ip":"192.0.2.98"}]}]}`))
	assert.Contains(t, w.run(1, member, "undo", "--yes", entry.ID).stderr.String(), "has changed since")
	assert.Contains(t, JSON(w.current(edited), "subsets"), "192.0.2.98")

	w.ok(member.Merge(ctx, edited, `{"subsets":`+repaired+`}`))
	w.run(0, member, "undo", "--yes", entry.ID)
	w.once(0, member, "--repair")
	w.checkUndone(edited)
}

func TestUndoRefusesBeforeItsFirstWrite(t *testing.T) {
	for name, c := range map[string]struct {
		// spoil returns the ID to undo.
		spoil func(w *world, sweep string) string
		want  string
	}{
		"an unknown ID": {
			func(*world, string) string { return "nothing-1" },
			"has expired, or is another cluster's; look it up with mcgc history",
		},
		"an ID that is no name": {func(*world, string) string { return "../a,b=\x1b" }, "look it up with mcgc history"},
		"an expired ID": {
			func(w *world, sweep string) string {
				for _, shard := range w.historyShards(member) {
					w.ok(member.Merge(ctx, shard, expired))
				}
				return sweep
			},
			"has expired",
		},
		"a name that is taken": {
			func(w *world, sweep string) string {
				w.frozen(With(Policy("old"), "spec: {priority: 7}"))
				return sweep
			},
			"another object has taken the name of ClusterNetworkPolicy antrea-mc-old; .*delete it",
		},
		"a namespace that is gone": {
			func(w *world, sweep string) string {
				w.intercept(func(call *Call) {
					if call.Is("list", "namespaces") {
						call.SetQuery("fieldSelector", "metadata.name!=b")
					}
				})
				return sweep
			},
			"namespace b is gone; create it",
		},
		"a missing right": {
			func(w *world, sweep string) string {
				arguments := w.install(member, "member/job")
				w.kubeconfigs[member] = strings.TrimPrefix(arguments[len(arguments)-1], "--kubeconfig=")
				w.withdrawRight("create", "clusternetworkpolicies.crd.antrea.io", "clusterrole", "mcgc-member",
					`[{"op":"replace","path":"/rules/2/verbs","value":["get","list","watch","delete"]}]`)
				return sweep
			},
			"may not create clusternetworkpolicies.*grant that",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, deleted := swept(t)
			id := c.spoil(w, sweepOf(w.history(0, member).On(deleted[0])))
			w.forgetRequests()
			complaint := w.run(1, member, "undo", "--yes", id).stderr.String()
			assert.Regexp(t, c.want, complaint)
			assert.NotContains(t, complaint, "\x1b")
			assert.Empty(t, w.requests(changes))
		})
	}
}

// withdrawRight patches a role of the member's ServiceAccount, and waits until that has lost the right.
func (w *world) withdrawRight(verb, resource, kind, name, patch string) {
	w.kubectl(member, "-n", stateNamespace, "patch", kind, name, "--type=json", "--patch="+patch)
	w.await("the right to go", func() bool {
		const account = "--as=system:serviceaccount:mcgc-system:mcgc-member"
		return member.Kubectl(ctx, "-n", stateNamespace, "auth", "can-i", verb, resource, account).Run() != nil
	})
}

func TestUndoOfAServiceWhoseClusterIPIsTaken(t *testing.T) {
	w, deleted := swept(t)
	service, serviceImport := deleted[0], deleted[2]
	address := Field(service, "spec", "clusterIP")
	w.frozen(With(PlainService("a", "newcomer"), "spec: {clusterIP: "+address+"}"))

	undo := []string{"undo", "--yes", w.history(0, member).On(service).ID}
	assert.Contains(t, w.run(0, member, undo...).stdout.String(), "its ClusterIP "+address+" is taken")
	assert.Equal(t, JSON(w.current(service), "spec.clusterIPs"), JSON(w.current(serviceImport), "spec.ips"))
	assert.Equal(t, 3, strings.Count(w.run(0, member, undo...).stdout.String(), "unchanged"))
}

func TestUndoOfAnEvictionParks(t *testing.T) {
	w, exports := silentEast(t)
	w.antrea()
	w.run(0, leader, "evict", "east", "--yes")
	w.awaitEastGone()
	w.checkSaved()
	require.Empty(t, w.parked())

	shown := w.run(0, leader, "undo", "--yes", sweepOf(w.history(0, leader).On(exports[0]))).stdout.String()
	assert.Regexp(t, "skipped .*member-announce-from-east", shown)
	assert.Len(t, w.parked(), len(exports))
	assert.Empty(t, w.eastsExports())
	assert.Nil(t, w.current(NewAnnounce("east")))

	w.live(NewAnnounce("east"))
	w.once(0, leader)
	assert.Equal(t, Names(exports), Names(w.eastsExports()))
}

func TestALargeSweepIsOneLineAndOneID(t *testing.T) {
	w := importingMember(t)
	policies := several(30, Policy)
	w.garbage(policies...)
	w.once(0, member, "--force=MassDeletion")
	lines := strings.Split(w.run(0, member, "history").stdout.String(), "\n")
	assert.Regexp(t, "east +deleted +30 objects +SourceGone: ClusterNetworkPolicy 30", lines[1])
	assert.Empty(t, lines[2])
	w.run(0, member, "undo", "--yes", strings.Fields(lines[1])[0])
	w.checkUndone(policies...)
}

func TestAnObjectNearTheSizeLimitIsSavedWhole(t *testing.T) {
	w := importingMember(t)
	noise := make([]byte, 1000<<10)
	_, _ = rand.Read(noise) // it never fails
	value := base64.StdEncoding.EncodeToString(noise)
	large := With(Policy("large"), fmt.Sprintf("spec: {priority: 1, ingress: [{action: Drop, name: %q}]}", value))
	w.garbage(large)
	w.once(0, member)
	w.checkClean()
	assert.Len(t, w.historyShards(member), 2)
	w.run(0, member, "undo", "--yes", w.history(0, member).On(large).ID)
	assert.True(t, JSON(large, "spec") == JSON(w.current(large), "spec"), "its spec is not as it was")
}

func TestAnUnreadableShardOfHistoryBlocksNothingElse(t *testing.T) {
	for want, patch := range map[string]string{
		"it is damaged":      `{"binaryData":{"entries.json.gz":"AAAA"}}`,
		`format version "2"`: `{"metadata":{"annotations":{"mcgc/version":"2","mcgc/expires":"2001-01-01T00:00:00Z"}}}`,
	} {
		t.Run(want, func(t *testing.T) {
			w := importingMember(t)
			w.garbage(Policy("first"))
			w.once(0, member)
			shard := w.historyShards(member)[0]
			w.ok(member.Merge(ctx, shard, patch))
			shard = w.historyShards(member)[0]

			second := Policy("second")
			w.garbage(second)
			w.once(0, member)
			w.checkClean()
			history := w.history(1, member)
			require.Len(t, history.Errors, 1)
			assert.Regexp(t, shard.GetName()+".*"+want, history.Errors[0].Message)
			w.run(0, member, "undo", "--yes", history.On(second).ID)
			w.checkUndone(second)
			assert.Contains(t, w.historyShards(member), shard)
		})
	}
}

func TestExpiredHistoryIsDropped(t *testing.T) {
	w, _ := swept(t)
	shards := w.historyShards(member)
	require.Len(t, shards, 2, "policies have their own")
	w.ok(member.Merge(ctx, shards[0], expired))
	w.once(0, member)
	assert.Equal(t, shards[1:], w.historyShards(member))
}

func TestNothingIsSavedByADryRunOrWithHistoryOff(t *testing.T) {
	w := mixedMember(t)
	w.once(0, member, "--dry-run")
	w.once(0, member, "--keep-history=0")
	w.checkClean()
	assert.Empty(t, w.historyShards(member))
}

func TestUnderTheLastReleasesRightsNothingIsDeleted(t *testing.T) {
	w := mixedMember(t)
	arguments := append(w.install(member, "member/job"), "--grace=0s", "-o=json")
	const oldRule = `{"apiGroups":[""],"resources":["configmaps"],` +
		`"resourceNames":["mcgc-member.kube-system"],"verbs":["create","patch"]}`
	w.withdrawRight("create", "configmaps", "role", "mcgc-member",
		`[{"op":"replace","path":"/rules/0","value":`+oldRule+`}]`)

	printed := w.run(1, member, arguments...).stdout.String()
	assert.Regexp(t, "configmaps.*upgrade its Helm release, or apply its manifests again", printed)
	w.checkUntouched()
}

// limitConfigMaps has a quota that is used up. No controller counts here, so it is the test that frees a place.
func (w *world) limitConfigMaps(cluster *Cluster) (free func()) {
	quota := New("v1", "ResourceQuota", stateNamespace, "frugal", "spec: {hard: {configmaps: 1}}")
	w.ok(cluster.Add(ctx, quota))
	w.t.Cleanup(func() { w.ok(cluster.Purge(ctx, quota)) })
	setUsed := func(used string) {
		status := []byte(`{"status":{"hard":{"configmaps":"1"},"used":{"configmaps":"` + used + `"}}}`)
		w.ok(cluster.Status().Patch(ctx, quota, client.RawPatch(types.MergePatchType, status)))
	}
	setUsed("1")
	w.await("the quota to apply", func() bool {
		return cluster.Add(ctx, New("v1", "ConfigMap", stateNamespace, "probe", ""), client.DryRunAll) != nil
	})
	return func() { setUsed("0") }
}

func TestWhatAQuotaKeepsFromBeingSavedStays(t *testing.T) {
	w := mixedMember(t)
	w.limitConfigMaps(member)
	refused := w.once(1, member).On(Policy("old"))
	assert.Regexp(t, "cannot be saved in the history.*exceeded quota: frugal", refused.Message)
	w.checkUntouched()
}

func TestHistoryMakesRoomForAnOrder(t *testing.T) {
	w := servedByBoth(t)
	w.garbage(Import("Endpoints", "b", "old"))
	w.once(0, leader)
	require.Len(t, w.historyShards(leader), 1)
	free := w.limitConfigMaps(leader)
	w.before("delete", "configmaps", free)
	w.run(0, leader, "drain", "west", "--yes")
	assert.Empty(t, w.historyShards(leader))
}

func TestAControllerSavesPoliciesThatAntreaDeletes(t *testing.T) {
	w := importingMember(t)
	w.keepBeating("east")
	imported := With(PolicyImport("deny"), "spec: {clusternetworkpolicy: "+dropRule+"}")
	sources := []Object{PolicyExport("", "deny"), imported}
	policy := With(Policy("deny"), "spec: "+dropRule)
	w.add(append(sources, Tier("ops"), policy)...)
	w.controller(member, append(w.install(member, "member"), "--grace=1h")...)
	w.await("the version to be saved", func() bool { return len(w.historyShards(member)) == 1 })
	assert.Empty(t, w.history(0, member).Entries, "it is in force")

	w.remove(append(sources, policy)...)
	w.await("its end to be seen", func() bool { return w.history(0, member).On(policy).Action == "deleted" })
	recovered := w.run(0, member, "recover-policies").stdout.String()
	assert.Regexp(t, `(?m)^# +- action: Drop`, recovered, "it may have been revoked on purpose")
	assert.NotRegexp(t, `(?m)^kind:`, recovered)
	w.run(0, member, "undo", "--yes", w.history(0, member).On(policy).ID)
	w.checkUndone(policy)
}

// returningSources brings back those of the policy old and the Service b/web, each with new content.
func (w *world) returningSources() {
	w.frozen(Tier("ops"), PolicyExport("", "old"))
	w.frozen(With(PolicyImport("old"), "spec: {clusternetworkpolicy: "+dropRule+"}"))
	w.frozen(append(exportsOf("west", "b", "web"), PortImport("b", "web", 443), Import("Endpoints", "b", "web"))...)
}

// overtakenAndKilled is a member whose mcgc was killed after a delete, and before its audit.
func overtakenAndKilled(t *testing.T) (*world, []Object) {
	w := importingMember(t)
	w.garbage(Policy("old"))
	p := w.prepare(member, onceFlags(member)...)
	w.intercept(func(call *Call) {
		if call.Is("delete", "clusternetworkpolicies") {
			call.Absorb()
			p.kill()
		}
	})
	p.start().wait()
	w.intercept(nil)
	w.returningSources()
	return w, nil
}

func TestTheWindowHeals(t *testing.T) {
	for resource, object := range map[string]Object{
		"clusternetworkpolicies": Policy("old"),
		"services":               Service("b", "web"),
	} {
		t.Run(resource, func(t *testing.T) {
			w := importingMember(t)
			w.garbage(object)
			arguments := append(w.install(member, "member/job"), "--grace=0s", "-o=json")
			w.before("delete", resource, w.returningSources)
			sweep := w.run(1, member, arguments...).report()
			assert.Regexp(t, "failed.*SourceReturned", fmt.Sprint(sweep.Findings))

			healed := w.current(object)
			require.NotNil(t, healed)
			assert.Regexp(t, "Drop|443", JSON(healed, "spec"), "it is made from the present source")
			assert.Equal(t, JSON(object, "spec.clusterIP"), JSON(healed, "spec.clusterIP"))
			assert.Nil(t, w.current(Service("a", "web")), "other drift is only reported")
		})
	}
}

func TestTheWindowHealsAfterACrash(t *testing.T) {
	w, _ := overtakenAndKilled(t)
	w.refuse("list", "configmaps", http.StatusInternalServerError)
	w.once(1, member)
	w.intercept(nil)
	w.once(0, member)
	assert.Contains(t, JSON(w.current(Policy("old")), "spec"), "Drop")
	assert.Nil(t, w.current(Service("b", "web")), "mcgc had not deleted that")
}
