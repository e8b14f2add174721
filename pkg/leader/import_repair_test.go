package leader_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

func TestRepairOfImportsIsGuarded(t *testing.T) {
	edited := addressImport(strayIP)

	fake.Run(t, "a keep mark", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), edited.Kept())...)
		assert.Equal(t, fake.IDs(edited), fake.Listed(engine.Sweep(t.Context()).Report, report.Protected))
		assert.Empty(t, hub.Writes())
	})

	fake.Run(t, "--skip-rules", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), edited)...)
		engine.SkipRules = []string{"resource-import"}
		fake.Expect(t, engine.Sweep(t.Context()).Report, nil, hub)
		assert.Empty(t, hub.Writes())
	})

	fake.Run(t, "grace starts afresh when the import changes", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), edited)...)
		engine.Grace = 30 * time.Second
		controller := running.Start(t, engine)
		controller.After(20 * time.Second)
		hub.Put(addressImport(eastIP))
		controller.After(25 * time.Second)
		assert.Empty(t, hub.Writes())
		controller.After(15 * time.Second)
		assert.Equal(t, []string{"patch ResourceImport"}, hub.Writes())
	})

	fake.Run(t, "the proof shows a conflict", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), edited)...)
		hub.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "watch" && request.Kind == "ResourceExport" {
				hub.Put(portsExport("west", 8080).Conflicted())
			}
			return nil
		}
		assert.Equal(t, fake.IDs(edited), fake.Listed(engine.Sweep(t.Context()).Report, report.Outdated))
		assert.Empty(t, hub.Writes())
	})

	fake.Run(t, "the exports cannot be listed", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), edited)...)
		hub.Refuse("list", "ResourceExport", fake.Forbidden)
		assert.True(t, engine.Sweep(t.Context()).Report.Troubled())
		assert.Empty(t, hub.Writes())
	})

	fake.Run(t, "the server stores something else", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), edited)...)
		hub.Mutate = func(o fake.Object) fake.Object { return o.Serving(fake.At(eastIP)...) }
		failed := running.Start(t, engine).After(2 * time.Minute).Findings
		require.Len(t, failed, 1)
		assert.Equal(t, report.ReasonNotStored, failed[0].Reason)
		assert.Contains(t, failed[0].Message, "stored something else (address 10.2.0.1: absent")
		assert.Len(t, hub.Writes(), 1)
	})

	fake.Run(t, "something keeps undoing it", func(t *testing.T) {
		hub, engine := start(t, repairing(), healthy()...)
		controller := running.Start(t, engine)
		for range 5 {
			hub.Put(edited)
			controller.After(10 * time.Second)
		}
		assert.True(t, controller.After(0).Holding(stale.Contested))
		assert.Len(t, hub.Writes(), 3)
	})

	fake.Run(t, "MassDeletion holds patches, and lets creates pass", func(t *testing.T) {
		hub, engine := start(t, repairing(), fake.Heard("east", 0), portsExport("east", 80))
		for i := range 10 {
			name := fmt.Sprint("app", i)
			hub.Put(fake.Export("east", "Service", "shop", name).On(80))
			hub.Put(fake.Import("ServiceImport", "shop", name).On(81))
		}
		before := fake.Versions(hub)
		assert.True(t, engine.Sweep(t.Context()).Report.Holding(stale.MassDeletion))
		assert.Equal(t, fake.IDs(portsImport()), fake.Changed(before, fake.Versions(hub)))
	})
}

func TestTwoServicesNeedOneName(t *testing.T) {
	fake.Run(t, "", func(t *testing.T) {
		hub, engine := start(t, repairing(), fake.Heard("east", 0), fake.Heard("west", 0),
			fake.Export("east", "Service", "a-b", "c").On(80), fake.Export("west", "Service", "a", "b-c").On(81))
		engine.Sweep(t.Context())
		imports := hub.Objects("ResourceImport")
		require.Len(t, imports, 1)
		assert.Equal(t, "a", imports[0].Spec.Namespace)

		left := engine.Sweep(t.Context()).Report.Findings
		require.Len(t, left, 1)
		assert.Equal(t, leader.NameTaken, left[0].Obstacle)
		assert.Contains(t, left[0].Message, "while the import of Service a/b-c has its name")
		assert.Equal(t, imports, hub.Objects("ResourceImport"))
	})
}

func TestPolicyFromABackupIsHeld(t *testing.T) {
	fromBackup := fake.Export("", fake.ACNPKind, "", "deny").Named("deny").Ruling("ops", allow).Created(time.Minute)
	for name, c := range map[string]struct{ put, remove objects }{
		"its import is older":  {put: objects{fromBackup.Merged()}},
		"its import is absent": {put: objects{fromBackup}, remove: objects{policyImport(drop)}},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, repairing(), append(healthy(), addressImport(strayIP))...)
			hub.Remove(c.remove...)
			hub.Put(c.put...)
			before := fake.Versions(hub)
			holds := engine.Sweep(t.Context()).Report.Holds
			require.Len(t, holds, 1)
			assert.Equal(t, leader.UnmergedPolicy, holds[0].Name)
			assert.Regexp(t, "it covers policy deny, .* mcgc recover-policies", holds[0].Message)
			assert.Equal(t, fake.IDs(addressImport()), fake.Changed(before, fake.Versions(hub)))

			engine.Force = []string{leader.UnmergedPolicy}
			engine.Sweep(t.Context())
			assert.Equal(t, policyImport(allow).Spec, hub.Current(policyImport(allow)).Spec)
		})
	}

	fake.Run(t, "an export that is new is left to Antrea at first", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), fromBackup.Created(0))...)
		hub.Remove(policyImport(drop))
		assert.Empty(t, engine.Sweep(t.Context()).Report.Holds)
		time.Sleep(10 * time.Second)
		assert.Len(t, engine.Sweep(t.Context()).Report.Holds, 1)
		assert.Empty(t, hub.Writes())
	})

	fake.Run(t, "an edit after the export was made is repaired, and its spec logged", func(t *testing.T) {
		hub, engine := start(t, repairing(), append(healthy(), fromBackup, policyImport(drop).EditedBy("kubectl"))...)
		var log strings.Builder
		engine.Log = funcr.New(func(_, line string) { log.WriteString(line) }, funcr.Options{})
		assert.Empty(t, engine.Sweep(t.Context()).Report.Holds)
		assert.Equal(t, []string{"patch ResourceImport"}, hub.Writes())
		assert.Regexp(t, `"spec"=".*ops.*Drop`, log.String())
	})
}
