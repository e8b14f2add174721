package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

const stretchedKey = "enableStretchedNetworkPolicy"

// settingsAgree finds the settings that differ between clusters, and those that Antrea has not read yet.
func settingsAgree(c *clusterSet) []Problem {
	problems := slices.Concat(c.endpointIPTypesDiffer(), c.tunnelsDiffer(), c.stretchedOffOnLeader())
	for _, m := range c.compared() {
		problems = append(problems, c.settingsNotInEffect(m)...)
	}
	return problems
}

// setting begins a sentence that says where to change one.
func setting(namespace, configMap, file string) string {
	return fmt.Sprintf("In %s of ConfigMap %s/%s", file, namespace, configMap)
}

// disagreement is the members that have each value of one setting.
type disagreement map[string][]string

// split returns the value that most members have, and the members that have another. Of two values that are
// equally common, Antrea's default wins.
func (d disagreement) split(byDefault string) (common string, odd []string) {
	weight := func(value string) int {
		if value == byDefault {
			return 2*len(d[value]) + 1
		}
		return 2 * len(d[value])
	}
	values := slices.Sorted(maps.Keys(d))
	common = slices.MaxFunc(values, func(a, b string) int { return cmp.Compare(weight(a), weight(b)) })
	for _, value := range values {
		if value != common {
			odd = append(odd, d[value]...)
		}
	}
	return common, odd
}

func (d disagreement) message(key string) string {
	var parts []string
	for _, value := range slices.Sorted(maps.Keys(d)) {
		parts = append(parts, strconv.Quote(value)+" on "+nameFirstFew(d[value]))
	}
	return key + " must be the same, but is " + strings.Join(parts, ", and ")
}

func (c *clusterSet) endpointIPTypesDiffer() []Problem {
	values := disagreement{}
	for _, id := range sets.List(c.exporters) {
		value := c.ipTypes[id]
		if m := c.contextOf(id); m != nil {
			value = cmp.Or(m.Inventory.EndpointIPType, value)
		}
		if value != "" {
			values[value] = append(values[value], id)
		}
	}
	if len(values) < 2 {
		return nil
	}

	common, odd := values.split(antrea.ClusterIP)
	kubectl, _ := c.kubectlIn(odd[0], "")
	remedy := lines(comment(fmt.Sprintf("%s on %s, set endpointIPType to %s. Then have it export everything again.",
		setting(kubectl.Namespace, antrea.SettingsName, antrea.SettingsFile), nameFirstFew(odd), common)))
	for _, id := range odd {
		if m := c.contextOf(id); m != nil {
			remedy = append(remedy, exportAgain(m)...)
		}
	}
	return []Problem{{
		Severity:    SeverityProblem,
		Reason:      SettingsMismatch,
		Cluster:     odd[0],
		Kind:        "ConfigMap",
		Namespace:   kubectl.Namespace,
		Name:        antrea.SettingsName,
		Message:     values.message("endpointIPType"),
		Remedy:      script(remedy),
		unreachable: odd,
		stage:       restoreExports,
	}}
}

// tunnelSettings are those that both ends of a tunnel must share.
var tunnelSettings = []struct {
	key, byDefault string
	of             func(antrea.AgentConfig) string
}{
	{"tunnelType", "geneve", func(agent antrea.AgentConfig) string { return agent.TunnelType }},
	{"multicluster.trafficEncryptionMode", "none", func(agent antrea.AgentConfig) string { return agent.Encryption }},
}

func (c *clusterSet) tunnelsDiffer() (problems []Problem) {
	for _, each := range tunnelSettings {
		values := disagreement{}
		configs := map[string]*antrea.Config{}
		for _, m := range c.compared() {
			if config := m.Setup.Config; config != nil && m.Inventory.HasGateway {
				value := each.of(config.Agent)
				values[value] = append(values[value], m.ID)
				configs[m.ID] = config
			}
		}
		if len(values) < 2 {
			continue
		}
		common, odd := values.split(each.byDefault)
		config := configs[odd[0]]
		problems = append(problems, Problem{
			Severity:  SeverityProblem,
			Reason:    SettingsMismatch,
			Cluster:   odd[0],
			Kind:      "ConfigMap",
			Namespace: config.Namespace,
			Name:      config.Name,
			Message:   values.message(each.key),
			Remedy: comment(fmt.Sprintf("%s on %s, set %s to %s. antrea-agent reads that only at its start.",
				setting(config.Namespace, config.Name, antrea.AgentFile), nameFirstFew(odd), each.key, common)),
			cutOff: odd,
		})
	}
	return problems
}

