package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// refuseDelete has an admission policy refuse the export's delete, until the
// test ends or the function that it returns is called.
func (w *world) refuseDelete(export Object) (allow func()) {
	policy := DeletionPolicy(export)
	if _, err := leader.RESTMapper().RESTMapping(policy[0].GroupVersionKind().GroupKind()); err != nil {
		w.t.Skip("this release of Kubernetes has no admission policies")
	}
	await := func(refused bool) {
		w.await(fmt.Sprint("the policy to be in force: ", refused), func() bool {
			return client.IgnoreNotFound(leader.Delete(ctx, export.DeepCopy(), client.DryRunAll)) != nil == refused
		})
	}
	allow = func() {
		w.ok(Each(policy, func(object Object) error { return leader.Purge(ctx, object) }))
		await(false)
	}
	w.t.Cleanup(allow)
	w.ok(Each(policy, func(object Object) error { return leader.Add(ctx, object) }))
	await(true)
	return allow
}

func TestRefusedExportDoesNotKeepItsMemberOut(t *testing.T) {
	w := newWorld(t)
	announce, exports := Announce("east", 48*time.Hour), exportsOf("east", "a", "web")
	w.live(Announce("west", 0), ClusterInfoExport("west"))
	w.garbage(append(exports, announce)...)
	allow := w.refuseDelete(exports[0])

	for range 2 {
		refused := w.once(1, leader)
		assert.Equal(t, []string{Name(exports[0])}, refused.With("failed"))
		assert.Contains(t, refused.On(exports[0]).Message, "audit says no; change that policy")
		assert.Nil(t, w.current(announce))
	}
	allow()
	w.once(0, leader)
	w.checkClean()

	w.live(NewAnnounce("east"))
	w.once(0, leader)
	w.checkBack(exports...)
}

func TestSlowEvictionHoldsUpNoPutBack(t *testing.T) {
	w := newWorld(t)
	parked := exportsOf("north", "a", "web")
	w.live(Announce("west", 0), ClusterInfoExport("west"))
	w.garbage(append(parked, Announce("north", 48*time.Hour))...)
	w.once(0, leader)

	// At this rate, the second delete never comes.
	w.live(exportsOf("east", "a", "web")...)
	w.garbage(Announce("east", 48*time.Hour))
	p := w.controller(leader, "--qps=0.0001")
	p.awaitMetric(1, "mcgc_deletions_total")
	w.live(NewAnnounce("north"))
	p.awaitMetric(2, "mcgc_restored_exports_total")
	p.awaitMetric(-1, "mcgc_parked_exports", `member="north"`)
	w.await("its Event", func() bool { return slices.Contains(w.eventReasons(leader), "ExportsRestored") })
	w.checkBack(parked...)
	p.stop()
}
