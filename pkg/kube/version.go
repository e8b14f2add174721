package kube

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	apiversion "k8s.io/apimachinery/pkg/version"
)

// firstWithWriteTimes is the first release that moves a managedFields time when only a value changes.
var firstWithWriteTimes = version.MajorMinor(1, 25)

const (
	// An old server may be upgraded, so it is asked again now and then.
	askOldAgainAfter = 10 * time.Minute
	// A server that did not say counts as old until it does.
	askSilentAgainAfter = 10 * time.Second
)

// serverVersion is what is known of a server's release of Kubernetes.
type serverVersion struct {
	recordsWriteTimes atomic.Bool

	mu      sync.Mutex
	nextAsk time.Time
	doubt   error
}

// RecordsWriteTimes reports whether the times in managedFields move with every write.
// It is false until AskVersion has found that they do.
func (c *Cluster) RecordsWriteTimes() bool { return c.release.recordsWriteTimes.Load() }

// AskVersion finds out what RecordsWriteTimes reports. If that is false, it returns why.
func (c *Cluster) AskVersion(ctx context.Context) (doubt error) {
	known := &c.release
	known.mu.Lock()
	defer known.mu.Unlock()
	if c.RecordsWriteTimes() || time.Now().Before(known.nextAsk) {
		return known.doubt
	}

	running, err := c.readVersion(ctx)
	switch {
	case err != nil:
		known.doubt = fmt.Errorf("the %s cluster does not say which Kubernetes it runs (%w)", c.Name, err)
		known.nextAsk = time.Now().Add(askSilentAgainAfter)
	case running.LessThan(firstWithWriteTimes):
		known.doubt = fmt.Errorf("the %s cluster runs Kubernetes %s", c.Name, running)
		known.nextAsk = time.Now().Add(askOldAgainAfter)
	default:
		known.doubt = nil
		known.recordsWriteTimes.Store(true)
	}
	return known.doubt
}

func (c *Cluster) readVersion(ctx context.Context) (*version.Version, error) {
	var info apiversion.Info
	if err := GetPath(ctx, c, &info, "/version"); err != nil {
		return nil, err
	}
	return version.ParseGeneric(info.GitVersion)
}
