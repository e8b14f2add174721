// Package standin imitates Antrea v2.7's controllers, as far as mcgc's tests need.
// It has their faults too: it acts only on changes, and trusts its caches. The suite in
// test/antrea runs on both the stand-in and the real controller, so a difference shows there.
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
	// Merges makes the controller merge exports into imports, and add its finalizers.
	Merges bool
	// KeepsExports makes terminating exports linger.
	KeepsExports atomic.Bool
	// Idle pauses everything but the webhook.
	Idle atomic.Bool

	cluster  *sandbox.Cluster
	webhook  *httptest.Server
	stopLoop context.CancelFunc
	loop     wait.Group
	// merged has, by name, the generation of each export that was last merged.
	merged map[string]string
	// labels has the label string of ID n at index n-1. An empty string is a free ID.
	labels []string
}

// Start returns once the API server calls the webhook.
func (l *Leader) Start(ctx context.Context, cluster *sandbox.Cluster) error {
	l.cluster = cluster
	l.merged = map[string]string{}
	period := 50 * time.Millisecond
	if l.Merges {
		period = pollInterval
	}
	err := errors.Join(l.serveWebhook(ctx), l.loadLabelIDs(ctx))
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

// reconcile ignores errors, because it runs again in a moment.
func (l *Leader) reconcile(ctx context.Context) {
	announces, _ := l.cluster.All(ctx, sandbox.Announces)
	exports, err := l.cluster.All(ctx, sandbox.Exports)
	if err != nil || l.Idle.Load() {
		return
	}
	if l.Merges {
		if err := l.merge(ctx, announces, exports); err != nil {
			return
		}
	}
	for _, announce := range announces {
		if !sandbox.Terminating(announce) {
			continue
		}
		if err := l.deleteExports(ctx, sandbox.Field(announce, "clusterID"), exports); err != nil {
			continue // The announce stays for as long as one of its exports cannot be deleted.
		}
		l.removeFinalizers(ctx, announce)
	}
	for _, export := range exports {
		if sandbox.Terminating(export) && !l.KeepsExports.Load() {
			l.removeFinalizers(ctx, export)
		}
	}
}

func (l *Leader) deleteExports(ctx context.Context, id string, exports []sandbox.Object) error {
	own := slices.DeleteFunc(slices.Clone(exports), func(export sandbox.Object) bool {
		return sandbox.Field(export, "spec", "clusterID") != id
	})
	return sandbox.Each(own, func(export sandbox.Object) error {
		sameUID := client.Preconditions{UID: new(export.GetUID())}
		return client.IgnoreNotFound(l.cluster.Delete(ctx, export.DeepCopy(), sameUID))
	})
}

func (l *Leader) removeFinalizers(ctx context.Context, object sandbox.Object) {
	_ = l.cluster.Merge(ctx, object, fmt.Sprintf(`{"metadata":{"uid":%q,"finalizers":null}}`, object.GetUID()))
}

// pollInterval is how often a stand-in looks for changes.
const pollInterval = time.Second
