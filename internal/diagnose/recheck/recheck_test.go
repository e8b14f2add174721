package recheck_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// reportOf returns a report in which each of the named objects has the outcome.
func reportOf(outcome report.Outcome, names ...string) *report.Report {
	sweep := report.New("member", true)
	for _, name := range names {
		sweep.Findings = append(sweep.Findings, report.Finding{Name: name, Outcome: outcome})
	}
	return sweep
}

func silence(confirmAfter time.Duration) *report.Report {
	sweep := report.New("leader", true)
	sweep.ConfirmAfter(confirmAfter, errors.New("the leader is old"))
	return sweep
}

func TestWhetherAndWhenToLookAgain(t *testing.T) {
	const usual = 5 * time.Second
	for name, c := range map[string]struct {
		first    *report.Report
		delay    time.Duration
		wantWait time.Duration // zero if there is no second look
	}{
		"nothing is wrong":               {reportOf(report.Live, "a"), usual, 0},
		"what is wrong is not transient": {reportOf(report.Stuck, "a"), usual, 0},
		"a change may be in transit":     {reportOf(report.Waiting, "a"), usual, usual},
		"--recheck=0":                    {reportOf(report.Waiting, "a"), 0, 0},
		"--recheck=0, with a silence":    {silence(time.Minute), 0, 0},
		"a silence needs less time":      {silence(2 * time.Second), usual, usual},
		"a silence needs more time":      {silence(22500 * time.Millisecond), usual, 23 * time.Second},
		"a silence needs whole seconds":  {silence(22 * time.Second), usual, 23 * time.Second},
		"a silence needs under a second": {silence(time.Second / 2), time.Millisecond, time.Second / 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var progress []string
				options := recheck.Options{Delay: c.delay, Progress: func(s string) { progress = append(progress, s) }}
				second := reportOf(report.Waiting, "b") // unsettled too, which must not cause a third look
				var earliers []*report.Report
				start := time.Now()

				got, interrupted := recheck.Run(t.Context(), options, func(earlier *report.Report) *report.Report {
					earliers = append(earliers, earlier)
					if earlier == nil {
						return c.first
					}
					return second
				})

				assert.False(t, interrupted)
				assert.Equal(t, c.wantWait, time.Since(start))
				if c.wantWait == 0 {
					assert.Same(t, c.first, got)
					assert.Len(t, earliers, 1)
					assert.Empty(t, progress)
					return
				}
				assert.Same(t, second, got)
				assert.Equal(t, []*report.Report{nil, c.first}, earliers)
				want := "looking again in " + c.wantWait.String() + ", to tell what lasts from what is in transit"
				assert.Equal(t, []string{want}, progress)
			})
		})
	}
}

func TestAnInterruptedWaitReturnsTheFirstLook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		first := reportOf(report.Waiting, "a")
		start := time.Now()

		got, interrupted := recheck.Run(ctx, recheck.Options{Delay: time.Minute}, func(*report.Report) *report.Report {
			assert.Zero(t, time.Since(start), "there must be no second look")
			return first
		})

		assert.True(t, interrupted)
		assert.Same(t, first, got)
		assert.Equal(t, time.Second, time.Since(start))
	})
}

func TestOnlyWhatBothLooksSawCounts(t *testing.T) {
	for name, c := range map[string]struct {
		looks [][]string
		want  []string
	}{
		"one look sees nothing":    {[][]string{{}}, nil},
		"one look stands alone":    {[][]string{{"a", "b"}}, []string{"a", "b"}},
		"a difference lasts":       {[][]string{{"a"}, {"a"}}, []string{"a"}},
		"a difference goes":        {[][]string{{"a"}, {}}, nil},
		"a difference comes":       {[][]string{{}, {"a"}}, nil},
		"some last, others do not": {[][]string{{"a", "b"}, {"b", "c"}}, []string{"b"}},
	} {
		t.Run(name+", in a Filter", func(t *testing.T) {
			var filter *recheck.Filter[string]
			var got []string
			for _, seen := range c.looks {
				filter = recheck.NewFilter(filter)
				got = nil
				for _, key := range seen {
					if filter.Observe(key) {
						got = append(got, key)
					}
				}
				assert.Equal(t, len(seen) > 0, filter.Unsettled())
			}
			assert.Equal(t, c.want, got)
		})
		t.Run(name+", in a report", func(t *testing.T) {
			var sweep *report.Report
			for _, seen := range c.looks {
				sweep = recheck.Lasting(reportOf(report.Held, seen...), sweep)
			}
			var got []string
			for _, finding := range sweep.Findings {
				got = append(got, finding.Name)
			}
			assert.Equal(t, c.want, got)
		})
	}
}
