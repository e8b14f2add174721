package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	members          = 200
	exportsPerMember = 100
	heartbeat        = 10 * time.Second
	staleAfter       = time.Minute
	grace            = 10 * time.Second
)

func memberID(i int) string { return fmt.Sprint("member-", i%members) }

func (b *bench) loadLeader(ctx context.Context) error {
	const services = members * exportsPerMember / 4
	batches := [][]sandbox.Object{
		{sandbox.Namespace(sandbox.LeaderNamespace), sandbox.Namespace("mcgc-system")},
		fleetExports(),
		times(services, func(i int) sandbox.Object { return sandbox.PortImport("shop", fmt.Sprint("service-", i), 80) }),
		times(services, func(i int) sandbox.Object {
			return sandbox.Serving(sandbox.Import("Endpoints", "shop", fmt.Sprint("service-", i)), "192.0.2.1", "192.0.2.1")
		}),
		times(members, func(i int) sandbox.Object { return sandbox.NewAnnounce(memberID(i)) }),
	}
	return create(ctx, b.leader, batches...)
}

// keepBeating sends the heartbeats of the members that are alive, evenly spread, and returns after a first round.
func (b *bench) keepBeating(ctx context.Context, alive func(id string) bool) {
	next := 0
	go wait.NonSlidingUntilWithContext(ctx, func(ctx context.Context) {
		if next++; alive(memberID(next)) {
			go b.leader.Touch(ctx, sandbox.NewAnnounce(memberID(next)), time.Now()) //nolint:errcheck // the next one follows
		}
	}, heartbeat/members)
	time.Sleep(heartbeat)
}

func (b *bench) measureLeader(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	var silenced sync.Map
	b.keepBeating(ctx, func(id string) bool {
		_, silent := silenced.Load(id)
		return !silent
	})

	mcgc, err := start(ctx, b.leader.Kubeconfig, "--role=leader", "--leader-elect", "--stale-after="+staleAfter.String(), "--grace="+grace.String())
	if err != nil {
		return err
	}
	defer mcgc.stop()
	time.Sleep(2 * heartbeat)
	percent, used, err := mcgc.watchIdle()
	if err != nil {
		return err
	}
	fmt.Printf("%d members heartbeating, %d exports, idle for %s: %.2f%% of a core, peak %.0f MiB\n", members, members*exportsPerMember, *window, percent, used.peakMiB)

	var lateness []time.Duration
	for round := range *rounds {
		silenced.Store(memberID(round), true)
		late, putBack, err := b.evictAndReturn(ctx, mcgc, memberID(round))
		if err != nil {
			return err
		}
		silenced.Delete(memberID(round))
		fmt.Printf("announce deleted %.2f s after its due time; %d exports back %.2f s after the new announce\n", late.Seconds(), exportsPerMember, putBack.Seconds())
		lateness = append(lateness, late)
	}
	used, err = mcgc.usage()
	fmt.Printf("latest eviction %.2f s after its due time, peak %.0f MiB\n", slices.Max(lateness).Seconds(), used.peakMiB)
	return err
}

func (b *bench) evictAndReturn(ctx context.Context, mcgc *controller, id string) (late, putBack time.Duration, err error) {
	time.Sleep(time.Second) // for a heartbeat in flight
	announce, err := b.leader.Current(ctx, sandbox.NewAnnounce(id))
	if err != nil {
		return 0, 0, err
	}
	due := announce.GetManagedFields()[0].Time.Add(staleAfter + grace)
	began, firstErr := nth(ctx, mcgc.writes["Deleted"], 1)
	_, restErr := nth(ctx, mcgc.writes["Deleted"], exportsPerMember)
	if err := errors.Join(firstErr, restErr); err != nil {
		return 0, 0, err
	}

	time.Sleep(heartbeat)
	returned := time.Now()
	if err := b.leader.Add(ctx, sandbox.NewAnnounce(id), sandbox.Antrea); err != nil {
		return 0, 0, err
	}
	back, err := nth(ctx, mcgc.writes["Restored"], exportsPerMember)
	return began.Sub(due), back.Sub(returned), err
}
