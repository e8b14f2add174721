package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func (p *process) series() []string {
	var names []string
	for line := range strings.Lines(Fetch(p.metricsURL)) {
		if strings.HasPrefix(line, "mcgc_") {
			names = append(names, line[:strings.LastIndex(line, " ")])
		}
	}
	slices.Sort(names)
	return names
}

// TestChurnLeavesNothingBehind sends garbage with ever new names through a
// controller. With -full, that is 50,000 objects on a member. The slack is for
// what warms up; it is well under what mcgc knows of the objects at any size.
func TestChurnLeavesNothingBehind(t *testing.T) {
	const heapSlack = 256 << 10
	rounds := sized(3, 10)
	for name, c := range map[string]struct {
		cluster  *Cluster
		perRound int
		garbage  func(name string) Object
	}{
		"member": {
			cluster:  member,
			perRound: sized(200, 5_000),
			garbage:  func(name string) Object { return LabelIdentity(Label("a", "app="+name)) },
		},
		"leader": {
			cluster:  leader,
			perRound: sized(80, 500),
			garbage:  func(name string) Object { return Announce(name, 48*time.Hour) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newMember(t)
			w.live(NewAnnounce("west"), ClusterInfoExport("west"), InfoImport("west"), ClusterInfoImport("west"))
			// A full run takes minutes, and mcgc would rightly react to members that fall silent meanwhile.
			w.keepBeating("east")
			w.keepBeating("west")
			p := w.controller(c.cluster, "--max-delete-percent=100")
			sent := 0
			churn := func(objects int) {
				w.add(several(objects, func(name string) Object { return c.garbage(fmt.Sprint("r", sent, name)) })...)
				sent += objects
				p.awaitMetric(float64(sent), "mcgc_deletions_total")
				p.awaitMetric(-1, "mcgc_member_silence_seconds", `member="r`)
				p.awaitMetric(0, "mcgc_objects", `outcome="waiting"`)
				p.awaitMetric(0, "mcgc_objects", `outcome="deleted"`)
				w.forgetRequests()
			}
			// The live heap is known as of the last collection, which scrapes bring on.
			// A collection also counts what a scrape holds just then, so the least is the truth.
			leastHeap := func() float64 {
				least := math.Inf(1)
				for range 6 {
					const gcCycles = "go_gc_cycles_total_gc_cycles_total"
					cycles := p.metric(gcCycles)
					w.await("a collection", func() bool { return p.metric(gcCycles) > cycles })
					least = min(least, p.metric("go_gc_heap_live_bytes"))
				}
				return least
			}
			// Events are written in the background. Those that still wait are not left behind.
			heap := func() (bytes float64) {
				w.await("the last Event", func() bool {
					w.forgetRequests()
					bytes = leastHeap()
					return len(w.requests(func(call *Call) bool { return call.Resource == "events" })) == 0
				})
				return bytes
			}

			churn(c.perRound)
			warmUp := sent
			heapBefore, goroutinesBefore, seriesBefore := heap(), p.metric("go_goroutines"), p.series()
			for range rounds {
				churn(c.perRound)
			}
			heapAfter := heap()
			goroutinesAfter := p.metric("go_goroutines")
			t.Logf("%d objects: live heap %.2f to %.2f MiB, goroutines %.0f to %.0f, %d series",
				sent-warmUp, heapBefore/(1<<20), heapAfter/(1<<20),
				goroutinesBefore, goroutinesAfter, len(seriesBefore))
			assert.Positive(t, heapBefore)
			assert.LessOrEqual(t, heapAfter, heapBefore+float64(sized(heapSlack, 8*heapSlack)))
			assert.LessOrEqual(t, goroutinesAfter, goroutinesBefore+4, "a scrape's own goroutines vary a little")
			assert.Equal(t, seriesBefore, p.series())
		})
	}
}
