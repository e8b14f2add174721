package monitoring_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/controller/metrics"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// labelValues has the values seen for each label of a metric.
type labelValues map[string][]string

// These cover the PromQL in use, and spare go.mod the whole of Prometheus.
var (
	selector = regexp.MustCompile(`\b(mcgc_\w+|up\b)(?:\{([^}]*)\})?`)
	matcher  = regexp.MustCompile(`(\w+)\s*(=~|!~|!=|=)\s*"([^"]*)"`)
	grouping = regexp.MustCompile(`\b(?:by|without|on|ignoring)\s*\(([^)]*)\)`)
	shown    = regexp.MustCompile(`\$labels\.(\w+)|\{\{(\w+)\}\}`)
)

// eventfulSweep has something for every metric.
func eventfulSweep(role string) *report.Report {
	sweep := report.New(role, false)
	sweep.Findings = []report.Finding{{Rule: "acnp", Outcome: report.Failed, Reason: report.ReasonSourceReturned}}
	sweep.Members = []report.Member{{
		ClusterID:         "west",
		LastHeard:         time.Now(),
		EvictionInSeconds: new(int64(60)),
		Parked:            2,
		Drained:           1,
		State:             report.MemberMaintenance,
	}}
	sweep.Problems = []report.Problem{{Severity: "problem", Reason: "ExportConflict"}}
	sweep.Finish()
	return sweep
}

// served returns what Prometheus has after a scrape of both roles.
func served(t *testing.T) map[string]labelValues {
	t.Helper()
	registry := prometheus.NewRegistry()
	for _, role := range []string{"leader", "member"} {
		collector := metrics.New(role, []string{"MassDeletion"})
		collector.Observe(eventfulSweep(role), time.Second)
		collector.Wrote(report.Finding{Outcome: report.Repaired})
		collector.Wrote(report.Finding{Outcome: report.Drained})
		require.NoError(t, registry.Register(collector))
	}
	families, err := registry.Gather()
	require.NoError(t, err)

	series := map[string]labelValues{"up": {"job": {"mcgc"}, "role": {"leader", "member"}}} // from the ServiceMonitor
	for _, family := range families {
		name, labels := family.GetName(), labelValues{}
		for _, metric := range family.GetMetric() {
			for _, label := range metric.GetLabel() {
				labels[label.GetName()] = append(labels[label.GetName()], label.GetValue())
			}
		}
		if family.GetMetric()[0].GetHistogram() == nil {
			series[name] = labels
			continue
		}
		buckets := labelValues{"le": nil}
		maps.Copy(buckets, labels)
		series[name+"_sum"], series[name+"_count"], series[name+"_bucket"] = labels, labels, buckets
	}
	return series
}

func TestQueriesNameOnlyWhatIsServed(t *testing.T) {
	series := served(t)
	queries := dashboardQueries(t)
	for _, alert := range alerts(t) {
		queries = append(queries, query{
			Owner: alert.Alert,
			Expr:  alert.Expr,
			Text:  alert.Annotations["summary"] + alert.Annotations["description"],
		})
	}
	for _, q := range queries {
		t.Run(q.Owner, func(t *testing.T) {
			available := checkSelectors(t, q.Expr, series)
			kept := labelValues{}
			for _, clause := range grouping.FindAllStringSubmatch(q.Expr, -1) {
				for _, label := range strings.Fields(strings.ReplaceAll(clause[1], ",", " ")) {
					assert.Contains(t, available, label, "the query groups by a label that its metrics lack")
					kept[label] = nil
				}
			}
			for _, label := range shown.FindAllStringSubmatch(q.Text, -1) {
				assert.Contains(t, kept, label[1]+label[2], "the text shows a label that the query does not group by")
			}
		})
	}
}

// checkSelectors returns the labels of the expression's metrics.
func checkSelectors(t *testing.T, expr string, series map[string]labelValues) labelValues {
	t.Helper()
	selectors := selector.FindAllStringSubmatch(expr, -1)
	require.NotEmpty(t, selectors, "the query names no metric of mcgc")
	available := labelValues{}
	for _, s := range selectors {
		labels, found := series[s[1]]
		require.True(t, found, "mcgc does not serve %s", s[1])
		maps.Copy(available, labels)
		for _, m := range matcher.FindAllStringSubmatch(s[2], -1) {
			label, operator, value := m[1], m[2], m[3]
			require.Contains(t, labels, label, s[0])
			if !strings.Contains(operator, "~") {
				assert.Contains(t, labels[label], value, s[0])
			}
		}
	}
	return available
}
