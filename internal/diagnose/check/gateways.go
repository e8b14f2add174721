package check

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// gateways finds the members that need a Gateway, and have none that works.
func gateways(c *clusterSet) (problems []Problem) {
	for _, id := range c.ids {
		m := c.contextOf(id)
		isMember := c.announced.Has(id) || c.exportsServices(id)
		isUnread := m != nil && (!wasCompared(m) || m.Inventory.Incomplete != nil)
		switch {
		case !isMember, isUnread, c.isJoining(id):
		case !c.hasGateway(id):
			problems = append(problems, c.lackOfGateway(id, m)...)
		case m != nil && m.Setup.NodesErr == nil:
			problems = append(problems, unfitGateways(m)...)
		}
	}
	return problems
}

func noGateway(id string) Problem {
	return Problem{
		Severity:       SeverityProblem,
		Reason:         NoGateway,
		Cluster:        id,
		Kind:           "Gateway",
		cutOff:         []string{id},
		mayBeTransient: true,
	}
}

// lackOfGateway takes nil for a member without a context.
func (c *clusterSet) lackOfGateway(id string, m *survey.Member) []Problem {
	var annotated []*antrea.Node
	if m != nil {
		annotated = m.Setup.Nodes
	}
	kubectl, hint := c.kubectlIn(id, "")
	problem := noGateway(id)
	problem.Namespace = kubectl.Namespace
	for _, policy := range c.stretchedPolicies() {
		if policy.Ingress {
			problem.atRisk = append(problem.atRisk, memberTarget{policy.target, id})
		}
	}
	switch {
	case c.exportsClusterIPs(id):
		problem.Message = id + " has no Gateway, so no other member reaches the Services that it exports"
	case len(problem.atRisk) > 0:
		problem.Message = fmt.Sprintf(
			"%s has no Gateway, which %s needs for its ingress rule with the scope ClusterSet",
			id, problem.atRisk[0].describe())
	case c.importsClusterIPs(id):
		problem.Message = id + " has no Gateway, so it does not reach the Services that other members export"
		if len(annotated) == 0 {
			problem.Severity = SeverityWarning // it may have joined only for the policies
		}
	case len(annotated) > 0:
		problem.Message = id + " has no Gateway, so its traffic with other members needs the network's own routes"
	default:
		return nil
	}

	kubectl.Namespace = ""
	problem.Remedy = script(hint, electGateway(kubectl))
	if len(annotated) > 0 {
		problem.Message += "; annotated to be one: " + nameFirstFew(readiness(annotated))
	}
	if slices.ContainsFunc(annotated, func(node *antrea.Node) bool { return node.Ready }) {
		advice := comment("A Node also needs an address that fits gatewayIPPrecedence. " +
			"If it has one, Antrea has missed it:")
		problem.Remedy = script(lines(advice), exportAgain(m))
	}
	if c.exportsClusterIPs(id) {
		problem.Remedy = script(lines(problem.Remedy), c.offerDrain(id))
	}
	return []Problem{problem}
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

// electGateway picks a Node that is Ready, since Antrea takes no other.
func electGateway(kubectl antrea.Kubectl) []string {
	listNodes := kubectl.Command("get", "nodes", "--no-headers")
	lastReady := listNodes + ` | awk '$2 == "Ready" { node = $1 } END { print node }'`
	annotate := kubectl.Command("annotate", "--overwrite", "node")
	return lines(
		comment("This makes its last Ready Node the Gateway. Pick one that the other members can reach."),
		annotate+` "$(`+lastReady+`)" `+antrea.GatewayMark+"=true",
	)
}

// unfitGateways finds the Gateways that Antrea should have deleted or changed, and has not.
func unfitGateways(m *survey.Member) (problems []Problem) {
	for _, gateway := range m.Inventory.Gateways {
		fault := faultOfNode(gateway, m.Setup.Nodes)
		if fault == "" {
			continue
		}
		problem := noGateway(m.ID)
		problem.Namespace = gateway.Namespace
		problem.Name = gateway.Name
		problem.Message = fmt.Sprintf("the Gateway of %s is Node %s, which %s, and Antrea has not acted on that",
			m.ID, gateway.Name, fault)
		problem.Remedy = script(lines(comment("This has Antrea look at its Nodes again.")), exportAgain(m))
		problem.evidence = fault
		problems = append(problems, problem)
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
