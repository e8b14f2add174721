package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// loadCheck puts 20,000 exports on the leader, and adds a second member as large as the first.
func (b *bench) loadCheck(ctx context.Context) error {
	clusters, err := sandbox.Current().Start(b.dir, "west")
	if err != nil {
		return err
	}
	b.west = clusters["west"]

	// East and west each export the labels of their workloads. Members that exist only on the leader export
	// the other labels, and every Service. There are as many of those members as it takes to reach the total.
	const otherLabels = identities - workloads
	const exporters = (totalExports - 2*workloads - otherLabels) / (2 * services)
	fleet := generate(otherLabels, func(i int) sandbox.Object {
		return sandbox.LabelExport(memberID(i%exporters), label("live", workloads+i))
	})
	for i := range exporters {
		fleet = append(fleet, exporterObjects(memberID(i))...)
	}
	clusterInfoImports := generate(exporters, func(i int) sandbox.Object {
		return sandbox.ClusterInfoImport(memberID(i))
	})

	if err := b.loadMember(ctx); err != nil {
		return err
	}
	if err := b.fillMember(ctx, b.west, "west"); err != nil {
		return err
	}
	if err := create(ctx, b.leader, fleet); err != nil {
		return err
	}
	if err := create(ctx, b.member, clusterInfoImports); err != nil {
		return err
	}
	return create(ctx, b.west, clusterInfoImports)
}

// exporterObjects returns what the leader holds for a member that exports every live Service.
func exporterObjects(id string) []sandbox.Object {
	membership := []sandbox.Object{sandbox.NewAnnounce(id), sandbox.ClusterInfoExport(id), sandbox.InfoImport(id)}
	serviceExports := generate(services, func(i int) sandbox.Object {
		return sandbox.Export(id, "Service", namespace(i), liveName(i))
	})
	endpointsExports := generate(services, func(i int) sandbox.Object {
		export := sandbox.Export(id, "Endpoints", namespace(i), liveName(i))
		return sandbox.Serving(export, address(i))
	})
	return slices.Concat(membership, serviceExports, endpointsExports)
}

// measureCheck times "mcgc check" on healthy clusters, and then once more with a context that is dead.
func (b *bench) measureCheck(ctx context.Context) error {
	// The kernel accepts connections to this listener, but nothing ever answers them.
	deadServer, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer deadServer.Close()
	lists, err := b.recordLists(ctx)
	if err != nil {
		return err
	}
	contexts := map[string]*rest.Config{
		"hub":  b.leader.Operator,
		"east": b.member.Operator,
		"west": b.west.Operator,
		"dead": {Host: "https://" + deadServer.Addr().String()},
	}
	kubeconfig := filepath.Join(b.dir, "all")
	if err := sandbox.WriteContexts(kubeconfig, "", contexts); err != nil {
		return err
	}

	var floors, measured []time.Duration
	for range *rounds {
		floor, err := listFloor(ctx, lists)
		if err != nil {
			return err
		}
		took, used, err := b.timeCheck(ctx, kubeconfig, "hub,east,west")
		if err != nil {
			return err
		}
		fmt.Printf("%d lists: floor %.1f s, mcgc %.1f s, %.1f s of CPU, peak %.0f MiB\n",
			len(lists), floor.Seconds(), took.Seconds(), used.cpuSeconds, used.peakMiB)
		floors = append(floors, floor)
		measured = append(measured, took)
	}
	printSpread(floors, measured)
	took, _, err := b.timeCheck(ctx, kubeconfig, "hub,east,west,dead", "error dead")
	delay := took - median(measured)
	fmt.Printf("with a dead context: %.1f s later\n", delay.Seconds())
	return err
}

// timeCheck runs "mcgc check". It fails unless the check reports the wanted causes and no others.
func (b *bench) timeCheck(
	ctx context.Context, kubeconfig, contexts string, wantCauses ...string,
) (time.Duration, usage, error) {
	time.Sleep(serverPause)
	if err := b.refreshAnnounces(ctx); err != nil {
		return 0, usage{}, err
	}
	command := exec.CommandContext(ctx, *binary, "check", "-o=json", "--kubeconfig="+kubeconfig, "--contexts="+contexts)
	var output bytes.Buffer
	command.Stdout = &output
	began := time.Now()
	used, err := runMeasured(command)
	if err != nil {
		return 0, usage{}, err
	}
	took := time.Since(began)

	var diagnosis sandbox.Diagnosis
	err = json.Unmarshal(output.Bytes(), &diagnosis)
	if err != nil || !slices.Equal(diagnosis.Causes(), wantCauses) {
		return 0, usage{}, errors.Join(err, fmt.Errorf("check says: %.2000s", &output))
	}
	return took, used, nil
}

// refreshAnnounces sends one heartbeat for each member, so that the check reports none as silent.
func (b *bench) refreshAnnounces(ctx context.Context) error {
	announces, err := b.leader.All(ctx, sandbox.Announces)
	if err != nil {
		return err
	}
	return sandbox.Each(announces, func(announce sandbox.Object) error {
		return b.leader.Touch(ctx, announce, time.Now())
	})
}
