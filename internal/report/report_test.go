package report_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/internal/report"
)

func TestFinishSortsAndCounts(t *testing.T) {
	want := []report.Finding{
		{Rule: "service", Name: "z", Outcome: report.Failed},
		{Rule: "acnp", Name: "z", Outcome: report.Deleted},
		{Rule: "service", Namespace: "a", Name: "z", Outcome: report.Deleted},
		{Rule: "service", Namespace: "b", Name: "a", Outcome: report.Deleted},
		{Rule: "acnp", Name: "a", Outcome: report.Live},
	}
	sweep := report.New("member", false)
	sweep.Findings = []report.Finding{want[4], want[3], want[1], want[2], want[0]}
	sweep.CountLive("acnp", 40)
	sweep.CountLive("gateway", 0)

	for range 2 { // a one-shot run finishes a report twice
		sweep.Finish()
		assert.Equal(t, want, sweep.Findings)
		assert.Equal(t, report.Counts{"live": 41, "deleted": 3, "failed": 1}, sweep.Summary)
		assert.Equal(t, map[string]report.Counts{"acnp": {"live": 41, "deleted": 1}, "service": {"deleted": 2, "failed": 1}, "gateway": {"live": 0}}, sweep.Rules)
	}
}

func TestEachErrorAndNoteIsSaidOnce(t *testing.T) {
	sweep := report.New("member", false)
	sweep.Fail("no leader", "acnp")
	sweep.Fail("no Pods")
	sweep.Fail("no leader", "service", "acnp")
	sweep.Note("skipped")
	sweep.Note("skipped")
	assert.Equal(t, []report.Error{{Message: "no leader", Rules: []string{"acnp", "service"}}, {Message: "no Pods"}}, sweep.Errors)
	assert.Equal(t, []string{"skipped"}, sweep.Notes)
	assert.True(t, sweep.Troubled())
}

func TestOnlyFailedAndStuckAreTrouble(t *testing.T) {
	for _, outcome := range report.Outcomes {
		sweep := report.New("member", false)
		sweep.Findings = []report.Finding{{Outcome: outcome}}
		sweep.Finish()
		assert.Equal(t, outcome == "failed" || outcome == "stuck", sweep.Troubled(), outcome)
	}
}

func TestText(t *testing.T) {
	for untrusted, want := range map[string]string{
		`it's "plain" café 東`: `it's "plain" café 東`,
		"\x1b[2J\a":           `\x1b[2J\a`,
		"a\nb\r\tc\x00\x7f":   `a\nb\r\tc\x00\x7f`,
		"\u009b\u202e\u2028":  `\u009b\u202e\u2028`,
		"\x9b":                "\ufffd",
	} {
		assert.Equal(t, want, report.Text(untrusted))
	}
}

func TestWording(t *testing.T) {
	assert.Equal(t, []string{"0s", "45s", "5m", "24h"}, []string{report.Span(-time.Hour), report.Span(45 * time.Second), report.Span(5 * time.Minute), report.Span(24 * time.Hour)})
	assert.Equal(t, []string{"0 exports", "1 export", "2 exports"}, []string{report.Count(0, "export"), report.Count(1, "export"), report.Count(2, "export")})
}

func TestEscapedJSONMeansTheSameAsYAML(t *testing.T) {
	for _, text := range []string{"a\x7fb", "a\u0085b", "a\u009bb", "a\u202eb", "a\ufffeb"} {
		document := report.EscapeJSON([]byte(`"` + text + `"`))
		assert.NotContains(t, string(document), text)
		var read string
		assert.NoError(t, yaml.Unmarshal(document, &read))
		assert.Equal(t, text, read)
	}
}
