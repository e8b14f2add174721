package metrics_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/controller/metrics"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

type series = map[string]float64

// scrape returns the series whose names begin with the prefix, each as its name
// and its label values but the role.
func scrape(t *testing.T, m *metrics.Metrics, prefix string) series {
	t.Helper()
	registry := prometheus.NewRegistry()
	require.NoError(t, registry.Register(m))
	families, err := registry.Gather()
	require.NoError(t, err)

	found := series{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			name := family.GetName()
			for _, label := range metric.GetLabel() {
				if label.GetName() != "role" {
					name += " " + label.GetValue()
				}
			}
			if strings.HasPrefix(name, prefix) {
				found[name] = metric.GetGauge().GetValue() + metric.GetCounter().GetValue()
			}
		}
	}
	return found
}

func observe(m *metrics.Metrics, sweep report.Report) {
	sweep.Finish()
	for _, finding := range sweep.Findings {
		m.Wrote(finding)
	}
	m.Observe(&sweep, time.Second)
}

func TestStandbyReplicaServesNothing(t *testing.T) {
	assert.Empty(t, scrape(t, metrics.New("leader", []string{"FleetSilent"}), ""))
}

func TestSeriesGoesWhenItsMemberDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := metrics.New("leader", nil)
		observe(m, report.Report{})
		idle := scrape(t, m, "")

		observe(m, report.Report{Members: []report.Member{{
			ClusterID:         "east",
			LastHeard:         time.Now(),
			SilentSeconds:     200,
			EvictionInSeconds: new(int64(100)),
		}}})
		assert.Equal(t, series{
			"mcgc_member_silence_seconds east":  200,
			"mcgc_member_eviction_seconds east": 100,
		}, scrape(t, m, "mcgc_member"))

		observe(m, report.Report{Members: []report.Member{{ClusterID: "east", State: report.MemberEvicted, Parked: 3}}})
		assert.Empty(t, scrape(t, m, "mcgc_member"))
		assert.Equal(t, series{"mcgc_parked_members": 1, "mcgc_parked_exports east": 3}, scrape(t, m, "mcgc_parked"))

		observe(m, report.Report{})
		assert.Equal(t, idle, scrape(t, m, ""))
	})
}

func TestSilenceGrowsBetweenSweeps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := metrics.New("leader", nil)
		observe(m, report.Report{Members: []report.Member{{
			ClusterID:         "east",
			LastHeard:         time.Now(),
			SilentSeconds:     200,
			EvictionInSeconds: new(int64(100)),
		}}})
		time.Sleep(2 * time.Minute)
		assert.Equal(t, series{
			"mcgc_member_silence_seconds east":  320,
			"mcgc_member_eviction_seconds east": 0,
		}, scrape(t, m, "mcgc_member"))
	})
}

func TestCountersAddUpAndGaugesFollowTheLatestSweep(t *testing.T) {
	m := metrics.New("member", []string{"EmptyLeader", "MassDeletion"})
	deleted := report.Finding{Rule: "acnp", Outcome: report.Deleted, Reason: "SourceGone"}
	observe(m, report.Report{
		Holds: []report.Hold{{Name: "EmptyLeader"}},
		Findings: []report.Finding{
			deleted,
			deleted,
			{Rule: "member", Outcome: report.Restored},
		},
	})
	observe(m, report.Report{
		Holds:           []report.Hold{{Name: "MassDeletion"}},
		LeaderReachable: true,
		MissingExports:  []string{"a/b", "a/c"},
		Findings: []report.Finding{
			deleted,
			{Rule: "acnp", Outcome: report.WouldDelete, Reason: "SourceGone"},
			{Rule: "acnp", Outcome: report.Failed, Reason: "RequestFailed"},
			{Rule: "acnp", Outcome: report.Failed, Reason: "SourceReturned"},
		},
	})

	assert.Equal(t, series{
		"mcgc_deletions_total SourceGone acnp":     3,
		"mcgc_deletions_total SourceReturned acnp": 1,
	}, scrape(t, m, "mcgc_deletions"))
	assert.Equal(t, series{"mcgc_objects deleted acnp": 1}, scrape(t, m, "mcgc_objects deleted"))
	assert.Subset(t, scrape(t, m, ""), series{
		"mcgc_restored_exports_total": 1,
		"mcgc_hold EmptyLeader":       0,
		"mcgc_hold MassDeletion":      1,
		"mcgc_leader_reachable":       1,
		"mcgc_missing_exports":        2,
	})
}

func TestLastGoodSweep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const name = "mcgc_last_good_sweep_timestamp_seconds"
		m := metrics.New("member", nil)
		unreadable := report.Report{Errors: []report.Error{{Message: "no leader"}}}
		observe(m, unreadable)
		assert.Equal(t, series{name: 0}, scrape(t, m, name))

		observe(m, report.Report{})
		good := float64(time.Now().Unix())
		time.Sleep(time.Hour)
		observe(m, unreadable)
		observe(m, report.Report{Findings: []report.Finding{{Outcome: report.Failed}}})
		assert.Equal(t, series{name: good}, scrape(t, m, name))
	})
}

func TestProblemsAreCountedByReasonAndSeverity(t *testing.T) {
	m := metrics.New("member", nil)
	observe(m, report.Report{Problems: []report.Problem{
		{Severity: "problem", Reason: "NoGateway", Cluster: "east"},
		{Severity: "problem", Reason: "NoGateway", Cluster: "west"},
		{Severity: "warning", Reason: "NoGateway", Cluster: "\xff"},
	}})
	want := series{"mcgc_problems NoGateway problem": 2, "mcgc_problems NoGateway warning": 1}
	assert.Equal(t, want, scrape(t, m, "mcgc_problems"))

	observe(m, report.Report{})
	assert.Empty(t, scrape(t, m, "mcgc_problems"))
}
