//go:build traffic

package traffic

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// stream is the client on east, which sends ten requests a second to an imported Service.
// Each has a connection of its own, and none waits for another.
type stream struct {
	world   *world
	cancel  context.CancelFunc
	senders sync.WaitGroup

	mu sync.Mutex
	// sent has the requests in the order in which they were sent.
	sent requests
}

// send starts a stream, which ends with the test at the latest.
func (w *world) send(t *testing.T, service string) *stream {
	imported := sandbox.Service(shop, service)
	w.East.AwaitPresent(imported)
	clusterIP := sandbox.Field(w.East.Find(imported), "spec", "clusterIP")
	url := fmt.Sprintf("http://%s:8080/ask?address=%s", w.clientAddress, clusterIP)

	ctx, cancel := context.WithCancel(t.Context())
	s := &stream{world: w, cancel: cancel}
	s.senders.Go(func() {
		ticks := time.Tick(100 * time.Millisecond)
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				s.senders.Go(func() { s.ask(url) })
			}
		}
	})
	t.Cleanup(func() { s.stop() })
	return s
}

func (s *stream) ask(url string) {
	s.mu.Lock()
	index := len(s.sent)
	s.sent = append(s.sent, request{sent: time.Now()})
	s.mu.Unlock()

	answer := sandbox.Fetch(url)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent[index].ended = time.Now()
	s.sent[index].answer = answer
}

// stop waits for the requests that are under way, and returns them all.
func (s *stream) stop() requests {
	s.cancel()
	s.senders.Wait()
	return s.ended()
}

// ended returns the requests up to the first that is still under way.
// A request that fails takes longer than the rest, and must not be overlooked.
func (s *stream) ended() requests {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := slices.IndexFunc(s.sent, func(r request) bool { return r.ended.IsZero() })
	if count < 0 {
		count = len(s.sent)
	}
	return slices.Clone(s.sent[:count])
}

// awaitMore waits until that many requests have been sent from now on, and have ended. It returns them.
func (s *stream) awaitMore(count int) requests {
	began := time.Now()
	s.world.Await(fmt.Sprint(count, " more requests"), func() bool { return len(s.ended().since(began)) >= count })
	return s.ended().since(began)
}

// runLength is a number of requests in which a member with half of the Pods is all but sure to answer one.
const runLength = 25

// awaitAnswersFrom waits for a run of new requests in which none fails, and exactly those servers answer.
// The names are in alphabetical order.
func (s *stream) awaitAnswersFrom(servers ...string) {
	began := time.Now()
	s.world.Await(fmt.Sprint("answers from ", servers), func() bool {
		fresh := s.ended().since(began)
		if len(fresh) < runLength {
			return false
		}
		run := fresh[len(fresh)-runLength:]
		return len(run.failed()) == 0 && slices.Equal(run.servers(), servers)
	})
}
