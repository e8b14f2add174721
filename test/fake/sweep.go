package fake

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Run runs a subtest on a fake clock.
func Run(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// Engine has the command line's defaults, but no grace.
func Engine(role stale.Role) *stale.Engine {
	remedies := remedy.Sweep{
		Kubectl: antrea.Kubectl{Namespace: antrea.MemberNamespace},
		Repair:  "mcgc --repair",
		Recover: "mcgc recover-policies",
	}
	return &stale.Engine{
		Role:    role,
		Reader:  mirror.Direct{},
		Options: stale.Options{Grace: stale.None, MaxDeletePercent: 50, Concurrency: 4, Advise: remedies.Advise},
	}
}

// LeaderOptions evict after five minutes, park nothing, and keep no history.
func LeaderOptions() leader.Options {
	return leader.Options{
		Namespace:        LeaderNamespace,
		StaleAfter:       5 * time.Minute,
		ParkFor:          stale.None,
		KeepHistory:      stale.None,
		MaxDeletePercent: 50,
	}
}

// MemberOptions lead to the given leader, or to none if that is nil. They keep no history.
func MemberOptions(hub *Server) member.Options {
	if hub == nil {
		return member.Options{KeepHistory: stale.None}
	}
	return member.Options{Settle: 15 * time.Minute, KeepHistory: stale.None, Leader: Config(hub.Name, hub)}
}
