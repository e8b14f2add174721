package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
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
		wantRules := map[string]report.Counts{
			"acnp":    {"live": 41, "deleted": 1},
			"service": {"deleted": 2, "failed": 1},
			"gateway": {"live": 0},
		}
		assert.Equal(t, wantRules, sweep.Rules)
	}
}

func TestEachErrorAndNoteIsSaidOnce(t *testing.T) {
	sweep := report.New("member", false)
	sweep.Fail("no leader", "acnp")
	sweep.Fail("no Pods")
	sweep.Fail("no leader", "service", "acnp")
	sweep.Note("skipped")
	sweep.Note("skipped")
	want := []report.Error{
		{Message: "no leader", Rules: []string{"acnp", "service"}},
		{Message: "no Pods"},
	}
	assert.Equal(t, want, sweep.Errors)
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
