package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

// FeatureOff means that a setting which a Service or a policy needs is off, or points elsewhere.
const FeatureOff = "FeatureOff"

var features = &Check{
	Title:    "The features that Services and policies need are on",
	InMember: true,
	reasons:  []string{FeatureOff},
	needs:    []need{needMembers, needSettings, needConfig, needLeaderSettings},
	find:     findFeaturesOff,
}

func findFeaturesOff(s *model.Set) (problems []*Problem) {
	policies := s.Leader.Stretched
	for _, c := range s.Compared {
		forServices := offForServices(s, c)
		forIngress := offForPolicies(c, policies.Ingress, ingressRequirements(c))
		haveOneCause := forServices != nil && forIngress != nil && forServices.Remedy == forIngress.Remedy
		if haveOneCause {
			forServices.Add(forIngress.Impact)
			forIngress = nil
		}
		if forServices == nil && forIngress == nil {
			problems = append(problems, offForAgent(c))
		}
		problems = append(problems, forServices, forIngress,
			offForPolicies(c, policies.All, controllerRequirements(c)),
			offForPolicies(c, policies.Ingress, labelRequirements(c)))
	}

	isSettingsMismatch := len(labelExporters(s)) > 0
	if isStretchOff(s.Leader) && len(policies.Ingress) > 0 && !isSettingsMismatch {
		message := fmt.Sprintf("policy %s has a rule with the scope ClusterSet, which needs %s: true on the leader",
			policies.Ingress[0], model.StretchedKey)
		problems = append(problems, stretchOffOnLeader(s.Leader, FeatureOff, message))
	}
	return slices.DeleteFunc(problems, func(p *Problem) bool { return p == nil })
}

// requirements is what one file must say. Of a file that is unknown, nothing is unmet.
type requirements struct {
	file model.ConfigFile
	// unmet has the lines that it lacks, such as "multicluster.enableGateway: true".
	unmet []string
}

func (r *requirements) require(isMet bool, line string) {
	if !isMet {
		r.unmet = append(r.unmet, line)
	}
}

const (
	featureGateLine = "featureGates.Multicluster: true"
	gatewayLine     = "multicluster.enableGateway: true"
	stretchedLine   = model.StretchedKey + ": true"
)

// gatewayRequirements are those of Services that go through a Gateway.
func gatewayRequirements(c *model.MemberCluster) (r requirements) {
	if agent := c.Agent(); agent != nil {
		r.file = model.FileOf(c.Setup.Config, antrea.AgentFile)
		r.require(agent.FeatureGate, featureGateLine)
		r.require(agent.Gateway, gatewayLine)
		r.require(agent.Namespace == c.Namespace, "multicluster.namespace: "+c.Namespace)
	}
	return r
}

// serviceRequirements adds AntreaProxy under ClusterIP: the Gateway turns a ClusterIP into a Pod's address with it.
func serviceRequirements(c *model.MemberCluster) requirements {
	r := gatewayRequirements(c)
	if agent := c.Agent(); agent != nil && c.Member.IPType == antrea.ClusterIP {
		r.require(agent.ProxyFeatureGate, "featureGates.AntreaProxy: true")
		r.require(agent.ProxyEnabled, "antreaProxy.enable: true")
	}
	return r
}

// ingressRequirements are those of an ingress rule with the scope ClusterSet.
func ingressRequirements(c *model.MemberCluster) requirements {
	r := gatewayRequirements(c)
	if agent := c.Agent(); agent != nil {
		r.require(agent.Stretched, "multicluster."+stretchedLine)
		r.require(agent.EncapMode == "encap", "trafficEncapMode: encap")
	}
	return r
}

// controllerRequirements are those of any rule with the scope ClusterSet.
func controllerRequirements(c *model.MemberCluster) (r requirements) {
	if config := c.Setup.Config; config != nil && config.Controller != nil {
		r.file = model.FileOf(config, antrea.ControllerFile)
		r.require(config.Controller.FeatureGate, featureGateLine)
		r.require(config.Controller.Stretched, "multicluster."+stretchedLine)
	}
	return r
}

// labelRequirements has the member export and import the labels by which an ingress rule tells its peers.
func labelRequirements(c *model.MemberCluster) (r requirements) {
	if c.Inventory.Settings != nil {
		r.file = model.SettingsIn(c.Namespace)
		r.require(c.Inventory.Settings.Stretched, stretchedLine)
	}
	return r
}

// featureOff takes the clause that says what has the requirements.
func featureOff(c *model.MemberCluster, r requirements, clause string, breaks []Scope) *Problem {
	lines := strings.Join(r.unmet, ", ")
	return &Problem{
		Reason:  FeatureOff,
		Cluster: c.ID,
		Object:  configMapObject(r.file),
		Message: fmt.Sprintf("%s, which needs %s in %s of %s", clause, lines, r.file.Key, c.ID),
		Remedy:  remedy.AddLines(c, r.file, lines),
		Impact:  Impact{Breaks: breaks},
	}
}

// offForServices is nil if nothing is, and so is offForPolicies.
func offForServices(s *model.Set, c *model.MemberCluster) *Problem {
	hasTraffic := c.Member.ExportsServices || s.ImportsServices(c.Member)
	usesGateway := c.Inventory.HasGateway || c.Member.ExportsClusterIPs()
	r := serviceRequirements(c)
	lacksKey := func(gateway *antrea.Gateway) bool { return !gateway.Tunnel.HasWireGuard() }
	switch {
	case !hasTraffic || !usesGateway:
		return nil
	case len(r.unmet) > 0:
		return featureOff(c, r, c.ID+" shares Services through a Gateway", cutOff(c.ID))
	case c.Member.UsesWireGuard() && slices.ContainsFunc(c.Inventory.Gateways, lacksKey):
		return &Problem{
			Reason:  FeatureOff,
			Cluster: c.ID,
			Object:  configMapObject(r.file),
			Message: c.ID + " is set to use WireGuard, but its Gateway has no public key",
			Remedy: remedy.Advice("antrea-agent on the Gateway's Node writes the key. " +
				"It reads its settings only at its start; see its log."),
			Impact:   Impact{Breaks: cutOff(c.ID)},
			Evidence: stillThere,
		}
	}
	return nil
}

func offForPolicies(c *model.MemberCluster, policies []model.Target, r requirements) *Problem {
	if len(policies) == 0 || len(r.unmet) == 0 {
		return nil
	}
	return featureOff(c, r, policies[0].Describe()+" has a rule with the scope ClusterSet", eachOn(policies, c.ID))
}

// offForAgent is for what the agent itself needs, though no Service or policy does.
func offForAgent(c *model.MemberCluster) *Problem {
	if agent := c.Agent(); agent == nil || !agent.StretchesWithoutGateway() {
		return nil
	}
	r := requirements{file: model.FileOf(c.Setup.Config, antrea.AgentFile), unmet: []string{gatewayLine}}
	return featureOff(c, r, "antrea-agent fails at its next start for multicluster."+model.StretchedKey, nil)
}
