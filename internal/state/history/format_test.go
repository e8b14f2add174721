package history

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// example returns a sweep's shard, the other part of that, and a shard of policies.
func example(t testing.TB) (swept *corev1.ConfigMap, parts map[string][]byte, policies *corev1.ConfigMap) {
	text, err := os.ReadFile("testdata/v1.yaml")
	require.NoError(t, err)
	var stored corev1.ConfigMapList
	require.NoError(t, yaml.UnmarshalStrict(text, &stored))
	part := stored.Items[1]
	return &stored.Items[0], map[string][]byte{part.Name: part.BinaryData[entriesKey]}, &stored.Items[2]
}

func TestVersion1IsRead(t *testing.T) {
	swept, parts, policies := example(t)
	entries, err := decode(swept, parts)
	require.NoError(t, err)
	require.Len(t, entries, 2)
	assert.Contains(t, string(entries[0].Object), `"fieldOfALaterRelease":true`)
	entries[0].Object = nil
	noon := time.Date(2040, time.March, 1, 12, 0, 0, 0, time.UTC)
	expires := time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC)
	assert.Equal(t, Entry{
		ID:         "b7k2xq4m-1",
		Time:       noon,
		Action:     Deleted,
		Cluster:    "member",
		APIVersion: "v1",
		Resource:   "services",
		Kind:       "Service",
		Namespace:  "shop",
		Name:       "antrea-mc-web",
		UID:        "u1",
		Version:    "7",
		Rule:       "service",
		Reason:     "SourceGone",
		Message:    "the leader has no ResourceImport for Service shop/web",
		By:         "mcgc-member-0",
		Fate:       stale.FateOvertaken,
		Expires:    expires,
	}, entries[0])
	assert.Equal(t, Overwritten, entries[1].Action)
	assert.Equal(t, "0123456789abcdef", entries[1].Successor)
	assert.True(t, shardOf(&swept.ObjectMeta).isUnsettled)

	entries, err = decode(policies, nil)
	require.NoError(t, err)
	assert.Equal(t, Deleted, entries[0].Action)
	assert.Equal(t, noon.AddDate(0, 0, 1), entries[0].Time)
	assert.True(t, shardOf(&policies.ObjectMeta).ofPolicies)
}

// An undo compares the digest that a release has stored with one that a later release makes.
func TestTheFingerprintStaysAsItIs(t *testing.T) {
	const object = `{"kind":"Endpoints","metadata":{"name":"a","uid":"u1","labels":{"mcgc/keep":"true"}},"subsets":[]}`
	assert.Equal(t, "9bad8d54de3a5b6e", new(Store).Fingerprint([]byte(object)))
}

func TestUnreadableShards(t *testing.T) {
	for want, spoil := range map[string]func(*corev1.ConfigMap){
		`format version "2"`:                    func(c *corev1.ConfigMap) { c.Annotations[versionAnnotation] = "2" },
		"mcgc-history-b7k2xq4m-1-part3 is miss": func(c *corev1.ConfigMap) { c.Data[partsKey] = "3" },
		"is no number up to 10":                 func(c *corev1.ConfigMap) { c.Data[partsKey] = "1000000000" },
		"unexpected EOF":                        func(c *corev1.ConfigMap) { c.Data[partsKey] = "1" },
		"results.json is no JSON object":        func(c *corev1.ConfigMap) { c.Data[resultsKey] = "null" },
		"is no time":                            func(c *corev1.ConfigMap) { c.Annotations[expiresAnnotation] = "soon" },
	} {
		swept, parts, _ := example(t)
		spoil(swept)
		_, err := decode(swept, parts)
		assert.ErrorContains(t, err, want)
	}
}

// Whatever a shard has, its entries can be shown, or it is refused in a short sentence.
func FuzzDecode(f *testing.F) {
	swept, parts, _ := example(f)
	entries, err := decode(swept, parts)
	require.NoError(f, err)
	seed, err := json.Marshal(entries)
	require.NoError(f, err)
	f.Add(seed, swept.Data[resultsKey], "1")
	f.Add([]byte("[{},null]"), `{"1":null}`, "-1")

	f.Fuzz(func(t *testing.T, plain []byte, results, partCount string) {
		var packed bytes.Buffer
		compressor := gzip.NewWriter(&packed)
		_, err := compressor.Write(plain)
		require.NoError(t, errors.Join(err, compressor.Close()))
		shard := swept.DeepCopy()
		shard.BinaryData[entriesKey] = packed.Bytes()
		shard.Data = map[string]string{resultsKey: results, partsKey: partCount}

		entries, err := decode(shard, nil)
		if err != nil {
			assert.Empty(t, entries)
			assert.Less(t, len(err.Error()), 1000)
		}
		for _, entry := range entries {
			assert.NotEmpty(t, entry.ID)
		}
	})
}
