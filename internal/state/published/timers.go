package published

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

// EarlierTimers reads what the last leader controller has published, before this one overwrites it.
type EarlierTimers struct {
	Place Place

	mu     sync.Mutex
	timers *report.Timers
}

// Read asks the server until that has answered once. The timers are zero at a first start.
func (e *EarlierTimers) Read(ctx context.Context) (report.Timers, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.timers != nil {
		return *e.timers, nil
	}
	settings, err := e.Place.readSettings(ctx)
	if apierrors.IsForbidden(err) {
		return report.Timers{}, nil // a controller needs no right to that ConfigMap
	}
	if err != nil {
		return report.Timers{}, err
	}
	e.timers = new(timersOf(settings))
	return *e.timers, nil
}

func timersOf(settings *Settings) report.Timers {
	switch {
	case settings == nil || settings.Status == nil:
		return report.Timers{}
	case settings.Status.Timers == nil: // it is of release 1.0.0, or of a first start that had not swept yet
		return report.Timers{WatchedUntil: settings.Status.Time}
	}
	return *settings.Status.Timers
}
