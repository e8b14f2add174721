package e2e

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// requestKind leaves out the object's name, since objects are written in no fixed order.
type requestKind struct {
	cluster, verb string
	// resource is the path, for discovery.
	resource string
}

func kindOf(call *Call) requestKind {
	cluster := strings.TrimPrefix(roleOf(call.Cluster), "--role=")
	return requestKind{cluster, call.Verb, cmp.Or(call.Resource, call.Name)}
}

// faultPoint is the request at which a fault or a move comes. It counts only the requests of its kind,
// since those that are sent side by side arrive in no fixed order.
type faultPoint struct {
	requestKind
	nth int
}

func (p faultPoint) String() string {
	return fmt.Sprintf("%s %s %s %02d", p.cluster, p.verb, p.resource, p.nth)
}

// requestCounts counts the requests of each kind.
type requestCounts map[requestKind]int

func (counts requestCounts) add(call *Call) faultPoint {
	kind := kindOf(call)
	counts[kind]++
	return faultPoint{kind, counts[kind]}
}

// faultPoints returns one for each request so far, in an order that is the same in every run.
func (w *world) faultPoints() (points []faultPoint) {
	w.mu.Lock()
	defer w.mu.Unlock()
	counts := requestCounts{}
	for _, call := range w.calls {
		points = append(points, counts.add(call))
	}
	slices.SortFunc(points, func(a, b faultPoint) int { return strings.Compare(a.String(), b.String()) })
	return points
}

// sample picks one of the points, by the seed and a name. With -full, it returns all of this shard's.
func sample(points []faultPoint, name string) []faultPoint {
	if *full || len(points) == 0 {
		isOfAnotherShard := func(point faultPoint) bool {
			return int(crc32.ChecksumIEEE([]byte(name+point.String())))%*shards != *shard
		}
		return slices.DeleteFunc(points, isOfAnotherShard)
	}
	var key [32]byte
	copy(key[:], Hash(fmt.Sprint(*seed, name)))
	random := rand.New(rand.NewChaCha8(key))
	return []faultPoint{points[random.IntN(len(points))]}
}

// from runs the process, calls the hook for each request from that point on, and returns the exit code.
// It skips the test if the point never came, as when a command has polled less often than in the clean run.
func (p *process) from(point faultPoint, hook func(call *Call, first bool)) int {
	var mu sync.Mutex
	counts := requestCounts{}
	hasBegun := false
	mu.Lock()
	p.w.intercept(func(call *Call) {
		mu.Lock()
		isFirst := counts.add(call) == point
		hasBegun = hasBegun || isFirst
		isHooked := hasBegun
		mu.Unlock()
		if isHooked {
			hook(call, isFirst)
		}
	})
	p.start()
	mu.Unlock()
	code := p.wait()
	p.w.intercept(nil)

	mu.Lock()
	defer mu.Unlock()
	if !hasBegun {
		p.w.t.Skip("this run made no such request")
	}
	return code
}
