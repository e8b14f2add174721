package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/wait"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// drainRun is one controller, with a ClusterSet in a namespace of its own.
type drainRun struct {
	name, namespace string
	// at is the request to spoil, the first time that it comes once the drain is due.
	at      string
	fault   fault
	move    func(*drainRun)
	drained bool

	w        *world
	process  atomic.Pointer[process]
	injected atomic.Pointer[time.Time]
}

func (r *drainRun) in(object Object) Object { return In(r.namespace, object) }

func (r *drainRun) beat(id string) {
	beating, stop := context.WithCancel(ctx)
	r.w.t.Cleanup(stop)
	touch := func(ctx context.Context) { _ = leader.Touch(ctx, r.in(NewAnnounce(id)), time.Now()) }
	go wait.UntilWithContext(beating, touch, 5*time.Second)
}

func (r *drainRun) start() {
	began := time.Now()
	proxy, err := leader.NewProxy(func(call *Call) {
		if time.Since(began) < 29*time.Second || call.Verb+" "+call.Resource != r.at {
			return
		}
		first := r.injected.CompareAndSwap(nil, new(time.Now()))
		if first && r.move != nil {
			r.move(r)
		} else if first || r.fault.lasting && time.Since(*r.injected.Load()) < 3*time.Second {
			r.fault.inject(call, r.process.Load())
		}
	})
	r.w.ok(err)
	r.w.t.Cleanup(proxy.Close)
	kubeconfig := r.w.kubeconfig(proxy.Config)
	controller := r.w.controller(leader, "-n", r.namespace, "--kubeconfig="+kubeconfig)
	r.process.Store(controller)
}

// TestDrainFaults puts each fault and each move at each request of a drain. A drain takes
// 30 s of watching, so the runs go side by side. pkg/leader has the like on a clock of its own.
func TestDrainFaults(t *testing.T) {
	if !*full {
		t.Skip("it needs -full")
	}
	w := newWorld(t)
	var runs []*drainRun
	for _, at := range []string{
		"list resourceexports", "list resourceimports", "list memberclusterannounces",
		"watch resourceexports", "watch resourceimports", "watch memberclusterannounces", "patch resourceexports",
	} {
		for _, f := range faults {
			if f.fits == nil || f.fits(strings.Fields(at)[0]) {
				runs = append(runs, &drainRun{name: f.name, at: at, fault: f, drained: true})
			}
		}
		removeCover := func(r *drainRun) { r.w.ok(leader.Purge(ctx, r.in(Export("west", "Service", "a", "web")))) }
		runs = append(runs,
			&drainRun{name: "a heartbeat lands", at: at, move: func(r *drainRun) { r.beat("east") }},
			&drainRun{name: "the cover leaves", at: at, move: removeCover})
	}

	var all sync.WaitGroup
	for i, r := range runs {
		r.w, r.namespace = w, fmt.Sprint("drain-", i)
		w.ok(leader.Add(ctx, Namespace(r.namespace)))
		web := r.in(Serving(Export("east", "Endpoints", "a", "web"), "192.0.2.9"))
		w.add(r.in(NewAnnounce("east")), r.in(NewAnnounce("west")), r.in(Export("west", "Service", "a", "web")))
		w.live(web, r.in(Export("east", "Service", "a", "web")))
		w.frozen(
			r.in(Export("west", "Endpoints", "a", "web")),
			r.in(Export("east", "Endpoints", "a", "pay")),
			r.in(Export("east", "Service", "a", "pay")),
			r.in(Serving(webImport(), AddressOf("west"))),
		)
		r.beat("west")
		r.start()
		all.Go(func() {
			ends := func() bool {
				select {
				case <-r.process.Load().ended:
					r.start()
				default:
				}
				injected := r.injected.Load()
				settled := injected != nil && time.Since(*injected) > 10*time.Second
				return settled && r.drained == strings.Contains(JSON(w.current(web), "spec"), "notReady")
			}
			assert.Eventually(t, ends, 5*time.Minute, 2*time.Second, "%s at %s", r.name, r.at)
		})
		time.Sleep(300 * time.Millisecond)
	}
	all.Wait()
	t.Logf("%d runs", len(runs))
}
