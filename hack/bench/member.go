package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// loadMember fills one member, and gives the leader the imports that keep the member's objects live.
func (b *bench) loadMember(ctx context.Context) error {
	if err := b.fillMember(ctx, b.member, "east"); err != nil {
		return err
	}
	portImports := generate(services, func(i int) sandbox.Object {
		return sandbox.PortImport(namespace(i), liveName(i), 80)
	})
	labelImports := generate(identities, func(i int) sandbox.Object {
		return sandbox.LabelImport(label("live", i))
	})
	return create(ctx, b.leader, portImports, endpointsImports(services), labelImports)
}

// measureMember times the deletion of orphans, and then measures an idle controller.
func (b *bench) measureMember(ctx context.Context) error {
	orphans := importedObjects("orphan")
	var floors, measured []time.Duration
	for range *rounds {
		floor, err := deleteFloor(ctx, b.member, orphans)
		if err != nil {
			return err
		}
		sweep, err := b.timeSweep(ctx, orphans)
		if err != nil {
			return err
		}
		fmt.Printf("%d orphans: floor %.1f s, mcgc %.1f s (first delete at %.1f s), %.1f s of CPU, peak %.0f MiB\n",
			len(orphans), floor.Seconds(), sweep.last.Seconds(), sweep.first.Seconds(), sweep.cpuSeconds, sweep.peakMiB)
		if len(measured) == 0 {
			err = b.timeHistory(ctx, len(orphans))
		}
		if err != nil {
			return err
		}
		floors = append(floors, floor)
		measured = append(measured, sweep.last)
	}
	printSpread(floors, measured)
	return b.measureIdleMember(ctx)
}

// sweepResult has the times of the first and the last delete, counted from the start of mcgc.
type sweepResult struct {
	first time.Duration
	last  time.Duration
	usage
}

func (b *bench) timeSweep(ctx context.Context, orphans []sandbox.Object) (sweepResult, error) {
	if err := create(ctx, b.member, orphans); err != nil {
		return sweepResult{}, err
	}
	time.Sleep(serverPause)
	began := time.Now()
	mcgc, err := startController(ctx, b.member.Kubeconfig, "--role=member", "--grace=0s")
	if err != nil {
		return sweepResult{}, err
	}
	defer mcgc.stop()
	deletes, err := mcgc.waitForWrites(ctx, "Deleted", len(orphans))
	if err != nil {
		return sweepResult{}, err
	}
	if err := mcgc.waitUntilIdle(); err != nil {
		return sweepResult{}, err
	}
	used, err := mcgc.usage()
	if err != nil {
		return sweepResult{}, err
	}
	extraDeletes := len(mcgc.writes["Deleted"])
	if err := b.checkOnlyLiveAreLeft(ctx, extraDeletes); err != nil {
		return sweepResult{}, err
	}
	return sweepResult{first: deletes.first.Sub(began), last: deletes.last.Sub(began), usage: used}, nil
}

func (b *bench) timeHistory(ctx context.Context, deleted int) error {
	began := time.Now()
	command := exec.CommandContext(ctx, *binary, "history", "-o=json", "--kubeconfig="+b.member.Kubeconfig)
	printed, err := command.Output()
	took := time.Since(began)
	var history sandbox.History
	if err := errors.Join(err, json.Unmarshal(printed, &history)); err != nil {
		return err
	}
	if len(history.Entries) < deleted {
		return fmt.Errorf("the history has %d entries, after %d deletes", len(history.Entries), deleted)
	}
	fmt.Printf("mcgc history of %d entries: %.1f s\n", len(history.Entries), took.Seconds())
	return nil
}

// checkOnlyLiveAreLeft only counts objects. If an orphan were among them, the next round would fail to create it.
func (b *bench) checkOnlyLiveAreLeft(ctx context.Context, extraDeletes int) error {
	samples := []sandbox.Object{sandbox.Service("", ""), sandbox.ServiceImport("", ""), sandbox.LabelIdentity("")}
	left := 0
	for _, sample := range samples {
		objects, err := b.member.All(ctx, sample.GroupVersionKind().GroupKind())
		if err != nil {
			return err
		}
		left += len(objects)
	}
	// Each imported Service has a ServiceImport, and the API server has one Service of its own.
	const want = 2*services + identities + otherServices + 1
	if left != want || extraDeletes > 0 {
		return fmt.Errorf("%d objects are left, not %d, after %d deletes too many", left, want, extraDeletes)
	}
	return nil
}
