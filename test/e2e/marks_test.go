package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func (w *world) keepNamespace(name string) {
	w.ok(member.Merge(ctx, Namespace(name), `{"metadata":{"annotations":{"mcgc/keep":"true"}}}`))
	w.t.Cleanup(func() { w.ok(member.Merge(ctx, Namespace(name), `{"metadata":{"annotations":null}}`)) })
}

func TestANamespaceIsLeftAlone(t *testing.T) {
	for way, flags := range map[string][]string{"by a flag": {"--skip-namespaces=b"}, "by an annotation": nil} {
		t.Run(way, func(t *testing.T) {
			w := newMember(t)
			if flags == nil {
				w.keepNamespace("b")
			}
			spared := slices.Concat(
				localsOf("b", "old"),
				exportsOf("east", "b", "gone"),
				[]Object{LabelExport("east", Label("b", "app=old"))},
			)
			w.frozen(spared...)
			w.live(NewAnnounce("east"), PortImport("b", "lost", 80))
			w.garbage(append(localsOf("a", "old"), exportsOf("east", "a", "gone")...)...)

			swept := w.once(0, member, append(flags, "--repair")...)
			assert.Subset(t, swept.With("protected"), append(Names(spared), Name(Service("b", "lost"))))
			assert.Nil(t, w.current(Service("b", "lost")))
			w.checkClean()
		})
	}
}

func TestAMarkCoversAWholeService(t *testing.T) {
	w := newMember(t)
	w.frozen(kept(Service("a", "old")), Endpoints("a", "old"), ServiceImport("a", "old"))
	w.live(NewAnnounce("east"), PolicyImport("lockdown"))
	w.ok(member.Add(ctx, Settings("endpointIPType: ClusterIP")))
	w.garbage(localsOf("a", "other")...)
	for name, source := range map[string]Object{
		"marked": kept(ServiceExport("a", "marked")),
		"plain":  ServiceExport("a", "plain"),
	} {
		w.live(source, PlainService("a", name), ReadySlice("a", name))
	}

	swept := w.once(0, member, "--repair")
	assert.Equal(t, Names(exportsOf("east", "a", "plain")), swept.With("repaired"))
	assert.Subset(t, swept.With("protected"), Names(exportsOf("east", "a", "marked")))
	w.checkClean()
}

func TestAMarkSetDuringTheSweepCounts(t *testing.T) {
	w := newMember(t)
	w.live(append(localsOf("b", "old"), PolicyImport("lockdown"))...)
	p := w.controller(member, "--grace=3s")
	p.awaitGoodSweep()
	w.keepNamespace("b")
	p.awaitMetric(3, "mcgc_objects", `outcome="protected"`)
}
