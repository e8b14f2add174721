package events_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

func wrote(clusterID string, outcome report.Outcome, reason string) report.Report {
	written := findings(1, "drain", clusterID, outcome)
	written[0].Reason = reason
	return report.Report{Findings: written}
}

func TestDrainByOrderGetsOneEventAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		record := newRecorder(t)
		drained := wrote("west", report.Drained, report.ReasonOrdered)
		var events []string
		for range 112 {
			events = append(events, record(drained)...)
			time.Sleep(time.Second)
		}
		assert.Len(t, events, 2)
		assert.Len(t, record(wrote("east", report.Drained, report.ReasonOrdered)), 1, "another member's is news")
		assert.Len(t, record(wrote("west", report.Undrained, report.ReasonOrdered)), 1)
		assert.Len(t, record(drained), 1, "so is a new order")
	})
}

func TestCoverThatComesAndGoesGetsTwoEventsAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		record := newRecorder(t)
		var events []string
		for range 20 {
			events = append(events, record(wrote("west", report.Undrained, report.ReasonNotCovered))...)
			events = append(events, record(wrote("west", report.Drained, report.ReasonMemberSilent))...)
		}
		assert.Len(t, events, 2)
	})
}

func TestVanishedOrderIsAWarning(t *testing.T) {
	for _, outcome := range []report.Outcome{report.Drained, report.Undrained} {
		events := newRecorder(t)(wrote("west", outcome, report.ReasonOrderVanished))
		assert.True(t, len(events) == 1 && strings.HasPrefix(events[0], "Warning OrderVanished: "), events)
	}
}
