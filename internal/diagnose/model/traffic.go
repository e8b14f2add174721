package model

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// This file says which members, and which of their addresses, get a Service's traffic.

// GetsTraffic reports whether the export has addresses, and is not drained.
func GetsTraffic(export *antrea.Export) bool { return export.Serving != nil && !export.Serving.Drained }

// isDrained reports whether mcgc has marked the export's addresses not ready.
func isDrained(export *antrea.Export) bool { return export.Serving != nil && export.Serving.Drained }

// ServersOf names the members that get traffic for a Service, in the order of their IDs.
func (s *Set) ServersOf(service Target) (ids []string) {
	for _, export := range s.Leader.endpointsOf(service) {
		if GetsTraffic(export) {
			ids = append(ids, export.ClusterID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// endpoint is one port of one address.
type endpoint struct {
	address antrea.Address
	port    antrea.Digest
}

// Mirrored returns the addresses that get traffic. When Kubernetes mirrors Endpoints into the EndpointSlices that
// the proxies read, an address that is both ready and not ready on a port is not ready there.
func Mirrored(subsets antrea.Subsets) (ready antrea.Subsets) {
	if !slices.ContainsFunc(subsets, func(subset antrea.Subset) bool { return len(subset.NotReady) > 0 }) {
		return subsets
	}
	subsets = subsets.EachPort()
	notReady := sets.New[endpoint]()
	for _, subset := range subsets {
		port := subset.Ports.Digest()
		for _, address := range subset.NotReady {
			notReady.Insert(endpoint{address, port})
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

// SharedAddresses returns, for each drained export, its addresses that another member has ready and so loses too.
func (s *Set) SharedAddresses() map[*antrea.Export][]string {
	shared := map[*antrea.Export][]string{}
	for _, exports := range s.Leader.Offering {
		if !slices.ContainsFunc(exports, isDrained) {
			continue
		}
		ready := sets.New[endpoint]()
		for _, export := range exports {
			if GetsTraffic(export) {
				ready.Insert(readyEndpoints(export.Serving.Subsets)...)
			}
		}
		for _, export := range exports {
			if isDrained(export) {
				shared[export] = addressesAmong(ready, export.Serving.Subsets.Undrained())
			}
		}
	}
	return shared
}

func addressesAmong(endpoints sets.Set[endpoint], subsets antrea.Subsets) []string {
	addresses := sets.New[string]()
	for _, each := range readyEndpoints(subsets) {
		if endpoints.Has(each) {
			addresses.Insert(each.address.IP)
		}
	}
	return sets.List(addresses)
}

func readyEndpoints(subsets antrea.Subsets) (endpoints []endpoint) {
	for _, subset := range subsets.EachPort() {
		port := subset.Ports.Digest()
		for _, address := range subset.Ready {
			endpoints = append(endpoints, endpoint{address, port})
		}
	}
	return endpoints
}

// Services returns those that are exported, sorted.
func (s *Set) Services() (services []Target) {
	for key := range s.Leader.Offering {
		if key.Kind == string(antrea.KindServiceImport) {
			services = append(services, TargetOf(key))
		}
	}
	slices.SortFunc(services, CompareTargets)
	return services
}
