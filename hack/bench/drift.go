package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	repairs         = 2_000
	drainedServices = 500
	drainAfter      = 30 * time.Second
)

func address(i int) string { return fmt.Sprintf("172.16.%d.%d", i/250, 1+i%250) }

// barePatches is the time that merge patches take, 16 at a time.
func barePatches(ctx context.Context, cluster *sandbox.Cluster, objects []sandbox.Object, patch string) (time.Duration, error) {
	bare, clientErr := dynamic.NewForConfig(cluster.Config)
	mapping, err := cluster.RESTMapper().RESTMapping(objects[0].GroupVersionKind().GroupKind())
	if err = errors.Join(clientErr, err); err != nil {
		return 0, err
	}
	time.Sleep(rest)
	began := time.Now()
	err = sandbox.Each(objects, func(object sandbox.Object) error {
		_, err := bare.Resource(mapping.Resource).Namespace(object.GetNamespace()).Patch(ctx, object.GetName(), types.MergePatchType, []byte(patch), metav1.PatchOptions{})
		return err
	})
	return time.Since(began), err
}

func importedEndpoints() []sandbox.Object {
	return times(repairs, func(i int) sandbox.Object {
		return sandbox.Serving(sandbox.Endpoints(namespace(i), fmt.Sprint("live", i)), address(i))
	})
}

func (b *bench) loadRepair(ctx context.Context) error {
	return errors.Join(b.join(ctx, b.member, "east"), create(ctx, b.member, importedEndpoints()), create(ctx, b.leader, times(repairs, func(i int) sandbox.Object {
		return sandbox.Serving(sandbox.Import("Endpoints", namespace(i), fmt.Sprint("live", i)), address(i))
	}), times(repairs, func(i int) sandbox.Object {
		return sandbox.Export("west", "Endpoints", namespace(i), fmt.Sprint("live", i))
	})))
}

// measureRepair takes for its floor the very patches that make the Endpoints outdated.
func (b *bench) measureRepair(ctx context.Context) error {
	var floors, repaired []time.Duration
	for range *rounds {
		floor, err := barePatches(ctx, b.member, importedEndpoints(), `{"subsets":[{"addresses":[{"ip":"192.0.2.66"}],"ports":[{"port":80}]}]}`)
		if err != nil {
			return err
		}
		time.Sleep(rest)
		began := time.Now()
		mcgc, err := start(ctx, b.member.Kubeconfig, "--role=member", "--grace=0s", "--repair", "--max-delete-percent=100")
		if err != nil {
			return err
		}
		first, firstErr := nth(ctx, mcgc.writes["Repaired"], 1)
		last, err := nth(ctx, mcgc.writes["Repaired"], repairs-1)
		if mcgc.stop(); errors.Join(firstErr, err) != nil {
			return errors.Join(firstErr, err)
		}
		fmt.Printf("%d outdated Endpoints: floor %.1f s, mcgc %.1f s from its start (first write at %.1f s)\n", repairs, floor.Seconds(), last.Sub(began).Seconds(), first.Sub(began).Seconds())
		floors, repaired = append(floors, floor), append(repaired, last.Sub(began))
	}
	printSpread(floors, repaired)
	return nil
}

// largeMember serves Services that others serve too.
const largeMember = "large"

func largeExports(kind string) []sandbox.Object {
	return times(drainedServices, func(i int) sandbox.Object {
		return sandbox.Export(largeMember, kind, "shop", fmt.Sprint("service-", i))
	})
}

func (b *bench) loadDrain(ctx context.Context) error {
	return errors.Join(b.loadLeader(ctx), create(ctx, b.leader, largeExports("Service"), largeExports("Endpoints"), []sandbox.Object{sandbox.NewAnnounce(largeMember)}))
}

func (b *bench) measureDrain(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	b.keepBeating(ctx, func(string) bool { return true })
	var floors, drains []time.Duration
	for round := range *rounds {
		floor, err := barePatches(ctx, b.leader, largeExports("Endpoints"), fmt.Sprintf(`{"spec":{"endpoints":{"subsets":[{"addresses":[{"ip":%q}],"ports":[{"port":80}]}]}}}`, address(round)))
		if err != nil {
			return err
		}
		took, err := b.drainAndReturn(ctx, floor)
		if err != nil {
			return err
		}
		floors, drains = append(floors, floor), append(drains, took)
	}
	printSpread(floors, drains)
	return nil
}

// drainAndReturn returns the time from the drain's first patch to its last.
func (b *bench) drainAndReturn(ctx context.Context, floor time.Duration) (time.Duration, error) {
	mcgc, err := start(ctx, b.leader.Kubeconfig, "--role=leader", "--drain-after="+drainAfter.String())
	if err != nil {
		return 0, err
	}
	defer mcgc.stop()
	beat := func() (time.Time, error) {
		return time.Now(), b.leader.Touch(ctx, sandbox.NewAnnounce(largeMember), time.Now())
	}
	time.Sleep(heartbeat) // for its caches to fill
	heard, beatErr := beat()
	first, firstErr := nth(ctx, mcgc.writes["Drained"], 1)
	last, lastErr := nth(ctx, mcgc.writes["Drained"], drainedServices-1)
	time.Sleep(rest)
	returned, returnErr := beat()
	firstBack, firstBackErr := nth(ctx, mcgc.writes["Undrained"], 1)
	lastBack, lastBackErr := nth(ctx, mcgc.writes["Undrained"], drainedServices-1)
	used, err := mcgc.usage()
	fmt.Printf("%d Services: floor %.1f s, mcgc %.1f s, beginning %.2f s after its due time; undrained from %.2f to %.2f s after the heartbeat; peak %.0f MiB\n",
		drainedServices, floor.Seconds(), last.Sub(first).Seconds(), (first.Sub(heard) - drainAfter).Seconds(),
		firstBack.Sub(returned).Seconds(), lastBack.Sub(returned).Seconds(), used.peakMiB)
	return last.Sub(first), errors.Join(beatErr, firstErr, lastErr, returnErr, firstBackErr, lastBackErr, err)
}
