package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func (w *world) load(cluster *Cluster, path string, live func(Object) bool) []Object {
	objects, err := cluster.Load(ctx, path)
	require.NoError(w.t, err)
	for _, object := range objects {
		if object.GetKind() != "Namespace" {
			w.expectOn(cluster, live(object), object)
		}
	}
	return objects
}

func TestExamples(t *testing.T) {
	w := newMember(t)
	unlabelled := func(object Object) bool { return object.GetLabels()["example"] != "garbage" }
	w.load(leader, Path("examples", "leader.yaml"), unlabelled)
	w.load(member, Path("examples", "member.yaml"), unlabelled)
	w.once(0, leader)
	w.once(0, member)
	w.checkClean()
}

// TestRecordings runs on a healthy ClusterSet as Antrea's controller wrote it:
// leader.yaml, east.yaml and west.yaml in ANTREA_RECORDINGS_DIR.
func TestRecordings(t *testing.T) {
	dir := os.Getenv("ANTREA_RECORDINGS_DIR")
	if dir == "" {
		t.Skip("ANTREA_RECORDINGS_DIR is not set")
	}
	for _, id := range []string{"east", "west"} {
		t.Run(id, func(t *testing.T) {
			w := newWorld(t)
			all := func(Object) bool { return true }
			for _, object := range w.load(leader, filepath.Join(dir, "leader.yaml"), all) {
				if object.GetKind() == Announces.Kind {
					w.ok(leader.Touch(ctx, object, time.Now()))
				}
			}
			// A recording has no EndpointSlices, no Tiers and no settings, though its cluster had them.
			for _, object := range w.load(member, filepath.Join(dir, id+".yaml"), all) {
				switch object.GetKind() {
				case "ServiceExport":
					w.frozen(ReadySlice(object.GetNamespace(), object.GetName()))
				case "ClusterNetworkPolicy":
					w.frozen(Tier(Field(object, "spec", "tier")))
				}
			}
			w.ok(member.Add(ctx, Settings("enableStretchedNetworkPolicy: true")))
			w.add(TokenSecret(w.withToken(leader, eastToken)))
			w.pointClusterSetAt(w.proxies[leader])

			for _, swept := range []*Report{w.once(0, leader, fiveMinutes), w.once(0, member, "--repair")} {
				assert.Empty(t, swept.Findings)
				assert.Empty(t, swept.MissingExports)
				assert.Greater(t, swept.Summary["live"], 10)
			}
			assert.Empty(t, w.requests(changes))
		})
	}
}
