package kube_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func ask(t *testing.T, cluster *kube.Cluster) error {
	_, err := (&kube.Collection{Resource: kube.Core("Pod", "pods"), Cluster: cluster}).Get(t.Context(), "ns", "p")
	return err
}

func TestServerClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var date string
		var code int
		cluster := fake.Connect(t, "leader", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Date", date)
			w.WriteHeader(code)
		}))
		dated := func(offset time.Duration) string { return fake.Epoch.Add(offset).Format(http.TimeFormat) }
		assert.Zero(t, cluster.Now())

		for _, step := range []struct {
			name string
			wait time.Duration
			date string
			code int
			want time.Time
		}{
			{"no Date, no time", 0, "", 200, time.Time{}},
			{"the first Date", 0, dated(0), 200, fake.Epoch},
			{"it runs on between Dates", time.Minute, "soon", 200, fake.Epoch.Add(time.Minute)},
			{
				name: "a fraction of a second stays",
				wait: time.Second / 2,
				date: dated(time.Minute),
				code: 200,
				want: fake.Epoch.Add(time.Minute + time.Second/2),
			},
			{"it follows forwards", 0, dated(time.Hour), 200, fake.Epoch.Add(time.Hour)},
			{"it follows backwards", 0, dated(time.Hour - time.Second), 200, fake.Epoch.Add(time.Hour - time.Second)},
			{"an error page is not believed", time.Second, dated(48 * time.Hour), 502, fake.Epoch.Add(time.Hour)},
		} {
			time.Sleep(step.wait)
			date, code = step.date, step.code
			assert.Equal(t, code == http.StatusOK, ask(t, cluster) == nil, step.name)
			assert.Equal(t, step.want, cluster.Now(), step.name)
		}
	})
}

// A fast clock would evict a member before its time.
func TestServerClockIsNeverFast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		truth := func() time.Time { return fake.Epoch.Add(time.Since(began)) }
		var there, back time.Duration
		cluster := fake.Connect(t, "leader", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(there)
			w.Header().Set("Date", truth().Format(http.TimeFormat))
			time.Sleep(back)
		}))
		for i := range 100 {
			there, back = time.Duration(i*137%1700)*time.Millisecond, time.Duration(i*311%2300)*time.Millisecond
			assert.NoError(t, ask(t, cluster))
			assert.WithinRange(t, cluster.Now(), truth().Add(-time.Second-back), truth())
		}
	})
}
