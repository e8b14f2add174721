package park_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	state "github.com/multicluster-gc/mcgc/internal/state/store"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/internal/state/park"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func fixture(t *testing.T) (shard fake.Object) {
	text, err := os.ReadFile("testdata/v1.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(text, &shard))
	return shard
}

func open(t *testing.T, server *fake.Server, namespace, clusterID string, now time.Time) *park.Exports {
	store := park.NewStore(&state.Store{Cluster: server.Cluster, Namespace: "mcgc-system"}, namespace)
	view := mirror.Direct{}.Read(t.Context(), []*kube.Collection{store.Shards.Collection})
	parked, err := store.Open(clusterID, store.ByMember(view)[clusterID], now)
	require.NoError(t, err)
	return parked
}

var year2100 = time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC)

func TestFormatVersion1StaysReadable(t *testing.T) {
	type set = map[string]string
	finalizers := []string{"resourceexport.antrea.io/finalizer"}
	want := []park.Entry{{
		Name: "east-shop-web-service", Finalizers: finalizers, Annotations: set{"example.com/owner": "shop"},
		Labels: set{"sourceClusterID": "east", "sourceKind": "Service", "sourceName": "web", "sourceNamespace": "shop"},
		Spec: []byte(`{"clusterID":"east","kind":"Service","name":"web","namespace":"shop",` +
			`"service":{"serviceSpec":{"ports":[{"name":"http","port":80,"protocol":"TCP"}]}}}`),
	}, {
		Name: "east-shop-web-endpoints", Finalizers: finalizers,
		Labels: set{
			"sourceClusterID": "east",
			"sourceKind":      "Endpoints",
			"sourceName":      "web",
			"sourceNamespace": "shop",
		},
		Spec: []byte(`{"clusterID":"east","kind":"Endpoints","name":"web","namespace":"shop",
			"endpoints":{"subsets":[{"addresses":[{"ip":"10.96.0.80"}],` +
			`"ports":[{"name":"http","port":80,"protocol":"TCP"}]}]}}`),
	}, {
		Name: "east-clusterinfo", Finalizers: finalizers,
		Labels: set{"sourceClusterID": "east", "sourceKind": "ClusterInfo"},
		Spec: []byte(`{"clusterID":"east","kind":"ClusterInfo","name":"east","namespace":"kube-system",
			"clusterInfo":{"clusterID":"east","gatewayInfos":[{"gatewayIP":"192.0.2.1"}],` +
			`"serviceCIDR":"10.96.0.0/16"}}`),
	}, {
		Name:   "east-6f1c2a9be0d34c57",
		Labels: set{"sourceClusterID": "east", "sourceKind": "LabelIdentity"},
		Spec: []byte(`{"clusterID":"east","kind":"LabelIdentity",` +
			`"labelIdentity":{"normalizedLabel":"ns:kubernetes.io/metadata.name=shop&pod:app=web"}}`),
	}}
	times := park.Times{
		LastHeard: time.Date(2026, time.January, 1, 11, 55, 0, 0, time.UTC),
		ParkedAt:  time.Date(2026, time.January, 1, 12, 0, 30, 0, time.UTC),
		Expires:   year2100,
	}

	entries := open(t, fake.NewServer(t, "leader", fixture(t)), fake.LeaderNamespace, "east", fake.Epoch).Entries
	require.Len(t, entries, len(want))
	for _, entry := range want {
		got := entries[entry.Name]
		assert.JSONEq(t, string(entry.Spec), string(got.Spec))
		assert.Equal(t, entry.Labels["sourceKind"], string(got.Identity.Kind))
		entry.Spec, entry.Identity, entry.Times = got.Spec, got.Identity, times
		assert.Equal(t, entry, got)
	}
}

func TestOpenHasOneMembersUnexpiredExports(t *testing.T) {
	server := fake.NewServer(t, "leader", fixture(t))
	assert.Len(t, open(t, server, fake.LeaderNamespace, "east", year2100.Add(-time.Second)).Entries, 4)
	assert.Empty(t, open(t, server, fake.LeaderNamespace, "east", year2100).Entries)
	assert.Empty(t, open(t, server, fake.LeaderNamespace, "east-1", fake.Epoch).Entries)
	assert.Empty(t, open(t, server, "another-clusterset", "east", fake.Epoch).Entries)
}

func add(t *testing.T, parked *park.Exports, exports ...fake.Object) {
	for _, export := range exports {
		whole, err := json.Marshal(export)
		require.NoError(t, err)
		require.NoError(t, parked.Add(whole, park.Times{ParkedAt: fake.Epoch, Expires: year2100}))
	}
}

func TestOfMemberHasOnlyItsReadableShards(t *testing.T) {
	damaged := fixture(t).Named("damaged")
	damaged.BinaryData = nil
	server := fake.NewServer(t, "leader", fixture(t), damaged, fixture(t).Named("kept").Kept())
	store := park.NewStore(&state.Store{Cluster: server.Cluster, Namespace: "mcgc-system"}, fake.LeaderNamespace)
	view := mirror.Direct{}.Read(t.Context(), []*kube.Collection{store.Shards.Collection})

	shards := slices.Collect(store.OfMember(view, "east"))
	require.Len(t, shards, 1)
	assert.Equal(t, fixture(t).Name, shards[0].Name)
	assert.Empty(t, slices.Collect(store.OfMember(view, "east-1")))
}

func TestSaveMergesByName(t *testing.T) {
	damaged := fixture(t).Named("damaged")
	damaged.BinaryData = nil
	for name, c := range map[string]struct {
		refused string
		deleted []string
		entries int
		version string
	}{
		"saved":               {"", fake.IDs(fixture(t)), 5, "2"},
		"the new shard fails": {"create", nil, 4, ""},
		"the old shard stays": {"delete", nil, 5, "2"},
	} {
		t.Run(name, func(t *testing.T) {
			server := fake.NewServer(t, "leader", fixture(t), damaged)
			server.Refuse(c.refused, "ConfigMap", fake.Forbidden)
			parked := open(t, server, fake.LeaderNamespace, "east", fake.Epoch)
			updated := fake.Export("east", "Service", "shop", "web").Labelled("version", "2")
			add(t, parked, updated, fake.Export("east", "Service", "shop", "new"))

			assert.Equal(t, c.refused == "", parked.Save(t.Context()) == nil)
			assert.Equal(t, c.deleted, server.Deleted())
			entries := open(t, server, fake.LeaderNamespace, "east", fake.Epoch).Entries
			assert.Len(t, entries, c.entries)
			assert.Equal(t, c.version, entries["east-shop-web-service"].Labels["version"])
		})
	}
}
