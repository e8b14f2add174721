package clusterset

import (
	"time"

	"github.com/stretchr/testify/require"
)

// awaitTimeout is generous, because it only has to end a test that is broken.
const awaitTimeout = 4 * time.Minute

// Await polls until done returns true. It slows down over time, to leave the CPU to the servers.
func (s *Set) Await(what string, done func() bool) {
	s.t.Helper()
	slowest := 4 * time.Second
	if s.hasNodes() {
		slowest = time.Second // Such a ClusterSet has the machine to itself.
	}
	began := time.Now()
	for !done() {
		require.False(s.t, s.shouldGiveUp(began), "gave up waiting for %s", what)
		time.Sleep(min(100*time.Millisecond+time.Since(began)/3, slowest))
	}
}

func (s *Set) shouldGiveUp(began time.Time) bool {
	return time.Since(began) > awaitTimeout || s.failed()
}

// failed looks at the root test too, because a controller that exits during a subtest fails that one.
func (s *Set) failed() bool { return s.t.Failed() || s.rootT.Failed() }

// Linger gives Antrea time to do all that it will do by itself, so that a test can
// check what Antrea does not do. Antrea's slowest timer runs every 30 s.
func (s *Set) Linger() {
	if s.Real() {
		time.Sleep(40 * time.Second)
	}
	time.Sleep(3 * time.Second)
}
