package leader_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

const (
	parkExports     = "create ConfigMap"
	deleteAnnounce  = "delete MemberClusterAnnounce"
	deleteExport    = "delete ResourceExport"
	releaseAnnounce = "patch MemberClusterAnnounce"
)

func TestEvictionSteps(t *testing.T) {
	const left = "the announce of member east is deleted"
	const unannounced = "member east has no announce, and has written nothing for 366d"
	for name, c := range map[string]struct {
		world           objects
		writes          []string
		reason, message string
	}{
		"silent": {
			world:   objects{east, eastService, eastEndpoints},
			writes:  []string{parkExports, deleteAnnounce, deleteExport, deleteExport, releaseAnnounce},
			reason:  "MemberSilent",
			message: eastSilent,
		},
		"nothing to park": {
			world:   objects{east},
			writes:  []string{deleteAnnounce, releaseAnnounce},
			reason:  "MemberSilent",
			message: eastSilent,
		},
		"no finalizer": {
			world:   objects{east.Finalized(), eastService},
			writes:  []string{parkExports, deleteAnnounce, deleteExport},
			reason:  "MemberSilent",
			message: eastSilent,
		},
		"no announce": {
			world:   objects{eastService},
			writes:  []string{parkExports, deleteExport},
			reason:  "MemberSilent",
			message: unannounced,
		},
		"left by itself": {
			world:   objects{fake.Heard("east", time.Second).Terminating(0), eastService},
			writes:  []string{deleteExport, releaseAnnounce},
			reason:  "MemberLeft",
			message: left,
		},
		"evicted up to a crash": {
			world:   objects{east.Terminating(time.Minute), eastService},
			writes:  []string{parkExports, deleteExport, releaseAnnounce},
			reason:  "MemberLeft",
			message: left,
		},
		"only the finalizer due": {
			world:   objects{east.Terminating(time.Minute)},
			writes:  []string{releaseAnnounce},
			reason:  "MemberLeft",
			message: left,
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, parking(), append(c.world, namesake...)...)
			fake.Expect(t, engine.Sweep(t.Context()).Report, all(report.Deleted, c.reason, c.message, c.world...), hub)
			assert.Equal(t, c.writes, hub.Writes())
			assert.Equal(t, fake.IDs(namesake[0]), fake.IDs(hub.Objects("MemberClusterAnnounce")...))
		})
	}
}

func TestEvictionRemovesNoFinalizerButAntreasOnTheAnnounce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		announce := east.Finalized("example.com/other", east.Finalizers[0])
		export := eastService.Finalized(fake.ExportFinalizer)
		hub, engine := start(t, fake.LeaderOptions(), announce, export)
		engine.Sweep(t.Context())
		assert.Equal(t, fake.IDs(east, eastService), hub.Deleted())
		assert.Equal(t, []string{"example.com/other"}, hub.Objects("MemberClusterAnnounce")[0].Finalizers)
		assert.Equal(t, []string{fake.ExportFinalizer}, hub.Objects("ResourceExport")[0].Finalizers)
	})
}

func TestEvictionStopsAtARefusal(t *testing.T) {
	noNamespace := apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, "mcgc-system")
	for name, c := range map[string]struct {
		verb, kind string
		refusal    *apierrors.StatusError
		deleted    objects
		failure    string
	}{
		"parking fails": {
			verb:    "create",
			kind:    "ConfigMap",
			refusal: fake.Forbidden,
			deleted: nil,
			failure: "the eviction waits until the exports are parked",
		},
		"the state namespace cannot be made": {
			verb:    "create",
			kind:    "ConfigMap",
			refusal: noNamespace,
			deleted: nil,
			failure: "the eviction waits until the exports are parked",
		},
		"announce delete denied": {
			verb:    "delete",
			kind:    "MemberClusterAnnounce",
			refusal: fake.Denied,
			deleted: nil,
			failure: "outside Antrea's namespace",
		},
		"export delete forbidden": {
			verb:    "delete",
			kind:    "ResourceExport",
			refusal: fake.Forbidden,
			deleted: objects{east},
			failure: "grant delete on resourceexports",
		},
		"release denied is harmless": {
			verb:    "patch",
			kind:    "MemberClusterAnnounce",
			refusal: fake.Denied,
			deleted: objects{east, eastService},
			failure: "",
		},
		"release forbidden": {
			verb:    "patch",
			kind:    "MemberClusterAnnounce",
			refusal: fake.Forbidden,
			deleted: objects{east, eastService},
			failure: "grant patch on memberclusterannounces",
		},
		"release with webhook down": {
			verb:    "patch",
			kind:    "MemberClusterAnnounce",
			refusal: fake.WebhookDown,
			deleted: objects{east, eastService},
			failure: "bring that webhook back",
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, parking(), append(namesake, east, eastService)...)
			hub.Refuse(c.verb, c.kind, c.refusal)

			sweep := engine.Sweep(t.Context()).Report
			assert.Equal(t, fake.IDs(c.deleted...), hub.Deleted())
			assert.Equal(t, c.failure != "", sweep.Troubled())
			assert.Contains(t, sweep.Findings[0].Message, c.failure)
		})
	}
}

func TestHeartbeatDuringGraceSparesTheMember(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := start(t, parking(), east, eastService)
		engine.Grace = 30 * time.Second
		time.AfterFunc(29*time.Second, func() { hub.Put(fake.Heard("east", -29*time.Second)) })

		fake.Expect(t, engine.Once(t.Context()), nil, hub)
		assert.Empty(t, hub.Writes())
	})
}

func TestNewAnnounceEndsAnUnfinishedEviction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		anew := fake.Announce("east").Named("anew").Created(0)
		hub, engine := start(t, parking(), east.Terminating(time.Minute), anew, eastService)
		engine.Sweep(t.Context())
		assert.Empty(t, hub.Writes())
	})
}

func TestDependentsAreReadBeforeTheirSources(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), namesake...)
		engine.Sweep(t.Context())
		want := []string{
			"list ClusterSet",
			"list ResourceImport",
			"list ResourceExport",
			"list ConfigMap",
			"list MemberClusterAnnounce",
			"list ConfigMap",
		}
		assert.Equal(t, want, hub.Requests("list"))
	})
}

func TestAnnounceThatAnotherFinalizerHoldsIsNotCalledDeleted(t *testing.T) {
	fake.Run(t, "after an hour", func(t *testing.T) {
		announce := east.Finalized(east.Finalizers[0], "example.com/other").Terminating(time.Hour)
		hub, engine := start(t, fake.LeaderOptions(), announce)
		assert.Equal(t, fake.IDs(east), fake.Listed(engine.Sweep(t.Context()).Report, report.Stuck))
		assert.Equal(t, []string{"example.com/other"}, hub.Objects("MemberClusterAnnounce")[0].Finalizers)
	})
}
