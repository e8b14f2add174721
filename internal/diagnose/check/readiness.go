package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// endpoint is one port of one address.
type endpoint struct {
	address antrea.Address
	port    antrea.Digest
}

// eachPort splits the subsets, so that each has at most one port.
func eachPort(subsets antrea.Subsets) (split antrea.Subsets) {
	for _, subset := range subsets {
		if len(subset.Ports) == 0 {
			split = append(split, subset)
		}
		for _, port := range subset.Ports {
			part := subset
			part.Ports = antrea.Ports{port}
			split = append(split, part)
		}
	}
	return split
}

// mirrored returns the addresses that get traffic. When Kubernetes mirrors Endpoints into the EndpointSlices that
// the proxies read, an address that is both ready and not ready on a port is not ready there.
func mirrored(subsets antrea.Subsets) (ready antrea.Subsets) {
	subsets = eachPort(subsets)
	notReady := sets.New[endpoint]()
	for _, subset := range subsets {
		for _, address := range subset.NotReady {
			notReady.Insert(endpoint{address, subset.Ports.Digest()})
		}
	}
	for _, subset := range subsets {
		port := subset.Ports.Digest()
		isNotReady := func(address antrea.Address) bool { return notReady.Has(endpoint{address, port}) }
		addresses := slices.DeleteFunc(slices.Clone(subset.Ready), isNotReady)
		ready = append(ready, antrea.Subset{Ready: addresses, Ports: subset.Ports})
	}
	return ready
}

// sharedAddresses returns, for each drained export, its addresses that another member has ready and so loses too.
func (c *clusterSet) sharedAddresses() map[*antrea.Export][]string {
	shared := map[*antrea.Export][]string{}
	for _, exports := range c.offering {
		drained := filter(exports, func(e *antrea.Export) bool { return e.Serving != nil && e.Serving.Drained })
		if len(drained) == 0 {
			continue
		}
		ready := sets.New[endpoint]()
		for _, export := range filter(exports, getsTraffic) {
			ready.Insert(readyEndpoints(export.Serving.Subsets)...)
		}
		for _, export := range drained {
			addresses := sets.New[string]()
			for _, each := range filter(readyEndpoints(export.Serving.Subsets.Undrained()), ready.Has) {
				addresses.Insert(each.address.IP)
			}
			if addresses.Len() > 0 {
				shared[export] = sets.List(addresses)
			}
		}
	}
	return shared
}

func readyEndpoints(subsets antrea.Subsets) (endpoints []endpoint) {
	for _, subset := range eachPort(subsets) {
		for _, address := range subset.Ready {
			endpoints = append(endpoints, endpoint{address, subset.Ports.Digest()})
		}
	}
	return endpoints
}
