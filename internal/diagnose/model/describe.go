package model

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// Ends is what was asked for of a Service or a policy, and what is in effect of it on one member, in words.
type Ends struct {
	Cluster  string `json:"cluster"`
	Asked    string `json:"asked"`
	InEffect string `json:"inEffect"`
	Same     bool   `json:"same"`
}

const nothing = "nothing"

// Ends takes a member cluster that is Complete.
func (s *Set) Ends(target Target, c *MemberCluster) Ends {
	r := s.requests()[target]
	ends := Ends{Cluster: c.ID, Asked: nothing, Same: c.meets(r, target)}
	if r != nil {
		ends.Asked = r.describe(target)
	}
	if target.IsPolicy() {
		ends.InEffect = describeImportedPolicy(r, c.Policy(target))
	} else {
		ends.InEffect = c.describeImportedService(r, target)
	}
	return ends
}

// describe is worked out once, since each member that differs quotes it.
func (r *request) describe(target Target) string {
	switch {
	case r.description != "":
	case target.IsPolicy():
		r.description = r.describePolicies()
	default:
		r.description = r.describePorts() + " to " + Destinations(r.subsets())
	}
	return r.description
}

func (r *request) describePolicies() string {
	var specs []string
	for _, policy := range r.policies {
		specs = append(specs, DescribePolicy(policy))
	}
	return strings.Join(specs, ", and ")
}

func (r *request) describePorts() string {
	if len(r.ports) == 0 {
		return "no port"
	}
	ports := sets.New[string]()
	for _, each := range r.ports {
		ports.Insert("port " + each.String())
	}
	return strings.Join(sets.List(ports), " or ")
}

func (c *MemberCluster) describeImportedService(r *request, target Target) string {
	service, endpoints := c.serviceParts(target)
	if service == nil && endpoints == nil {
		return nothing
	}
	ports, addresses := "no Service", "no Endpoints"
	if service != nil {
		ports = "port " + service.Routing.Ports.String()
	}
	if endpoints != nil {
		addresses = Destinations(c.proxied(target, endpoints))
	}
	description := ports + " to " + addresses
	if service != nil && len(service.Misroutes()) > 0 {
		description += ", but " + service.Misroutes().String()
	}
	if r == nil {
		return description
	}
	if why := c.whyUnreachable(r); why != "" {
		description += ", but " + why
	}
	return description
}

func describeImportedPolicy(r *request, local *antrea.Local) string {
	if local == nil {
		return nothing
	}
	description := DescribePolicy(local.Policy)
	if r == nil || local.Policy == nil {
		return description
	}
	for _, policy := range slices.Backward(r.policies) {
		if policy != nil && !policy.Accepts(local.Policy.PolicyShape) {
			return description + ", with " + diff.Summary(local.Policy.ChangesFrom(policy))
		}
	}
	if fault := faultOf(local.Policy); fault != "" {
		return description + ", but it " + fault
	}
	return description
}

// DescribePolicy takes nil for one that has no spec.
func DescribePolicy(policy *antrea.Policy) string {
	if policy == nil {
		return "a policy without a spec"
	}
	return fmt.Sprintf("%s in Tier %q", display.Count(len(policy.RuleNames), "rule"), policy.Tier)
}

// Destinations names each pair of a ready address and a port.
func Destinations(subsets antrea.Subsets) string {
	pairs := sets.New[string]()
	for _, subset := range subsets.EachPort() {
		port := subset.Ports.Brief()
		for _, address := range subset.Ready {
			pairs.Insert(strings.TrimSuffix(address.IP+":"+port, ":"))
		}
	}
	if pairs.Len() == 0 {
		return "no ready address"
	}
	return FirstFew(sets.List(pairs))
}

// FirstFew names as many as a message has room for, and counts the rest.
func FirstFew(names []string) string { return display.FirstFew(names, 5) }
