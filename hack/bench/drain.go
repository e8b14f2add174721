package main

import (
	"context"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	// largeMember is the member that is drained. Other members serve its Services too.
	largeMember     = "large"
	drainedServices = 500
	drainAfter      = 30 * time.Second
)

func largeExports(kind string) []sandbox.Object {
	return generate(drainedServices, func(i int) sandbox.Object {
		return sandbox.Export(largeMember, kind, "shop", fleetServiceName(i))
	})
}

func (b *bench) loadDrain(ctx context.Context) error {
	if err := b.loadLeader(ctx); err != nil {
		return err
	}
	announce := []sandbox.Object{sandbox.NewAnnounce(largeMember)}
	return create(ctx, b.leader, largeExports("Service"), largeExports("Endpoints"), announce)
}

// addressPatch gives each round its own address, since the server does not store a patch that changes nothing.
func addressPatch(round int) string {
	const format = `{"spec":{"endpoints":{"subsets":[{"addresses":[{"ip":%q}],"ports":[{"port":80}]}]}}}`
	return fmt.Sprintf(format, address(round))
}

// measureDrain times the drain of one silent member, while the rest of the fleet sends heartbeats.
func (b *bench) measureDrain(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	everyMember := func(string) bool { return true }
	b.startHeartbeats(ctx, members, everyMember)
	var floors, measured []time.Duration
	for round := range *rounds {
		time.Sleep(serverPause)
		floor, err := patchFloor(ctx, b.leader, largeExports("Endpoints"), addressPatch(round))
		if err != nil {
			return err
		}
		took, err := b.drainAndReturn(ctx, floor)
		if err != nil {
			return err
		}
		floors = append(floors, floor)
		measured = append(measured, took)
	}
	printSpread(floors, measured)
	return nil
}

// drainAndReturn runs and prints one round. It returns the time from the drain's first patch to its last.
func (b *bench) drainAndReturn(ctx context.Context, floor time.Duration) (time.Duration, error) {
	mcgc, err := startController(ctx, b.leader.Kubeconfig, "--role=leader", "--drain-after="+drainAfter.String())
	if err != nil {
		return 0, err
	}
	defer mcgc.stop()
	time.Sleep(heartbeatInterval) // This gives mcgc time to fill its caches.

	lastHeartbeat := time.Now()
	if err := b.sendHeartbeat(ctx, largeMember); err != nil {
		return 0, err
	}
	drained, err := mcgc.waitForWrites(ctx, "Drained", drainedServices)
	if err != nil {
		return 0, err
	}

	time.Sleep(serverPause)
	returned := time.Now()
	if err := b.sendHeartbeat(ctx, largeMember); err != nil {
		return 0, err
	}
	undrained, err := mcgc.waitForWrites(ctx, "Undrained", drainedServices)
	if err != nil {
		return 0, err
	}

	used, err := mcgc.usage()
	took := drained.last.Sub(drained.first)
	late := drained.first.Sub(lastHeartbeat) - drainAfter
	fmt.Printf("%d Services: floor %.1f s, mcgc %.1f s, beginning %.2f s after its due time; "+
		"undrained from %.2f to %.2f s after the heartbeat; peak %.0f MiB\n",
		drainedServices, floor.Seconds(), took.Seconds(), late.Seconds(),
		undrained.first.Sub(returned).Seconds(), undrained.last.Sub(returned).Seconds(), used.peakMiB)
	return took, err
}
