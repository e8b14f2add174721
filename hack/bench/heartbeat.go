package main

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const heartbeatInterval = 10 * time.Second

func (b *bench) sendHeartbeat(ctx context.Context, id string) error {
	return b.leader.Touch(ctx, sandbox.NewAnnounce(id), time.Now())
}

// startHeartbeats sends the heartbeats of the members that are alive, evenly spread, until the context ends.
// It returns after one interval, so that each member has had its turn.
func (b *bench) startHeartbeats(ctx context.Context, count int, alive func(id string) bool) {
	turn := 0
	sendNext := func(ctx context.Context) {
		turn++
		id := fmt.Sprint("member-", turn%count)
		if alive(id) {
			go b.sendHeartbeat(ctx, id) //nolint:errcheck // The next heartbeat makes up for a lost one.
		}
	}
	go wait.NonSlidingUntilWithContext(ctx, sendNext, heartbeatInterval/time.Duration(count))
	time.Sleep(heartbeatInterval)
}
