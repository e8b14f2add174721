package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	podChangesPerSecond = 20
	// Replacing a Pod makes two changes: a create and a delete.
	podReplaceInterval = 2 * time.Second / podChangesPerSecond
)

// measureIdleMember measures a controller that has nothing to delete, while Pods and EndpointSlices change.
// A proxy in front of each cluster counts its requests.
func (b *bench) measureIdleMember(ctx context.Context) error {
	requests := &requestCounter{counts: map[string]int{}}
	memberKubeconfig := filepath.Join(b.dir, "proxy0")
	leaderKubeconfig := filepath.Join(b.dir, "proxy1")
	memberProxy, err := b.member.NewProxy(requests.add)
	if err != nil {
		return err
	}
	defer memberProxy.Close()
	if err := sandbox.WriteKubeconfig(memberKubeconfig, memberProxy.Config); err != nil {
		return err
	}
	leaderProxy, err := b.leader.NewProxy(requests.add)
	if err != nil {
		return err
	}
	defer leaderProxy.Close()
	if err := sandbox.WriteKubeconfig(leaderKubeconfig, leaderProxy.Config); err != nil {
		return err
	}

	mcgc, err := startController(ctx, memberKubeconfig,
		"--role=member", "--leader-elect", "--leader-kubeconfig="+leaderKubeconfig)
	if err != nil {
		return err
	}
	defer mcgc.stop()
	if err := mcgc.waitUntilIdle(); err != nil {
		return err
	}
	requests.reset()

	replacedBefore := b.replacedPods
	churnCtx, stopChurn := context.WithCancel(ctx)
	var churn wait.Group
	churn.Start(func() {
		wait.NonSlidingUntilWithContext(churnCtx, b.changePodAndSlice, podReplaceInterval)
	})
	percent, used, err := mcgc.measureIdle()
	stopChurn()
	churn.Wait()

	// Drift fails the part, but the figures are still printed.
	drifted := sandbox.Metric(mcgc.metricsURL, "mcgc_drifted_objects")
	if drifted > 0 {
		err = errors.Join(err, fmt.Errorf("%.0f objects have drifted", drifted))
	}
	counts := requests.snapshot()
	fmt.Printf("idle for %s while %d Pods were replaced, and as many EndpointSlices changed: "+
		"%.2f%% of a core, peak %.0f MiB; requests:\n",
		*idleWindow, b.replacedPods-replacedBefore, percent, used.peakMiB)
	for _, request := range slices.Sorted(maps.Keys(counts)) {
		fmt.Printf("  %d %s\n", counts[request], request)
	}
	return err
}

// changePodAndSlice replaces the oldest Pod, and changes the address in one EndpointSlice.
func (b *bench) changePodAndSlice(ctx context.Context) {
	addErr := b.member.Add(ctx, pod(pods+b.replacedPods))
	deleteErr := b.member.Delete(ctx, pod(b.replacedPods), client.GracePeriodSeconds(0))
	if addErr == nil && deleteErr == nil {
		b.replacedPods++
	}
	slice := ownSlice(b.replacedPods % otherServices)
	patch := fmt.Sprintf(`{"endpoints":[{"addresses":[%q],"conditions":{"ready":true}}]}`, address(b.replacedPods))
	_ = b.member.Merge(ctx, slice, patch) // A failure is ignored, since the next change follows soon.
}

// requestCounter counts requests by verb and resource.
type requestCounter struct {
	mu     sync.Mutex
	counts map[string]int
}

func (r *requestCounter) add(call *sandbox.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.counts[call.Verb+" "+call.Resource]++
}

func (r *requestCounter) reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.counts)
}

func (r *requestCounter) snapshot() map[string]int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.counts)
}
