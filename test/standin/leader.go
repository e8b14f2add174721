// Package standin plays Antrea v2.7's controllers, as far as mcgc's tests need.
// It has their faults too: it acts on changes, and trusts its memory. The suite
// in test/antrea runs on both it and the real controller, which keeps it honest.
package standin

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Leader is the leader's controller: its admission webhook, and what its
// finalizers do.
type Leader struct {
	// Merges has it make imports of the exports, and give out its finalizers.
	Merges bool
	// KeepsExports makes terminating exports linger.
	KeepsExports atomic.Bool
	// Idle leaves only the webhook at work.
	Idle atomic.Bool

	cluster  *sandbox.Cluster
	webhook  *httptest.Server
	stopLoop context.CancelFunc
	loop     wait.Group
	merged   map[string]string
	// labels has the label string of each ID, from 1.
	labels []string
}

// Start returns once the API server calls the webhook.
func (l *Leader) Start(ctx context.Context, cluster *sandbox.Cluster) error {
	l.cluster, l.merged = cluster, map[string]string{}
	period := 50 * time.Millisecond
	if l.Merges {
		period = tick
	}
	err := errors.Join(l.serveWebhook(ctx), l.recallLabels(ctx))
	var running context.Context
	running, l.stopLoop = context.WithCancel(ctx)
	l.loop.Start(func() { wait.UntilWithContext(running, l.reconcile, period) })
	return err
}

// Crash ends the controller and leaves its webhook's configuration in place.
func (l *Leader) Crash() {
	l.stopLoop()
	l.loop.Wait()
	l.webhook.Close()
}

// Uninstall ends the controller, and removes its webhook.
func (l *Leader) Uninstall(ctx context.Context) error {
	l.Crash()
	return errors.Join(l.cluster.Purge(ctx, l.configuration()), l.awaitWebhook(ctx, false))
}

// reconcile ignores errors: it runs again in a moment.
func (l *Leader) reconcile(ctx context.Context) {
	announces, _ := l.cluster.All(ctx, sandbox.Announces)
	exports, err := l.cluster.All(ctx, sandbox.Exports)
	if err != nil || l.Idle.Load() || l.Merges && l.merge(ctx, announces, exports) != nil {
		return
	}
	for _, announce := range announces {
		// The announce stays for as long as one of its exports cannot be deleted.
		if sandbox.Terminating(announce) && l.deleteExports(ctx, sandbox.Field(announce, "clusterID"), exports) == nil {
			l.release(ctx, announce)
		}
	}
	for _, export := range exports {
		if sandbox.Terminating(export) && !l.KeepsExports.Load() {
			l.release(ctx, export)
		}
	}
}

func (l *Leader) deleteExports(ctx context.Context, id string, exports []sandbox.Object) error {
	own := slices.DeleteFunc(slices.Clone(exports), func(export sandbox.Object) bool { return sandbox.Field(export, "spec", "clusterID") != id })
	return sandbox.Each(own, func(export sandbox.Object) error {
		return client.IgnoreNotFound(l.cluster.Delete(ctx, export.DeepCopy(), client.Preconditions{UID: new(export.GetUID())}))
	})
}

func (l *Leader) release(ctx context.Context, object sandbox.Object) {
	_ = l.cluster.Merge(ctx, object, fmt.Sprintf(`{"metadata":{"uid":%q,"finalizers":null}}`, object.GetUID()))
}
