package main

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func (s *story) evictAndReturn(ctx context.Context) error {
	const staleAfter = "--stale-after=4s"
	printHeading("Now as a controller. East keeps sending heartbeats, and west falls silent")
	if err := s.leader.Touch(ctx, sandbox.NewAnnounce("west"), time.Now()); err != nil {
		return err
	}
	s.sendHeartbeats(ctx, sandbox.NewAnnounce("east"))

	// Without Antrea, nothing would make the imports of west's Service again.
	stop, err := s.startController(ctx, "--role=leader", staleAfter, "--grace=1s", "--skip-rules=resource-import")
	if err != nil {
		return err
	}
	defer stop()
	if err := s.awaitExports(ctx, "west", 0); err != nil {
		return err
	}
	printHeading("West is evicted, and its exports are parked")
	if err := s.show(ctx, s.leader, "status", "-n", sandbox.LeaderNamespace); err != nil {
		return err
	}

	printHeading("West returns. It announces itself, but exports nothing")
	if err := s.leader.Add(ctx, sandbox.NewAnnounce("west")); err != nil {
		return err
	}
	s.sendHeartbeats(ctx, sandbox.NewAnnounce("west"))
	returned := time.Now()
	if err := s.awaitExports(ctx, "west", 2); err != nil {
		return err
	}
	printHeading(fmt.Sprintf("Its exports are back after %s", time.Since(returned).Round(10*time.Millisecond)))
	return s.show(ctx, s.leader, "status", "-n", sandbox.LeaderNamespace)
}

func (s *story) sendHeartbeats(ctx context.Context, announce sandbox.Object) {
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		_ = s.leader.Touch(ctx, announce, time.Now()) // If it fails, the next heartbeat follows soon.
	}, 500*time.Millisecond)
}

func (s *story) awaitExports(ctx context.Context, id string, want int) error {
	hasWantedCount := func(ctx context.Context) (bool, error) {
		exports, err := s.leader.All(ctx, sandbox.Exports)
		found := 0
		for _, export := range exports {
			if sandbox.Field(export, "spec", "clusterID") == id {
				found++
			}
		}
		return found == want, err
	}
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, hasWantedCount)
}
