package model

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// This file says what the proxies of a member cluster see. They read EndpointSlices, and not Endpoints.

// SlicesOf returns those in which the proxies find a ready address of an imported Service.
func (c *MemberCluster) SlicesOf(service Target) []*antrea.Slice {
	return c.Inventory.InEffect.Slices[types.NamespacedName(service)]
}

// ShowsSlices reports whether EndpointSlices say what the proxies make of these imported Endpoints. On a cluster
// where nothing at all makes slices, that is unknown, unless the Endpoints themselves rule them out.
func (c *MemberCluster) ShowsSlices(endpoints *antrea.Local) bool {
	mirroring := endpoints.Routing.Mirroring
	return c.Inventory.InEffect.MakesSlices || mirroring.Label != "" || mirroring.Annotation != ""
}

// proxied returns the addresses that get an imported Service's traffic.
func (c *MemberCluster) proxied(service Target, endpoints *antrea.Local) antrea.Subsets {
	if !c.ShowsSlices(endpoints) {
		return Mirrored(endpoints.Routing.Subsets)
	}
	return Proxied(c.SlicesOf(service)...)
}

// Proxied returns the addresses that the proxies take from the slices.
func Proxied(all ...*antrea.Slice) (subsets antrea.Subsets) {
	for _, slice := range all {
		subsets = append(subsets, antrea.Subset{Ready: slice.Proxied, Ports: slice.Ports})
	}
	return subsets
}

// Without returns the ready addresses of the first subsets that the others lack, on each port.
func Without(subsets, others antrea.Subsets) (rest antrea.Subsets) {
	known := sets.New(readyEndpoints(others)...)
	for _, subset := range subsets.EachPort() {
		port := subset.Ports.Digest()
		isKnown := func(address antrea.Address) bool { return known.Has(endpoint{address, port}) }
		if addresses := slices.DeleteFunc(slices.Clone(subset.Ready), isKnown); len(addresses) > 0 {
			rest = append(rest, antrea.Subset{Ready: addresses, Ports: subset.Ports})
		}
	}
	return rest
}
