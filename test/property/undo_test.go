package property_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/internal/command/past"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestAnUndoOfAllGivesBackEveryObject(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			w := newMemberWorld(t, rt)
			w.hub.Put(fake.Heard("east", 0), fake.Namespace(fake.LeaderNamespace))
			w.east.Put(fake.Namespace(fake.MemberNamespace))
			w.finishTerminating()
			before := w.contents()

			options := fake.MemberOptions(w.hub)
			options.KeepHistory = 0 // the default
			newRole := func(*past.Source) (stale.Role, error) { return member.New(w.east.Cluster, options), nil }
			engine := fake.Engine(member.New(w.east.Cluster, options))
			engine.Force = everyHold
			w.run(engine)
			w.run(engine)
			w.finishTerminating()

			sources := past.Sources(survey.Begin(rt.Context(), survey.Request{
				Contexts: []survey.Context{
					{Name: "hub", Config: fake.Config(w.hub.Name, w.hub)},
					{Name: "east", Config: fake.Config(w.east.Name, w.east)},
				},
				Mode:           kube.ReadWrite(),
				StateNamespace: "mcgc-system",
				OptionsFor:     func(*survey.Participant) survey.Options { return survey.Options{} },
			}))
			entries, failures := past.Read(rt.Context(), sources, past.Query{})
			require.Empty(rt, failures)
			var ids []string
			for _, entry := range entries {
				ids = append(ids, entry.ID)
			}
			undo, err := past.Plan(rt.Context(), sources, ids, newRole)
			require.NoError(rt, err)
			undo.Apply(rt.Context())
			require.Equal(rt, before, w.contents())

			w.run(engine)
			require.Equal(rt, before, w.contents(), "what is back is not collected again")
		})
	})
}

var collectedKinds = []string{
	"Service", "Endpoints", "ServiceImport", "ClusterNetworkPolicy", "ClusterInfoImport", "LabelIdentity",
	"ResourceExport",
}

// finishTerminating plays the owners of the finalizers.
func (w *memberWorld) finishTerminating() {
	for _, server := range w.servers {
		for _, kind := range collectedKinds {
			stays := func(o fake.Object) bool { return o.DeletionTimestamp == nil }
			server.Remove(slices.DeleteFunc(server.Objects(kind), stays)...)
		}
	}
}

// contents has the objects by ID, without their keep marks and what the server writes.
func (w *memberWorld) contents() map[string]fake.Object {
	unmarked := func(marks map[string]string) map[string]string {
		rest := map[string]string{}
		maps.Copy(rest, marks)
		delete(rest, kube.KeepMark)
		return rest
	}
	contents := map[string]fake.Object{}
	for _, server := range w.servers {
		for _, kind := range collectedKinds {
			for _, o := range server.Objects(kind) {
				id := o.ID()
				o.TypeMeta = metav1.TypeMeta{}
				o.ObjectMeta = metav1.ObjectMeta{
					Labels:      unmarked(o.Labels),
					Annotations: unmarked(o.Annotations),
					Finalizers:  o.Finalizers,
				}
				contents[id] = o
			}
		}
	}
	return contents
}
