package memory

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

func decodeExample(t *testing.T, edit *strings.Replacer) (kube.Object, error) {
	text, err := os.ReadFile("testdata/v1.yaml")
	require.NoError(t, err)
	raw, err := yaml.YAMLToJSON([]byte(edit.Replace(string(text))))
	require.NoError(t, err)
	return decode(raw)
}

func TestVersion1IsRead(t *testing.T) {
	record, err := decodeExample(t, strings.NewReplacer())
	require.NoError(t, err)
	noon := time.Date(2040, time.March, 1, 12, 0, 0, 0, time.UTC)
	assert.Equal(t, Memory{
		Announce:  "a1",
		Counter:   3,
		Policies:  map[string]string{"deny": "0a1b2c3d"},
		Restored:  noon,
		Lost:      []string{"later"},
		Duplicate: Duplicate{Seen: noon.Add(time.Hour), Announce: "a1", Sign: "a sign"},
	}, record.(*Record).Memory)
}

func TestAMemoryThatCannotBeReadIsAnError(t *testing.T) {
	for want, edit := range map[string]*strings.Replacer{
		`format version "2", and this mcgc reads version 1; upgrade mcgc`: strings.NewReplacer(`"1"`, `"2"`),
		"repair it, or delete it, which lifts the holds":                  strings.NewReplacer(`"counter": 3`, "three"),
	} {
		_, err := decodeExample(t, edit)
		assert.ErrorContains(t, err, want)
	}
}

// Whatever a memory has, it is read, or refused in a short sentence.
func FuzzDecode(f *testing.F) {
	f.Add("1", `{"announce":"a1","counter":3,"policies":{"deny":"0a"},"restored":"2040-03-01T12:00:00Z"}`)
	f.Add("2", "null")
	f.Fuzz(func(t *testing.T, version, memory string) {
		stored := corev1.ConfigMap{Data: map[string]string{versionKey: version, memoryKey: memory}}
		stored.Name = "memory"
		raw, err := json.Marshal(stored)
		require.NoError(t, err)

		record, err := decode(raw)
		require.NotEqual(t, record == nil, err == nil)
		if err != nil {
			assert.Less(t, len(err.Error()), 1000)
		}
	})
}
