package display_test

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/internal/output/display"
)

func TestText(t *testing.T) {
	for untrusted, want := range map[string]string{
		`it's "plain" café 東`: `it's "plain" café 東`,
		"\x1b[2J\a":           `\x1b[2J\a`,
		"a\nb\r\tc\x00\x7f":   `a\nb\r\tc\x00\x7f`,
		"\u009b\u202e\u2028":  `\u009b\u202e\u2028`,
		"\x9b":                "\ufffd",
	} {
		assert.Equal(t, want, display.Text(untrusted))
	}
}

func TestWording(t *testing.T) {
	assert.Equal(t, []string{"0s", "45s", "5m", "24h"}, []string{
		display.Span(-time.Hour),
		display.Span(45 * time.Second),
		display.Span(5 * time.Minute),
		display.Span(24 * time.Hour),
	})
	assert.Equal(t, []string{"0 exports", "1 export", "2 exports"}, []string{
		display.Count(0, "export"),
		display.Count(1, "export"),
		display.Count(2, "export"),
	})
}

func TestEscapedJSONMeansTheSameAsYAML(t *testing.T) {
	for _, text := range []string{"a\x7fb", "a\u0085b", "a\u009bb", "a\u202eb", "a\ufffeb"} {
		document := display.EscapeJSON([]byte(`"` + text + `"`))
		assert.NotContains(t, string(document), text)
		var read string
		assert.NoError(t, yaml.Unmarshal(document, &read))
		assert.Equal(t, text, read)
	}
}

func TestAShellTakesEachWordOfACommandAsItWas(t *testing.T) {
	words := []string{"", "a b", "it's", "$(false)", "a\nfalse #", "a\x1b[2Kb", `a\x1b`, "'\n\\", "\x9b\u202e"}
	for _, word := range words {
		command := display.Command("printf", "%s", word)
		assert.Equal(t, command, display.Text(command), "it is one line of plain text")
		printed, err := exec.Command("bash", "-c", command).Output()
		assert.NoError(t, err)
		assert.Equal(t, word, string(printed))
	}
}
