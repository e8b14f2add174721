package checks

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

// NoGateway means that the member needs a Gateway, or is meant to have one, and has none that works.
const NoGateway = "NoGateway"

var gateways = &Check{
	Title:    "Members have the Gateways that they need",
	InLeader: true,
	InMember: true,
	reasons:  []string{NoGateway},
	needs:    []need{needMembers, needNodes, needIPTypes},
	find:     findMissingGateways,
}

var needNodes = needOfMembers("the Nodes", allowList, func(c *model.MemberCluster) error { return c.Setup.NodesErr })

func findMissingGateways(s *model.Set) (problems []*Problem) {
	for _, m := range s.Members {
		takesPart := m.Announced || m.ExportsServices
		switch {
		case !takesPart, m.Unread(), m.Joining:
		case !m.HasGateway:
			if problem := lackOfGateway(s, m); problem != nil {
				problems = append(problems, problem)
			}
		case antrea.Address{IP: m.GatewayIP()}.IsIPv6():
			problems = append(problems, ipv6Gateway(m))
		case m.Cluster != nil && m.Cluster.Setup.NodesErr == nil:
			problems = append(problems, unfitGateways(m.Cluster)...)
		}
	}
	return problems
}

// lackOfGateway is nil if the member needs none, and is not meant to have one.
func lackOfGateway(s *model.Set, m *model.Member) *Problem {
	var annotated []*antrea.Node
	if m.Cluster != nil {
		annotated = m.Cluster.Setup.Nodes
	}
	policies := s.Leader.Stretched.Ingress
	problem := &Problem{
		Reason:   NoGateway,
		Cluster:  m.ID,
		Object:   Object{Kind: "Gateway", Namespace: m.Namespace()},
		Message:  m.ID + " has no Gateway, ",
		Remedy:   remedy.ElectGateway(m),
		Impact:   Impact{Breaks: cutOff(m.ID), Endangers: eachOn(policies, m.ID)},
		Evidence: stillThere,
	}
	switch {
	case m.ExportsClusterIPs():
		problem.Message += "so no other member reaches the Services that it exports"
	case len(policies) > 0:
		problem.Message += "which " + policies[0].Describe() + " needs for its ingress rule with the scope ClusterSet"
	case s.ImportsClusterIPs(m):
		problem.Message += "so it does not reach the Services that other members export"
		if len(annotated) == 0 {
			problem.Severity = SeverityWarning // it may have joined only for the policies
		}
	case len(annotated) > 0:
		problem.Message += "so its traffic with other members needs the network's own routes"
	default:
		return nil
	}

	if len(annotated) > 0 {
		problem.Message += "; annotated to be one: " + model.FirstFew(readiness(annotated))
	}
	if slices.ContainsFunc(annotated, func(node *antrea.Node) bool { return node.Ready }) {
		advice := remedy.Advice("A Node also needs an address that fits gatewayIPPrecedence. " +
			"If it has one, Antrea has missed it:")
		problem.Remedy = remedy.Script(advice, remedy.ExportAgain(m.Cluster))
	}
	if m.ExportsClusterIPs() && !s.InMemberController {
		problem.Remedy = remedy.Script(problem.Remedy, remedy.OrDrain(s.Leader, m.ID))
	}
	return problem
}

// ipv6Gateway is mostly a dual-stack Node, of which Antrea takes the last InternalIP.
func ipv6Gateway(m *model.Member) *Problem {
	problem := &Problem{
		Reason:  NoGateway,
		Cluster: m.ID,
		Object:  Object{Kind: "Gateway", Namespace: m.Namespace()},
		Message: fmt.Sprintf("the Gateway of %s has the IPv6 address %s, and the tunnel between members needs IPv4",
			m.ID, m.GatewayIP()),
		Remedy:   remedy.UseIPv4(m),
		Impact:   Impact{Breaks: cutOff(m.ID)},
		Evidence: stillThere,
	}
	if m.Cluster != nil && len(m.Cluster.Inventory.Gateways) > 0 {
		problem.Name = m.Cluster.Inventory.Gateways[0].Name
	}
	return problem
}

func readiness(nodes []*antrea.Node) (words []string) {
	for _, node := range nodes {
		state := "not Ready"
		if node.Ready {
			state = "Ready"
		}
		words = append(words, fmt.Sprintf("Node %s (%s)", node.Name, state))
	}
	return words
}

// unfitGateways finds the Gateways that Antrea should have deleted or changed, and has not.
func unfitGateways(c *model.MemberCluster) (problems []*Problem) {
	for _, gateway := range c.Inventory.Gateways {
		fault := faultOfNode(gateway, c.Setup.Nodes)
		if fault == "" {
			continue
		}
		problems = append(problems, &Problem{
			Reason:  NoGateway,
			Cluster: c.ID,
			Object:  Object{"Gateway", gateway.Namespace, gateway.Name},
			Message: fmt.Sprintf("the Gateway of %s is Node %s, which %s, and Antrea has not acted on that",
				c.ID, gateway.Name, fault),
			Remedy:   remedy.Script(remedy.Advice("This has Antrea look at its Nodes again."), remedy.ExportAgain(c)),
			Impact:   Impact{Breaks: cutOff(c.ID)},
			Evidence: fault,
		})
	}
	return problems
}

// faultOfNode is empty if the Gateway's Node is fit to be that Gateway.
func faultOfNode(gateway *antrea.Gateway, nodes []*antrea.Node) string {
	at := slices.IndexFunc(nodes, func(node *antrea.Node) bool { return node.Name == gateway.Name })
	switch {
	case at < 0:
		return "does not exist"
	case !nodes[at].Ready:
		return "is not Ready"
	case !nodes[at].Annotated:
		return "lacks the annotation " + antrea.GatewayMark
	case !nodes[at].HasAddressesOf(gateway):
		return fmt.Sprintf("does not have the gatewayIP %q and the internalIP %q", gateway.IP(), gateway.InternalIP)
	}
	return ""
}
