package events_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// newRecorder returns a function that records a sweep, and gives its Events.
func newRecorder(t *testing.T) func(report.Report) []string {
	var written []string
	handler := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event corev1.Event
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&event))
		assert.Equal(t, "/api/v1/namespaces/antrea/events", r.URL.Path)
		written = append(written, event.Type+" "+event.Reason+": "+event.Message)
	})
	recorder := events.NewRecorder(fake.Connect(t, "leader", handler), "antrea", logr.Discard())

	return func(sweep report.Report) []string {
		written = nil
		sweep.Finish()
		recorder.Record(&sweep)
		recorder.Flush(t.Context())
		return written
	}
}

func findings(n int, rule, unit string, outcome report.Outcome) (all []report.Finding) {
	message := "member " + unit + " is silent"
	if outcome == report.Restored || outcome == report.Undrained {
		message = "member " + unit + " is back"
	}
	for i := range n {
		all = append(all, report.Finding{
			Rule:    rule,
			Unit:    unit,
			Kind:    "K",
			Name:    fmt.Sprint(rule[:1], i),
			Outcome: outcome,
			Message: message,
		})
	}
	return all
}

func changed(findings []report.Finding) []report.Finding {
	findings[0].Changes = report.Changes{{Field: "spec.priority", Actual: "99", Wanted: "1"}}
	return findings
}

func silent(seconds int64) []report.Member {
	return []report.Member{{
		ClusterID:         "east",
		State:             report.MemberSilent,
		LastHeard:         fake.Epoch,
		SilentSeconds:     seconds,
		EvictionInSeconds: new(300 - seconds),
	}}
}

var hold = []report.Hold{{Name: "MassDeletion", Rule: "acnp", Message: "too many", Command: "mcgc --force"}}

func TestEventsOfASweep(t *testing.T) {
	for name, c := range map[string]struct {
		sweep report.Report
		want  []string
	}{
		"idle":    {report.Report{Findings: findings(3, "acnp", "", report.Waiting)}, nil},
		"dry run": {report.Report{DryRun: true, Holds: hold, Members: silent(200)}, nil},
		"deletes": {
			sweep: report.Report{Findings: append(
				findings(10, "service", "", report.Deleted),
				findings(1, "acnp", "", report.Deleted)...,
			)},
			want: []string{
				"Normal Swept: deleted 11 objects: acnp 1, service 10. " +
					"K a0, K s0, K s1, K s2, K s3, K s4, K s5, K s6, K s7, K s8, and 1 more",
			},
		},
		"eviction": {
			sweep: report.Report{Members: silent(300), Findings: findings(3, "member", "east", report.Deleted)},
			want: []string{
				"Warning MemberEvicted: member east is silent; deleted 3 objects. K m0, K m1, K m2",
				"Normal Swept: deleted 3 objects: member 3. K m0, K m1, K m2",
			},
		},
		"put-back": {
			sweep: report.Report{Findings: findings(2, "member", "east", report.Restored)},
			want:  []string{"Normal ExportsRestored: member east is back; put back 2 exports. K m0, K m1"},
		},
		"drain": {
			sweep: report.Report{Findings: findings(2, "drain", "east", report.Drained)},
			want:  []string{"Warning MemberDrained: member east is silent; drained 2 exports. K d0, K d1"},
		},
		"undrain": {
			sweep: report.Report{Findings: findings(1, "undrain", "east", report.Undrained)},
			want:  []string{"Normal MemberUndrained: member east is back; undrained 1 export. K u0"},
		},
		"repair": {
			sweep: report.Report{Findings: changed(findings(2, "acnp", "", report.Repaired))},
			want:  []string{"Normal Repaired: repaired 2 objects: acnp 2. K a0 (spec.priority: 99, should be 1), K a1"},
		},
		"drift": {
			sweep: report.Report{Findings: findings(1, "acnp", "", report.Missing)},
			want:  []string{"Warning DriftFound: missing or outdated, as mcgc status shows: 1 object: acnp 1. K a0"},
		},
		"hold": {
			sweep: report.Report{Holds: hold},
			want:  []string{"Warning MassDeletion: too many. To go on: mcgc --force"},
		},
		"short of half-way": {report.Report{Members: silent(149)}, nil},
		"half-way": {
			sweep: report.Report{Members: silent(150)},
			want: []string{
				"Warning EvictionApproaching: member east has been silent since 2040-03-01T12:00:00Z, " +
					"and is stale in 2m30s",
			},
		},
		"protected": {
			sweep: report.Report{Members: []report.Member{
				{ClusterID: "east", State: report.MemberProtected, SilentSeconds: 999},
			}},
			want: nil,
		},
		"control character": {
			sweep: report.Report{Findings: findings(1, "member", "\x1b[2J", report.Restored)},
			want:  []string{`Normal ExportsRestored: member \x1b[2J is back; put back 1 export. K m0`},
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, newRecorder(t)(c.sweep)) })
	}
}

func TestStandingConditionHasOneEvent(t *testing.T) {
	record := newRecorder(t)
	assert.Len(t, record(report.Report{Holds: hold, Members: silent(150)}), 2)
	assert.Empty(t, record(report.Report{Holds: hold, Members: silent(200)}))
	twoHolds := slices.Concat(hold, []report.Hold{{Name: "MassDeletion", Rule: "service"}})
	assert.Len(t, record(report.Report{Holds: twoHolds}), 1, "another rule's hold is news")
	assert.Empty(t, record(report.Report{}))
	assert.Len(t, record(report.Report{Holds: hold, Members: silent(150)}), 2, "so is a condition that returns")
}
