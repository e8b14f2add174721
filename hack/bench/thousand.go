package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// All members export the same Services. The first twentieth is in maintenance, and the second is silent.
const (
	thousand       = 1000
	sharedServices = 10
	inMaintenance  = thousand / 20
	drainedMembers = thousand / 10
)

func thousandID(m int) string { return fmt.Sprint("member-", m) }

// inServiceCIDR is the address of that number in a member's own /24.
func inServiceCIDR(m, number int) string { return fmt.Sprintf("10.%d.%d.%d", m/250, m%250, number) }

// loadThousand gives the imports at once what Antrea would merge after the drains, since no Antrea runs here.
func (b *bench) loadThousand(ctx context.Context) error {
	var objects []sandbox.Object
	for m := range thousand {
		id := thousandID(m)
		info := fmt.Sprintf("{clusterID: %s, serviceCIDR: %s/24, gatewayInfos: [{gatewayIP: %s}]}",
			id, inServiceCIDR(m, 0), address(m))
		objects = append(objects,
			sandbox.NewAnnounce(id),
			sandbox.With(sandbox.ClusterInfoExport(id), "spec: {clusterInfo: "+info+"}"),
			sandbox.With(sandbox.InfoImport(id), "spec: {clusterinfo: "+info+"}"),
		)
	}
	for s := range sharedServices {
		name := fleetServiceName(s)
		var merged []string
		for m := range thousand {
			clusterIP := inServiceCIDR(m, 1+s)
			objects = append(objects,
				sandbox.Export(thousandID(m), "Service", "shop", name),
				sandbox.Serving(sandbox.Export(thousandID(m), "Endpoints", "shop", name), clusterIP),
			)
			field := "addresses"
			if m < drainedMembers {
				field = "notReadyAddresses"
			}
			const subset = "{%s: [{ip: %s}], ports: [{port: 80, protocol: TCP}]}"
			merged = append(merged, fmt.Sprintf(subset, field, clusterIP))
		}
		subsets := "spec: {endpoints: {subsets: [" + strings.Join(merged, ", ") + "]}}"
		objects = append(objects,
			sandbox.PortImport("shop", name, 80),
			sandbox.With(sandbox.Import("Endpoints", "shop", name), subsets),
		)
	}
	return create(ctx, b.leader, leaderNamespaces(), objects)
}

func (b *bench) measureThousand(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	var silenced sync.Map
	b.startHeartbeats(ctx, thousand, func(id string) bool {
		_, isSilent := silenced.Load(id)
		return !isSilent
	})

	drain := []string{"drain", "--yes"}
	for m := range inMaintenance {
		drain = append(drain, thousandID(m))
	}
	if _, err := b.measureCommand(ctx, "mcgc drain of 50 members", drain...); err != nil {
		return err
	}

	mcgc, err := startController(ctx, b.leader.Kubeconfig, "--role=leader", "--leader-elect")
	if err != nil {
		return err
	}
	defer mcgc.stop()
	time.Sleep(heartbeatInterval)
	for m := inMaintenance; m < drainedMembers; m++ {
		silenced.Store(thousandID(m), true)
	}
	if _, err := mcgc.waitForWrites(ctx, "Drained", (drainedMembers-inMaintenance)*sharedServices); err != nil {
		return err
	}

	time.Sleep(heartbeatInterval)
	percent, used, err := mcgc.measureIdle()
	if err != nil {
		return err
	}
	fmt.Printf("%d members, %d of them drained, idle for %s: %.2f%% of a core, peak %.0f MiB\n",
		thousand, drainedMembers, *idleWindow, percent, used.peakMiB)
	if err := b.checkThousand(ctx); err != nil {
		return err
	}

	for round := range *rounds {
		id := thousandID(drainedMembers + round)
		silenced.Store(id, true)
		if err := b.timeOneMoreDrain(ctx, mcgc, id); err != nil {
			return err
		}
	}
	used, err = mcgc.usage()
	fmt.Printf("the controller's peak: %.0f MiB\n", used.peakMiB)
	return err
}

// measureCommand prints what a command has used, and returns its output.
func (b *bench) measureCommand(ctx context.Context, title string, arguments ...string) (*bytes.Buffer, error) {
	command := exec.CommandContext(ctx, *binary, append(arguments, "--kubeconfig="+b.leader.Kubeconfig)...)
	var output, complaints bytes.Buffer
	command.Stdout = &output
	command.Stderr = &complaints
	began := time.Now()
	used, err := runMeasured(command)
	if err != nil || command.ProcessState.ExitCode() == 1 {
		return nil, errors.Join(err, fmt.Errorf("%s has failed: %.2000s", title, &complaints))
	}
	fmt.Printf("%s: %.1f s, %.1f s of CPU, peak %.0f MiB\n",
		title, time.Since(began).Seconds(), used.cpuSeconds, used.peakMiB)
	return &output, nil
}

func (b *bench) checkThousand(ctx context.Context) error {
	output, err := b.measureCommand(ctx, "mcgc check -o json", "check", "-o=json")
	if err != nil {
		return err
	}
	var diagnosis sandbox.Diagnosis
	if err := json.Unmarshal(output.Bytes(), &diagnosis); err != nil {
		return err
	}
	reasons := map[string]int{}
	for _, problem := range diagnosis.Problems {
		reasons[problem.Reason]++
	}
	fmt.Println("it has found", reasons)
	return nil
}

func (b *bench) timeOneMoreDrain(ctx context.Context, mcgc *controller, id string) error {
	time.Sleep(time.Second) // A last heartbeat may still be on its way.
	lastHeartbeat := time.Now()
	if err := b.sendHeartbeat(ctx, id); err != nil {
		return err
	}
	drained, err := mcgc.waitForWrites(ctx, "Drained", sharedServices)
	if err != nil {
		return err
	}
	due := lastHeartbeat.Add(drainAfter)
	fmt.Printf("one more is drained from %.2f to %.2f s after its due time\n",
		drained.first.Sub(due).Seconds(), drained.last.Sub(due).Seconds())
	return nil
}
