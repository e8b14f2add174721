package monitoring_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const runbook = "docs/alerts.md"

func TestAlertsExplainThemselves(t *testing.T) {
	for _, alert := range alerts(t) {
		assert.Contains(t, []string{"warning", "critical"}, alert.Labels["severity"], alert.Alert)
		assert.NotEmpty(t, alert.Annotations["summary"], alert.Alert)
		assert.NotEmpty(t, alert.Annotations["description"], alert.Alert)
		want := "https://github.com/multicluster-gc/mcgc/blob/main/" + runbook + "#" + strings.ToLower(alert.Alert)
		assert.Equal(t, want, alert.Annotations["runbook_url"])
	}
}

func TestRunbookHasEveryAlert(t *testing.T) {
	lines := strings.Split(string(read(t, runbook)), "\n")
	for _, alert := range alerts(t) {
		hasHeading := slices.Contains(lines, "### "+alert.Alert)
		assert.True(t, hasHeading, "add the heading `### %s` to %s", alert.Alert, runbook)
	}
}
