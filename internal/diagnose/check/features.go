package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// features finds the settings that are off, though a Service or a policy needs them.
func features(c *clusterSet) (problems []Problem) {
	var ingress, stretched []target
	for _, policy := range c.stretchedPolicies() {
		stretched = append(stretched, policy.target)
		if policy.Ingress {
			ingress = append(ingress, policy.target)
		}
	}
	for _, m := range c.compared() {
		forServices := c.offForServices(m)
		forIngress := offForPolicies(m, ingress, agentRequirements(m))
		haveOneCause := len(forServices) > 0 && len(forIngress) > 0 && forServices[0].Remedy == forIngress[0].Remedy
		if haveOneCause {
			forServices[0].absorb(&forIngress[0])
			forIngress = nil
		}
		problems = slices.Concat(problems, forServices, forIngress,
			offForPolicies(m, stretched, controllerRequirements(m)),
			offForPolicies(m, ingress, labelRequirements(m)))
	}

	isOffOnLeader := c.Leader != nil && c.Leader.Settings != nil && !c.Leader.Settings.Stretched
	if isOffOnLeader && len(ingress) > 0 && c.stretchedOffOnLeader() == nil {
		problem := c.aboutLeaderSettings(FeatureOff)
		problem.Message = fmt.Sprintf("policy %s has a rule with the scope ClusterSet, "+
			"which needs %s: true on the leader", ingress[0], stretchedKey)
		problems = append(problems, problem)
	}
	return problems
}

// requirements is what one file must say.
type requirements struct {
	namespace, name, file string
	// unmet has the lines that it lacks, such as "multicluster.enableGateway: true".
	unmet []string
	// takeEffect is what has the program read the file again.
	takeEffect []string
}

func (r *requirements) require(isMet bool, line string) {
	if !isMet {
		r.unmet = append(r.unmet, line)
	}
}

func (r *requirements) problem(m *survey.Member, needer string) Problem {
	lacking := strings.Join(r.unmet, ", ")
	advice := comment(setting(r.namespace, r.name, r.file) + " on " + m.ID + ", set " + lacking + ".")
	return Problem{
		Severity:  SeverityProblem,
		Reason:    FeatureOff,
		Cluster:   m.ID,
		Kind:      "ConfigMap",
		Namespace: r.namespace,
		Name:      r.name,
		Message:   fmt.Sprintf("%s, which needs %s in %s of %s", needer, lacking, r.file, m.ID),
		Remedy:    script(lines(advice), r.takeEffect),
	}
}

// inConfig has no requirement yet.
func inConfig(m *survey.Member, file string) *requirements {
	config := m.Setup.Config
	program := strings.TrimSuffix(file, ".conf")
	return &requirements{
		namespace:  config.Namespace,
		name:       config.Name,
		file:       file,
		takeEffect: lines(comment(program + " reads that only at its start.")),
	}
}

const featureGate = "featureGates.Multicluster: true"

// gatewayRequirements is nil if antrea-config is unknown, and so are the functions below.
func gatewayRequirements(m *survey.Member) *requirements {
	if m.Setup.Config == nil {
		return nil
	}
	agent := m.Setup.Config.Agent
	r := inConfig(m, antrea.AgentFile)
	r.require(agent.FeatureGate, featureGate)
	r.require(agent.Gateway, "multicluster.enableGateway: true")
	r.require(agent.Namespace == m.Namespace, "multicluster.namespace: "+m.Namespace)
	return r
}

// agentRequirements are those of an ingress rule with the scope ClusterSet.
func agentRequirements(m *survey.Member) *requirements {
	r := gatewayRequirements(m)
	if r == nil {
		return nil
	}
	agent := m.Setup.Config.Agent
	r.require(agent.Stretched, "multicluster."+stretchedKey+": true")
	r.require(agent.EncapMode == "encap", "trafficEncapMode: encap")
	return r
}

// controllerRequirements are those of any rule with the scope ClusterSet.
func controllerRequirements(m *survey.Member) *requirements {
	if m.Setup.Config == nil {
		return nil
	}
	r := inConfig(m, antrea.ControllerFile)
	r.require(m.Setup.Config.Controller.FeatureGate, featureGate)
	r.require(m.Setup.Config.Controller.Stretched, "multicluster."+stretchedKey+": true")
	return r
}

// labelRequirements has the member export and import the labels by which an ingress rule tells its peers.
func labelRequirements(m *survey.Member) *requirements {
	if m.Inventory.Settings == nil {
		return nil
	}
	r := &requirements{namespace: m.Namespace, name: antrea.SettingsName, file: antrea.SettingsFile}
	r.require(m.Inventory.Settings.Stretched, stretchedKey+": true")
	r.takeEffect = exportAgain(m)
	return r
}

func (c *clusterSet) offForServices(m *survey.Member) (problems []Problem) {
	hasTraffic := c.exportsServices(m.ID) || c.importsServices(m.ID)
	needsGateway := hasTraffic && (m.Inventory.HasGateway || c.exportsClusterIPs(m.ID))
	r := gatewayRequirements(m)
	if !needsGateway || r == nil {
		return nil
	}
	problem := r.problem(m, m.ID+" shares Services through a Gateway")
	problem.cutOff = []string{m.ID}
	if len(r.unmet) > 0 {
		return []Problem{problem}
	}

	lacksKey := func(gateway *antrea.Gateway) bool { return !gateway.Tunnel.HasWireGuard() }
	if c.usesWireGuard(m.ID) && slices.ContainsFunc(m.Inventory.Gateways, lacksKey) {
		problem.Message = m.ID + " is set to use WireGuard, but its Gateway has no public key"
		problem.Remedy = comment("antrea-agent on the Gateway's Node writes the key. " +
			"It reads its settings only at its start; see its log.")
		problem.mayBeTransient = true
		return []Problem{problem}
	}
	return nil
}

func offForPolicies(m *survey.Member, policies []target, r *requirements) []Problem {
	if len(policies) == 0 || r == nil || len(r.unmet) == 0 {
		return nil
	}
	problem := r.problem(m, fmt.Sprintf("policy %s has a rule with the scope ClusterSet", policies[0]))
	for _, policy := range policies {
		problem.affected = append(problem.affected, memberTarget{policy, m.ID})
	}
	return []Problem{problem}
}

// stretchedPolicy is an imported policy that has a peer with the scope ClusterSet.
type stretchedPolicy struct {
	target
	antrea.Stretch
}

// stretchedPolicies is sorted by name.
func (c *clusterSet) stretchedPolicies() (policies []stretchedPolicy) {
	for _, imported := range c.policies {
		if stretch := imported.Content.Policy.Stretch(); stretch.Ingress || stretch.Egress {
			policies = append(policies, stretchedPolicy{targetOf(imported.Needs), stretch})
		}
	}
	return policies
}
