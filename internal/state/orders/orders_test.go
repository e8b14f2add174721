package orders

import (
	"os"
	"testing"
	"time"

	"github.com/multicluster-gc/mcgc/internal/state/store"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"
)

var (
	state  = &store.Store{Namespace: "mcgc-system"}
	orders = NewStore(state, "antrea-multicluster")
)

func example(t *testing.T) *corev1.ConfigMap {
	text, err := os.ReadFile("testdata/v1.yaml")
	require.NoError(t, err)
	var stored corev1.ConfigMap
	require.NoError(t, yaml.UnmarshalStrict(text, &stored))
	return &stored
}

func TestVersion1IsRead(t *testing.T) {
	stored := example(t)
	order := orders.decode(stored)
	require.NoError(t, order.Problem)
	assert.Equal(t, Drain, order.Action)
	assert.Equal(t, "west", order.ClusterID)
	assert.Equal(t, time.Date(2026, 12, 29, 10, 0, 0, 0, time.UTC), order.Given.UTC())
	assert.Equal(t, orders.Selector, labels.Set(stored.Labels).String())
}

func TestDamagedOrderIsOfNoOtherMember(t *testing.T) {
	for _, c := range []struct{ key, value, says string }{
		{"version", "2", `format version "2"`},
		{"version", "", `format version ""`},
		{"action", "evict", `unknown action "evict"`},
		{"action", "undrain", "does not go with its name"},
		{"clusterID", "", "does not go with its name"},
		{"clusterID", "east", "does not go with its name"},
		{"namespace", "other", "does not go with its name"},
	} {
		stored := example(t)
		stored.Data[c.key] = c.value
		order := orders.decode(stored)
		assert.ErrorContains(t, order.Problem, c.says)
		assert.Contains(t, []string{"west", ""}, order.ClusterID)
	}
}

// Whatever an order has, it is of the member that its name says, or of nobody.
func FuzzDecode(f *testing.F) {
	f.Add("1", "drain", "west", "antrea-multicluster")
	f.Add("2", "undrain", "east\n", "")
	f.Fuzz(func(t *testing.T, version, action, clusterID, namespace string) {
		stored := example(t)
		stored.Data = map[string]string{
			"version": version, "action": action, "clusterID": clusterID, "namespace": namespace,
		}
		order := orders.decode(stored)
		if order.Problem == nil {
			assert.Equal(t, example(t).Data, stored.Data)
		} else {
			assert.Contains(t, []string{"west", ""}, order.ClusterID)
			assert.Less(t, len(order.Problem.Error()), 1000)
		}
	})
}

func TestAnyClusterIDGivesAValidName(t *testing.T) {
	assert.Empty(t, validation.IsDNS1123Subdomain(orders.nameOf(Drain, "../A b,c=\x1b")))
	assert.NotEqual(t, orders.nameOf(Drain, "west"), NewStore(state, "other").nameOf(Drain, "west"))
}

func TestRank(t *testing.T) {
	now := time.Now()
	later := now.Add(time.Second)
	for name, c := range map[string]struct{ older, newer Rank }{
		"an earlier second":             {Rank{now, "20", "west"}, Rank{later, "10", "east"}},
		"the same second":               {Rank{now, "9", "west"}, Rank{now, "10", "east"}},
		"two that are only proposed":    {Rank{now, "", "east"}, Rank{now, "", "west"}},
		"versions that have no numbers": {Rank{now, "b", "east"}, Rank{now, "a", "west"}},
	} {
		assert.True(t, c.older.IsOlderThan(c.newer), name)
		assert.False(t, c.newer.IsOlderThan(c.older), name)
	}
}
