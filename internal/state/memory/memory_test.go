package memory

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
