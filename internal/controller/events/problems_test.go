package events_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

func finding(problems ...report.Problem) report.Report { return report.Report{Problems: problems} }

func conflict(name, message string) report.Problem {
	return report.Problem{
		Severity: "problem", Reason: "ExportConflict", Message: message,
		Cluster: "west", Kind: "Service", Namespace: "shop", Name: name,
	}
}

func TestProblemHasOneEventWhileItLasts(t *testing.T) {
	record := newRecorder(t)
	assert.Equal(t, []string{`Warning ExportConflict: Service shop/web on west: port \x1b`},
		record(finding(conflict("web", "port \x1b"), conflict("web", "found twice"))))
	assert.Empty(t, record(finding(conflict("web", "other words"))))
	assert.Len(t, record(finding(conflict("web", ""), conflict("pay", ""))), 1)
	assert.Empty(t, record(finding()))
	assert.Len(t, record(finding(conflict("web", ""))), 1, "one that returns is new")
}

func TestFloodOfProblemsHasFewEventsAndHidesNoReason(t *testing.T) {
	var sweep report.Report
	for i := range 500 {
		sweep.Problems = append(sweep.Problems, conflict(fmt.Sprint(i), ""))
	}
	sweep.Problems = append(sweep.Problems, report.Problem{Reason: "SettingsMismatch", Message: "they differ"})

	record := newRecorder(t)
	assert.Equal(t, []string{
		"Warning ExportConflict: 490 more with this reason; the controller's log and mcgc check list them all",
		"Warning SettingsMismatch: they differ",
	}, record(sweep)[10:])
	assert.Empty(t, record(sweep))
}

func TestProblemOfAHoldHasNoEventOfItsOwn(t *testing.T) {
	problems := []report.Problem{{Reason: "MassDeletion", Cluster: "east"}}
	for name, sweeps := range map[string][]report.Report{
		"together":         {{Holds: hold, Problems: problems}, {Problems: problems}},
		"the hold first":   {{Holds: hold}, {Holds: hold, Problems: problems}},
		"the hold is over": {{Holds: hold}, {Problems: problems}, {Problems: problems}},
	} {
		t.Run(name, func(t *testing.T) {
			record := newRecorder(t)
			var written []string
			for _, sweep := range sweeps {
				written = append(written, record(sweep)...)
			}
			assert.Equal(t, []string{"Warning MassDeletion: too many. To go on: mcgc --force"}, written)
		})
	}
}
