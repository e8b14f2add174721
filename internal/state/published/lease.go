package published

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

var leaseResource = kube.Resource{
	Kind:     "Lease",
	Group:    coordinationv1.GroupName,
	Plural:   "leases",
	Versions: []string{"v1"},
}

type lease struct {
	kube.Meta
	released bool
	duration time.Duration
	// renewed is by the holder's clock.
	renewed time.Time
	// written is when the server noted mcgc's last renewal. Before Kubernetes 1.25 it does not note each one.
	written time.Time
}

func leaseOf(full *coordinationv1.Lease) *lease {
	spec := full.Spec
	l := &lease{
		Meta:     kube.MetaOf(&full.ObjectMeta),
		released: spec.HolderIdentity == nil || *spec.HolderIdentity == "",
		renewed:  full.CreationTimestamp.Time,
	}
	if spec.RenewTime != nil {
		l.renewed = spec.RenewTime.Time
	}
	if spec.LeaseDurationSeconds != nil && !l.released {
		l.duration = time.Duration(*spec.LeaseDurationSeconds) * time.Second
	}
	for _, entry := range full.ManagedFields {
		renews := entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.String(), `"f:renewTime"`)
		if renews && entry.Manager == kube.UserAgent && entry.Time != nil {
			l.written = entry.Time.Time
		}
	}
	return l
}

// end is when the Lease runs out or was released, by the server's clock. The status may be nil.
func (l *lease) end(status *Status) time.Time {
	renewed := l.renewed
	if status != nil {
		renewed = renewed.Add(-time.Duration(status.ClockAheadSeconds) * time.Second)
	}
	if l.written.After(renewed) { // the holder's clock is slow, and it has not published that
		renewed = l.written
	}
	return renewed.Add(l.duration)
}

// readLease returns nil if there is none. Either right will do: a controller's role has get, and an auditor's has list.
func (p Place) readLease(ctx context.Context) (*lease, error) {
	collection := kube.Collection{
		Resource:  leaseResource,
		Cluster:   p.Cluster,
		Namespace: p.StateNamespace,
		Only:      p.LeaseName(),
	}
	leases := mirror.Define(collection, leaseOf)
	raw, err := leases.Get(ctx, p.StateNamespace, p.LeaseName())
	switch {
	case kube.IsGone(err):
		return nil, nil
	case apierrors.IsForbidden(err):
		view := mirror.Direct{}.Read(ctx, []*kube.Collection{leases.Collection})
		found, _ := leases.Named(view, p.StateNamespace, p.LeaseName())
		return found, view.Err(leases.Collection)
	case err != nil:
		return nil, err
	}
	var full coordinationv1.Lease
	if err := json.Unmarshal(raw, &full); err != nil {
		return nil, err
	}
	return leaseOf(&full), nil
}
