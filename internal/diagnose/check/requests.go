package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// request is what is asked for of one Service or policy.
type request struct {
	// ports has those of each member that exports the Service. They should all be the same.
	ports   []antrea.Ports
	servers []server
	// addresses is the digest of all that the servers have ready, and portDigests has each distinct one of the ports.
	addresses   antrea.Digest
	portDigests sets.Set[antrea.Digest]
	// policies has the spec of each export of the policy, or nil for one that has none.
	policies []*antrea.Policy

	description string
}

// server is the addresses at which one member is to get a Service's traffic.
type server struct {
	clusterID string
	subsets   antrea.Subsets
}

type requests map[target]*request

func (r requests) of(subject target) *request {
	if r[subject] == nil {
		r[subject] = &request{}
	}
	return r[subject]
}

// findRequests takes each request from as near its origin as was read: a member's own Services, or else its exports.
func (c *clusterSet) findRequests() requests {
	asked := requests{}
	for _, m := range c.compared() {
		if c.hasEnds(m) {
			c.addOffers(asked, m)
		}
	}
	for _, export := range c.exports {
		isCoveredByOffers := export.Kind.FromMember() && c.hasEnds(c.contextOf(export.ClusterID))
		if !isCoveredByOffers && antrea.Understood(export.Offers) == nil {
			addExport(asked, export)
		}
	}
	if c.ofMemberController {
		c.askForImports(asked)
	}
	for _, r := range asked {
		r.addresses = r.subsets().Digest()
		r.portDigests = sets.New[antrea.Digest]()
		for _, ports := range r.ports {
			r.portDigests.Insert(ports.Digest())
		}
	}
	return asked
}

func (r *request) subsets() (all antrea.Subsets) {
	for _, server := range r.servers {
		all = append(all, server.subsets...)
	}
	return all
}

func (c *clusterSet) addOffers(asked requests, m *survey.Member) {
	for _, offer := range m.Inventory.Offers {
		export := c.exportOf(m.ID, antrea.KeyOf(antrea.KindEndpoints, offer.Namespace, offer.Name))
		subsets := c.addressesToExport(m.ID, offer, export)
		if subsets == nil {
			continue // it is NotExportable
		}
		r := asked.of(target{offer.Namespace, offer.Name})
		r.ports = append(r.ports, offer.Ports)
		isDrained := export != nil && export.Serving != nil && export.Serving.Drained
		if !isDrained {
			r.servers = append(r.servers, server{m.ID, subsets})
		}
	}
}

// addressesToExport lets the export, which may be nil, show the type where nothing else does.
func (c *clusterSet) addressesToExport(id string, offer member.Offer, export *antrea.Export) antrea.Subsets {
	ipType, isKnown := c.ipTypes[id]
	if !isKnown && export != nil && export.Serving != nil {
		isOfPods := export.Serving.Subsets.Undrained().Digest() == offer.ByPodIP.Digest()
		if isOfPods {
			return offer.ByPodIP
		}
	}
	if ipType == antrea.PodIP {
		return offer.ByPodIP
	}
	return offer.ByClusterIP
}

func (c *clusterSet) exportOf(id string, offers mirror.Key) *antrea.Export {
	for _, export := range c.offering[offers] {
		if export.ClusterID == id {
			return export
		}
	}
	return nil
}

func addExport(asked requests, export *antrea.Export) {
	switch export.Kind {
	case antrea.KindService:
		r := asked.of(targetOf(export.Offers))
		r.ports = append(r.ports, portsOf(export))
	case antrea.KindEndpoints:
		r := asked.of(targetOf(export.Offers))
		if export.Serving != nil {
			r.servers = append(r.servers, server{export.ClusterID, export.Serving.Subsets.OnlyReady()})
		}
	case antrea.KindACNP:
		r := asked.of(targetOf(export.Offers))
		r.policies = append(r.policies, policyOf(export.Content))
	}
}

func policyOf(content *antrea.Content) *antrea.Policy {
	if content == nil {
		return nil
	}
	return content.Policy
}

// askForImports is for a member's controller, which keeps the content of no other's export. It takes the imports for
// what is asked, and leaves it to the leader's controller to compare those with the exports.
func (c *clusterSet) askForImports(asked requests) {
	clear(asked)
	for key, imported := range c.imports {
		subject := targetOf(key)
		if subject == (target{}) || imported.Content == nil {
			continue
		}
		r := asked.of(subject)
		switch imported.Kind {
		case antrea.KindServiceImport:
			r.ports = append(r.ports, imported.Content.Ports)
		case antrea.KindEndpoints:
			r.servers = append(r.servers, server{subsets: mirrored(imported.Content.Subsets)})
		default:
			r.policies = append(r.policies, imported.Content.Policy)
		}
	}
}

// describeService is worked out once, since each member that differs quotes it.
func (r *request) describeService() string {
	if r.description == "" {
		r.description = r.describePorts() + " to " + destinations(r.subsets())
	}
	return r.description
}

func (r *request) describePorts() string {
	var ports []string
	for _, each := range r.ports {
		ports = append(ports, "port "+each.String())
	}
	if len(ports) == 0 {
		ports = append(ports, "no port")
	}
	slices.Sort(ports)
	return strings.Join(slices.Compact(ports), " or ")
}

func describePolicy(policy *antrea.Policy) string {
	if policy == nil {
		return "a policy without a spec"
	}
	return fmt.Sprintf("%s in Tier %q", display.Count(len(policy.RuleNames), "rule"), policy.Tier)
}
