package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	staleAfter = time.Minute
	grace      = 10 * time.Second
)

func (b *bench) loadLeader(ctx context.Context) error {
	const fleetServices = totalExports / exportsPerService
	portImports := generate(fleetServices, func(i int) sandbox.Object {
		return sandbox.PortImport("shop", fleetServiceName(i), 80)
	})
	addressImports := generate(fleetServices, func(i int) sandbox.Object {
		resourceImport := sandbox.Import("Endpoints", "shop", fleetServiceName(i))
		return sandbox.Serving(resourceImport, sandbox.AddressOf(memberID(2*i)), sandbox.AddressOf(memberID(2*i+1)))
	})
	return create(ctx, b.leader, leaderNamespaces(), fleetExports(), portImports, addressImports, fleetAnnounces())
}

// measureLeader measures an idle controller, and then times the eviction and return of one member in each round.
func (b *bench) measureLeader(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	var silenced sync.Map
	b.startHeartbeats(ctx, members, func(id string) bool {
		_, silent := silenced.Load(id)
		return !silent
	})

	mcgc, err := startController(ctx, b.leader.Kubeconfig,
		"--role=leader", "--leader-elect", "--stale-after="+staleAfter.String(), "--grace="+grace.String())
	if err != nil {
		return err
	}
	defer mcgc.stop()
	time.Sleep(2 * heartbeatInterval) // This keeps the start of mcgc out of the idle window.
	percent, used, err := mcgc.measureIdle()
	if err != nil {
		return err
	}
	fmt.Printf("%d members heartbeating, %d exports, idle for %s: %.2f%% of a core, peak %.0f MiB\n",
		members, totalExports, *idleWindow, percent, used.peakMiB)

	var delays []time.Duration
	for round := range *rounds {
		id := memberID(round)
		silenced.Store(id, true)
		late, putBack, err := b.evictAndReturn(ctx, mcgc, id)
		if err != nil {
			return err
		}
		silenced.Delete(id)
		fmt.Printf("announce deleted %.2f s after its due time; %d exports back %.2f s after the new announce\n",
			late.Seconds(), exportsPerMember, putBack.Seconds())
		delays = append(delays, late)
	}
	used, err = mcgc.usage()
	fmt.Printf("latest eviction %.2f s after its due time, peak %.0f MiB\n", slices.Max(delays).Seconds(), used.peakMiB)
	return err
}

// evictAndReturn waits for the eviction of a silent member, and then announces that member again.
func (b *bench) evictAndReturn(
	ctx context.Context, mcgc *controller, id string,
) (late, putBack time.Duration, err error) {
	time.Sleep(time.Second) // A last heartbeat may still be on its way.
	announce, err := b.leader.Current(ctx, sandbox.NewAnnounce(id))
	if err != nil {
		return 0, 0, err
	}
	lastHeartbeat := announce.GetManagedFields()[0].Time
	due := lastHeartbeat.Add(staleAfter + grace)
	// mcgc deletes the announce first, and then the exports.
	deletes, err := mcgc.waitForWrites(ctx, "Deleted", 1+exportsPerMember)
	if err != nil {
		return 0, 0, err
	}

	time.Sleep(heartbeatInterval)
	returned := time.Now()
	if err := b.leader.Add(ctx, sandbox.NewAnnounce(id), sandbox.Antrea); err != nil {
		return 0, 0, err
	}
	restored, err := mcgc.waitForWrites(ctx, "Restored", exportsPerMember)
	if err != nil {
		return 0, 0, err
	}
	return deletes.first.Sub(due), restored.last.Sub(returned), nil
}
