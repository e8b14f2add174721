package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func laterSources() []Object { return []Object{PolicyExport("", "later"), PolicyImport("later")} }

// newPolicySeen is a member that has a policy for which no counter vouches yet, and one that was revoked.
func newPolicySeen(t *testing.T) (*world, []Object) {
	w := importingMember(t)
	w.keepBeating("east")
	w.live(append(laterSources(), Policy("later"))...)
	w.garbage(Policy("revoked"))
	return w, nil
}

// wentBack is a member whose leader was restored to before the policy later, with a bumped revision.
func wentBack(t *testing.T) (*world, []Object) {
	w, _ := newPolicySeen(t)
	w.once(0, member)
	w.forget(laterSources()...)
	w.ok(Each(laterSources(), func(source Object) error { return leader.Purge(ctx, source) }))
	w.ok(leader.Merge(ctx, NewAnnounce("east"), `{"metadata":{"annotations":{"mcgc/policy-counter":null}}}`))
	return w, nil
}

// remembered returns the policies that the memory has. It follows docs/history.md.
func (w *world) remembered() []string {
	memory, err := member.Current(ctx, New("v1", "ConfigMap", stateNamespace, "mcgc-member-memory.kube-system", ""))
	w.ok(err)
	if memory == nil {
		return nil
	}
	var stored struct {
		Policies map[string]string
		Lost     []string
	}
	w.ok(json.Unmarshal([]byte(Field(memory, "data", "memory.json")), &stored))
	return []string{fmt.Sprint("vouched for ", stored.Policies), fmt.Sprint("lost ", stored.Lost)}
}

func TestAPolicyThatARestoreHasLostIsHeld(t *testing.T) {
	t.Run("until it is exported again", func(t *testing.T) {
		w, _ := wentBack(t)
		held := w.once(3, member)
		assert.Equal(t, "held LeaderRebuilt", held.Verdict(Policy("later")))
		assert.Equal(t, "held LeaderRebuilt", w.once(3, member, "--settle=1ms").Verdict(Policy("later")))
		assert.Regexp(t, "(?m)^  name: later", w.run(0, member, "recover-policies").stdout.String())

		w.garbage(Policy("revoked-since"))
		assert.Equal(t, "deleted SourceGone", w.once(3, member, "--settle=1ms").Verdict(Policy("revoked-since")))

		w.add(laterSources()...)
		assert.Empty(t, w.once(0, member, "--settle=1ms").Holds)
		w.remove(laterSources()...)
		w.forget(Policy("later"))
		assert.Equal(t, "deleted SourceGone", w.once(0, member, "--settle=1ms").Verdict(Policy("later")))
	})

	for _, resource := range []string{"memberclusterannounces", "configmaps", "clusternetworkpolicies"} {
		for _, code := range []int{http.StatusForbidden, http.StatusInternalServerError} {
			t.Run(fmt.Sprint("with all else, if the list of ", resource, " gets ", code), func(t *testing.T) {
				w, _ := wentBack(t)
				w.live(Service("b", "web"))
				w.refuse("list", resource, code)
				assert.Zero(t, w.once(1, member).Summary["deleted"])
				w.intercept(nil)
				assert.Equal(t, "held LeaderRebuilt", w.once(3, member).Verdict(Service("b", "web")))
			})
		}
	}

	t.Run("and the run fails if it cannot store that", func(t *testing.T) {
		w, _ := wentBack(t)
		w.refuse("watch", "configmaps", http.StatusForbidden)
		assert.Regexp(t, "cannot watch configmaps", fmt.Sprint(w.once(1, member).Errors))
	})

	for _, flag := range []string{"--force=LeaderRebuilt", "--settle=0"} {
		t.Run("but not with "+flag, func(t *testing.T) {
			w, _ := wentBack(t)
			w.once(3, member)
			w.forget(Policy("later"))
			assert.Equal(t, "deleted SourceGone", w.once(0, member, flag).Verdict(Policy("later")))
			assert.Empty(t, w.once(0, member, "--settle=1ms", flag).Holds)
		})
	}
}

func TestANewAnnounceOrAHigherCounterProvesNoRestore(t *testing.T) {
	for name, change := range map[string]func(*world){
		"a new announce": func(w *world) {
			w.ok(leader.Purge(ctx, NewAnnounce("east")))
			w.await("the announce", w.eastIsAnnounced)
		},
		"a higher counter": func(w *world) {
			w.ok(leader.Merge(ctx, NewAnnounce("east"), `{"metadata":{"annotations":{"mcgc/policy-counter":"41"}}}`))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := newPolicySeen(t)
			w.once(0, member)
			change(w)
			w.forget(append(laterSources(), Policy("later"))...)
			w.remove(laterSources()...)
			assert.Equal(t, "deleted SourceGone", w.once(0, member).Verdict(Policy("later")))
		})
	}
}

func TestTheCounterVouchesForNoSilentMember(t *testing.T) {
	w := newMember(t)
	w.frozen(append(laterSources(), Announce("east", 0), Policy("later"))...)
	w.setClock(leader, 2*time.Minute)
	w.once(0, member)
	require.Empty(t, w.requests((*Call).Writes))
}

func TestAPolicysImportWithoutExportIsHeld(t *testing.T) {
	w := newWorld(t)
	w.live(NewAnnounce("east"), ClusterInfoExport("east"))
	orphan := PolicyImport("restored")
	w.live(orphan)
	w.garbage(Import("Endpoints", "b", "old"))
	assert.Equal(t, "held PolicyWithoutExport", w.once(3, leader).Verdict(orphan))
	w.checkClean()

	w.expect(false, orphan)
	w.once(0, leader, "--force=PolicyWithoutExport")
	w.checkClean()
	w.checkSaved()
}
