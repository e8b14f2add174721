package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

func TestFollowTellsOfEachKindOfWriteOnce(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, later report.Outcome
		want           report.Counts
	}{
		"a write that was undone":     {report.Drained, report.Undrained, report.Counts{report.Drained: 1, report.Undrained: 1}},
		"a repair, and then a delete": {report.Repaired, report.Deleted, report.Counts{report.Repaired: 1, report.Deleted: 1}},
		"the same write again":        {report.Drained, report.Drained, report.Counts{report.Drained: 1}},
		"a delete that terminates":    {report.Deleted, report.Waiting, report.Counts{report.Deleted: 1}},
		"a delete that is stuck":      {report.Deleted, report.Stuck, report.Counts{report.Stuck: 1}},
		"a write after its grace":     {report.Waiting, report.Deleted, report.Counts{report.Deleted: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			earlier := report.New("leader", false)
			earlier.Findings = []report.Finding{{UID: "1", Outcome: c.earlier}}
			later := report.New("leader", false)
			later.Findings = []report.Finding{{UID: "1", Outcome: c.later}}

			later.Follow(earlier)
			assert.Equal(t, c.want, later.Summary)
		})
	}
}
