package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// ends compares what was asked for with what is in effect on each member, and so finds faults that no other check
// knows of. It reports every difference. explainDifferences then drops those that another problem accounts for.
func ends(c *clusterSet) (problems []Problem) {
	if !c.readable() {
		return nil
	}
	for _, m := range c.compared() {
		if !c.hasEnds(m) {
			continue
		}
		for _, subject := range c.subjectsOn(m) {
			if difference := c.compareEnds(subject, m); difference != nil {
				problems = append(problems, c.unexplained(subject, m, *difference))
			}
		}
	}
	return problems
}

// hasEnds reports whether both what the member asks for and what is in effect on it are known.
func (c *clusterSet) hasEnds(m *survey.Member) bool {
	isSole := m != nil && c.contextOf(m.ID) == m
	return isSole && wasCompared(m) && len(m.Report.Errors) == 0 && m.Inventory.Incomplete == nil
}

// subjectsOn returns the Services and policies that are asked for anywhere, or are in effect on the member.
func (c *clusterSet) subjectsOn(m *survey.Member) []target {
	subjects := slices.Collect(maps.Keys(c.asked()))
	unasked := sets.New[target]()
	inEffect := m.Inventory.InEffect
	for _, objects := range []map[types.NamespacedName]*antrea.Local{
		inEffect.Services, inEffect.Endpoints, inEffect.Policies,
	} {
		for name := range objects {
			if subject := (target{name.Namespace, name.Name}); c.asked()[subject] == nil {
				unasked.Insert(subject)
			}
		}
	}
	return append(subjects, unasked.UnsortedList()...)
}

// Ends is what was asked for of a Service or a policy, and what is in effect of it on one member.
type Ends struct {
	Cluster  string `json:"cluster"`
	Asked    string `json:"asked"`
	InEffect string `json:"inEffect"`
	Same     bool   `json:"same"`
}

// compareEnds returns nil if what is in effect is what was asked for.
func (c *clusterSet) compareEnds(subject target, m *survey.Member) *Ends {
	request := c.asked()[subject]
	isMet := c.serviceIsMet
	if subject.isPolicy() {
		isMet = policyIsMet
	}
	if isMet(request, subject, m) {
		return nil
	}
	return new(c.describeEnds(subject, m))
}

func (c *clusterSet) serviceIsMet(r *request, subject target, m *survey.Member) bool {
	service, endpoints := servicePartsOn(m, subject)
	if r == nil {
		return service == nil && endpoints == nil
	}
	if service == nil || endpoints == nil || len(service.Misroutes()) > 0 {
		return false
	}
	hasPorts := len(r.ports) == 0 || r.portDigests.Len() == 1 && r.portDigests.Has(service.Digest)
	hasAddresses := endpoints.Digest == r.addresses || mirrored(endpoints.Routing.Subsets).Digest() == r.addresses
	return hasPorts && hasAddresses && c.unreachableFrom(m, r) == ""
}

func servicePartsOn(m *survey.Member, subject target) (service, endpoints *antrea.Local) {
	return m.Inventory.InEffect.Services[subject.key()], m.Inventory.InEffect.Endpoints[subject.key()]
}

// unreachableFrom says why one of the Service's addresses cannot be reached from the member, or is empty.
// A route to Pods may be the network's, so only ClusterIPs are judged.
func (c *clusterSet) unreachableFrom(m *survey.Member, r *request) string {
	for _, server := range r.servers {
		if server.clusterID == m.ID || !c.exportsClusterIPs(server.clusterID) {
			continue
		}
		if !m.Inventory.HasGateway {
			return m.ID + " has no Gateway"
		}
		way := m.Inventory.InEffect.ClusterInfos[server.clusterID]
		if way == nil {
			return m.ID + " has no ClusterInfoImport of " + server.clusterID
		}
		for _, address := range server.subsets.Ready() {
			if !isWithin(address, way.ServiceCIDR) {
				return fmt.Sprintf("%s routes only %q to %s", m.ID, way.ServiceCIDR, server.clusterID)
			}
		}
		if exporter := c.contextOf(server.clusterID); c.hasEnds(exporter) && !leadsToGateway(way, exporter) {
			return "the ClusterInfoImport of " + server.clusterID + " on " + m.ID + " does not lead to its Gateway"
		}
	}
	return ""
}

