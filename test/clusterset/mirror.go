package clusterset

import (
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// mirrorLag is how long the EndpointSlices get to follow their Endpoints. It is generous for a busy machine.
const mirrorLag = 20 * time.Second

// startMirror has Kubernetes mirror Endpoints into the EndpointSlices that proxies read.
// The programs of setup-envtest cannot do that.
func (m *Member) startMirror() {
	if m.set.hasNodes() {
		m.hasMirror = true // A real Node comes with that controller.
		return
	}
	stop, err := m.RunControllers("endpointslicemirroring")
	if errors.Is(err, sandbox.ErrNoControllerManager) {
		return
	}
	m.set.ok(err)
	m.set.t.Cleanup(stop)
	m.hasMirror = true
}

// HasMirror reports whether Kubernetes mirrors the member's Endpoints.
func (m *Member) HasMirror() bool { return m.hasMirror }

// readyAddresses returns the addresses that a proxy would use for a Service without a selector.
// The EndpointSlices decide. If they differ from the Endpoints, they first get time to catch up.
func (m *Member) readyAddresses(service string) []string {
	if !m.hasMirror {
		return sets.List(m.readyInEndpoints(service))
	}
	began := time.Now()
	for {
		ready := m.readyInSlices(service)
		caughtUp := ready.Equal(m.readyInEndpoints(service))
		if caughtUp || time.Since(began) > mirrorLag {
			return sets.List(ready)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (m *Member) readyInSlices(service string) sets.Set[string] {
	var list discoveryv1.EndpointSliceList
	ofService := client.MatchingLabels{discoveryv1.LabelServiceName: service}
	m.set.ok(m.List(m.set.ctx, &list, client.InNamespace(Namespace), ofService))
	ready := sets.New[string]()
	for _, slice := range list.Items {
		for _, endpoint := range slice.Endpoints {
			if ptr.Deref(endpoint.Conditions.Ready, true) {
				ready.Insert(endpoint.Addresses...)
			}
		}
	}
	return ready
}

// readyInEndpoints foretells the mirror, in which an address that is both ready and not ready is not ready.
func (m *Member) readyInEndpoints(service string) sets.Set[string] {
	var endpoints corev1.Endpoints //nolint:staticcheck // Antrea still writes them
	key := client.ObjectKey{Namespace: Namespace, Name: service}
	m.set.ok(client.IgnoreNotFound(m.Get(m.set.ctx, key, &endpoints)))
	ready := sets.New[string]()
	notReady := sets.New[string]()
	for _, subset := range endpoints.Subsets {
		for _, address := range subset.Addresses {
			ready.Insert(address.IP)
		}
		for _, address := range subset.NotReadyAddresses {
			notReady.Insert(address.IP)
		}
	}
	return ready.Difference(notReady)
}
