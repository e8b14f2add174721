package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// measureOrder times "mcgc drain" of the large member, from its start to its end.
//
// No Antrea runs here, and the imports never have that member's address. So the time that Antrea takes to merge is in
// neither the floor nor mcgc's time.
func (b *bench) measureOrder(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	b.startHeartbeats(ctx, members, func(string) bool { return true })
	var lists []listRequest
	for _, resource := range []string{"resourceexports", "resourceimports", "memberclusterannounces"} {
		path := "/apis/" + sandbox.Group + "/v1alpha1/namespaces/" + sandbox.LeaderNamespace + "/" + resource
		lists = append(lists, listRequest{cluster: b.leader, path: path, accept: "application/json"})
	}

	var floors, measured []time.Duration
	for round := range *rounds {
		listing, err := listFloor(ctx, lists)
		if err != nil {
			return err
		}
		// The patches follow at once, as mcgc's do. In a pause, the server would collect the lists' garbage untimed.
		patching, err := patchFloor(ctx, b.leader, largeExports("Endpoints"), addressPatch(round))
		if err != nil {
			return err
		}
		took, used, err := b.timeDrain(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("%d Services: floor %.1f s of lists and %.1f s of patches, "+
			"mcgc %.1f s, %.1f s of CPU, peak %.0f MiB\n",
			drainedServices, listing.Seconds(), patching.Seconds(), took.Seconds(), used.cpuSeconds, used.peakMiB)
		floors = append(floors, listing+patching)
		measured = append(measured, took)

		undrain := exec.CommandContext(ctx, *binary, "--role=leader", "--once", "--undrain",
			"--skip-rules=member,resource-import", "--kubeconfig="+b.leader.Kubeconfig)
		if output, err := undrain.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %.2000s", err, output)
		}
	}
	printSpread(floors, measured)
	return nil
}

// timeDrain fails unless the command has drained every Service.
func (b *bench) timeDrain(ctx context.Context) (time.Duration, usage, error) {
	time.Sleep(serverPause)
	command := exec.CommandContext(ctx, *binary, "drain", largeMember, "--yes", "--kubeconfig="+b.leader.Kubeconfig)
	var output bytes.Buffer
	command.Stdout = &output
	began := time.Now()
	used, err := runMeasured(command)
	took := time.Since(began)
	if err == nil && !strings.Contains(output.String(), fmt.Sprintf("is drained of %d Services", drainedServices)) {
		err = fmt.Errorf("drain ends with: %s", output.Bytes()[max(output.Len()-2000, 0):])
	}
	return took, used, err
}
