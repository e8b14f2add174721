package fake

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Finding is what a report says of one object.
type Finding struct {
	ID, Rule        string
	Outcome         report.Outcome
	Reason, Message string
}

// Is returns a finding about the object.
func (o Object) Is(rule string, outcome report.Outcome, reason, message string) Finding {
	return Finding{o.ID(), rule, outcome, reason, message}
}

// IDs returns the objects' IDs, sorted.
func IDs(objects ...Object) (ids []string) {
	for _, o := range objects {
		ids = append(ids, o.ID())
	}
	slices.Sort(ids)
	return ids
}

// Listed returns the IDs that a report lists with the outcome, sorted.
func Listed(sweep *report.Report, outcome report.Outcome) (ids []string) {
	for _, f := range sweep.Findings {
		if f.Outcome == outcome {
			ids = append(ids, id(f.Kind, f.Namespace, f.Name))
		}
	}
	slices.Sort(ids)
	return ids
}

// Findings returns all that a report says of objects.
func Findings(sweep *report.Report) (findings []Finding) {
	for _, f := range sweep.Findings {
		findings = append(findings, Finding{id(f.Kind, f.Namespace, f.Name), f.Rule, f.Outcome, f.Reason, f.Message})
	}
	return findings
}

// Expect asserts that a sweep had no error and exactly these findings, and that
// every object which they do not call deleted has survived.
func Expect(t *testing.T, sweep *report.Report, want []Finding, servers ...*Server) {
	t.Helper()
	assert.Empty(t, sweep.Errors)
	assert.ElementsMatch(t, want, Findings(sweep))

	var wantDeleted, deleted []string
	for _, f := range want {
		if f.Outcome == report.Deleted {
			wantDeleted = append(wantDeleted, f.ID)
		}
	}
	for _, server := range servers {
		deleted = append(deleted, server.Deleted()...)
	}
	assert.ElementsMatch(t, wantDeleted, deleted, "what the servers lost")
}
