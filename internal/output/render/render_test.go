package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

func write(t *testing.T, format string, sweep *report.Report, layout render.Layout) string {
	t.Helper()
	var out strings.Builder
	sweep.Finish()
	require.NoError(t, render.Write(&out, format, sweep, layout))
	return out.String()
}

func memberSweep() *report.Report {
	sweep := report.New("member", false)
	sweep.Clusters = []report.Cluster{{
		Name:      "member",
		Server:    "https://east",
		Namespace: "kube-system",
		ClusterID: "east",
	}}
	sweep.Findings = []report.Finding{{
		Rule:    "acnp",
		Cluster: "member",
		Kind:    "ClusterNetworkPolicy",
		Name:    "antrea-mc-old",
		Outcome: report.Deleted,
		Reason:  "SourceGone",
		Message: "no import",
	}}
	sweep.LeaderReachable = true
	sweep.CountLive("acnp", 41)
	return sweep
}

func TestFieldsThatProgramsRead(t *testing.T) {
	const want = `{"role": "member", "dryRun": false, "leaderReachable": true,
		"clusters": [{"name": "member", "server": "https://east", "namespace": "kube-system", "clusterID": "east"}],
		"findings": [{"rule": "acnp", "cluster": "member", "kind": "ClusterNetworkPolicy",
			"namespace": "", "name": "antrea-mc-old",
			"outcome": "deleted", "reason": "SourceGone", "message": "no import"}],
		"holds": [], "errors": [],
		"summary": {"live": 41, "deleted": 1}, "rules": {"acnp": {"live": 41, "deleted": 1}}}`
	assert.JSONEq(t, want, write(t, "json", memberSweep(), render.Sweep))

	converted, err := yaml.YAMLToJSON([]byte(write(t, "yaml", memberSweep(), render.Sweep)))
	require.NoError(t, err)
	assert.JSONEq(t, want, string(converted))
}

func TestSweepTable(t *testing.T) {
	sweep := memberSweep()
	sweep.Findings = append(sweep.Findings, report.Finding{
		Rule:      "service",
		Kind:      "Service",
		Namespace: "a",
		Name:      "b",
		Outcome:   report.Held,
		Message:   "held",
	})
	sweep.Holds = []report.Hold{{Name: "MassDeletion", Objects: 1, Message: "too many", Command: "mcgc --force"}}
	sweep.Note("a rule is skipped")
	sweep.Fail("no Pods")
	assert.Equal(t, `member: https://east, namespace kube-system, cluster ID east

OUTCOME  RULE     KIND                  NAME           WHY
deleted  acnp     ClusterNetworkPolicy  antrea-mc-old  no import
held     service  Service               a/b            held

Hold MassDeletion (1 object): too many.
To go on: mcgc --force
Note: a rule is skipped.

1 deleted, 1 held, 41 live, 1 error
`, write(t, "table", sweep, render.Sweep))
}

func TestControlCharactersStayText(t *testing.T) {
	saying := func(text string) *report.Report {
		sweep := report.New("leader", true)
		sweep.Clusters = []report.Cluster{{Server: text, Namespace: text, ClusterID: text}}
		sweep.Findings = []report.Finding{{Namespace: text, Name: text, Message: text, Outcome: report.Stuck}}
		sweep.Holds = []report.Hold{{Message: text, Command: text}}
		sweep.Members = []report.Member{{ClusterID: text}}
		sweep.Notes, sweep.MissingExports = []string{text}, []string{text}
		return sweep
	}
	for name, layout := range map[string]render.Layout{"sweep": render.Sweep, "status": render.Status} {
		escaped := write(t, "table", saying(`a\x1b[2J\n\t\r\u009b\u202eb`), layout)
		raw := write(t, "table", saying("a\x1b[2J\n\t\r\u009b\u202eb"), layout)
		assert.Equal(t, escaped, raw, name)
	}
	const hidden = "a\x1b[2J\r\a \u202e\u200b\u009b\U000e0041 \\u202e \"'\né"
	for _, format := range []string{"json", "yaml"} {
		text := write(t, format, saying(hidden), render.Sweep)
		assert.NotRegexp(t, "[\x1b\r\a\u202e\u200b\u009b\U000e0041]", text, format)
		assert.Contains(t, text, `\u202e\u200b`, format)

		var read report.Report
		require.NoError(t, utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 1).Decode(&read))
		assert.Equal(t, []string{hidden}, read.Notes, "the meaning is unchanged in "+format)
	}
	assert.Contains(t, write(t, "yaml", saying("a\u202eb"), render.Sweep), `- "a\u202eb"`)
}
