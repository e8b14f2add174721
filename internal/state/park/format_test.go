package park

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

const record = `[{"name":"e","labels":{"a":"b"},"finalizers":["f"],` +
	`"spec":{"clusterID":"east","kind":"Service"},"expires":"2100-01-01T00:00:00Z"}]`

func compress(t testing.TB, plain string) []byte {
	var packed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly)
	require.NoError(t, err)
	_, err = writer.Write([]byte(plain))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return packed.Bytes()
}

func shardOf(packed []byte) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		Data: map[string]string{
			"version":   "1",
			"namespace": "ns",
			"clusterID": "east",
			"expires":   "2100-01-01T00:00:00Z",
		},
		BinaryData: map[string][]byte{"exports.json.gz": packed},
	}
}

func TestUnreadableShards(t *testing.T) {
	good := compress(t, record)
	with := func(key, value string) *corev1.ConfigMap {
		shard := shardOf(good)
		shard.Data[key] = value
		return shard
	}
	edited := func(from, to string) *corev1.ConfigMap {
		return shardOf(compress(t, strings.Replace(record, from, to, 1)))
	}
	flipped := bytes.Clone(good)
	flipped[len(flipped)-5] ^= 1
	oversized := edited("[", "["+strings.Repeat(" ", 8<<20))
	ofPolicy := edited("Service", "AntreaClusterNetworkPolicy")

	for want, shard := range map[string]*corev1.ConfigMap{
		`it has format version "2", and this mcgc reads version 1; upgrade mcgc`: with("version", "2"),
		`its label says namespace ns, but its data says "other"`:                 with("namespace", "other"),
		`it is damaged: its expires is no time`:                                  with("expires", "soon"),
		`it has cluster ID "east", and not "east-1"`:                             with("clusterID", "east-1"),
		`it is damaged: exports.json.gz: EOF; repair or delete it`:               shardOf(nil),
		`exports.json.gz: gzip: invalid header`:                                  shardOf([]byte(record)),
		`exports.json.gz: unexpected EOF`:                                        shardOf(good[:len(good)-3]),
		`exports.json.gz: gzip: invalid checksum`:                                shardOf(flipped),
		`exports.json.gz: jsontext: unexpected EOF`:                              edited("}]", "}"),
		`exports.json.gz: it unpacks to more than 8 MiB`:                         oversized,
		`entry "e": no member exports the kind "AntreaClusterNetworkPolicy"`:     ofPolicy,
		`entry "../e": that is no object's name`:                                 edited(`"e"`, `"../e"`),
		`entry "e": it has no expiry`:                                            edited("expires", "other"),
	} {
		entries, _, err := decode(shard, "ns")
		assert.ErrorContains(t, err, want)
		assert.Empty(t, entries, want)
	}
}

func padded(t *testing.T, count int, padding func() string) (entries []Entry) {
	for i := range count {
		entry := Entry{
			Name:  fmt.Sprint("e", i),
			Spec:  []byte(`{"clusterID":"east","kind":"Service","unknown":"` + padding() + `"}`),
			Times: Times{Expires: time.Date(2100, time.January, 1+i, 0, 0, 0, 0, time.UTC)},
		}
		require.NoError(t, entry.identify("east"))
		entries = append(entries, entry)
	}
	return entries
}

func noise(size int) func() string {
	source := rand.NewChaCha8([32]byte{})
	return func() string {
		random := make([]byte, size)
		_, _ = source.Read(random) // it never fails
		return base64.StdEncoding.EncodeToString(random)
	}
}

func TestSplitsBelowTheSizeLimit(t *testing.T) {
	for name, entries := range map[string][]Entry{
		"large when packed":   padded(t, 21, noise(100<<10)),
		"large when unpacked": padded(t, 9, func() string { return strings.Repeat("a", 1<<20) }),
	} {
		t.Run(name, func(t *testing.T) {
			shards, err := encode("ns", "east", entries)
			require.NoError(t, err)
			assert.Greater(t, len(shards), 1)

			var all []Entry
			for _, shard := range shards {
				assert.Less(t, shard.Size(), corev1.MaxSecretSize)
				own, expires, err := decode(shard, "ns")
				require.NoError(t, err, "each shard stands alone")
				assert.Equal(t, own[len(own)-1].Expires, expires, "and lasts as long as its last entry")
				all = append(all, own...)
			}
			assert.True(t, assert.ObjectsAreEqual(entries, all), "the entries differ, and are too large to print")
		})
	}
}

func TestExportTooLargeToPark(t *testing.T) {
	shards, err := encode("ns", "east", padded(t, 1, noise(1<<20)))
	assert.ErrorContains(t, err, "export e0: it does not fit into a ConfigMap")
	assert.Empty(t, shards)
}

// Whatever is accepted is the member's own, and can be parked again unchanged.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		record,
		"[]",
		"null",
		"[null]",
		`[{"spec":7}]`,
		strings.Replace(record, "east", "west", 1),
		strings.Replace(record, "Z", "+02:00", 1),
	} {
		f.Add([]byte(seed), true)
	}
	f.Add(compress(f, record), false)
	f.Fuzz(func(t *testing.T, data []byte, plain bool) {
		if plain { // or few mutations would get past the checksum
			data = compress(t, string(data))
		}
		entries, _, err := decode(shardOf(data), "ns")
		if err != nil {
			assert.ErrorContains(t, err, "it is damaged")
			assert.Empty(t, entries)
			return
		}
		shards, err := encode("ns", "east", entries)
		require.NoError(t, err)
		var again []Entry
		for _, shard := range shards {
			own, _, err := decode(shard, "ns")
			require.NoError(t, err)
			again = append(again, own...)
		}
		require.Len(t, again, len(entries))
		for i, entry := range entries {
			assert.Equal(t, "east", entry.Identity.ClusterID)
			kinds := []string{"Service", "Endpoints", "ClusterInfo", "LabelIdentity"}
			assert.Contains(t, kinds, string(entry.Identity.Kind))
			want, err := json.Marshal(entry)
			require.NoError(t, err)
			got, err := json.Marshal(again[i])
			require.NoError(t, err)
			assert.Equal(t, string(want), string(got))
		}
	})
}
