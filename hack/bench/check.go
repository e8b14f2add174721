package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"
	clientrest "k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// loadCheck has 20,000 exports on the leader, and a second member as large as the first.
func (b *bench) loadCheck(ctx context.Context) error {
	clusters, err := sandbox.Current().Start(b.dir, "west")
	if err != nil {
		return err
	}
	b.west = clusters["west"]
	const otherLabels = identities - workloads
	const exporters = (members*exportsPerMember - 2*workloads - otherLabels) / (2 * services)
	fleet := times(otherLabels, func(i int) sandbox.Object {
		return sandbox.LabelExport(memberID(i%exporters), label("live", workloads+i))
	})
	for m := range exporters {
		fleet = slices.Concat(fleet, []sandbox.Object{sandbox.NewAnnounce(memberID(m)), sandbox.ClusterInfoExport(memberID(m)), sandbox.InfoImport(memberID(m))},
			times(services, func(i int) sandbox.Object {
				return sandbox.Export(memberID(m), "Service", namespace(i), fmt.Sprint("live", i))
			}),
			times(services, func(i int) sandbox.Object {
				return sandbox.Serving(sandbox.Export(memberID(m), "Endpoints", namespace(i), fmt.Sprint("live", i)), address(i))
			}))
	}
	known := times(exporters, func(m int) sandbox.Object { return sandbox.ClusterInfoImport(memberID(m)) })
	return errors.Join(b.loadMember(ctx), b.fillMember(ctx, b.west, "west"), create(ctx, b.leader, fleet), create(ctx, b.member, known), create(ctx, b.west, known))
}

func (b *bench) measureCheck(ctx context.Context) error {
	silent, err := net.Listen("tcp", "127.0.0.1:0") // it accepts, and never answers
	if err != nil {
		return err
	}
	defer silent.Close()
	contexts := map[string]*clientrest.Config{"hub": b.leader.Operator, "east": b.member.Operator, "west": b.west.Operator, "dead": {Host: "https://" + silent.Addr().String()}}
	kubeconfig := filepath.Join(b.dir, "all")
	lists, err := b.listsOfCheck(ctx)
	if err = errors.Join(err, sandbox.WriteContexts(kubeconfig, "", contexts)); err != nil {
		return err
	}

	var floors, checks []time.Duration
	for range *rounds {
		floor, err := bareLists(ctx, lists)
		if err != nil {
			return err
		}
		took, used, err := b.check(ctx, kubeconfig, "hub,east,west")
		if err != nil {
			return err
		}
		fmt.Printf("%d lists: floor %.1f s, mcgc %.1f s, %.1f s of CPU, peak %.0f MiB\n", len(lists), floor.Seconds(), took.Seconds(), used.cpuSeconds, used.peakMiB)
		floors, checks = append(floors, floor), append(checks, took)
	}
	printSpread(floors, checks)
	took, _, err := b.check(ctx, kubeconfig, "hub,east,west,dead", "error dead")
	fmt.Printf("with a dead context: %.1f s later\n", (took - median(checks)).Seconds())
	return err
}

// check fails unless it finds those causes and no other.
func (b *bench) check(ctx context.Context, kubeconfig, contexts string, causes ...string) (took time.Duration, used usage, err error) {
	time.Sleep(rest)
	announces, err := b.leader.All(ctx, sandbox.Announces)
	if err = errors.Join(err, sandbox.Each(announces, func(announce sandbox.Object) error { return b.leader.Touch(ctx, announce, time.Now()) })); err != nil {
		return 0, used, err
	}
	command := exec.CommandContext(ctx, *binary, "check", "-o=json", "--kubeconfig="+kubeconfig, "--contexts="+contexts)
	var output bytes.Buffer
	command.Stdout = &output
	began := time.Now()
	if used, err = runMeasured(command); err != nil {
		return 0, used, err
	}
	took = time.Since(began)
	var diagnosis sandbox.Diagnosis
	if err := json.Unmarshal(output.Bytes(), &diagnosis); err != nil || !slices.Equal(diagnosis.Causes(), causes) {
		return 0, used, errors.Join(err, fmt.Errorf("check says: %.2000s", &output))
	}
	return took, used, nil
}

// runMeasured runs a command, whatever its exit code. It samples the peak memory,
// since the one that the kernel gives at exit is at least the parent's.
func runMeasured(command *exec.Cmd) (used usage, _ error) {
	if err := command.Start(); err != nil {
		return used, err
	}
	process, err := procfs.NewProc(command.Process.Pid)
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	for samples := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-samples:
			status, _ := process.NewStatus() // empty once it has exited
			used.peakMiB = max(used.peakMiB, float64(status.VmHWM)/(1<<20))
		case <-exited:
			used.cpuSeconds = (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
			return used, err
		}
	}
}

type list struct {
	cluster      *sandbox.Cluster
	path, accept string
}

// listsOfCheck has each collection that check lists, once, in the form in which it asks for it.
func (b *bench) listsOfCheck(ctx context.Context) (lists []list, _ error) {
	var mu sync.Mutex
	contexts := map[string]*clientrest.Config{}
	for name, cluster := range map[string]*sandbox.Cluster{"hub": b.leader, "east": b.member, "west": b.west} {
		proxy, err := cluster.NewProxy(func(call *sandbox.Call) {
			mu.Lock()
			defer mu.Unlock()
			if each := (list{cluster, call.Request.URL.Path, call.Request.Header.Get("Accept")}); call.Verb == "list" && !slices.Contains(lists, each) {
				lists = append(lists, each)
			}
		})
		if err != nil {
			return nil, err
		}
		defer proxy.Close()
		contexts[name] = proxy.Config
	}
	kubeconfig := filepath.Join(b.dir, "proxies")
	defer os.Remove(kubeconfig)
	if err := sandbox.WriteContexts(kubeconfig, "", contexts); err != nil {
		return nil, err
	}
	_, _, err := b.check(ctx, kubeconfig, "hub,east,west")
	return lists, err
}

// bareLists is the time that it takes to fetch them all at once, each in one piece, and decode nothing.
func bareLists(ctx context.Context, lists []list) (time.Duration, error) {
	time.Sleep(rest)
	var fetches errgroup.Group
	began := time.Now()
	for _, each := range lists {
		fetches.Go(func() error {
			client, clientErr := clientrest.HTTPClientFor(each.cluster.Config)
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(each.cluster.Config.Host, "/")+each.path, http.NoBody)
			if err = errors.Join(clientErr, err); err != nil {
				return err
			}
			request.Header.Set("Accept", each.accept)
			reply, err := client.Do(request)
			if err != nil {
				return err
			}
			defer reply.Body.Close()
			_, err = io.Copy(io.Discard, reply.Body)
			return err
		})
	}
	err := fetches.Wait()
	return time.Since(began), err
}
