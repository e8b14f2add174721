package main

import (
	"context"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const repairs = 2_000

func (b *bench) loadRepair(ctx context.Context) error {
	if err := b.join(ctx, b.member, "east"); err != nil {
		return err
	}
	if err := create(ctx, b.member, localEndpoints(repairs)); err != nil {
		return err
	}
	exports := generate(repairs, func(i int) sandbox.Object {
		return sandbox.Export("west", "Endpoints", namespace(i), liveName(i))
	})
	return create(ctx, b.leader, endpointsImports(repairs), exports)
}

// measureRepair times the repair of outdated Endpoints. The patches of the floor are what makes them outdated.
func (b *bench) measureRepair(ctx context.Context) error {
	const wrongAddress = `{"subsets":[{"addresses":[{"ip":"192.0.2.66"}],"ports":[{"port":80}]}]}`
	var floors, measured []time.Duration
	for range *rounds {
		time.Sleep(serverPause)
		floor, err := patchFloor(ctx, b.member, localEndpoints(repairs), wrongAddress)
		if err != nil {
			return err
		}
		time.Sleep(serverPause)
		began := time.Now()
		mcgc, err := startController(ctx, b.member.Kubeconfig,
			"--role=member", "--grace=0s", "--repair", "--max-delete-percent=100")
		if err != nil {
			return err
		}
		repaired, err := mcgc.waitForWrites(ctx, "Repaired", repairs)
		mcgc.stop()
		if err != nil {
			return err
		}
		took := repaired.last.Sub(began)
		fmt.Printf("%d outdated Endpoints: floor %.1f s, mcgc %.1f s from its start (first write at %.1f s)\n",
			repairs, floor.Seconds(), took.Seconds(), repaired.first.Sub(began).Seconds())
		floors = append(floors, floor)
		measured = append(measured, took)
	}
	printSpread(floors, measured)
	return nil
}
