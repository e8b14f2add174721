//go:build traffic

package traffic

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var (
	figures = flag.Bool("figures", false, "measure how long requests fail after a member has died")
	rounds  = flag.Int("rounds", 5, "how often the member dies beside mcgc")
	watch   = flag.Duration("watch", 90*time.Second, "how long to wait for the failures to end")
)

// heartbeatPeriod is how often Antrea sends a heartbeat.
const heartbeatPeriod = 10 * time.Second

// TestFigures is a part of `make bench`.
func TestFigures(t *testing.T) {
	if !*figures {
		t.Skip("it needs -figures")
	}
	w := startWorld(t)
	fmt.Println("Antrea alone:", w.measureOutage(t))
	w.installByReadme(t, w.Sites()...)
	for range *rounds {
		fmt.Println("with mcgc:   ", w.measureOutage(t))
	}
}

// outage is what the client saw of one death and return of west.
type outage struct {
	died, returned time.Time
	// whileDead has the requests from the death on until the failures ended, or the watch did.
	whileDead requests
	// firstAnswer is west's first after its return.
	// West's Antrea has run all along, and asks again each second while its connections are reset.
	// A member that must boot first takes longer.
	firstAnswer request
}

func (w *world) measureOutage(t *testing.T) outage {
	client := w.send(t, "web")
	defer client.stop()
	client.awaitAnswersFrom("east", "west")
	// The silence counts from the last heartbeat, so the death must not keep step with those.
	time.Sleep(rand.N(heartbeatPeriod))

	o := outage{died: time.Now()}
	w.West.Kill()
	for !o.isOver() && time.Since(o.died) < *watch {
		time.Sleep(time.Second)
		o.whileDead = client.ended().since(o.died)
	}
	require.NotEmpty(t, o.whileDead.failed(), "west must have died for its clients too")

	// Nor must the return, which would otherwise come a fixed time after the last heartbeat.
	time.Sleep(rand.N(heartbeatPeriod))
	o.returned = time.Now()
	w.West.Revive()
	client.awaitAnswersFrom("east", "west")
	o.firstAnswer = client.ended().since(o.returned).answeredBy("west")[0]
	return o
}

// isOver reports whether requests have failed, and then ten seconds' worth of them have not.
func (o outage) isOver() bool {
	failed := o.whileDead.failed()
	return len(failed) > 0 && len(o.whileDead.since(failed[len(failed)-1].sent)) >= 100
}

func (o outage) String() string {
	failed := o.whileDead.failed()
	failures := fmt.Sprintf("the last failed request was sent %.1f s after the death",
		failed[len(failed)-1].sent.Sub(o.died).Seconds())
	if !o.isOver() {
		failures = fmt.Sprintf("requests are still failing %.0f s after the death", watch.Seconds())
	}
	return fmt.Sprintf("%s (%d of %d failed); west served its first %.1f s after its return",
		failures, len(failed), len(o.whileDead), o.firstAnswer.ended.Sub(o.returned).Seconds())
}
