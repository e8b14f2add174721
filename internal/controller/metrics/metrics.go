// Package metrics serves the latest report as Prometheus metrics.
package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Metrics is a prometheus.Collector. Its gauges are read from the latest report
// at each scrape, so a series goes when its member or its rule does.
type Metrics struct {
	deletions, restores, repairs, drains *prometheus.CounterVec
	duration                             prometheus.Histogram

	objects, holds, errors, reachable, lastGood, unheard *prometheus.Desc
	silence, eviction, parked, parkedExports, missing    *prometheus.Desc
	drifted, drained, problems, maintenance, served      *prometheus.Desc

	holdNames []string

	mu         sync.Mutex
	latest     *report.Report
	stillWrong int
	latestAt   time.Time
	lastGoodAt time.Time
	// servers is nil but on a leader.
	servers func() []leader.Server
}

// New returns the metrics of a role that has the given holds.
func New(role string, holdNames []string) *Metrics {
	constant := prometheus.Labels{"role": role}
	gauge := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc(name, help, labels, constant)
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: constant}, labels)
	}
	return &Metrics{
		holdNames: holdNames,
		deletions: counter("mcgc_deletions_total", "Objects deleted.", "rule", "reason"),
		restores:  counter("mcgc_restored_exports_total", "Parked exports put back."),
		repairs:   counter("mcgc_repairs_total", "Objects repaired.", "rule", "reason"),
		drains:    counter("mcgc_drain_writes_total", "Exports drained or undrained.", "outcome", "reason"),
		duration: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name:        "mcgc_sweep_duration_seconds",
			Help:        "Time that a sweep took to read, judge and confirm.",
			ConstLabels: constant,
			Buckets:     prometheus.ExponentialBuckets(0.001, 4, 10),
		}),
		objects: gauge("mcgc_objects",
			"Objects in the latest sweep.", "rule", "outcome"),
		holds: gauge("mcgc_hold",
			"1 while the hold stands.", "hold"),
		errors: gauge("mcgc_sweep_errors",
			"Errors in the latest sweep, such as a source that could not be read."),
		reachable: gauge("mcgc_leader_reachable",
			"1 if the latest sweep could read the leader."),
		lastGood: gauge("mcgc_last_good_sweep_timestamp_seconds",
			"When a sweep last ended with no error and no failed write; 0 if none has."),
		silence: gauge("mcgc_member_silence_seconds",
			"Time since the member's last sign of life.", "member"),
		eviction: gauge("mcgc_member_eviction_seconds",
			"Time until the member is stale, if it stays silent.", "member"),
		parked: gauge("mcgc_parked_members",
			"Members that have exports parked."),
		parkedExports: gauge("mcgc_parked_exports",
			"Exports parked for the member.", "member"),
		drifted: gauge("mcgc_drifted_objects",
			"Objects that are still missing or outdated after the grace period, or whose repair is held."),
		drained: gauge("mcgc_drained_exports",
			"Services of the member whose traffic is taken off it.", "member"),
		maintenance: gauge("mcgc_member_maintenance",
			"1 while the member is drained by an operator's order.", "member"),
		served: gauge("mcgc_service_served",
			"1 if the member gets traffic for the Service that it exports, and 0 if it is drained.", "name", "member"),
		unheard: gauge("mcgc_heartbeat_stopped",
			"1 while this member reaches the leader, but has not been heard there for a minute."),
		missing: gauge("mcgc_missing_exports",
			"ServiceExports whose exports are not on the leader."),
		problems: gauge("mcgc_problems",
			"Problems and warnings that the controller's latest check has found.", "reason", "severity"),
	}
}

// Wrote counts a write as it is made, so that a long sweep shows its progress.
func (m *Metrics) Wrote(done report.Finding) {
	switch done.Outcome {
	case report.Deleted:
		m.deletions.WithLabelValues(done.Rule, done.Reason).Inc()
	case report.Restored:
		m.restores.WithLabelValues().Inc()
	case report.Repaired:
		m.repairs.WithLabelValues(done.Rule, done.Reason).Inc()
	case report.Drained, report.Undrained:
		m.drains.WithLabelValues(string(done.Outcome), done.Reason).Inc()
	}
}

