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

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	namespaces    = 100
	services      = 1_000 // live ones, and as many orphans
	identities    = 8_000 // likewise
	otherServices = 2_000
	pods          = 20_000
	workloads     = 2_000 // sets of Pods with the same labels, each with an export

	podChangesPerSecond = 20
)

func namespace(i int) string { return fmt.Sprint("team-", i%namespaces) }

func label(app string, i int) string {
	return fmt.Sprintf("ns:kubernetes.io/metadata.name=%s&pod:app=%s-%d,pod-template-hash=5d8f7c9b64", namespace(i), app, i)
}

// pod is about as large as a Deployment's Pod is before it has a status.
func pod(i int) sandbox.Object {
	app := fmt.Sprint("live-", i%workloads)
	p := sandbox.New("v1", "Pod", namespace(i), fmt.Sprintf("%s-5d8f7c9b64-%d", app, i), `spec:
  containers:
  - name: main
    image: example.com/app:1.0
    env: [{name: MODE, value: production}, {name: REGION, value: east}]
    ports: [{name: http, containerPort: 8080}]
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 256Mi}}
    readinessProbe: {httpGet: {path: /ready, port: http}}`)
	p.SetLabels(map[string]string{"app": app, "pod-template-hash": "5d8f7c9b64"})
	return p
}

func importedAs(name string) []sandbox.Object {
	return slices.Concat(
		times(services, func(i int) sandbox.Object { return sandbox.ServiceImport(namespace(i), fmt.Sprint(name, i)) }),
		times(identities, func(i int) sandbox.Object { return sandbox.LabelIdentity(label(name, i)) }),
		times(services, func(i int) sandbox.Object { return sandbox.Service(namespace(i), fmt.Sprint(name, i)) }),
	)
}

// join makes a member whose drift can be told in full.
func (b *bench) join(ctx context.Context, member *sandbox.Cluster, id string) error {
	token, err := b.leader.Admit(ctx, id)
	if err != nil {
		return err
	}
	return errors.Join(member.Join(ctx, id, token), b.leader.Add(ctx, sandbox.NewAnnounce(id)), create(ctx, member, append(
		times(namespaces, func(i int) sandbox.Object { return sandbox.Namespace(namespace(i)) }),
		sandbox.Namespace("mcgc-system"), sandbox.Settings("enableStretchedNetworkPolicy: true"))))
}

func ownSlice(i int) sandbox.Object { return sandbox.ReadySlice(namespace(i), fmt.Sprint("own", i)) }

func (b *bench) loadMember(ctx context.Context) error {
	return errors.Join(b.fillMember(ctx, b.member, "east"), create(ctx, b.leader,
		times(services, func(i int) sandbox.Object { return sandbox.PortImport(namespace(i), fmt.Sprint("live", i), 80) }),
		times(services, func(i int) sandbox.Object {
			return sandbox.Serving(sandbox.Import("Endpoints", namespace(i), fmt.Sprint("live", i)), address(i))
		}),
		times(identities, func(i int) sandbox.Object { return sandbox.LabelImport(label("live", i)) }),
	))
}

func (b *bench) fillMember(ctx context.Context, member *sandbox.Cluster, id string) error {
	live := importedAs("live")
	for i := range services { // the ServiceImports come first, and their Services last
		clusterIP := fmt.Sprintf("10.96.%d.%d", 1+i/250, 1+i%250)
		sandbox.With(live[i], "spec: {ips: ["+clusterIP+"]}")
		sandbox.With(live[services+identities+i], "spec: {clusterIP: "+clusterIP+"}")
	}
	return errors.Join(
		b.join(ctx, member, id),
		create(ctx, b.leader, times(workloads, func(i int) sandbox.Object { return sandbox.LabelExport(id, label("live", i)) })),
		create(ctx, member,
			live, importedEndpoints()[:services],
			times(otherServices, func(i int) sandbox.Object { return sandbox.PlainService(namespace(i), fmt.Sprint("own", i)) }),
			times(otherServices, ownSlice),
			times(pods, pod),
		),
	)
}

func (b *bench) measureMember(ctx context.Context) error {
	orphans := importedAs("orphan")
	var floors, sweeps []time.Duration
	for range *rounds {
		floor, err := b.floor(ctx, orphans)
		if err != nil {
			return err
		}
		sweep, err := b.sweep(ctx, orphans)
		if err != nil {
			return err
		}
		fmt.Printf("%d orphans: floor %.1f s, mcgc %.1f s (first delete at %.1f s), %.1f s of CPU, peak %.0f MiB\n",
			len(orphans), floor.Seconds(), sweep.last.Seconds(), sweep.first.Seconds(), sweep.cpuSeconds, sweep.peakMiB)
		floors, sweeps = append(floors, floor), append(sweeps, sweep.last)
	}
	printSpread(floors, sweeps)
	return b.idleMember(ctx)
}

// rest lets the servers finish what creating the objects began.
const rest = 3 * time.Second