func (c *clusterSet) stretchedOffOnLeader() []Problem {
	if c.Leader == nil || c.Leader.Settings == nil || c.Leader.Settings.Stretched {
		return nil
	}
	var on []string
	for _, m := range c.compared() {
		if m.Inventory.Settings != nil && m.Inventory.Settings.Stretched {
			on = append(on, m.ID)
		}
	}
	if len(on) == 0 {
		return nil
	}
	problem := c.aboutLeaderSettings(SettingsMismatch)
	problem.Message = fmt.Sprintf("%s is true on %s, and false on the leader, which therefore imports no label",
		stretchedKey, nameFirstFew(on))
	return []Problem{problem}
}

// aboutLeaderSettings is a problem that turning stretched policy on in the leader mends.
func (c *clusterSet) aboutLeaderSettings(reason string) Problem {
	advice := comment(setting(c.Leader.Namespace, antrea.SettingsName, antrea.SettingsFile) +
		" on the leader, set " + stretchedKey + " to true. Then:")
	cost := comment("Run mcgc check again afterwards: Antrea may give a label another ID, which needs a repair.")
	problem := Problem{
		Severity:  SeverityProblem,
		Reason:    reason,
		Cluster:   c.leaderName(),
		Kind:      "ConfigMap",
		Namespace: c.Leader.Namespace,
		Name:      antrea.SettingsName,
		Remedy:    script(lines(advice), kubectlOn(&c.Leader.Participant).Restart(), lines(cost)),
	}
	for _, policy := range c.stretchedPolicies() {
		if policy.Ingress {
			problem.affected = append(problem.affected, everywhere(policy.target)...)
		}
	}
	return problem
}

// settingsNotInEffect finds what shows that the member's controller runs with other settings than its ConfigMap has.
func (c *clusterSet) settingsNotInEffect(m *survey.Member) []Problem {
	settings := m.Inventory.Settings
	if settings == nil {
		return nil
	}
	problem := Problem{
		Severity:       SeverityProblem,
		Reason:         RestartNeeded,
		Cluster:        m.ID,
		Kind:           "ConfigMap",
		Namespace:      m.Namespace,
		Name:           antrea.SettingsName,
		Remedy:         script(exportAgain(m)),
		stage:          restoreExports,
		mayBeTransient: true,
	}
	info := c.infos[m.ID]
	switch {
	case m.Inventory.SettingsNotInEffect:
		problem.Message = fmt.Sprintf("%s has endpointIPType %s, but exports addresses of the other type",
			m.ID, settings.EndpointIPType())
	case info == nil:
		return nil
	case !sets.New(settings.PodCIDRs...).Equal(sets.New(info.PodCIDRs...)):
		problem.Message = fmt.Sprintf("%s has podCIDRs %q, but its export %s has %q",
			m.ID, settings.PodCIDRs, antrea.ClusterInfoName(m.ID), info.PodCIDRs)
		if c.endpointIPType(m.ID) == antrea.PodIP {
			problem.unreachable = []string{m.ID}
		}
	case settings.ServiceCIDR != "" && settings.ServiceCIDR != info.ServiceCIDR:
		problem.Message = fmt.Sprintf("%s has serviceCIDR %q, but its export %s has %q",
			m.ID, settings.ServiceCIDR, antrea.ClusterInfoName(m.ID), info.ServiceCIDR)
	default:
		return nil
	}
	problem.Message += "; antrea-mc-controller reads its settings only at its start"
	return []Problem{problem}
}
