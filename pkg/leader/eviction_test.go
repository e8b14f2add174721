package leader_test

import (
	"strings"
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
	const left, unannounced = "the announce of member east is deleted", "member east has no announce, and has written nothing for 366d"
	for name, c := range map[string]struct {
		world           objects
		writes          []string
		reason, message string
	}{
		"silent":                 {objects{east, eastService, eastEndpoints}, []string{parkExports, deleteAnnounce, deleteExport, deleteExport, releaseAnnounce}, "MemberSilent", eastSilent},
		"nothing to park":        {objects{east}, []string{deleteAnnounce, releaseAnnounce}, "MemberSilent", eastSilent},
		"no finalizer":           {objects{east.Finalized(), eastService}, []string{parkExports, deleteAnnounce, deleteExport}, "MemberSilent", eastSilent},
		"no announce":            {objects{eastService}, []string{parkExports, deleteExport}, "MemberSilent", unannounced},
		"left by itself":         {objects{fake.Heard("east", time.Second).Terminating(0), eastService}, []string{deleteExport, releaseAnnounce}, "MemberLeft", left},
		"evicted up to a crash":  {objects{east.Terminating(time.Minute), eastService}, []string{parkExports, deleteExport, releaseAnnounce}, "MemberLeft", left},
		"only the finalizer due": {objects{east.Terminating(time.Minute)}, []string{releaseAnnounce}, "MemberLeft", left},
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
		hub, engine := start(t, fake.LeaderOptions(), east.Finalized("example.com/other", east.Finalizers[0]), eastService.Finalized(fake.ExportFinalizer))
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
		note       string
	}{
		"parking fails":              {"create", "ConfigMap", fake.Forbidden, nil, "the eviction waits until the exports are parked", ""},
		"mcgc is not installed":      {"create", "ConfigMap", noNamespace, objects{east, eastService}, "", "nothing is parked for member east"},
		"announce delete denied":     {"delete", "MemberClusterAnnounce", fake.Denied, nil, "outside Antrea's namespace", ""},
		"export delete forbidden":    {"delete", "ResourceExport", fake.Forbidden, objects{east}, "grant delete on resourceexports", ""},
		"release denied is harmless": {"patch", "MemberClusterAnnounce", fake.Denied, objects{east, eastService}, "", ""},
		"release forbidden":          {"patch", "MemberClusterAnnounce", fake.Forbidden, objects{east, eastService}, "grant patch on memberclusterannounces", ""},
		"release with webhook down":  {"patch", "MemberClusterAnnounce", fake.WebhookDown, objects{east, eastService}, "bring that webhook back", ""},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, parking(), append(namesake, east, eastService)...)
			hub.Refuse(c.verb, c.kind, c.refusal)

			sweep := engine.Sweep(t.Context()).Report
			assert.Equal(t, fake.IDs(c.deleted...), hub.Deleted())
			assert.Equal(t, c.failure != "", sweep.Troubled())
			assert.Contains(t, sweep.Findings[0].Message, c.failure)
			assert.Contains(t, strings.Join(sweep.Notes, "\n"), c.note)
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
		hub, engine := start(t, parking(), east.Terminating(time.Minute), fake.Announce("east").Named("anew").Created(0), eastService)
		engine.Sweep(t.Context())
		assert.Empty(t, hub.Writes())
	})
}

func TestDependentsAreReadBeforeTheirSources(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), namesake...)
		engine.Sweep(t.Context())
		assert.Equal(t, []string{"list ClusterSet", "list ResourceImport", "list ResourceExport", "list ConfigMap", "list MemberClusterAnnounce", "list ConfigMap"}, hub.Requests("list"))
	})
}

func TestAnnounceThatAnotherFinalizerHoldsIsNotCalledDeleted(t *testing.T) {
	fake.Run(t, "after an hour", func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), east.Finalized(east.Finalizers[0], "example.com/other").Terminating(time.Hour))
		assert.Equal(t, fake.IDs(east), fake.Listed(engine.Sweep(t.Context()).Report, report.Stuck))
		assert.Equal(t, []string{"example.com/other"}, hub.Objects("MemberClusterAnnounce")[0].Finalizers)
	})
}