// floor is the time that bare DELETEs take, 16 at a time.
func (b *bench) floor(ctx context.Context, orphans []sandbox.Object) (time.Duration, error) {
	bare, err := dynamic.NewForConfig(b.member.Config)
	if err = errors.Join(err, create(ctx, b.member, orphans)); err != nil {
		return 0, err
	}
	time.Sleep(rest)
	began := time.Now()
	err = sandbox.Each(orphans, func(object sandbox.Object) error {
		mapping, err := b.member.RESTMapper().RESTMapping(object.GroupVersionKind().GroupKind())
		if err != nil {
			return err
		}
		return bare.Resource(mapping.Resource).Namespace(object.GetNamespace()).Delete(ctx, object.GetName(), metav1.DeleteOptions{})
	})
	return time.Since(began), err
}

type sweepResult struct {
	first, last time.Duration
	usage
}

func (b *bench) sweep(ctx context.Context, orphans []sandbox.Object) (result sweepResult, err error) {
	if err := create(ctx, b.member, orphans); err != nil {
		return result, err
	}
	time.Sleep(rest)
	began := time.Now()
	mcgc, err := start(ctx, b.member.Kubeconfig, "--role=member", "--grace=0s")
	if err != nil {
		return result, err
	}
	defer mcgc.stop()
	first, firstErr := nth(ctx, mcgc.writes["Deleted"], 1)
	last, lastErr := nth(ctx, mcgc.writes["Deleted"], len(orphans)-1)
	if err := errors.Join(firstErr, lastErr, mcgc.settle()); err != nil {
		return result, err
	}
	result.first, result.last = first.Sub(began), last.Sub(began)
	result.usage, err = mcgc.usage()
	return result, errors.Join(err, b.checkOnlyLiveAreLeft(ctx, len(mcgc.writes["Deleted"])))
}

func (b *bench) checkOnlyLiveAreLeft(ctx context.Context, extraDeletes int) error {
	left := 0
	for _, sample := range []sandbox.Object{sandbox.Service("", ""), sandbox.ServiceImport("", ""), sandbox.LabelIdentity("")} {
		objects, err := b.member.All(ctx, sample.GroupVersionKind().GroupKind())
		if err != nil {
			return err
		}
		left += len(objects)
	}
	// Creating the orphans again would fail if one of them were among those left.
	if want := 2*services + identities + otherServices + 1; left != want || extraDeletes > 0 {
		return fmt.Errorf("%d objects are left, not %d, after %d deletes too many", left, want, extraDeletes)
	}
	return nil
}

// idleMember counts requests at a proxy before each cluster.
func (b *bench) idleMember(ctx context.Context) error {
	var mu sync.Mutex
	requests := map[string]int{}
	var kubeconfigs []string
	for i, cluster := range []*sandbox.Cluster{b.member, b.leader} {
		proxy, err := cluster.NewProxy(func(call *sandbox.Call) {
			mu.Lock()
			defer mu.Unlock()
			requests[call.Verb+" "+call.Resource]++
		})
		if err != nil {
			return err
		}
		defer proxy.Close()
		kubeconfigs = append(kubeconfigs, filepath.Join(b.dir, fmt.Sprint("proxy", i)))
		if err := sandbox.WriteKubeconfig(kubeconfigs[i], proxy.Config); err != nil {
			return err
		}
	}
	mcgc, err := start(ctx, kubeconfigs[0], "--role=member", "--leader-elect", "--leader-kubeconfig="+kubeconfigs[1])
	if err != nil {
		return err
	}
	defer mcgc.stop()
	if err := mcgc.settle(); err != nil {
		return err
	}
	mu.Lock()
	clear(requests)
	mu.Unlock()

	churning, stopChurn := context.WithCancel(ctx)
	var churn wait.Group
	before := b.replacedPods
	churn.Start(func() {
		wait.NonSlidingUntilWithContext(churning, func(ctx context.Context) {
			if errors.Join(b.member.Add(ctx, pod(pods+b.replacedPods)), b.member.Delete(ctx, pod(b.replacedPods), client.GracePeriodSeconds(0))) == nil {
				b.replacedPods++
			}
			_ = b.member.Merge(ctx, ownSlice(b.replacedPods%otherServices), // the next one follows
				fmt.Sprintf(`{"endpoints":[{"addresses":[%q],"conditions":{"ready":true}}]}`, address(b.replacedPods)))
		}, 2*time.Second/podChangesPerSecond)
	})
	percent, used, err := mcgc.watchIdle()
	stopChurn()
	churn.Wait()

	if drifted := sandbox.Metric(mcgc.metrics, "mcgc_drifted_objects"); drifted > 0 {
		err = errors.Join(err, fmt.Errorf("%.0f objects have drifted", drifted))
	}

	mu.Lock()
	defer mu.Unlock()
	fmt.Printf("idle for %s while %d Pods were replaced, and as many EndpointSlices changed: %.2f%% of a core, peak %.0f MiB; requests:\n", *window, b.replacedPods-before, percent, used.peakMiB)
	for _, request := range slices.Sorted(maps.Keys(requests)) {
		fmt.Printf("  %d %s\n", requests[request], request)
	}
	return err
}
