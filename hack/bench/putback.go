package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func (b *bench) loadPutBack(ctx context.Context) error {
	return create(ctx, b.leader, leaderNamespaces())
}

// measurePutBack times how long mcgc takes to restore the exports when every evicted member returns at once.
func (b *bench) measurePutBack(ctx context.Context) error {
	var floors, measured []time.Duration
	for range *rounds {
		floor, err := createFloor(ctx, b.leader)
		if err != nil {
			return err
		}
		if err := b.parkAllExports(ctx); err != nil {
			return err
		}
		result, err := b.timePutBack(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("%d members with %d exports each: floor %.1f s, mcgc %.1f s, %.1f s of CPU, peak %.0f MiB, "+
			"%d requests beside the creates\n",
			members, exportsPerMember, floor.Seconds(), result.took.Seconds(), result.cpuSeconds, result.peakMiB,
			result.otherRequests)
		floors = append(floors, floor)
		measured = append(measured, result.took)
		// The next round creates the same objects, so these must go.
		if err := b.runOnLeader(ctx, "evict", "--all", "--force", "--yes"); err != nil {
			return err
		}
	}
	printSpread(floors, measured)
	return nil
}

// parkAllExports makes every member look long silent, so that one run of mcgc evicts it and parks its exports.
func (b *bench) parkAllExports(ctx context.Context) error {
	oldAnnounces := generate(members, func(i int) sandbox.Object {
		return sandbox.Announce(memberID(i), 48*time.Hour)
	})
	if err := create(ctx, b.leader, oldAnnounces); err != nil {
		return err
	}
	return b.runOnLeader(ctx, "--role=leader", "--once", "--grace=0s")
}

// runOnLeader runs mcgc to its end. If it fails, the error has the end of its output.
func (b *bench) runOnLeader(ctx context.Context, arguments ...string) error {
	allArguments := slices.Concat(arguments, []string{"--kubeconfig=" + b.leader.Kubeconfig})
	command := exec.CommandContext(ctx, *binary, allArguments...)
	output, err := command.CombinedOutput()
	if err != nil {
		tail := output[max(len(output)-2000, 0):]
		return fmt.Errorf("mcgc %v: %w\n%s", arguments, err, tail)
	}
	return nil
}

type putBackResult struct {
	took time.Duration
	// otherRequests leaves out the one create that each export needs.
	otherRequests int
	usage
}

func (b *bench) timePutBack(ctx context.Context) (putBackResult, error) {
	mcgc, err := startController(ctx, b.leader.Kubeconfig, "--role=leader")
	if err != nil {
		return putBackResult{}, err
	}
	defer mcgc.stop()
	if err := mcgc.waitUntilIdle(); err != nil {
		return putBackResult{}, err
	}
	requestsBefore := mcgc.requests()
	began := time.Now()
	if err := create(ctx, b.leader, fleetAnnounces()); err != nil {
		return putBackResult{}, err
	}
	restored, err := mcgc.waitForWrites(ctx, "Restored", totalExports)
	if err != nil {
		return putBackResult{}, err
	}
	if err := mcgc.waitUntilIdle(); err != nil {
		return putBackResult{}, err
	}
	used, err := mcgc.usage()
	if err != nil {
		return putBackResult{}, err
	}
	otherRequests := mcgc.requests() - requestsBefore - totalExports
	return putBackResult{took: restored.last.Sub(began), otherRequests: otherRequests, usage: used}, nil
}