func leadsToGateway(way *antrea.ClusterInfo, exporter *survey.Member) bool {
	return slices.ContainsFunc(exporter.Inventory.Gateways, func(gateway *antrea.Gateway) bool {
		return gateway.TunnelOr(way.ServiceCIDR).Digest() == way.Tunnel.Digest()
	})
}

func policyIsMet(r *request, subject target, m *survey.Member) bool {
	local := m.Inventory.InEffect.Policies[subject.key()]
	if r == nil || local == nil || local.Policy == nil {
		return r == nil && local == nil
	}
	differs := func(policy *antrea.Policy) bool { return policy == nil || !policy.Accepts(local.Policy.PolicyShape) }
	return !slices.ContainsFunc(r.policies, differs)
}

const nothing = "nothing"

func (c *clusterSet) describeEnds(subject target, m *survey.Member) Ends {
	r := c.asked()[subject]
	if subject.isPolicy() {
		return describePolicyEnds(r, subject, m)
	}
	ends := Ends{Cluster: m.ID, Asked: nothing, InEffect: nothing, Same: c.serviceIsMet(r, subject, m)}
	if r != nil {
		ends.Asked = r.describeService()
	}
	service, endpoints := servicePartsOn(m, subject)
	if service == nil && endpoints == nil {
		return ends
	}

	ports, addresses := "no Service", "no Endpoints"
	if service != nil {
		ports = "port " + service.Routing.Ports.String()
	}
	if endpoints != nil {
		addresses = destinations(mirrored(endpoints.Routing.Subsets))
	}
	ends.InEffect = ports + " to " + addresses
	if service != nil && len(service.Misroutes()) > 0 {
		ends.InEffect += ", but " + service.Misroutes().String()
	}
	if r != nil && c.unreachableFrom(m, r) != "" {
		ends.InEffect += ", but " + c.unreachableFrom(m, r)
	}
	return ends
}

func describePolicyEnds(r *request, subject target, m *survey.Member) Ends {
	ends := Ends{Cluster: m.ID, Asked: nothing, InEffect: nothing, Same: policyIsMet(r, subject, m)}
	local := m.Inventory.InEffect.Policies[subject.key()]
	if local != nil {
		ends.InEffect = describePolicy(local.Policy)
	}
	if r == nil {
		return ends
	}
	var specs []string
	for _, policy := range r.policies {
		specs = append(specs, describePolicy(policy))
		if policy != nil && local != nil && local.Policy != nil && !policy.Accepts(local.Policy.PolicyShape) {
			ends.InEffect = describePolicy(local.Policy) + ", with " + diff.Summary(local.Policy.ChangesFrom(policy))
		}
	}
	ends.Asked = strings.Join(specs, ", and ")
	return ends
}

// destinations names each pair of a ready address and a port.
func destinations(subsets antrea.Subsets) string {
	pairs := sets.New[string]()
	for _, subset := range subsets {
		for _, address := range subset.Ready {
			for _, port := range subset.Ports {
				pairs.Insert(address.IP + ":" + antrea.Ports{port}.String())
			}
			if len(subset.Ports) == 0 {
				pairs.Insert(address.IP)
			}
		}
	}
	if pairs.Len() == 0 {
		return "no ready address"
	}
	return nameFirstFew(sets.List(pairs))
}

func (c *clusterSet) unexplained(subject target, m *survey.Member, difference Ends) Problem {
	problem := Problem{
		Severity:  SeverityProblem,
		Reason:    Unexplained,
		Cluster:   m.ID,
		Kind:      "Service",
		Namespace: subject.namespace,
		Name:      antrea.ImportedPrefix + subject.name,
		Message: fmt.Sprintf("%s is not as it was asked for, and mcgc knows no cause. "+
			"Asked for: %s. In effect on %s: %s",
			subject.describe(), difference.Asked, m.ID, difference.InEffect),
		Remedy:         comment("mcgc explain shows each object between the two ends. See Antrea's logs too."),
		affected:       []memberTarget{{subject, m.ID}},
		stage:          restoreImports,
		mayBeTransient: true,
		evidence:       difference.Asked + difference.InEffect,
	}
	if subject.isPolicy() {
		problem.Kind = policyKind
	}
	return problem
}
