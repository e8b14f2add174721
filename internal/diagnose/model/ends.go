package model

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// This file compares what was asked for with what is in effect, on a member cluster that is Complete.

// IsComplete reports whether the member has one cluster, and that is Complete.
func (m *Member) IsComplete() bool { return m.Cluster != nil && m.Cluster.Complete }

// Differences returns the Services and policies that are not in effect on the member as they were asked for.
func (s *Set) Differences(c *MemberCluster) (differing []Target) {
	asked := s.requests()
	for target, r := range asked {
		if !c.meets(r, target) {
			differing = append(differing, target)
		}
	}
	unasked := sets.New[Target]()
	inEffect := c.Inventory.InEffect
	for _, objects := range []map[types.NamespacedName]*antrea.Local{
		inEffect.Services, inEffect.Endpoints, inEffect.Policies,
	} {
		for name := range objects {
			if asked[Target(name)] == nil {
				unasked.Insert(Target(name))
			}
		}
	}
	return append(differing, unasked.UnsortedList()...)
}

// Imports reports whether the member has the imported Service or policy.
func (c *MemberCluster) Imports(target Target) bool {
	service, _ := c.serviceParts(target)
	return service != nil || c.Policy(target) != nil
}

func (c *MemberCluster) serviceParts(target Target) (service, endpoints *antrea.Local) {
	name := types.NamespacedName(target)
	return c.Inventory.InEffect.Services[name], c.Inventory.InEffect.Endpoints[name]
}

// Policy returns the member's copy, or nil.
func (c *MemberCluster) Policy(target Target) *antrea.Local {
	return c.Inventory.InEffect.Policies[types.NamespacedName(target)]
}

// meets takes nil for what nobody has asked for.
func (c *MemberCluster) meets(r *request, target Target) bool {
	if target.IsPolicy() {
		return policyMeets(r, c.Policy(target))
	}
	service, endpoints := c.serviceParts(target)
	if r == nil {
		return service == nil && endpoints == nil
	}
	if service == nil || endpoints == nil || len(service.Misroutes()) > 0 {
		return false
	}
	hasPorts := len(r.ports) == 0 || r.portDigests.Len() == 1 && r.portDigests.Has(service.Digest)
	hasAddresses := c.proxied(target, endpoints).Digest() == r.addresses
	return hasPorts && hasAddresses && c.whyUnreachable(r) == ""
}

func policyMeets(r *request, local *antrea.Local) bool {
	if r == nil || local == nil || local.Policy == nil {
		return r == nil && local == nil
	}
	differs := func(policy *antrea.Policy) bool { return policy == nil || !policy.Accepts(local.Policy.PolicyShape) }
	return !slices.ContainsFunc(r.policies, differs) && faultOf(local.Policy) == ""
}

// faultOf says how a member's policy is not in force, or is empty.
func faultOf(policy *antrea.Policy) string {
	if policy.Status == nil {
		return ""
	}
	return policy.Status.Fault
}

// whyUnreachable says why one of the Service's addresses cannot be reached from the member, or is empty.
// A route to Pods may be the network's, so only ClusterIPs are judged.
func (c *MemberCluster) whyUnreachable(r *request) string {
	for _, server := range r.servers {
		if server.ID == c.ID || !server.ExportsClusterIPs() {
			continue
		}
		if !c.Inventory.HasGateway {
			return c.ID + " has no Gateway"
		}
		way := c.Inventory.InEffect.ClusterInfos[server.ID]
		if way == nil {
			return c.ID + " has no ClusterInfoImport of " + server.ID
		}
		for _, address := range server.subsets.Ready() {
			if !address.IsWithin(way.ServiceCIDR) {
				return fmt.Sprintf("%s routes only %q to %s", c.ID, way.ServiceCIDR, server.ID)
			}
		}
		if server.IsComplete() && !leadsToGateway(way, server.Cluster) {
			return "the ClusterInfoImport of " + server.ID + " on " + c.ID + " does not lead to its Gateway"
		}
	}
	return ""
}

func leadsToGateway(way *antrea.ClusterInfo, exporter *MemberCluster) bool {
	return slices.ContainsFunc(exporter.Inventory.Gateways, func(gateway *antrea.Gateway) bool {
		return gateway.TunnelOr(way.ServiceCIDR).Digest() == way.Tunnel.Digest()
	})
}
