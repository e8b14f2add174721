package monitoring_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func promtool(t *testing.T, arguments ...string) {
	t.Helper()
	run(t, run(t, filepath.Join(root, "hack", "promtool.sh")), arguments...)
}

func writeRules(t *testing.T, rules []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.yaml")
	require.NoError(t, os.WriteFile(path, rules, 0o600))
	return path
}

func TestAlertsAreValid(t *testing.T) {
	promtool(t, "check", "rules", writeRules(t, ruleSpec(t)))
}

func TestAlertsFireWhenTheyShould(t *testing.T) {
	dir := filepath.Dir(writeRules(t, ruleSpec(t)))
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	promtool(t, "test", "rules", filepath.Join(dir, "alerts.yaml"), filepath.Join(dir, "text.yaml"))

	cases := string(read(t, "test/monitoring/testdata/alerts.yaml"))
	for _, alert := range alerts(t) {
		hasCase := strings.Contains(cases, fmt.Sprintf("alertname=%q", alert.Alert))
		assert.True(t, hasCase, "add a case for %s to testdata/alerts.yaml", alert.Alert)
	}
}

// promtool parses only rules, so each query poses as one.
func TestDashboardQueriesAreValid(t *testing.T) {
	group := ruleGroup{Name: "dashboard"}
	for i, q := range dashboardQueries(t) {
		group.Rules = append(group.Rules, rule{Alert: fmt.Sprint("Query", i), Expr: q.Expr})
	}
	rules, err := json.Marshal(ruleFile{Groups: []ruleGroup{group}})
	require.NoError(t, err)
	promtool(t, "check", "rules", writeRules(t, rules))
}