// Observe records a sweep. If an object's source came back while it was deleted, the delete is counted once more,
// under the reason SourceReturned.
func (m *Metrics) Observe(sweep *report.Report, took time.Duration) {
	m.duration.Observe(took.Seconds())
	m.restores.WithLabelValues().Add(0)
	for _, finding := range sweep.Findings {
		if finding.Reason == report.ReasonSourceReturned {
			m.deletions.WithLabelValues(finding.Rule, finding.Reason).Inc()
		}
	}

	counts := *sweep
	counts.Findings = nil
	m.mu.Lock()
	defer m.mu.Unlock()
	m.latest = &counts
	m.latestAt = time.Now()
	m.stillWrong = sweep.StillDrifted()
	if len(sweep.Errors) == 0 && sweep.Summary[report.Failed] == 0 {
		m.lastGoodAt = m.latestAt
	}
}

// ObserveServers takes what each scrape is to ask, so that a sweep has no work with it.
func (m *Metrics) ObserveServers(servers func() []leader.Server) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.servers = servers
}

// Describe implements prometheus.Collector. The series come and go, so it
// declares none.
func (*Metrics) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector. A replica that waits for the Lease
// has swept nothing, and serves nothing.
func (m *Metrics) Collect(out chan<- prometheus.Metric) {
	m.mu.Lock()
	sweep := m.latest
	age := time.Since(m.latestAt).Seconds()
	lastGood := m.lastGoodAt
	stillWrong := m.stillWrong
	servers := m.servers
	m.mu.Unlock()
	if sweep == nil {
		return
	}
	m.deletions.Collect(out)
	m.restores.Collect(out)
	m.repairs.Collect(out)
	m.drains.Collect(out)
	m.duration.Collect(out)
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}

	for rule, counts := range sweep.Rules {
		for _, outcome := range report.Outcomes {
			gauge(m.objects, float64(counts[outcome]), rule, string(outcome))
		}
	}
	for _, name := range m.holdNames {
		gauge(m.holds, oneIf(sweep.Holding(name)), name)
	}
	gauge(m.errors, float64(len(sweep.Errors)))
	gauge(m.reachable, oneIf(sweep.LeaderReachable))
	gauge(m.lastGood, float64(max(lastGood.Unix(), 0)))
	gauge(m.missing, float64(len(sweep.MissingExports)))
	gauge(m.drifted, float64(stillWrong))
	gauge(m.unheard, oneIf(sweep.Warns(report.HeartbeatStopped)))
	for class, count := range countProblems(sweep.Problems) {
		gauge(m.problems, float64(count), class.reason, class.severity)
	}

	if sweep.InMaintenance && len(sweep.Clusters) > 0 {
		gauge(m.maintenance, 1, sweep.Clusters[0].ClusterID)
	}

	if servers != nil {
		for _, server := range servers() {
			gauge(m.served, oneIf(server.GetsTraffic), server.Service, server.ClusterID)
		}
	}

	parked := 0
	for _, member := range sweep.Members {
		if !member.LastHeard.IsZero() {
			gauge(m.silence, float64(member.SilentSeconds)+age, member.ClusterID)
		}
		if left := member.EvictionInSeconds; left != nil {
			gauge(m.eviction, max(float64(*left)-age, 0), member.ClusterID)
		}
		if member.State == report.MemberMaintenance {
			gauge(m.maintenance, 1, member.ClusterID)
		}
		if member.Drained > 0 {
			gauge(m.drained, float64(member.Drained), member.ClusterID)
		}
		if member.Parked > 0 {
			parked++
			gauge(m.parkedExports, float64(member.Parked), member.ClusterID)
		}
	}
	gauge(m.parked, float64(parked))
}

// problemClass has only constants of mcgc's own, so no cluster's text becomes a label.
type problemClass struct {
	reason, severity string
}

func countProblems(problems []report.Problem) map[problemClass]int {
	counts := map[problemClass]int{}
	for _, problem := range problems {
		counts[problemClass{problem.Reason, problem.Severity}]++
	}
	return counts
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
