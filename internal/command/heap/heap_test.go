package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPercent(t *testing.T) {
	for live, want := range map[uint64]int{0: 200, 4 * mib: 200, 16 * mib: 100, 30 * mib: 25, 1000 * mib: 25} {
		assert.Equal(t, want, ForPod.percent(live), "with %d bytes live", live)
	}
}

func TestTheCollectorFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	Use(ForPod)
	reaches := func(want uint64) func() bool {
		return func() bool {
			runtime.GC()
			percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
			metrics.Read(percent)
			return percent[0].Value.Uint64() == want
		}
	}
	cache := make([]byte, 64*mib)
	assert.Eventually(t, reaches(25), time.Minute, time.Millisecond)
	runtime.KeepAlive(cache)
	assert.Eventually(t, reaches(200), time.Minute, time.Millisecond)
}
