package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// fleetExports has each Service exported by two members.
func fleetExports() []sandbox.Object {
	return times(members*exportsPerMember, func(i int) sandbox.Object {
		return sandbox.Export(memberID(i/2), []string{"Service", "Endpoints"}[i%2], "shop", fmt.Sprint("service-", i/4))
	})
}

func (b *bench) loadPutBack(ctx context.Context) error {
	return create(ctx, b.leader, []sandbox.Object{sandbox.Namespace(sandbox.LeaderNamespace), sandbox.Namespace("mcgc-system")})
}

// measurePutBack has every member return at once.
func (b *bench) measurePutBack(ctx context.Context) error {
	var floors, putBacks []time.Duration
	for range *rounds {
		floor, err := b.createFloor(ctx)
		if err != nil {
			return err
		}
		if err := b.parkEveryone(ctx); err != nil {
			return err
		}
		took, used, requests, err := b.returnAtOnce(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("%d members with %d exports each: floor %.1f s, mcgc %.1f s, %.1f s of CPU, peak %.0f MiB, %d requests beside the creates\n",
			members, exportsPerMember, floor.Seconds(), took.Seconds(), used.cpuSeconds, used.peakMiB, requests)
		floors, putBacks = append(floors, floor), append(putBacks, took)
		if err := b.once(ctx, "evict", "--all", "--force", "--yes"); err != nil {
			return err
		}
	}
	printSpread(floors, putBacks)
	return nil
}

// createFloor is the time that bare CREATEs take, 16 at a time.
func (b *bench) createFloor(ctx context.Context) (time.Duration, error) {
	bare, clientErr := dynamic.NewForConfig(b.leader.Config)
	mapping, err := b.leader.RESTMapper().RESTMapping(sandbox.Exports)
	if err = errors.Join(clientErr, err); err != nil {
		return 0, err
	}
	exports := fleetExports()
	time.Sleep(rest)
	began := time.Now()
	err = sandbox.Each(exports, func(export sandbox.Object) error {
		_, err := bare.Resource(mapping.Resource).Namespace(export.GetNamespace()).Create(ctx, export, metav1.CreateOptions{})
		return err
	})
	return time.Since(began), err
}

func (b *bench) parkEveryone(ctx context.Context) error {
	if err := create(ctx, b.leader, times(members, func(i int) sandbox.Object { return sandbox.Announce(memberID(i), 48*time.Hour) })); err != nil {
		return err
	}
	return b.once(ctx, "--role=leader", "--once", "--grace=0s")
}

func (b *bench) once(ctx context.Context, arguments ...string) error {
	output, err := exec.CommandContext(ctx, *binary, append(arguments, "--kubeconfig="+b.leader.Kubeconfig)...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("mcgc %v: %w\n%s", arguments, err, output[max(len(output)-2000, 0):])
	}
	return nil
}

func (b *bench) returnAtOnce(ctx context.Context) (took time.Duration, used usage, requests int, err error) {
	mcgc, err := start(ctx, b.leader.Kubeconfig, "--role=leader")
	if err != nil {
		return 0, used, 0, err
	}
	defer mcgc.stop()
	if err := mcgc.settle(); err != nil {
		return 0, used, 0, err
	}
	before, began := mcgc.requests(), time.Now()
	if err := create(ctx, b.leader, times(members, func(i int) sandbox.Object { return sandbox.NewAnnounce(memberID(i)) })); err != nil {
		return 0, used, 0, err
	}
	last, err := nth(ctx, mcgc.writes["Restored"], members*exportsPerMember)
	if err = errors.Join(err, mcgc.settle()); err != nil {
		return 0, used, 0, err
	}
	used, err = mcgc.usage()
	return last.Sub(began), used, mcgc.requests() - before - members*exportsPerMember, err
}
