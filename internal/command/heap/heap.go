// Package heap paces Go's collector. Most of mcgc's heap is a cache that stays, for which Go's default would reserve
// as much again. A low GOGC mends that, but has a small heap collected all the time, to save next to nothing.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

const (
	mib = 1 << 20
	// highestPercent keeps a tiny heap from growing all the way to its allowance.
	highestPercent = 200
)

// Policy lets the heap grow to its allowance between two collections, and at least by its percentage.
type Policy struct {
	allowance    uint64
	leastPercent uint64
}

var (
	// ForPod is for a role, which must fit into a Pod's memory.
	ForPod = Policy{allowance: 32 * mib, leastPercent: 25}
	// ForPerson is for a command that a person waits for.
	ForPerson = Policy{allowance: 80 * mib, leastPercent: 50}
)

var (
	inUse atomic.Pointer[Policy]
	begin sync.Once
)

// Use applies the policy from now on. A GOGC that the user has set overrides it.
func Use(policy Policy) {
	runtime.MemProfileRate = 0 // mcgc serves no profiles, and their table would take over a MiB
	if os.Getenv("GOGC") == "" {
		inUse.Store(&policy)
		begin.Do(adjust)
	}
}

// adjust sets GOGC for the heap as it is, and runs again after the next collection.
func adjust() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(inUse.Load().percent(live[0].Value.Uint64()))

	// Go has no hook for a collection but the cleanup of some garbage. A pointer is never batched with live objects.
	garbage := new(*int)
	runtime.AddCleanup(garbage, func(struct{}) { adjust() }, struct{}{})
}

func (p Policy) percent(live uint64) int {
	room := max(p.allowance, live) - live
	percent := 100 * room / max(live, 1)
	return int(min(max(percent, p.leastPercent), highestPercent))
}
